use std::{
    fs, io,
    path::{Component, Path, PathBuf},
};

use crate::{
    Home,
    credentials::{holds_private_key, is_credential_folder, is_credential_path},
};

/// The folder whose files a session may use.
#[derive(Debug, Clone)]
pub struct Workspace {
    root: PathBuf,
    /// Reins's own folders. A tool that could write there could raise its own authority.
    off_limits: Vec<PathBuf>,
    watched_folders_file: Option<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
pub enum WorkspaceError {
    #[error("{0} is outside the workspace. Ask the user to copy it into the workspace.")]
    Outside(String),
    #[error("{0} looks like a credential file, which Reins never hands to a page or a model.")]
    Credential(String),
    #[error("{0} is in Reins's own folder, which no tool may use.")]
    ReinsOwn(String),
    #[error("{0} is not a regular file. Give the path of a file.")]
    NotAFile(String),
    #[error("Cannot use {0}: {1}.")]
    Io(String, io::Error),
}

const MAX_PATH_BYTES: usize = 4096;

impl Workspace {
    pub fn open(root: &Path) -> Result<Self, WorkspaceError> {
        let failed = |error| WorkspaceError::Io(format!("the workspace {}", root.display()), error);
        let root = dunce::canonicalize(root).map_err(failed)?;
        if root.is_dir() {
            Ok(Self { root, off_limits: Vec::new(), watched_folders_file: None })
        } else {
            Err(failed(io::ErrorKind::NotADirectory.into()))
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Keeps tools out of `home`, should the workspace contain it.
    pub fn apart_from(mut self, home: &Home) -> Self {
        // The config may be a link into a folder of dotfiles.
        let own = home.folders().map(PathBuf::from).into_iter().chain([home.config_file()]);
        self.off_limits = own.flat_map(dunce::canonicalize).collect();
        self.off_limits.retain(|folder| folder.starts_with(&self.root));
        self.watched_folders_file = Some(home.watched_folders_file());
        self
    }

    /// Whether a file at this path, which has no link in it, would start a schedule.
    pub fn is_watched(&self, real: &Path) -> bool {
        let listed = self.watched_folders_file.as_ref().and_then(|it| fs::read_to_string(it).ok());
        // A folder that has gone keeps the capitals that the caller gave it.
        let plain =
            |path: &str| if cfg!(target_os = "linux") { path.into() } else { path.to_lowercase() };
        let folder = plain(&real.parent().unwrap_or(real).to_string_lossy());
        listed.is_some_and(|listed| listed.lines().any(|line| plain(line) == folder))
    }

    /// Where a path leads once its links are followed. It need not exist.
    pub fn resolve(&self, path: &str) -> Result<PathBuf, WorkspaceError> {
        if path.len() > MAX_PATH_BYTES || path.contains(char::is_control) {
            let cause = "it is over 4 KB, or holds a control character";
            return Err(WorkspaceError::Io("that path".into(), io::Error::other(cause)));
        }
        let outside = || WorkspaceError::Outside(path.into());
        // Settled before the disk is asked, or the error would tell what exists outside.
        let mut named = PathBuf::new();
        for part in self.root.join(path).components() {
            match part {
                Component::ParentDir => drop(named.pop()),
                part => named.push(part),
            }
        }
        let mut existing = named.ancestors().take_while(|part| part.starts_with(&self.root));
        let existing = existing.find(|part| part.symlink_metadata().is_ok()).ok_or_else(outside)?;
        let mut real = dunce::canonicalize(existing).map_err(|_| outside())?;
        real.extend(named.strip_prefix(existing).map_err(|_| outside())?);
        if !real.starts_with(&self.root) {
            return Err(outside());
        }
        self.check(&named, path)?;
        self.check(&real, path)?;
        Ok(real)
    }

    /// Whether a path with no link in it is one that no tool may use.
    pub fn is_forbidden(&self, real: &Path) -> bool {
        self.check(real, "").is_err()
    }

    fn check(&self, real: &Path, shown: &str) -> Result<(), WorkspaceError> {
        if self.off_limits.iter().any(|folder| real.starts_with(folder)) {
            return Err(WorkspaceError::ReinsOwn(shown.into()));
        }
        match if real.is_dir() { is_credential_folder(real) } else { is_credential_path(real) } {
            true => Err(WorkspaceError::Credential(shown.into())),
            false => Ok(()),
        }
    }

    /// The real path of a workspace file that may leave the machine.
    pub fn shareable_file(&self, path: &str) -> Result<PathBuf, WorkspaceError> {
        self.check_shareable(self.resolve(path)?, path)
    }

    /// The same for a file that the user chose, wherever it is.
    pub fn attachable_file(&self, path: &str) -> Result<PathBuf, WorkspaceError> {
        let named = self.root.join(path);
        self.check(&named, path)?;
        let real =
            dunce::canonicalize(named).map_err(|error| WorkspaceError::Io(path.into(), error))?;
        self.check(&real, path)?;
        self.check_shareable(real, path)
    }

    fn check_shareable(&self, real: PathBuf, shown: &str) -> Result<PathBuf, WorkspaceError> {
        let failed = |error| WorkspaceError::Io(shown.into(), error);
        if !fs::metadata(&real).map_err(failed)?.is_file() {
            return Err(WorkspaceError::NotAFile(shown.into()));
        }
        if holds_private_key(&real).map_err(failed)? {
            return Err(WorkspaceError::Credential(shown.into()));
        }
        Ok(real)
    }

    /// A path inside the workspace as people and models see it: relative, with forward slashes.
    pub fn shown(&self, real: &Path) -> Option<String> {
        let parts = real.strip_prefix(&self.root).ok()?.iter().map(|part| part.to_string_lossy());
        Some(parts.collect::<Vec<_>>().join("/"))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn only_plain_files_inside_the_workspace_are_shareable() {
        let outer = tempfile::tempdir().unwrap();
        let root = outer.path().join("work");
        fs::create_dir_all(root.join(".aws")).unwrap();
        for (name, content) in [
            ("cv.txt", "x"),
            (".env", "x"),
            (".aws/config", "x"),
            ("../out.txt", "x"),
            ("notes.txt", "-----BEGIN RSA PRIVATE KEY-----"),
        ] {
            fs::write(root.join(name), content).unwrap();
        }
        symlink(".env", root.join("harmless.txt")).unwrap();
        symlink("../out.txt", root.join("link.txt")).unwrap();
        let workspace = Workspace::open(&root).unwrap();
        assert_eq!(workspace.shareable_file("./cv.txt").unwrap(), workspace.root().join("cv.txt"));
        for (path, cause) in [
            (".env", "credential"),
            (".aws/config", "credential"),
            ("harmless.txt", "credential"),
            ("notes.txt", "credential"),
            ("../out.txt", "outside"),
            ("link.txt", "outside"),
            (".", "not a regular file"),
            ("missing.txt", "No such file"),
        ] {
            let error = workspace.shareable_file(path).unwrap_err().to_string();
            assert!(error.contains(cause), "{path}: {error}");
        }
    }
}
