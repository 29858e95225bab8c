//! Workbooks: their sheets as a model reads them, as a routine's rows, and as a table for DuckDB.

mod address;
mod cells;
mod edit;
mod excel;
mod ods;
mod parts;
mod splice;
mod stale;
mod styles;

use reins_formats::markdown;
use reins_page::{counted, quote};
use serde::{Deserialize, Serialize};

use self::cells::Form;
pub(crate) use self::edit::edit;
pub use self::edit::{CellValue, Edit, Edited};
use crate::{
    Kind, Result,
    section::{Label, Section},
};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Sheet {
    pub name: String,
    pub is_hidden: bool,
    /// From A1. A row ends at its last value.
    pub rows: Vec<Vec<String>>,
    /// The row and column, from 0, of each formula that has no stored result.
    pub uncomputed: Vec<[u32; 2]>,
    /// From 0. A filter hides rows too.
    pub hidden_rows: Vec<u32>,
    /// Comments, each with its cell.
    comments: Vec<String>,
}

impl Sheet {
    fn text_at(&self, [row, column]: address::Place) -> &str {
        self.rows
            .get(row as usize)
            .and_then(|row| row.get(column as usize))
            .map_or("", String::as_str)
    }
}

fn sheets(kind: Kind, bytes: &[u8], form: Form) -> Result<Vec<Sheet>> {
    match kind {
        Kind::Xlsx => {
            let mut book = excel::Book::open(bytes)?;
            book.sheets().into_iter().map(|sheet| book.fill(sheet, form)).collect()
        }
        Kind::Xls => excel::old_sheets(bytes, form),
        Kind::Ods => ods::sheets(bytes, form),
        other => Err(format!("It is a {}, and not a workbook.", other.title())),
    }
}

pub(crate) fn position_of<'a>(
    mut names: impl Iterator<Item = &'a str>,
    wanted: &str,
) -> Option<usize> {
    names.position(|name| name.trim().to_lowercase() == wanted.trim().to_lowercase())
}

pub(crate) fn entered(name: &str, bytes: &[u8]) -> Result<Vec<Sheet>> {
    let mut sheets = sheets(Kind::of(name, bytes)?, bytes, Form::Entered)?;
    sheets.retain(|sheet| !sheet.is_hidden);
    Ok(sheets)
}

pub(crate) fn sections(kind: Kind, bytes: &[u8]) -> Result<Vec<Section>> {
    Ok(sheets(kind, bytes, Form::Shown)?.into_iter().map(section).collect())
}

fn section(Sheet { name, is_hidden, rows, uncomputed, hidden_rows, comments }: Sheet) -> Section {
    const LISTED: usize = 20;
    let mut is_used = vec![false; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        is_used[column] |= !cell.is_empty();
    }
    let columns: Vec<usize> = (0..is_used.len()).filter(|column| is_used[*column]).collect();
    let line = |(number, row): (usize, &Vec<String>)| {
        let number = number.to_string();
        let cells = columns.iter().map(|column| row.get(*column).map_or("", String::as_str));
        match row.is_empty() {
            true => "\n".into(),
            false => markdown::table_row([number.as_str()].into_iter().chain(cells)),
        }
    };
    let letters = columns.iter().map(|column| address::letters(*column as u32));
    let head = markdown::table_row([String::new()].into_iter().chain(letters));
    let hidden: Vec<_> = hidden_rows.iter().take(LISTED).map(|row| (row + 1).to_string()).collect();
    let more = if hidden_rows.len() > LISTED { ", …" } else { "" };
    let notes = [
        is_hidden.then(|| "This sheet is hidden.".into()),
        columns.is_empty().then(|| "This sheet is empty.".into()),
        (!hidden.is_empty()).then(|| {
            format!("These rows are hidden or filtered out: {}{more}.", hidden.join(", "))
        }),
        (!uncomputed.is_empty()).then(|| {
            format!(
                "No result is stored for {}, so the formula is shown. A spreadsheet works it out on opening the file.",
                counted(uncomputed.len(), "cell")
            )
        }),
    ];
    let mut text: String = (1..).zip(&rows).map(line).collect();
    text.extend(comments.iter().map(|comment| format!(" \n{}\n", comment.replace('\n', " "))));
    Section {
        label: Label::Sheet(name),
        notes: notes.into_iter().flatten().collect(),
        head: if columns.is_empty() {
            String::new()
        } else {
            head + &markdown::table_rule(columns.len() + 1)
        },
        text,
        is_scan: false,
    }
}

/// Notes on other sheets and on formulas with no result, and comma-separated text.
pub(crate) fn as_text(bytes: &[u8], wanted: Option<&str>) -> Result<(Vec<String>, Vec<u8>)> {
    Kind::of(".xlsx", bytes)?;
    let mut book = excel::Book::open(bytes)?;
    let mut sheets = book.sheets();
    sheets.retain(|sheet| !sheet.is_hidden);
    let names: Vec<String> = sheets.iter().map(|sheet| quote(&sheet.name)).collect();
    let listed = names.join(", ");
    if let Some(wanted) = wanted {
        let at = position_of(sheets.iter().map(|sheet| sheet.name.as_str()), wanted);
        sheets = vec![sheets.remove(at.ok_or(format!("It has no such sheet, only {listed}."))?)];
    }
    for sheet in sheets {
        let Sheet { name, rows, uncomputed, .. } = book.fill(sheet, Form::Plain)?;
        if wanted.is_none() && rows.iter().flatten().all(|cell| cell.trim().is_empty()) {
            continue;
        }
        let others = (names.len() > 1).then(|| {
            format!("This is the sheet {} of {listed}. For another, give `sheet`.", quote(&name))
        });
        let formulas = uncomputed.first().map(|[row, _]| {
            format!(
                "Formulas with no stored result are NULL, so totals may fall short: {} of them, the first in row {}. Open the workbook in a spreadsheet and save it, which stores their results.",
                uncomputed.len(),
                row + 1
            )
        });
        return Ok((others.into_iter().chain(formulas).collect(), comma_separated(rows)?));
    }
    Err("It is empty.".into())
}

fn comma_separated(rows: Vec<Vec<String>>) -> Result<Vec<u8>> {
    let width = rows.iter().map(Vec::len).max().unwrap_or_default();
    if rows.iter().filter(|row| !row.is_empty()).count() * width > cells::MOST_CELLS {
        return Err(format!("It spans over {} cells.", cells::MOST_CELLS));
    }
    let mut text = String::new();
    for row in rows {
        let padding = if row.is_empty() { 0 } else { width - row.len() };
        let quoted = row.into_iter().map(|cell| match cell.contains([',', '"']) {
            true => format!("\"{}\"", cell.replace('"', "\"\"")),
            false => cell,
        });
        text += &quoted.collect::<Vec<_>>().join(",");
        text.extend(std::iter::repeat_n(',', padding).chain(['\n']));
    }
    Ok(text.into())
}
