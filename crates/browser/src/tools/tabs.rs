use reins_page::{Done, Report};
use reins_policy::{Facts, Tier};
use reins_tool::{Prepared, Summary, Tool, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Common, navigate,
    own_tabs::{list, select},
    users_tabs,
};
use crate::{
    Browser, Result, TabCall,
    names::number_in,
    step::{Step, errand},
};

const USERS_OWN: &str = "That tab is the user's own, and Reins closes only tabs that it opened.";

pub(super) struct Tabs(pub Browser);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    action: Kind,
    tab: Option<String>,
    url: Option<String>,
    /// With list: the user's own tabs too. It asks them.
    #[serde(default)]
    all: bool,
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

impl Tool for Tabs {
    type Args = Args;
    const NAME: &'static str = "browser.tabs";
    const TITLE: &'static str = "Manage tabs";
    const DESCRIPTION: &'static str = "Lists, opens (url), selects or closes tabs (tab, such as t2). Tools act on the selected one.";
    const TIER: Tier = Tier::Control;

    fn tier(args: &Args) -> Tier {
        if args.action == Kind::List { Tier::Command } else { Self::TIER }
    }

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        match args.action {
            Kind::List => {
                let browser = self.0.clone();
                let judged = self.0.judge_usual()?;
                if args.all && !judged.kind.is_isolated() {
                    return Ok(users_tabs::list(browser, judged));
                }
                let facts = Facts {
                    users_chrome: judged.users_chrome,
                    reads_private: judged.kind.has_sign_ins(),
                    ..Facts::new(Tier::Command)
                };
                return Ok(errand(
                    facts,
                    Summary::new(["List", "Listed"], "the tabs"),
                    |_| async move { Ok(Report::from(list(&browser).await)) },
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
        let listed = number_in(&name, 't').and_then(|number| {
            let state = driver.state();
            Some((
                number,
                state.listed.get(&number).filter(|_| !state.tabs.contains_key(&number))?.clone(),
            ))
        });
        match listed {
            Some(_) if args.action == Kind::Close => return Err(ToolError::refused(USERS_OWN)),
            Some((number, target)) => {
                return Ok(users_tabs::borrow(driver, number, target, args.common).await?);
            }
            None => {}
        }
        let number = number_in(&name, 't')
            .filter(|number| driver.state().tabs.contains_key(number))
            .ok_or_else(|| {
                ToolError::refused(format!(
                    "Reins has no tab {}. The `list` action shows the ones that it opened.",
                    reins_tool::shorten(&name, 20)
                ))
            })?;
        let call = TabCall::new(driver, number, args.common.timeout.get());
        let (site, title) = call.with_tab(|tab| {
            (tab.site(&tab.target), format!("the tab “{}”", reins_tool::shorten(&tab.title, 60)))
        })?;
        if args.action == Kind::Close {
            if call.with_tab(|tab| tab.borrowed)? {
                return Err(ToolError::refused(USERS_OWN));
            }
            // Closing is the one thing that may be done to a page that is off limits.
            let is_off_limits = call.with_tab(|tab| call.driver.is_off_limits(tab, &tab.target))?;
            let site = site.filter(|_| !is_off_limits);
            let browser = self.0.clone();
            return Ok(Step::new(
                call,
                Tier::Control,
                site,
                Summary::new(["Close", "Closed"], title),
            )
            .run(move |call| async move {
                call.begin_effect();
                call.driver.close_tab(number).await?;
                Ok(Report { done: vec![Done::ClosedTab(number)], ..list(&browser).await.into() })
            }));
        }
        let step =
            Step::new(call, Tier::Control, site, Summary::new(["Switch to", "Switched to"], title));
        Ok(step
            .with_screenshot(args.common.screenshot)
            .run(|call| async move { select(&call).await }))
    }
}
