//! The config files of one workspace: reading them as they are now, and changing the user's.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use reins_host::{Result, bail, locked};

use crate::{
    Config, ConfigValue,
    file::ConfigFile,
    text::{self, EntryChange},
};

const MOST_WARNINGS: usize = 20;

pub struct ConfigStore {
    user_file: PathBuf,
    workspace: PathBuf,
    last: Mutex<Option<([String; 2], Arc<Config>)>>,
    editing: Mutex<()>,
}

impl ConfigStore {
    pub fn new(user_file: PathBuf, workspace: &Path) -> Self {
        Self {
            user_file,
            workspace: workspace.into(),
            last: Mutex::default(),
            editing: Mutex::default(),
        }
    }

    pub fn user_file(&self) -> &Path {
        &self.user_file
    }

    /// The files as they are now, so that an edit in any process applies to the very next call.
    pub fn current(&self) -> Result<Arc<Config>> {
        let workspace_file = self.workspace_file();
        let texts = [
            text::read(&self.user_file)?,
            workspace_file.as_deref().map_or(Ok(String::new()), text::read)?,
        ];
        let mut last = locked(&self.last);
        if let Some((_, config)) = last.as_ref().filter(|(seen, _)| *seen == texts) {
            return Ok(config.clone());
        }
        let mut warnings = Vec::new();
        let mut config = Config::of_user(load(&self.user_file, &texts[0], &mut warnings)?);
        if let Some(path) = workspace_file {
            config.of_workspace = Some((path.clone(), texts[1].clone()));
            for key in config.tighten(load(&path, &texts[1], &mut warnings)?) {
                warnings.push(format!(
                    "{}: {key} was ignored, since a workspace may only tighten settings.",
                    path.display()
                ));
            }
        }
        warnings.extend(config.warnings.drain(..).take(MOST_WARNINGS));
        let config = Arc::new(Config { warnings, ..config });
        *last = Some((texts, config.clone()));
        Ok(config)
    }

    /// Sets keys in the user's file. `changes` sees the user's own settings, without the workspace's.
    pub fn edit(
        &self,
        changes: impl FnOnce(Config) -> Vec<(&'static str, ConfigValue)>,
    ) -> Result<()> {
        self.rewrite(|before, config| text::with_changes(before, changes(config)))
    }

    /// `key` is `mcpServers` or `lspServers`. All the changes are made, or none.
    pub fn edit_servers(&self, key: &str, changes: Vec<(String, EntryChange)>) -> Result<()> {
        self.rewrite(|before, _| {
            changes.into_iter().try_fold(before.into(), |text: String, (name, change)| {
                text::with_entry(&text, key, &name, change)
            })
        })
    }

    fn rewrite(&self, change: impl FnOnce(&str, Config) -> Result<String>) -> Result<()> {
        let _one_editor = locked(&self.editing);
        let before = text::read(&self.user_file)?;
        let after = change(&before, Config::of_user(text::parse(&self.user_file, &before)?.file))?;
        text::check(&after).map_err(|fault| format!("That cannot be saved: {}.", fault.cause))?;
        text::write(&self.user_file, &after)
    }

    /// Takes the user's own text for the whole file, which may have been broken before.
    pub fn replace(&self, before: &str, after: &str) -> Result<()> {
        let _one_editor = locked(&self.editing);
        if text::read(&self.user_file)? != before {
            bail!(
                "The file has changed since you opened it, so nothing was saved. Copy your changes, and open it again."
            );
        }
        text::check(after).map_err(|fault| format!("Nothing was saved, since it is {fault}"))?;
        text::write(&self.user_file, after)
    }

    fn workspace_file(&self) -> Option<PathBuf> {
        let candidates =
            [".reins", ".rolit"].map(|folder| self.workspace.join(folder).join("config.json"));
        candidates.into_iter().find(|path| path.exists()).filter(|path| *path != self.user_file)
    }
}

fn load(path: &Path, text: &str, warnings: &mut Vec<String>) -> Result<ConfigFile> {
    let loaded = text::parse(path, text)?;
    let unknown =
        loaded.unknown_keys.iter().take(MOST_WARNINGS).map(|key| reins_tool::shorten(key, 80));
    warnings.extend(
        unknown.map(|key| format!("{}: the unknown key {key} was ignored.", path.display())),
    );
    Ok(loaded.file)
}
