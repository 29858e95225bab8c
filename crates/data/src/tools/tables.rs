use std::sync::Arc;

use reins_policy::Tier;
use reins_tool::{Prepared, Summary, Tool, ToolError, counted, off_thread};
use schemars::JsonSchema;
use serde::Deserialize;

use super::prepared;
use crate::{Store, files};

const MOST_FILES: usize = 100;

pub(super) struct Tables(pub Arc<Store>);

#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {}

impl Tool for Tables {
    type Args = Args;
    const NAME: &'static str = "duckdb.tables";
    const TITLE: &'static str = "List the tables and data files";
    const DESCRIPTION: &'static str = "Lists the loaded tables, and the data files that can be loaded: CSV, TSV, JSON, Parquet and Excel spreadsheets.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Read;

    async fn prepare(&self, _: Args) -> Result<Prepared, ToolError> {
        prepared(Summary::new(["List", "Listed"], "the tables and data files"), &self.0, |store| {
            off_thread(move || {
                let tables = store.tables().into_iter().map(|source| {
                    let changed =
                        if store.has_changed(&source) { ", which has changed since" } else { "" };
                    format!(
                        "{}: {} from {}{changed}",
                        source.table,
                        counted(source.rows as usize, "row"),
                        source.file
                    )
                });
                let files = files::list(&store.workspace);
                let listed = files.iter().take(MOST_FILES).map(|file| {
                    format!("{} ({} bytes)", file.name, file.stamp().unwrap_or_default().0)
                });
                let rest = (files.len() > MOST_FILES).then(|| {
                    format!("({} older ones, which local_list shows.)", files.len() - MOST_FILES)
                });
                let or_none = |lines: Vec<String>| {
                    if lines.is_empty() { "none".into() } else { lines.join("\n") }
                };
                Ok(format!(
                    "Tables:\n{}\nData files, newest first:\n{}",
                    or_none(tables.collect()),
                    or_none(listed.chain(rest).collect())
                ))
            })
        })
    }
}
