//! The JSON that `--json` prints. Scripts depend on it: add fields and kinds, and change none.

use reins_protocol::{ActionStatus, Item, NoticeLevel};
use serde::Serialize;
use serde_json::Value;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Event {
    Session {
        session_id: String,
    },
    User {
        text: String,
    },
    /// The next piece of a reply, which an `assistant` event then gives whole.
    Text {
        text: String,
    },
    Assistant {
        text: String,
    },
    Action {
        tool: String,
        title: String,
        status: ActionStatus,
        arguments: Value,
        result: Option<String>,
        tier: Option<String>,
        rule: Option<String>,
    },
    Notice {
        level: NoticeLevel,
        text: String,
    },
    End {
        status: &'static str,
        input_tokens: u64,
        output_tokens: u64,
    },
}

impl From<Item> for Event {
    fn from(item: Item) -> Self {
        match item {
            Item::User { text, .. } => Self::User { text },
            Item::Assistant { text, .. } => Self::Assistant { text },
            Item::Notice { level, text } => Self::Notice { level, text },
            Item::Action(action) => Self::Action {
                tool: action.tool,
                title: action.title,
                status: action.status,
                arguments: action.arguments.parse().unwrap_or_default(),
                result: action.result,
                tier: action.tier,
                rule: action.rule,
            },
        }
    }
}
