//! Has a profile keep its session cookies, and as little else as may be of what the user typed.

use std::{fs, io, path::Path};

use serde_json::{Value, json};

/// Only a browser that restores its last session keeps session cookies. It goes by this flag when
/// it starts, and by the preference when its last window closes.
pub(super) const RESTORE: &str = "--restore-last-session";

const TABS: [&str; 2] = ["Sessions", "Sessions_Encrypted"];

pub(super) fn prepare(profile: &Path, scratch: &Path) -> io::Result<()> {
    forget_tabs(profile);
    let file = profile.join("Default").join("Preferences");
    let stored = fs::read(&file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let mut preferences = stored.filter(Value::is_object).unwrap_or(json!({}));
    preferences["credentials_enable_service"] = false.into();
    for (group, key, value) in [
        ("session", "restore_on_startup", json!(1)),
        ("history", "saving_disabled", json!(true)),
        ("autofill", "profile_enabled", json!(false)),
        ("autofill", "credit_card_enabled", json!(false)),
    ] {
        if !preferences[group].is_object() {
            preferences[group] = json!({});
        }
        preferences[group][key] = value;
    }
    reins_host::create_privately(&profile.join("Default"))?;
    keep_tabs_in(scratch, profile)?;
    fs::write(file, preferences.to_string())
}

/// They would open again at the next start, and they hold what was typed in their forms.
pub(super) fn forget_tabs(profile: &Path) {
    for folder in TABS {
        let _ = fs::remove_dir_all(profile.join("Default").join(folder));
    }
}

/// That folder is deleted even if Reins is killed.
#[cfg(unix)]
fn keep_tabs_in(scratch: &Path, profile: &Path) -> io::Result<()> {
    TABS.into_iter().try_for_each(|folder| {
        fs::create_dir_all(scratch.join(folder))?;
        std::os::unix::fs::symlink(scratch.join(folder), profile.join("Default").join(folder))
    })
}

/// A link needs a right that most users lack, so after a kill they stay until the next start.
#[cfg(not(unix))]
fn keep_tabs_in(_: &Path, _: &Path) -> io::Result<()> {
    Ok(())
}
