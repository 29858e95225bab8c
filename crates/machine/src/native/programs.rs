//! The installed apps: macOS's bundles, and the shortcuts of Windows's Start menu.

use std::path::{Path, PathBuf};

use reins_desktop::{Program, Result};
use reins_tool::ToolError;

const ENDING: &str = if cfg!(windows) { "lnk" } else { "app" };
const MAX_NESTING: usize = 2;

fn folders() -> Vec<PathBuf> {
    let under = |variable, rest| Some(PathBuf::from(std::env::var_os(variable)?).join(rest));
    match cfg!(windows) {
        true => ["APPDATA", "ProgramData"]
            .into_iter()
            .filter_map(|it| under(it, r"Microsoft\Windows\Start Menu\Programs"))
            .collect(),
        false => ["/Applications".into(), "/System/Applications".into()]
            .into_iter()
            .chain(under("HOME", "Applications"))
            .collect(),
    }
}

fn programs_in(folder: &Path, depth: usize) -> Vec<Program> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let found = |path: PathBuf| match path
        .file_stem()
        .map(|stem| stem.to_string_lossy().into_owned())
    {
        Some(title) if path.extension().is_some_and(|own| own == ENDING) => {
            vec![Program { id: path.to_string_lossy().into(), names: vec![title.clone()], title }]
        }
        _ if depth > 0 => programs_in(&path, depth - 1),
        _ => Vec::new(),
    };
    paths.flat_map(found).collect()
}

pub(crate) fn programs() -> Vec<Program> {
    folders().iter().flat_map(|folder| programs_in(folder, MAX_NESTING)).collect()
}

/// The system chooses it, so it has no name that a grant could cover.
pub(crate) fn program_for(_: &Path) -> Option<Program> {
    Some(Program { id: String::new(), title: "its usual app".into(), names: Vec::new() })
}

pub(crate) fn start(program: &Program, file: Option<&Path>) -> Result<()> {
    let started = open::that_detached(file.unwrap_or(program.id.as_ref()));
    started.map_err(|error| ToolError::failed(format!("{} did not start: {error}.", program.title)))
}
