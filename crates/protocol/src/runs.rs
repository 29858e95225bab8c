use reins_policy::Level;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Card, SessionSummary};

/// A background run of the open session.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SubagentView {
    /// A session id, which `answer`, `stop`, `resumeRun` and `discardRun` take.
    pub id: String,
    /// Such as "Subagent 2".
    pub name: String,
    /// Its start, if it is long.
    pub goal: String,
    pub state: SubagentState,
    pub level: Level,
    pub model: String,
    pub progress: Progress,
    /// Present while `state` is `waiting`.
    pub card: Option<Card>,
    /// Whether `resumeRun` and `discardRun` apply.
    pub can_resume: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SubagentState {
    /// It starts when a limit on running subagents allows.
    Queued,
    Running,
    /// For the user's answer to its card.
    Waiting,
    /// For its parent's answer to a question.
    Asking,
    Done,
    Failed,
    Cancelled,
    TimedOut,
    /// By a take-back, a limit, or Reins closing.
    Paused,
    /// Its process died.
    Orphaned,
    Discarded,
}

/// How far a run got.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    pub actions_done: u32,
    /// The title of the action under way, or else of the last one.
    pub last_action: Option<String>,
    /// The titles of actions that may or may not have taken effect.
    pub unknown: Vec<String>,
}

/// A run, in any session, whose process died. It waits for `resumeRun` or `discardRun`.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Orphan {
    pub session: SessionSummary,
    /// Present for a subagent, whose goal is `session.title`.
    pub name: Option<String>,
    pub progress: Progress,
    /// False for an MCP client's calls, which have no task to go on with.
    pub can_resume: bool,
    /// The routine whose rows it was running.
    pub batch: Option<String>,
}

/// All but `level`, when it is lowered, apply from the next session.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SubagentSettings {
    /// Absent means the session's own model.
    pub model: Option<String>,
    pub level: Level,
    pub per_pane: u32,
    pub per_process: u32,
    pub timeout_secs: u32,
    /// The most that `timeoutSecs` can be set to.
    pub max_timeout_secs: u32,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "name", content = "value", rename_all = "camelCase")]
pub enum SubagentSetting {
    Model(Option<String>),
    Level(Level),
    Pane(u32),
    Process(u32),
    Timeout(u32),
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SearchHit {
    pub session: SessionSummary,
    /// The words around a match. The pieces at odd positions are the match.
    pub excerpt: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ExportFormat {
    Markdown,
    Json,
}
