//! What came of a call: how far it got, what stopped it, and what was seen.

use serde::{Deserialize, Serialize};

use crate::{Click, Element, Extraction, Node, Observation, is_default};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    #[serde(skip_serializing_if = "is_default")]
    pub done: Vec<Done>,
    #[serde(skip_serializing_if = "is_default")]
    pub trouble: Option<Trouble>,
    #[serde(skip_serializing_if = "is_default")]
    pub seen: Observation,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Done {
    Clicked(Element, Click),
    Hovered(Element),
    Typed(Field),
    /// The first fields of a form, out of so many.
    Filled {
        fields: Vec<Field>,
        of: usize,
    },
    /// A fill went no further than this field or button.
    StoppedAt(Element),
    NotSubmitted,
    PressedEnter,
    EnterWithheld,
    Pressed {
        key: String,
        times: u8,
        /// How many were asked for.
        of: u8,
        on: Element,
        /// Where the focus went, if it moved.
        focus: Option<Element>,
    },
    /// The page got the start of a click or a key, and the guard held back the rest.
    PartOfInput,
    PartOfText,
    Scrolled(Scrolled),
    TurnedWheel,
    BroughtIntoView(Element),
    Dragged(Element, Element),
    Attached {
        files: Vec<String>,
        to: Element,
    },
    Answered {
        accept: bool,
        kind: String,
    },
    /// A permission that the page had been refused.
    Allowed,
    OpenedDownload,
    SelectedTab(u64),
    ClosedTab(u64),
    Waited {
        found: bool,
    },
    /// A script, with its value as JSON unless the page moved on first.
    Ran(Option<String>),
    Extracted(Box<Extraction>),
    /// A batch, which stopped at a surprise. Its steps have reports of their own.
    CutShort,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub element: Element,
    /// Absent if it cannot be read back.
    pub held: Option<Held>,
    /// The text named an option of a select that the page draws, and that was clicked.
    #[serde(default, skip_serializing_if = "is_default")]
    pub chose: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Held {
    /// The start of it.
    pub value: String,
    pub as_asked: bool,
    /// By more than a mask or a format does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub differs: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Scrolled {
    pub x: f64,
    pub y: f64,
    pub max_x: f64,
    pub max_y: f64,
    pub moved: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trouble {
    pub kind: TroubleKind,
    /// In words for anyone.
    pub cause: String,
    /// What a model could try.
    #[serde(skip_serializing_if = "is_default")]
    pub advice: String,
    /// What is there now, or what is in the way.
    #[serde(skip_serializing_if = "is_default")]
    pub nodes: Vec<Node>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum TroubleKind {
    Stale,
    Covered,
    Disabled,
    Hidden,
    Moving,
    Password,
    Unsuitable,
    /// Nothing on the page fits a description.
    Absent,
    /// The site asks the user to sign in.
    SignIn,
    /// The action itself was done, and this went wrong afterwards.
    Afterwards,
    #[default]
    Other,
}

impl From<Observation> for Report {
    fn from(seen: Observation) -> Self {
        Self { seen, ..Self::default() }
    }
}

impl From<Trouble> for Report {
    fn from(trouble: Trouble) -> Self {
        Self { trouble: Some(trouble), ..Self::default() }
    }
}

impl Trouble {
    pub fn new(cause: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { cause: cause.into(), advice: advice.into(), ..Self::default() }
    }
}
