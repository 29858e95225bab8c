//! A workspace, with the config as it stands there.

use std::{path::Path, sync::Arc};

use reins_host::{Home, Result, Workspace};

use crate::{ConfigStore, ModelChoice};

pub struct Workplace {
    pub workspace: Workspace,
    pub config: ConfigStore,
}

impl Workplace {
    pub fn open(home: &Home, folder: &Path) -> Result<Arc<Self>> {
        let workspace = Workspace::open(folder)?.apart_from(home);
        let config = ConfigStore::new(home.config_file(), workspace.root());
        Ok(Arc::new(Self { workspace, config }))
    }

    pub fn model(&self) -> Result<ModelChoice> {
        self.config.current()?.model_in_force()
    }

    pub fn path(&self) -> String {
        self.workspace.root().to_string_lossy().into()
    }

    pub fn name(&self) -> String {
        let name = self.workspace.root().file_name();
        name.map_or_else(|| self.path(), |name| name.to_string_lossy().into())
    }
}
