use std::sync::Arc;

use reins_policy::Tier;
use reins_tool::{Prepared, Summary, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Computer, Result, aim::Target, input::Gesture};

pub(super) struct Move(pub Arc<Computer>);

#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    #[serde(flatten)]
    target: Target,
}

impl Tool for Move {
    type Args = Args;
    const NAME: &'static str = "computer.move";
    const TITLE: &'static str = "Move the pointer";
    const DESCRIPTION: &'static str = "Moves the mouse pointer on the desktop, to hover.";
    const TIER: Tier = Tier::Desktop;

    async fn prepare(&self, args: Args) -> Result<Prepared> {
        self.0
            .off_thread(move |computer| {
                let aim = computer.aim(&args.target)?;
                let summary = Summary::new(["Point at", "Pointed at"], &aim.label);
                computer.act(vec![aim], Gesture::Move, summary)
            })
            .await
    }
}
