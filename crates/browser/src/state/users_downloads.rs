//! Downloads that Reins starts in a browser that a person uses too.
//!
//! Redirecting downloads is possible only for the whole browser, the user's own tabs included. So
//! the browser saves the file as it always does, and the workspace gets a copy.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use reins_host::Workspace;
use reins_page::Progress;
use serde_json::Value;

use super::{DOWNLOADS, Listener, State};
use crate::connect;

/// The browser may write a small file before it tells of it, and file times are coarse.
const CLOCK_SLACK: Duration = Duration::from_secs(2);

impl Listener {
    pub(super) fn users_download_event(&self, state: &mut State, name: &str, params: &Value) {
        if name == "downloadWillBegin"
            && !self.is_users_turn(state)
            && state.download_allowance.take()
        {
            state.begin_download(params);
        }
        let bytes = params["receivedBytes"].as_f64().unwrap_or_default() as u64;
        if let Some(download) = state.download_progressed(params) {
            let wanted =
                Wanted { name: download.name.clone(), bytes, since: download.began - CLOCK_SLACK };
            self.finish_download(download, move |workspace| wanted.copy_into(workspace));
        }
    }
}

/// The protocol does not say where the file went, so it is known by its name, size and time.
struct Wanted {
    name: String,
    bytes: u64,
    since: SystemTime,
}

impl Wanted {
    fn copy_into(&self, workspace: &Workspace) -> Result<Progress, String> {
        let Some(original) = self.find_in(&connect::download_folders()) else {
            return Ok(Progress::LeftWithBrowser);
        };
        let mut bytes = 0;
        let copy = |draft: &Path| fs::copy(original, draft).map(|copied| bytes = copied);
        let path = workspace
            .save_output(DOWNLOADS, &self.name, copy)
            .map_err(|error| error.to_string())?;
        Ok(Progress::Saved { path, bytes })
    }

    fn find_in(&self, folders: &[PathBuf]) -> Option<PathBuf> {
        let entries =
            folders.iter().filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
        let fitting = entries.filter(|entry| self.is_named(&entry.path())).filter_map(|entry| {
            let file =
                entry.metadata().ok().filter(|file| file.is_file() && file.len() == self.bytes)?;
            Some((file.modified().ok().filter(|time| *time >= self.since)?, entry.path()))
        });
        Some(fitting.max()?.1)
    }

    /// `report.csv`, or `report (2).csv` where that was taken.
    fn is_named(&self, file: &Path) -> bool {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let unnumbered = name.rsplit_once(" (").and_then(|(stem, rest)| {
            let (number, extension) = rest.split_once(')')?;
            number.parse::<u32>().ok().map(|_| format!("{stem}{extension}"))
        });
        name == self.name || unnumbered.as_ref() == Some(&self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_of_that_name_size_and_time_is_taken() {
        let folder = tempfile::tempdir().unwrap();
        let now = SystemTime::now();
        let folders = [folder.path().to_owned()];
        let write = |name: &str, content: &str, time| {
            fs::write(folder.path().join(name), content).unwrap();
            fs::File::options()
                .write(true)
                .open(folder.path().join(name))
                .unwrap()
                .set_modified(time)
                .unwrap();
        };
        let wanted = Wanted { name: "a.tar.gz".into(), bytes: 3, since: now - CLOCK_SLACK };
        write("a.tar.gz", "old", now - CLOCK_SLACK * 2);
        write("a (1).tar.gz", "longer", now);
        write("taxes.pdf", "own", now);
        assert_eq!(wanted.find_in(&folders), None);
        write("a (2).tar.gz", "new", now);
        assert_eq!(wanted.find_in(&folders), Some(folder.path().join("a (2).tar.gz")));
    }
}
