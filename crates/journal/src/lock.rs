//! OS file locks, which the kernel releases however their holder ends.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
    time::Duration,
};

use same_file::Handle;

use crate::{JournalError, Result};

fn path(folder: &Path, name: &str) -> PathBuf {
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
    let path = path(folder, id);
    // `is_held` and `sweep` take the lock for an instant, which must not look like a live session.
    for _ in 0..10 {
        let file = open(folder, id)?;
        match file.try_lock() {
            Ok(()) if is_at(&file, &path) => return Ok(file),
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => tokio::time::sleep(Duration::from_millis(10)).await,
            Err(TryLockError::Error(error)) => return Err(JournalError::from_io(path)(error)),
        }
    }
    Err(JournalError::InUse(id.into()))
}

/// A file that was removed between its opening and its locking keeps nobody out.
fn is_at(file: &File, path: &Path) -> bool {
    let opened = file.try_clone().and_then(Handle::from_file);
    matches!((opened, Handle::from_path(path)), (Ok(opened), Ok(named)) if opened == named)
}

/// Removes the files of the sessions that nobody holds. Only one process may do so at a time.
pub(crate) fn sweep(folder: &Path) {
    let entries = fs::read_dir(folder.join("locks")).into_iter().flatten().flatten();
    for entry in entries.filter(|it| it.file_name().to_str().is_some_and(reins_host::is_id)) {
        if let Ok(file) = File::open(entry.path())
            && file.try_lock_shared().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

pub(crate) fn is_held(folder: &Path, id: &str) -> bool {
    File::open(path(folder, id)).is_ok_and(|file| file.try_lock_shared().is_err())
}
