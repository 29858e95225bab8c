use async_trait::async_trait;
use reins_policy::{Facts, Tier};
use reins_tool::{Permit, Prepared, Summary, Tool, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Browser, Mode, Result, locked,
    page::Emulated,
    rung::{Choice, Plan},
    step::errand,
};

pub(super) struct Session(pub Browser);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    mode: Option<Mode>,
    /// A name under which an isolated browser keeps its cookies. Empty for none.
    profile: Option<String>,
    viewport: Option<Emulated>,
}

#[async_trait]
impl Tool for Session {
    type Args = Args;
    const NAME: &'static str = "browser.session";
    const TITLE: &'static str = "Choose the browser";
    const DESCRIPTION: &'static str = "Switches browser, lightest first: isolated headless or headed, the user's cdp endpoint, or their own signed-in chrome. Open pages do not come along.";

    fn tier(_: &Args) -> Tier {
        Tier::Navigation
    }

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        let (browser, settings) = (self.0.clone(), self.0.surroundings.settings()?);
        let viewport = args.viewport.map(Emulated::checked).transpose()?;
        let mut choice = browser.surroundings.choice(&settings);
        choice.mode = args.mode.unwrap_or(choice.mode);
        match args.profile.as_deref().map(str::trim) {
            None => {}
            Some("") => choice.profile = None,
            Some(_) if matches!(choice.mode, Mode::Chrome | Mode::Cdp) => {
                return Err(ToolError::refused(
                    "A `profile` is for the headless and headed modes. Give one of them as `mode`.",
                ));
            }
            Some(name) => {
                choice.profile = Some(name.parse().map_err(|cause| {
                    ToolError::refused(format!("That `profile` cannot be used: {cause}."))
                })?)
            }
        }
        let plan = browser.plan(choice.rung(&settings)?)?;
        let mut summary = plan.summary(Summary::new(["Use", "Used"], plan.rung.to_string()));
        if let Some(viewport) = viewport {
            summary = summary.detail("Viewport", viewport.to_string());
        }
        Ok(errand(plan.facts(Facts::new(Tier::Navigation)), summary, move |permit| {
            switch(browser, plan, choice, viewport, permit)
        }))
    }
}

async fn switch(
    browser: Browser,
    plan: Plan,
    choice: Choice,
    viewport: Option<Emulated>,
    permit: Permit,
) -> Result<String> {
    let is_same = browser.connected_to(&plan.rung).is_some();
    if !is_same && plan.rung.is_isolated() && browser.current().is_some() {
        permit.begin_effect();
    }
    let driver = browser.started(&plan).await?;
    *locked(&browser.surroundings.choice) = Some(choice);
    let mut lines = vec![format!(
        "Using {} ({}).",
        plan.rung.to_string().replace("your", "the user's"),
        driver.product().await?
    )];
    if plan.rung.is_isolated() && cfg!(target_os = "linux") {
        lines.push(format!(
            "It runs {} bubblewrap.",
            if driver.in_bubblewrap { "inside" } else { "without" }
        ));
    }
    if let Some(viewport) = viewport {
        *locked(&browser.surroundings.viewport) = Some(viewport);
        let resized: Vec<_> = driver
            .state()
            .tabs
            .values()
            .filter(|tab| !tab.borrowed)
            .map(|tab| driver.cdp.send(&tab.session, viewport.command()))
            .collect();
        // A tab with a dialog open takes the size once that is answered.
        let _ =
            tokio::time::timeout(super::DEFAULT_TIMEOUT, futures_util::future::join_all(resized))
                .await;
        lines.push(format!("The viewport is {viewport}."));
    }
    if !is_same {
        lines.push("No page is open yet. Open one with browser_navigate.".into());
    }
    Ok(lines.join("\n"))
}
