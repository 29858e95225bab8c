//! Files that go with a message. One from outside is copied in, since tools see only the workspace.

use std::{
    fs,
    path::{Path, PathBuf},
};

use reins_host::{Error, Result, Workspace, bail, ignores_all, typed_path};
use reins_local::History;
use reins_protocol::Attachment;

const FOLDER: &str = "attachments";
/// For a workspace that has such a folder of its own, which git must not be told to ignore.
const SPARE_FOLDER: &str = ".reins/attachments";
const MAX_FILES: usize = 20;
const MAX_MEGABYTES: u64 = 500;

/// The copies are removed again unless they are kept.
#[derive(Default)]
pub(crate) struct Brought {
    /// In the workspace.
    pub paths: Vec<String>,
    copies: Vec<PathBuf>,
}

impl Brought {
    pub fn keep(mut self) {
        self.copies.clear();
    }
}

impl Drop for Brought {
    fn drop(&mut self) {
        self.copies.iter().for_each(|copy| drop(fs::remove_file(copy)));
    }
}

pub fn check_attachments(workspace: &Workspace, paths: &[String]) -> Result<Vec<Attachment>> {
    if paths.len() > MAX_FILES {
        bail!("A message can have at most {MAX_FILES} files.");
    }
    paths.iter().map(|path| check_attachment(workspace, path)).collect()
}

fn check_attachment(workspace: &Workspace, path: &str) -> Result<Attachment> {
    let named = typed_path(path)?;
    let real = workspace.attachable_file(&named.to_string_lossy())?;
    let name = real.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let bytes = fs::metadata(&real).map_err(|error| cannot_attach(&name, error))?.len();
    if bytes > MAX_MEGABYTES * 1_000_000 {
        return Err(cannot_attach(&name, format!("it is over the limit of {MAX_MEGABYTES} MB")));
    }
    Ok(Attachment { path: real.to_string_lossy().into(), name, bytes })
}

/// It blocks.
pub(crate) fn bring_in(
    workspace: &Workspace,
    paths: &[String],
    history: &History,
) -> Result<Brought> {
    let mut brought = Brought::default();
    let usual = workspace.root().join(FOLDER);
    let folder = if !usual.exists() || ignores_all(&usual) { FOLDER } else { SPARE_FOLDER };
    for file in check_attachments(workspace, paths)? {
        if let Some(path) = workspace.shown(file.path.as_ref()) {
            brought.paths.push(path);
            continue;
        }
        let (copy, path) = workspace.new_output_file(folder, &file.name)?;
        brought.copies.push(copy.clone());
        let copied = history.copy_attached(&copy, file.path.as_ref());
        copied.map_err(|error| cannot_attach(&file.name, error))?;
        brought.paths.push(path);
    }
    Ok(brought)
}

/// Copies an attachment again if the user's file has changed. It blocks.
pub(crate) fn refresh(workspace: &Workspace, copy: &str, history: &History) -> Result<()> {
    let copy = workspace.resolve(copy)?;
    let Some(original) = history.newer_original(&copy) else { return Ok(()) };
    // A link in its place could lead to a file that the user never gave.
    if Path::new(&check_attachment(workspace, &original.to_string_lossy())?.path) == original {
        history.copy_attached(&copy, &original)?;
    }
    Ok(())
}

fn cannot_attach(name: &str, cause: impl std::fmt::Display) -> Error {
    Error::new(format!("Cannot attach {name}: {cause}."))
}
