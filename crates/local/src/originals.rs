//! The files that attachments were copied from, so that an edited copy can be saved back.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use reins_host::{Workspace, private_folder};
use reins_tool::{ToolError, refuse};
use serde::{Deserialize, Serialize};

use crate::{
    History,
    file::{File, MAX_READ_MEGABYTES, hash},
    history::failed,
};

#[derive(Serialize, Deserialize)]
struct Original {
    path: PathBuf,
    /// The SHA-256 of what it held when it was attached, and of each text that was saved back.
    held: Vec<String>,
    /// When the copy and the original had last been changed, as of the copying.
    #[serde(default)]
    copied: Option<[SystemTime; 2]>,
}

fn times_of([copy, original]: [&Path; 2]) -> io::Result<[SystemTime; 2]> {
    Ok([copy.metadata()?.modified()?, original.metadata()?.modified()?])
}

#[derive(Debug, PartialEq)]
pub enum SavedBack {
    Saved,
    /// It was left alone, since someone has changed it since it was attached.
    ChangedSince,
}

impl History {
    fn original_file(&self, copy: &Path) -> PathBuf {
        self.folder.join(format!("original-{}.json", hash(copy.as_os_str().as_encoded_bytes())))
    }

    fn original(&self, copy: &Path) -> Option<Original> {
        serde_json::from_slice(&fs::read(self.original_file(copy)).ok()?).ok()
    }

    fn set_original(&self, copy: &Path, original: Original) -> io::Result<()> {
        private_folder(&self.folder)?;
        self.store(self.original_file(copy), &serde_json::to_vec(&original)?)
    }

    /// Fills the copy, and notes where it is from.
    pub fn copy_attached(&self, copy: &Path, original: &Path) -> io::Result<()> {
        let mut source = fs::File::open(original)?;
        let source_changed = source.metadata()?.modified()?;
        // Not `fs::copy`, which would bring the permission to execute along.
        let mut target = tempfile::NamedTempFile::new_in(copy.parent().unwrap_or(copy))?;
        let bytes = io::copy(&mut source, &mut target)?;
        target.as_file().sync_all()?;
        let copied = Some([target.persist(copy)?.metadata()?.modified()?, source_changed]);
        let can_be_edited = bytes <= MAX_READ_MEGABYTES * 1_000_000;
        let held = can_be_edited.then(|| fs::read(copy)).transpose()?.map(|it| hash(&it));
        self.set_original(
            copy,
            Original { path: original.into(), held: Vec::from_iter(held), copied },
        )
    }

    /// The original of a copy, if that has changed and the copy has not.
    pub fn newer_original(&self, copy: &Path) -> Option<PathBuf> {
        let Original { path, copied, .. } = self.original(copy)?;
        let (then, now) = (copied?, times_of([copy, &path]).ok()?);
        (now[0] == then[0] && now[1] != then[1]).then_some(path)
    }

    pub(crate) fn original_of(&self, copy: &Path) -> Option<PathBuf> {
        Some(self.original(copy)?.path)
    }

    /// Writes the changed file, as it is now, over its original. That can be undone like any change.
    pub fn save_back(&self, change: u32, overwrite: bool) -> Result<SavedBack, ToolError> {
        let copy = self.changed_file(change)?;
        let Original { path, mut held, .. } = self
            .original(&copy.real)
            .ok_or_else(|| ToolError::refused("That file is not a copy of an attachment."))?;
        let edited = copy
            .content(MAX_READ_MEGABYTES)?
            .ok_or_else(|| ToolError::refused(format!("{} is no longer there.", copy.shown)))?;
        let folder = Workspace::open(path.parent().unwrap_or(&path))?;
        let original = File::at(&folder, path.clone());
        let _alone = original.lock()?;
        let before = original.content(MAX_READ_MEGABYTES)?;
        let now = before.as_ref().map(|before| hash(&before.bytes));
        if now == Some(hash(&edited.bytes)) {
            return Ok(SavedBack::Saved);
        } else if now.is_none_or(|now| !held.contains(&now)) && !overwrite {
            return Ok(SavedBack::ChangedSince);
        } else if before.as_ref().is_some_and(|before| before.permissions.readonly()) {
            refuse!("{} is read-only.", path.display());
        }
        self.keep(&original, before.as_ref(), &edited.bytes).map_err(failed)?;
        original.replace(&edited.bytes, before.map(|before| before.permissions))?;
        held.push(hash(&edited.bytes));
        let copied = times_of([&copy.real, &path]).ok();
        self.set_original(&copy.real, Original { path, held, copied }).map_err(failed)?;
        Ok(SavedBack::Saved)
    }
}
