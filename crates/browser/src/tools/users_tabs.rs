//! The part of `browser.tabs` that reaches tabs which Reins did not open. Each step asks.

use std::sync::Arc;

use chromiumoxide::cdp::browser_protocol::target::{GetTargetInfoParams, GetTargetsParams};
use reins_page::{Report, Standing};
use reins_policy::{AlwaysAsk, Facts, Place, Site, Tier};
use reins_tool::{Prepared, Summary, refuse, shorten};
use serde_json::Value;
use url::Url;

use super::{Common, own_tabs};
use crate::{
    Browser, Fault, Result, TabCall,
    driver::Driver,
    kind::JudgedBrowser,
    state::{MAX_TABS, Tab, without_queries},
    step::errand,
};

pub(super) fn list(browser: Browser, judged: JudgedBrowser) -> Prepared {
    let facts = judged.facts(Facts {
        always_ask: Some(AlwaysAsk::UsersOwnTab),
        reads_private: true,
        ..Facts::new(Tier::Command)
    });
    let summary = Summary::new(["List", "Listed"], "your own tabs")
        .detail("The model sees", "The title and address of each, and nothing on them");
    errand(facts, judged.summary(summary), |_| async move {
        let driver = browser.started_as_usual(&judged).await?;
        let targets = driver.command(GetTargetsParams::default()).await?;
        let theirs: Vec<&Value> = targets["targetInfos"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|info| is_on_offer(&driver, info))
            .collect();
        let mut seen = own_tabs::list(&browser).await;
        for info in theirs.iter().take(MAX_TABS) {
            let [target, title, url] =
                ["targetId", "title", "url"].map(|field| info[field].as_str().unwrap_or_default());
            let known = driver
                .state()
                .listed
                .iter()
                .find(|(_, listed)| *listed == target)
                .map(|(number, _)| *number);
            let number = known.unwrap_or_else(|| browser.names().next_tab());
            driver.state().listed.insert(number, target.into());
            let title = shorten(title, 80);
            let address = shorten(&without_queries(url), 200);
            seen.tabs.push(reins_page::Tab { number, title, address, standing: Standing::Users });
        }
        if theirs.len() > MAX_TABS {
            seen.notices.push(format!(
                "And {} more. Ask the user for the address of the one they mean.",
                theirs.len() - MAX_TABS
            ));
        }
        Ok(Report::from(seen))
    })
}

/// A tab that is attached belongs to a session of Reins, or is open in the developer tools.
fn is_on_offer(driver: &Driver, info: &Value) -> bool {
    let surroundings = &driver.surroundings;
    let is_open_to_reins = |(url, site): (Url, Site)| {
        !surroundings.rules.is_blocked(&site) && surroundings.admit_unresolved(&url).is_ok()
    };
    info["type"] == "page"
        && info["attached"] != true
        && address_of(info).is_some_and(is_open_to_reins)
}

fn address_of(info: &Value) -> Option<(Url, Site)> {
    let url: Url = info["url"].as_str()?.parse().ok()?;
    Site::of(&url).map(|site| (url, site))
}

/// The tab's title, address and site.
async fn describe(driver: &Driver, target: &str) -> Result<(String, Url, Site)> {
    let asked =
        driver.command(GetTargetInfoParams { target_id: Some(target.to_owned().into()) }).await;
    let info = asked
        .ok()
        .map(|mut reply| reply["targetInfo"].take())
        .filter(|info| is_on_offer(driver, info));
    let found = info.and_then(|info| {
        address_of(&info)
            .map(|(url, site)| (info["title"].as_str().unwrap_or_default().into(), url, site))
    });
    found.ok_or_else(|| Fault::refused("That tab has been closed, is in use, or shows a page that Reins may not read. List the tabs again."))
}

pub(super) async fn borrow(
    driver: Arc<Driver>,
    number: u64,
    target: String,
    common: Common,
) -> Result<Prepared> {
    driver.check_room()?;
    let (title, url, site) = describe(&driver, &target).await?;
    let facts = Facts {
        place: Some(Place::Site(site.clone())),
        users_chrome: driver.users_chrome,
        reads_private: true,
        always_ask: Some(AlwaysAsk::UsersOwnTab),
        ..Facts::new(Tier::Control)
    };
    let summary = Summary::new(["Use", "Used"], format!("your tab “{}”", shorten(&title, 60)))
        .detail("Address", shorten(url.as_str(), 500));
    let action = summary.title.clone();
    Ok(errand(facts, summary, move |permit| async move {
        if describe(&driver, &target).await?.1 != url {
            refuse!(
                "That tab has gone to another page since it was approved. List the tabs again."
            );
        }
        let tab = Tab { borrowed: true, ..Tab::new(number, &target) };
        if driver.attach(tab, common.timeout.get()).await.is_err() {
            let _ = driver.discard_tab(number).await;
            refuse!(
                "That tab does not answer: it is asleep or frozen. Open its address in a new tab instead."
            );
        }
        let _driving = driver.drive(&action);
        let call = TabCall {
            approved: Some(site),
            permit: Some(permit),
            ..TabCall::new(driver, number, common.timeout.get())
        };
        let report = own_tabs::select(&call).await?;
        Ok(call.illustrated(report.into(), common.screenshot).await)
    }))
}
