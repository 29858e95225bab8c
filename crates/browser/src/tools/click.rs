use async_trait::async_trait;
use reins_policy::Tier;
use reins_tool::{Prepared, Summary, Tool, ToolError, shorten};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Common;
use crate::{Browser, Result, act::Button, page::PointTarget, step::Step};

pub(super) struct Click(pub Browser);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    #[serde(flatten)]
    target: PointTarget,
    #[serde(default)]
    button: Button,
    /// 2 is a double click.
    clicks: Option<u8>,
    #[serde(flatten)]
    common: Common,
}

#[async_trait]
impl Tool for Click {
    type Args = Args;
    const NAME: &'static str = "browser.click";
    const TITLE: &'static str = "Click an element";
    const DESCRIPTION: &'static str = "Clicks a button, link or other element and returns what changed. Target it by ref (best), by a CSS selector with one match, or by x and y on the last screenshot.";
    const CORE: bool = true;

    fn tier(_: &Args) -> Tier {
        Tier::Control
    }

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        let (button, clicks) = (args.button, args.clicks.unwrap_or(1));
        let verb = match (button, clicks) {
            (Button::Left, 1) => ["Click", "Clicked"],
            (Button::Left, 2) => ["Double-click", "Double-clicked"],
            (Button::Left, 3) => ["Triple-click", "Triple-clicked"],
            (Button::Right, 1) => ["Right-click", "Right-clicked"],
            (Button::Middle, 1) => ["Middle-click", "Middle-clicked"],
            _ => {
                return Err(ToolError::refused(
                    "`clicks` must be 1, or with the left button 2 or 3.",
                ));
            }
        };
        let visit = self.0.visit(args.common.timeout.get()).await?;
        let element = visit.require_point(&args.target).await?;
        let mut summary = Summary::new(verb, element.label());
        if let Some(href) = &element.facts.href {
            summary = summary.detail("Leads to", shorten(href, 500));
        }
        let step = Step::on_elements(visit, Tier::Control, &[&element], summary)?
            .with_facts(|facts| facts.consequence = element.consequence());
        Ok(step.with_screenshot(args.common.screenshot).run(move |visit| async move {
            let cause = visit.begin(&element.document)?;
            visit.click(&element, button, clicks).await?;
            visit.conclude(cause, format!("{} {}.", verb[1], element.line())).await
        }))
    }
}
