use std::sync::Arc;

use reins_formats::sheet::Options;
use reins_policy::Tier;
use reins_tool::{
    Prepared, Summary, Tool, ToolError, counted, off_thread, refuse, shorten, words_of,
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::prepared;
use crate::{Store, files};

const MAX_NAME_CHARS: usize = 60;

pub(super) struct Load(pub Arc<Store>);

#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// A data file, as duckdb_tables names it.
    name: String,
    /// The table to make or replace. The default is named after the file.
    table: Option<String>,
    #[serde(flatten)]
    options: Options,
}

impl Tool for Load {
    type Args = Args;
    const NAME: &'static str = "duckdb.load";
    const TITLE: &'static str = "Load a data file";
    const DESCRIPTION: &'static str = "Loads a data file as a table for SQL. It finds the separator, encoding, header and formats, and notes what it did.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Read;

    async fn prepare(&self, Args { name, table, options }: Args) -> Result<Prepared, ToolError> {
        let workspace = self.0.workspace.clone();
        let file = off_thread(move || files::named(&workspace, &name)).await?;
        let table = table.unwrap_or_else(|| table_for(&file.real));
        if !(1..=MAX_NAME_CHARS).contains(&table.chars().count())
            || !table.chars().all(|c| c.is_alphanumeric() || c == '_')
        {
            refuse!("A table's name has 1 to {MAX_NAME_CHARS} letters, digits and underscores.");
        }
        prepared(
            Summary::new(["Load", "Loaded"], format!("{} as {table}", file.name)),
            &self.0,
            async move |store| {
                let replaced = store
                    .tables()
                    .into_iter()
                    .find(|old| old.table.eq_ignore_ascii_case(&table) && old.file != file.name);
                let loaded = store.load(&file, &table, &options).await?;
                let replaced =
                    replaced.map(|old| format!("It replaces the table from {}.", old.file));
                let notes: String = replaced
                    .iter()
                    .chain(&loaded.notes)
                    .take(30)
                    .map(|note| format!("\nNote: {note}"))
                    .collect();
                Ok(format!(
                    "The table {table} has {}.\nColumns: {}{notes}",
                    counted(loaded.rows as usize, "row"),
                    shorten(&loaded.columns, 6000)
                ))
            },
        )
    }
}

fn table_for(path: &std::path::Path) -> String {
    let name: String = words_of(&path.file_stem().unwrap_or_default().to_string_lossy())
        .join("_")
        .chars()
        .take(MAX_NAME_CHARS - 2)
        .collect();
    if name.starts_with(char::is_alphabetic) { name } else { format!("t_{name}") }
}
