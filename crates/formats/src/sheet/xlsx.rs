//! A workbook's sheet as comma-separated text, in which each line is the row of that number.

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetVisible, Xlsx};

const MOST_CELLS: usize = 50_000_000;
const MAX_UNPACKED_MB: u128 = 2000;

/// Also returns notes on other sheets, and on formulas with no result.
pub(super) fn as_text(bytes: &[u8], wanted: Option<&str>) -> Result<(String, Vec<String>), String> {
    let unreadable = |error: &dyn std::fmt::Display| {
        format!(
            "It is not a workbook that can be read ({error}). If it has a password, save it without one."
        )
    };
    let archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| unreadable(&error))?;
    if archive.decompressed_size().is_some_and(|size| size > MAX_UNPACKED_MB << 20) {
        return Err(format!("Unpacked, it is over the limit of {MAX_UNPACKED_MB} MB."));
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|error| unreadable(&error))?;
    let shown = workbook.sheets_metadata().iter().filter(|sheet| {
        sheet.visible == SheetVisible::Visible && sheet.typ == calamine::SheetType::WorkSheet
    });
    let names: Vec<String> = shown.map(|sheet| sheet.name.clone()).collect();
    let listed = || names.iter().map(|name| format!("{name:?}")).collect::<Vec<_>>().join(", ");
    for name in names.iter().filter(|name| {
        wanted.is_none_or(|wanted| wanted.trim().to_lowercase() == name.trim().to_lowercase())
    }) {
        let (text, uncomputed) =
            sheet_text(&mut workbook, name).map_err(|error| unreadable(&error))?;
        if wanted.is_some() || !text.trim().is_empty() {
            let others = (names.len() > 1).then(|| {
                format!("This is the sheet {name:?} of {}. For another, give `sheet`.", listed())
            });
            let formulas = uncomputed.first().map(|row| {
                format!(
                    "Formulas with no stored result are NULL, so totals may fall short: {} of them, the first in row {}. Open the workbook in a spreadsheet and save it, which stores their results.",
                    uncomputed.len(),
                    row + 1
                )
            });
            return Ok((text, others.into_iter().chain(formulas).collect()));
        }
    }
    Err(wanted
        .map_or("It is empty.".into(), |_| format!("It has no such sheet, only {}.", listed())))
}

/// Also returns the row of each formula that has no stored result.
fn sheet_text(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    name: &str,
) -> Result<(String, Vec<u32>), Box<dyn std::error::Error>> {
    const MOST_ROWS: u32 = 1 << 20;
    const MOST_COLUMNS: u32 = 1 << 14;
    let mut cells = workbook.worksheet_cells_reader(name)?;
    let mut rows = Vec::<Vec<String>>::new();
    let mut count = 0;
    let mut uncomputed = Vec::new();
    while let Some(cell) = cells.next_cell_with_formula_metadata()? {
        let (row, column) = cell.pos;
        let text = text_of(&cell.value);
        if cell.formula.is_some() && cell.value == DataRef::Empty {
            uncomputed.push(row);
        }
        if text.is_empty() || row >= MOST_ROWS || column >= MOST_COLUMNS {
            continue;
        }
        rows.resize(rows.len().max(row as usize + 1), Vec::new());
        let row = &mut rows[row as usize];
        let column = column as usize;
        count += (column + 1).saturating_sub(row.len());
        if count > MOST_CELLS {
            return Err(format!("it has over {MOST_CELLS} cells").into());
        }
        row.resize(row.len().max(column + 1), String::new());
        row[column] = text;
    }
    let width = rows.iter().map(Vec::len).max().unwrap_or_default();
    if rows.iter().filter(|row| !row.is_empty()).count() * width > MOST_CELLS {
        return Err(format!("it spans over {MOST_CELLS} cells").into());
    }
    let mut text = String::new();
    for row in rows {
        let quoted = row.iter().map(|cell| {
            if cell.contains([',', '"']) {
                format!("\"{}\"", cell.replace('"', "\"\""))
            } else {
                cell.clone()
            }
        });
        text += &quoted.collect::<Vec<_>>().join(",");
        text.extend(
            std::iter::repeat_n(',', if row.is_empty() { 0 } else { width - row.len() })
                .chain(['\n']),
        );
    }
    Ok((text, uncomputed))
}

fn text_of(value: &DataRef) -> String {
    let one_line = |text: &str| text.replace("\r\n", " ").replace(['\r', '\n'], " ");
    match value {
        DataRef::Int(number) => number.to_string(),
        // A spreadsheet shows fifteen digits, and what lies beyond is the noise of its sums.
        DataRef::Float(number) => {
            let text = format!("{number:.14e}").parse().unwrap_or(*number).to_string();
            // Unlike the text `1.234`, this cannot mean thousands, and a fourth digit says so.
            let looks_grouped =
                text.split_once('.').is_some_and(|(_, fraction)| fraction.len() == 3);
            if looks_grouped { text + "0" } else { text }
        }
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            one_line(text)
        }
        DataRef::SharedString(text) => one_line(text),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::DateTime(span) if span.is_duration() || span.as_f64() < 1.0 => {
            let seconds = (span.as_f64() * 86_400.0).round() as i64;
            format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
        }
        DataRef::DateTime(moment) => match moment.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}
