use reins_policy::{Facts, Tier};
use reins_protocol::BrowserMode;
use reins_tool::{Permit, Prepared, Summary, Tool, ToolError, refuse};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Browser, Result,
    kind::{Choice, JudgedBrowser},
    locked,
    step::errand,
    viewport::Emulated,
};

pub(super) struct Session(pub Browser);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    mode: Option<BrowserMode>,
    /// Keeps an isolated browser's cookies. Empty for none.
    profile: Option<String>,
    viewport: Option<Emulated>,
}

impl Tool for Session {
    type Args = Args;
    const NAME: &'static str = "browser.session";
    const TITLE: &'static str = "Choose the browser";
    const DESCRIPTION: &'static str = "Switches browser: isolated headless or headed, the user's cdp endpoint, or their own signed-in chrome. Pages do not come along.";
    const TIER: Tier = Tier::Navigation;

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        let browser = self.0.clone();
        let settings = self.0.surroundings.settings()?;
        let viewport = args.viewport.map(Emulated::checked).transpose()?;
        let mut choice = browser.surroundings.choice(&settings);
        choice.mode = args.mode.unwrap_or(choice.mode);
        match args.profile.as_deref().map(str::trim) {
            None => {}
            Some("") => choice.profile = None,
            Some(_) if matches!(choice.mode, BrowserMode::Chrome | BrowserMode::Cdp) => {
                refuse!(
                    "A `profile` is for the headless and headed modes. Give one of them as `mode`."
                );
            }
            Some(name) => {
                choice.profile = Some(name.parse().map_err(|cause| {
                    ToolError::refused(format!("That `profile` cannot be used: {cause}."))
                })?)
            }
        }
        let judged = browser.judge(choice.kind(&settings)?)?;
        let mut summary = judged.summary(Summary::new(["Use", "Used"], judged.kind.to_string()));
        if let Some(viewport) = viewport {
            summary = summary.detail("Viewport", viewport.to_string());
        }
        Ok(errand(judged.facts(Facts::new(Tier::Navigation)), summary, move |permit| {
            switch(browser, judged, choice, viewport, permit)
        }))
    }
}

async fn switch(
    browser: Browser,
    judged: JudgedBrowser,
    choice: Choice,
    viewport: Option<Emulated>,
    permit: Permit,
) -> Result<String> {
    let is_same = browser.connected_to(&judged.kind).is_some();
    if !is_same && judged.kind.is_isolated() && browser.current().is_some() {
        permit.begin_effect();
    }
    let driver = browser.started(&judged).await?;
    *locked(&browser.surroundings.choice) = Some(choice);
    let mut lines = vec![format!(
        "Using {} ({}).",
        judged.kind.to_string().replace("your", "the user's"),
        driver.product().await?
    )];
    if judged.kind.is_isolated() && cfg!(target_os = "linux") {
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
        lines.push("No page is open yet.".into());
    }
    Ok(lines.join("\n"))
}
