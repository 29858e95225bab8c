use std::sync::Arc;

use reins_policy::Tier;
use reins_tool::{Prepared, Summary, Tool, refuse};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{held, with_held};
use crate::{Button, Computer, Result, aim::Target, input::Gesture};

pub(super) struct Click(pub Arc<Computer>);

#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    #[serde(flatten)]
    target: Target,
    #[serde(default)]
    button: Button,
    /// 1 to 3.
    clicks: Option<u8>,
    /// Modifiers, such as Ctrl+Shift.
    hold: Option<String>,
}

impl Tool for Click {
    type Args = Args;
    const NAME: &'static str = "computer.click";
    const TITLE: &'static str = "Click on the desktop";
    const DESCRIPTION: &'static str = "Clicks in a desktop app, at x, y of the latest screenshot or on a ref. Every action returns a new screenshot.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Desktop;

    async fn prepare(&self, args: Args) -> Result<Prepared> {
        self.0
            .off_thread(move |computer| {
                let button = args.button;
                let clicks = args.clicks.unwrap_or(1);
                let hold = held(args.hold.as_deref())?;
                let verb = match (button, clicks) {
                    (_, 0 | 4..) => refuse!("`clicks` is 1, 2 or 3."),
                    (Button::Right, _) => ["Right-click", "Right-clicked"],
                    (Button::Middle, _) => ["Middle-click", "Middle-clicked"],
                    (_, 1) => ["Click", "Clicked"],
                    (_, 2) => ["Double-click", "Double-clicked"],
                    (_, 3) => ["Triple-click", "Triple-clicked"],
                };
                let aim = computer.aim(&args.target)?;
                let summary = with_held(Summary::new(verb, &aim.label), &hold);
                computer.act(vec![aim], Gesture::Click { button, clicks, hold }, summary)
            })
            .await
    }
}
