//! A CSV file or a workbook as values for a routine. The header is the line that names its
//! parameters, which also settles the separator or the sheet. Cells stay text, exactly as they were saved.

use std::borrow::Cow;

use reins_documents::{Sheet, is_document};
use reins_formats::{
    decode_text,
    delimited::{
        NONE, SEPARATORS, TOTALS, each_record, with_even_line_ends, without_spaces_before_quotes,
    },
    looks_binary,
};
use reins_routine::{
    Result, Routine,
    file::gist,
    values::{Values, value_of},
};
use reins_tool::shorten;

pub(crate) const MAX_BYTES: usize = 10 << 20;
const MAX_ROWS: usize = 10_000;
const SPREADSHEET_ERRORS: [&str; 16] = [
    "#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#SPILL!", "#CALC!",
    "#ERROR!", "#WERT!", "#BEZUG!", "#NV", "#ZAHL!", "#VALEUR!", "Err:502",
];
const MOST_LINES_ABOVE_HEADER: usize = 20;

#[derive(Debug, Default)]
pub(crate) struct Table {
    /// Each with its line, and the values that it has a column for.
    pub rows: Vec<(u32, Values)>,
    pub notes: Vec<String>,
}

struct Header {
    line: u64,
    cells: Vec<String>,
    /// Each parameter that it names, with its column.
    columns: Vec<(String, usize)>,
}

/// A line's number, and its cells.
type Record = (u64, Vec<String>);

fn is_blank(cells: &[String]) -> bool {
    cells.iter().all(|cell| cell.trim().is_empty())
}

impl Header {
    fn find(records: &[Record], routine: &Routine) -> Option<Self> {
        let header = |(line, cells): &Record| {
            let cells: Vec<String> = cells.iter().map(|cell| cell.trim().into()).collect();
            let column = |name: &String| {
                Some((name.clone(), cells.iter().position(|cell| gist(cell) == gist(name))?))
            };
            let columns = routine.parameters.iter().filter_map(|own| column(&own.name)).collect();
            Self { line: *line, cells, columns }
        };
        let first = records.iter().filter(|(_, cells)| !cells[0].starts_with("sep="));
        first.take(MOST_LINES_ABOVE_HEADER + 1).map(header).max_by_key(Self::rank)
    }

    fn rank(&self) -> impl Ord + use<> {
        (self.columns.len(), std::cmp::Reverse(self.line), self.cells.len())
    }
}

/// The first `most` that are not blank.
fn records_of(text: &str, separator: u8, most: usize) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    each_record(text, separator, |line, record| {
        let cells: Vec<String> = record.iter().map(Into::into).collect();
        records.extend((!is_blank(&cells)).then_some((line, cells)));
        Ok(records.len() < most)
    })?;
    Ok(records)
}

fn separator_of(text: &str, routine: &Routine) -> u8 {
    let rank = |separator: &u8| {
        let records = records_of(text, *separator, MOST_LINES_ABOVE_HEADER + 2).unwrap_or_default();
        // A lone name has no separator, so a comma below it is part of a value.
        (Header::find(&records, routine).map(|header| header.rank()), *separator == NONE)
    };
    SEPARATORS.into_iter().chain([NONE]).max_by_key(rank).unwrap_or(NONE)
}

fn records_of_text(bytes: &[u8], routine: &Routine) -> Result<Vec<Record>> {
    let text = decode_text(bytes);
    if looks_binary(&text) {
        return Err(
            "It is neither text nor a workbook. In the spreadsheet, save it as .xlsx or CSV."
                .into(),
        );
    }
    let text = with_even_line_ends(text);
    let mut text: Cow<str> = text.trim_end_matches('\x1a').into();
    let mut separator = separator_of(&text, routine);
    if text.contains(&format!("{} \"", separator as char)) {
        text = without_spaces_before_quotes(&text, separator as char).into();
        separator = separator_of(&text, routine);
    }
    let records = records_of(&text, separator, usize::MAX)?;
    match records.last() {
        Some((line, cells))
            if cells[cells.len() - 1].contains('\n') && text.matches('"').count() % 2 == 1 =>
        {
            Err(format!("Line {line} opens a quote that is never closed."))
        }
        _ => Ok(records),
    }
}

/// Those of the one sheet that has the most of the routine's columns, and a note if there are others.
fn records_of_workbook(
    sheets: Vec<Sheet>,
    routine: &Routine,
) -> Result<(Vec<Record>, Option<String>)> {
    let count = sheets.len();
    let candidate = |mut sheet: Sheet| {
        let rows = (1..).zip(std::mem::take(&mut sheet.rows));
        let records: Vec<Record> = rows.filter(|(_, cells)| !is_blank(cells)).collect();
        Some((Header::find(&records, routine)?, records, sheet))
    };
    let mut sheets: Vec<_> = sheets.into_iter().filter_map(candidate).collect();
    let most =
        sheets.iter().map(|(header, ..)| header.columns.len()).max().ok_or("It is empty.")?;
    sheets.retain(|(header, ..)| header.columns.len() == most);
    if let [(.., one), (.., other), ..] = &sheets[..]
        && most > 0
    {
        return Err(format!(
            "Its sheets “{}” and “{}” both have the routine's columns. Hide the one that is not meant, or save the other on its own.",
            one.name, other.name
        ));
    }
    let (header, mut records, sheet) = sheets.swap_remove(0);
    let is_row = |row: u32| {
        u64::from(row) >= header.line
            && records.binary_search_by_key(&(u64::from(row) + 1), |it| it.0).is_ok()
    };
    if let Some(row) = sheet.hidden_rows.iter().find(|row| is_row(**row)) {
        return Err(format!(
            "Line {} is hidden or filtered out, and would be run all the same. Show it or remove it.",
            row + 1
        ));
    }
    let is_used = |column: u32| header.columns.iter().any(|own| own.1 == column as usize);
    if let Some([row, _]) =
        sheet.uncomputed.iter().find(|[row, column]| is_row(*row) && is_used(*column))
    {
        return Err(format!(
            "Line {} has a formula with no stored result. Open the workbook in a spreadsheet, and save it.",
            row + 1
        ));
    }
    // A sheet's cells cannot slip into the next column, so what is beside the table does no harm.
    records.iter_mut().for_each(|(_, cells)| cells.truncate(header.cells.len()));
    records.retain(|(_, cells)| !is_blank(cells));
    Ok((records, (count > 1).then(|| format!("The rows are those of the sheet “{}”.", sheet.name))))
}

fn check_header(header: &Header, routine: &Routine, given: &Values) -> Result<Vec<String>> {
    let line = header.line;
    let mut notes = Vec::new();
    let has_column = |name: &str| header.columns.iter().any(|(own, _)| own == name);
    let names = routine.parameters.iter().map(|parameter| parameter.name.as_str());
    let missing: Vec<&str> = names
        .filter(|name| {
            !has_column(name) && (value_of(given, name).is_none() || header.columns.is_empty())
        })
        .collect();
    if !missing.is_empty() {
        return Err(format!(
            "The header, at line {line}, has no column for: {}. It reads “{}”. Name a column after each parameter, or give one value for all rows.",
            missing.join(", "),
            shorten(&header.cells.join(", "), 200)
        ));
    }
    for (name, _) in &header.columns {
        if header.cells.iter().filter(|cell| gist(cell) == gist(name)).count() > 1 {
            return Err(format!("The header, at line {line}, has two columns for “{name}”."));
        }
        notes.extend(value_of(given, name).map(|_| {
            format!("“{name}” is taken from its column, and not from the value that was given.")
        }));
    }
    let is_unused = |(index, cell): &(usize, &String)| {
        !cell.is_empty() && header.columns.iter().all(|(_, column)| column != index)
    };
    let unused: Vec<&str> =
        header.cells.iter().enumerate().filter(is_unused).map(|(_, cell)| cell.as_str()).collect();
    notes.extend(
        (!unused.is_empty())
            .then(|| format!("These columns are not used: {}.", shorten(&unused.join(", "), 200))),
    );
    Ok(notes)
}

fn value_in(cell: &str) -> Result<String> {
    // In a text of several lines, such as a file's, the indentation and the last line's end count.
    let cell = if cell.trim().contains('\n') { cell } else { cell.trim() };
    let is_rounded = cell.split_once("E+").is_some_and(|(digits, power)| {
        digits.replace(',', ".").parse::<f64>().is_ok()
            && power.parse::<u8>().is_ok_and(|power| power >= 11)
    });
    if SPREADSHEET_ERRORS.contains(&cell) || cell.len() > 3 && cell.bytes().all(|c| c == b'#') {
        return Err(format!("holds {cell}, which is a spreadsheet's error and not a value."));
    } else if is_rounded {
        return Err(format!(
            "holds {cell}, a long number that the spreadsheet has rounded. Format its column as text, and save again."
        ));
    }
    // The form in which exports keep leading zeros.
    Ok(cell
        .strip_prefix("=\"")
        .and_then(|inner| inner.strip_suffix('"'))
        .unwrap_or(cell)
        .replace("\r\n", "\n"))
}

/// A line of text with too many or too few cells has some in the wrong columns.
fn check_width(cells: &[String], header: &Header) -> Result<()> {
    let named = header.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    let spills = cells.iter().skip(named).any(|cell| !cell.trim().is_empty());
    if spills || cells.len() < named {
        let advice = if spills { " Put a value that holds the separator in quotes." } else { "" };
        return Err(format!(
            "has {}, and the header has {named}.{advice}",
            reins_tool::counted(cells.len(), "cell")
        ));
    }
    Ok(())
}

fn values_in(cells: &[String], header: &Header) -> Result<Values> {
    let cell = |column: usize| cells.get(column).map_or("", String::as_str);
    header
        .columns
        .iter()
        .map(|(name, column)| Ok((name.clone(), value_in(cell(*column))?)))
        .collect()
}

pub(crate) fn read(
    name: &str,
    bytes: &[u8],
    routine: &Routine,
    given: &Values,
    allows_empty: bool,
) -> Result<Table> {
    if bytes.len() > MAX_BYTES {
        return Err("It is larger than 10 MB.".into());
    } else if routine.parameters.is_empty() {
        return Err("The routine has no parameters, so every row would do the same.".into());
    }
    let is_workbook = is_document(name, bytes);
    let (records, note) = match is_workbook {
        true => records_of_workbook(reins_documents::sheets(name, bytes)?, routine)?,
        false => (records_of_text(bytes, routine)?, None),
    };
    let header = Header::find(&records, routine).ok_or("It is empty.")?;
    let notes = note.into_iter().chain(check_header(&header, routine, given)?).collect();
    let mut table = Table { notes, rows: Vec::new() };
    let complete = routine.completer();
    let mut last = (0, Vec::new());
    for (line, cells) in records {
        let repeats_header = cells.len() > 1
            && cells.iter().map(|cell| gist(cell)).eq(header.cells.iter().map(|cell| gist(cell)));
        if line <= header.line || repeats_header {
            continue;
        } else if table.rows.len() == MAX_ROWS {
            return Err(format!("It has more than {MAX_ROWS} rows. Split it before line {line}."));
        }
        let checked = if is_workbook { Ok(()) } else { check_width(&cells, &header) };
        let values = checked
            .and_then(|()| values_in(&cells, &header))
            .map_err(|cause| format!("Line {line} {cause}"))?;
        complete(&[values.clone(), given.clone()].concat())
            .map_err(|cause| format!("At line {line}: {cause}"))?;
        table.rows.push((line as u32, values));
        last = (line, cells);
    }
    let (line, cells) = last;
    if table.rows.is_empty() {
        Err(format!("It has no rows below the header at line {}.", header.line))
    } else if cells.len() > 1
        && cells
            .iter()
            .find(|cell| !cell.trim().is_empty())
            .is_some_and(|cell| TOTALS.contains(&gist(cell).trim_start_matches("grand")))
    {
        Err(format!(
            "Line {line} looks like a total, and would be run like any other row. Remove it."
        ))
    } else {
        check_values(&table, routine, allows_empty).map(|()| table)
    }
}

/// Refuses cells that are not of the kind that the recording had.
fn check_values(Table { rows, .. }: &Table, routine: &Routine, allows_empty: bool) -> Result<()> {
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let is_number = |text: &str| has_digit(text) && !text.contains(char::is_alphabetic);
    let is_unit = |text: &str| text.starts_with(['(', '[']) && text.ends_with([')', ']']);
    for (index, (name, first)) in rows[0].1.iter().enumerate() {
        let recorded = routine.parameter(name).and_then(|own| own.default.as_deref());
        let mut below = rows[1..].iter().map(|(_, cells)| &cells[index].1);
        let are_numbers = recorded.map_or(rows.len() > 2, is_number)
            && below.clone().all(|cell| cell.is_empty() || is_number(cell));
        let stands_out = are_numbers || is_unit(first) && !below.any(|cell| is_unit(cell));
        if rows.len() > 1 && stands_out && !first.is_empty() && !has_digit(first) {
            return Err(format!(
                "Line {} has “{}” for “{name}”, unlike the rows below it. If it is a row of units, remove it.",
                rows[0].0,
                shorten(first, 40)
            ));
        }
        let empty = rows.iter().find(|(_, cells)| cells[index].1.is_empty());
        let was_filled = routine.is_secret(name) || recorded.is_some_and(|it| !it.is_empty());
        if let Some((line, _)) = empty.filter(|_| !allows_empty && was_filled) {
            return Err(format!(
                "Line {line} has nothing for “{name}”, which the recording filled in. Fill it in, or allow empty cells (--allow-empty)."
            ));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn rows(bytes: &[u8], given: &[(&str, &str)]) -> Result<Vec<Vec<String>>> {
        let routine = Routine::parse(r#"{"format": "reins-routine", "version": 1,
            "parameters": [{"name": "full_name"}, {"name": "note", "default": "x"}],
            "steps": [{"do": {"open": {"address": "https://a.example/{{full_name}}"}}},
                      {"do": {"type": {"into": {"role": "textbox", "name": "Note"}, "text": "{{note}}"}}}]}"#).unwrap();
        let given =
            given.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
        Ok(read("", bytes, &routine, &given, false)?
            .rows
            .into_iter()
            .map(|(_, values)| values.into_iter().map(|(_, value)| value).collect())
            .collect())
    }

    #[test]
    fn files_as_spreadsheets_save_them_give_the_same_rows() {
        let plain = "Full name,Note\nZoë Roth,\"1,5\"\nBob,007\n";
        let utf16: Vec<u8> = "\u{feff}Full name\tNote\r\nZoë Roth\t1,5\r\nBob\t007\r\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        for bytes in [
            plain.as_bytes(),
            &utf16,
            b"sep=;\r\nFULL_NAME;note;;\r\nZo\xeb Roth;1,5;;\r\n;;;\r\nBob;007;;\r\n",
            "\u{feff}Guests, December\n\nNote,Seat,Full name\n\"1,5\",1, Zoë Roth \nNote,Seat,Full name\n=\"007\",2,Bob".as_bytes(),
            "\"Full name\", \"Note\"\r\"Zoë Roth\", \"1,5\"\r\"Bob\", \"007\"\r".as_bytes(),
        ] {
            assert_eq!(rows(bytes, &[]).unwrap(), [["Zoë Roth", "1,5"], ["Bob", "007"]], "{}", String::from_utf8_lossy(bytes));
        }
        assert_eq!(rows(b"full name\nRoth, Ann\n", &[("note", "")]).unwrap(), [["Roth, Ann"]]);
    }

    #[test]
    fn a_file_that_does_not_fit_is_refused_with_its_line() {
        for (text, said) in [
            ("full name,notes\nBob,x", "at line 1, has no column for: note"),
            ("full name,note,Note\nBob,x,y", "two columns for “note”"),
            ("full name,note\nBob,x\n\nRoth, Ann,x", "Line 4 has 3 cells"),
            ("full name,note\nBob", "Line 2 has 1 cell,"),
            ("full name,note\nBob,x\n ,y", "At line 3: “full_name” is empty"),
            ("full name,note\nBob,\"x\nAnn,y\n", "Line 2 opens a quote"),
            ("full name,note\nBob,4.11111E+15", "Line 2 holds 4.11111E+15"),
            ("full name,note\nBob,1\nTotal,1", "Line 3 looks like a total"),
            ("full name,note\nBob,#DIV/0!", "Line 2 holds #DIV/0!"),
            ("full name,note\nname,(kg)\nBob,3", "Line 2 has “(kg)” for “note”"),
            ("full name,note\nBob,x\nAl,", "Line 3 has nothing for “note”"),
            ("full name,note\n", "no rows"),
            ("", "empty"),
            ("\0\x01\x02", "save it as .xlsx or CSV"),
        ] {
            let error = rows(text.as_bytes(), &[]).unwrap_err();
            assert!(error.contains(said), "{error}");
        }
    }

    #[test]
    fn a_blank_cell_for_a_secret_is_refused() {
        let routine = Routine::parse(r#"{"format": "reins-routine", "version": 1,
            "parameters": [{"name": "name"}, {"name": "pin", "secret": true}],
            "steps": [{"do": {"open": {"address": "https://a.example/{{name}}"}}},
                      {"do": {"type": {"into": {"role": "textbox", "name": "PIN"}, "text": "{{pin}}"}}}]}"#).unwrap();
        let error =
            read("", b"name,pin\nBob,4711\nAl,", &routine, &Vec::new(), false).err().unwrap();
        assert!(error.contains("Line 3 has nothing for “pin”"), "{error}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_quoted_cells_are_read_back(cells in prop::collection::vec(["x[ab,;|\t\" \né]{0,8}x"; 2], 1..5), separator in "[,;\t|]") {
            let line = |row: &[String; 2]| row.clone().map(|cell| format!("\"{}\"", cell.replace('"', "\"\""))).join(&separator) + "\n";
            let text = format!("full_name{separator}note\n{}", cells.iter().map(line).collect::<String>());
            prop_assert_eq!(rows(text.as_bytes(), &[]).unwrap(), cells);
        }
    }
}
