use std::sync::Arc;

use reins_policy::Tier;
use reins_tool::{Prepared, Summary, Tool, ToolError, counted, shorten};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{as_lines, prepared, staleness};
use crate::{Store, engine::as_table};

const MOST_ROWS: usize = 200;

pub(super) struct Query(pub Arc<Store>);

#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    sql: String,
}

impl Tool for Query {
    type Args = Args;
    const NAME: &'static str = "duckdb.query";
    const TITLE: &'static str = "Query the data";
    const DESCRIPTION: &'static str = "Runs one DuckDB SQL SELECT on the loaded tables, to filter, join, sum or analyse data. It cannot read files or change anything.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Read;

    async fn prepare(&self, Args { sql }: Args) -> Result<Prepared, ToolError> {
        let source = as_table(&sql)?;
        let line = sql.split_whitespace().collect::<Vec<_>>().join(" ");
        prepared(
            Summary::new(["Query", "Queried"], format!("the data: {}", shorten(&line, 80))),
            &self.0,
            async move |store| {
                let rows = store.select(&source, MOST_ROWS + 1).await?;
                let (text, shown) = as_lines(&rows, MOST_ROWS);
                let ending = match shown < rows.rows.len() {
                    true => format!(
                        "These are only the first {shown} rows. Aggregate, or go on with OFFSET."
                    ),
                    false => counted(shown, "row"),
                };
                Ok(format!("{text}\n({ending}){}", staleness(&store, &sql)))
            },
        )
    }
}
