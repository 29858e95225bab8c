//! Named profiles, in which an isolated browser stays signed in.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
};

use reins_policy::Site;
use reins_protocol::ProfileView;
use reins_tool::{ToolError, refuse};

use crate::{BrowserPool, ProfileName, Result, connect::snap_folder, pool::unusable};

/// It keeps a name such as `con` from meaning a device on Windows.
const SUFFIX: &str = "-profile";

impl BrowserPool {
    /// `within` is for a browser that cannot use Reins's own folder.
    fn folder_of(&self, name: &ProfileName, within: Option<&Path>) -> PathBuf {
        within.unwrap_or(&self.folder).join("profiles").join(format!("{name}{SUFFIX}"))
    }

    /// A line for each site that the user has opened to sign in.
    fn sites_file(&self, name: &ProfileName) -> PathBuf {
        self.folder_of(name, None).join("reins-sites.txt")
    }

    pub(crate) async fn take_profile(
        &self,
        name: &ProfileName,
        within: Option<&Path>,
    ) -> Result<(PathBuf, File)> {
        let lock = self.lock_profile(name).await?;
        // The first is made in any case, since the profiles are listed from there.
        for folder in [self.folder_of(name, None), self.folder_of(name, within)] {
            reins_host::private_folder(&folder).map_err(|error| unusable(&folder, &error))?;
        }
        Ok((self.folder_of(name, within), lock))
    }

    pub fn has_profile(&self, name: &ProfileName) -> bool {
        self.folder_of(name, None).is_dir()
    }

    pub fn profiles(&self) -> Vec<ProfileView> {
        let entries = fs::read_dir(self.folder.join("profiles")).into_iter().flatten().flatten();
        let names: BTreeSet<String> = entries
            .filter_map(|entry| Some(entry.file_name().to_str()?.strip_suffix(SUFFIX)?.to_owned()))
            .collect();
        let view = |name: ProfileName| ProfileView {
            sites: self.sites_of(&name).into_iter().collect(),
            name: name.to_string(),
        };
        names.iter().filter_map(|name| name.parse().ok()).map(view).collect()
    }

    fn sites_of(&self, name: &ProfileName) -> BTreeSet<String> {
        let text = fs::read_to_string(self.sites_file(name)).unwrap_or_default();
        text.lines().map(String::from).collect()
    }

    pub(crate) fn note_sign_in(&self, name: &ProfileName, site: &Site) {
        if self.sites_of(name).contains(&site.to_string()) {
            return;
        }
        let file = File::options().create(true).append(true).open(self.sites_file(name));
        if let Err(error) = file.and_then(|mut file| writeln!(file, "{site}")) {
            tracing::warn!(%error, "a profile's site was not noted");
        }
    }

    /// `program` is the isolated browser's.
    pub async fn forget_profile(
        &self,
        name: &ProfileName,
        program: Option<&Path>,
    ) -> Result<(), ToolError> {
        if !self.has_profile(name) {
            refuse!("There is no profile “{name}”.");
        }
        let _lock = self.lock_profile(name).await?;
        let within = program.and_then(snap_folder);
        for folder in [self.folder_of(name, within.as_deref()), self.folder_of(name, None)] {
            match tokio::fs::remove_dir_all(&folder).await {
                Err(error) if error.kind() != ErrorKind::NotFound => {
                    return Err(unusable(&folder, &error).into());
                }
                _ => {}
            }
        }
        Ok(())
    }
}
