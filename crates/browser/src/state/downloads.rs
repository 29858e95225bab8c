//! Downloads, from the browser's staging folder into the workspace.

use std::{
    path::Path,
    time::{Duration, SystemTime},
};

use chromiumoxide::cdp::browser_protocol::browser::CancelDownloadParams;
use reins_host::{Home, Workspace};
use reins_page::{Progress, shorten};
use serde_json::Value;
use tokio::time::Instant;

use super::{Listener, State, Tab, text};
use crate::{Happening, connect::Cdp};

pub const DOWNLOADS: &str = "downloads";

const PER_ACTION: usize = 10;
/// An export can take a while to begin.
const AFTER_ACTION: Duration = Duration::from_secs(120);

/// The downloads that count as the last action's work. A page cannot fill the workspace by itself.
#[derive(Default)]
pub(crate) struct Allowance {
    left: usize,
    until: Option<Instant>,
}

impl Allowance {
    pub fn renew(&mut self) {
        *self = Self { left: PER_ACTION, until: Some(Instant::now() + AFTER_ACTION) };
    }

    pub fn take(&mut self) -> bool {
        let is_allowed = self.left > 0 && self.until > Some(Instant::now());
        self.left = self.left.saturating_sub(1);
        is_allowed
    }
}

pub(crate) struct Download {
    pub number: usize,
    pub guid: String,
    pub name: String,
    pub began: SystemTime,
    pub progress: Progress,
    /// A result has told of its present state.
    pub told: bool,
}

impl Download {
    pub fn is_running(&self) -> bool {
        self.progress.is_running()
    }

    /// For a result, which has then told of it.
    pub fn tell(&mut self) -> reins_page::Download {
        self.told = true;
        let name = shorten(&self.name, 200);
        let progress = self.progress.clone();
        reins_page::Download { number: self.number, name, progress }
    }
}

impl Listener {
    pub(super) fn download_event(&self, state: &mut State, cdp: &Cdp, name: &str, params: &Value) {
        let guid = text(&params["guid"]);
        // The id comes from the browser, which may be another machine's, and it names a file.
        if guid.is_empty() || !guid.chars().all(|c| c.is_ascii_hexdigit() || c == '-') {
            return;
        }
        let Some(staged) = self.staging.as_ref().map(|folder| folder.join(guid)) else { return };
        if name == "downloadWillBegin" {
            let frame = text(&params["frameId"]);
            let shows = |tab: &Tab| tab.target == frame || tab.frames.contains_key(frame);
            if !self.isolated && !state.tabs.values().any(shows) {
                let name = text(&params["suggestedFilename"]);
                return drop(state.others_downloads.insert(guid.into(), name.into()));
            }
            if !state.download_allowance.take() {
                cdp.post("", CancelDownloadParams::new(guid));
                return state.notice(format!(
                    "A download was cancelled: a page may start {PER_ACTION} within two minutes of an action, and no others."
                ));
            }
            state.begin_download(params);
        }
        if params["state"] == "completed"
            && let Some(name) = state.others_downloads.remove(guid)
        {
            return drop(tokio::task::spawn_blocking(move || hand_back(&staged, &name)));
        }
        match state.download_progressed(params) {
            Some(download) => {
                let name = download.name.clone();
                self.finish_download(download, move |workspace| keep(&staged, &name, workspace));
            }
            // A small file can be whole before it is cancelled.
            None if params["state"] == "completed" => drop(std::fs::remove_file(staged)),
            None => {}
        }
    }

    pub(super) fn finish_download(
        &self,
        download: &Download,
        keep: impl FnOnce(&Workspace) -> Result<Progress, String> + Send + 'static,
    ) {
        let listener = self.clone();
        let index = download.number - 1;
        tokio::task::spawn_blocking(move || {
            let progress = keep(&listener.surroundings.workspace).unwrap_or_else(Progress::Lost);
            if let Progress::Saved { path, .. } = &progress {
                listener.surroundings.tell(Happening::Saved(path.clone()));
            }
            listener.watched.change(|state| {
                (state.downloads[index].progress, state.downloads[index].told) = (progress, false)
            });
        });
    }
}

impl State {
    pub(super) fn begin_download(&mut self, params: &Value) {
        let guid = text(&params["guid"]);
        let name = text(&params["suggestedFilename"]);
        self.add_download(guid, name, Progress::Running { bytes: 0 });
    }

    pub fn add_download(&mut self, guid: &str, name: &str, progress: Progress) {
        self.downloads.push(Download {
            number: self.downloads.len() + 1,
            guid: guid.into(),
            name: name.into(),
            began: SystemTime::now(),
            progress,
            told: false,
        });
    }

    /// Returns the download if it is one of ours and has just become whole.
    pub(super) fn download_progressed(&mut self, params: &Value) -> Option<&Download> {
        let download = self
            .downloads
            .iter_mut()
            .find(|download| download.guid == params["guid"] && download.is_running())?;
        match text(&params["state"]) {
            "inProgress" => {
                download.progress = Progress::Running {
                    bytes: params["receivedBytes"].as_f64().unwrap_or_default() as u64,
                }
            }
            "canceled" => (download.progress, download.told) = (Progress::Cancelled, false),
            "completed" => return Some(download),
            _ => {}
        }
        None
    }
}

fn keep(staged: &Path, name: &str, workspace: &Workspace) -> Result<Progress, String> {
    let bytes = staged
        .metadata()
        .map_err(|_| "the browser wrote it on another machine or in its own sandbox.")?
        .len();
    let path = workspace
        .save_output(DOWNLOADS, name, |draft| move_file(staged, draft))
        .map_err(|error| error.to_string())?;
    Ok(Progress::Saved { path, bytes })
}

/// A download from a tab that is not ours goes where the browser would have put it.
fn hand_back(staged: &Path, name: &str) {
    let saved = Home::downloads_dir()
        .ok_or_else(|| std::io::Error::other("there is no folder for downloads"))
        .and_then(|folder| {
            std::fs::create_dir_all(&folder)?;
            reins_host::save_new_file(&folder, name, |draft| move_file(staged, draft))
        });
    if let Err(error) = saved {
        tracing::warn!(%error, "another tab's download could not be saved");
    }
}

fn move_file(from: &Path, to: &Path) -> std::io::Result<()> {
    std::fs::rename(from, to)
        .or_else(|_| std::fs::copy(from, to).and_then(|_| std::fs::remove_file(from)))
}
