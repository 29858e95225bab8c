//! What the user has set, and what a session tells the user.

use std::{fmt, str::FromStr, time::Duration};

use reins_net::AllowedHost;
use reins_protocol::{Attaching, BrowserMode, RecordingState};
use url::Url;

/// Read afresh for each call.
#[derive(Clone)]
pub struct Settings {
    /// Where a session starts.
    pub mode: BrowserMode,
    pub program: Option<String>,
    pub profile: Option<ProfileName>,
    pub endpoint: Option<Url>,
    /// The endpoint was named for this very run, which is consent to use it.
    pub endpoint_is_consented: bool,
    pub strict: bool,
    pub allowed_hosts: Vec<AllowedHost>,
    pub caps: Caps,
    /// How long after the last call a visible tab stays locked.
    pub lock_lapse: Duration,
    /// It runs on a schedule, and must put no window before the user.
    pub stays_unseen: bool,
    /// There is no window of Reins to resume from, so a tab that was taken back offers a button.
    pub resumes_in_page: bool,
}

/// Limits on the browsers that Reins starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Caps {
    pub lifetime_secs: u32,
    pub idle_secs: u32,
    pub memory_mb: u32,
    pub sessions: u32,
}

impl Default for Caps {
    fn default() -> Self {
        Self { lifetime_secs: 3600, idle_secs: 300, memory_mb: 2048, sessions: 3 }
    }
}

/// Safe as the name of a folder on any platform.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ProfileName(String);

impl FromStr for ProfileName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        match is_plain && (1..=40).contains(&text.len()) {
            true => Ok(Self(text.to_ascii_lowercase())),
            false => {
                Err("a profile's name is 1 to 40 letters, digits, hyphens or underscores".into())
            }
        }
    }
}

impl fmt::Display for ProfileName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// An http or ws debugging address.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DebuggingAddress(pub Url);

impl FromStr for DebuggingAddress {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let url = Url::parse(text.trim())
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https" | "ws" | "wss"));
        url.map(Self).ok_or("give an http or ws address, such as http://127.0.0.1:9222")
    }
}

/// What happens outside a call's result. It may be told with locks held, so it must not block.
pub enum Happening {
    /// A call waits for the user to do something in their browser, or no longer does.
    Attaching(Option<Attaching>),
    /// The user pressed Esc three times. No call may run until they resume.
    TakenBack,
    /// The user pressed the button in the page.
    Resumed,
    Recording(Option<RecordingState>),
    /// A sentence for the user.
    Notice(String),
    /// A file, by its path in the workspace.
    Saved(String),
    /// A saved screenshot was deleted, whose bytes these were.
    Deleted(Vec<u8>),
}
