use chromiumoxide::cdp::browser_protocol::page::GetNavigationHistoryParams;
use reins_page::{Act, Standing};
use reins_policy::{Facts, Place, Tier};
use reins_tool::{Prepared, Summary, Tool, ToolError, parse_url, shorten};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Common;
use crate::{
    Browser, Fault, Result, TabCall,
    act::{Destination, Opening},
    step::{Step, errand},
};

pub(super) struct Navigate(pub Browser);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    url: Option<String>,
    /// In place of url.
    action: Option<History>,
    #[serde(flatten)]
    common: Common,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum History {
    Back,
    Forward,
    Reload,
}

impl Tool for Navigate {
    type Args = Args;
    const NAME: &'static str = "browser.navigate";
    const TITLE: &'static str = "Open a page";
    const DESCRIPTION: &'static str = "Opens a web page, and returns its text and elements.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Navigation;

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        match (args.url.filter(|url| !url.is_empty()), args.action) {
            (Some(url), None) => Ok(open(&self.0, &url, Tier::Navigation, args.common)?),
            (None, Some(action)) => Ok(self.through_history(action, args.common).await?),
            (Some(_), Some(_)) => Err(ToolError::refused(
                "Both `url` and `action` were given. To open the address, call again with only `url`.",
            )),
            (None, None) => Err(ToolError::refused("Give the `url` to open, or an `action`.")),
        }
    }
}

/// At the control tier this is `tabs`, and the page opens in a new tab.
pub(super) fn open(
    browser: &Browser,
    address: &str,
    tier: Tier,
    common: Common,
) -> Result<Prepared> {
    let (url, site) = parse_url(address)?;
    browser.surroundings.admit_unresolved(&url)?;
    let new_tab = tier == Tier::Control;
    let name = shorten(&format!("{}{}", site.short(), url.path().trim_end_matches('/')), 80);
    let summary = Summary::of(Act::Open { address: url.to_string(), name, new_tab }, Vec::new());
    let judged = browser.judge_usual()?;
    let facts = judged.facts(Facts {
        place: Some(Place::Site(site)),
        carries_text: true,
        ..Facts::new(tier)
    });
    let summary = judged.summary(summary);
    let opening = Opening {
        judged,
        url,
        new_tab,
        timeout: common.timeout.get(),
        title: summary.title.clone(),
    };
    let browser = browser.clone();
    Ok(errand(facts, summary, move |permit| async move {
        let (call, mut report) = browser.open(opening, permit).await?;
        if new_tab {
            report
                .seen
                .tabs
                .push(call.with_tab(|tab| call.driver.describe(tab, Standing::Opened))?);
        }
        Ok(call.illustrated(report.into(), common.screenshot).await)
    }))
}

impl Navigate {
    async fn through_history(&self, action: History, common: Common) -> Result<Prepared> {
        let call = self.0.tab_call(common.timeout.get()).await?;
        let (address, posted) = call.with_tab(|tab| (tab.url().to_owned(), tab.posted))?;
        let (to, destination, address) = match action {
            History::Reload if posted => {
                return Err(Fault::refused("This page is the answer to a form, and reloading it would send the form again.").advise("Give a `url`, or go back."));
            }
            History::Reload if call.driver.is_dead(call.tab).await => {
                return open(&self.0, &address, Tier::Navigation, common);
            }
            History::Reload => (reins_page::History::Reload, Destination::Reload, address),
            History::Back => entry(&call, -1, reins_page::History::Back).await?,
            History::Forward => entry(&call, 1, reins_page::History::Forward).await?,
        };
        let (url, site) = parse_url(&address)?;
        let summary =
            Summary::of(Act::Go { to, address: url.to_string(), name: site.short() }, Vec::new());
        let step = Step::new(call, Tier::Navigation, Some(site), summary)
            .with_screenshot(common.screenshot);
        Ok(step.run(|call| async move {
            // A page restored from the browser's cache makes no request to be checked.
            call.driver.surroundings.admit(&url).await?;
            call.go(destination).await
        }))
    }
}

async fn entry(
    call: &TabCall,
    offset: i64,
    to: reins_page::History,
) -> Result<(reins_page::History, Destination, String)> {
    let history = call.send_to_tab(GetNavigationHistoryParams::default()).await?;
    let index =
        history["currentIndex"].as_i64().and_then(|current| usize::try_from(current + offset).ok());
    let entry = index.map(|index| &history["entries"][index]);
    let found = entry.and_then(|entry| {
        Some((entry["id"].as_i64()?, entry["url"].as_str().filter(|url| *url != "about:blank")?))
    });
    let (id, url) = found.ok_or_else(|| {
        Fault::refused("There is no page in that direction in this tab's history.")
            .advise("Give a `url`.")
    })?;
    Ok((to, Destination::HistoryEntry(id), url.into()))
}
