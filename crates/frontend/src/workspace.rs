//! Choosing the folder that new sessions work in.

use std::path::PathBuf;

use reins_config::{Config, Workplace};
use reins_host::{Error, Home, Result, env_var, locked, typed_path};

use crate::App;

/// Also returns a warning if the chosen folder is gone, as one on a removable disk can be.
pub(crate) fn first_folder() -> Result<(PathBuf, Option<String>)> {
    let from_environment = env_var("REINS_WORKSPACE").map(PathBuf::from);
    // A broken config is reported once the window is open.
    let config = Config::read(&Home::find()?.config_file()).ok();
    let chosen = config.and_then(|config| config.workspace).filter(|_| from_environment.is_none());
    if let Some(folder) =
        chosen.as_deref().and_then(|path| full_path(path).ok()).filter(|path| path.is_dir())
    {
        return Ok((folder, None));
    }
    let folder = from_environment.map_or_else(|| typed_path("~/Reins"), Ok)?;
    std::fs::create_dir_all(&folder).map_err(|error| {
        format!("Cannot create the workspace {}: {error}. Set REINS_WORKSPACE.", folder.display())
    })?;
    let warning = chosen.map(|path| {
        format!("The workspace {path} was not found, so Reins works in {}.", folder.display())
    });
    Ok((folder, warning))
}

/// The app has no current folder that the user would know of.
pub(crate) fn full_path(text: &str) -> Result<PathBuf> {
    Some(typed_path(text)?).filter(|path| path.is_absolute()).ok_or_else(|| {
        Error::new(format!(
            "{:?} is not a full path. Give one such as ~/Documents.",
            reins_tool::shorten(text, 100)
        ))
    })
}

impl App {
    pub(crate) async fn set_workspace(&self, path: &str) -> Result<()> {
        let workplace = Workplace::open(&self.services.home, &full_path(path)?)?;
        workplace.config.edit(|_| vec![("workspace", workplace.path().into())])?;
        self.supervisor.move_to(workplace);
        *locked(&self.workspace_warning) = None;
        self.shown.open_new().await;
        Ok(())
    }
}
