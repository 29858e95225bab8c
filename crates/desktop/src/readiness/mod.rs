//! What this system lets Reins do. Finding out prompts nobody.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use reins_protocol::CheckState;
#[cfg(target_os = "linux")]
pub use system::is_sway;
pub use system::{check, request};

#[derive(Debug, Clone, PartialEq)]
pub struct Readiness {
    pub system: &'static str,
    pub screen: Finding,
    pub input: Finding,
    pub inspect: Finding,
    /// Why no global shortcut can work here.
    pub no_shortcut: Option<&'static str>,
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
    /// Why the desktop cannot be driven.
    pub fn obstacle(&self) -> Option<String> {
        let lacking = [&self.input, &self.screen]
            .into_iter()
            .find(|finding| finding.state != CheckState::Ready);
        lacking.map(|finding| finding.detail.clone())
    }
}
