//! One file of the workspace.

use std::{
    fs::{self, Permissions},
    io::{self, ErrorKind, Read, Seek, Write},
    path::{Path, PathBuf},
};

use cap_std::{
    ambient_authority,
    fs::{Dir, OpenOptions},
};
use cap_tempfile::TempFile;
use reins_host::Workspace;
use reins_tool::{ToolError, refuse};
use sha2::{Digest, Sha256};

pub(crate) const MAX_READ_MEGABYTES: u64 = 20;

#[derive(Clone)]
pub(crate) struct File {
    workspace: Workspace,
    /// With every link followed.
    pub real: PathBuf,
    pub shown: String,
}

#[derive(PartialEq)]
pub(crate) struct Content {
    pub bytes: Vec<u8>,
    pub permissions: Permissions,
}

pub(crate) fn hash(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

impl File {
    pub fn named(workspace: &Workspace, path: &str) -> Result<Self, ToolError> {
        Ok(Self::at(workspace, workspace.resolve(path)?))
    }

    pub fn at(workspace: &Workspace, real: PathBuf) -> Self {
        let shown = workspace.shown(&real).filter(|shown| !shown.is_empty());
        Self { workspace: workspace.clone(), real, shown: shown.unwrap_or(".".into()) }
    }

    pub fn missing(&self) -> ToolError {
        ToolError::refused(format!("There is no {}. local_list shows what exists.", self.shown))
    }

    /// `cause` is one or more sentences.
    pub fn refusal(&self, verb: &str, cause: String) -> ToolError {
        ToolError::refused(format!("Cannot {verb} {}. {cause}", self.shown))
    }

    /// A document may be larger than a text, since a scan is.
    pub fn bytes_to_read(&self) -> Result<Vec<u8>, ToolError> {
        let is_named = reins_documents::Kind::named(&self.shown).is_some();
        let limit = if is_named { reins_documents::MAX_MEGABYTES } else { MAX_READ_MEGABYTES };
        Ok(self.content(limit)?.ok_or_else(|| self.missing())?.bytes)
    }

    /// Nothing if the file does not exist.
    pub fn content(&self, max_megabytes: u64) -> Result<Option<Content>, ToolError> {
        match self.real.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Ok(found) if found.is_dir() => {
                refuse!(
                    "{} is a folder. Give the path of a file; local_list shows what it holds.",
                    self.shown
                );
            }
            _ => self.check_unmoved(self.workspace.shareable_file(&self.shown)?)?,
        }
        let read = || {
            let file = self.root()?.open(self.relative())?.into_std();
            let metadata = file.metadata()?;
            let limit = max_megabytes * 1_000_000;
            if metadata.len() > limit {
                return Err(io::Error::other(format!(
                    "it is over the limit of {max_megabytes} MB"
                )));
            }
            let mut bytes = Vec::new();
            file.take(metadata.len()).read_to_end(&mut bytes)?;
            Ok(Content { bytes, permissions: metadata.permissions() })
        };
        read().map(Some).map_err(|error| ToolError::refused(self.cannot("read", error)))
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// Held from the last look at the file until it is written, against every Reins on the machine.
    pub fn lock(&self) -> Result<fs::File, ToolError> {
        let locked = lock_file(&self.real).and_then(|file| file.lock().map(|()| file));
        locked.map_err(|error| ToolError::refused(self.cannot("lock", error)))
    }

    /// A draft takes the file's place in one step, unless that would lose something of the file's.
    pub fn replace(&self, bytes: &[u8], keep: Option<Permissions>) -> Result<(), ToolError> {
        self.check_unmoved(self.workspace.resolve(&self.shown)?)?;
        let name = self.real.file_name().unwrap_or_default();
        let draft_in = |folder| {
            let mut draft = TempFile::new(folder)?;
            let own = draft.as_file().try_clone()?.into_std();
            if let Ok(old) = Dir::open(folder, name)
                && !carry_over(&old.into_std(), &own)
            {
                return Ok(false);
            }
            keep.map(|permissions| own.set_permissions(permissions)).transpose()?;
            draft.write_all(bytes)?;
            own.sync_all()?;
            draft.replace(name)?;
            // The journal is about to say that it is done. Not every system can sync a folder.
            let _ = folder.open(".").and_then(|folder| folder.sync_all());
            Ok(true)
        };
        let unchanged =
            |error| ToolError::failed(self.cannot("write", error) + " It is unchanged.");
        let folder = Path::new(".").join(self.relative().parent().unwrap_or(Path::new("")));
        let root = self.root().map_err(unchanged)?;
        let folder = root.create_dir_all(&folder).and_then(|()| root.open_dir(folder));
        let folder = folder.map_err(unchanged)?;
        if draft_in(&folder).map_err(unchanged)? {
            return Ok(());
        }
        let old = folder.read(name).map_err(unchanged)?;
        let file = folder.open_with(name, OpenOptions::new().write(true)).map_err(unchanged)?;
        write_over(&file, bytes).map_err(|error| match write_over(&file, &old) {
            Ok(()) => unchanged(error),
            Err(_) => ToolError::lost(self.cannot("write", error)),
        })
    }

    /// With that many of the folders above it, as far as they are empty.
    pub fn remove(&self, folders: usize) -> Result<(), ToolError> {
        let removed = self.root().and_then(|root| root.remove_file(self.relative()).map(|()| root));
        let root = removed.map_err(|error| ToolError::failed(self.cannot("remove", error)))?;
        let _ = self
            .relative()
            .ancestors()
            .skip(1)
            .take(folders)
            .try_for_each(|at| root.remove_dir(at));
        Ok(())
    }

    fn check_unmoved(&self, now: PathBuf) -> Result<(), ToolError> {
        match now == self.real {
            true => Ok(()),
            false => Err(ToolError::refused(format!("{} now leads somewhere else.", self.shown))),
        }
    }

    pub fn relative(&self) -> &Path {
        self.real.strip_prefix(self.workspace.root()).expect("it was resolved in the workspace")
    }

    fn root(&self) -> io::Result<Dir> {
        Dir::open_ambient_dir(self.workspace.root(), ambient_authority())
    }

    fn cannot(&self, verb: &str, error: io::Error) -> String {
        format!("Cannot {verb} {}: {error}.", self.shown)
    }
}

fn write_over(mut file: &cap_std::fs::File, bytes: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}

/// A lock on the file itself would go with it when it is replaced.
#[cfg(unix)]
fn lock_file(file: &Path) -> io::Result<fs::File> {
    fs::File::open(file.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(file))
}

/// Windows cannot lock a folder, and gives each user a folder of their own for this.
#[cfg(not(unix))]
fn lock_file(_: &Path) -> io::Result<fs::File> {
    let path = std::env::temp_dir().join("reins-writing.lock");
    fs::File::options().create(true).truncate(false).write(true).open(path)
}

/// Returns whether the draft now has all but the content of the old file. An ACL is an attribute here.
#[cfg(target_os = "linux")]
fn carry_over(old: &fs::File, draft: &fs::File) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};

    use xattr::FileExt;
    let carry = || {
        let metadata = old.metadata()?;
        fchown(draft, Some(metadata.uid()), Some(metadata.gid()))?;
        // The folder's default ACL has been given to the draft.
        for name in draft.list_xattr().into_iter().flatten() {
            if old.get_xattr(&name)?.is_none() {
                draft.remove_xattr(name)?;
            }
        }
        for name in old.list_xattr().into_iter().flatten() {
            draft.set_xattr(&name, &old.get_xattr(&name)?.unwrap_or_default())?;
        }
        io::Result::Ok(metadata.nlink() == 1)
    };
    carry().unwrap_or(false)
}

/// Elsewhere ACLs and streams are no attributes that could be copied.
#[cfg(not(target_os = "linux"))]
fn carry_over(_: &fs::File, _: &fs::File) -> bool {
    false
}
