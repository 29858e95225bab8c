use std::sync::Arc;

use reins_policy::Tier;
use reins_protocol::ChartKind;
use reins_tool::{Prepared, Summary, Tool, ToolError, counted, refuse, shorten};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{prepared, staleness};
use crate::{Chart, Store};

const USUAL_BINS: u32 = 20;

pub(super) struct Draw(pub Arc<Store>);

#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    kind: ChartKind,
    title: String,
    /// Its rows are the points, in order. At most 2,000, except for a histogram.
    sql: String,
    /// The column along the bottom. A histogram counts its values.
    x: String,
    /// Columns of numbers, one for each series.
    #[serde(default)]
    y: Vec<String>,
    /// About how many bars a histogram has.
    bins: Option<u32>,
    /// Draws it again whenever its data file changes.
    #[serde(default)]
    live: bool,
}

impl Tool for Draw {
    type Args = Args;
    const NAME: &'static str = "duckdb.chart";
    const TITLE: &'static str = "Draw a chart";
    const DESCRIPTION: &'static str = "Draws a chart for the user from a SQL query on the loaded tables: a bar, line, area or scatter plot, or a histogram.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Read;

    async fn prepare(
        &self,
        Args { kind, title, sql, x, y, bins, live }: Args,
    ) -> Result<Prepared, ToolError> {
        let title = shorten(title.trim(), 120);
        let bins = bins.unwrap_or(USUAL_BINS);
        let summary = Summary::new(["Draw", "Drew"], format!("the chart “{title}”"));
        let mut chart = Chart {
            id: String::new(),
            title,
            kind,
            sql,
            x,
            y,
            bins,
            live,
            revision: 0,
            labels: Vec::new(),
            series: Vec::new(),
            error: None,
        };
        prepared(summary, &self.0, async move |store| {
            store.draw(&mut chart).await?;
            if chart.labels.is_empty() && !live {
                refuse!("The query gives no rows, so there is nothing to draw.");
            }
            let points = counted(chart.labels.len(), "point");
            let stale = staleness(&store, &chart.sql);
            Ok(format!(
                "Chart {} has {points}. The user sees it in the data panel.{stale}",
                store.add_chart(chart)?
            ))
        })
    }
}
