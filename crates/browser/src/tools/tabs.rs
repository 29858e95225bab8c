use async_trait::async_trait;
use reins_policy::{Facts, Tier};
use reins_tool::{Prepared, Summary, Tool, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Common, listing, navigate};
use crate::{
    Browser, Fault, Result, Visit,
    names::number_in,
    step::{Step, errand},
};

pub(super) struct Tabs(pub Browser);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    action: Kind,
    tab: Option<String>,
    url: Option<String>,
    #[serde(flatten)]
    common: Common,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    List,
    Open,
    Select,
    Close,
}

#[async_trait]
impl Tool for Tabs {
    type Args = Args;
    const NAME: &'static str = "browser.tabs";
    const TITLE: &'static str = "Manage tabs";
    const DESCRIPTION: &'static str = "Lists, opens (url), selects or closes tabs (tab, such as t2). The other tools act on the selected tab.";

    fn tier(args: &Args) -> Tier {
        if args.action == Kind::List { Tier::Command } else { Tier::Control }
    }

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        match args.action {
            Kind::List => {
                let browser = self.0.clone();
                let facts = Facts {
                    users_chrome: browser.surroundings.is_users_chrome()?,
                    ..Facts::new(Tier::Command)
                };
                return Ok(errand(
                    facts,
                    Summary::new(["List", "Listed"], "the tabs"),
                    |_| async move { Ok(list(&browser).await) },
                ));
            }
            Kind::Open => {
                let url = args.url.ok_or_else(|| ToolError::refused("Give the `url` to open."))?;
                return Ok(navigate::open(&self.0, &url, Tier::Control, args.common)?);
            }
            Kind::Select | Kind::Close => {}
        }
        let driver = self.0.running().await?;
        let name = args.tab.ok_or_else(|| {
            ToolError::refused("Give `tab`, such as t2. The `list` action shows them.")
        })?;
        let number = number_in(&name, 't')
            .filter(|number| driver.state().tabs.contains_key(number))
            .ok_or_else(|| {
                ToolError::refused(format!(
                    "Reins has no tab {}. The `list` action shows the ones that it opened.",
                    reins_tool::shorten(&name, 20)
                ))
            })?;
        let visit = Visit::new(driver, number, args.common.timeout.get());
        let (site, title) = visit.with_tab(|tab| {
            (tab.site(&tab.target), format!("the tab “{}”", reins_tool::shorten(&tab.title, 60)))
        })?;
        if args.action == Kind::Close {
            let browser = self.0.clone();
            return Ok(Step::new(
                visit,
                Tier::Control,
                site,
                Summary::new(["Close", "Closed"], title),
            )
            .run(move |visit| async move {
                visit.begin_effect();
                visit.driver.close_tab(number).await?;
                Ok(format!("Closed tab t{number}.\n{}", list(&browser).await))
            }));
        }
        let step = Step::new(
            visit,
            Tier::Control,
            site,
            Summary::new(["Switch to", "Switched to"], title),
        );
        Ok(step.with_screenshot(args.common.screenshot).run(move |visit| async move {
            visit.driver.select_tab(number)?;
            visit.with_tab(|tab| tab.shown.clear())?;
            let loaded = visit.wait_for_load().await.map(|_| Vec::new());
            visit.report(format!("Selected tab t{number}."), loaded).await
        }))
    }
}

async fn list(browser: &Browser) -> String {
    let Ok(driver) = browser.running().await else { return Fault::NoPage.to_string() };
    let mut state = driver.state();
    if state.lost {
        return Fault::Disconnected.to_string();
    }
    let current = state.current;
    let lines = state.tabs.values_mut().map(|tab| {
        tab.untold = false;
        driver.tab_line(tab) + if Some(tab.number) == current { " (selected)" } else { "" }
    });
    listing(lines.collect(), &Fault::NoPage.to_string())
}
