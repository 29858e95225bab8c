//! Which windows Reins may send input to, and which always ask.

use reins_policy::{AlwaysAsk, Facts, Place, Tier};
use reins_tool::{ToolError, refuse, shorten};

use crate::{Result, Rules, Window, WindowKind};

/// Matched as parts of an app's name.
const SENSITIVE_PARTS: &str = "terminal xterm konsole alacritty wezterm ghostty iterm tilix terminator rxvt guake yakuake \
    ptyxis powershell conhost cmd.exe mintty putty 1password bitwarden keepass lastpass dashlane enpass nordpass \
    password keychain keyring seahorse kwallet pinentry askpass polkit policykit gcr-prompter securityagent \
    usernotificationcenter universalaccessauthwarn loginwindow coreautha credential xdg-desktop-portal gnome-shell";
/// Matched as whole words, or runs of them.
const SENSITIVE_WORDS: &[&str] = &[
    "kitty",
    "foot",
    "st",
    "warp",
    "hyper",
    "tabby",
    "kgx",
    "console",
    "cmd",
    "pwsh",
    "consent",
    "secrets",
    "sakura",
    "command prompt",
    "command processor",
    "proton pass",
    "system settings",
    "system preferences",
    "windows security",
];
const BROWSER_WORDS: &[&str] = &[
    "chrome",
    "chromium",
    "edge",
    "msedge",
    "brave",
    "firefox",
    "navigator",
    "safari",
    "opera",
    "vivaldi",
    "arc",
    "zen",
    "epiphany",
    "librewolf",
    "falkon",
    "konqueror",
    "browser",
    "qutebrowser",
];

fn has_word(app: &str, words: &[&str]) -> bool {
    let spaced = format!(" {} ", app.to_lowercase().replace(|c: char| !c.is_alphanumeric(), " "));
    words.iter().any(|word| spaced.contains(&format!(" {word} ")))
}

impl Window {
    /// Of this or any other Reins.
    pub fn is_reins(&self) -> bool {
        self.process == Some(std::process::id()) || is_reins(&self.app)
    }

    pub(crate) fn app_name(&self) -> String {
        if self.app.is_empty() { "an unnamed app".into() } else { shorten(&self.app, 60) }
    }

    pub fn is_same_app(&self, other: &Self) -> bool {
        match self.process.zip(other.process) {
            Some((one, another)) => one == another,
            None => self.app == other.app,
        }
    }

    pub(crate) fn is_blocked(&self, rules: &Rules) -> bool {
        rules.blocks.covers(&Place::App(self.app.clone()))
    }

    /// One process can be several apps, as an office suite is, and some of them blocked.
    pub(crate) fn goes_with(&self, other: &Self, rules: &Rules) -> bool {
        self.is_same_app(other) && (self.app == other.app || !self.is_blocked(rules))
    }

    fn is_sensitive(&self) -> bool {
        is_sensitive(&self.app)
    }
}

pub(crate) fn is_sensitive(app: &str) -> bool {
    let name = app.to_lowercase();
    SENSITIVE_PARTS.split(' ').any(|part| name.contains(part)) || has_word(&name, SENSITIVE_WORDS)
}

pub(crate) fn is_reins(app: &str) -> bool {
    ["reins", "reins-app"].contains(&app.to_lowercase().as_str())
}

pub(crate) fn own_window() -> ToolError {
    ToolError::refused(
        "That is Reins's own window or tray icon, which only the user may touch. If it is in the way, bring another window to the front with computer_windows.",
    )
}

pub(crate) fn may_be_blocked() -> ToolError {
    ToolError::refused(
        "This desktop does not tell where a window is, and an app is blocked. So there are no screenshots and no pointer. Use computer_inspect and keys.",
    )
}

/// The facts of reading or driving a window, or a place that shows none.
pub(crate) fn judge(window: Option<&Window>, rules: &Rules) -> Result<Facts> {
    let is_browser = window.is_some_and(|window| has_word(&window.app, BROWSER_WORDS));
    let always_ask = match window {
        Some(window) if window.is_reins() => return Err(own_window()),
        _ if is_browser && rules.awaits_consent => {
            refuse!(
                "The browser is asking whether to allow remote debugging, which only the user may answer."
            );
        }
        Some(window) if window.is_sensitive() => Some(AlwaysAsk::SensitiveApp),
        _ if is_browser && !rules.blocks.sites.is_empty() => {
            Some(AlwaysAsk::BrowserWithBlockedSites)
        }
        _ if is_browser && rules.debugging_is_on => Some(AlwaysAsk::BrowserThatMayPrompt),
        Some(window) if !window.app.is_empty() && window.kind != WindowKind::Panel => None,
        // The tray may be there, drawn by the system.
        _ => Some(AlwaysAsk::SystemSurface),
    };
    let place =
        window.filter(|window| !window.app.is_empty()).map(|window| Place::App(window.app.clone()));
    Ok(Facts { place, always_ask, reads_private: true, ..Facts::new(Tier::Desktop) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Area;

    #[test]
    fn terminals_vaults_and_prompts_are_known_by_their_names_on_each_system() {
        let area = Area { x: 0, y: 0, width: 1, height: 1 };
        let named = |app: &str| Window {
            id: 1,
            process: None,
            app: app.into(),
            title: String::new(),
            area,
            kind: WindowKind::Ordinary,
        };
        for app in [
            "XTerm",
            "Gnome-terminal",
            "org.gnome.Console",
            "st-256color",
            "iTerm2",
            "Windows Command Processor",
            "KeePassXC",
            "1Password 8",
            "SecurityAgent",
            "Polkit-gnome-authentication-agent-1",
            "System Settings",
        ] {
            assert!(named(app).is_sensitive(), "{app}");
        }
        for app in ["Mousepad", "Steam", "Football Manager", "Microsoft Word", "Postman"] {
            assert!(!named(app).is_sensitive(), "{app}");
        }
    }
}
