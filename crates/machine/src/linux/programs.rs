//! The installed apps, as the desktop's own menu has them.

use std::path::Path;

use gio::{AppInfo, AppLaunchContext, File, prelude::*};
use reins_desktop::{Program, Result};
use reins_tool::ToolError;

fn describe(app: &AppInfo) -> Option<Program> {
    let id = app.id()?.to_string();
    let own_name = id.trim_end_matches(".desktop").rsplit('.').next()?.to_owned();
    let executable =
        app.executable().and_then(|path| Some(path.file_name()?.to_string_lossy().into()));
    Some(Program {
        id,
        title: app.name().into(),
        names: [own_name].into_iter().chain(executable).collect(),
    })
}

pub(crate) fn programs() -> Vec<Program> {
    AppInfo::all().iter().filter(|app| app.should_show()).filter_map(describe).collect()
}

/// By its name alone, so that no content can pass a document off as a launcher.
pub(crate) fn program_for(file: &Path) -> Option<Program> {
    let kind = match file.is_dir() {
        true => "inode/directory".into(),
        false => gio::content_type_guess(Some(file), None).0,
    };
    describe(&AppInfo::default_for_type(&kind, false)?)
}

pub(crate) fn start(program: &Program, file: Option<&Path>) -> Result<()> {
    let app = AppInfo::all().into_iter().find(|app| app.id().is_some_and(|id| id == program.id));
    let app = app.ok_or_else(|| ToolError::refused("That app is no longer installed."))?;
    let files: Vec<File> = file.map(File::for_path).into_iter().collect();
    let started = app.launch(&files, None::<&AppLaunchContext>);
    started.map_err(|error| ToolError::failed(format!("{} did not start: {error}.", program.title)))
}
