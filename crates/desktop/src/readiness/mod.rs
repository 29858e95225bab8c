//! What this system lets Reins do. Finding out prompts nobody.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use reins_protocol::CheckState;
#[cfg(target_os = "linux")]
pub use system::Session;
pub use system::{check, request};

#[derive(Debug, Clone, PartialEq)]
pub struct Readiness {
    pub system: &'static str,
    pub screen: Finding,
    pub input: Finding,
    pub inspect: Finding,
    pub key: KeySource,
}

/// Who can bind a key that works in every app.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum KeySource {
    Reins,
    /// To `reins take-back`, in the desktop's own settings.
    User,
    /// There is no display.
    Nobody,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub name: &'static str,
    pub state: CheckState,
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Permission {
    Screen,
    Accessibility,
}

impl Finding {
    fn new(name: &'static str, state: CheckState, detail: impl Into<String>) -> Self {
        Self { name, state, detail: detail.into() }
    }
}

impl Readiness {
    /// The same, once the system has given a permission that lasts while Reins runs.
    pub fn with_access(mut self) -> Self {
        for finding in [&mut self.screen, &mut self.input] {
            if finding.state == CheckState::NeedsPermission {
                *finding = Finding::new(finding.name, CheckState::Ready, "You have allowed this.");
            }
        }
        self
    }

    /// Why the desktop cannot be driven.
    pub fn obstacle(&self) -> Option<String> {
        let lacking = [&self.input, &self.screen]
            .into_iter()
            .find(|finding| finding.state != CheckState::Ready);
        lacking.map(|finding| finding.detail.clone())
    }
}
