//! What was seen of a page, and what happened round it, since the last result.

use serde::{Deserialize, Serialize};

use crate::{Element, Node, is_default};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Observation {
    /// Present if the page was read, or its address is new.
    #[serde(skip_serializing_if = "is_default")]
    pub page: Option<Page>,
    #[serde(skip_serializing_if = "is_default")]
    pub outline: Vec<Node>,
    #[serde(skip_serializing_if = "is_default")]
    pub changes: Vec<Changes>,
    #[serde(skip_serializing_if = "is_default")]
    pub announcements: Vec<Announcement>,
    /// Those that may have changed something, and those that failed.
    #[serde(skip_serializing_if = "is_default")]
    pub requests: Vec<Request>,
    #[serde(skip_serializing_if = "is_default")]
    pub dialog: Option<Dialog>,
    #[serde(skip_serializing_if = "is_default")]
    pub prompts: Vec<Prompt>,
    #[serde(skip_serializing_if = "is_default")]
    pub tabs: Vec<Tab>,
    #[serde(skip_serializing_if = "is_default")]
    pub downloads: Vec<Download>,
    #[serde(skip_serializing_if = "is_default")]
    pub pending: Vec<Pending>,
    #[serde(skip_serializing_if = "is_default")]
    pub console: Vec<String>,
    /// Reins's own remarks on the browser, which no program acts on.
    #[serde(skip_serializing_if = "is_default")]
    pub notices: Vec<String>,
    /// During the action the page sent something over a WebSocket, which may have been a change.
    #[serde(skip_serializing_if = "is_default")]
    pub used_socket: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Page {
    pub title: String,
    pub address: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub loading: bool,
    /// The named profile that it is open in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub profile: Option<String>,
}

/// How one frame differs from what was last shown of it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Changes {
    /// The frame's site. Absent for the page itself.
    #[serde(skip_serializing_if = "is_default")]
    pub frame: Option<String>,
    /// Elements that were there before, in another state.
    #[serde(skip_serializing_if = "is_default")]
    pub changed: Vec<Node>,
    #[serde(skip_serializing_if = "is_default")]
    pub added: Vec<Node>,
    /// Lines that only changed places, as they now stand.
    #[serde(skip_serializing_if = "is_default")]
    pub reordered: Vec<Node>,
    #[serde(skip_serializing_if = "is_default")]
    pub removed: Vec<Node>,
    #[serde(skip_serializing_if = "is_default")]
    pub restyled: Vec<Restyled>,
    /// More changed than the budget holds.
    #[serde(skip_serializing_if = "is_default")]
    pub truncated: bool,
}

/// An element that is drawn differently, with the style classes that say how.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Restyled {
    pub element: Element,
    pub gained: Vec<String>,
    pub lost: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Announcement {
    /// An alert, a toast or a status line.
    Message(String),
    /// One that the page draws as an error.
    Error(String),
    /// Other text that came and went between two looks.
    Passing(String),
    /// The browser's own objection to a field, for which it did not send the form.
    Invalid {
        field: String,
        message: String,
    },
    /// What the page put on the clipboard.
    Copied(String),
    Selected(String),
}

/// Never its body or its query.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub method: String,
    pub address: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub status: Option<u64>,
    /// The browser's name for why there was no answer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub failure: Option<String>,
    /// It began while no action was under way.
    #[serde(default, skip_serializing_if = "is_default")]
    pub background: bool,
    /// The seconds that the site asked to be left alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub retry_after: Option<u64>,
}

/// An alert, a confirm, a prompt or a `beforeunload`, which holds up its page.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Dialog {
    pub kind: String,
    /// Absent if the call may not show that site.
    pub message: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub default: String,
}

/// Something that the browser itself asks a person.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Prompt {
    SignIn { site: String },
    Print,
    Permission(Permission),
    FileChooser,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Permission {
    Location,
    Notifications,
    Camera,
    Microphone,
    Clipboard,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tab {
    /// The 2 of `t2`.
    pub number: u64,
    pub title: String,
    pub address: String,
    pub standing: Standing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Standing {
    /// A page has just opened it.
    New,
    /// The call has just opened and selected it.
    Opened,
    Selected,
    Other,
    /// The user's own, which Reins has only listed.
    Users,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Download {
    /// The 1 of `d1`.
    pub number: usize,
    pub name: String,
    pub progress: Progress,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Progress {
    Running {
        bytes: u64,
    },
    /// By its path in the workspace.
    Saved {
        path: String,
        bytes: u64,
    },
    Cancelled,
    /// In the user's own browser, which keeps its downloads where it always does.
    LeftWithBrowser,
    /// It arrived, and could not be saved for this reason.
    Lost(String),
}

/// Work of the action that was still under way when its result was made.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Pending {
    NextPage,
    Request(Request),
    Timer,
}

impl Observation {
    /// Takes in what was seen afterwards.
    pub fn extend(&mut self, later: Self) {
        self.page = later.page.or(self.page.take());
        self.dialog = later.dialog.or(self.dialog.take());
        self.outline.extend(later.outline);
        self.changes.extend(later.changes);
        self.announcements.extend(later.announcements);
        self.requests.extend(later.requests);
        self.prompts.extend(later.prompts);
        self.tabs.extend(later.tabs);
        self.downloads.extend(later.downloads);
        self.pending.extend(later.pending);
        self.console.extend(later.console);
        self.notices.extend(later.notices);
        self.used_socket |= later.used_socket;
    }

    /// What was read, or is new or changed, in the page and its frames.
    pub fn shown(&self) -> impl Iterator<Item = &Node> {
        let changed = self.changes.iter().flat_map(|changes| [&changes.changed, &changes.added]);
        [&self.outline].into_iter().chain(changed).flat_map(|nodes| Node::flatten(nodes))
    }
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        *self == Self { frame: self.frame.clone(), ..Self::default() }
    }
}

impl Request {
    /// Whether its method is one that changes things.
    pub fn is_write(&self) -> bool {
        !matches!(self.method.as_str(), "GET" | "HEAD" | "OPTIONS")
    }

    pub fn has_failed(&self) -> bool {
        self.failure.is_some() || self.status.is_some_and(|status| status >= 400)
    }
}

impl Progress {
    pub fn is_running(&self) -> bool {
        matches!(self, Self::Running { .. })
    }

    pub fn has_failed(&self) -> bool {
        matches!(self, Self::Cancelled | Self::Lost(_))
    }
}
