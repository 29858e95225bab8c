use std::sync::Arc;

use reins_policy::Tier;
use reins_tool::{Prepared, Summary, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{held, with_held};
use crate::{Computer, Result, aim::Target, input::Gesture};

pub(super) struct Drag(pub Arc<Computer>);

#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    from: Target,
    to: Target,
    /// Modifiers, such as Shift.
    hold: Option<String>,
}

impl Tool for Drag {
    type Args = Args;
    const NAME: &'static str = "computer.drag";
    const TITLE: &'static str = "Drag on the desktop";
    const DESCRIPTION: &'static str =
        "Drags with the mouse on the desktop, from one point to another.";
    const TIER: Tier = Tier::Desktop;

    async fn prepare(&self, args: Args) -> Result<Prepared> {
        self.0
            .off_thread(move |computer| {
                let hold = held(args.hold.as_deref())?;
                let (from, to) = (computer.aim(&args.from)?, computer.aim(&args.to)?);
                let summary = with_held(
                    Summary::new(["Drag", "Dragged"], format!("{} to {}", from.label, to.label)),
                    &hold,
                );
                computer.act(vec![from, to], Gesture::Drag { hold }, summary)
            })
            .await
    }
}
