//! Which texts a spreadsheet should hold as numbers and dates. One that would not read back the
//! same stays text, as a code with a leading zero does, and nothing becomes a formula.

use std::{cell::RefCell, sync::LazyLock};

use jiff::civil::{DateTime, Time, date};
use regex::Regex;
use reins_formats::sheet::date_readings;
use reins_page::{quote, shorten};

/// A spreadsheet keeps no more.
const MOST_DIGITS: usize = 15;

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^([-−]?)([$€£¥]?) ?(-?)(0|[1-9][0-9]*|[1-9][0-9]{0,2}(?:,[0-9]{3})+)(?:\.([0-9]+))?( ?[%$€£¥])?$")
        .expect("it is a constant")
});

#[derive(Debug, PartialEq)]
pub enum Typed {
    Text,
    Number {
        value: f64,
        format: String,
    },
    /// In days from the workbook's epoch.
    Moment {
        value: f64,
        format: &'static str,
    },
}

pub struct Typist {
    has_decimal_comma: bool,
    /// Whether the dates that can mean only one thing have the day first, or the month.
    order: [bool; 2],
    epoch: DateTime,
    /// The first formula and the first date that could mean two things.
    left_as_text: RefCell<[Option<String>; 2]>,
}

fn swapped(text: &str) -> String {
    text.chars()
        .map(|c| {
            if c == ',' {
                '.'
            } else if c == '.' {
                ','
            } else {
                c
            }
        })
        .collect()
}

impl Typist {
    /// The rows as a whole show how their numbers and dates are written.
    pub fn new<'a>(rows: impl Iterator<Item = &'a [String]>, has_1904_epoch: bool) -> Self {
        let mut marks = [false; 2];
        let mut order = [false; 2];
        for cell in rows.flatten().map(|cell| cell.trim()) {
            if cell.contains([',', '.']) {
                let [point, comma] = [cell, &swapped(cell)].map(|text| NUMBER.is_match(text));
                marks = [marks[0] || point && !comma, marks[1] || comma && !point];
            }
            let [day, month] = date_readings(cell).map(|reading| reading.is_some());
            order = [order[0] || day && !month, order[1] || month && !day];
        }
        let epoch = if has_1904_epoch { date(1904, 1, 1) } else { date(1899, 12, 30) };
        Self {
            has_decimal_comma: marks == [false, true],
            order,
            epoch: epoch.into(),
            left_as_text: RefCell::default(),
        }
    }

    pub fn typed(&self, text: &str) -> Typed {
        let text = text.trim();
        if text.len() > 1 && text.starts_with('=') {
            self.left_as_text.borrow_mut()[0].get_or_insert(text.into());
        }
        self.number(text).or_else(|| self.moment(text)).unwrap_or(Typed::Text)
    }

    fn number(&self, text: &str) -> Option<Typed> {
        let text = if self.has_decimal_comma { swapped(text) } else { text.into() };
        let found = NUMBER.captures(&text)?;
        let [sign, before, late_sign, whole, fraction, after] =
            std::array::from_fn(|at| found.get(at + 1).map_or("", |part| part.as_str()));
        let digits = whole.replace(',', "");
        let is_exact = digits.trim_start_matches('0').len() + fraction.trim_end_matches('0').len()
            <= MOST_DIGITS;
        let is_percent = after.ends_with('%');
        let minus = if sign.is_empty() && late_sign.is_empty() { "" } else { "-" };
        let value = format!("{minus}{digits}.{fraction}0e{}", if is_percent { -2 } else { 0 });
        let quoted =
            |unit: &str| if unit.is_empty() { String::new() } else { format!("\"{unit}\"") };
        let format = [
            quoted(before).as_str(),
            if whole.contains(',') { "#,##0" } else { "0" },
            if fraction.is_empty() { "" } else { "." },
            &"0".repeat(fraction.len().min(MOST_DIGITS)),
            &if is_percent { "%".into() } else { quoted(after) },
        ]
        .concat();
        // The general format would show a long number as a power of ten.
        let format = Some(format).filter(|own| own != "0" || digits.len() > 10);
        let format = format.unwrap_or("General".into());
        (is_exact && (sign.is_empty() || late_sign.is_empty()))
            .then_some(Typed::Number { value: value.parse().ok()?, format })
    }

    fn moment(&self, text: &str) -> Option<Typed> {
        // With no full year it is as likely a version or a part's number.
        text.split(|c: char| !c.is_ascii_digit()).find(|digits| digits.len() == 4)?;
        let moment = match (date_readings(text), self.order) {
            ([Some(one), Some(other)], _) if one == other => one,
            ([Some(one), None] | [None, Some(one)], _) => one,
            ([Some(one), _], [true, false]) | ([_, Some(one)], [false, true]) => one,
            ([None, None], _) => return None,
            _ => {
                self.left_as_text.borrow_mut()[1].get_or_insert(text.into());
                return None;
            }
        };
        let format = match moment.time() {
            time if time == Time::midnight() => "yyyy-mm-dd",
            time if time.second() == 0 => "yyyy-mm-dd hh:mm",
            _ => "yyyy-mm-dd hh:mm:ss",
        };
        let value = moment.duration_since(self.epoch).as_secs_f64() / 86_400.0;
        // Excel's calendar is wrong before March 1900, and has no earlier years.
        (value > 60.0).then_some(Typed::Moment { value, format })
    }

    pub fn notes(&self) -> Vec<String> {
        let [formula, date] =
            self.left_as_text.take().map(|text| Some(quote(&shorten(&text?, 40))));
        let formula = formula.map(|text| {
            format!("What starts with =, such as {text}, is text: Reins writes no formulas. Give the value.")
        });
        let date = date.map(|text| {
            format!("Dates such as {text} are text, since either the day or the month could be first. Write them as 2024-12-31.")
        });
        formula.into_iter().chain(date).collect()
    }
}

#[test]
fn only_what_reads_back_the_same_is_typed() {
    let typed = |cells: &[&str]| {
        let row: Vec<String> = cells.iter().map(|cell| cell.to_string()).collect();
        match Typist::new([&row[..]].into_iter(), false).typed(cells[0]) {
            Typed::Text => "text".into(),
            Typed::Number { value, format } => format!("{value} {format}"),
            Typed::Moment { value, format } => format!("{value} {format}"),
        }
    };
    for text in [
        "007",
        "4111111111111111",
        "+4930123",
        "1e5",
        "=1+1",
        "1.2.3",
        "01/02/2024",
        "12 345",
        "-",
        "2024-01-02T03:04:05Z",
    ] {
        assert_eq!(typed(&[text]), "text", "{text}");
    }
    assert_eq!(typed(&["-42"]), "-42 General");
    assert_eq!(typed(&["123456789012345"]), "123456789012345 0");
    assert_eq!(typed(&["$1,234.50"]), "1234.5 \"$\"#,##0.00");
    assert_eq!(typed(&["7.5%"]), "0.075 0.0%");
    assert_eq!(typed(&["1.234", "12,50"]), "1234 #,##0");
    assert_eq!(typed(&["1.234", "12.50"]), "1.234 0.000");
    assert_eq!(typed(&["2024-03-15"]), "45366 yyyy-mm-dd");
    assert_eq!(typed(&["01/02/2024", "13/02/2024"]), "45323 yyyy-mm-dd");
}
