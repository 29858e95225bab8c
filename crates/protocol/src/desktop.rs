use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Card, SchedulesStatus};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DesktopView {
    pub enabled: bool,
    /// "macOS", "Windows", "X11", "sway", "Wayland" or "No display".
    pub system: String,
    pub checks: Vec<Check>,
    /// Why desktop control cannot be on.
    pub problem: Option<String>,
    /// The take-back key, such as `Ctrl+Alt+K`. The modifiers are Ctrl, Alt, Shift and Meta.
    pub shortcut: String,
    /// Why that key does not work.
    pub shortcut_problem: Option<String>,
    /// The user binds the key in the desktop's own settings, and `proveShortcut` sees that it works.
    pub is_bound_by_user: bool,
}

/// One thing that desktop control needs of the system.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Check {
    pub ability: Ability,
    /// What this system calls it, such as "Screen Recording".
    pub name: String,
    pub state: CheckState,
    /// How it stands, and what to do about it.
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Ability {
    /// Taking screenshots.
    Screen,
    /// Moving the pointer and pressing keys. On Wayland its test presses Shift, which the window must hear.
    Input,
    /// Reading a window's controls. Desktop control works without it.
    Inspect,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum CheckState {
    Ready,
    /// `requestPermission` prompts for it and opens the system's pane.
    NeedsPermission,
    /// It has been requested, and shows as granted only after Reins restarts.
    NeedsRestart,
    Unavailable,
}

/// What the whole app is doing, for the tray and the small windows.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub activity: Activity,
    /// The latest action of the run that holds the desktop.
    pub driving: Option<String>,
    pub shortcut: String,
    pub browser: bool,
    pub computer: bool,
    /// Of the open session.
    pub session_auto: bool,
    /// The open session's card, or else any other's. A scheduled run's waits in `schedules`.
    pub waiting: Option<WaitingCard>,
    /// The names of the routines that need no value to run.
    pub routines: Vec<String>,
    pub schedules: SchedulesStatus,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Activity {
    #[default]
    Idle,
    Working,
    /// For an answer to a card or a question.
    Waiting,
    /// Nothing runs in any Reins process, and no message is taken, until `resume` or `continue`.
    TakenBack,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WaitingCard {
    pub session_id: String,
    pub session_title: String,
    pub card: Card,
}
