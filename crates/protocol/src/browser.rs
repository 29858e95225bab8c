use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

// A doc comment here would be sent to the model, in the schema of `browser.session`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Mode")]
pub enum BrowserMode {
    Headless,
    Headed,
    Chrome,
    Cdp,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BrowserView {
    pub enabled: bool,
    pub mode: BrowserMode,
    /// The isolated browser that would be started.
    pub program: Option<String>,
    /// Why none was found, and what to do about it.
    pub problem: Option<String>,
    pub chrome: ChromeView,
    /// The scheme, host and port of the debugging address. The rest may hold a token.
    pub cdp_origin: Option<String>,
    /// Saved files older than this are deleted. Absent means never.
    pub keep_artifacts_days: Option<u32>,
    pub profiles: Vec<ProfileView>,
}

/// A named profile, in which an isolated browser stays signed in.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ProfileView {
    pub name: String,
    /// Those that the user has opened to sign in, such as `https://shop.example`.
    pub sites: Vec<String>,
}

/// The user's own browser, as far as its files tell. No connection is made to find out.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ChromeView {
    /// "Chrome", "Chromium", "Edge" or "Brave".
    pub name: String,
    pub state: ChromeState,
    /// The page on which remote debugging is turned on and off, for the user to copy.
    pub settings_address: String,
}

/// From the furthest from a connection to the nearest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ChromeState {
    Missing,
    /// Older than version 144.
    TooOld,
    Closed,
    /// The system does not let Reins read its folder.
    Unreadable,
    DebuggingOff,
    Ready,
    /// The browser is showing its own prompt, and Reins waits for Allow.
    AwaitingConsent,
    Connected,
}

/// What a call that attaches to the user's browser is waiting for, 60 seconds at most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Attaching {
    /// Remote debugging to be turned on.
    Debugging,
    /// Allow to be pressed in the browser's own prompt.
    Consent,
}

/// The tab that a session drives. Its picture is the image `live/<session id>/<any number>`.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct LiveTab {
    pub title: String,
    pub url: String,
    pub mode: BrowserMode,
    /// It is in a window that the user can see.
    pub visible: bool,
    /// The user's input to it is blocked.
    pub locked: bool,
}

/// A file that a browser saved in the workspace.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Artifact {
    /// Relative to the workspace.
    pub path: String,
    pub name: String,
    pub kind: ArtifactKind,
    #[ts(type = "number")]
    pub bytes: u64,
    /// Milliseconds since 1970.
    #[ts(type = "number")]
    pub saved_at: i64,
    /// Absent if no session is known to have saved it. The session may have been deleted.
    pub session_id: Option<String>,
    /// Its bytes are a PNG, JPEG, GIF or WebP, which is then the image `artifact/<path>`.
    pub is_image: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ArtifactKind {
    Screenshot,
    Trace,
    Download,
    /// Anywhere in the workspace. It is the user's own, so only Undo removes it.
    Written,
}
