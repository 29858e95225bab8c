//! The settings under `tools.browser`.

use std::num::NonZeroU32;

use reins_browser::{Caps, ProfileName};
use reins_protocol::BrowserMode;
use url::Url;

use crate::file::BrowserSection;

const DEFAULT_LOCK_LAPSE_SECS: u32 = 300;

#[derive(Debug, Clone, PartialEq)]
pub struct BrowserConfig {
    pub enabled: bool,
    pub mode: BrowserMode,
    pub cdp_url: Option<Url>,
    pub profile: Option<ProfileName>,
    pub executable: Option<String>,
    pub preload: bool,
    pub strict: bool,
    pub caps: Caps,
    pub lock_lapse_secs: u32,
    pub keep_artifacts_days: Option<u32>,
}

impl Default for BrowserConfig {
    fn default() -> Self {
        Self::of_user(BrowserSection::default())
    }
}

impl BrowserConfig {
    pub(crate) fn of_user(file: BrowserSection) -> Self {
        Self {
            caps: caps_of(&file, Caps::default()),
            enabled: file.enabled.unwrap_or_default(),
            mode: file.mode.unwrap_or(BrowserMode::Chrome),
            cdp_url: file.cdp_url.map(|address| address.0.0),
            profile: file.profile.map(|name| name.0),
            executable: file.executable,
            preload: file.preload.unwrap_or(true),
            strict: file.strict.unwrap_or_default(),
            lock_lapse_secs: file.lock_lapse_secs.map_or(DEFAULT_LOCK_LAPSE_SECS, Into::into),
            keep_artifacts_days: file.keep_artifacts_days.map(Into::into),
        }
    }

    /// Returns each key, and whether it would have loosened something.
    pub(crate) fn tighten(&mut self, file: BrowserSection) -> Vec<(&'static str, bool)> {
        let mut keys = vec![
            ("enabled", file.enabled == Some(true) && !self.enabled),
            ("mode", file.mode.is_some_and(|mode| mode != self.mode)),
            ("cdpUrl", file.cdp_url.is_some()),
            ("profile", file.profile.is_some()),
            ("executable", file.executable.is_some()),
            ("preload", file.preload.is_some()),
            ("strict", file.strict == Some(false) && self.strict),
            ("lockLapseSecs", file.lock_lapse_secs.is_some()),
            ("keepArtifactsDays", file.keep_artifacts_days.is_some()),
        ];
        self.enabled &= file.enabled != Some(false);
        self.strict |= file.strict == Some(true);
        let wanted = caps_of(&file, self.caps);
        let caps = &mut self.caps;
        for (key, cap, wanted) in [
            ("maxLifetimeSecs", &mut caps.lifetime_secs, wanted.lifetime_secs),
            ("maxIdleSecs", &mut caps.idle_secs, wanted.idle_secs),
            ("maxMemoryMb", &mut caps.memory_mb, wanted.memory_mb),
            ("maxSessions", &mut caps.sessions, wanted.sessions),
        ] {
            keys.push((key, wanted > *cap));
            *cap = wanted.min(*cap);
        }
        keys
    }

    pub fn program(&self) -> Option<String> {
        reins_browser::variable("EXECUTABLE").or(self.executable.clone())
    }
}

fn caps_of(file: &BrowserSection, otherwise: Caps) -> Caps {
    let or = |set: Option<NonZeroU32>, otherwise| set.map_or(otherwise, Into::into);
    Caps {
        lifetime_secs: or(file.max_lifetime_secs, otherwise.lifetime_secs),
        idle_secs: or(file.max_idle_secs, otherwise.idle_secs),
        memory_mb: or(file.max_memory_mb, otherwise.memory_mb),
        sessions: or(file.max_sessions, otherwise.sessions),
    }
}
