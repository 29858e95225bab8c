//! What a session's records add up to, kept beside them so that opening it need not read them all.

use serde::{Deserialize, Serialize};

use crate::{Assignment, Call, LastRoutine, NewsKind, Record, RunEnd, SessionModel, Status, Usage};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Digest {
    /// How many records it covers.
    pub records: usize,
    pub spent: Spent,
    pub model: Option<SessionModel>,
    pub mode: Option<String>,
    pub workspace: Option<String>,
    pub assignment: Option<Assignment>,
    /// Some result held private content.
    pub read_private: bool,
    /// A model was given something to do, which an MCP client's session never has.
    pub has_task: bool,
    /// A subagent said something that must wake the session, and its model has not been told.
    pub unheard: bool,
    pub is_running: bool,
    /// How the latest run ended, once it has.
    pub last_end: Option<RunEnd>,
    pub actions_done: u32,
    /// Titles, as are the next two.
    pub last_action: Option<String>,
    /// A change that has an intent and no outcome yet.
    pub under_way: Option<String>,
    /// The changes of the latest run whose outcome is unknown.
    pub unknown: Vec<String>,
    pub routine: Option<LastRoutine>,
    /// It holds steps that the user took while recording.
    pub is_recording: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spent {
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub cached_tokens: u64,
    /// In billionths of a US dollar, for the requests that had a price.
    pub cost: u64,
    pub unpriced_requests: u64,
    /// What those requests took and gave, apart from the cache.
    #[serde(default)]
    pub unpriced_tokens: u64,
}

impl From<Usage> for Spent {
    fn from(Usage { input_tokens, output_tokens, cached_tokens, cost }: Usage) -> Self {
        Self {
            input_tokens,
            output_tokens,
            cached_tokens,
            cost: cost.unwrap_or_default(),
            unpriced_requests: cost.is_none().into(),
            unpriced_tokens: match cost {
                Some(_) => 0,
                None => input_tokens.saturating_sub(cached_tokens).saturating_add(output_tokens),
            },
        }
    }
}

impl Spent {
    pub fn since(self, earlier: Self) -> Self {
        self.combined(earlier, u64::saturating_sub)
    }

    fn combined(self, other: Self, with: fn(u64, u64) -> u64) -> Self {
        Self {
            input_tokens: with(self.input_tokens, other.input_tokens),
            output_tokens: with(self.output_tokens, other.output_tokens),
            cached_tokens: with(self.cached_tokens, other.cached_tokens),
            cost: with(self.cost, other.cost),
            unpriced_requests: with(self.unpriced_requests, other.unpriced_requests),
            unpriced_tokens: with(self.unpriced_tokens, other.unpriced_tokens),
        }
    }
}

impl std::ops::Add for Spent {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combined(other, u64::saturating_add)
    }
}

impl Digest {
    pub fn apply(&mut self, record: &Record) {
        const UNKNOWN_KEPT: usize = 10;
        self.records += 1;
        let change =
            |call: &Call| (call.tier.as_deref() != Some("read")).then(|| call.title.clone());
        match record {
            Record::RunStarted => {
                (self.is_running, self.last_end, self.unknown) = (true, None, Vec::new())
            }
            Record::RunEnded { end, .. } => (self.is_running, self.last_end) = (false, Some(*end)),
            Record::ModeSet { mode } => self.mode = Some(mode.clone()),
            Record::WorkspaceSet { path, .. } => self.workspace = Some(path.clone()),
            Record::Assigned(assignment) => self.assignment = Some(assignment.clone()),
            Record::User { .. } | Record::FromParent { .. } => self.has_task = true,
            Record::FromSubagent(news) => {
                self.has_task |= news.kind == NewsKind::Started;
                self.unheard |= news.wakes;
            }
            Record::Delivered { .. } => self.unheard = false,
            Record::Reply { usage, .. } | Record::Billed(usage) => {
                self.spent = self.spent + Spent::from(*usage)
            }
            Record::ModelSet { model } => self.model = model.clone(),
            Record::Intent(call) => {
                (self.last_action, self.under_way) = (Some(call.title.clone()), change(call));
            }
            Record::Outcome(outcome) => {
                (self.last_action, self.under_way) = (Some(outcome.call.title.clone()), None);
                self.read_private |= outcome.private;
                if let Some(routine) = &mut self.routine {
                    let is_on_page = outcome.call.tool.starts_with("browser.")
                        && outcome.call.tier.as_deref() != Some("command");
                    routine.followed_up |= is_on_page && outcome.status == Status::Done;
                }
                self.actions_done += u32::from(outcome.status == Status::Done);
                if outcome.status == Status::Unknown && self.unknown.len() < UNKNOWN_KEPT {
                    self.unknown.extend(change(&outcome.call));
                }
            }
            Record::Recorded { .. } => self.is_recording = true,
            Record::RoutineEnded(run) => {
                self.routine = Some(LastRoutine {
                    name: run.name.clone(),
                    result: run.result.clone(),
                    followed_up: false,
                })
            }
            Record::Note { .. }
            | Record::Epoch(_)
            | Record::Errand { .. }
            | Record::Undone { .. }
            | Record::ToolsLoaded { .. }
            | Record::PicturesDropped { .. }
            | Record::Asked { .. }
            | Record::PicturesSkipped { .. }
            | Record::Compacted(_)
            | Record::PartialReply { .. } => {}
        }
    }

    /// Whether a run was cut short, and has been neither resumed nor given up.
    pub fn can_continue(&self) -> bool {
        self.has_task
            && self.last_end.is_some_and(|end| !matches!(end, RunEnd::Done | RunEnd::Discarded))
    }
}
