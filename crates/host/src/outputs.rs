//! The folders in a workspace that hold what Reins saves.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use crate::{Workspace, WorkspaceError};

const IGNORE_ALL: &[u8] = b"*\n";

/// Whether git is told to ignore all that the folder holds, as in those that Reins makes.
pub fn ignores_all(folder: &Path) -> bool {
    let rules = folder.join(".gitignore");
    // A link could lead to a device with no end.
    rules
        .symlink_metadata()
        .is_ok_and(|found| found.is_file() && found.len() == IGNORE_ALL.len() as u64)
        && fs::read(rules).is_ok_and(|rules| rules == IGNORE_ALL)
}

impl Workspace {
    /// A folder for what Reins saves, created on first use with its contents kept out of git.
    pub fn output_folder(&self, relative: &str) -> Result<PathBuf, WorkspaceError> {
        let failed = |error| WorkspaceError::Io(relative.into(), error);
        let folder = self.unlinked(relative)?;
        if self.is_watched(&folder.join("any")) {
            return Err(failed(io::Error::other("a schedule runs the files that arrive there")));
        }
        fs::create_dir_all(&folder).map_err(failed)?;
        if let Ok(mut ignore) = fs::File::create_new(folder.join(".gitignore")) {
            io::Write::write_all(&mut ignore, IGNORE_ALL).map_err(failed)?;
        }
        Ok(folder)
    }

    /// The regular files in an output folder, by their paths in the workspace. It creates nothing.
    pub fn output_files(&self, folder: &str) -> Vec<(String, fs::Metadata)> {
        let entries = self.unlinked(folder).ok().and_then(|path| fs::read_dir(path).ok());
        let file = |entry: fs::DirEntry| {
            let name =
                entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
            Some((format!("{folder}/{name}"), entry.metadata().ok().filter(fs::Metadata::is_file)?))
        };
        entries.into_iter().flatten().flatten().filter_map(file).collect()
    }

    /// The real path of what `output_files` would list as `path`.
    pub fn output_file(&self, folder: &str, path: &str) -> Option<PathBuf> {
        let name = path.strip_prefix(folder)?.strip_prefix('/')?;
        let is_plain = !name.starts_with('.') && Path::new(name).file_name() == Some(name.as_ref());
        self.unlinked(path).ok().filter(|file| is_plain && file.is_file())
    }

    /// A cloned workspace could link a folder to somewhere that Reins should not touch.
    fn unlinked(&self, relative: &str) -> Result<PathBuf, WorkspaceError> {
        let mut path = self.root().to_owned();
        for part in relative.split('/') {
            path.push(part);
            if path.is_symlink() {
                return Err(WorkspaceError::Outside(relative.into()));
            }
        }
        Ok(path)
    }

    /// As `new_output_file`, for a file that has its name only once `write` has made all of it.
    pub fn save_output<T>(
        &self,
        folder: &str,
        name: &str,
        write: impl FnOnce(&Path) -> io::Result<T>,
    ) -> Result<String, WorkspaceError> {
        let saved = save_new_file(&self.output_folder(folder)?, name, write)
            .map_err(|error| WorkspaceError::Io(format!("{folder}/{name}"), error))?;
        Ok(format!("{folder}/{saved}"))
    }

    /// Reserves a file in an output folder, numbering the name if it is taken. Returns the
    /// file's path, and that path as the workspace sees it.
    pub fn new_output_file(
        &self,
        folder: &str,
        name: &str,
    ) -> Result<(PathBuf, String), WorkspaceError> {
        let directory = self.output_folder(folder)?;
        let name =
            reserve(&directory, name).map_err(|error| WorkspaceError::Io(folder.into(), error))?;
        Ok((directory.join(&name), format!("{folder}/{name}")))
    }
}

/// Replaces nothing, and returns the name that the file got once `write` had made all of it.
pub fn save_new_file<T>(
    folder: &Path,
    name: &str,
    write: impl FnOnce(&Path) -> io::Result<T>,
) -> io::Result<String> {
    let draft = tempfile::NamedTempFile::new_in(folder)?.into_temp_path();
    write(&draft)?;
    let name = reserve(folder, name)?;
    crate::replace_with(draft, &folder.join(&name))?;
    Ok(name)
}

fn reserve(folder: &Path, name: &str) -> io::Result<String> {
    let name = plain_file_name(name);
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let mut candidate = name.clone();
    for number in 2.. {
        match fs::File::create_new(folder.join(&candidate)) {
            Ok(_) => break,
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                candidate = format!("{stem}-{number}{extension}")
            }
            Err(error) => return Err(error),
        }
    }
    Ok(candidate)
}

/// A name from a page, made safe to create on any platform.
fn plain_file_name(name: &str) -> String {
    const MAX_BYTES: usize = 150;
    const LONGEST_ENDING: usize = 12;
    let name = name.replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), "_");
    let name = name.trim_matches(['.', ' ']);
    let ending =
        name.rfind('.').filter(|dot| name.len() - dot <= LONGEST_ENDING).unwrap_or(name.len());
    let (stem, ending) = name.split_at(ending);
    let name = [&stem[..stem.floor_char_boundary(MAX_BYTES - ending.len())], ending].concat();
    let name = name.trim_end_matches(['.', ' ']);
    if name.is_empty() { "download".into() } else { name.into() }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_file_that_was_cut_short_is_not_left_under_any_name() {
        let root = tempfile::tempdir().unwrap();
        let workspace = Workspace::open(root.path()).unwrap();
        let cut = |draft: &Path| {
            fs::write(draft, "ha").and(Err::<(), _>(io::ErrorKind::StorageFull.into()))
        };
        assert!(workspace.save_output("out", "a.csv", cut).is_err());
        assert_eq!(fs::read_dir(root.path().join("out")).unwrap().count(), 1, "only .gitignore");
        let path = workspace.save_output("out", "a.csv", |draft| fs::write(draft, "half")).unwrap();
        assert_eq!(
            (path.as_str(), fs::read(root.path().join(&path)).unwrap()),
            ("out/a.csv", b"half".into())
        );
    }

    #[test]
    fn an_output_file_stays_in_its_folder_and_replaces_nothing() {
        let root = tempfile::tempdir().unwrap();
        let workspace = Workspace::open(root.path()).unwrap();
        let names = ["a.csv", "a.csv", "../../b", ".gitignore", ""]
            .map(|name| workspace.new_output_file("out", name).unwrap().1);
        assert_eq!(
            names,
            ["out/a.csv", "out/a-2.csv", "out/_.._b", "out/gitignore", "out/download"]
        );
        symlink("a.csv", root.path().join("out/link")).unwrap();
        assert_eq!(workspace.output_files("out").len(), names.len());
        assert!(workspace.output_file("out", "out/a.csv").is_some());
        for path in
            ["out/link", "out/../out/a.csv", "out/.gitignore", "out/", "out", "out//etc/hosts"]
        {
            assert_eq!(workspace.output_file("out", path), None, "{path}");
        }
        symlink(std::env::temp_dir(), root.path().join("linked")).unwrap();
        assert!(matches!(workspace.output_folder("linked/inner"), Err(WorkspaceError::Outside(_))));
    }
}

#[test]
fn a_long_name_keeps_its_beginning_and_its_ending() {
    let name = plain_file_name(&format!("Invoice 7 {}.pdf", "é".repeat(200)));
    assert!(
        name.starts_with("Invoice 7 é") && name.ends_with("é.pdf") && name.len() <= 150,
        "{name}"
    );
}
