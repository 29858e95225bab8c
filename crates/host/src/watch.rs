//! Learning at once that a file has changed.

use std::{path::Path, time::Duration};

use notify::{Config, Event, PollWatcher, RecommendedWatcher, RecursiveMode, Watcher};

/// For a user who has used up the system's watches. Take-back has to work for them too.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// It watches until it is dropped.
pub struct FolderWatch {
    _watcher: Box<dyn Watcher + Send + Sync>,
}

impl FolderWatch {
    /// `changed` is called, on another thread, with each entry of the folders that changes.
    pub fn new(
        folders: &[&Path],
        changed: impl Fn(&Path) + Clone + Send + 'static,
    ) -> crate::error::Result<Self> {
        let handler = move |event: notify::Result<Event>| {
            let changes = event.into_iter().filter(|event| !event.kind.is_access());
            changes.flat_map(|event| event.paths).for_each(|path| changed(&path));
        };
        let config = Config::default().with_poll_interval(POLL_INTERVAL);
        let native =
            RecommendedWatcher::new(handler.clone(), config).and_then(|it| start(it, folders));
        Ok(native.or_else(|_| start(PollWatcher::new(handler, config)?, folders))?)
    }
}

fn start(
    mut watcher: impl Watcher + Send + Sync + 'static,
    folders: &[&Path],
) -> notify::Result<FolderWatch> {
    folders.iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))?;
    Ok(FolderWatch { _watcher: Box::new(watcher) })
}
