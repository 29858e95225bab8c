//! What the user's browser is doing, told from its files. Every connection prompts the user, so
//! none is made here, and nothing in its folder is written.

use std::{
    fs, io,
    net::{Ipv4Addr, SocketAddr},
    path::{Path, PathBuf},
    time::SystemTime,
};

use reins_host::Home;
use reins_protocol::ChromeState;
use socket2::{Domain, Socket, Type};

use super::installs::{self, Install};

/// The first version in which debugging can be turned on in a running browser.
pub(super) const OLDEST_VERSION: u32 = 144;
/// The one that a browser takes when debugging is turned on in its settings.
const USUAL_PORT: u16 = 9222;
const PORT_FILE: &str = "DevToolsActivePort";

#[derive(Debug, Clone)]
pub struct Chrome {
    pub name: &'static str,
    pub presence: ChromeState,
    /// The major one, or 0 if it is not known.
    pub version: u32,
    /// The page on which remote debugging is turned on and off.
    pub settings_address: String,
    /// Present when it is `Ready`.
    pub(super) announcement: Option<Announcement>,
    is_running: bool,
    folder: PathBuf,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Announcement {
    pub port: u16,
    /// Unknown for a port that a variable named.
    pub path: Option<String>,
    written: Option<SystemTime>,
}

/// The browser that is nearest to ready, of the running ones if there are any.
pub(crate) fn find_chrome() -> Chrome {
    let installs = installs::overridden().map_or_else(installs::usual, |only| vec![only]);
    let found = installs
        .iter()
        .map(look_at)
        .rev()
        .max_by_key(|chrome| (chrome.is_running, chrome.presence));
    let found = found.expect("there are places to look");
    let Some(port) = overridden_port() else { return found };
    let announcement =
        is_listened_on(port).then_some(Announcement { port, path: None, written: None });
    Chrome {
        presence: if announcement.is_some() {
            ChromeState::Ready
        } else {
            ChromeState::DebuggingOff
        },
        announcement,
        ..found
    }
}

/// Every port that may be one of the user's browsers, whether or not it is in use now.
pub(crate) fn debugging_ports() -> Vec<u16> {
    let installs = installs::overridden().into_iter().chain(installs::usual());
    installs
        .filter_map(|Install { folder, .. }| match announcement_in(&folder) {
            Some(announcement) => Some(announcement.port),
            None => is_denied(&version_in(&folder)).then_some(USUAL_PORT),
        })
        .chain(overridden_port())
        .collect()
}

/// Where the user's browser may put a download: the choice of each of its profiles, and the usual place.
pub(crate) fn download_folders() -> Vec<PathBuf> {
    let chosen = |profile: fs::DirEntry| {
        let preferences: serde_json::Value =
            serde_json::from_slice(&fs::read(profile.path().join("Preferences")).ok()?).ok()?;
        preferences["download"]["default_directory"].as_str().map(PathBuf::from)
    };
    let profiles = fs::read_dir(find_chrome().folder).into_iter().flatten().flatten();
    let mut folders: Vec<PathBuf> =
        profiles.filter_map(chosen).chain(Home::downloads_dir()).collect();
    folders.sort();
    folders.dedup();
    folders
}

fn overridden_port() -> Option<u16> {
    super::variable("DEBUGGING_PORT")?.parse().ok().filter(|port| *port != 0)
}

impl Chrome {
    pub fn how_to_allow(&self) -> String {
        format!(
            "The system does not let Reins read {name}'s folder. On macOS, turn on {name} under System Settings > Privacy & Security > Files & Folders, for Reins or the terminal that runs it.",
            name = self.name
        )
    }
}

fn version_in(folder: &Path) -> io::Result<String> {
    fs::read_to_string(folder.join("Last Version"))
}

fn is_denied(read: &io::Result<String>) -> bool {
    read.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
}

fn look_at(install: &Install) -> Chrome {
    judge(install, version_in(&install.folder))
}

fn judge(Install { name, scheme, folder }: &Install, version: io::Result<String>) -> Chrome {
    let is_denied = is_denied(&version);
    let version = version.ok().and_then(|text| text.split('.').next()?.trim().parse::<u32>().ok());
    let is_running = is_running_in(folder);
    // The file stays behind when debugging is turned off, and when the browser ends.
    let announcement =
        announcement_in(folder).filter(|found| is_running && is_listened_on(found.port));
    let presence = match version {
        _ if !folder.is_dir() => ChromeState::Missing,
        _ if is_denied => ChromeState::Unreadable,
        Some(version) if version < OLDEST_VERSION => ChromeState::TooOld,
        _ if announcement.is_some() => ChromeState::Ready,
        _ if is_running => ChromeState::DebuggingOff,
        _ => ChromeState::Closed,
    };
    Chrome {
        name,
        presence,
        version: version.unwrap_or_default(),
        settings_address: format!("{scheme}://inspect/#remote-debugging"),
        announcement: announcement.filter(|_| presence == ChromeState::Ready),
        is_running,
        folder: folder.clone(),
    }
}

fn announcement_in(folder: &Path) -> Option<Announcement> {
    let file = folder.join(PORT_FILE);
    let text = fs::read_to_string(&file).ok()?;
    let mut lines = text.lines().map(str::trim);
    Some(Announcement {
        port: lines.next()?.parse().ok().filter(|port| *port != 0)?,
        path: lines.next().filter(|path| path.starts_with("/devtools/browser")).map(Into::into),
        written: file.metadata().and_then(|file| file.modified()).ok(),
    })
}

fn is_running_in(folder: &Path) -> bool {
    if cfg!(windows) {
        // Windows deletes it when the browser's handle closes, after a crash too.
        return folder.join("lockfile").exists();
    }
    let Ok(holder) = fs::read_link(folder.join("SingletonLock")) else { return false };
    let id = holder.to_string_lossy().rsplit('-').next().and_then(|id| id.parse().ok());
    // A Flatpak numbers its own processes.
    folder.iter().any(|part| part == ".var") || id.is_some_and(reins_host::process::is_running)
}

/// Binding fails if something listens, and whatever listens notices nothing.
fn is_listened_on(port: u16) -> bool {
    let bound = Socket::new(Domain::IPV4, Type::STREAM, None).and_then(|socket| {
        // Otherwise a closed connection's remains would count. On Windows it would take the port over.
        socket.set_reuse_address(cfg!(unix))?;
        socket.bind(&SocketAddr::from((Ipv4Addr::LOCALHOST, port)).into())
    });
    bound.is_err()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn the_files_tell_how_far_a_browser_is_from_ready() {
        let root = tempfile::tempdir().unwrap();
        let install = Install { name: "Edge", scheme: "edge", folder: root.path().join("data") };
        let folder = &install.folder;
        let presence = || look_at(&install).presence;
        assert_eq!(presence(), ChromeState::Missing);

        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let announced = format!("{}\r\n/devtools/browser/a", listener.local_addr().unwrap().port());
        fs::create_dir(folder).unwrap();
        fs::write(folder.join(PORT_FILE), announced).unwrap();
        assert_eq!(presence(), ChromeState::Closed);

        std::os::unix::fs::symlink(
            format!("my-host-{}", std::process::id()),
            folder.join("SingletonLock"),
        )
        .unwrap();
        assert_eq!(presence(), ChromeState::Ready);
        listener.set_nonblocking(true).unwrap();
        assert!(listener.accept().is_err(), "it was probed");
        drop(listener);
        assert_eq!(presence(), ChromeState::DebuggingOff);

        fs::write(folder.join("Last Version"), "143.0.7499.40").unwrap();
        assert_eq!(presence(), ChromeState::TooOld);

        const EPERM: i32 = 1;
        let denied = judge(&install, Err(io::Error::from_raw_os_error(EPERM)));
        assert_eq!(denied.presence, ChromeState::Unreadable);
    }
}
