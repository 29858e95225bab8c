//! Routines: reviewing, saving and running them, and the tour.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum RoutineCommand {
    /// Replies with the routines as their files are now.
    List,
    /// Replies with a draft, and saves nothing. After a routine that drifted, the draft is its repair.
    Draft {
        session_id: String,
    },
    /// Opens a session that records what the user does in a new tab at that address.
    Record {
        address: String,
        browser: RecordingBrowser,
    },
    SteerRecording {
        session_id: String,
        command: RecordingCommand,
    },
    /// Replies with a saved routine as a draft.
    Open {
        name: String,
    },
    /// Replies with the draft as it is after the edit. `file` is the draft's own.
    Edit {
        file: String,
        edit: RoutineEdit,
    },
    /// Refused if the name is taken, unless `replace` is set.
    Save {
        name: String,
        file: String,
        replace: bool,
    },
    /// With the results of its rows.
    Delete {
        name: String,
    },
    /// Replies with what a run for the rows of that CSV file would do, or fails as that run would.
    CheckRows {
        name: String,
        path: String,
        values: Vec<NamedValue>,
        #[serde(default)]
        allows_empty: bool,
    },
    /// Opens a session of its own. Parameters without a value take their defaults.
    Run {
        name: String,
        values: Vec<NamedValue>,
        rows: Option<RowsToRun>,
        /// It goes no further than the first change.
        #[serde(default)]
        is_dry: bool,
    },
    /// Replies with the rows of its latest batch.
    GetResults {
        name: String,
    },
    ExportResults {
        name: String,
        path: String,
    },
    /// Opens a session in which a bundled routine drives the practice site.
    StartLesson {
        lesson: Lesson,
    },
    /// Runs what the tour's recording holds for three bundled rows, in the same session.
    RunPracticeRows,
    /// Closes the practice site and its browser.
    EndTour,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum RecordingBrowser {
    /// An isolated window. With no name, the profile is that of the settings, or else `default`.
    Profile {
        name: Option<String>,
    },
    Chrome,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum RecordingCommand {
    Pause,
    /// Also calls off the pointing at a value or a list.
    Resume,
    RemoveLast,
    KeepValue,
    KeepList,
    Finish,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum RecordingState {
    /// The browser is starting, or the first page is loading.
    Opening,
    Recording,
    Paused,
    /// What the user does in a form for signing in is left out.
    SigningIn,
    /// The user's next click in the tab names it.
    KeepingValue,
    KeepingList,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct NamedValue {
    pub name: String,
    pub value: String,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RowsToRun {
    pub path: String,
    /// Needed if the routine has already begun any of these rows.
    pub earlier: Option<EarlierRows>,
    /// The lines of rows to run again although they are skipped otherwise.
    pub redo: Vec<u32>,
    /// A cell may be empty though the recording filled its field.
    #[serde(default)]
    pub allows_empty: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum EarlierRows {
    Skip,
    Repeat,
}

/// Steps count from 0.
#[derive(Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum RoutineEdit {
    /// `{{name}}` in the value stands for a parameter, which is added if it is new.
    SetField {
        step: usize,
        key: String,
        value: String,
    },
    RemoveStep {
        step: usize,
    },
    SetOptional {
        step: usize,
        optional: bool,
    },
    MoveStep {
        step: usize,
        to: usize,
    },
    /// The new step comes after `step`.
    AddStep {
        step: usize,
        kind: NewStep,
    },
    /// Takes away the mark that it needed judgement.
    AcceptStep {
        step: usize,
    },
    RenameParameter {
        name: String,
        to: String,
    },
    /// Absent means that each run must give a value.
    SetDefault {
        name: String,
        value: Option<String>,
    },
    /// A secret parameter has no default, and its value is kept out of the journal.
    SetSecret {
        name: String,
        secret: bool,
    },
    /// Writes its default into the steps, and removes it.
    FixParameter {
        name: String,
    },
}

#[derive(Debug, Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum NewStep {
    Open,
    Click,
    Type,
    Read,
    Wait,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct RoutineDraft {
    /// The text that would be saved.
    pub file: String,
    pub parameters: Vec<ParameterView>,
    pub steps: Vec<StepView>,
    /// The browser profile that it runs in.
    pub profile: Option<String>,
    /// Why it cannot be saved as it is.
    pub problems: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ParameterView {
    pub name: String,
    pub default: Option<String>,
    pub secret: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct StepView {
    /// Such as: Click the button “Pay” in the row where Customer is “{{customer}}”
    pub sentence: String,
    /// What must follow, in plain words.
    pub check: Option<String>,
    /// Why the user should look at it.
    pub judgement: Option<String>,
    /// Absent for a step that cannot be.
    pub optional: Option<bool>,
    /// A run stops here.
    pub manual: bool,
    pub fields: Vec<StepField>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct StepField {
    pub key: String,
    pub label: String,
    pub value: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct RoutineSummary {
    pub name: String,
    pub steps: usize,
    pub sites: Vec<String>,
    pub profile: Option<String>,
    pub parameters: Vec<ParameterView>,
    /// Why its file cannot be used.
    pub error: Option<String>,
    /// Of its latest batch.
    pub rows: Option<RowCounts>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, TS)]
pub struct RowCounts {
    /// The batch is under way, in this process or another.
    pub live: bool,
    pub total: u32,
    pub done: u32,
    /// Those that have not been run, or are being run.
    pub waiting: u32,
    pub stopped: u32,
    pub partial: u32,
    pub unknown: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct RowsPreview {
    pub rows: u32,
    /// How many of them the routine has begun before.
    pub earlier: u32,
    /// The first five.
    pub first: Vec<Vec<NamedValue>>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct BatchResults {
    /// With `values`, what `run` takes to resume it.
    pub path: String,
    pub values: Vec<NamedValue>,
    pub rows: Vec<RowResult>,
    /// The rows that only earlier batches had, the latest first.
    pub earlier: Vec<BatchResults>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct RowResult {
    pub line: u32,
    pub values: Vec<NamedValue>,
    pub result: RoutineResult,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RoutineResult {
    pub state: RoutineState,
    pub steps: usize,
    pub steps_done: usize,
    /// Why it went no further.
    pub reason: String,
    /// The page was not as the routine expects, so a model could finish the task.
    pub drifted: bool,
    pub outputs: Vec<NamedValue>,
    /// Paths in the workspace.
    pub downloads: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum RoutineState {
    Waiting,
    Running,
    Done,
    /// Before it changed anything.
    Stopped,
    /// It stopped after it had changed something.
    Partial,
    Unknown,
}

/// A session's latest single run of a routine.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RoutineRunView {
    pub name: String,
    pub result: RoutineResult,
    /// Something has been done on a page since. After drift, `draft` then gives a repair.
    pub followed_up: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Lesson {
    /// It asks on one card, and then fills in a form.
    Approval,
    /// It asks, and then works slowly through a list for about a minute, to be taken back.
    TakeBack,
    /// The user records an order, and `runPracticeRows` then places three more.
    Record,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TourView {
    pub session_id: String,
    pub lesson: Lesson,
}

impl RoutineState {
    pub fn words(self) -> &'static str {
        match self {
            Self::Waiting => "not run",
            Self::Running => "running",
            Self::Done => "done",
            Self::Stopped => "stopped",
            Self::Partial => "partly done",
            Self::Unknown => "unknown",
        }
    }
}

impl NamedValue {
    pub fn all(pairs: &[(String, String)]) -> Vec<Self> {
        pairs.iter().cloned().map(|(name, value)| Self { name, value }).collect()
    }
}
