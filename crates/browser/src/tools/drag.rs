use reins_page::{Act, Done};
use reins_policy::{Consequence, Tier};
use reins_tool::{Prepared, Tool, ToolError, refuse};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Common;
use crate::{Browser, Result, page::PointTarget, step::Step};

const MOST_STOPS: usize = 50;

pub(super) struct Drag(pub Browser);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    from: PointTarget,
    #[serde(default)]
    path: Vec<PointTarget>,
    to: PointTarget,
    #[serde(flatten)]
    common: Common,
}

impl Tool for Drag {
    type Args = Args;
    const NAME: &'static str = "browser.drag";
    const TITLE: &'static str = "Drag an element";
    const DESCRIPTION: &'static str = "Drags one target and drops it on another, or draws a line.";
    const TIER: Tier = Tier::Control;

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        if args.path.len() > MOST_STOPS {
            refuse!("A `path` has at most {MOST_STOPS} stops.");
        }
        let call = self.0.tab_call(args.common.timeout.get()).await?;
        let from = call.require_point(&args.from).await?;
        let mut way = Vec::new();
        for stop in &args.path {
            way.push(call.require_point(stop).await?);
        }
        let to = call.require_point(&args.to).await?;
        way.push(to.clone());
        if way.iter().any(|stop| from.document.session != stop.document.session) {
            refuse!(
                "The two targets are in frames of different sites, between which nothing can be dragged."
            );
        }
        let step =
            Step::acting(call, Act::Drag, &[&from].into_iter().chain(&way).collect::<Vec<_>>())?
                .with_facts(|facts| facts.consequence = Consequence::named_by(&to.facts.name));
        Ok(step.with_screenshot(args.common.screenshot).run(|call| async move {
            let cause = call.begin(&from.document)?;
            call.drag(&from, &way).await?;
            call.conclude(cause, [Done::Dragged(from.mention(), to.mention())]).await
        }))
    }
}
