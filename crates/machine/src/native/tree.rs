//! The accessibility tree, through xa11y.

use std::{
    sync::mpsc,
    time::{Duration, Instant},
};

use reins_desktop::{Area, Element, Elements, Result, Window};
use reins_tool::{ToolError, shorten};
use xa11y::{App, AppExt, Role, Toggled};

const MAX_ELEMENTS: usize = 3000;
const MAX_DEPTH: usize = 60;
const MAX_TEXT_CHARS: usize = 2000;

enum Message {
    Found(Element),
    Ended(Result<()>),
}

fn unreadable(cause: impl std::fmt::Display) -> ToolError {
    ToolError::refused(format!(
        "That window's controls cannot be read: {cause}. Use computer_screenshot and coordinates."
    ))
}

pub(crate) fn count_apps() -> Result<usize> {
    App::list()
        .map(|apps| apps.len())
        .map_err(|error| ToolError::failed(format!("The open apps cannot be read: {error}.")))
}

/// On a thread of its own, since an app that hangs holds up whoever asks it.
pub(crate) fn read(
    window: &Window,
    part: Area,
    scale: f64,
    patience: Duration,
) -> Result<Elements> {
    let (sender, messages) = mpsc::channel();
    let window = window.clone();
    let deadline = Instant::now() + patience;
    std::thread::spawn(move || {
        let walk = Walk { sender, scale, deadline };
        let ended = root_of(&window, scale).map(|root| walk.children(&root, "", part, "", 0));
        let _ = walk.sender.send(Message::Ended(ended));
    });
    let mut elements = Elements::default();
    while elements.found.len() < MAX_ELEMENTS {
        match messages.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(Message::Found(element)) => elements.found.push(element),
            Ok(Message::Ended(ended)) => {
                return ended
                    .map(|()| Elements { is_whole: Instant::now() < deadline, ..elements });
            }
            Err(_) => break,
        }
    }
    Ok(elements)
}

/// Of the app's windows, the one whose bounds are nearest, among those with the title if any has it.
pub(crate) fn root_of(window: &Window, scale: f64) -> Result<xa11y::Element> {
    let process =
        window.process.ok_or_else(|| unreadable("it does not say which process it is"))?;
    let roots = App::by_pid(process, Duration::ZERO)
        .and_then(|app| app.children())
        .map_err(|_| unreadable("the app does not offer them"))?;
    let unlikeness = |root: &xa11y::Element| {
        let distance = area_of(root, scale).map(|area| {
            let (a, b) = (area.centre(), window.area.centre());
            u64::from(a.x.abs_diff(b.x))
                + u64::from(a.y.abs_diff(b.y))
                + u64::from(area.width.abs_diff(window.area.width))
        });
        (root.name.as_deref() != Some(&window.title), distance.unwrap_or(u64::MAX))
    };
    roots.into_iter().min_by_key(unlikeness).ok_or_else(|| unreadable("the app offers no window"))
}

fn area_of(node: &xa11y::Element, scale: f64) -> Option<Area> {
    // GTK puts what is not drawn at the lowest coordinate there is.
    let xa11y::Rect { x, y, width, height } =
        node.bounds.filter(|bounds| bounds.x > i32::MIN / 8)?.to_physical(scale);
    (width > 0 && height > 0).then_some(Area { x, y, width, height })
}

/// In GTK, the item that opens a menu is the menu too.
fn is_menu(node: &xa11y::Element) -> bool {
    node.role == Role::Menu || node.raw.get("atspi_role").is_some_and(|role| role == "menu")
}

struct Walk {
    sender: mpsc::Sender<Message>,
    scale: f64,
    deadline: Instant,
}

impl Walk {
    /// `clip` is what the parents leave showing.
    fn children(&self, parent: &xa11y::Element, path: &str, clip: Area, row: &str, depth: usize) {
        if depth > MAX_DEPTH || Instant::now() > self.deadline {
            return;
        }
        let nodes = parent.children().unwrap_or_default();
        for (index, node) in nodes.iter().enumerate().filter(|(_, node)| node.states.visible) {
            let path = format!("{path}/{index}");
            let area = area_of(node, self.scale);
            // A menu is drawn outside whatever opens it.
            let showing =
                if is_menu(parent) { area } else { area.and_then(|area| area.overlap(clip)) };
            if area.is_some() && showing.is_none() {
                continue;
            }
            let row = self.row_of(node, parent, &nodes).unwrap_or_else(|| row.into());
            if let Some(element) = showing.and_then(|area| describe(node, &path, area, &row))
                && self.sender.send(Message::Found(element)).is_err()
            {
                return;
            }
            // GTK keeps the items of a closed menu, and there can be hundreds.
            let is_closed = node.role == Role::MenuItem && is_menu(node) && !node.states.selected;
            if !is_closed {
                // A tab's own bounds are those of its label, and its page is its child.
                let inner = showing
                    .filter(|_| !matches!(node.role, Role::Tab | Role::TreeItem | Role::ComboBox));
                self.children(node, &path, inner.unwrap_or(clip), &row, depth + 1);
            }
        }
    }

    /// GTK lists a table's cells with no rows between, so a row is the cells at one height.
    fn row_of(
        &self,
        node: &xa11y::Element,
        parent: &xa11y::Element,
        siblings: &[xa11y::Element],
    ) -> Option<String> {
        let top = |cell: &xa11y::Element| cell.bounds.map(|bounds| bounds.y);
        let is_row = matches!(parent.role, Role::TableRow | Role::ListItem);
        if !is_row && node.role != Role::TableCell {
            return None;
        }
        let cells = siblings
            .iter()
            .filter(|other| other.handle != node.handle && (is_row || top(other) == top(node)));
        let texts: Vec<&str> = cells.filter_map(|cell| cell.name.as_deref()).collect();
        (!texts.is_empty()).then(|| shorten(&texts.join(" "), 200))
    }
}

fn describe(node: &xa11y::Element, path: &str, area: Area, row: &str) -> Option<Element> {
    let raw = |key: &str| node.raw.get(key).and_then(|value| value.as_str());
    let is_password = raw("atspi_role") == Some("password text")
        || raw("ax_subrole") == Some("AXSecureTextField")
        || raw("class_name") == Some("PasswordBox");
    let text = |text: &Option<String>| {
        text.as_deref()
            .map(|text| shorten(text, MAX_TEXT_CHARS))
            .filter(|text| !text.trim().is_empty())
    };
    let role = role_name(node.role);
    let name = text(&node.name)
        .or(text(&node.description))
        .or(text(&node.value).filter(|_| role.is_none()));
    let is_text =
        matches!(node.role, Role::StaticText | Role::Heading | Role::Status | Role::Alert);
    if role.is_none() && !(is_text && name.is_some()) {
        return None;
    }
    let states = [
        (is_password, "password"),
        (node.states.checked == Some(Toggled::On), "checked"),
        (node.states.selected, "selected"),
        (node.states.expanded == Some(true), "expanded"),
        (node.states.focused, "focused"),
        (!node.states.enabled, "disabled"),
    ];
    Some(Element {
        identity: raw("object_path").unwrap_or(path).into(),
        role,
        value: text(&node.value).filter(|value| !is_password && Some(value) != name.as_ref()),
        name: name.unwrap_or_default().trim().into(),
        row: row.into(),
        states: states.into_iter().filter(|(holds, _)| *holds).map(|(_, state)| state).collect(),
        area,
    })
}

/// As on a web page, for what can be acted on.
fn role_name(role: Role) -> Option<&'static str> {
    Some(match role {
        Role::Button => "button",
        Role::CheckBox => "checkbox",
        Role::RadioButton => "radio",
        Role::TextField | Role::TextArea => "textbox",
        Role::ComboBox => "combobox",
        Role::ListItem => "option",
        Role::Menu => "menu",
        Role::MenuItem => "menuitem",
        Role::Tab => "tab",
        Role::TableCell => "cell",
        Role::Slider => "slider",
        Role::Link => "link",
        Role::TreeItem => "treeitem",
        Role::Switch => "switch",
        Role::SpinButton => "spinbutton",
        _ => return None,
    })
}
