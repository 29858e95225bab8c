//! Schedules: setting them up, approving them, and what their runs came to.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Detail, NamedValue, RowCounts};

#[derive(Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ScheduleCommand {
    /// Replies with the times in words and the next three, or fails with why they cannot be used.
    CheckTimes {
        cron: String,
        zone: Option<String>,
    },
    /// Replies with the card that approves it, and stores nothing.
    Preview {
        setup: ScheduleSetup,
        replaces: Option<u32>,
    },
    /// `setup` and `digest` are the card's. It is refused if the card would now say anything else.
    Approve {
        setup: ScheduleSetup,
        replaces: Option<u32>,
        digest: String,
    },
    /// A run that is under way goes on to its end, or to the end of its row.
    Pause {
        id: u32,
    },
    Resume {
        id: u32,
    },
    /// Withdraws its approval, and stops a run that is under way.
    Revoke {
        id: u32,
    },
    /// With its history.
    Remove {
        id: u32,
    },
    /// For an active schedule with set times.
    RunNow {
        id: u32,
    },
    DismissAlert {
        id: u32,
    },
    /// Replies with up to 50 occurrences, newest first, that are older than the occurrence `before`.
    GetHistory {
        id: u32,
        before: Option<u32>,
    },
    /// Runs the rows of its file that are left.
    Retry {
        occurrence: u32,
    },
    /// Opens a session that takes the routine to where it drifted, so that the model can finish it.
    Repair {
        occurrence: u32,
    },
    /// Shows one of its files in the file manager.
    RevealFile {
        occurrence: u32,
        path: String,
    },
    /// For all schedules, in every process.
    Switch {
        on: bool,
    },
    SetStartAtLogin {
        on: bool,
    },
}

/// What the user asks for. The journal stores it, so a change to it must still read what is there.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ScheduleSetup {
    pub name: String,
    pub trigger: Trigger,
    pub task: ScheduledTask,
    /// In place of the routine's own, or that of the settings.
    pub profile: Option<String>,
    /// Absent means the workspace that is in use when it is approved.
    pub workspace: Option<String>,
    /// Private hosts, besides those that the settings allow.
    pub allowed_hosts: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Trigger {
    Times {
        cron: String,
        /// Such as `Europe/Berlin`. Absent means this computer's.
        zone: Option<String>,
        /// After missed times it runs once. Otherwise it waits for the next.
        catches_up: bool,
    },
    /// Each file of rows that arrives there. Only for a routine.
    Folder { path: String, max_rows: u32 },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ScheduledTask {
    Routine {
        name: String,
        /// They may hold `{{date}}`, `{{date-1}}`, `{{date:%d.%m.%Y}}` and `{{time}}`.
        values: Vec<NamedValue>,
    },
    Request {
        text: String,
        /// As for `--allow`: `control@shop.example`, `navigation@news.example`, `navigation` or `edit`.
        allow: Vec<String>,
        /// Those also cover scripts, and controls that pay, send, publish or delete.
        allows_consequences: bool,
        /// In US dollars, for each run.
        max_spend: f64,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ScheduleCard {
    /// With its folders and its time zone filled in.
    pub setup: ScheduleSetup,
    /// Such as: Run the routine “Pay” by itself
    pub title: String,
    /// A routine's steps come last, labelled "Step 1" and so on.
    pub details: Vec<Detail>,
    pub digest: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ScheduleView {
    pub id: u32,
    #[serde(flatten)]
    pub setup: ScheduleSetup,
    /// Such as "At 09:00, on Monday" or "For each file that arrives in /data/in".
    pub when: String,
    /// What its approval covers, in one line.
    pub covers: String,
    pub state: ScheduleState,
    /// Why it is paused or needs approval.
    pub reason: Option<String>,
    /// What the user has yet to be told of.
    pub alert: Option<String>,
    #[serde(skip)]
    pub alerted_at: Option<i64>,
    /// Its next three times while it is active, in milliseconds since 1970.
    #[ts(type = "Array<number>")]
    pub next: Vec<i64>,
    pub last: Option<OccurrenceView>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ScheduleState {
    Active,
    Paused,
    NeedsApproval,
}

/// One time that came, one file that arrived, or a stretch of times that were missed.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OccurrenceView {
    pub id: u32,
    /// When it was due, or when its file was noticed, in milliseconds since 1970.
    #[ts(type = "number")]
    pub at: i64,
    /// The last of the missed times, and otherwise the same as `at`.
    #[ts(type = "number")]
    pub until: i64,
    /// The file of rows.
    pub file: Option<String>,
    pub state: OccurrenceState,
    /// What came of it. For a request, the model's answer.
    pub summary: String,
    /// Absent if nothing ran, or the session has been deleted.
    pub session_id: Option<String>,
    pub outputs: Vec<NamedValue>,
    /// The full paths of what it downloaded or wrote.
    pub files: Vec<String>,
    pub rows: Option<RowCounts>,
    /// The page was not as the routine expects.
    pub drifted: bool,
    pub can_retry: bool,
    pub can_repair: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum OccurrenceState {
    /// It runs once its turn comes.
    Waiting,
    Running,
    Done,
    Failed,
    /// A change may or may not have been made.
    Unknown,
    /// By the user, or because Reins quit.
    Stopped,
    /// Nothing ran for these times, or for this file.
    Skipped,
    /// The file cannot be used, and is left as it is.
    Refused,
}

/// A scheduled run that waits for an answer to its card or its question.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WaitingRun {
    /// Of the card or the question.
    pub id: String,
    /// Opening it shows the card.
    pub session_id: String,
    pub schedule: String,
    /// The card's title, or the question.
    pub text: String,
}

/// How the schedules stand as a whole.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SchedulesStatus {
    pub is_on: bool,
    /// Some schedule would run, so the app stays when its window is closed.
    pub are_active: bool,
    /// When the latest alert that has not been dismissed was raised.
    #[ts(type = "number | null")]
    pub alerted_at: Option<i64>,
    pub waiting: Vec<WaitingRun>,
}

impl OccurrenceState {
    pub fn words(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Running => "running",
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Unknown => "unknown",
            Self::Stopped => "stopped",
            Self::Skipped => "skipped",
            Self::Refused => "refused",
        }
    }
}
