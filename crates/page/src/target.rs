//! What a call acts on.

use serde::{Deserialize, Serialize};

use crate::is_default;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub role: String,
    pub name: String,
    /// Empty where it stands in none.
    pub row: String,
    /// Absent outside a page.
    #[serde(default, skip_serializing_if = "is_default")]
    pub whereabouts: Option<Whereabouts>,
    /// It has no name of its own, so `name` comes from a label beside it or from its icon.
    #[serde(default, skip_serializing_if = "is_default")]
    pub guessed: bool,
    /// Absent in the page itself.
    #[serde(default, skip_serializing_if = "is_default")]
    pub frame: Option<Frame>,
    /// Where a link leads.
    #[serde(default, skip_serializing_if = "is_default")]
    pub address: Option<String>,
}

impl Target {
    /// Whether its row is only the text round it, and not one of a list or a dialog.
    pub fn is_alone(&self) -> bool {
        self.whereabouts.as_ref().is_none_or(|at| matches!(at.among, Among::Text | Among::Nothing))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// Empty if it has none, or if the page round it is of another site.
    pub name: String,
    /// Without its query.
    pub address: String,
}

/// Where a target stood on its page.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Whereabouts {
    /// Of the control that acts, where the target was only its icon or label.
    pub role: String,
    pub name: String,
    pub cells: Vec<Cell>,
    pub among: Among,
    /// Its part of the page, if it had rivals or no name.
    pub section: String,
    /// It was one of a list, such as a search result or an option.
    pub is_choice: bool,
    pub beside_password: bool,
    /// The name without the count that it showed: "Issues" for "Issues 60".
    #[serde(skip_serializing_if = "is_default")]
    pub stem: String,
    /// Absent if the page was not compared with it.
    #[serde(skip_serializing_if = "is_default")]
    pub rivals: Option<Vec<Rival>>,
    /// The path and query of a link within its site.
    #[serde(skip_serializing_if = "is_default")]
    pub leads_to: String,
    /// What the page's own code calls it.
    #[serde(skip_serializing_if = "is_default")]
    pub field: String,
    /// The name of the drawn list that it was an entry of.
    #[serde(skip_serializing_if = "is_default")]
    pub list: String,
    /// What the choices that it was one of are called.
    #[serde(skip_serializing_if = "is_default")]
    pub label: String,
    /// Stands for its row.
    #[serde(skip_serializing_if = "is_default")]
    pub key: String,
    #[serde(skip_serializing_if = "is_default")]
    pub is_ticked: bool,
    /// A list of actions, and not of values.
    #[serde(skip_serializing_if = "is_default")]
    pub is_command: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub is_next_page: bool,
    /// It is a text area whose text ends with a line end.
    #[serde(skip_serializing_if = "is_default")]
    pub ends_line: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub in_menu: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub in_dialog: bool,
}

/// Namesakes that would have done something else, by what they had in common with the target.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Rival {
    /// Otherwise only the stem.
    pub name: bool,
    /// Places among the target's cells.
    pub cells: Vec<usize>,
    pub section: bool,
    pub leads_to: bool,
    pub field: bool,
    pub list: bool,
    pub count: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub text: String,
    /// Empty outside a table.
    pub column: String,
    /// A namesake's row had the same text there. Only in records that have no `rivals`.
    #[serde(default)]
    pub shared: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Among {
    /// Other rows had a control of the same name.
    Twins,
    List,
    Dialog,
    Text,
    #[default]
    Nothing,
}
