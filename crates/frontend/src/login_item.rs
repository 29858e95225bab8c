//! Having the system start the app, with no window, when the user logs in.

use auto_launch::{AutoLaunch, AutoLaunchBuilder};
use reins_host::Result;

/// The app's argument for a start with no window.
pub const HIDDEN: &str = "--hidden";

fn item() -> Result<AutoLaunch> {
    // An AppImage is mounted in another place at each start.
    let program =
        std::env::var_os("APPIMAGE").map_or_else(std::env::current_exe, |it| Ok(it.into()))?;
    let program = program.to_string_lossy();
    // Only macOS takes the program apart from its arguments.
    let program = if cfg!(target_os = "macos") { program.into() } else { format!("\"{program}\"") };
    Ok(AutoLaunchBuilder::new()
        .set_app_name("Reins")
        .set_app_path(&program)
        .set_args(&[HIDDEN])
        .build()?)
}

pub(crate) fn is_set() -> bool {
    item().is_ok_and(|item| item.is_enabled().unwrap_or_default())
}

pub(crate) fn set(on: bool) -> Result<()> {
    let changed = if on { item()?.enable() } else { item()?.disable() };
    Ok(changed.map_err(|error| format!("The system did not take the change: {error}."))?)
}
