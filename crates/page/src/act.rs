//! What a call does to its targets, which are listed beside it in the order given here.

use serde::{Deserialize, Serialize};

use crate::{ListSource, is_default};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Act {
    Open {
        address: String,
        /// The site and the path, as a person would name the page.
        name: String,
        new_tab: bool,
    },
    Go {
        to: History,
        address: String,
        name: String,
    },
    Click(Click),
    /// A click that must bring a file.
    Download,
    Hover,
    Edit {
        how: Edit,
        text: String,
        enter: bool,
    },
    /// One target for each value, then the submit button if there is one more.
    Fill {
        values: Vec<String>,
    },
    Press {
        key: String,
        times: u8,
    },
    /// With no target, the page.
    Scroll {
        right: f64,
        down: f64,
    },
    /// From the first target, over any between, onto the last.
    Drag,
    Upload {
        files: Vec<String>,
    },
    Answer {
        accept: bool,
        says: String,
        text: Option<String>,
    },
    Script {
        source: String,
    },
    /// These four come only from a recording.
    SelectTab {
        number: u64,
    },
    /// A value that the user pointed at.
    Keep {
        value: String,
    },
    /// A list that the user pointed at.
    Collect {
        list: ListSource,
    },
    /// What no tool can do.
    Other {
        what: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum History {
    Back,
    Forward,
    Reload,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Click {
    #[serde(skip_serializing_if = "is_default")]
    pub kind: ClickKind,
    /// The keys that are down meanwhile, such as `Control`.
    #[serde(skip_serializing_if = "is_default")]
    pub modifiers: Vec<String>,
    /// How long the button stays down.
    #[serde(skip_serializing_if = "is_default")]
    pub hold_ms: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ClickKind {
    #[default]
    Single,
    Double,
    Triple,
    Right,
    Middle,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Edit {
    Replace,
    Append,
    Prepend,
    /// Over the selection.
    Caret,
    /// An option, by its name.
    Choose,
    /// A checkbox, a radio button or a switch.
    Set,
    Clear,
}
