//! One file a tool.

use std::sync::Arc;

use reins_policy::Facts;
use reins_tool::{Output, Prepared, Summary, ToolError, shorten};

use crate::{Store, engine::Rows};

const CELL_CHARS: usize = 200;
const TABLE_CHARS: usize = 12_000;

reins_tool::tools! { Arc<Store>:
    tables::Tables,
    load::Load,
    describe::Describe,
    query::Query,
    chart::Draw,
}

fn prepared<F>(
    summary: Summary,
    store: &Arc<Store>,
    work: impl FnOnce(Arc<Store>) -> F + Send + Sync + 'static,
) -> Result<Prepared, ToolError>
where
    F: Future<Output = Result<String, ToolError>> + Send + 'static,
{
    let facts = Facts::private_read();
    let store = store.clone();
    Ok(Prepared::simple(facts, summary, |_| async move { work(store).await.map(Output::from) }))
}

/// A line a row, and how many rows fitted.
fn as_lines(Rows { columns, rows }: &Rows, most: usize) -> (String, usize) {
    let cell = |cell: &Option<String>| {
        let text = cell
            .as_deref()
            .map_or("NULL".into(), |text| reins_host::redact::tokens(&without_noise(text)));
        shorten(&text, CELL_CHARS).replace('|', "\\|").replace(['\r', '\n'], "\\n")
    };
    let mut text = shorten(&columns.join(" | "), TABLE_CHARS / 2);
    let mut shown = 0;
    for line in
        rows.iter().take(most).map(|row| row.iter().map(cell).collect::<Vec<_>>().join(" | "))
    {
        if text.len() + line.len() > TABLE_CHARS && shown > 0 {
            break;
        }
        text.extend(["\n", &shorten(&line, TABLE_CHARS)]);
        shown += 1;
    }
    (text, shown)
}

/// 0.1 + 0.2 is shown as 0.3, which is also all that a double can vouch for.
fn without_noise(text: &str) -> String {
    let is_noisy = text.len() > 16
        && text.split_once('.').is_some_and(|(whole, fraction)| {
            whole.len() < 13 && ["0000", "9999"].iter().any(|run| fraction.contains(run))
        });
    let rounded = text
        .parse::<f64>()
        .ok()
        .filter(|number| is_noisy && number.to_string() == text)
        .and_then(|number| format!("{number:.13e}").parse::<f64>().ok());
    rounded.map_or(text.into(), |number| number.to_string())
}

/// An answer from a table whose file has changed would pass for the file's.
fn staleness(store: &Store, sql: &str) -> String {
    let stale =
        store.tables().into_iter().filter(|source| source.is_in(sql) && store.has_changed(source));
    stale
        .map(|source| {
            format!(
                "\n({} has changed since {} was loaded. Load it again for its new rows.)",
                source.file, source.table
            )
        })
        .collect()
}
