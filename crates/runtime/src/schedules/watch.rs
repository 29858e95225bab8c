//! Hearing at once of whatever a scheduler must act on, with one watch for all its folders.

use std::{
    collections::BTreeSet,
    ffi::OsStr,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use reins_host::{FolderWatch, Home, locked};
use tokio::sync::Notify;

use super::stored::SIGNAL_FILE;

#[derive(Default)]
pub(super) struct News {
    /// A schedule, a routine or the config may have changed.
    pub of_schedules: bool,
    pub of_folders: BTreeSet<PathBuf>,
}

#[derive(Default)]
pub(super) struct Watch {
    pub heard: Arc<Notify>,
    news: Arc<Mutex<News>>,
    folders: Vec<PathBuf>,
    watch: Option<FolderWatch>,
}

impl Watch {
    pub fn take_news(&self) -> News {
        std::mem::take(&mut *locked(&self.news))
    }

    /// Reins's own folders are watched as well.
    pub fn follow(&mut self, home: &Home, watched: BTreeSet<PathBuf>) {
        let config = home.config_file();
        let routines = home.routines_dir();
        let own =
            [home.data_dir(), config.parent().unwrap_or(&config), &routines].map(PathBuf::from);
        let mut folders: Vec<PathBuf> = own.into_iter().chain(watched.clone()).collect();
        folders.retain(|folder| folder.is_dir());
        if self.watch.is_some() && folders == self.folders {
            return;
        }
        let news = self.news.clone();
        let heard = self.heard.clone();
        let changed = move |path: &Path| {
            let is_named = |name: Option<&OsStr>| path.file_name() == name;
            let folder = path.parent().unwrap_or(path);
            if watched.contains(folder) {
                locked(&news).of_folders.insert(folder.into());
            } else if is_named(Some(SIGNAL_FILE.as_ref()))
                || is_named(config.file_name())
                || folder.file_name() == routines.file_name()
            {
                locked(&news).of_schedules = true;
            } else {
                return;
            }
            heard.notify_one();
        };
        let watch =
            FolderWatch::new(&folders.iter().map(PathBuf::as_path).collect::<Vec<_>>(), changed);
        self.watch = watch
            .inspect_err(|error| tracing::warn!(%error, "schedules will be slow to notice changes"))
            .ok();
        self.folders = folders;
    }
}
