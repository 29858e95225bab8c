use reins_policy::Mode;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Attaching, RoutineRunView};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SessionStatus {
    Idle,
    Running,
    /// An approval card or a question is showing.
    Waiting,
    /// The last run ended with an error.
    Failed,
    /// The process died during the last run.
    Orphaned,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SessionSummary {
    pub id: String,
    pub parent_id: Option<String>,
    pub title: String,
    pub status: SessionStatus,
    /// Milliseconds since 1970.
    #[ts(type = "number")]
    pub updated_at: i64,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SessionView {
    pub id: String,
    /// Empty until the first message, when the session also joins the list.
    pub title: String,
    pub status: SessionStatus,
    pub mode: Mode,
    pub session_auto: bool,
    pub session_auto_confirmed: bool,
    /// Whether this session has the browser tools.
    pub browser: bool,
    /// The same for the desktop tools.
    pub computer: bool,
    /// Whether the `continue` command has anything to go on with.
    pub can_continue: bool,
    /// Another process has the session open, so it can be read here but not driven.
    pub read_only: bool,
    /// The items are only the latest, and `showEarlier` adds more before them.
    pub has_earlier: bool,
    /// The folder whose files it may use.
    pub workspace: String,
    pub attaching: Option<Attaching>,
    pub question: Option<Question>,
    /// A take-back paused its run. `continue` resumes it.
    pub taken_back: bool,
    /// The model that `/model` chose for this session, if it does not follow the settings.
    pub own_model: Option<String>,
    /// Its subagents' included.
    pub usage: Usage,
    pub delay: Option<Delay>,
    pub routine: Option<RoutineRunView>,
    /// Present while the user is being recorded.
    pub recording: Option<crate::RecordingState>,
    /// It holds steps that were recorded.
    pub has_recording: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    /// Those that were read from the provider's cache included.
    #[ts(type = "number")]
    pub input_tokens: u64,
    #[ts(type = "number")]
    pub output_tokens: u64,
    #[ts(type = "number")]
    pub cached_tokens: u64,
    /// Absent if the price of any request is unknown.
    pub cost_usd: Option<f64>,
    /// Of the requests whose price is known.
    pub known_cost_usd: f64,
}

/// Why a run shows no progress.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Delay {
    /// Such as "Starting the local model", or why a request failed. It has no full stop.
    pub text: String,
    /// When a failed request is made again, in milliseconds since 1970.
    #[ts(type = "number | null")]
    pub retry_at: Option<u64>,
}

/// The model waits for the user. Any message that the user sends answers it.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Question {
    pub id: String,
    /// The model's own words.
    pub text: String,
    /// The site of the tab that the user is asked to take over, until they hand it back.
    pub hand_over: Option<String>,
}

/// One entry of the chat.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Item {
    /// `queued` is true until the model has been given the text.
    User {
        text: String,
        queued: bool,
        /// Paths in the workspace.
        attachments: Vec<String>,
    },
    /// Markdown written by the model.
    Assistant {
        text: String,
        streaming: bool,
    },
    Action(Box<ActionView>),
    Subagent {
        id: String,
        name: String,
        news: SubagentNews,
        text: String,
    },
    Notice {
        level: NoticeLevel,
        text: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum NoticeLevel {
    Info,
    Warning,
    Error,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ActionView {
    /// The dotted name, such as `browser.click`.
    pub tool: String,
    /// One line in plain words, such as "Clicked “Save” on shop.example".
    pub title: String,
    pub status: ActionStatus,
    /// Indented JSON.
    pub arguments: String,
    pub result: Option<String>,
    /// For a call on a page: what went wrong, or what the page said, in one line for a person.
    pub note: Option<String>,
    pub tier: Option<String>,
    /// Why it was allowed or denied.
    pub rule: Option<String>,
    /// The screenshot it returned, or else the picture from its card.
    pub picture: Option<Picture>,
    pub diff: Option<String>,
    /// The number by which its change to a file can be undone.
    pub change: Option<u32>,
    /// The user took this step, while recording.
    pub is_recorded: bool,
    /// For a recorded step, that the user removed it.
    pub is_undone: bool,
    /// It fell short because the user stopped the run.
    pub was_stopped: bool,
    /// The file that the changed one was copied from, if it is an attachment.
    pub original: Option<String>,
    /// Present while `status` is `waiting`.
    pub card: Option<Card>,
    /// A private host that was refused, which the user may allow.
    pub refused_host: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ActionStatus {
    Waiting,
    Running,
    Done,
    /// It ran, and did not achieve all that it set out to.
    Failed,
    Denied,
    /// A script left it in the inbox, for a person to approve.
    Pending,
    /// It was refused or stopped before it had any effect.
    NotStarted,
    /// It began, and nobody knows whether it took effect.
    Unknown,
}

impl ActionStatus {
    pub fn words(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Running => "running",
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Denied => "denied",
            Self::Pending => "pending",
            Self::NotStarted => "not started",
            Self::Unknown => "unknown",
        }
    }
}

/// A request for approval, built from the resolved target and never from the model's words.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Card {
    pub id: String,
    /// What will happen, such as "Click “Save”".
    pub title: String,
    /// The site or app that it happens on.
    pub place: Option<String>,
    /// The exact text or arguments.
    pub details: Vec<Detail>,
    /// A file's change as unified hunks: each line starts with `@`, `+`, `-`, a space or `\`.
    pub diff: Option<String>,
    pub tier: String,
    /// Why this asks.
    pub rule: String,
    pub picture: Option<Picture>,
    /// The answers that this card accepts.
    pub answers: Vec<Answer>,
    /// A grant from this card can allow acting in its place too.
    pub offers_acting: bool,
    /// Allowing it attaches to the user's own browser, so an isolated one can be offered instead.
    pub attaches: bool,
    /// `place` is an app, or the screen as a whole, and not a site.
    pub on_desktop: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Detail {
    pub label: String,
    pub value: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Answer {
    Once,
    /// On this site or app, for this session.
    Session,
    /// On this site or app, until revoked.
    Always,
    Deny,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Picture {
    /// The name of an image in the journal.
    pub image: String,
    pub width: u32,
    pub height: u32,
    /// Where the target is, in the image's pixels.
    pub mark: Option<Rect>,
    /// The target together with the values that it sends.
    pub scene: Option<Rect>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// A file that can go with a message.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Attachment {
    /// What `send` takes.
    pub path: String,
    pub name: String,
    #[ts(type = "number")]
    pub bytes: u64,
}

/// What was typed in a session and not yet sent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Draft {
    /// Absent for a session that has not begun.
    pub session_id: Option<String>,
    pub text: String,
    pub attachments: Vec<Attachment>,
}

/// What a subagent item in its parent's chat tells of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SubagentNews {
    /// By the user. The text is the goal.
    Started,
    /// To the parent agent. The text is the model's Markdown.
    Question,
    /// The text is the model's Markdown.
    Answer,
    /// Without an answer. The text is plain, and says why.
    Ended,
}

impl SubagentNews {
    pub fn verb(self) -> &'static str {
        match self {
            Self::Started => "started",
            Self::Question => "asked",
            Self::Answer => "answered",
            Self::Ended => "ended",
        }
    }
}
