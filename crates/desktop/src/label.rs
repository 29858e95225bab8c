//! What a card and a row call the target of an action.

use reins_tool::shorten;

use crate::{Area, Element, Point, Window, WindowKind};

pub(crate) fn label_of(element: &Element) -> String {
    let text = shorten(element.value.as_deref().unwrap_or_default().trim(), 40);
    match (element.role.unwrap_or_default(), shorten(&element.name, 60)) {
        ("gridcell", name) => format!("cell {name}"),
        ("paragraph", _) if !text.is_empty() => format!("the paragraph “{text}”"),
        ("paragraph", _) => "an empty paragraph".into(),
        ("document", _) => "the document".into(),
        ("grid", _) => "an empty cell".into(),
        ("textbox", name) if name.is_empty() => "the text box".into(),
        (role, name) if name.is_empty() => format!("the {role}"),
        (_, name) => format!("“{name}”"),
    }
}

/// For a place that the app does not name. The card's picture marks it.
pub(crate) fn place_in(window: &Window, point: Option<Point>) -> String {
    let Area { x, y, width, height } = window.area;
    let point = point.unwrap_or(window.area.centre());
    let third = |at: i32, start: i32, length: u32| {
        (at.abs_diff(start) as usize * 3 / length as usize).min(2)
    };
    let words = [
        ["top", "", "bottom"][third(point.y, y, height)],
        ["left", "", "right"][third(point.x, x, width)],
    ];
    let place = Some(words.join(" ").trim().to_owned()).filter(|place| !place.is_empty());
    let whole = match window.kind {
        WindowKind::Menu => "menu",
        WindowKind::Panel if window.app.is_empty() => "screen",
        _ => "window",
    };
    format!("the {} part of the {whole}", place.as_deref().unwrap_or("middle"))
}
