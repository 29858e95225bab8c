//! What an action changed in its app, by the app's own account.

use std::time::Duration;

use reins_page::defuse;
use reins_tool::{quote, shorten};

use crate::{Computer, Element, Scope, Window, read_back::read_back, refs::is_same};

const READ_TIME: Duration = Duration::from_secs(8);
const MOST_LINES: usize = 40;
const MOST_GONE: usize = 5;
const MOST_IN_DIALOG: usize = 60;

/// An app's foremost window at one moment.
pub(crate) struct AppState {
    window: Window,
    /// The ids of all its windows.
    windows: Vec<u32>,
    /// Absent if the app does not tell.
    elements: Option<Vec<Element>>,
}

fn title_of(window: &Window) -> String {
    quote(&defuse(&shorten(&window.title, 150)))
}

impl Computer {
    pub(crate) fn app_state(&self, of: &Window) -> Option<AppState> {
        let windows = self.windows_of_app(of).ok()?;
        let window = windows.iter().find(|it| it.id == of.id).or(windows.first())?.clone();
        Some(self.state_of(window, &windows))
    }

    fn state_of(&self, window: Window, windows: &[Window]) -> AppState {
        let read = self
            .machine()
            .elements(&window, Scope::All, READ_TIME)
            .ok()
            .filter(|read| read.is_whole);
        AppState {
            window,
            windows: windows.iter().map(|it| it.id).collect(),
            elements: read.map(|read| read.found),
        }
    }

    /// `typed` is the text that was sent, if any.
    pub(crate) fn changes_since(&self, before: &AppState, typed: Option<&str>) -> Vec<String> {
        let windows = match self.windows_of_app(&before.window) {
            Ok(windows) => windows,
            Err(error) => return vec![format!("What changed is not known. {error}")],
        };
        let same = windows.iter().find(|window| window.id == before.window.id);
        let opened = windows.iter().find(|window| !before.windows.contains(&window.id));
        let mut lines = Vec::new();
        match same {
            None => lines.push(format!("The window {} closed.", title_of(&before.window))),
            Some(now) if now.title != before.window.title => {
                lines.push(format!("The title is now {}.", title_of(now)))
            }
            Some(_) => {}
        }
        if let Some(opened) = opened {
            lines.extend(self.introduce(opened, "opened"));
            return lines;
        } else if let Some(behind) = windows.first().filter(|_| same.is_none()) {
            lines.extend(self.introduce(behind, "is now the app's foremost"));
            return lines;
        }
        let after = same.map(|same| self.state_of(same.clone(), &windows));
        let Some((then, now)) =
            before.elements.as_ref().zip(after.as_ref().and_then(|it| it.elements.as_ref()))
        else {
            lines.extend(typed.filter(|_| same.is_some()).map(|_| {
                "The app does not tell what it holds, so see the screenshot for the text.".into()
            }));
            return lines;
        };
        lines.extend(typed.map(|typed| read_back(typed, then, now)));
        let differences = self.differences(&before.window, then, now);
        if differences.is_empty() && lines.is_empty() {
            lines.push("No text or control changed.".into());
        }
        [lines, differences].concat()
    }

    /// What has become of a window, with its first lines.
    pub(crate) fn introduce(&self, window: &Window, news: &str) -> Vec<String> {
        let elements =
            self.machine().elements(window, Scope::All, READ_TIME).unwrap_or_default().found;
        let heading = format!("The window {} [w{}] {news}.", title_of(window), window.id);
        [vec![heading], bounded(self.lines_for(window, elements.iter().filter(is_telling)))]
            .concat()
    }

    fn differences(&self, window: &Window, then: &[Element], now: &[Element]) -> Vec<String> {
        // A toolbar's buttons are switched on and off with every move of the caret.
        let is_dialog = now.len() < MOST_IN_DIALOG;
        let gist = |it: &Element| {
            let states = ["checked", "selected", "expanded", "focused"].map(|state| it.has(state));
            (it.name.clone(), it.value.clone(), states, is_dialog && it.has("disabled"))
        };
        let earlier_of = |it: &Element| counterpart(it, then);
        let changed = now
            .iter()
            .filter(is_telling)
            .filter(|it| earlier_of(it).is_none_or(|old| gist(old) != gist(it)));
        let mut changed: Vec<Element> =
            changed.map(|it| only_new_lines(it, earlier_of(it))).collect();
        changed
            .sort_by_key(|it| (it.role != Some("textbox"), !it.is_content() && !it.is_in_menu()));
        // A sheet lists no cell while one is being edited, and a menu that closes is no news.
        let has_cells = now.iter().any(|it| it.role == Some("gridcell"));
        let is_news =
            |it: &&Element| !it.is_in_menu() && (has_cells || it.role != Some("gridcell"));
        let gone = then.iter().filter(is_news).filter(|it| counterpart(it, now).is_none());
        let words = |it: &Element| {
            if it.role == Some("paragraph") { it.value.clone() } else { Some(it.name.clone()) }
        };
        let gone: Vec<String> = gone.filter_map(words).filter(|words| !words.is_empty()).collect();
        let mut lines = Vec::new();
        if !changed.is_empty() {
            lines.push("New or changed:".into());
            lines.extend(bounded(self.lines_for(window, &changed)));
        }
        if !gone.is_empty() {
            let named: Vec<String> = gone
                .iter()
                .take(MOST_GONE)
                .map(|name| quote(&defuse(&shorten(name, 60))))
                .collect();
            let more =
                gone.len().checked_sub(MOST_GONE + 1).map(|left| format!(" and {} more", left + 1));
            lines.push(format!(
                "No longer showing: {}{}.",
                named.join(", "),
                more.unwrap_or_default()
            ));
        }
        lines
    }
}

fn is_telling(element: &&Element) -> bool {
    !element.name.is_empty()
        || element.value.is_some()
        || element.has("focused")
        || element.role == Some("textbox")
}

fn counterpart<'a>(element: &Element, others: &'a [Element]) -> Option<&'a Element> {
    others.iter().find(|other| other.identity == element.identity || is_same(other, element))
}

/// Of a long text, the lines from the first that differs to the last.
fn only_new_lines(now: &Element, then: Option<&Element>) -> Element {
    let Some((new, old)) = now.value.as_ref().zip(then.and_then(|it| it.value.as_ref())) else {
        return now.clone();
    };
    if new == old {
        return Element { value: None, ..now.clone() };
    }
    let (new, old): (Vec<&str>, Vec<&str>) = (new.lines().collect(), old.lines().collect());
    let start = new.iter().zip(&old).take_while(|(a, b)| a == b).count();
    let end = new[start..]
        .iter()
        .rev()
        .zip(old[start..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let lines = (start > 0).then_some("…").into_iter();
    let lines =
        lines.chain(new[start..new.len() - end].iter().copied()).chain((end > 0).then_some("…"));
    Element { value: Some(lines.collect::<Vec<_>>().join("\n")), ..now.clone() }
}

fn bounded(mut lines: Vec<String>) -> Vec<String> {
    let left = lines.len().saturating_sub(MOST_LINES);
    lines.truncate(MOST_LINES);
    lines.extend(
        (left > 0).then(|| format!("And {left} more lines, which computer_inspect gives.")),
    );
    lines
}
