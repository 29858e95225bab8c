use std::sync::Arc;

use reins_policy::Tier;
use reins_tool::{Prepared, Summary, Tool, ToolError, shorten};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{as_lines, prepared, staleness};
use crate::{
    Store,
    engine::{as_table, identifier},
};

const MOST_COLUMNS: usize = 200;
const FIRST_ROWS: usize = 5;

pub(super) struct Describe(pub Arc<Store>);

#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    table: String,
}

impl Tool for Describe {
    type Args = Args;
    const NAME: &'static str = "duckdb.describe";
    const TITLE: &'static str = "Describe a table";
    const DESCRIPTION: &'static str =
        "Gives a table's columns with their types, ranges and share of NULL, and its first rows.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Read;

    async fn prepare(&self, Args { table }: Args) -> Result<Prepared, ToolError> {
        prepared(
            Summary::new(["Describe", "Described"], format!("the table {}", shorten(&table, 60))),
            &self.0,
            async move |store| {
                let name = identifier(&table);
                let summary = "column_name, column_type, min, max, approx_unique, null_percentage";
                let columns = as_table(&format!("SELECT {summary} FROM (SUMMARIZE {name})"))?;
                let rows = as_table(&format!("FROM {name}"))?;
                let (columns, rows) = tokio::try_join!(
                    store.select(&columns, MOST_COLUMNS + 1),
                    store.select(&rows, FIRST_ROWS)
                )?;
                let (mut summary, shown) = as_lines(&columns, MOST_COLUMNS);
                if shown < columns.rows.len() {
                    summary += &format!(
                        "\n(These are only the first {shown} columns. For others, query SUMMARIZE.)"
                    );
                }
                Ok(format!(
                    "{summary}\n\nFirst rows:\n{}{}",
                    as_lines(&rows, FIRST_ROWS).0,
                    staleness(&store, &table)
                ))
            },
        )
    }
}
