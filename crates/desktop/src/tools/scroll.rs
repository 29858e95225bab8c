use std::sync::Arc;

use reins_policy::Tier;
use reins_tool::{Prepared, Summary, Tool, refuse};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Computer, Result, aim::Target, input::Gesture};

const MAX_STEPS: u32 = 100;

pub(super) struct Scroll(pub Arc<Computer>);

#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    #[serde(flatten)]
    target: Target,
    /// Wheel steps to the right.
    #[serde(default)]
    dx: i32,
    /// Wheel steps down, of about three lines each.
    #[serde(default)]
    dy: i32,
}

impl Tool for Scroll {
    type Args = Args;
    const NAME: &'static str = "computer.scroll";
    const TITLE: &'static str = "Scroll on the desktop";
    const DESCRIPTION: &'static str = "Turns the mouse wheel over a point of a desktop app.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Desktop;

    async fn prepare(&self, args: Args) -> Result<Prepared> {
        self.0.off_thread(move |computer| {
let Args { target, dx, dy } = args;
if !(1..=MAX_STEPS).contains(&dx.unsigned_abs().max(dy.unsigned_abs())) {
    refuse!("Give `dx` or `dy` in wheel steps, not pixels: {MAX_STEPS} at most, and negative for left or up.");
}
let ways = [(dy, "down", "up"), (dx, "right", "left")].into_iter().filter(|(steps, ..)| *steps != 0);
let ways: Vec<String> = ways.map(|(steps, on, back)| format!("{} {}", if steps > 0 { on } else { back }, steps.abs())).collect();
let aim = computer.aim(&target)?;
let summary = Summary::new(["Scroll", "Scrolled"], format!("{} over {}", ways.join(" and "), aim.label));
computer.act(vec![aim], Gesture::Scroll { dx, dy }, summary)
        }).await
    }
}
