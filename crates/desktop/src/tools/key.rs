use std::sync::Arc;

use reins_policy::Tier;
use reins_tool::{Prepared, Summary, Tool, ToolError, refuse};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Chord, Computer, Result, aim::Target, input::Gesture};

pub(super) struct PressKey(pub Arc<Computer>);

#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    #[serde(flatten)]
    target: Target,
    /// Such as Enter, F5 or Ctrl+S.
    key: String,
}

impl Tool for PressKey {
    type Args = Args;
    const NAME: &'static str = "computer.key";
    const TITLE: &'static str = "Press a key on the desktop";
    const DESCRIPTION: &'static str = "Clicks at x, y or a ref in a desktop app, then presses a key. With no target it presses it in the last app used, with no click.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Desktop;

    async fn prepare(&self, args: Args) -> Result<Prepared> {
        self.0
            .off_thread(move |computer| {
                let chord: Chord = args
                    .key
                    .parse()
                    .map_err(|cause| ToolError::refused(format!("In `key`, {cause}.")))?;
                if chord.includes(&(computer.rules)()?.take_back) {
                    refuse!("That is the user's take-back key.");
                }
                let aim = computer.aim_keys(&args.target)?;
                let click = aim
                    .point
                    .map(|_| format!("after a click on {}", aim.label))
                    .unwrap_or_default();
                let summary = Summary::new(["Press", "Pressed"], format!("{chord} {click}"));
                computer.act(vec![aim], Gesture::Press(chord), summary)
            })
            .await
    }
}
