use reins_policy::Tier;
use reins_tool::{Prepared, Tool, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Files, change};

pub(crate) struct Write(pub Files);

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    path: String,
    content: String,
}

impl Tool for Write {
    type Args = Args;
    const NAME: &'static str = "local.write";
    const TITLE: &'static str = "Write a file";
    const DESCRIPTION: &'static str =
        "Creates a text file in the workspace, with its folders, or replaces all of its text.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Edit;

    async fn prepare(&self, Args { path, content }: Args) -> Result<Prepared, ToolError> {
        change::prepare(&self.0, path, |_, _| Ok(content)).await
    }
}
