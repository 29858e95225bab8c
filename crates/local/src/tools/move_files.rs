use reins_policy::Tier;
use reins_tool::{Prepared, Tool, ToolError};

use crate::{
    Files,
    tidy::{self, Chore, Transfers},
};

pub(crate) struct Move(pub Files);

impl Tool for Move {
    type Args = Transfers;
    const NAME: &'static str = "local.move";
    const TITLE: &'static str = "Move files";
    const DESCRIPTION: &'static str = "Moves or renames files and folders, to tidy, sort or organise them. It makes the folders that it needs, and overwrites nothing. Do all in one call, which one Undo takes back.";
    const TIER: Tier = Tier::Edit;

    async fn prepare(&self, transfers: Transfers) -> Result<Prepared, ToolError> {
        tidy::prepare(&self.0, Chore::Move, transfers.groups()).await
    }
}
