use reins_policy::Tier;
use reins_tool::{Prepared, Tool, ToolError};

use crate::{
    Files,
    tidy::{self, Chore, Transfers},
};

pub(crate) struct Copy(pub Files);

impl Tool for Copy {
    type Args = Transfers;
    const NAME: &'static str = "local.copy";
    const TITLE: &'static str = "Copy files";
    const DESCRIPTION: &'static str = "Copies files and folders, as duplicates or a backup. It makes the folders that it needs, and overwrites nothing.";
    const TIER: Tier = Tier::Edit;

    async fn prepare(&self, transfers: Transfers) -> Result<Prepared, ToolError> {
        tidy::prepare(&self.0, Chore::Copy, transfers.groups()).await
    }
}
