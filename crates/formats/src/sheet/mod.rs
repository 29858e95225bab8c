//! Tables as people save them. Every cell is read before a column gets its type, whatever is left
//! out or converted is noted, and a file that can be read in two ways is refused with the line.

mod column;
mod dates;
mod layout;
mod numbers;
mod survey;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use column::{Evidence, Reading};
pub use dates::date_readings;
use layout::Layout;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use survey::survey;

use crate::encoding::{decode, looks_binary};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    /// A workbook's sheet, or the key of a list in JSON.
    pub sheet: Option<String>,
    /// The line that has the column names, or 0 if none has.
    pub header_line: Option<u64>,
    /// Lines to leave out, such as units or subtotals.
    pub skip_lines: Vec<u64>,
    /// Only when an error asks for it.
    pub decimal: Option<Decimal>,
    /// Only when an error asks for it.
    pub date_order: Option<DateOrder>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Decimal {
    Point,
    Comma,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// UTF-8 with one header line, plain numbers and ISO dates.
pub struct Table<'a> {
    pub text: Cow<'a, [u8]>,
    pub separator: u8,
    pub columns: Vec<Typed>,
    pub rows: u64,
    pub notes: Vec<String>,
}

pub struct Typed {
    pub name: String,
    pub sql_type: &'static str,
    /// Text with accents, which a Mac may have stored apart from their letters.
    pub has_accents: bool,
}

pub fn read_delimited<'a>(bytes: &'a [u8], options: &Options) -> Result<Table<'a>, String> {
    let (text, encoding) = decode(bytes);
    if looks_binary(&text) {
        return Err("It is not text. If it is a workbook, its name must end in .xlsx.".into());
    }
    let guessed = !encoding.name().starts_with("UTF");
    let mut table = read(text, options, false)?;
    table
        .notes
        .extend(guessed.then(|| format!("It is not UTF-8, and was read as {}.", encoding.name())));
    Ok(table)
}

/// A workbook's sheet as comma-separated text, in which each line is the row of that number.
pub fn read_sheet(text: String, options: &Options) -> Result<Table<'static>, String> {
    read(text.into(), options, true)
}

fn read<'a>(text: Cow<'a, str>, options: &Options, is_workbook: bool) -> Result<Table<'a>, String> {
    let (text, mut layout) = Layout::find(text, options, is_workbook)?;
    let (mut columns, mut body) = survey(&text, &layout)?;
    if let Some(line) = layout.closing_total(&text, &body)? {
        layout.skipped.push(line);
        (columns, body) = survey(&text, &layout)?;
    }
    let mut notes = [std::mem::take(&mut layout.notes), body.notes].concat();

    let evidence = Evidence::of(&columns, options, layout.separator);
    let mut kept: Vec<(usize, Reading, Typed)> = Vec::new();
    for (at, (column, name)) in columns
        .iter()
        .zip(&layout.names)
        .enumerate()
        .filter(|(_, (column, name))| !(column.is_empty() && name.is_empty()))
    {
        let name = distinct(
            if name.is_empty() { format!("column{}", at + 1) } else { name.clone() },
            &kept,
        );
        let reading = column.reading(&name, &evidence, &mut notes)?;
        kept.push((
            at,
            reading,
            Typed {
                name,
                sql_type: reading.sql_type(),
                has_accents: reading == Reading::Text && column.has_accents,
            },
        ));
    }

    let is_plain = layout.is_plain
        && body.is_plain
        && kept.len() == columns.len()
        && kept.iter().all(|(at, reading, _)| columns[*at].is_plain_as(*reading))
        && has_regular_quotes(text.as_bytes(), layout.separator);
    let (text, separator) = match text {
        Cow::Borrowed(text) if is_plain => (text.as_bytes().into(), layout.separator),
        Cow::Owned(text) if is_plain => (text.into_bytes().into(), layout.separator),
        _ => (rewritten(&text, &layout, &kept)?.into(), b','),
    };
    Ok(Table {
        text,
        separator,
        columns: kept.into_iter().map(|(.., typed)| typed).collect(),
        rows: body.rows,
        notes,
    })
}

/// Whether each quote opens a field, closes one or is doubled. DuckDB refuses `"Big" box`.
fn has_regular_quotes(text: &[u8], separator: u8) -> bool {
    let is_edge =
        |byte: Option<&u8>| byte.is_none_or(|byte| [separator, b'"', b'\r', b'\n'].contains(byte));
    let mut quotes = text.iter().enumerate().filter(|(_, byte)| **byte == b'"').map(|(at, _)| at);
    let mut is_open = false;
    let is_regular = |at: usize| {
        is_open = !is_open;
        is_edge(if is_open { text[..at].last() } else { text.get(at + 1) })
    };
    !text.contains(&b'"') || quotes.all(is_regular) && !is_open
}

/// DuckDB does not tell names apart by case.
fn distinct(name: String, taken: &[(usize, Reading, Typed)]) -> String {
    let is_free =
        |name: &String| taken.iter().all(|(.., other)| !other.name.eq_ignore_ascii_case(name));
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    std::iter::once(name.clone()).chain(numbered).find(is_free).unwrap_or(name)
}

fn rewritten(
    text: &str,
    layout: &Layout,
    kept: &[(usize, Reading, Typed)],
) -> Result<Vec<u8>, String> {
    let mut writer = csv::Writer::from_writer(Vec::with_capacity(text.len()));
    let _ = writer.write_record(kept.iter().map(|_| "name"));
    layout.each_row(text, |_, row| {
        for (at, reading, _) in kept {
            let _ = writer.write_field(reading.plain(row.get(*at).unwrap_or_default()).as_bytes());
        }
        let _ = writer.write_record(None::<&[u8]>);
    })?;
    writer.into_inner().map_err(|error| error.to_string())
}
