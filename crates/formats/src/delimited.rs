//! CSV as spreadsheets save and open it.

use std::{borrow::Cow, io};

use csv::StringRecord;

/// The first is preferred, since text and numbers hold commas more often than the others.
pub const SEPARATORS: [u8; 4] = *b"\t;|,";
/// Stands for the separator of a file with one column.
pub const NONE: u8 = 0x1f;
/// What a row that sums the others is called.
pub const TOTALS: [&str; 11] = [
    "total",
    "totals",
    "sum",
    "subtotal",
    "summe",
    "gesamt",
    "totaal",
    "totale",
    "suma",
    "итого",
    "Итого",
];

/// Each record with the line that it starts on. `visit` returns whether to go on.
pub fn each_record(
    text: &str,
    separator: u8,
    mut visit: impl FnMut(u64, &StringRecord) -> Result<bool, String>,
) -> Result<(), String> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let mut record = StringRecord::new();
    while reader.read_record(&mut record).map_err(|error| error.to_string())? {
        // The reader's position is from before any empty lines.
        let (byte, line) = record
            .position()
            .map_or((0, 1), |position| (position.byte() as usize, position.line()));
        let gap = text.as_bytes()[byte..]
            .iter()
            .take_while(|byte| b"\r\n".contains(byte))
            .filter(|byte| **byte == b'\n');
        if !visit(line + gap.count() as u64, &record)? {
            break;
        }
    }
    Ok(())
}

/// With one kind of line end, and no zero bytes.
pub fn with_even_line_ends(mut text: Cow<'_, str>) -> Cow<'_, str> {
    let count = |byte: u8| text.bytes().filter(|other| *other == byte).count();
    if text.contains('\r') && [count(b'\r'), count(b'\n')] != [text.matches("\r\n").count(); 2] {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    if text.contains('\0') {
        text = text.replace('\0', "").into();
    }
    text
}

/// A quote opens a field only straight after the separator, and people put a space there.
pub fn without_spaces_before_quotes(text: &str, separator: char) -> String {
    let mut tidy = String::with_capacity(text.len());
    let mut is_quoted = false;
    let mut has_just_closed = false;
    for c in text.chars() {
        let closes = c == '"' && is_quoted;
        if c == '"' && !is_quoted {
            let before = tidy.trim_end_matches(' ').len();
            is_quoted =
                has_just_closed || before == 0 || tidy[..before].ends_with([separator, '\n']);
            tidy.truncate(if is_quoted { before } else { tidy.len() });
        }
        (is_quoted, has_just_closed) = (is_quoted && !closes, closes);
        tidy.push(c);
    }
    tidy
}

/// Such as `-1,234.50`, `-$5` or `+3 %`.
fn is_number(cell: &str) -> bool {
    let is_mark = |c: char| " $€£¥%".contains(c);
    let digits = cell.trim_start().trim_start_matches(['+', '-']).trim_matches(is_mark);
    let is_grouped = digits.chars().all(|c| c.is_ascii_digit() || ".,".contains(c));
    digits.contains(|c: char| c.is_ascii_digit()) && (is_grouped || cell.parse::<f64>().is_ok())
}

/// A spreadsheet would run text that starts like a formula. One that is set to another separator
/// starts a cell after each of those too.
fn inert(text: &str) -> String {
    let guarded = |cell: &str| {
        let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) && !is_number(cell);
        format!("{}{cell}", if is_formula { "'" } else { "" })
    };
    text.split_inclusive([';', '\t', '\r', '\n']).map(guarded).collect()
}

/// With a byte order mark, without which Excel misreads accents.
pub fn write_csv(
    mut out: impl io::Write,
    rows: impl IntoIterator<Item = io::Result<Vec<String>>>,
) -> io::Result<()> {
    out.write_all("\u{feff}".as_bytes())?;
    let mut writer = csv::Writer::from_writer(out);
    for row in rows {
        writer.write_record(row?.iter().map(|cell| inert(cell)))?;
    }
    writer.flush()
}

pub fn to_csv(rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = write_csv(&mut bytes, rows.into_iter().map(Ok));
    bytes
}
