//! A step as its file has it. These types are the stored format, apart from any tool's arguments.

use reins_page::{ClickKind, History, ListSource};
use reins_policy::{Consequence, Site};
use serde::{Deserialize, Serialize};

use crate::writes::{Write, is_default};

/// In place of a role, for a step that only points: any control of the row will do.
pub const ANY_ROLE: &str = "any";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    #[serde(rename = "do")]
    pub act: Act,
    /// Empty for the site of the step before.
    #[serde(default, skip_serializing_if = "is_default")]
    pub site: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub expect: Expect,
    /// Why a person should look at it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub judgement: String,
    /// It is taken only if its target is there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub each: Option<Each>,
    /// "pay", "delete", "send" or "publish", where the page showed that and its own words do not.
    #[serde(default, skip_serializing_if = "is_default")]
    pub may: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub enum Each {
    /// Of the list in that parameter.
    Item(String),
    /// That its target fits, on every page of the list.
    Row {
        /// How many are repeated, this one included.
        steps: usize,
        /// This one is taken for all of a page's rows, and the rest once for them all.
        #[serde(default, skip_serializing_if = "is_default")]
        together: bool,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Act {
    Open {
        address: String,
        #[serde(default, skip_serializing_if = "is_default")]
        new_tab: bool,
    },
    Go(History),
    Click {
        on: Target,
        #[serde(default, skip_serializing_if = "is_default")]
        how: ClickKind,
        #[serde(default, skip_serializing_if = "is_default")]
        modifiers: Vec<String>,
        #[serde(default, skip_serializing_if = "is_default")]
        hold_ms: u64,
    },
    /// Also sets a list, a date or a checkbox.
    Type {
        into: Target,
        text: String,
        #[serde(default, skip_serializing_if = "is_default")]
        place: TextPlace,
        #[serde(default, skip_serializing_if = "is_default")]
        enter: bool,
    },
    Press {
        key: String,
        #[serde(default, skip_serializing_if = "is_default")]
        times: Option<u8>,
        #[serde(default, skip_serializing_if = "is_default")]
        on: Option<Target>,
    },
    Hover {
        on: Target,
    },
    Scroll {
        #[serde(default, skip_serializing_if = "is_default")]
        on: Option<Target>,
        #[serde(default, skip_serializing_if = "is_default")]
        right: i32,
        #[serde(default, skip_serializing_if = "is_default")]
        down: i32,
    },
    Drag {
        from: Target,
        to: Target,
    },
    Upload {
        to: Target,
        files: Vec<String>,
    },
    Answer {
        says: String,
        accept: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        text: Option<String>,
    },
    SwitchTab(Tab),
    Wait {
        text: String,
    },
    Read(Reading),
    /// Saves a table or a list as a new file.
    Extract {
        list: ListSource,
        path: String,
        /// Absent for all of them, and the step is then done only if the list ends.
        #[serde(default, skip_serializing_if = "is_default")]
        pages: Option<usize>,
    },
    /// What a routine cannot do. A run stops here.
    Manual {
        what: String,
    },
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum TextPlace {
    #[default]
    Replace,
    End,
    /// At the end, on a line of its own.
    Line,
    Caret,
    /// The text names an option, which is chosen.
    Option,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Tab {
    New,
    Previous,
}

/// The text that follows a label on the page.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reading {
    pub after: String,
    /// How many cells of a table row to pass over.
    #[serde(default, skip_serializing_if = "is_default")]
    pub skip: usize,
    /// The cells are counted to the left of the label's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub back: bool,
    /// Links that stand alone count as lines, and so do fields, as "Name: value".
    #[serde(default, skip_serializing_if = "is_default")]
    pub controls: bool,
    /// Absent for all of them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub words: Option<usize>,
    /// The line that follows the value, and so follows the label if the value is blank.
    #[serde(default, skip_serializing_if = "is_default")]
    pub before: String,
    /// The line above the label's, where the label stands in several places.
    #[serde(default, skip_serializing_if = "is_default")]
    pub under: String,
    /// The value is a link's name, in a row that holds the label. `skip` then counts links.
    #[serde(default, skip_serializing_if = "is_default")]
    pub link: bool,
    /// The label is a table's whole header and the value is in its first row, or for a link, the
    /// row is the first of those that hold the label.
    #[serde(default, skip_serializing_if = "is_default", rename = "firstRow")]
    pub first_row: bool,
    #[serde(rename = "as")]
    pub name: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Target {
    pub role: String,
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub row: Vec<RowRule>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub section: String,
    /// Otherwise a password field on its page means that the user has been signed out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub beside_password: bool,
    /// A count may stand before or after the name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub counted: bool,
    /// A `*` at either end of the name stands for any text.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wild: bool,
    /// The drawn list that it is an entry of.
    #[serde(default, skip_serializing_if = "is_default")]
    pub list: String,
    /// A link's path and query.
    #[serde(default, skip_serializing_if = "is_default")]
    pub leads_to: String,
    /// Its `name` or `id` in the page's code.
    #[serde(default, skip_serializing_if = "is_default")]
    pub field: String,
    /// The title of its frame, which is empty for one that has none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub frame: Option<String>,
    /// How it must stand, where a click turns it on and off.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ticked: Option<bool>,
    /// How a field's text must begin and end, with no comma or line end between.
    #[serde(default, skip_serializing_if = "is_default")]
    pub holds: Option<Box<[String; 2]>>,
}

/// The row has a cell that `is` this, or `has` these words anywhere.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RowRule {
    #[serde(skip_serializing_if = "is_default")]
    pub is: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub has: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub column: Option<String>,
    /// The next column, where the value is the two cells together.
    #[serde(skip_serializing_if = "is_default")]
    pub through: Option<String>,
    /// From 1. It counts where there are no column headers.
    #[serde(skip_serializing_if = "is_default")]
    pub position: Option<usize>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Expect {
    /// How the path of the page's address begins.
    #[serde(skip_serializing_if = "is_default")]
    pub address: String,
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
    #[serde(skip_serializing_if = "is_default")]
    pub download: bool,
    /// Empty for a step that was seen to change nothing, and absent where that is not known.
    #[serde(skip_serializing_if = "is_default")]
    pub writes: Option<Vec<Write>>,
    /// The site that takes them, where that is not the step's own or one beside it.
    #[serde(skip_serializing_if = "is_default")]
    pub writes_to: String,
    /// A whole line that the page announces or newly shows, as a pattern.
    #[serde(skip_serializing_if = "is_default")]
    pub says: String,
    /// Other announcements that came with it.
    #[serde(skip_serializing_if = "is_default")]
    pub ignores: Vec<String>,
    /// The page that follows has a password field.
    #[serde(skip_serializing_if = "is_default")]
    pub password: bool,
    /// Requests were still under way when the next step was taken, so a run does not wait for them.
    #[serde(skip_serializing_if = "is_default")]
    pub busy: bool,
    /// The page showed no reaction.
    #[serde(skip_serializing_if = "is_default")]
    pub still: bool,
}

impl From<Act> for Step {
    fn from(act: Act) -> Self {
        Self {
            act,
            site: String::new(),
            expect: Expect::default(),
            judgement: String::new(),
            optional: false,
            each: None,
            may: String::new(),
        }
    }
}

impl Expect {
    /// Nothing here would tell a change that worked from one that did not.
    pub fn proves_nothing(&self) -> bool {
        self.writes.is_none() && self.says.is_empty() && self.text.is_empty() && !self.download
    }
}

impl Step {
    /// Where its writes go, if that is not the site on which it acts.
    pub fn other_written_site(&self) -> Option<Site> {
        self.expect.writes_to.parse().ok()
    }

    /// What it does, by its own words or by what the page showed.
    pub fn consequence(&self) -> Option<Consequence> {
        self.act.consequence().into_iter().chain(Consequence::of_verb(&self.may)).min()
    }

    /// Whether it is a click that changed nothing but the page, and that the page answered.
    pub fn needs_reaction(&self) -> bool {
        matches!(&self.act, Act::Click { on, .. } if !on.is_toggle() && on.ticked.is_none() && !on.takes_text())
            && self.expect.writes.as_ref().is_some_and(Vec::is_empty)
            && !self.expect.still
    }
}

impl Target {
    /// Nothing but its role tells it from anything else.
    pub fn is_vague(&self) -> bool {
        self.row.is_empty()
            && [&self.name, &self.section, &self.leads_to, &self.field]
                .iter()
                .all(|it| it.is_empty())
    }

    pub fn is_toggle(&self) -> bool {
        matches!(self.role.as_str(), "checkbox" | "radio" | "switch")
    }

    pub fn takes_text(&self) -> bool {
        const FIELDS: &str = "textbox searchbox combobox spinbutton listbox slider date time datetime month week color";
        FIELDS.split(' ').any(|role| role == self.role)
    }
}

impl Act {
    /// Typing counts, since a page may save as it goes.
    pub fn may_change_site(&self) -> bool {
        matches!(
            self,
            Self::Click { .. }
                | Self::Type { .. }
                | Self::Press { .. }
                | Self::Drag { .. }
                | Self::Upload { .. }
                | Self::Answer { accept: true, .. }
        )
    }

    /// It gives a field a value, and sends nothing unless the page saves as it goes.
    pub fn only_types(&self) -> bool {
        matches!(self, Self::Type { enter: false, .. })
    }

    pub fn targets_mut(&mut self) -> Vec<&mut Target> {
        match self {
            Self::Click { on, .. }
            | Self::Hover { on }
            | Self::Type { into: on, .. }
            | Self::Upload { to: on, .. } => vec![on],
            Self::Press { on, .. } | Self::Scroll { on, .. } => on.iter_mut().collect(),
            Self::Drag { from, to } => vec![from, to],
            _ => Vec::new(),
        }
    }

    /// What its own words say that it does.
    pub fn consequence(&self) -> Option<Consequence> {
        match self {
            Self::Click { on, .. }
            | Self::Press { on: Some(on), .. }
            | Self::Drag { to: on, .. }
            | Self::Upload { to: on, .. }
                if !on.takes_text() && !on.is_toggle() =>
            {
                Consequence::named_by(&on.name)
            }
            Self::Answer { says, accept: true, .. } => Consequence::asked_by(says),
            _ => None,
        }
    }

    /// Enter in a field sends its form, whatever the form's button is called.
    pub fn sends_form(&self) -> bool {
        match self {
            Self::Type { enter, .. } => *enter,
            Self::Press { key, on: Some(on), .. } => key == "Enter" && on.takes_text(),
            _ => false,
        }
    }
}
