//! An app's objects in the words of a web page.

use atspi_common::{Role, State};
use reins_desktop::{Area, Element};
use reins_tool::shorten;

use super::walk::{Node, is_text_field};

/// In reading order. `place` turns the app's units into those of the desktop.
pub(super) fn flatten(
    parent: &Node,
    row: &str,
    place: &dyn Fn(Area) -> Area,
    found: &mut Vec<Element>,
) {
    for node in &parent.children {
        let row = row_of(node, parent).unwrap_or_else(|| row.into());
        found.extend(node.area.and_then(|area| describe(node, parent, place(area), &row)));
        // GTK draws one cell in parts, such as an icon and a name.
        if node.role != Role::TableCell || node.children.iter().any(|it| it.role != Role::TableCell)
        {
            flatten(node, &row, place, found);
        }
    }
}

fn first_name_in(node: &Node) -> &str {
    let mut names = node
        .children
        .iter()
        .map(|it| if it.name.is_empty() { first_name_in(it) } else { &it.name });
    names.find(|name| !name.is_empty()).unwrap_or_default()
}

fn name_of(node: &Node) -> String {
    let mut parts: Vec<&str> = node.children.iter().map(|part| part.name.as_str()).collect();
    parts.retain(|part| !part.is_empty());
    parts.dedup();
    match node.role == Role::TableCell && node.name.is_empty() {
        true => parts.join(" "),
        // A button that drops a list down holds its choice as a label.
        false if node.role == Role::ToggleButton && node.name.is_empty() => {
            first_name_in(node).into()
        }
        false => node.name.trim().into(),
    }
}

/// GTK lists a table's cells with no rows between, so a row is the cells at one height.
fn row_of(node: &Node, parent: &Node) -> Option<String> {
    let top = |cell: &Node| cell.area.map(|area| area.y);
    let is_row = matches!(parent.role, Role::TableRow | Role::ListItem);
    if !is_row && node.role != Role::TableCell || node.is_sheet_cell {
        return None;
    }
    let others = parent.children.iter().filter(|other| !std::ptr::eq(*other, node));
    let texts = others.filter(|other| is_row || top(other) == top(node)).map(name_of);
    let texts: Vec<String> = texts.filter(|text| !text.is_empty()).collect();
    (!texts.is_empty()).then(|| shorten(&texts.join(" "), 200))
}

fn describe(node: &Node, parent: &Node, area: Area, row: &str) -> Option<Element> {
    let has = |state| node.states.contains(state);
    let role = role_name(node, parent);
    let text = node.text.clone().filter(|text| !text.trim().is_empty());
    let name = Some(name_of(node)).filter(|name| !name.is_empty());
    let name = match (role, node.role) {
        (Some("region"), _) => name.or(Some(name_of(parent))),
        (Some(_), _) => name,
        (
            None,
            Role::Label
            | Role::Static
            | Role::Caption
            | Role::StatusBar
            | Role::Alert
            | Role::Heading
            | Role::Paragraph,
        ) => Some(name.or(text.clone())?),
        (None, _) => return None,
    };
    let states = [
        (node.role == Role::PasswordText, "password"),
        (has(State::Checked) || has(State::Pressed), "checked"),
        (has(State::Selected), "selected"),
        (has(State::Expanded) || node.role == Role::Menu && !node.children.is_empty(), "expanded"),
        (has(State::Focused), "focused"),
        (!has(State::Enabled) && !has(State::Sensitive), "disabled"),
    ];
    Some(Element {
        identity: match node.is_sheet_cell {
            true => format!("{} {}", parent.name, node.name),
            false => node.object.path.to_string(),
        },
        role,
        value: text.filter(|text| role.is_some() && Some(text) != name.as_ref()),
        name: name.unwrap_or_default(),
        row: row.into(),
        states: states.into_iter().filter(|(holds, _)| *holds).map(|(_, state)| state).collect(),
        area,
    })
}

/// For what can be acted on.
fn role_name(node: &Node, parent: &Node) -> Option<&'static str> {
    use Role::*;
    let has = |state| node.states.contains(state);
    Some(match node.role {
        _ if node.is_sheet_cell => "gridcell",
        Button | PushButtonMenu => "button",
        ToggleButton => "switch",
        CheckBox => "checkbox",
        RadioButton => "radio",
        role if is_text_field(role) => "textbox",
        Paragraph | Heading if has(State::Editable) => "paragraph",
        DocumentText => "document",
        Table if parent.role == DocumentSpreadsheet => "grid",
        ComboBox => "combobox",
        ListItem => "option",
        Icon if has(State::Selectable) => "option",
        // In GTK, the item that opens a menu is the menu too.
        Menu if !node.name.is_empty() => "menuitem",
        Menu | PopupMenu if !node.children.is_empty() => "menu",
        MenuItem => "menuitem",
        CheckMenuItem => "menuitemcheckbox",
        RadioMenuItem => "menuitemradio",
        PageTab => "tab",
        TableCell | TableColumnHeader | TableRowHeader | ColumnHeader | RowHeader => "cell",
        Slider => "slider",
        Link => "link",
        TreeItem => "treeitem",
        SpinButton => "spinbutton",
        // It takes keys, and tells nothing of what it draws.
        Panel | DrawingArea | Canvas | Unknown
            if has(State::Focusable)
                && node.children.is_empty()
                && parent.role != Panel
                && parent.role != Filler =>
        {
            "region"
        }
        _ => return None,
    })
}
