//! Where the table is in a file: its separator, its header, and which lines are rows.

use std::borrow::Cow;

use csv::StringRecord;
use reins_page::{counted, shorten};

use crate::delimited::{
    NONE, SEPARATORS, TOTALS, each_record, with_even_line_ends, without_spaces_before_quotes,
};

use super::{Decimal, Options, column::is_typed, numbers::Number};

const SAMPLE_ROWS: usize = 200;
const MOST_COLUMNS: usize = 2000;

type Sample = Vec<(u64, StringRecord)>;

pub(super) struct Layout {
    pub separator: u8,
    pub names: Vec<String>,
    /// Rows are the records that start after this line.
    header_line: u64,
    pub skipped: Vec<u64>,
    pub notes: Vec<String>,
    /// The header is the first line.
    pub is_plain: bool,
}

#[derive(Default)]
pub(super) struct Body {
    pub rows: u64,
    pub notes: Vec<String>,
    /// Every line after the header is a whole row.
    pub is_plain: bool,
    /// The last row, if it is named like a total.
    total: Option<(u64, StringRecord)>,
}

fn filled(record: &StringRecord) -> usize {
    record.iter().filter(|cell| !cell.trim().is_empty()).count()
}

fn typed(record: &StringRecord) -> usize {
    record.iter().filter(|cell| is_typed(cell)).count()
}

fn is_named_total(record: &StringRecord) -> bool {
    let is_label = |cell: &&str| cell.len() < 40 && !cell.starts_with(|c: char| c.is_ascii_digit());
    record.iter().take(2).filter(is_label).any(|cell| {
        let words = cell.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        words.take(2).any(|word| TOTALS.iter().any(|total| total.eq_ignore_ascii_case(word)))
    })
}

fn excerpt(record: &StringRecord) -> String {
    format!(
        "{:?}",
        shorten(
            &record
                .iter()
                .map(str::trim)
                .filter(|cell| !cell.is_empty())
                .collect::<Vec<_>>()
                .join(", "),
            60
        )
    )
}

fn sample(text: &str, separator: u8) -> Sample {
    let mut rows = Sample::new();
    let _ = each_record(text, separator, |line, record| {
        rows.extend((filled(record) > 0).then(|| (line, record.clone())));
        Ok(rows.len() < SAMPLE_ROWS)
    });
    rows
}

/// The commonest of the values, with how often it occurs. Of several, the largest.
fn commonest(values: impl Iterator<Item = usize>) -> (usize, usize) {
    let values: Vec<usize> = values.collect();
    let with_count =
        values.iter().map(|value| (values.iter().filter(|other| *other == value).count(), *value));
    with_count.max().map_or((0, 0), |(count, value)| (value, count))
}

fn separator_of(text: &str) -> u8 {
    let lines = sample(text, NONE);
    // Under a heading with no comma, `1,5` is one number.
    let is_one_column = lines.len() > 1
        && !lines[0].1[0].contains(['\t', ';', '|', ','])
        && !is_typed(&lines[0].1[0])
        && lines[1..].iter().all(|(_, line)| is_typed(&line[0]));
    let score = |separator: &u8| {
        commonest(
            sample(text, *separator)
                .iter()
                .map(|(_, record)| record.len())
                .filter(|width| *width > 1),
        )
        .1
    };
    let best = SEPARATORS
        .into_iter()
        .rev()
        .max_by_key(score)
        .filter(|best| score(best) * 3 > lines.len().min(sample(text, *best).len()));
    best.filter(|_| !is_one_column).unwrap_or(NONE)
}

impl Layout {
    /// Also returns the text to read it with, whose line ends are all of one kind.
    pub fn find<'a>(
        mut text: Cow<'a, str>,
        options: &Options,
        is_workbook: bool,
    ) -> Result<(Cow<'a, str>, Self), String> {
        text = with_even_line_ends(text);
        let stated = text
            .lines()
            .next()
            .and_then(|line| line.trim_matches('"').strip_prefix("sep="))
            .filter(|rest| rest.len() == 1)
            .map(|rest| rest.as_bytes()[0]);
        let separator =
            stated.or(is_workbook.then_some(b',')).unwrap_or_else(|| separator_of(&text));
        if text.contains(&format!("{} \"", separator as char)) {
            text = without_spaces_before_quotes(&text, separator as char).into();
        }
        let mut rows = sample(&text, separator);
        rows.retain(|(line, _)| {
            !options.skip_lines.contains(line) && (stated.is_none() || *line > 1)
        });
        let width = rows.iter().map(|(_, record)| record.len()).max().ok_or("It is empty.")?;
        if width > MOST_COLUMNS {
            return Err(format!("It has over {MOST_COLUMNS} columns."));
        }

        let (first, has_names) = match options.header_line {
            Some(0) => (0, false),
            Some(line) => (
                rows.iter().position(|(at, _)| *at == line).ok_or(format!(
                    "Line {line} is empty, or not among the first {SAMPLE_ROWS} rows."
                ))?,
                true,
            ),
            None => header_of(&rows),
        };
        let (line, header) = &rows[first];
        let mut notes = Vec::new();
        if first > 0 {
            notes.push(format!(
                "The table starts on line {line}. Left out above it: {}, from {}.",
                counted(first, "line"),
                excerpt(&rows[0].1)
            ));
        }
        notes.extend((!has_names && options.header_line.is_none()).then(|| format!("Line {line} looks like data, so the columns are numbered. If it has their names, give headerLine.")));
        let name = |cell: &str| {
            if has_names {
                cell.split_whitespace().collect::<Vec<_>>().join(" ").replace(char::is_control, "")
            } else {
                String::new()
            }
        };
        let layout = Self {
            separator,
            names: header.iter().map(name).collect(),
            header_line: line - u64::from(!has_names),
            skipped: options.skip_lines.clone(),
            notes,
            is_plain: *line == 1 && has_names && separator != NONE,
        };
        Ok((text, layout))
    }

    pub fn each_row(
        &self,
        text: &str,
        mut visit: impl FnMut(u64, &StringRecord),
    ) -> Result<Body, String> {
        const MOST_FOOTER_LINES: usize = 5;
        let width = self.names.len();
        let mut body = Body { is_plain: true, ..Body::default() };
        // Lone cells are a footer if no row follows them.
        let mut lone = Sample::new();
        let mut short = Vec::new();
        let mut last_line = 0;
        let mut totals = 0_usize;
        let mut first_total = None::<(u64, String)>;
        let mut take = |line: u64, record: &StringRecord, body: &mut Body| {
            short.extend((record.len() < width).then_some(line));
            body.rows += 1;
            visit(line, record);
            body.total = is_named_total(record).then(|| (line, record.clone()));
            if body.total.is_some() {
                totals += 1;
                first_total.get_or_insert_with(|| (line, excerpt(record)));
            }
            last_line = line;
        };
        each_record(text, self.separator, |line, record| {
            let is_row = line > self.header_line
                && !self.skipped.contains(&line)
                && record.iter().any(|cell| !cell.trim().is_empty());
            body.is_plain &= line == self.header_line || is_row && record.len() == width;
            if !is_row {
                return Ok(true);
            }
            if record.iter().skip(width).any(|cell| !cell.trim().is_empty()) {
                return Err(format!(
                    "Line {line} has {} fields and the header has {width}: {}. Mend the line, or give skipLines or headerLine.",
                    record.len(),
                    excerpt(record)
                ));
            }
            if record.len() < width && record.as_slice().contains('\n') {
                return Err(format!(
                    "Line {line} opens a quote that takes in the lines after it. Mend the line."
                ));
            }
            let is_lone = width > 2
                && record.iter().skip(1).all(|cell| cell.trim().is_empty())
                && record[0].contains([' ', '`'])
                && !is_typed(&record[0]);
            if is_lone && lone.len() < MOST_FOOTER_LINES {
                lone.push((line, record.clone()));
            } else {
                lone.drain(..).for_each(|(line, record)| take(line, &record, &mut body));
                take(line, record, &mut body);
            }
            Ok(true)
        })?;
        self.check_closing_quote(text, last_line)?;
        if let Some((line, record)) = lone.first() {
            body.is_plain = false;
            body.notes.push(format!(
                "Left out below the table: {} from line {line}, {}.",
                counted(lone.len(), "line"),
                excerpt(record)
            ));
        }
        body.notes.extend(short.first().map(|line| format!("{} had too few fields and got NULL for the rest, first line {line}. The file may be cut short.", counted(short.len(), "row"))));
        if let Some((line, row)) = first_total {
            let others = match totals {
                1 => String::new(),
                _ => format!(", like {}", counted(totals - 1, "later one")),
            };
            body.notes.push(format!("Line {line}, {row}, is named like a total, and was kept{others}. If it is one, give skipLines, or sums count it twice."));
        }
        Ok(body)
    }

    /// A quote that opens in the last column takes in the rest of the file, and leaves a whole row.
    fn check_closing_quote(&self, text: &str, last_line: u64) -> Result<(), String> {
        let Some(after) = text.rfind('"').map(|at| &text[at + 1..]) else { return Ok(()) };
        let lines_before = (text.len() > after.len() && after.trim().contains('\n'))
            .then(|| text[..text.len() - after.len()].lines().count() as u64);
        let next_is_row = after.trim().lines().nth(1).is_some_and(|line| {
            line.matches(self.separator as char).count() + 1 == self.names.len()
                && line.contains(char::is_alphanumeric)
        });
        match lines_before == Some(last_line)
            && next_is_row
            && text.bytes().filter(|byte| *byte == b'"').count() % 2 == 1
        {
            true => Err(format!(
                "Line {last_line} opens a quote that takes in the lines after it. Mend the line."
            )),
            false => Ok(()),
        }
    }

    /// The last row, if it is called a total and is one. A firm can be called Total too.
    pub fn closing_total(&mut self, text: &str, body: &Body) -> Result<Option<u64>, String> {
        let Some((line, row)) = &body.total else { return Ok(None) };
        let values = |cell: &str| {
            [Decimal::Point, Decimal::Comma]
                .map(|mark| Number::read(cell, mark).map_or(0.0, |number| number.value()))
        };
        let mut sums = vec![[0.0; 2]; self.names.len()];
        self.each_row(text, |at, other| {
            for (sum, value) in
                sums.iter_mut().zip(other.iter().map(values)).filter(|_| at != *line)
            {
                *sum = [sum[0] + value[0], sum[1] + value[1]];
            }
        })?;
        let is_sum = |(sum, total): (&f64, f64)| {
            total != 0.0 && (sum - total).abs() <= 0.005 + total.abs() * 1e-9
        };
        let adds_up = sums
            .iter()
            .zip(row.iter().map(values))
            .any(|(sums, totals)| sums.iter().zip(totals).any(is_sum));
        self.notes
            .extend(adds_up.then(|| format!("Line {line} is a row of totals, and was left out.")));
        Ok(adds_up.then_some(*line))
    }
}

/// The table's first row, and whether that has the names of its columns.
fn header_of(rows: &Sample) -> (usize, bool) {
    const MOST_LEADING_ROWS: usize = 12;
    let usual =
        commonest(rows.iter().map(|(_, record)| filled(record)).filter(|count| *count > 1)).0;
    let mut first =
        rows.iter().position(|(_, record)| filled(record) * 2 > usual).unwrap_or_default();
    // Details of the export, or names of groups of columns, can be nearly as wide as the table.
    for at in first + 1..rows.len().saturating_sub(1).min(MOST_LEADING_ROWS) {
        let (above_line, above) = &rows[at - 1];
        let (line, row) = &rows[at];
        let (_, below) = &rows[at + 1];
        let is_wider = rows[first..at].iter().all(|(_, earlier)| filled(earlier) < filled(row))
            && (at > first + 1 || filled(above) + 1 < filled(row) || above.len() < row.len());
        let is_apart = *line > above_line + 1
            && rows[at + 1..].iter().take(5).all(|(_, later)| typed(later) > 0)
            && typed(&rows[first].1) + typed(above) > 0;
        if typed(row) == 0 && typed(below) > 0 && filled(row) >= usual && (is_wider || is_apart) {
            first = at;
        }
    }
    let header = &rows[first].1;
    // Years and months are common names of columns, and then the first column's name is text.
    let is_period = |cell: &str| {
        cell.trim().parse().is_ok_and(|year: u16| (1900..2200).contains(&year))
            || super::dates::readings(cell).iter().any(Option::is_some)
    };
    let names_periods = !is_typed(&header[0])
        && typed(header) > 1
        && header.iter().filter(|cell| is_typed(cell)).all(is_period);
    let matches_next = rows.get(first + 1).is_some_and(|(_, next)| {
        header
            .iter()
            .zip(next)
            .all(|(a, b)| is_typed(a) == is_typed(b) || b.trim().is_empty() || a.trim().is_empty())
    });
    (first, typed(header) == 0 || names_periods || !matches_next)
}
