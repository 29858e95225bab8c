use std::sync::atomic::{AtomicBool, Ordering};

use macos_accessibility_client::accessibility::{
    application_is_trusted, application_is_trusted_with_prompt,
};
use objc2_core_graphics::{CGPreflightScreenCaptureAccess, CGRequestScreenCaptureAccess};

use super::{CheckState, Finding, KeySource, Permission, Readiness};

/// macOS tells a process of this grant only when it next starts.
static SCREEN_WAS_REQUESTED: AtomicBool = AtomicBool::new(false);

pub fn check() -> Readiness {
    let (state, detail) =
        match (CGPreflightScreenCaptureAccess(), SCREEN_WAS_REQUESTED.load(Ordering::Relaxed)) {
            (true, _) => (CheckState::Ready, "Screen Recording is allowed."),
            (false, true) => (
                CheckState::NeedsRestart,
                "Once Screen Recording is switched on for Reins, restart Reins.",
            ),
            (false, false) => (
                CheckState::NeedsPermission,
                "Switch Reins on under Privacy & Security, Screen Recording.",
            ),
        };
    let trusted = |name| match application_is_trusted() {
        true => Finding::new(name, CheckState::Ready, "Accessibility is allowed."),
        false => Finding::new(
            name,
            CheckState::NeedsPermission,
            "Switch Reins on under Privacy & Security, Accessibility.",
        ),
    };
    Readiness {
        system: "macOS",
        screen: Finding::new("Screen Recording", state, detail),
        input: trusted("Accessibility"),
        inspect: trusted("Reading controls"),
        key: KeySource::Reins,
    }
}

/// The prompt is what puts Reins in the pane's list. It shows only once, so the pane is opened too.
pub fn request(permission: Permission) -> Result<(), String> {
    let pane = match permission {
        Permission::Screen => {
            CGRequestScreenCaptureAccess();
            SCREEN_WAS_REQUESTED.store(true, Ordering::Relaxed);
            "ScreenCapture"
        }
        Permission::Accessibility => {
            application_is_trusted_with_prompt();
            "Accessibility"
        }
    };
    open::that_detached(format!(
        "x-apple.systempreferences:com.apple.preference.security?Privacy_{pane}"
    ))
    .map_err(|error| format!("System Settings could not be opened: {error}."))
}
