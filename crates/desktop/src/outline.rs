//! A window's accessibility tree as lines, and the refs that are bound to them.

use std::time::Duration;

use reins_page::{State, defuse};
use reins_tool::{ToolError, quote, shorten};

use crate::{Computer, Element, MAX_TEXT_CHARS, Result, Scope, Window, refs::is_same};

pub(crate) const READ_TIME: Duration = Duration::from_secs(5);
const PAGE_CHARS: usize = 14_000;
/// A longer value is listed below its element.
const MAX_VALUE_CHARS: usize = 500;
const MAX_LINE_CHARS: usize = 2000;

fn defused(text: &str, most: usize) -> String {
    defuse(&shorten(text, most)).into()
}

fn line(element: &Element, number: u64) -> String {
    let value = element.value.iter().map(|value| State::Value(shorten(value, MAX_VALUE_CHARS)));
    let states = element.states.iter().map(|state| State::Other((*state).into()));
    let node = reins_page::Element {
        role: element.role.unwrap_or_default().into(),
        name: shorten(&element.name, 150),
        number: Some(number),
        states: value.chain(states).collect(),
        row: shorten(&element.row, 100),
        depth: 0,
    };
    node.to_string()
}

fn plain_line(element: &Element) -> String {
    defused(&element.name, MAX_LINE_CHARS).replace('\n', " ")
}

/// An element's lines: its own, and those of a text too long for that.
fn lines_of(element: &Element, number: u64) -> Vec<String> {
    let text = element.value.as_deref().unwrap_or_default();
    if text.trim_end().lines().count() <= 1 && text.chars().count() <= MAX_VALUE_CHARS {
        return vec![line(element, number)];
    }
    let pieces = text.lines().flat_map(|line| {
        let chars: Vec<char> =
            format!("{line}{}", if line.is_empty() { " " } else { "" }).chars().collect();
        chars.chunks(MAX_LINE_CHARS).map(String::from_iter).collect::<Vec<_>>()
    });
    let rest = (text.chars().count() > MAX_TEXT_CHARS)
        .then(|| format!("The text goes on past the {MAX_TEXT_CHARS} characters that are read."));
    let own = line(&Element { value: None, ..element.clone() }, number);
    [own]
        .into_iter()
        .chain(pieces.map(|piece| format!("  | {}", defuse(&piece))))
        .chain(rest)
        .collect()
}

/// What the reader could take for the whole, and is not.
fn remark_on(element: &Element) -> Option<&'static str> {
    match element.role? {
        "grid" => Some("  These are the filled cells that show. Scroll for others."),
        "document" => Some("  This is the text that shows. Scroll for the rest."),
        "region" => Some(
            "  The app tells nothing of what is in this. Use a screenshot, or another view of it such as a list.",
        ),
        _ => None,
    }
}

impl Computer {
    /// `from` counts lines from 1.
    pub(crate) fn outline(
        &self,
        window: &Window,
        query: Option<&str>,
        from: Option<usize>,
    ) -> Result<String> {
        let elements = self.machine().elements(window, Scope::All, READ_TIME)?;
        let query = query.unwrap_or_default().to_lowercase();
        let mut lines = self.lines_for(window, &elements.found);
        lines.retain(|line| line.to_lowercase().contains(&query));
        let skipped = from.unwrap_or(1).saturating_sub(1);
        let mut room = PAGE_CHARS;
        let fits = |line: &&String| {
            std::mem::replace(&mut room, 0)
                .checked_sub(line.len())
                .map(|left| room = left)
                .is_some()
        };
        let page: Vec<String> = lines.iter().skip(skipped).take_while(fits).cloned().collect();
        let next = skipped + page.len();
        let notes = [
            (next < lines.len()).then(|| {
                format!(
                    "More: {} lines are left out. Give from: {}, or a query.",
                    lines.len() - next,
                    next + 1
                )
            }),
            page.is_empty().then(|| match query.is_empty() {
                true => "Nothing was found. Use computer_screenshot and coordinates.".into(),
                false => {
                    "Nothing was found in what shows. Scroll, or use the app's own search.".into()
                }
            }),
            (!elements.is_whole).then(|| {
                "The app was too slow or too large to read whole. A screenshot shows the rest."
                    .into()
            }),
        ];
        let heading = format!(
            "Window: {} of {}",
            quote(&defused(&window.title, 150)),
            quote(&window.app_name())
        );
        Ok([heading]
            .into_iter()
            .chain(page)
            .chain(notes.into_iter().flatten())
            .collect::<Vec<_>>()
            .join("\n"))
    }

    /// A sheet's row is one line.
    pub(crate) fn lines_for<'a>(
        &self,
        window: &Window,
        elements: impl IntoIterator<Item = &'a Element>,
    ) -> Vec<String> {
        let refs = &mut self.memory().refs;
        let mut lines: Vec<String> = Vec::new();
        let mut row_top = None;
        for element in elements {
            let is_cell = element.role == Some("gridcell");
            let goes_on = std::mem::replace(&mut row_top, is_cell.then_some(element.area.y))
                == Some(element.area.y);
            if element.role.is_none() {
                lines.push(plain_line(element));
            } else if is_cell {
                let value = defused(element.value.as_deref().unwrap_or_default(), MAX_VALUE_CHARS);
                let cell = format!(
                    "  {} [e{}] {}",
                    defused(&element.name, 20),
                    refs.number_for(window, element),
                    quote(&value)
                );
                match lines.last_mut().filter(|line| goes_on && line.len() < MAX_LINE_CHARS) {
                    Some(line) => *line += &cell,
                    None => lines.push(cell),
                }
            } else {
                lines.extend(lines_of(element, refs.number_for(window, element)));
                lines.extend(remark_on(element).map(Into::into));
            }
        }
        lines
    }

    /// The element as it is now, unless its role, name or row has changed.
    pub(crate) fn find_again(&self, window: &Window, bound: &Element) -> Result<Element> {
        let scope = if bound.role == Some("gridcell") { Scope::All } else { Scope::Controls };
        let elements = self.machine().elements(window, scope, READ_TIME)?.found;
        let own = elements.iter().find(|element| element.identity == bound.identity);
        match own.or(elements.iter().find(|element| is_same(element, bound))).cloned() {
            Some(now) if !is_same(&now, bound) => {
                let number = self.memory().refs.number_for(window, &now);
                Err(ToolError::refused(format!(
                    "That ref is stale, so nothing was done. Now there:\n{}",
                    line(&now, number)
                )))
            }
            Some(now) if now.has("disabled") => {
                Err(ToolError::refused("That element is disabled."))
            }
            Some(now) => Ok(now),
            None => Err(ToolError::refused(
                "That ref is stale: its element is no longer showing. Inspect the window again.",
            )),
        }
    }
}
