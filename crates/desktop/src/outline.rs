//! A window's accessibility tree as lines, and the refs that are bound to them.

use std::time::Duration;

use reins_page::{State, defuse};
use reins_tool::{ToolError, quote, shorten};

use crate::{Computer, Element, Result, Window, refs::is_same};

pub(crate) const READ_TIME: Duration = Duration::from_secs(5);
const MAX_LINES: usize = 150;
const MAX_VALUE_CHARS: usize = 500;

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

impl Computer {
    pub(crate) fn outline(&self, window: &Window, query: Option<&str>) -> Result<String> {
        let elements = self.machine().elements(window, None, READ_TIME)?;
        let query = query.unwrap_or_default().to_lowercase();
        let fits = |element: &&Element| {
            [&element.name, &element.row]
                .into_iter()
                .chain(&element.value)
                .any(|text| text.to_lowercase().contains(&query))
        };
        let shown: Vec<&Element> = elements.found.iter().filter(fits).collect();
        let mut lines = vec![format!(
            "Window: {} of {}",
            quote(&defused(&window.title, 150)),
            quote(&window.app_name())
        )];
        let refs = &mut self.memory().refs;
        lines.extend(shown.iter().take(MAX_LINES).map(|element| match element.role {
            Some(_) => line(element, refs.number_for(window, element)),
            None => defused(&element.name, MAX_VALUE_CHARS).replace('\n', " "),
        }));
        if shown.len() > MAX_LINES {
            lines.push(format!(
                "More: {} lines are left out. Find them with a query.",
                shown.len() - MAX_LINES
            ));
        } else if shown.is_empty() {
            lines.push("Nothing was found. Use computer_screenshot and coordinates.".into());
        }
        if !elements.is_whole {
            lines.push(
                "The app was too slow or too large to read whole. A screenshot shows the rest."
                    .into(),
            );
        }
        Ok(lines.join("\n"))
    }

    /// The element as it is now, unless its role, name or row has changed.
    pub(crate) fn find_again(&self, window: &Window, bound: &Element) -> Result<Element> {
        let elements = self.machine().elements(window, None, READ_TIME)?.found;
        match elements.into_iter().find(|element| element.identity == bound.identity) {
            Some(now) if !is_same(&now, bound) => {
                let number = self.memory().refs.number_for(window, &now);
                Err(ToolError::refused(format!(
                    "That ref is stale, so nothing was done. Now there:\n{}",
                    line(&now, number)
                )))
            }
            Some(now) if now.states.contains(&"disabled") => {
                Err(ToolError::refused("That element is disabled."))
            }
            Some(now) => Ok(now),
            None => Err(ToolError::refused(
                "That ref is stale: its element is no longer showing. Inspect the window again.",
            )),
        }
    }
}
