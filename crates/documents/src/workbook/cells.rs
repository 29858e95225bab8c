//! A cell's value as text. No digit is rounded away, and no format depends on a language.

use calamine::{DataRef, ExcelDateTime};

use super::{
    Sheet,
    address::{MOST_COLUMNS, MOST_ROWS, Place},
};
use crate::Result;

pub(super) const MOST_CELLS: usize = 50_000_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// For a database: the bare value, on one line.
    Plain,
    /// As a person would type it: with the zeros and the percent sign that it is shown with.
    Entered,
    /// With its currency or unit too.
    Shown,
}

/// What a number's format adds to its meaning.
#[derive(Clone, Default)]
pub(super) struct Look {
    pub is_percent: bool,
    /// The least digits before and after the point.
    pub digits: [usize; 2],
    pub before: String,
    pub after: String,
    /// A pattern of zeros and marks, as for a telephone number.
    mask: Option<String>,
}

impl Look {
    /// From one of Excel's format codes, such as `[$€-407] #,##0.00`.
    pub fn of(code: &str) -> Self {
        let mut look = Self::default();
        let mut letters = code.chars();
        let mut mask = String::new();
        let mut side = 0;
        let mut is_past_digits = false;
        while let Some(letter) = letters.next() {
            let mut up_to =
                |end| letters.by_ref().take_while(|own| *own != end).collect::<String>();
            let words = match letter {
                ';' | 'E' | '/' => break,
                '"' => up_to('"'),
                '[' => up_to(']')
                    .strip_prefix('$')
                    .and_then(|it| it.split('-').next())
                    .unwrap_or_default()
                    .into(),
                '\\' => letters.next().unwrap_or_default().into(),
                '_' | '*' => {
                    letters.next();
                    continue;
                }
                '$' | '€' | '£' | '¥' | ' ' | '-' | '(' | ')' | '+' => letter.into(),
                _ => {
                    look.is_percent |= letter == '%';
                    look.digits[side] += usize::from(letter == '0');
                    side = if letter == '.' { 1 } else { side };
                    is_past_digits |= "0#?".contains(letter);
                    mask.push(letter);
                    continue;
                }
            };
            mask += &words;
            *if is_past_digits { &mut look.after } else { &mut look.before } += &words;
        }
        let is_mask = look.digits[0] > 1 && side == 0 && !mask.contains(['#', '?', ',', '%']);
        let has_marks = mask.trim_matches(|c| c != '0').contains(|c| c != '0');
        look.mask = Some(mask).filter(|_| is_mask && has_marks);
        look
    }

    pub fn text(&self, number: f64, form: Form) -> String {
        let scaled = if self.is_percent && form != Form::Plain { number * 100.0 } else { number };
        // A spreadsheet shows fifteen digits, and what lies beyond is the noise of its sums.
        let exact = match scaled.fract() == 0.0 {
            true => scaled.abs().to_string(),
            false => format!("{:.14e}", scaled.abs()).parse().unwrap_or(scaled.abs()).to_string(),
        };
        let sign = if number < 0.0 { "-" } else { "" };
        let (whole, fraction) = exact.split_once('.').unwrap_or((&exact, ""));
        if form == Form::Plain {
            // Unlike the text `1.234`, this cannot mean thousands, and a fourth digit says so.
            return [sign, &exact, if fraction.len() == 3 { "0" } else { "" }].concat();
        }
        let [before, after] = self.digits;
        let whole = format!("{whole:0>before$}");
        if let Some(mask) =
            self.mask.as_ref().filter(|_| whole.len() == before && fraction.is_empty())
        {
            let mut digits = whole.chars();
            let mut fill = |own| if own == '0' { digits.next().unwrap_or(own) } else { own };
            return sign.chars().chain(mask.chars().map(&mut fill)).collect();
        }
        let point = if after > 0 || !fraction.is_empty() { "." } else { "" };
        let percent = if self.is_percent { "%" } else { "" };
        let digits = format!("{whole}{point}{fraction:0<after$}{percent}");
        match form {
            Form::Shown => {
                format!("{sign}{}{digits}{}", self.before.trim_start(), self.after.trim_end())
            }
            _ => format!("{sign}{digits}"),
        }
    }
}

pub(super) fn text_of(value: &DataRef, look: &Look, form: Form) -> String {
    let words = |text: &str| match form {
        Form::Plain => text.replace("\r\n", " ").replace(['\r', '\n'], " "),
        _ => text.into(),
    };
    match value {
        DataRef::Int(number) => look.text(*number as f64, form),
        DataRef::Float(number) => look.text(*number, form),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            words(text)
        }
        DataRef::SharedString(text) => words(text),
        DataRef::Bool(truth) if form == Form::Plain => truth.to_string(),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::DateTime(moment) => moment_text(moment, form),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

fn moment_text(moment: &ExcelDateTime, form: Form) -> String {
    if moment.is_duration() || moment.as_f64() < 1.0 {
        return clock((moment.as_f64() * 86_400.0).round() as i64, form);
    }
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    match [hour, minute, second].into_iter().fold(0, |sum, part| sum * 60 + i64::from(part)) {
        0 => date,
        seconds => format!("{date} {}", clock(seconds, form)),
    }
}

pub(super) fn clock(seconds: i64, form: Form) -> String {
    let sign = if seconds < 0 { "-" } else { "" };
    let seconds = seconds.unsigned_abs();
    let time = format!("{sign}{:02}:{:02}", seconds / 3600, seconds / 60 % 60);
    match seconds % 60 {
        0 if form != Form::Plain => time,
        rest => format!("{time}:{rest:02}"),
    }
}

/// Fills a sheet, up to the limit on its cells.
pub(super) struct Filler {
    pub sheet: Sheet,
    cells: usize,
}

impl Filler {
    pub fn new(sheet: Sheet) -> Self {
        Self { sheet, cells: 0 }
    }

    pub fn put(&mut self, [row, column]: Place, text: String) -> Result<()> {
        if text.is_empty() || row >= MOST_ROWS || column >= MOST_COLUMNS {
            return Ok(());
        }
        let rows = &mut self.sheet.rows;
        rows.resize(rows.len().max(row as usize + 1), Vec::new());
        let row = &mut rows[row as usize];
        let column = column as usize;
        self.cells += (column + 1).saturating_sub(row.len());
        if self.cells > MOST_CELLS {
            return Err(format!("It has over {MOST_CELLS} cells in one sheet."));
        }
        row.resize(row.len().max(column + 1), String::new());
        row[column] = text;
        Ok(())
    }
}

#[test]
fn a_format_adds_to_a_number_and_takes_nothing_from_it() {
    for (code, number, entered, shown) in [
        ("General", 0.1 + 0.2, "0.3", "0.3"),
        ("000", 7.0, "007", "007"),
        ("0.00", 12.5, "12.50", "12.50"),
        ("0", 2.675, "2.675", "2.675"),
        ("0.0%", 0.07, "7.0%", "7.0%"),
        ("\"$\"#,##0.00_);[Red](\"$\"#,##0.00)", -1234.5, "-1234.50", "-$1234.50"),
        ("#,##0.00\\ [$€-407]", 3.0, "3.00", "3.00 €"),
        ("_(\"$\"* #,##0_);_(\"$\"* \\(#,##0\\)", 5.0, "5", "$5"),
        ("000\\-00\\-0000", 12_345_678.0, "012-34-5678", "012-34-5678"),
        ("0.00E+00", 120_000.0, "120000.00", "120000.00"),
    ] {
        let look = Look::of(code);
        assert_eq!(
            [Form::Entered, Form::Shown].map(|form| look.text(number, form)),
            [entered, shown]
        );
    }
}
