use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Ability, Answer, Artifact, Attachment, BatchResults, BrowserMode, ChartData, Draft,
    ExportFormat, ExtensionCommand, LiveTab, Mode, OccurrenceView, Provider, RoutineCommand,
    RoutineDraft, RoutineSummary, RowsPreview, ScheduleCard, ScheduleCommand, SearchHit,
    SubagentSetting, ToolGroup,
};

/// What the user can ask for. A command that fails changes nothing and returns a message to show.
#[derive(Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Command {
    NewSession,
    OpenSession {
        session_id: String,
    },
    /// Sends `opened` again, with more items at the start. It takes a subagent's id too.
    ShowEarlier {
        session_id: String,
    },
    /// Replies with at most 30 sessions, newest first.
    SearchSessions {
        query: String,
    },
    RenameSession {
        session_id: String,
        title: String,
    },
    /// Puts back what the session did to files. Replies with `undone`. Refused while it runs.
    Undo {
        session_id: String,
        scope: UndoScope,
        /// Files to put back although someone has changed them since.
        overwrite: Vec<String>,
    },
    /// Shows the file of that change in its folder.
    RevealChange {
        session_id: String,
        change: u32,
    },
    /// Opens the file of that change, or shows it in its folder if opening could run it.
    OpenChange {
        session_id: String,
        change: u32,
    },
    /// Writes the attachment of that change over its original. Replies with `SavedBack`.
    SaveBack {
        session_id: String,
        change: u32,
        overwrite: bool,
    },
    /// Writes the session and its subagents to the file at `path`.
    ExportSession {
        session_id: String,
        format: ExportFormat,
        path: String,
    },
    /// With its subagents and images. Refused while it runs. If it is open, a new one opens.
    DeleteSession {
        session_id: String,
    },
    /// Makes it the folder of new sessions, and opens one.
    SetWorkspace {
        path: String,
    },
    /// Replies with the files if all can be attached. Nothing is copied until `send`.
    CheckAttachments {
        paths: Vec<String>,
    },
    ListDrafts,
    /// An empty text removes it.
    SaveDraft {
        draft: Draft,
    },
    /// Starts a run, or steers the one under way. Success means the text is in the journal.
    Send {
        session_id: String,
        text: String,
        #[serde(default)]
        attachments: Vec<String>,
    },
    /// Stops the run and its subagents. Given a subagent's id, it cancels that one.
    Stop {
        session_id: String,
    },
    Spawn {
        session_id: String,
        goal: String,
    },
    /// Sends that subagent's transcript, and follows it. Absent stops that.
    WatchSubagent {
        subagent_id: Option<String>,
    },
    SetSubagentSetting {
        setting: SubagentSetting,
    },
    /// Opens the session, or a subagent's parent, and goes on with the run from its journal.
    ResumeRun {
        session_id: String,
    },
    /// Gives the run up. Its transcript stays.
    DiscardRun {
        session_id: String,
    },
    /// Goes on from where a run failed or paused, without a new message.
    Continue {
        session_id: String,
    },
    Answer {
        session_id: String,
        card_id: String,
        answer: Answer,
        /// A grant also allows acting there, if the card offers that.
        #[serde(default)]
        acting: bool,
        note: Option<String>,
    },
    SetMode {
        session_id: String,
        mode: Mode,
    },
    /// Turning it on is refused until it has been `confirmed` once in that session.
    SetSessionAuto {
        session_id: String,
        on: bool,
        confirmed: bool,
    },
    SetBrowser {
        enabled: bool,
        mode: BrowserMode,
    },
    /// An http or ws address. An empty one removes it.
    SetCdpAddress {
        address: String,
    },
    /// Starts or attaches to that browser, asks for its version and lets go. It can take a minute.
    TestBrowser {
        mode: BrowserMode,
    },
    /// Ends a hand-over.
    HandBack {
        session_id: String,
        question_id: String,
    },
    /// Replies with the tab that the session drives.
    LookAtTab {
        session_id: String,
    },
    /// Brings that tab to the front of its window.
    ShowTab {
        session_id: String,
    },
    /// Stops the run, and lets go of the session's browser. An isolated one is closed.
    LetGoOfBrowser {
        session_id: String,
    },
    /// Stops every run in every Reins process, and holds them.
    /// Opens a window of that profile, and replies once the user has closed it.
    SignIn {
        profile: String,
        address: String,
    },
    /// Deletes it, with its cookies and all else that it kept.
    ForgetProfile {
        name: String,
    },
    TakeBack,
    /// Ends that hold, and restarts nothing.
    Resume,
    SetComputer {
        enabled: bool,
    },
    /// Fails, and keeps the present one, if the system will not give Reins that key.
    SetShortcut {
        shortcut: String,
    },
    /// Replies once the user has pressed the key that they bound, and fails after half a minute.
    ProveShortcut,
    /// Really captures the screen, nudges the pointer, or reads the open apps.
    TestDesktop {
        ability: Ability,
    },
    RequestPermission {
        ability: Ability,
    },
    BlockApp {
        app: String,
    },
    UnblockApp {
        app: String,
    },
    /// Replies with the names of the apps that have a window.
    ListApps,
    ListArtifacts,
    PreviewArtifact {
        path: String,
    },
    /// Shows the file in the system's file manager, without opening it.
    RevealArtifact {
        path: String,
    },
    /// Opens a document in its usual program. Any other file is only revealed.
    OpenArtifact {
        path: String,
    },
    DeleteArtifacts {
        paths: Vec<String>,
    },
    /// Deletes saved files once they are this old, from now on. Absent turns that off.
    SetArtifactCleanUp {
        days: Option<u32>,
    },
    RevokeGrant {
        grant_id: String,
    },
    BlockSite {
        site: String,
    },
    UnblockSite {
        site: String,
    },
    AllowHost {
        host: String,
    },
    DisallowHost {
        host: String,
    },
    /// Sends the model a first request, with tools and a picture. Nothing is saved.
    TestModel {
        setup: ModelSetup,
    },
    /// That test then replies with `Done`.
    CancelModelTest,
    /// Asks whether the keychain has a key for the set-up's address.
    FindKey {
        setup: ModelSetup,
    },
    RemoveKey {
        setup: ModelSetup,
    },
    /// Asks the provider which models it has; `setup.model` may be empty.
    ListModels {
        setup: ModelSetup,
    },
    /// For every session that has not chosen its own, and for the open one.
    SaveModel {
        setup: ModelSetup,
    },
    /// Another model at the same provider, from this session's next request on. Absent follows the settings.
    SwitchModel {
        session_id: String,
        model: Option<String>,
    },
    /// Starts to install, download and load whatever is missing, and then saves it as the model.
    /// `source` is a listed model's, a Hugging Face link to a GGUF file, or the full path of one.
    SetUpLocalModel {
        source: String,
    },
    /// What has been downloaded stays, and the next set-up goes on from it.
    CancelLocalSetUp,
    DeleteLocalModel {
        source: String,
    },
    /// `key` is that of a `Preference`. An empty value goes back to the default.
    SetPreference {
        key: String,
        value: String,
    },
    /// Replies with the text of the user's config file, broken or not.
    ReadConfig,
    /// Refused if `text` is broken, or if the file no longer holds `before`.
    SaveConfig {
        before: String,
        text: String,
    },
    ReloadConfig,
    Extension {
        command: ExtensionCommand,
    },
    Routine {
        command: RoutineCommand,
    },
    Schedule {
        command: ScheduleCommand,
    },
}

#[derive(Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ModelSetup {
    pub provider: Provider,
    pub model: String,
    /// Absent means the provider's own address.
    pub base_url: Option<String>,
    /// Absent means the key in the keychain or the environment.
    pub api_key: Option<String>,
    /// Lines of `Name: value`.
    pub headers: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Reply {
    Done,
    Undone(Undone),
    #[serde(rename_all = "camelCase")]
    SavedBack {
        /// Nothing was written, since the original has changed since it was attached.
        changed_since: bool,
    },
    /// `name` is the routine's own if it `exists`, and otherwise a proposal. `notes` say what was left out.
    Draft {
        name: String,
        exists: bool,
        draft: RoutineDraft,
        notes: Vec<String>,
    },
    Routines {
        routines: Vec<RoutineSummary>,
    },
    Edited {
        draft: RoutineDraft,
    },
    RowsChecked {
        preview: RowsPreview,
    },
    /// `next` is in milliseconds since 1970.
    Times {
        words: String,
        #[ts(type = "Array<number>")]
        next: Vec<i64>,
    },
    ScheduleCard {
        card: Box<ScheduleCard>,
    },
    #[serde(rename_all = "camelCase")]
    History {
        occurrences: Vec<OccurrenceView>,
        has_more: bool,
    },
    Results {
        results: BatchResults,
    },
    Drafts {
        drafts: Vec<Draft>,
    },
    Config {
        text: String,
    },
    Tools {
        groups: Vec<ToolGroup>,
    },
    Chart {
        chart: ChartData,
    },
    McpServer {
        target: String,
        settings: Vec<String>,
    },
    /// The names of the servers that were added, and anything that the user should know.
    Added {
        names: Vec<String>,
        notes: Vec<String>,
    },
    Found {
        hits: Vec<SearchHit>,
    },
    Attachments {
        files: Vec<Attachment>,
    },
    #[serde(rename_all = "camelCase")]
    Tested {
        milliseconds: u32,
        takes_pictures: bool,
    },
    #[serde(rename_all = "camelCase")]
    Key {
        is_stored: bool,
    },
    Models {
        models: Vec<String>,
    },
    /// Such as "Chrome/156.0.8078.73".
    BrowserTested {
        product: String,
    },
    Tab {
        tab: Option<LiveTab>,
    },
    /// After a test of the screen, the image `screen/<any number>` is what was captured.
    DesktopTested {
        result: String,
    },
    Apps {
        apps: Vec<String>,
    },
    /// Newest first. `bytes` counts the files that were left out too.
    Artifacts {
        artifacts: Vec<Artifact>,
        #[ts(type = "number")]
        bytes: u64,
        omitted: usize,
    },
    /// The start of a file as plain text, or nothing if it is not text.
    Preview {
        text: Option<String>,
        truncated: bool,
    },
    /// The start of a document. Page N of a PDF is the image `page/N/<path>`.
    DocumentPreview {
        /// Such as "PDF, 3 pages".
        about: String,
        /// Absent unless it is a PDF.
        pages: Option<usize>,
        parts: Vec<DocumentPart>,
        truncated: bool,
    },
}

/// A page, a slide, a sheet or a whole text.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct DocumentPart {
    pub label: String,
    pub notes: Vec<String>,
    pub markdown: String,
}

#[derive(Debug, Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum UndoScope {
    All,
    Last,
    /// With the later changes to the same file.
    Change(u32),
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Undone {
    /// The files that were put back.
    pub restored: Vec<String>,
    /// The files that were left alone, since someone has changed them since.
    pub changed_since: Vec<String>,
    /// Why others could not be put back.
    pub failures: Vec<String>,
}
