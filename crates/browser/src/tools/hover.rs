use reins_page::{Act, Done};
use reins_policy::Tier;
use reins_tool::{Prepared, Tool, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Common;
use crate::{Browser, Result, page::PointTarget, step::Step};

pub(super) struct Hover(pub Browser);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    #[serde(flatten)]
    target: PointTarget,
    #[serde(flatten)]
    common: Common,
}

impl Tool for Hover {
    type Args = Args;
    const NAME: &'static str = "browser.hover";
    const TITLE: &'static str = "Point at an element";
    const DESCRIPTION: &'static str = "Points at an element, to open a menu or tooltip.";
    const TIER: Tier = Tier::Control;

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        let call = self.0.tab_call(args.common.timeout.get()).await?;
        let element = call.require_point(&args.target).await?;
        let step = Step::acting(call, Act::Hover, &[&element])?;
        Ok(step.with_screenshot(args.common.screenshot).run(|call| async move {
            let cause = call.begin(&element.document)?;
            call.hover(&element).await?;
            call.conclude(cause, [Done::Hovered(element.mention())]).await
        }))
    }
}
