//! The data files of a workspace. A tool can name only one of these, and never a location.

use std::{
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

use reins_host::Workspace;
use reins_tool::ToolError;

const MOST_ENTRIES: usize = 50_000;
const DEEPEST: usize = 6;
const SKIPPED: [&str; 4] = ["node_modules", "target", "venv", "__pycache__"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Delimited,
    Json,
    Parquet,
    Xlsx,
}

#[derive(Debug, Clone)]
pub(crate) struct DataFile {
    /// Its path in the workspace.
    pub name: String,
    pub real: PathBuf,
    pub format: Format,
}

impl DataFile {
    /// Its size and time, which tell whether it has changed. Nothing if it is gone.
    pub fn stamp(&self) -> Option<(u64, u128)> {
        let found = self.real.metadata().ok()?;
        Some((found.len(), found.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos()))
    }

    /// One that was listed before. It passes the same checks again, since it may have been replaced.
    pub fn at(workspace: &Workspace, name: &str) -> Result<Self, ToolError> {
        let real = workspace
            .shareable_file(name)
            .map_err(|error| ToolError::refused(error.to_string()))?;
        let format = format_of(name.as_ref())
            .ok_or_else(|| ToolError::refused(format!("{name} is not a data file.")))?;
        Ok(Self { name: name.into(), real, format })
    }
}

fn format_of(path: &Path) -> Option<Format> {
    match path.extension()?.to_str()?.to_lowercase().as_str() {
        "csv" | "tsv" => Some(Format::Delimited),
        "json" | "jsonl" | "ndjson" => Some(Format::Json),
        "parquet" => Some(Format::Parquet),
        "xlsx" | "xlsm" => Some(Format::Xlsx),
        _ => None,
    }
}

/// Newest first. It blocks.
pub(crate) fn list(workspace: &Workspace) -> Vec<DataFile> {
    let root = workspace.root();
    let guard = workspace.clone();
    let mut walk = ignore::WalkBuilder::new(root);
    walk.standard_filters(false).max_depth(Some(DEEPEST)).filter_entry(move |entry| {
        let name = entry.file_name().to_string_lossy();
        // Excel keeps a lock file with that start beside each open workbook.
        !(name.starts_with('.')
            || name.starts_with("~$")
            || SKIPPED.contains(&&*name)
            || guard.is_forbidden(entry.path()))
    });
    walk.add(root.join(".reins").join("attachments"));
    let entries = walk
        .build()
        .flatten()
        .take(MOST_ENTRIES)
        .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    let file = |entry: ignore::DirEntry| {
        Some(DataFile {
            format: format_of(entry.path())?,
            name: workspace.shown(entry.path())?,
            real: entry.into_path(),
        })
    };
    let mut files: Vec<DataFile> = entries.filter_map(file).collect();
    files.sort_by_cached_key(|file| std::cmp::Reverse(file.stamp().map(|(_, time)| time)));
    files
}

/// By its listed name, or by its last part if no other file ends the same.
pub(crate) fn named(workspace: &Workspace, name: &str) -> Result<DataFile, ToolError> {
    let files = list(workspace);
    let ending: Vec<&DataFile> =
        files.iter().filter(|file| file.name.ends_with(&format!("/{name}"))).collect();
    match (files.iter().find(|file| file.name == name), &ending[..]) {
        (Some(file), _) | (None, &[file]) => DataFile::at(workspace, &file.name),
        (None, []) => {
            Err(ToolError::refused("No data file has that name. Use one that duckdb_tables lists."))
        }
        (None, _) => Err(ToolError::refused(
            "Several data files have that name. Give it whole, as duckdb_tables lists it.",
        )),
    }
}
