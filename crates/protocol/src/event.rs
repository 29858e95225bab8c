//! The JSON that `--json` prints and an export holds. Scripts depend on it: add fields and kinds, and change none.

use serde::Serialize;
use serde_json::Value;

use crate::{
    ActionStatus, ActionView, Item, NoticeLevel, RoutineResult, RowCounts, RowResult, SubagentNews,
    Usage,
};

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Event {
    Session {
        session_id: String,
    },
    User {
        text: String,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        attachments: Vec<String>,
    },
    /// The next piece of a reply, which an `assistant` event then gives whole.
    Text {
        text: String,
    },
    Assistant {
        text: String,
    },
    Action(ActionEvent),
    /// Kept apart from `action`, which is always the session's own.
    SubagentAction {
        subagent_id: String,
        #[serde(flatten)]
        action: ActionEvent,
    },
    Subagent {
        subagent_id: String,
        name: String,
        news: SubagentNews,
        text: String,
    },
    Notice {
        level: NoticeLevel,
        text: String,
    },
    /// How a single run of a routine ended.
    Routine(RoutineResult),
    Row {
        #[serde(flatten)]
        row: RowResult,
        /// Its result is from an earlier run.
        skipped: bool,
    },
    /// How a batch stands at its end.
    Rows(RowCounts),
    End {
        status: &'static str,
        /// It reached a limit, and can go on.
        paused: bool,
        #[serde(flatten)]
        usage: Usage,
    },
}

#[derive(Serialize)]
pub struct ActionEvent {
    tool: String,
    title: String,
    status: ActionStatus,
    arguments: Value,
    result: Option<String>,
    tier: Option<String>,
    rule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<String>,
}

impl From<Item> for Event {
    fn from(item: Item) -> Self {
        match item {
            Item::User { text, attachments, .. } => Self::User { text, attachments },
            Item::Assistant { text, .. } => Self::Assistant { text },
            Item::Notice { level, text } => Self::Notice { level, text },
            Item::Action(action) => Self::Action((*action).into()),
            Item::Subagent { id, name, news, text } => {
                Self::Subagent { subagent_id: id, name, news, text }
            }
        }
    }
}

impl From<ActionView> for ActionEvent {
    fn from(
        ActionView { tool, title, status, arguments, result, tier, rule, diff, .. }: ActionView,
    ) -> Self {
        let arguments = arguments.parse().unwrap_or_default();
        Self { tool, title, status, arguments, result, tier, rule, diff }
    }
}
