//! What all the sessions of one process share: the connection to the user's Chrome, the count of
//! isolated browsers, and the ports that no page may reach.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, Weak},
    time::{Duration, Instant},
};

use async_trait::async_trait;
use reins_host::ReservedPorts;
use reins_net::{AllowedHost, Guard, SystemResolver};
use reins_tool::refuse;

use crate::{
    Fault, ProfileName, Result,
    connect::{self, Attachment},
    locked,
};

/// One page load checks many addresses, and finding these ports reads a dozen files.
const DISCOVERY_LIFETIME: Duration = Duration::from_secs(1);

pub struct BrowserPool {
    pub(crate) folder: PathBuf,
    pub(crate) chrome: Attachment,
    isolated: Mutex<Vec<Weak<dyn Evictable>>>,
    pub ports: Arc<ReservedPorts>,
    others_ports: Mutex<Option<(Instant, Vec<u16>)>>,
    resolver: Arc<SystemResolver>,
}

/// An isolated browser, which may be ended to make room for another.
#[async_trait]
pub(crate) trait Evictable: Send + Sync {
    /// Nothing while a run is using it.
    fn spare_since(&self) -> Option<tokio::time::Instant>;
    fn has_profile(&self, name: &ProfileName) -> bool;
    async fn end_at_cap(&self, reason: String);
}

impl BrowserPool {
    /// `folder` holds the named profiles, and the locks that other processes see.
    pub fn new(folder: &Path) -> Arc<Self> {
        Arc::new(Self {
            folder: folder.into(),
            chrome: Attachment::default(),
            isolated: Mutex::default(),
            ports: ReservedPorts::new(folder.join("locks")),
            others_ports: Mutex::default(),
            resolver: Arc::default(),
        })
    }

    pub fn chrome(&self) -> connect::Chrome {
        self.chrome.status()
    }

    pub(crate) fn guard(&self, allowed: Vec<AllowedHost>) -> Guard {
        let mut found = locked(&self.others_ports);
        found.take_if(|(at, _)| at.elapsed() > DISCOVERY_LIFETIME);
        let mut reserved_ports = found
            .get_or_insert_with(|| {
                (Instant::now(), [connect::debugging_ports(), self.ports.announced()].concat())
            })
            .1
            .clone();
        reserved_ports.extend(self.ports.own());
        Guard { allowed, reserved_ports, resolver: self.resolver.clone() }
    }

    pub(crate) fn add(&self, driver: Arc<dyn Evictable>) {
        let mut isolated = locked(&self.isolated);
        isolated.retain(|driver| driver.strong_count() > 0);
        isolated.push(Arc::downgrade(&driver));
    }

    /// Leave to run one more isolated browser, counted over every process that shares the folder.
    /// If none is free, the longest idle of this process's browsers that no run is using is ended for it.
    pub(crate) async fn take_slot(&self, most: u32) -> Result<File> {
        loop {
            for number in 1..=most {
                if let Some(slot) = self.lock(&format!("browser-{number}"))? {
                    return Ok(slot);
                }
            }
            let drivers: Vec<_> = locked(&self.isolated).iter().filter_map(Weak::upgrade).collect();
            let idle =
                drivers.into_iter().filter_map(|driver| Some((driver.spare_since()?, driver)));
            let Some((_, oldest)) = idle.min_by_key(|(since, _)| *since) else {
                refuse!(
                    "No more isolated browsers may run: tools.browser.maxSessions is {most}, and all are in use. Try again when one has ended, or ask the user to raise it."
                );
            };
            oldest
                .end_at_cap(format!("another was needed, and tools.browser.maxSessions is {most}"))
                .await;
        }
    }

    pub(crate) fn has_two_free_slots(&self, most: u32) -> bool {
        let is_free = |number: &u32| matches!(self.lock(&format!("browser-{number}")), Ok(Some(_)));
        (1..=most).filter(is_free).nth(1).is_some()
    }

    /// A folder for one browser. Those that a killed Reins or a power cut left behind go first.
    pub(crate) fn new_scratch(&self, parent: &Path) -> std::io::Result<tempfile::TempDir> {
        fs::create_dir_all(parent)?;
        let notes = self.folder.join("locks").join("scratch");
        fs::create_dir_all(&notes)?;
        for note in fs::read_dir(&notes)?.flatten() {
            let places = [parent.to_owned(), std::env::temp_dir()];
            let mut left = places.iter().map(|place| place.join(note.file_name()));
            let left = left.find(|left| left.exists());
            let holder = fs::read_to_string(note.path()).ok().and_then(|id| id.parse().ok());
            if holder.is_some_and(|id| left.is_none() || !reins_host::process::is_running(id)) {
                let _ = left.map(fs::remove_dir_all);
                let _ = fs::remove_file(note.path());
            }
        }
        let scratch = tempfile::Builder::new().prefix("reins-browser-").tempdir_in(parent)?;
        let name = scratch.path().file_name().unwrap_or_default();
        fs::write(notes.join(name), std::process::id().to_string())?;
        Ok(scratch)
    }

    /// The lock that keeps a second browser out of a profile. One of this process that has it and
    /// that no run is using is ended for it.
    pub(crate) async fn lock_profile(&self, name: &ProfileName) -> Result<File> {
        let drivers: Vec<_> = locked(&self.isolated).iter().filter_map(Weak::upgrade).collect();
        for holder in drivers.iter().filter(|it| it.has_profile(name) && it.spare_since().is_some())
        {
            holder.end_at_cap(format!("its profile “{name}” was needed elsewhere")).await;
        }
        self.lock(&format!("profile-{name}"))?.ok_or_else(|| {
            Fault::refused(format!("The profile “{name}” is in use by another session. Use another, or wait until that one ends."))
        })
    }

    fn lock(&self, name: &str) -> Result<Option<File>> {
        let path = self.folder.join("locks").join(name);
        let opened = fs::create_dir_all(self.folder.join("locks"))
            .and_then(|()| File::options().create(true).write(true).truncate(false).open(&path));
        let file = opened.map_err(|error| unusable(&path, &error))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(fs::TryLockError::WouldBlock) => Ok(None),
            Err(fs::TryLockError::Error(error)) => Err(unusable(&path, &error)),
        }
    }
}

pub(crate) fn unusable(path: &Path, error: &std::io::Error) -> Fault {
    Fault::refused(format!("Cannot use {}: {error}.", path.display()))
}
