//! Whether anything on this desktop shows tray icons.

use tauri::{AppHandle, Manager};

/// Managed once Reins's icon has been built.
pub struct IconExists;

/// Only then can a hidden window be brought back.
pub fn shows_icon(shell: &AppHandle) -> bool {
    shell.try_state::<IconExists>().is_some() && exists()
}

#[cfg(not(target_os = "linux"))]
fn exists() -> bool {
    true
}

#[cfg(target_os = "linux")]
fn exists() -> bool {
    has_x11_tray().unwrap_or_default() || has_status_notifier().unwrap_or_default()
}

#[cfg(target_os = "linux")]
fn has_x11_tray() -> Option<bool> {
    use x11rb::protocol::xproto::ConnectionExt;
    let (connection, screen) = x11rb::connect(None).ok()?;
    let name = format!("_NET_SYSTEM_TRAY_S{screen}");
    let selection = connection.intern_atom(false, name.as_bytes()).ok()?.reply().ok()?.atom;
    Some(connection.get_selection_owner(selection).ok()?.reply().ok()?.owner != x11rb::NONE)
}

#[cfg(target_os = "linux")]
fn has_status_notifier() -> Option<bool> {
    const WATCHER: &str = "org.kde.StatusNotifierWatcher";
    let session = zbus::blocking::Connection::session().ok()?;
    let watcher =
        zbus::blocking::Proxy::new(&session, WATCHER, "/StatusNotifierWatcher", WATCHER).ok()?;
    watcher.get_property("IsStatusNotifierHostRegistered").ok()
}
