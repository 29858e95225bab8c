//! The hold that stops every run in every Reins process, until the user resumes.
//!
//! It is a file beside the journal, so that it outlives any process and needs none to be listening.

use std::{
    path::{Path, PathBuf},
    sync::Mutex,
    time::SystemTime,
};

use reins_host::{Error, Result, locked};
use tokio::sync::watch;

pub struct Hold {
    pub file: PathBuf,
    /// Whether this process has stopped its runs for the present hold.
    pub applied: watch::Sender<bool>,
    /// The file could not be written, so the hold is this process's alone.
    is_unwritten: Mutex<bool>,
}

impl Hold {
    pub fn new(folder: &Path) -> Self {
        let file = folder.join("taken-back");
        Self { file, applied: Default::default(), is_unwritten: Mutex::default() }
    }

    pub fn set(&self, on: bool) -> Result<()> {
        let done = match on {
            true => std::fs::write(&self.file, ""),
            false => {
                let _ = std::fs::write(self.resumed_file(), "");
                if self.file.exists() { std::fs::remove_file(&self.file) } else { Ok(()) }
            }
        };
        *locked(&self.is_unwritten) = on && done.is_err();
        done.map_err(|error| {
            Error::new(format!(
                "Other Reins processes could not be told: {}: {error}.",
                self.file.display()
            ))
        })
    }

    fn resumed_file(&self) -> PathBuf {
        self.file.with_file_name("resumed")
    }

    /// Whether the user has said to go on since then, in any process.
    pub fn was_lifted_since(&self, time: SystemTime) -> bool {
        self.resumed_file().metadata().and_then(|file| file.modified()).is_ok_and(|at| at > time)
    }

    pub fn is_on(&self) -> bool {
        *locked(&self.is_unwritten) || self.file.exists()
    }

    pub fn check(&self) -> Result<()> {
        match self.is_on() {
            true => Err(Error::new(
                "You have taken control back, so nothing can run. Choose “Allow Reins again” in the app, or run `reins resume`.",
            )),
            false => Ok(()),
        }
    }
}
