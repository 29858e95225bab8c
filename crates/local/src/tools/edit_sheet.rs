use reins_documents::{CellValue, Edit, Edited};
use reins_policy::Tier;
use reins_tool::{Prepared, Tool, ToolError, counted, quote, refuse};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Files,
    change::{self, Draft},
    file::MAX_READ_MEGABYTES,
};

const MAX_CELLS: usize = 100_000;

pub(crate) struct EditSheet(pub Files);

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    path: String,
    /// Needed if it has several.
    sheet: Option<String>,
    /// Added below the sheet's list, from its first column. A column of formulas that is left empty is filled down.
    #[serde(default)]
    rows: Vec<Vec<String>>,
    #[serde(default)]
    cells: Vec<Cell>,
}

#[derive(Deserialize, JsonSchema)]
struct Cell {
    /// Such as B7.
    cell: String,
    /// An empty one clears the cell.
    value: String,
}

impl Tool for EditSheet {
    type Args = Args;
    const NAME: &'static str = "local.edit_sheet";
    const TITLE: &'static str = "Change a workbook";
    const DESCRIPTION: &'static str = "Adds rows or sets cells in an existing Excel workbook (.xlsx), and keeps all else in the spreadsheet. Numbers and dates (2024-12-31) are typed.";
    const TIER: Tier = Tier::Edit;

    async fn prepare(
        &self,
        Args { path, sheet, rows, cells }: Args,
    ) -> Result<Prepared, ToolError> {
        if !(1..=MAX_CELLS).contains(&(rows.iter().map(Vec::len).sum::<usize>() + cells.len())) {
            refuse!(
                "Give `rows` to add or `cells` to set, with at most {MAX_CELLS} values in all."
            );
        }
        let set = cells.len();
        let cells = cells.into_iter().map(|Cell { cell, value }| CellValue { cell, value });
        let edit = Edit { sheet, rows, cells: cells.collect() };
        change::prepare(&self.0, path, MAX_READ_MEGABYTES, move |file, before| {
            let before = before.ok_or_else(|| file.missing())?;
            let (edited, bytes) = reins_documents::edit_sheet(&file.shown, &before.bytes, edit)
                .map_err(|cause| file.refusal("change", cause))?;
            Ok(Draft { bytes, diff: diff(&edited), report: report(&edited, set), is_script: false })
        })
        .await
    }
}

fn diff(Edited { sheet, changes, .. }: &Edited) -> String {
    let mut lines = format!(" Sheet {}\n", quote(sheet));
    let mut counts = [1; 2];
    for [cell, values @ ..] in changes {
        for ((value, sign), count) in values.iter().zip(['-', '+']).zip(&mut counts) {
            if !value.is_empty() {
                lines += &format!("{sign}{cell}: {}\n", value.replace(['\r', '\n'], "↵"));
                *count += 1;
            }
        }
    }
    format!("@@ -1,{} +1,{} @@\n{lines}", counts[0], counts[1])
}

fn report(Edited { sheet, added, notes, .. }: &Edited, set: usize) -> String {
    let added = added.map(|[first, last]| match first == last {
        true => format!("row {first} added"),
        false => format!("rows {first} to {last} added"),
    });
    let done: Vec<_> =
        added.into_iter().chain((set > 0).then(|| counted(set, "cell") + " set")).collect();
    [&[format!("{} in the sheet {}.", done.join(" and "), quote(sheet))], &notes[..]]
        .concat()
        .join(" ")
}
