//! OS file locks, which the kernel releases however their holder ends.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
    time::Duration,
};

use crate::{JournalError, Result};

pub(crate) fn path(folder: &Path, name: &str) -> PathBuf {
    folder.join("locks").join(name)
}

fn open(folder: &Path, name: &str) -> Result<File> {
    let path = path(folder, name);
    fs::create_dir_all(folder.join("locks"))
        .and_then(|()| File::options().create(true).truncate(false).write(true).open(&path))
        .map_err(JournalError::from_io(&path))
}

pub(crate) async fn wait_for(folder: &Path, name: &str) -> Result<File> {
    let file = open(folder, name)?;
    let locked = tokio::task::spawn_blocking(move || file.lock().map(|()| file)).await;
    locked
        .unwrap_or_else(|panic| Err(panic.into()))
        .map_err(JournalError::from_io(path(folder, name)))
}

pub(crate) async fn take_session(folder: &Path, id: &str) -> Result<File> {
    let file = open(folder, id)?;
    // `is_held` takes the lock for an instant, which must not look like a live session.
    for _ in 0..10 {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => tokio::time::sleep(Duration::from_millis(10)).await,
            Err(TryLockError::Error(error)) => {
                return Err(JournalError::from_io(path(folder, id))(error));
            }
        }
    }
    Err(JournalError::InUse(id.into()))
}

pub(crate) fn is_held(folder: &Path, id: &str) -> bool {
    File::open(path(folder, id)).is_ok_and(|file| file.try_lock_shared().is_err())
}
