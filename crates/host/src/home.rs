use std::{
    io,
    path::{Path, PathBuf},
};

use directories::{BaseDirs, ProjectDirs, UserDirs};

use crate::private::create_privately;

/// Where Reins keeps the user's config, journal and logs.
#[derive(Debug, Clone)]
pub struct Home {
    config_dir: PathBuf,
    data_dir: PathBuf,
}

impl Home {
    /// `REINS_HOME`, or else the platform's folders. They are created, readable only by the user.
    pub fn find() -> io::Result<Self> {
        if let Some(root) = std::env::var_os("REINS_HOME").filter(|root| !root.is_empty()) {
            return Self::at(Path::new(&root));
        }
        let dirs = ProjectDirs::from("", "", "Reins").ok_or_else(no_home)?;
        Self::create(dirs.config_dir(), dirs.data_local_dir())
    }

    pub fn at(root: &Path) -> io::Result<Self> {
        let root = std::path::absolute(root)?;
        Self::create(&root, &root)
    }

    fn create(config_dir: &Path, data_dir: &Path) -> io::Result<Self> {
        for dir in [config_dir, data_dir] {
            create_privately(dir).map_err(|error| {
                let advice = "Set REINS_HOME to a folder that you can write to.";
                io::Error::new(
                    error.kind(),
                    format!("Cannot create {}: {error}. {advice}", dir.display()),
                )
            })?;
        }
        Ok(Self { config_dir: config_dir.into(), data_dir: data_dir.into() })
    }

    pub fn config_file(&self) -> PathBuf {
        self.config_dir.join("config.json")
    }

    pub fn routines_dir(&self) -> PathBuf {
        self.config_dir.join("routines")
    }

    /// Lists the folders that schedules watch, one on each line.
    pub fn watched_folders_file(&self) -> PathBuf {
        self.data_dir.join("watched-folders")
    }

    pub fn data_dir(&self) -> &Path {
        &self.data_dir
    }

    pub(crate) fn folders(&self) -> [&Path; 2] {
        [&self.config_dir, &self.data_dir]
    }

    /// Where browsers save files unless they are told otherwise.
    pub fn downloads_dir() -> Option<PathBuf> {
        let dirs = UserDirs::new()?;
        Some(dirs.download_dir().map_or_else(|| dirs.home_dir().join("Downloads"), Into::into))
    }

    /// The user's own home folder.
    pub fn user_dir() -> io::Result<PathBuf> {
        Ok(BaseDirs::new().ok_or_else(no_home)?.home_dir().into())
    }
}

fn no_home() -> io::Error {
    io::Error::other("This user has no home folder. Set REINS_HOME and REINS_WORKSPACE.")
}

/// A path as people type or paste it: perhaps in quotes, from `~`, or as a `file:` address.
pub fn typed_path(text: &str) -> io::Result<PathBuf> {
    let text = text.trim();
    let unquoted =
        ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    let text = unquoted.unwrap_or(text);
    let address = url::Url::parse(text).ok().filter(|url| url.scheme() == "file");
    match (address.and_then(|url| url.to_file_path().ok()), Path::new(text).strip_prefix("~")) {
        (Some(path), _) => Ok(path),
        (_, Ok(rest)) => Ok(Home::user_dir()?.join(rest)),
        _ => Ok(text.into()),
    }
}
