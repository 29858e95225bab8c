use std::time::Duration;

use futures_util::future::join_all;
use reins_page::{Done, Pending, Report};
use reins_policy::Tier;
use reins_tool::{Prepared, Summary, Tool, ToolError, refuse};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::time::Instant;

use super::Timeout;
use crate::{Browser, Fault, Result, TabCall, names::Handle, page::Target, step::Step};

pub(super) struct WaitFor(pub Browser);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    #[serde(flatten)]
    target: Target,
    text: Option<String>,
    state: Option<ElementState>,
    value: Option<String>,
    url: Option<String>,
    #[serde(default)]
    navigation: bool,
    /// For a routine: until this site has answered every request that may change it.
    #[schemars(skip)]
    answered_by: Option<String>,
    /// For a routine: and every other request that an action caused.
    #[serde(default)]
    #[schemars(skip)]
    all_requests: bool,
    /// For a routine: until the page announces something, or a write ends.
    #[serde(default)]
    #[schemars(skip)]
    news: bool,
    #[serde(flatten)]
    timeout: Timeout,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum ElementState {
    Visible,
    Hidden,
    Enabled,
    Disabled,
    Checked,
    Unchecked,
}

impl Tool for WaitFor {
    type Args = Args;
    const NAME: &'static str = "browser.wait_for";
    const TITLE: &'static str = "Wait for the page";
    const DESCRIPTION: &'static str = "Waits for text, an element's state or value, a URL part or a navigation, up to timeoutMs (5000).";
    const TIER: Tier = Tier::Command;

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        let call = self.0.tab_call(args.timeout.get()).await?;
        if args.target.is_sought() {
            let element = call.require(&args.target).await?;
            let summary =
                Summary::new(["Look", "Looked"], format!("for {}", element.target.label()));
            let step = Step::on(call, Tier::Command, Some(&element), summary).await?;
            let found = Report { done: vec![Done::Waited { found: true }], ..Report::default() };
            return Ok(step.run(|_| async { Ok(found) }));
        }
        let (reference, selector) = args.target.parts();
        if reference.is_none()
            && selector.is_none()
            && args.target.named().is_none()
            && args.text.is_none()
            && args.url.is_none()
            && !args.navigation
            && args.answered_by.is_none()
            && !args.news
        {
            refuse!(
                "Say what to wait for: `text`, `ref`, `name`, `selector`, `url` or `navigation`."
            );
        }
        if selector.is_some() {
            call.refuse_if_strict("selectors")?;
        }
        args.target.named().map(|named| call.check_named(&named)).transpose()?;
        let element = reference.map(|reference| call.by_ref(reference)).transpose()?;
        let site = call.with_tab(|tab| {
            element
                .as_ref()
                .and_then(|element| tab.site(&element.document.frame))
                .or(tab.site(&tab.target))
        })?;
        let what = args.text.as_ref().map_or("for the page".into(), |text| {
            format!("for “{}”", reins_tool::shorten(text, 60))
        });
        Ok(Step::new(call, Tier::Command, site, Summary::new(["Wait", "Waited"], what)).run(
            |call| async move {
                let found = wait(&call, &args, element.as_ref()).await;
                let done = vec![Done::Waited { found: matches!(found, Ok(true)) }];
                let settled = match found {
                    // The page has yet to show what the answer brought.
                    Ok(true) if args.answered_by.is_some() => match call.cause() {
                        Ok(cause) => call.settle(&cause).await,
                        Err(fault) => Err(fault),
                    },
                    Ok(_) if args.news => call.with_tab(|tab| {
                        let unanswered = tab.traffic.unanswered("");
                        unanswered.map(|request| Pending::Request(request.tell())).collect()
                    }),
                    Ok(_) => call.wait_for_load().await.map(|_| Vec::new()),
                    Err(fault @ Fault::Dialog(_)) => Err(fault),
                    Err(fault) => return Err(fault),
                };
                call.tell(done, call.with_changes(settled).await).await
            },
        ))
    }
}

async fn wait(call: &TabCall, args: &Args, element: Option<&Handle>) -> Result<bool> {
    const INTERVAL: Duration = Duration::from_millis(50);
    let (shown_url, navigations) = call.with_tab(|tab| (tab.shown_url.clone(), tab.load.count))?;
    loop {
        let at_address = call.usable_tab(&mut call.driver.state()).map(|tab| {
            // One that came between the last result and this call counts too.
            let is_unseen = tab
                .main_document()
                .is_some_and(|main| tab.shown.get(&main.frame) != Some(&main.serial));
            let navigated = is_unseen || tab.load.count > navigations || tab.url() != shown_url;
            !tab.load.provisional
                && args.answered_by.as_ref().is_none_or(|site| {
                    tab.traffic.unanswered(site).all(|it| it.method == "GET" && !args.all_requests)
                })
                && (!args.news || navigated || tab.signals.has_news() || tab.traffic.has_news())
                && (navigated || !args.navigation)
                && args.url.as_ref().is_none_or(|part| tab.url().contains(part))
        })?;
        match at_address {
            true if holds(call, args, element).await.or_else(|fault| {
                if matches!(fault, Fault::Navigating) { Ok(false) } else { Err(fault) }
            })? =>
            {
                return Ok(true);
            }
            _ if call.remaining().is_zero() => return Ok(false),
            _ => tokio::time::sleep_until(call.deadline.min(Instant::now() + INTERVAL)).await,
        }
    }
}

async fn holds(call: &TabCall, args: &Args, element: Option<&Handle>) -> Result<bool> {
    let selector = args.target.parts().1;
    let is_absence = args.state == Some(ElementState::Hidden);
    let mut only = None;
    if let Some(named) = args.target.named() {
        call.showable_page().await?;
        let matches = match call.matches_of(&named).await {
            Err(Fault::Gone) => return Ok(false),
            matches => matches?,
        };
        let is_presence = args.state.is_none_or(|state| state == ElementState::Visible)
            && args.text.is_none()
            && args.value.is_none();
        if matches.count == 0 || is_absence || is_presence {
            return Ok((matches.count == 0) == is_absence);
        }
        only = Some(call.the_only(&matches, named)?);
    }
    let element = element.or(only.as_ref());
    if element.is_none() && selector.is_none() && args.text.is_none() {
        return Ok(true);
    }
    if element.is_none() {
        call.showable_page().await?;
    }
    let mut documents = match element {
        Some(element) => {
            if call.with_tab(|tab| tab.holds(&element.document))? {
                call.admit(&element.document.frame).await?;
            }
            vec![element.document.clone()]
        }
        None => call.admitted_documents().await?,
    };
    documents.retain(|document| element.is_some() || call.may_show_frame(document));
    let condition = json!({ "id": element.map(|element| element.id), "selector": selector, "text": args.text, "state": args.state, "value": args.value });
    let answers =
        join_all(documents.iter().map(|document| call.ask::<bool>(document, "holds", &condition)))
            .await;
    let answers = answers.into_iter().map(|answer| match answer {
        Err(Fault::Gone) if is_absence || element.is_none() => Ok(is_absence),
        answer => answer,
    });
    let answers = answers.collect::<Result<Vec<bool>>>()?;
    Ok(if is_absence { !answers.contains(&false) } else { answers.contains(&true) })
}
