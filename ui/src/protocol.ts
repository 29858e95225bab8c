// Generated from crates/protocol. Do not edit.

/**
 * What the user can ask for. A command that fails changes nothing and returns a message to show.
 */
export type Command = { "type": "newSession" } | { "type": "openSession", sessionId: string, } | { "type": "showEarlier", sessionId: string, } | { "type": "searchSessions", query: string, } | { "type": "renameSession", sessionId: string, title: string, } | { "type": "undo", sessionId: string, scope: UndoScope, 
/**
 * Files to put back although someone has changed them since.
 */
overwrite: Array<string>, } | { "type": "revealChange", sessionId: string, change: number, } | { "type": "openChange", sessionId: string, change: number, } | { "type": "saveBack", sessionId: string, change: number, overwrite: boolean, } | { "type": "exportSession", sessionId: string, format: ExportFormat, path: string, } | { "type": "deleteSession", sessionId: string, } | { "type": "setWorkspace", path: string, } | { "type": "checkAttachments", paths: Array<string>, } | { "type": "listDrafts" } | { "type": "saveDraft", draft: Draft, } | { "type": "send", sessionId: string, text: string, attachments: Array<string>, } | { "type": "stop", sessionId: string, } | { "type": "spawn", sessionId: string, goal: string, } | { "type": "watchSubagent", subagentId: string | null, } | { "type": "setSubagentSetting", setting: SubagentSetting, } | { "type": "resumeRun", sessionId: string, } | { "type": "discardRun", sessionId: string, } | { "type": "continue", sessionId: string, } | { "type": "answer", sessionId: string, cardId: string, answer: Answer, 
/**
 * A grant also allows acting there, if the card offers that.
 */
acting: boolean, note: string | null, } | { "type": "setMode", sessionId: string, mode: Mode, } | { "type": "setSessionAuto", sessionId: string, on: boolean, confirmed: boolean, } | { "type": "setBrowser", enabled: boolean, mode: BrowserMode, } | { "type": "setCdpAddress", address: string, } | { "type": "testBrowser", mode: BrowserMode, } | { "type": "handBack", sessionId: string, questionId: string, } | { "type": "lookAtTab", sessionId: string, } | { "type": "showTab", sessionId: string, } | { "type": "letGoOfBrowser", sessionId: string, } | { "type": "signIn", profile: string, address: string, } | { "type": "forgetProfile", name: string, } | { "type": "takeBack" } | { "type": "resume" } | { "type": "setComputer", enabled: boolean, } | { "type": "setShortcut", shortcut: string, } | { "type": "proveShortcut" } | { "type": "testDesktop", ability: Ability, } | { "type": "requestPermission", ability: Ability, } | { "type": "blockApp", app: string, } | { "type": "unblockApp", app: string, } | { "type": "listApps" } | { "type": "listArtifacts" } | { "type": "previewArtifact", path: string, } | { "type": "revealArtifact", path: string, } | { "type": "openArtifact", path: string, } | { "type": "deleteArtifacts", paths: Array<string>, } | { "type": "setArtifactCleanUp", days: number | null, } | { "type": "revokeGrant", grantId: string, } | { "type": "blockSite", site: string, } | { "type": "unblockSite", site: string, } | { "type": "allowHost", host: string, } | { "type": "disallowHost", host: string, } | { "type": "testModel", setup: ModelSetup, } | { "type": "cancelModelTest" } | { "type": "findKey", setup: ModelSetup, } | { "type": "removeKey", setup: ModelSetup, } | { "type": "listModels", setup: ModelSetup, } | { "type": "saveModel", setup: ModelSetup, } | { "type": "switchModel", sessionId: string, model: string | null, } | { "type": "setUpLocalModel", source: string, } | { "type": "cancelLocalSetUp" } | { "type": "deleteLocalModel", source: string, } | { "type": "setPreference", key: string, value: string, } | { "type": "readConfig" } | { "type": "saveConfig", before: string, text: string, } | { "type": "reloadConfig" } | { "type": "extension", command: ExtensionCommand, } | { "type": "routine", command: RoutineCommand, } | { "type": "schedule", command: ScheduleCommand, };

export type ModelSetup = { provider: Provider, model: string, 
/**
 * Absent means the provider's own address.
 */
baseUrl: string | null, 
/**
 * Absent means the key in the keychain or the environment.
 */
apiKey: string | null, 
/**
 * Lines of `Name: value`.
 */
headers: string, };

export type Reply = { "type": "done" } | { "type": "undone" } & Undone | { "type": "savedBack", 
/**
 * Nothing was written, since the original has changed since it was attached.
 */
changedSince: boolean, } | { "type": "draft", name: string, exists: boolean, draft: RoutineDraft, notes: Array<string>, } | { "type": "routines", routines: Array<RoutineSummary>, } | { "type": "edited", draft: RoutineDraft, } | { "type": "rowsChecked", preview: RowsPreview, } | { "type": "times", words: string, next: Array<number>, } | { "type": "scheduleCard", card: ScheduleCard, } | { "type": "history", occurrences: Array<OccurrenceView>, hasMore: boolean, } | { "type": "results", results: BatchResults, } | { "type": "drafts", drafts: Array<Draft>, } | { "type": "config", text: string, } | { "type": "tools", groups: Array<ToolGroup>, } | { "type": "chart", chart: ChartData, } | { "type": "mcpServer", target: string, settings: Array<string>, } | { "type": "added", names: Array<string>, notes: Array<string>, } | { "type": "found", hits: Array<SearchHit>, } | { "type": "attachments", files: Array<Attachment>, } | { "type": "tested", milliseconds: number, takesPictures: boolean, } | { "type": "key", isStored: boolean, } | { "type": "models", models: Array<string>, } | { "type": "browserTested", product: string, } | { "type": "tab", tab: LiveTab | null, } | { "type": "desktopTested", result: string, } | { "type": "apps", apps: Array<string>, } | { "type": "artifacts", artifacts: Array<Artifact>, bytes: number, omitted: number, } | { "type": "preview", text: string | null, truncated: boolean, } | { "type": "documentPreview", 
/**
 * Such as "PDF, 3 pages".
 */
about: string, 
/**
 * Absent unless it is a PDF.
 */
pages: number | null, parts: Array<DocumentPart>, truncated: boolean, };

export type UndoScope = "all" | "last" | { "change": number };

export type Undone = { 
/**
 * The files that were put back.
 */
restored: Array<string>, 
/**
 * The files that were left alone, since someone has changed them since.
 */
changedSince: Array<string>, 
/**
 * Why others could not be put back.
 */
failures: Array<string>, };

/**
 * One change to the view. Updates arrive in order, and chat updates are for the open session.
 */
export type Update = { "type": "sessions", sessions: Array<SessionSummary>, } | { "type": "orphans", orphans: Array<Orphan>, } | { "type": "subagents", sessionId: string, subagents: Array<SubagentView>, } | { "type": "subagent", id: string, update: Update, } | { "type": "settings", settings: SettingsView, } | { "type": "extensions", extensions: ExtensionsView, } | { "type": "charts", sessionId: string, charts: Array<ChartSummary>, } | { "type": "routines", routines: Array<RoutineSummary>, tour: TourView | null, } | { "type": "schedules", schedules: Array<ScheduleView>, startsAtLogin: boolean, } | { "type": "status", status: Status, } | { "type": "confirmSessionAuto" } | { "type": "opened", session: SessionView, items: Array<Item>, } | { "type": "session", session: SessionView, } | { "type": "item", index: number, item: Item, } | { "type": "dropped", count: number, } | { "type": "text", index: number, text: string, };

/**
 * Ordered from the least authority to the most.
 */
export type Mode = "plan-only" | "cautious" | "edits" | "auto";

export type SessionStatus = "idle" | "running" | "waiting" | "failed" | "orphaned";

export type SessionSummary = { id: string, parentId: string | null, title: string, status: SessionStatus, 
/**
 * Milliseconds since 1970.
 */
updatedAt: number, };

export type SessionView = { id: string, 
/**
 * Empty until the first message, when the session also joins the list.
 */
title: string, status: SessionStatus, mode: Mode, sessionAuto: boolean, sessionAutoConfirmed: boolean, 
/**
 * Whether this session has the browser tools.
 */
browser: boolean, 
/**
 * The same for the desktop tools.
 */
computer: boolean, 
/**
 * Whether the `continue` command has anything to go on with.
 */
canContinue: boolean, 
/**
 * Another process has the session open, so it can be read here but not driven.
 */
readOnly: boolean, 
/**
 * The items are only the latest, and `showEarlier` adds more before them.
 */
hasEarlier: boolean, 
/**
 * The folder whose files it may use.
 */
workspace: string, attaching: Attaching | null, question: Question | null, 
/**
 * A take-back paused its run. `continue` resumes it.
 */
takenBack: boolean, 
/**
 * The model that `/model` chose for this session, if it does not follow the settings.
 */
ownModel: string | null, 
/**
 * Its subagents' included.
 */
usage: Usage, delay: Delay | null, routine: RoutineRunView | null, 
/**
 * Present while the user is being recorded.
 */
recording: RecordingState | null, 
/**
 * It holds steps that were recorded.
 */
hasRecording: boolean, };

/**
 * One entry of the chat.
 */
export type Item = { "type": "user", text: string, queued: boolean, 
/**
 * Paths in the workspace.
 */
attachments: Array<string>, } | { "type": "assistant", text: string, streaming: boolean, } | { "type": "action" } & ActionView | { "type": "subagent", id: string, name: string, news: SubagentNews, text: string, } | { "type": "notice", level: NoticeLevel, text: string, };

export type NoticeLevel = "info" | "warning" | "error";

export type ActionView = { 
/**
 * The dotted name, such as `browser.click`.
 */
tool: string, 
/**
 * One line in plain words, such as "Clicked “Save” on shop.example".
 */
title: string, status: ActionStatus, 
/**
 * Indented JSON.
 */
arguments: string, result: string | null, 
/**
 * For a call on a page: what went wrong, or what the page said, in one line for a person.
 */
note: string | null, tier: string | null, 
/**
 * Why it was allowed or denied.
 */
rule: string | null, 
/**
 * The screenshot it returned, or else the picture from its card.
 */
picture: Picture | null, diff: string | null, 
/**
 * The number by which its change to a file can be undone.
 */
change: number | null, 
/**
 * The user took this step, while recording.
 */
isRecorded: boolean, 
/**
 * For a recorded step, that the user removed it.
 */
isUndone: boolean, 
/**
 * It fell short because the user stopped the run.
 */
wasStopped: boolean, 
/**
 * The file that the changed one was copied from, if it is an attachment.
 */
original: string | null, 
/**
 * Present while `status` is `waiting`.
 */
card: Card | null, 
/**
 * A private host that was refused, which the user may allow.
 */
refusedHost: string | null, };

export type ActionStatus = "waiting" | "running" | "done" | "failed" | "denied" | "pending" | "notStarted" | "unknown";

/**
 * A request for approval, built from the resolved target and never from the model's words.
 */
export type Card = { id: string, 
/**
 * What will happen, such as "Click “Save”".
 */
title: string, 
/**
 * The site or app that it happens on.
 */
place: string | null, 
/**
 * The exact text or arguments.
 */
details: Array<Detail>, 
/**
 * A file's change as unified hunks: each line starts with `@`, `+`, `-`, a space or `\`.
 */
diff: string | null, tier: string, 
/**
 * Why this asks.
 */
rule: string, picture: Picture | null, 
/**
 * The answers that this card accepts.
 */
answers: Array<Answer>, 
/**
 * A grant from this card can allow acting in its place too.
 */
offersActing: boolean, 
/**
 * Allowing it attaches to the user's own browser, so an isolated one can be offered instead.
 */
attaches: boolean, 
/**
 * `place` is an app, or the screen as a whole, and not a site.
 */
onDesktop: boolean, };

export type Detail = { label: string, value: string, };

export type Answer = "once" | "session" | "always" | "deny";

export type Picture = { 
/**
 * The name of an image in the journal.
 */
image: string, width: number, height: number, 
/**
 * Where the target is, in the image's pixels.
 */
mark: Rect | null, 
/**
 * The target together with the values that it sends.
 */
scene: Rect | null, };

export type Rect = { x: number, y: number, width: number, height: number, };

export type SettingsView = { 
/**
 * Absent until a model is set up.
 */
model: ModelView | null, 
/**
 * Keys that the environment offers.
 */
offeredKeys: Array<OfferedKey>, local: LocalView, browser: BrowserView, desktop: DesktopView, grants: Array<GrantView>, blockedSites: Array<string>, 
/**
 * How people write each of those that is in punycode.
 */
siteSpellings: { [key in string]: string }, blockedApps: Array<string>, allowedHosts: Array<string>, subagents: SubagentSettings, preferences: Array<Preference>, 
/**
 * The folder in which a new session works.
 */
workspace: string, configPath: string, 
/**
 * Why the config could not be read. Nothing runs, and nothing is saved, until it is fixed.
 */
configError: string | null, warnings: Array<string>, };

export type Provider = "anthropic" | "openai" | "gemini" | "ollama" | "openai-compatible" | "local";

export type ModelView = { provider: Provider, model: string, baseUrl: string | null, 
/**
 * Lines of `Name: value`.
 */
headers: string, 
/**
 * `REINS_PROVIDER` chose it, so it cannot be changed in the app.
 */
fromEnvironment: boolean, };

export type OfferedKey = { provider: Provider, 
/**
 * The address that the key belongs to, if that is not the provider's own.
 */
baseUrl: string | null, 
/**
 * The variable's name. Its value never reaches a front end.
 */
variable: string, };

export type BrowserMode = "headless" | "headed" | "chrome" | "cdp";

export type BrowserView = { enabled: boolean, mode: BrowserMode, 
/**
 * The isolated browser that would be started.
 */
program: string | null, 
/**
 * Why none was found, and what to do about it.
 */
problem: string | null, chrome: ChromeView, 
/**
 * The scheme, host and port of the debugging address. The rest may hold a token.
 */
cdpOrigin: string | null, 
/**
 * Saved files older than this are deleted. Absent means never.
 */
keepArtifactsDays: number | null, profiles: Array<ProfileView>, };

/**
 * A named profile, in which an isolated browser stays signed in.
 */
export type ProfileView = { name: string, 
/**
 * Those that the user has opened to sign in, such as `https://shop.example`.
 */
sites: Array<string>, };

/**
 * A page, a slide, a sheet or a whole text.
 */
export type DocumentPart = { label: string, notes: Array<string>, markdown: string, };

export type RecordingBrowser = { "type": "profile", name: string | null, } | { "type": "chrome" };

export type RecordingCommand = "pause" | "resume" | "removeLast" | "keepValue" | "keepList" | "finish";

export type RecordingState = "opening" | "recording" | "paused" | "signingIn" | "keepingValue" | "keepingList";

/**
 * The user's own browser, as far as its files tell. No connection is made to find out.
 */
export type ChromeView = { 
/**
 * "Chrome", "Chromium", "Edge" or "Brave".
 */
name: string, state: ChromeState, 
/**
 * The page on which remote debugging is turned on and off, for the user to copy.
 */
settingsAddress: string, };

/**
 * From the furthest from a connection to the nearest.
 */
export type ChromeState = "missing" | "tooOld" | "closed" | "unreadable" | "debuggingOff" | "ready" | "awaitingConsent" | "connected";

/**
 * What a call that attaches to the user's browser is waiting for, 60 seconds at most.
 */
export type Attaching = "debugging" | "consent";

/**
 * The tab that a session drives. Its picture is the image `live/<session id>/<any number>`.
 */
export type LiveTab = { title: string, url: string, mode: BrowserMode, 
/**
 * It is in a window that the user can see.
 */
visible: boolean, 
/**
 * The user's input to it is blocked.
 */
locked: boolean, };

/**
 * A file that a browser saved in the workspace.
 */
export type Artifact = { 
/**
 * Relative to the workspace.
 */
path: string, name: string, kind: ArtifactKind, bytes: number, 
/**
 * Milliseconds since 1970.
 */
savedAt: number, 
/**
 * Absent if no session is known to have saved it. The session may have been deleted.
 */
sessionId: string | null, 
/**
 * Its bytes are a PNG, JPEG, GIF or WebP, which is then the image `artifact/<path>`.
 */
isImage: boolean, };

export type ArtifactKind = "screenshot" | "trace" | "download" | "written";

/**
 * The model waits for the user. Any message that the user sends answers it.
 */
export type Question = { id: string, 
/**
 * The model's own words.
 */
text: string, 
/**
 * The site of the tab that the user is asked to take over, until they hand it back.
 */
handOver: string | null, };

export type GrantView = { id: string, 
/**
 * The site or app.
 */
place: string, 
/**
 * What it allows there, in plain words.
 */
allows: string, 
/**
 * False for a grant that ends with its session.
 */
always: boolean, 
/**
 * The title of that session, if it is not the open one.
 */
otherSession: string | null, };

/**
 * A key of the config that needs no screen of its own.
 */
export type Preference = { key: string, group: string, label: string, hint: string, input: PreferenceInput, 
/**
 * The one in force. Empty where the default is not one value.
 */
value: string, };

export type PreferenceInput = { "type": "switch" } | { "type": "number" } | { "type": "text" } | { "type": "choice", options: Array<[string, string]>, };

/**
 * What was typed in a session and not yet sent.
 */
export type Draft = { 
/**
 * Absent for a session that has not begun.
 */
sessionId: string | null, text: string, attachments: Array<Attachment>, };

export type DesktopView = { enabled: boolean, 
/**
 * "macOS", "Windows", "X11", "sway", "Wayland" or "No display".
 */
system: string, checks: Array<Check>, 
/**
 * Why desktop control cannot be on.
 */
problem: string | null, 
/**
 * The take-back key, such as `Ctrl+Alt+K`. The modifiers are Ctrl, Alt, Shift and Meta.
 */
shortcut: string, 
/**
 * Why that key does not work.
 */
shortcutProblem: string | null, 
/**
 * The user binds the key in the desktop's own settings, and `proveShortcut` sees that it works.
 */
isBoundByUser: boolean, };

/**
 * One thing that desktop control needs of the system.
 */
export type Check = { ability: Ability, 
/**
 * What this system calls it, such as "Screen Recording".
 */
name: string, state: CheckState, 
/**
 * How it stands, and what to do about it.
 */
detail: string, };

export type Ability = "screen" | "input" | "inspect";

export type CheckState = "ready" | "needsPermission" | "needsRestart" | "unavailable";

/**
 * What the whole app is doing, for the tray and the small windows.
 */
export type Status = { activity: Activity, 
/**
 * The latest action of the run that holds the desktop.
 */
driving: string | null, shortcut: string, browser: boolean, computer: boolean, 
/**
 * Of the open session.
 */
sessionAuto: boolean, 
/**
 * The open session's card, or else any other's. A scheduled run's waits in `schedules`.
 */
waiting: WaitingCard | null, 
/**
 * The names of the routines that need no value to run.
 */
routines: Array<string>, schedules: SchedulesStatus, };

export type Activity = "idle" | "working" | "waiting" | "takenBack";

export type WaitingCard = { sessionId: string, sessionTitle: string, card: Card, };

/**
 * The most that a subagent may ever use.
 */
export type Level = "c0" | "c1" | "c2" | "c3";

/**
 * A background run of the open session.
 */
export type SubagentView = { 
/**
 * A session id, which `answer`, `stop`, `resumeRun` and `discardRun` take.
 */
id: string, 
/**
 * Such as "Subagent 2".
 */
name: string, 
/**
 * Its start, if it is long.
 */
goal: string, state: SubagentState, level: Level, model: string, progress: Progress, 
/**
 * Present while `state` is `waiting`.
 */
card: Card | null, 
/**
 * Whether `resumeRun` and `discardRun` apply.
 */
canResume: boolean, };

export type SubagentState = "queued" | "running" | "waiting" | "asking" | "done" | "failed" | "cancelled" | "timedOut" | "paused" | "orphaned" | "discarded";

/**
 * How far a run got.
 */
export type Progress = { actionsDone: number, 
/**
 * The title of the action under way, or else of the last one.
 */
lastAction: string | null, 
/**
 * The titles of actions that may or may not have taken effect.
 */
unknown: Array<string>, };

/**
 * A run, in any session, whose process died. It waits for `resumeRun` or `discardRun`.
 */
export type Orphan = { session: SessionSummary, 
/**
 * Present for a subagent, whose goal is `session.title`.
 */
name: string | null, progress: Progress, 
/**
 * False for an MCP client's calls, which have no task to go on with.
 */
canResume: boolean, 
/**
 * The routine whose rows it was running.
 */
batch: string | null, };

/**
 * All but `level`, when it is lowered, apply from the next session.
 */
export type SubagentSettings = { 
/**
 * Absent means the session's own model.
 */
model: string | null, level: Level, perPane: number, perProcess: number, timeoutSecs: number, 
/**
 * The most that `timeoutSecs` can be set to.
 */
maxTimeoutSecs: number, };

export type SubagentSetting = { "name": "model", "value": string | null } | { "name": "level", "value": Level } | { "name": "pane", "value": number } | { "name": "process", "value": number } | { "name": "timeout", "value": number };

/**
 * What a subagent item in its parent's chat tells of.
 */
export type SubagentNews = "started" | "question" | "answer" | "ended";

export type SearchHit = { session: SessionSummary, 
/**
 * The words around a match. The pieces at odd positions are the match.
 */
excerpt: Array<string>, };

export type ExportFormat = "markdown" | "json";

/**
 * A file that can go with a message.
 */
export type Attachment = { 
/**
 * What `send` takes.
 */
path: string, name: string, bytes: number, };

/**
 * Each is about the open session and its workspace.
 */
export type ExtensionCommand = { "type": "listTools" } | { "type": "addMcpServer", name: string, target: string, settings: Array<string>, } | { "type": "readMcpServer", name: string, } | { "type": "editMcpServer", name: string, target: string, settings: Array<string>, } | { "type": "importMcpServers", text: string, } | { "type": "removeMcpServer", name: string, } | { "type": "setMcpServer", name: string, enabled: boolean, } | { "type": "restartMcpServer", name: string, } | { "type": "signIn", name: string, } | { "type": "signOut", name: string, } | { "type": "trustWorkspace", digest: string, } | { "type": "distrustWorkspace" } | { "type": "installLanguageServer", name: string, } | { "type": "setLanguageServer", name: string, enabled: boolean, } | { "type": "cancelLanguageInstall" } | { "type": "installDuckdb" } | { "type": "cancelDuckdbInstall" } | { "type": "reviewPending", id: string, } | { "type": "dismissPending", id: string, } | { "type": "getChart", id: string, } | { "type": "exportChart", id: string, path: string, } | { "type": "stopChart", id: string | null, };

/**
 * As things stand in the open session's workspace.
 */
export type ExtensionsView = { mcp: Array<McpServerView>, lsp: Array<LspServerView>, 
/**
 * Its subject is the server's name.
 */
lspInstall: JobView, 
/**
 * Its version, once it is installed.
 */
duckdb: string | null, duckdbInstall: JobView, trust: TrustView, 
/**
 * From every workspace, oldest first.
 */
pending: Array<PendingAction>, };

export type JobView = { "state": "idle" } | { "state": "running", subject: string, progress: SetUpProgress, } | { "state": "failed", error: string, };

export type McpServerView = { name: string, 
/**
 * Its command line or address.
 */
summary: string, signedIn: boolean, state: McpState, 
/**
 * Why it failed, or why signing in did.
 */
error: string | null, 
/**
 * The page on which the user is signing in.
 */
signInUrl: string | null, tools: number, 
/**
 * The workspace's config has it, so it cannot be changed or removed here.
 */
fromWorkspace: boolean, 
/**
 * Those whose definitions the server has changed since the user approved them.
 */
changedTools: Array<string>, };

export type McpState = "off" | "untrusted" | "notStarted" | "connecting" | "ready" | "needsSignIn" | "failed";

export type LspServerView = { name: string, extensions: Array<string>, 
/**
 * Its path, or else the name that it is looked for under.
 */
program: string, state: LspState, error: string | null, 
/**
 * The package manager that Reins can install it with, such as "npm".
 */
installer: string | null, fromWorkspace: boolean, };

export type LspState = "off" | "notInstalled" | "untrusted" | "ready" | "running" | "failed";

export type TrustView = { workspace: string, state: Trust, 
/**
 * Of the workspace's config as it is now. Trust is given to this and nothing else.
 */
digest: string, 
/**
 * Absent if the workspace has no config.
 */
configPath: string | null, configText: string, 
/**
 * What that config would start or connect to.
 */
servers: Array<TrustedServer>, };

export type Trust = "untrusted" | "changed" | "trusted";

export type TrustedServer = { name: string, 
/**
 * "MCP server" or "Language server".
 */
kind: string, 
/**
 * The command line or the address, and then its variables or headers, a line each.
 */
lines: Array<string>, };

export type PendingAction = { id: string, title: string, tier: string, 
/**
 * Indented JSON.
 */
arguments: string, sessionId: string, sessionTitle: string, createdAt: number, };

/**
 * One of Reins's own families, or an MCP server.
 */
export type ToolGroup = { name: string, 
/**
 * Such as "Built in", or "MCP server · connection failed".
 */
kind: string, 
/**
 * Why it cannot be used just now.
 */
problem: string | null, tools: Array<ToolView>, };

export type ToolView = { name: string, description: string, 
/**
 * Only an MCP tool's is the same for every call.
 */
tier: string | null, 
/**
 * Such as "risk inferred from tool name".
 */
raisedBy: string | null, };

export type ChartSummary = { id: string, title: string, kind: ChartKind, live: boolean, 
/**
 * When it changes, `getChart` has new data.
 */
revision: number, 
/**
 * Why a live chart still shows its last good data.
 */
error: string | null, };

export type ChartKind = "bar" | "line" | "area" | "scatter" | "histogram";

/**
 * At most 2,000 points in each of 8 series.
 */
export type ChartData = { sql: string, 
/**
 * The name of the column along the bottom.
 */
x: string, 
/**
 * Its values. A scatter plot's are numbers, and a histogram's are ranges.
 */
labels: Array<string>, series: Array<ChartSeries>, };

export type ChartSeries = { name: string, values: Array<number | null>, };

export type Usage = { 
/**
 * Those that were read from the provider's cache included.
 */
inputTokens: number, outputTokens: number, cachedTokens: number, 
/**
 * Absent if the price of any request is unknown.
 */
costUsd: number | null, 
/**
 * Of the requests whose price is known.
 */
knownCostUsd: number, };

/**
 * Why a run shows no progress.
 */
export type Delay = { 
/**
 * Such as "Starting the local model", or why a request failed. It has no full stop.
 */
text: string, 
/**
 * When a failed request is made again, in milliseconds since 1970.
 */
retryAt: number | null, };

export type LocalView = { 
/**
 * The path of llama-server, if it is installed.
 */
server: string | null, 
/**
 * How it would be installed otherwise, such as "with Homebrew".
 */
installRoute: string, memoryGb: number, 
/**
 * Those that Reins suggests, then any others that it has downloaded.
 */
models: Array<LocalModel>, job: LocalJob | null, 
/**
 * Why the last set-up failed.
 */
error: string | null, };

export type LocalModel = { 
/**
 * For `setUpLocalModel` and `deleteLocalModel`.
 */
source: string, name: string, 
/**
 * What it needs, and what to expect of it.
 */
note: string, 
/**
 * The whole download, or 0 if that is not known.
 */
bytes: number, downloadedBytes: number, ready: boolean, 
/**
 * The best that this machine's memory allows.
 */
recommended: boolean, inUse: boolean, };

export type LocalJob = { source: string, progress: SetUpProgress, };

/**
 * How far an installation has come.
 */
export type SetUpProgress = { 
/**
 * Such as "Downloading Qwen3.5-4B-Q4_K_M.gguf".
 */
step: string, 
/**
 * The last line that an installer printed.
 */
detail: string, doneBytes: number, 
/**
 * 0 for a step that has no measure.
 */
totalBytes: number, };

export type RoutineCommand = { "type": "list" } | { "type": "draft", sessionId: string, } | { "type": "record", address: string, browser: RecordingBrowser, } | { "type": "steerRecording", sessionId: string, command: RecordingCommand, } | { "type": "open", name: string, } | { "type": "edit", file: string, edit: RoutineEdit, } | { "type": "save", name: string, file: string, replace: boolean, } | { "type": "delete", name: string, } | { "type": "checkRows", name: string, path: string, values: Array<NamedValue>, allowsEmpty: boolean, } | { "type": "run", name: string, values: Array<NamedValue>, rows: RowsToRun | null, 
/**
 * It goes no further than the first change.
 */
isDry: boolean, } | { "type": "getResults", name: string, } | { "type": "exportResults", name: string, path: string, } | { "type": "startLesson", lesson: Lesson, } | { "type": "runPracticeRows" } | { "type": "endTour" };

export type NamedValue = { name: string, value: string, };

export type RowsToRun = { path: string, 
/**
 * Needed if the routine has already begun any of these rows.
 */
earlier: EarlierRows | null, 
/**
 * The lines of rows to run again although they are skipped otherwise.
 */
redo: Array<number>, 
/**
 * A cell may be empty though the recording filled its field.
 */
allowsEmpty: boolean, };

export type EarlierRows = "skip" | "repeat";

/**
 * Steps count from 0.
 */
export type RoutineEdit = { "type": "setField", step: number, key: string, value: string, } | { "type": "removeStep", step: number, } | { "type": "setOptional", step: number, optional: boolean, } | { "type": "moveStep", step: number, to: number, } | { "type": "addStep", step: number, kind: NewStep, } | { "type": "acceptStep", step: number, } | { "type": "renameParameter", name: string, to: string, } | { "type": "setDefault", name: string, value: string | null, } | { "type": "setSecret", name: string, secret: boolean, } | { "type": "fixParameter", name: string, };

export type NewStep = "open" | "click" | "type" | "read" | "wait";

export type RoutineDraft = { 
/**
 * The text that would be saved.
 */
file: string, parameters: Array<ParameterView>, steps: Array<StepView>, 
/**
 * The browser profile that it runs in.
 */
profile: string | null, 
/**
 * Why it cannot be saved as it is.
 */
problems: Array<string>, };

export type ParameterView = { name: string, default: string | null, secret: boolean, };

export type StepView = { 
/**
 * Such as: Click the button “Pay” in the row where Customer is “{{customer}}”
 */
sentence: string, 
/**
 * What must follow, in plain words.
 */
check: string | null, 
/**
 * Why the user should look at it.
 */
judgement: string | null, 
/**
 * Absent for a step that cannot be.
 */
optional: boolean | null, 
/**
 * A run stops here.
 */
manual: boolean, fields: Array<StepField>, };

export type StepField = { key: string, label: string, value: string, };

export type RoutineSummary = { name: string, steps: number, sites: Array<string>, profile: string | null, parameters: Array<ParameterView>, 
/**
 * Why its file cannot be used.
 */
error: string | null, 
/**
 * Of its latest batch.
 */
rows: RowCounts | null, };

export type RowCounts = { 
/**
 * The batch is under way, in this process or another.
 */
live: boolean, total: number, done: number, 
/**
 * Those that have not been run, or are being run.
 */
waiting: number, stopped: number, partial: number, unknown: number, };

export type RowsPreview = { rows: number, 
/**
 * How many of them the routine has begun before.
 */
earlier: number, 
/**
 * The first five.
 */
first: Array<Array<NamedValue>>, notes: Array<string>, };

export type BatchResults = { 
/**
 * With `values`, what `run` takes to resume it.
 */
path: string, values: Array<NamedValue>, rows: Array<RowResult>, 
/**
 * The rows that only earlier batches had, the latest first.
 */
earlier: Array<BatchResults>, };

export type RowResult = { line: number, values: Array<NamedValue>, result: RoutineResult, };

export type RoutineResult = { state: RoutineState, steps: number, stepsDone: number, 
/**
 * Why it went no further.
 */
reason: string, 
/**
 * The page was not as the routine expects, so a model could finish the task.
 */
drifted: boolean, outputs: Array<NamedValue>, 
/**
 * Paths in the workspace.
 */
downloads: Array<string>, };

export type RoutineState = "waiting" | "running" | "done" | "stopped" | "partial" | "unknown";

/**
 * A session's latest single run of a routine.
 */
export type RoutineRunView = { name: string, result: RoutineResult, 
/**
 * Something has been done on a page since. After drift, `draft` then gives a repair.
 */
followedUp: boolean, };

export type Lesson = "approval" | "takeBack" | "record";

export type TourView = { sessionId: string, lesson: Lesson, };

export type ScheduleCommand = { "type": "checkTimes", cron: string, zone: string | null, } | { "type": "preview", setup: ScheduleSetup, replaces: number | null, } | { "type": "approve", setup: ScheduleSetup, replaces: number | null, digest: string, } | { "type": "pause", id: number, } | { "type": "resume", id: number, } | { "type": "revoke", id: number, } | { "type": "remove", id: number, } | { "type": "runNow", id: number, } | { "type": "dismissAlert", id: number, } | { "type": "getHistory", id: number, before: number | null, } | { "type": "retry", occurrence: number, } | { "type": "repair", occurrence: number, } | { "type": "revealFile", occurrence: number, path: string, } | { "type": "switch", on: boolean, } | { "type": "setStartAtLogin", on: boolean, };

/**
 * What the user asks for. The journal stores it, so a change to it must still read what is there.
 */
export type ScheduleSetup = { name: string, trigger: Trigger, task: ScheduledTask, 
/**
 * In place of the routine's own, or that of the settings.
 */
profile: string | null, 
/**
 * Absent means the workspace that is in use when it is approved.
 */
workspace: string | null, 
/**
 * Private hosts, besides those that the settings allow.
 */
allowedHosts: Array<string>, };

export type Trigger = { "type": "times", cron: string, 
/**
 * Such as `Europe/Berlin`. Absent means this computer's.
 */
zone: string | null, 
/**
 * After missed times it runs once. Otherwise it waits for the next.
 */
catchesUp: boolean, } | { "type": "folder", path: string, maxRows: number, };

export type ScheduledTask = { "type": "routine", name: string, 
/**
 * They may hold `{{date}}`, `{{date-1}}`, `{{date:%d.%m.%Y}}` and `{{time}}`.
 */
values: Array<NamedValue>, } | { "type": "request", text: string, 
/**
 * As for `--allow`: `control@shop.example`, `navigation@news.example`, `navigation` or `edit`.
 */
allow: Array<string>, 
/**
 * Those also cover scripts, and controls that pay, send, publish or delete.
 */
allowsConsequences: boolean, 
/**
 * In US dollars, for each run.
 */
maxSpend: number, };

export type ScheduleCard = { 
/**
 * With its folders and its time zone filled in.
 */
setup: ScheduleSetup, 
/**
 * Such as: Run the routine “Pay” by itself
 */
title: string, 
/**
 * A routine's steps come last, labelled "Step 1" and so on.
 */
details: Array<Detail>, digest: string, };

export type ScheduleView = { id: number, 
/**
 * Such as "At 09:00, on Monday" or "For each file that arrives in /data/in".
 */
when: string, 
/**
 * What its approval covers, in one line.
 */
covers: string, state: ScheduleState, 
/**
 * Why it is paused or needs approval.
 */
reason: string | null, 
/**
 * What the user has yet to be told of.
 */
alert: string | null, 
/**
 * Its next three times while it is active, in milliseconds since 1970.
 */
next: Array<number>, last: OccurrenceView | null, name: string, trigger: Trigger, task: ScheduledTask, 
/**
 * In place of the routine's own, or that of the settings.
 */
profile: string | null, 
/**
 * Absent means the workspace that is in use when it is approved.
 */
workspace: string | null, 
/**
 * Private hosts, besides those that the settings allow.
 */
allowedHosts: Array<string>, };

export type ScheduleState = "active" | "paused" | "needsApproval";

/**
 * One time that came, one file that arrived, or a stretch of times that were missed.
 */
export type OccurrenceView = { id: number, 
/**
 * When it was due, or when its file was noticed, in milliseconds since 1970.
 */
at: number, 
/**
 * The last of the missed times, and otherwise the same as `at`.
 */
until: number, 
/**
 * The file of rows.
 */
file: string | null, state: OccurrenceState, 
/**
 * What came of it. For a request, the model's answer.
 */
summary: string, 
/**
 * Absent if nothing ran, or the session has been deleted.
 */
sessionId: string | null, outputs: Array<NamedValue>, 
/**
 * The full paths of what it downloaded or wrote.
 */
files: Array<string>, rows: RowCounts | null, 
/**
 * The page was not as the routine expects.
 */
drifted: boolean, canRetry: boolean, canRepair: boolean, };

export type OccurrenceState = "waiting" | "running" | "done" | "failed" | "unknown" | "stopped" | "skipped" | "refused";

/**
 * A scheduled run that waits for an answer to its card or its question.
 */
export type WaitingRun = { 
/**
 * Of the card or the question.
 */
id: string, 
/**
 * Opening it shows the card.
 */
sessionId: string, schedule: string, 
/**
 * The card's title, or the question.
 */
text: string, };

/**
 * How the schedules stand as a whole.
 */
export type SchedulesStatus = { isOn: boolean, 
/**
 * Some schedule would run, so the app stays when its window is closed.
 */
areActive: boolean, 
/**
 * When the latest alert that has not been dismissed was raised.
 */
alertedAt: number | null, waiting: Array<WaitingRun>, };
