//! The accessibility tree, through xa11y. Its units are those of input.

use std::{
    sync::mpsc,
    time::{Duration, Instant},
};

use reins_desktop::{Area, Element, Elements, MAX_TEXT_CHARS, Result, Scope, Window};
use reins_tool::{ToolError, shorten};
use xa11y::{App, AppExt, Role, Toggled};

use crate::fault::unreadable;

const MAX_ELEMENTS: usize = 3000;
const MAX_DEPTH: usize = 60;
const SEARCH_TIME: Duration = Duration::from_secs(3);

enum Message {
    Found(Element),
    Ended(Result<()>),
}

pub(crate) struct Tree;

impl Tree {
    pub fn count_apps(&self) -> Result<usize> {
        App::list()
            .map(|apps| apps.len())
            .map_err(|error| ToolError::failed(format!("The open apps cannot be read: {error}.")))
    }

    /// On a thread of its own, since an app that hangs holds up whoever asks it.
    pub fn read(&self, window: &Window, scope: Scope, patience: Duration) -> Result<Elements> {
        let (sender, messages) = mpsc::channel();
        let part = scope.part().unwrap_or(window.area);
        let window = window.clone();
        let deadline = Instant::now() + patience;
        std::thread::spawn(move || {
            let walk = Walk { sender, deadline };
            let ended = root_of(&window).map(|root| walk.children(&root, "", part, "", 0));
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

    pub fn insert_text(&self, window: &Window, text: &str) -> Result<bool> {
        let deadline = Instant::now() + SEARCH_TIME;
        let Some(field) = focused_field(root_of(window)?, deadline, 0) else { return Ok(false) };
        let inserted = field.type_text(text);
        inserted
            .map(|()| true)
            .map_err(|error| ToolError::lost(format!("The app did not take the text: {error}.")))
    }
}

fn focused_field(node: xa11y::Element, deadline: Instant, depth: usize) -> Option<xa11y::Element> {
    if node.states.focused && matches!(node.role, Role::TextField | Role::TextArea) {
        return Some(node);
    } else if depth > MAX_DEPTH || Instant::now() > deadline || node.role == Role::Table {
        return None;
    }
    let mut showing = node.children().ok()?.into_iter().filter(|child| child.states.visible);
    showing.find_map(|child| focused_field(child, deadline, depth + 1))
}

/// Of the app's windows, the one whose bounds are nearest, among those with the title if any has it.
pub(crate) fn root_of(window: &Window) -> Result<xa11y::Element> {
    let process =
        window.process.ok_or_else(|| unreadable("it does not say which process it is"))?;
    let roots = App::by_pid(process, Duration::ZERO)
        .and_then(|app| app.children())
        .map_err(|_| unreadable("the app does not offer them"))?;
    let unlikeness = |root: &xa11y::Element| {
        let distance = area_of(root).map(|area| {
            let (a, b) = (area.centre(), window.area.centre());
            u64::from(a.x.abs_diff(b.x))
                + u64::from(a.y.abs_diff(b.y))
                + u64::from(area.width.abs_diff(window.area.width))
        });
        (root.name.as_deref() != Some(&window.title), distance.unwrap_or(u64::MAX))
    };
    roots.into_iter().min_by_key(unlikeness).ok_or_else(|| unreadable("the app offers no window"))
}

fn area_of(node: &xa11y::Element) -> Option<Area> {
    let xa11y::Rect { x, y, width, height } = node.bounds?;
    (width > 0 && height > 0).then_some(Area { x, y, width, height })
}

struct Walk {
    sender: mpsc::Sender<Message>,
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
            let area = area_of(node);
            // A menu is drawn outside whatever opens it.
            let showing = if parent.role == Role::Menu {
                area
            } else {
                area.and_then(|area| area.overlap(clip))
            };
            if area.is_some() && showing.is_none() {
                continue;
            }
            let row = self.row_of(node, parent, &nodes).unwrap_or_else(|| row.into());
            if let Some(element) = showing.and_then(|area| describe(node, &path, area, &row))
                && self.sender.send(Message::Found(element)).is_err()
            {
                return;
            }
            // A tab's own bounds are those of its label, and its page is its child.
            let inner = showing
                .filter(|_| !matches!(node.role, Role::Tab | Role::TreeItem | Role::ComboBox));
            self.children(node, &path, inner.unwrap_or(clip), &row, depth + 1);
        }
    }

    /// A table may list its cells with no rows between, and a row is then the cells at one height.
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
    let is_password =
        raw("ax_subrole") == Some("AXSecureTextField") || raw("class_name") == Some("PasswordBox");
    let text = |text: &Option<String>| {
        text.as_deref()
            .map(|text| text.chars().take(MAX_TEXT_CHARS + 1).collect::<String>())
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
        identity: path.into(),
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
