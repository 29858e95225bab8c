use chromiumoxide::cdp::browser_protocol::performance;
use reins_policy::Tier;
use reins_tool::{Prepared, Summary, Tool, ToolError};

use super::{DEFAULT_TIMEOUT, NoArgs};
use crate::{Browser, Result, step::Step};

pub(super) struct Metrics(pub Browser);

impl Tool for Metrics {
    type Args = NoArgs;
    const NAME: &'static str = "browser.metrics";
    const TITLE: &'static str = "Read the page's counters";
    const DESCRIPTION: &'static str = "Counts the page's nodes, listeners, memory and requests.";
    const TIER: Tier = Tier::Command;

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
        let call = self.0.tab_call(DEFAULT_TIMEOUT).await?;
        Ok(Step::on_page(
            call,
            Tier::Command,
            Summary::new(["Read", "Read"], "the page's counters"),
        )
        .await?
        .run(|call| async move {
            call.send_to_tab(performance::EnableParams::default()).await?;
            let reply = call.send_to_tab(performance::GetMetricsParams::default()).await?;
            call.send_to_tab(performance::DisableParams::default()).await?;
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
                call.with_tab(|tab| tab.traffic.of_this_page().count())?
            ));
            lines.push(format!("Tabs: {}", call.driver.state().tabs.len()));
            Ok(lines.join("\n"))
        }))
    }
}
