use reins_policy::Tier;
use reins_tool::{Prepared, Tool, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Files,
    tidy::{self, Chore, Group},
};

pub(crate) struct Trash(pub Files);

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// Files or folders.
    path: Vec<String>,
}

impl Tool for Trash {
    type Args = Args;
    const NAME: &'static str = "local.trash";
    const TITLE: &'static str = "Put files in the trash";
    const DESCRIPTION: &'static str = "Deletes or removes files and folders, by putting them in the workspace's trash. The user can undo it.";
    const TIER: Tier = Tier::Edit;

    async fn prepare(&self, Args { path }: Args) -> Result<Prepared, ToolError> {
        tidy::prepare(&self.0, Chore::Trash, vec![Group { from: path, to: String::new() }]).await
    }
}
