//! What a front end and the core say to each other.
//!
//! A front end sends a [`Command`] and draws [`Update`]s. The core folds the view, so an update
//! only ever replaces a value or extends a text: no front end needs a reducer of its own.

mod browser;
mod chat;
mod command;
mod desktop;
mod event;
mod extensions;
mod local;
mod routines;
mod runs;
mod schedules;
mod settings;
#[cfg(test)]
mod typescript;

pub use browser::*;
pub use chat::*;
pub use command::*;
pub use desktop::*;
pub use event::*;
pub use extensions::*;
pub use local::*;
pub use reins_policy::{Level, Mode};
pub use routines::*;
pub use runs::*;
pub use schedules::*;
pub use settings::*;

use serde::Serialize;
use ts_rs::TS;

/// One change to the view. Updates arrive in order, and chat updates are for the open session.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Update {
    /// The session list, newest first. A subagent is not in it, and lends its status to its parent.
    Sessions {
        sessions: Vec<SessionSummary>,
    },
    /// Newest first.
    Orphans {
        orphans: Vec<Orphan>,
    },
    /// Those of the open session, oldest first.
    #[serde(rename_all = "camelCase")]
    Subagents {
        session_id: String,
        subagents: Vec<SubagentView>,
    },
    /// An `opened`, `session`, `item` or `text` update for the subagent that is being watched.
    Subagent {
        id: String,
        update: Box<Update>,
    },
    Settings {
        settings: Box<SettingsView>,
    },
    Extensions {
        extensions: Box<ExtensionsView>,
    },
    /// Those of the open session, oldest first.
    #[serde(rename_all = "camelCase")]
    Charts {
        session_id: String,
        charts: Vec<ChartSummary>,
    },
    /// By name.
    Routines {
        routines: Vec<RoutineSummary>,
        tour: Option<TourView>,
    },
    /// By name.
    #[serde(rename_all = "camelCase")]
    Schedules {
        schedules: Vec<ScheduleView>,
        starts_at_login: bool,
    },
    Status {
        status: Box<Status>,
    },
    /// The tray's switch was used for the first time in the open session, so the window asks.
    ConfirmSessionAuto,
    /// A session was opened, or its earlier items were added: this is its whole view.
    Opened {
        session: SessionView,
        items: Vec<Item>,
    },
    /// The open session's state changed.
    Session {
        session: SessionView,
    },
    /// Sets the item at `index`, which is at most the number of items.
    Item {
        index: usize,
        item: Box<Item>,
    },
    /// The first `count` items are no longer held, and the rest move up.
    Dropped {
        count: usize,
    },
    /// Extends the text of the assistant item at `index`.
    Text {
        index: usize,
        text: String,
    },
}
