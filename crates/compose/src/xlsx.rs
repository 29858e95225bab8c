//! A workbook of one sheet, whose first row is its header.

use reins_formats::delimited::each_record;
use rust_xlsxwriter::{Format, Workbook, XlsxError};

use crate::{
    Typed, Typist,
    error::{Result, not_made},
    mark::marked,
};

const MOST_CHARS: usize = 32_767;
const WIDEST_COLUMN: usize = 60;

pub fn check_cell(text: &str) -> Result<()> {
    match text.len() > MOST_CHARS && text.encode_utf16().count() > MOST_CHARS {
        true => Err(format!("has over {MOST_CHARS} characters, which is all that a cell holds.")),
        false => Ok(()),
    }
}

pub(super) fn from_csv(text: &str) -> Result<(Vec<String>, Vec<u8>)> {
    let header = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    if header.trim_start().starts_with(['|', '{', '['])
        && header.trim_end().ends_with(['|', '{', '[', '}', ']'])
    {
        return Err("Its content must be CSV text, and not a Markdown table or JSON.".into());
    }
    let unquoted: String = header.split('"').step_by(2).collect();
    let separator = [';', '\t', ','].into_iter().max_by_key(|own| unquoted.matches(*own).count());
    let separator = separator.unwrap_or(',');
    let text = reins_formats::delimited::without_spaces_before_quotes(text, separator);
    let mut rows: Vec<Vec<String>> = Vec::new();
    let mut next_line = 1;
    let mut width = 0;
    each_record(&text, separator as u8, |line, record| {
        // An empty line is an empty row, and what follows it may be another table.
        if line > next_line || width < 2 && !rows.is_empty() && record.len() > 1 && rows.len() < 3 {
            width = 0;
        }
        rows.extend((next_line..line).map(|_| Vec::new()));
        next_line = line + 1 + record.as_slice().matches('\n').count() as u64;
        if width > 0 && record.iter().skip(width).any(|cell| !cell.trim().is_empty()) {
            return Err(format!(
                "Line {line} has {} cells, and its header has {width}. Put a value that holds a {separator:?} in quotes.",
                record.len()
            ));
        }
        width = width.max(record.len());
        rows.push(record.iter().map(Into::into).collect());
        Ok(true)
    })?;
    let is_unclosed =
        rows.last().and_then(|row| row.last()).is_some_and(|cell| cell.contains('\n'));
    match is_unclosed && !text.trim_end().ends_with('"') {
        true => Err(format!("Row {} opens a quote that is never closed.", rows.len())),
        false => from_rows(&rows),
    }
}

pub fn from_rows(rows: &[Vec<String>]) -> Result<(Vec<String>, Vec<u8>)> {
    for (number, row) in (1..).zip(rows) {
        row.iter()
            .try_for_each(|cell| check_cell(cell))
            .map_err(|cause| format!("A cell of row {number} {cause}"))?;
    }
    let typist = Typist::new(rows.iter().map(Vec::as_slice), false);
    let bytes = workbook(rows, &typist).map_err(not_made)?;
    Ok((typist.notes(), marked(bytes)))
}

fn workbook(rows: &[Vec<String>], typist: &Typist) -> std::result::Result<Vec<u8>, XlsxError> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    let mut widths: Vec<usize> = Vec::new();
    for (row, cells) in (0..).zip(rows) {
        widths.resize(widths.len().max(cells.len()), 0);
        for (column, text) in cells.iter().enumerate().filter(|(_, text)| !text.is_empty()) {
            let longest = text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
            widths[column] = widths[column].max(longest);
            let column = u16::try_from(column).map_err(|_| XlsxError::RowColumnLimitError)?;
            let look = if row == 0 { Format::new().set_bold() } else { Format::new() };
            match typist.typed(text) {
                Typed::Text if text.contains('\n') => {
                    sheet.write_string_with_format(row, column, text, &look.set_text_wrap())
                }
                Typed::Text => sheet.write_string_with_format(row, column, text, &look),
                Typed::Number { value, format } => {
                    sheet.write_number_with_format(row, column, value, &look.set_num_format(format))
                }
                Typed::Moment { value, format } => {
                    sheet.write_number_with_format(row, column, value, &look.set_num_format(format))
                }
            }?;
        }
    }
    for (column, width) in (0..).zip(widths) {
        sheet.set_column_width(column, (width + 3).clamp(9, WIDEST_COLUMN) as f64)?;
    }
    sheet.set_freeze_panes(1, 0)?;
    book.save_to_buffer()
}
