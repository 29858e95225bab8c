//! What a session is made of. These types are the stored format: add optional fields freely, and
//! raise [`RECORD_VERSION`] for anything that an older reader would get wrong.

use reins_page::{Act, Report, Target};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::RoutineRun;

pub(crate) const RECORD_VERSION: i64 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Record {
    RunStarted,
    RunEnded {
        end: RunEnd,
        message: Option<String>,
    },
    ModeSet {
        mode: String,
    },
    /// The folder that the session works in from here on.
    WorkspaceSet {
        path: String,
        /// It worked in another before.
        moved: bool,
    },
    /// What the user typed. It waits in a queue until it is `Delivered`.
    User {
        text: String,
        /// Paths in the workspace.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        attachments: Vec<String>,
    },
    /// Begins a run that has no model, and says what it is for.
    Errand {
        text: String,
    },
    /// The first record of a subagent.
    Assigned(Assignment),
    /// A subagent's goal, or a later message, from its parent's model. Queued like the user's.
    FromParent {
        text: String,
    },
    /// Queued like the user's.
    FromSubagent(News),
    /// Reins's own words to the model, queued like the user's.
    Note {
        text: String,
    },
    /// `setting`, then the oldest `count` queued texts, join the conversation here.
    Delivered {
        setting: Option<String>,
        count: usize,
    },
    /// What every request starts with, from here to the next epoch.
    Epoch(Epoch),
    Reply {
        blocks: Vec<Block>,
        #[serde(flatten)]
        usage: Usage,
    },
    /// A request that is no part of the conversation, such as one for a summary.
    Billed(Usage),
    /// Tools that join the epoch at the result of this call.
    ToolsLoaded {
        call_id: String,
        tools: Vec<Declaration>,
    },
    /// All but the latest `kept` pictures leave the conversation.
    PicturesDropped {
        kept: usize,
    },
    /// These calls' pictures, which no request has held yet, are left out of the conversation.
    PicturesSkipped {
        calls: Vec<String>,
    },
    Compacted(Compaction),
    /// The user's choice for this session, or none to follow the settings again.
    ModelSet {
        model: Option<SessionModel>,
    },
    /// Text that the user saw of a reply that never finished. The model is not sent it.
    PartialReply {
        text: String,
    },
    /// A card was shown for this call. It names the call if the process dies meanwhile.
    Asked {
        call_id: String,
        title: String,
    },
    /// Committed before the action runs.
    Intent(Call),
    Outcome(Outcome),
    /// A step that the user took while recording. A later record of that number takes its place.
    Recorded {
        number: u32,
        step: Box<Outcome>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        removed: bool,
    },
    RoutineEnded(Box<RoutineRun>),
    /// The user took back these changes, which put back these files.
    Undone {
        changes: Vec<u32>,
        paths: Vec<String>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunEnd {
    Done,
    Stopped,
    /// It reached a limit.
    Paused,
    Failed,
    /// Its process died.
    Orphaned,
    TimedOut,
    /// The user gave up a run that had been cut short.
    Discarded,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Assignment {
    /// Its place among its parent's subagents, from 1.
    pub number: usize,
    pub level: String,
    pub model: String,
    /// Where that model is, as in [`SessionModel`].
    #[serde(default)]
    pub service: String,
    pub timeout_secs: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct News {
    pub session_id: String,
    pub number: usize,
    pub kind: NewsKind,
    /// What the user is shown.
    pub text: String,
    /// Exactly what the parent's model is told.
    pub told: String,
    /// The parent should not rest until it has been told.
    pub wakes: bool,
    /// The subagent has read private content, which its words may hold.
    #[serde(default)]
    pub private: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NewsKind {
    Started,
    Question,
    Answer,
    Ended,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Epoch {
    pub provider: String,
    pub model: String,
    pub system: String,
    pub tools: Vec<Declaration>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub text_only: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// Those read from the cache included.
    pub input_tokens: u64,
    pub output_tokens: u64,
    #[serde(default)]
    pub cached_tokens: u64,
    /// In billionths of a US dollar, at the price of the day. Absent if that was unknown.
    pub cost: Option<u64>,
}

/// The conversation starts again from `opening`, followed by its latest `kept_turns` replies and
/// what answered them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Compaction {
    pub opening: String,
    pub kept_turns: usize,
    /// The model's own part of the opening, which the next compaction builds on.
    pub notes: String,
    /// Some of the user's earlier words did not fit.
    pub cut_messages: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SessionModel {
    /// The origin of its server, since a name means nothing at another.
    pub service: String,
    pub id: String,
}

impl Record {
    pub fn usage(&self) -> Option<Usage> {
        match self {
            Self::Reply { usage, .. } | Self::Billed(usage) => Some(*usage),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Declaration {
    pub name: String,
    pub description: String,
    pub schema: Value,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Block {
    Text {
        text: String,
    },
    Call {
        id: String,
        name: String,
        arguments: Value,
    },
    /// Reasoning and the like, which only its provider understands and which goes back untouched.
    Opaque {
        block: Value,
    },
}

impl Block {
    /// What the user is shown of a reply.
    pub fn text_of(blocks: &[Self]) -> String {
        let texts = blocks.iter().filter_map(|block| match block {
            Self::Text { text } => Some(text.as_str()),
            _ => None,
        });
        texts.collect::<Vec<_>>().join("\n\n")
    }
}

/// A tool call, with as much as was known of it when the record was made.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Call {
    pub id: String,
    pub tool: String,
    pub arguments: Value,
    pub title: String,
    pub tier: Option<String>,
    pub rule: Option<String>,
    pub place: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub act: Option<Act>,
    pub targets: Vec<Target>,
    /// "pay", "delete", "send" or "publish", if it was judged to do that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub consequence: Option<String>,
    /// What its card showed.
    pub picture: Option<Picture>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub image: String,
    pub width: u32,
    pub height: u32,
    /// x, y, width and height of the target.
    pub mark: Option<[i32; 4]>,
    /// The same, of the target together with the values that it sends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scene: Option<[i32; 4]>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// Whole, since a call that was denied or refused has no intent.
    pub call: Call,
    pub status: Status,
    /// Exactly what the caller was told.
    pub text: String,
    pub image: Option<Picture>,
    pub refused_host: Option<String>,
    /// The result holds private content.
    #[serde(default)]
    pub private: bool,
    /// What `text` was made from, for a call on a page.
    #[serde(default, skip_serializing_if = "Option::is_none", with = "crate::packed")]
    pub report: Option<Box<Report>>,
    /// The number by which its change to a file can be undone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub change: Option<u32>,
    /// The file that the changed one was copied from, if it is an attachment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub original: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Refusal>,
    /// It fell short because the user stopped the run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub was_stopped: bool,
}

/// How the rule of a call begins if the user denied it on its card. Their note follows a colon.
pub const DECLINED: &str = "You said no";

/// How a card was closed without an approval.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    Declined,
    /// By a message.
    Withdrawn,
}

impl Outcome {
    pub fn new(call: Call, status: Status, text: impl Into<String>) -> Self {
        Self {
            call,
            status,
            text: text.into(),
            image: None,
            refused_host: None,
            private: false,
            report: None,
            change: None,
            original: None,
            refusal: None,
            was_stopped: false,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Done,
    Failed,
    Denied,
    /// Kept for a person to approve later.
    Pending,
    NotStarted,
    Unknown,
}

#[cfg(test)]
mod tests {
    use super::*;

    const JOURNAL: &str = include_str!("../../../tests/fixtures/stored/journal-v6.sql");
    const RARER: &str = include_str!("../../../tests/fixtures/stored/records-v1.jsonl");
    const UNDONE: &str = include_str!("../../../tests/fixtures/stored/records-v1-undone.jsonl");

    #[test]
    fn stored_records_lose_nothing() {
        for line in RARER.lines().chain(UNDONE.lines()) {
            let record: Record = serde_json::from_str(line).unwrap();
            assert_eq!(serde_json::to_string(&record).unwrap(), line);
        }
    }

    #[test]
    fn stored_reports_open_with_their_packed_lines() {
        const REPORTS: &str =
            include_str!("../../../tests/fixtures/stored/records-v1-reports.jsonl");
        for line in REPORTS.lines() {
            let Ok(Record::Outcome(outcome)) = serde_json::from_str(line) else { panic!("{line}") };
            assert!(outcome.call.act.is_some(), "{line}");
            let seen = outcome.report.expect("each has a report").seen;
            assert!(seen.outline.len() + seen.changes.len() > 0, "{line}");
        }
    }

    #[test]
    fn every_kind_of_record_is_in_a_fixture() {
        // Serde's complaint about an unknown kind lists the known ones.
        let complaint = serde_json::from_str::<Record>(r#"{"type":""}"#).unwrap_err().to_string();
        let kinds: Vec<_> = complaint.split('`').skip(3).step_by(2).collect();
        assert!(kinds.contains(&"routine_ended"), "{complaint}");
        for kind in kinds {
            let start = format!(r#"{{"type":"{kind}""#);
            assert!(
                [JOURNAL, RARER, UNDONE].iter().any(|stored| stored.contains(&start)),
                "{kind}"
            );
        }
    }
}
