use std::time::Duration;

use reins_page::{Act, ClickKind, Done};
use reins_policy::Tier;
use reins_tool::{Prepared, Tool, ToolError, refuse};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Common;
use crate::{Browser, Result, act::Modifiers, page::PointTarget, step::Step};

const LONGEST_HOLD_MS: u64 = 8000;

pub(super) struct Click(pub Browser);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    #[serde(flatten)]
    target: PointTarget,
    #[serde(default)]
    button: Button,
    clicks: Option<u8>,
    /// Such as Control.
    #[serde(default)]
    modifiers: Vec<String>,
    #[serde(default)]
    hold_ms: u64,
    #[serde(flatten)]
    common: Common,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Button {
    #[default]
    Left,
    Right,
    Middle,
}

impl Tool for Click {
    type Args = Args;
    const NAME: &'static str = "browser.click";
    const TITLE: &'static str = "Click an element";
    const DESCRIPTION: &'static str = "Clicks an element. Any target is a ref, a whole name (add role, or in: words of its row) or a CSS selector. x, y are on a screenshot.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Control;

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        let kind = match (args.button, args.clicks.unwrap_or(1)) {
            (Button::Left, 1) => ClickKind::Single,
            (Button::Left, 2) => ClickKind::Double,
            (Button::Left, 3) => ClickKind::Triple,
            (Button::Right, 1) => ClickKind::Right,
            (Button::Middle, 1) => ClickKind::Middle,
            _ => {
                refuse!("`clicks` must be 1, or with the left button 2 or 3.");
            }
        };
        let modifiers = Modifiers::named(args.modifiers.iter().map(String::as_str))
            .ok_or(ToolError::refused("`modifiers` are Control, Shift, Alt and Meta."))?;
        if args.hold_ms > LONGEST_HOLD_MS {
            refuse!("`holdMs` is at most {LONGEST_HOLD_MS}.");
        }
        let click = reins_page::Click { kind, modifiers: modifiers.names(), hold_ms: args.hold_ms };
        let call = self
            .0
            .tab_call(args.common.timeout.get() + Duration::from_millis(args.hold_ms))
            .await?;
        let element = call.require_point(&args.target).await?;
        let step = Step::acting(call, Act::Click(click.clone()), &[&element])?
            .sending(element.consequence(), 0)
            .await?;
        Ok(step.with_screenshot(args.common.screenshot).run(move |call| async move {
            let cause = call.begin(&element.document)?;
            call.click(&element, &click).await?;
            call.conclude(cause, [Done::Clicked(element.mention(), click)]).await
        }))
    }
}
