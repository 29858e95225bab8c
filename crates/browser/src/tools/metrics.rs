use async_trait::async_trait;
use chromiumoxide::cdp::browser_protocol::performance;
use reins_policy::Tier;
use reins_tool::{Prepared, Summary, Tool, ToolError};

use super::{DEFAULT_TIMEOUT, NoArgs};
use crate::{Browser, Result, step::Step};

pub(super) struct Metrics(pub Browser);

#[async_trait]
impl Tool for Metrics {
    type Args = NoArgs;
    const NAME: &'static str = "browser.metrics";
    const TITLE: &'static str = "Read the page's counters";
    const DESCRIPTION: &'static str = "Counts the page's nodes, listeners, memory and requests.";

    fn tier(_: &NoArgs) -> Tier {
        Tier::Command
    }

    async fn prepare(&self, _: NoArgs) -> Result<Prepared, ToolError> {
        const SHOWN: [&str; 7] = [
            "Documents",
            "Frames",
            "Nodes",
            "JSEventListeners",
            "LayoutObjects",
            "JSHeapUsedSize",
            "JSHeapTotalSize",
        ];
        let visit = self.0.visit(DEFAULT_TIMEOUT).await?;
        Ok(Step::on_page(
            visit,
            Tier::Command,
            Summary::new(["Read", "Read"], "the page's counters"),
        )
        .await?
        .run(|visit| async move {
            visit.send_to_tab(performance::EnableParams::default()).await?;
            let reply = visit.send_to_tab(performance::GetMetricsParams::default()).await?;
            visit.send_to_tab(performance::DisableParams::default()).await?;
            let metrics =
                reply["metrics"].as_array().into_iter().flatten().filter_map(|metric| {
                    Some((metric["name"].as_str()?, metric["value"].as_f64()?))
                });
            let mut lines: Vec<String> = metrics
                .filter(|(name, _)| SHOWN.contains(name))
                .map(|(name, value)| format!("{name}: {value}"))
                .collect();
            lines.push(format!(
                "Requests: {}",
                visit.with_tab(|tab| tab.traffic.of_this_page().count())?
            ));
            lines.push(format!("Tabs: {}", visit.driver.state().tabs.len()));
            Ok(lines.join("\n"))
        }))
    }
}
