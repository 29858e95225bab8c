use chromiumoxide::cdp::browser_protocol::browser::CancelDownloadParams;
use reins_page::{Act, Click, Done, Observation, Progress, Report, Trouble};
use reins_policy::Tier;
use reins_tool::{Prepared, Summary, Tool, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Common;
use crate::{
    Browser, Fault, Result, TabCall,
    act::failed_afterwards,
    names::number_in,
    page::{Element, Target},
    state::{Download, State},
    step::Step,
};

pub(super) struct Downloads(pub Browser);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    action: Kind,
    id: Option<String>,
    #[serde(flatten)]
    target: Target,
    #[serde(flatten)]
    common: Common,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Capture,
    List,
    Wait,
    Cancel,
}

impl Tool for Downloads {
    type Args = Args;
    const NAME: &'static str = "browser.downloads";
    const TITLE: &'static str = "Manage downloads";
    const DESCRIPTION: &'static str = "Downloads land in the workspace's downloads/. capture clicks a target and waits for its file; list, wait and cancel take an id such as d1.";
    const TIER: Tier = Tier::Control;

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        let call = self.0.tab_call(args.common.timeout.get()).await?;
        let site = call.with_tab(|tab| tab.site(&tab.target)).ok().flatten();
        let named = args
            .id
            .as_deref()
            .filter(|id| !id.is_empty())
            .map(|id| index_of(&call, id))
            .transpose()?;
        let step = |verb, object| {
            Step::new(call.clone(), Tier::Control, site.clone(), Summary::new(verb, object))
        };
        Ok(match args.action {
            Kind::List => step(["List", "Listed"], "the downloads")
                .run(|call| async move { Ok(list(&call, |_| true)) }),
            Kind::Wait => step(["Wait", "Waited"], "for a download").run(move |call| async move {
                let first = call
                    .driver
                    .state()
                    .downloads
                    .iter()
                    .position(|download| download.is_running() || !download.told);
                let known = call.driver.state().downloads.len();
                let awaited = named.or(first).unwrap_or(known.saturating_sub(1));
                wait(&call, awaited).await;
                let report =
                    list(&call, |download| named.is_none_or(|index| download.number == index + 1));
                let mut listed = report.seen.downloads.iter();
                match listed.any(|own| own.number == awaited + 1 && own.progress.has_failed()) {
                    true => Err(Fault::failed("The download failed.").seeing(report.seen)),
                    false => Ok(report),
                }
            }),
            Kind::Cancel => {
                let index = named.ok_or_else(|| {
                    ToolError::refused("Give the `id` of the download to cancel, such as d1.")
                })?;
                step(["Cancel", "Cancelled"], "a download").run(move |call| cancel(call, index))
            }
            Kind::Capture => {
                let element = call.require(&args.target).await?;
                Step::acting(call, Act::Download, &[&element])?
                    .with_facts(|facts| facts.consequence = element.consequence())
                    .with_screenshot(args.common.screenshot)
                    .run(|call| capture(call, element))
            }
        })
    }
}

async fn capture(call: TabCall, element: Element) -> Result<Report> {
    let cause = call.begin(&element.document)?;
    let earlier = cause.downloads;
    call.click(&element, &Click::default()).await?;
    wait(&call, earlier).await;
    let report = call.conclude(cause, [Done::Clicked(element.mention(), Click::default())]).await?;
    if report.seen.downloads.iter().any(|download| download.number > earlier) {
        return Ok(report);
    }
    let trouble = Trouble::new("No download began.", "If it takes a while, use the `wait` action.");
    Err(failed_afterwards(report, trouble))
}

fn index_of(call: &TabCall, id: &str) -> Result<usize> {
    let number = number_in(id, 'd').and_then(|number| usize::try_from(number).ok());
    let known = number.filter(|number| (1..=call.driver.state().downloads.len()).contains(number));
    known.map(|number| number - 1).ok_or_else(|| {
        Fault::refused("There is no such download.").advise("The `list` action shows their ids.")
    })
}

fn list(call: &TabCall, wanted: impl Fn(&Download) -> bool) -> Report {
    const LISTED: usize = 50;
    let mut state = call.driver.state();
    let latest = state.downloads.iter_mut().rev().filter(|download| wanted(download)).take(LISTED);
    let downloads: Vec<_> = latest.map(Download::tell).collect();
    let notices =
        downloads.is_empty().then(|| "There are no downloads.".into()).into_iter().collect();
    Observation { downloads, notices, ..Observation::default() }.into()
}

/// Waits for the download at `index` to end.
async fn wait(call: &TabCall, index: usize) {
    let ended = |state: &mut State| {
        state.downloads.get(index).is_some_and(|download| !download.is_running()).then_some(())
    };
    let is_stuck = |state: &mut State| {
        if state.tab(call.tab).is_ok_and(|tab| tab.signals.prints) {
            return Some(());
        }
        state
            .usable_tab(call.tab)
            .err()
            .filter(|fault| !matches!(fault, Fault::TabClosed))
            .map(drop)
    };
    call.driver
        .watched
        .until(call.within(std::time::Duration::MAX), |state| {
            ended(state).or_else(|| is_stuck(state))
        })
        .await;
}

async fn cancel(call: TabCall, index: usize) -> Result<Report> {
    let guid = call.driver.state().downloads[index].guid.clone();
    call.begin_effect();
    if call.driver.state().downloads[index].is_running() {
        call.driver.command(CancelDownloadParams::new(guid)).await?;
        wait(&call, index).await;
    }
    let report = list(&call, |download| download.number == index + 1);
    if call.driver.state().downloads[index].progress == Progress::Cancelled {
        Ok(report)
    } else {
        Err(Fault::failed("It was not cancelled.").seeing(report.seen))
    }
}
