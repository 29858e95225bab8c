use reins_policy::Tier;
use reins_tool::{Prepared, Summary, Tool, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Timeout;
use crate::{
    Browser, Result,
    page::{Extent, Target},
    step::Step,
};

pub(super) struct Screenshot(pub Browser);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    #[serde(flatten)]
    target: Target,
    #[serde(default)]
    full_page: bool,
    #[serde(flatten)]
    timeout: Timeout,
}

impl Tool for Screenshot {
    type Args = Args;
    const NAME: &'static str = "browser.screenshot";
    const ONLY_PICTURES: bool = true;
    const TITLE: &'static str = "Take a screenshot";
    const DESCRIPTION: &'static str =
        "Takes a picture of the viewport, an element or the full page.";
    const TIER: Tier = Tier::Command;

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        let call = self.0.tab_call(args.timeout.get()).await?;
        let element = call.locate(&args.target).await?;
        let summary = Summary::new(
            ["Take", "Took"],
            format!(
                "a screenshot of {}",
                element.as_ref().map_or("the page".into(), |element| element.target.label())
            ),
        );
        Ok(Step::on(call, Tier::Command, element.as_ref(), summary).await?.run(
            move |call| async move {
                let whole = if args.full_page { Extent::Page } else { Extent::Viewport };
                call.screenshot(element.as_ref().map_or(whole, Extent::Element)).await
            },
        ))
    }
}
