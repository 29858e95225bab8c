//! What all the cells of a column can be read as.

use std::borrow::Cow;

use reins_page::{counted, shorten, words_of};

use super::{
    DateOrder, Decimal, Options,
    dates::{self, is_plain_date},
    numbers::{Number, plain_fraction},
};

const MARKS: [Decimal; 2] = [Decimal::Point, Decimal::Comma];
const ORDERS: [DateOrder; 2] = [DateOrder::DayFirst, DateOrder::MonthFirst];
const NO_VALUE: [&str; 16] = [
    "-", "--", "–", "—", "na", "n/a", "nan", "null", "none", "#n/a", "#div/0!", "#value!", "#ref!",
    "#name?", "#num!", "#null!",
];

/// A cell, with its line.
type Example = Option<(u64, String)>;

/// Whether the cells can be read in each of two ways, such as with a decimal point or a comma.
#[derive(Default)]
struct Ways {
    /// The first cell that rules each out.
    against: [Example; 2],
    /// The first that means something else in each.
    differing: Example,
    /// How many cells fit at least one.
    fitting: u64,
}

#[derive(Default)]
pub(super) struct Column {
    values: u64,
    numbers: Ways,
    dates: Ways,
    has_fraction: [bool; 2],
    has_point: bool,
    /// Of whole numbers: some lie outside the span of a spreadsheet's recent dates.
    not_serial: bool,
    unit: Option<char>,
    has_time: bool,
    has_zone: bool,
    not_boolean: bool,
    /// How many cells stand for no value, and the first.
    missing: (u64, Example),
    /// Some cell is not as SQL would write its value.
    is_converted: bool,
    is_padded: bool,
    pub has_accents: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Reading {
    Text,
    Boolean,
    Number { mark: Decimal, is_whole: bool },
    Moment { order: DateOrder, has_time: bool, has_zone: bool },
}

/// What the user or the rest of the file says about a column that could be read in two ways.
pub(super) struct Evidence {
    mark: Option<Decimal>,
    order: Option<DateOrder>,
    /// Where `1.234` has no reason to be doubted.
    trusts_points: bool,
}

pub(super) fn is_typed(cell: &str) -> bool {
    MARKS.iter().any(|mark| Number::read(cell, *mark).is_some())
        || dates::readings(cell).iter().any(Option::is_some)
}

fn is_no_value(cell: &str) -> bool {
    cell.len() <= 7 && NO_VALUE.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

fn note(example: &mut Example, cell: &str, line: u64) {
    example.get_or_insert_with(|| (line, shorten(cell, 40)));
}

fn quoted(example: &Example) -> String {
    example.as_ref().map(|(line, cell)| format!("{cell:?} on line {line}")).unwrap_or_default()
}

impl Ways {
    fn see(&mut self, fits: [bool; 2], differs: bool, cell: &str, line: u64) {
        self.fitting += u64::from(fits[0] || fits[1]);
        self.against
            .iter_mut()
            .zip(fits)
            .filter(|(_, fits)| !fits)
            .for_each(|(against, _)| note(against, cell, line));
        if differs && fits[0] && fits[1] {
            note(&mut self.differing, cell, line);
        }
    }

    fn open(&self) -> [bool; 2] {
        [self.against[0].is_none(), self.against[1].is_none()]
    }

    /// The way that the cells leave, if they leave just one.
    fn only(&self) -> Option<usize> {
        let [first, second] = self.open();
        (first != second).then_some(usize::from(second))
    }
}

impl Column {
    pub fn see(&mut self, raw: &str, line: u64) {
        /// After this many, a column with hardly a number or date is text, and is no longer parsed.
        const ENOUGH_TO_TELL: u64 = 100;
        let cell = raw.trim();
        self.is_padded |= cell.len() != raw.len();
        if cell.is_empty() {
            return;
        }
        if is_no_value(cell) {
            self.missing.0 += 1;
            return note(&mut self.missing.1, cell, line);
        }
        self.values += 1;
        self.not_boolean = self.not_boolean
            || !["true", "false"].iter().any(|word| word.eq_ignore_ascii_case(cell));
        let (fits_number, fits_date) = if let Some(fraction) = plain_fraction(cell.as_bytes()) {
            let as_thousands = fraction.len() == 3 && Number::read(cell, Decimal::Comma).is_some();
            self.has_point |= !fraction.is_empty();
            self.has_fraction[0] |= fraction.iter().any(|digit| *digit != b'0');
            self.not_serial = self.not_serial
                || !cell.parse().is_ok_and(|days: u32| (25_000..60_000).contains(&days));
            self.numbers.see([true, fraction.is_empty() || as_thousands], as_thousands, cell, line);
            (true, false)
        } else if is_plain_date(cell.as_bytes()) {
            self.dates.see([true; 2], false, cell, line);
            (false, true)
        } else {
            self.has_accents = self.has_accents || !cell.is_ascii();
            let is_text = self.values > ENOUGH_TO_TELL
                && (self.numbers.fitting + self.dates.fitting) * 4 < self.values;
            (self.is_converted, self.not_serial) = (true, true);
            let fits_number = !is_text && self.see_number(cell, line);
            (fits_number, !is_text && !fits_number && self.see_date(cell, line))
        };
        for (ways, _) in [(&mut self.numbers, fits_number), (&mut self.dates, fits_date)]
            .into_iter()
            .filter(|(_, fits)| !fits)
        {
            ways.see([false; 2], false, cell, line);
        }
    }

    fn see_number(&mut self, cell: &str, line: u64) -> bool {
        let numbers = MARKS.map(|mark| Number::read(cell, mark));
        let Some(unit) = numbers.iter().flatten().next().map(|number| number.unit) else {
            return false;
        };
        // Dollars and euros do not add up.
        if unit.is_some_and(|unit| *self.unit.get_or_insert(unit) != unit) {
            self.numbers.fitting += 1;
            return false;
        }
        for (has_fraction, number) in self.has_fraction.iter_mut().zip(&numbers) {
            *has_fraction |= number.as_ref().is_some_and(|number| !number.is_whole());
        }
        self.numbers.see(
            numbers.each_ref().map(Option::is_some),
            numbers[0] != numbers[1],
            cell,
            line,
        );
        true
    }

    fn see_date(&mut self, cell: &str, line: u64) -> bool {
        let moments = dates::readings(cell);
        let Some(moment) = moments.iter().flatten().next() else { return false };
        self.has_time |= moment.time.is_some();
        self.has_zone |= !moment.zone.is_empty();
        self.dates.see(
            moments.each_ref().map(Option::is_some),
            moments[0] != moments[1],
            cell,
            line,
        );
        true
    }

    pub fn is_empty(&self) -> bool {
        self.values + self.missing.0 == 0
    }

    pub fn is_plain_as(&self, reading: Reading) -> bool {
        !self.is_padded
            && match reading {
                Reading::Text => true,
                Reading::Number { mark, is_whole }
                    if self.has_point && (is_whole || mark == Decimal::Comma) =>
                {
                    false
                }
                _ => !self.is_converted && self.missing.0 == 0,
            }
    }

    pub fn reading(
        &self,
        name: &str,
        evidence: &Evidence,
        notes: &mut Vec<String>,
    ) -> Result<Reading, String> {
        let reading = match (self.numbers.open(), self.dates.open()) {
            _ if self.values == 0 => return Ok(Reading::Text),
            _ if !self.not_boolean => Reading::Boolean,
            ([true, _] | [_, true], _) => self.as_number(name, evidence, notes)?,
            (_, [true, _] | [_, true]) => self.as_moment(name, evidence, notes)?,
            _ => {
                notes.extend(self.why_text(name));
                return Ok(Reading::Text);
            }
        };
        let (count, first) = &self.missing;
        notes.extend(first.as_ref().map(|_| {
            format!(
                "In {name:?}, {} with no value became NULL, first {}.",
                counted(*count as usize, "cell"),
                quoted(first)
            )
        }));
        Ok(reading)
    }

    fn as_number(
        &self,
        name: &str,
        evidence: &Evidence,
        notes: &mut Vec<String>,
    ) -> Result<Reading, String> {
        let mark = match (self.numbers.only(), &self.numbers.differing) {
            (Some(way), _) => MARKS[way],
            (None, None) => Decimal::Point,
            (None, Some((_, cell))) => {
                let mark = evidence
                    .mark
                    .or((evidence.trusts_points && !cell.contains(',')).then_some(Decimal::Point));
                let example = quoted(&self.numbers.differing);
                let mark = mark.ok_or_else(|| format!("In {name:?}, {example} may have a decimal mark or a thousands mark. Find out which, and give `decimal` as point or comma."))?;
                let how = if cell.contains(',') { "thousands comma" } else { "decimal point" };
                notes.extend((mark == Decimal::Point).then(|| format!("In {name:?}, {example} was read with a {how}. If that is wrong, give `decimal` as comma.")));
                mark
            }
        };
        notes.extend(
            (mark == Decimal::Comma).then(|| format!("{name:?} was read with a decimal comma.")),
        );
        notes.extend(self.unit.map(|unit| {
            format!("{name:?} is in {unit}; the sign was dropped and the number kept as written.")
        }));
        if !self.not_serial
            && words_of(name).iter().any(|word| ["date", "day", "datum"].contains(&word.as_str()))
        {
            notes.push(format!("{name:?} holds numbers that look like a spreadsheet's serial dates. For dates, add them to DATE '1899-12-30' as INTEGER."));
        }
        Ok(Reading::Number {
            mark,
            is_whole: !self.has_fraction[usize::from(mark == Decimal::Comma)],
        })
    }

    fn as_moment(
        &self,
        name: &str,
        evidence: &Evidence,
        notes: &mut Vec<String>,
    ) -> Result<Reading, String> {
        let order = match (self.dates.only(), &self.dates.differing) {
            (Some(way), _) => ORDERS[way],
            (None, None) => DateOrder::DayFirst,
            (None, example) => evidence.order.ok_or_else(|| format!("In {name:?}, {} may have the day or the month first. Find out which, and give `dateOrder` as dayFirst or monthFirst.", quoted(example)))?,
        };
        let first = if order == DateOrder::DayFirst { "day" } else { "month" };
        notes.extend(
            self.dates
                .differing
                .as_ref()
                .map(|_| format!("{name:?} was read with the {first} first.")),
        );
        Ok(Reading::Moment { order, has_time: self.has_time, has_zone: self.has_zone })
    }

    fn why_text(&self, name: &str) -> Option<String> {
        let kinds = [(&self.numbers, "numbers"), (&self.dates, "dates")];
        let (ways, kind) = kinds.into_iter().find(|(ways, _)| ways.fitting * 2 >= self.values)?;
        // The later of the two is the cell that left no way to read the column.
        let cell = quoted(ways.against.iter().max()?);
        Some(format!(
            "{name:?} is text, though it is mostly {kind}: {cell} does not fit the rest. Leave that line out with skipLines, or use TRY_CAST."
        ))
    }
}

impl Evidence {
    pub fn of(columns: &[Column], options: &Options, separator: u8) -> Self {
        let agreed = |ways: fn(&Column) -> &Ways| {
            let mut settled = columns.iter().filter_map(|column| ways(column).only());
            settled.next().filter(|first| settled.all(|other| other == *first))
        };
        // Semicolons are what those who write decimal commas separate with.
        let trusts_points = separator != b';';
        let in_file = agreed(|column| &column.numbers).map(|way| MARKS[way]);
        Self {
            mark: options.decimal.or(in_file),
            order: options.date_order.or(agreed(|column| &column.dates).map(|way| ORDERS[way])),
            trusts_points,
        }
    }
}

impl Reading {
    pub fn sql_type(self) -> &'static str {
        match self {
            Self::Text => "VARCHAR",
            Self::Boolean => "BOOLEAN",
            Self::Number { is_whole: true, .. } => "BIGINT",
            Self::Number { .. } => "DOUBLE",
            Self::Moment { has_zone: true, .. } => "TIMESTAMPTZ",
            Self::Moment { has_time: true, .. } => "TIMESTAMP",
            Self::Moment { .. } => "DATE",
        }
    }

    /// The cell as SQL writes it, or empty for NULL.
    pub fn plain(self, cell: &str) -> Cow<'_, str> {
        let cell = cell.trim();
        match self {
            Self::Text => cell.into(),
            _ if is_no_value(cell) => "".into(),
            Self::Boolean => cell.into(),
            Self::Moment { .. } if is_plain_date(cell.as_bytes()) => cell.into(),
            Self::Number { mark: Decimal::Point, is_whole }
                if plain_fraction(cell.as_bytes())
                    .is_some_and(|fraction| !is_whole || fraction.is_empty()) =>
            {
                cell.into()
            }
            Self::Number { mark, .. } => {
                Number::read(cell, mark).map(|number| number.plain).unwrap_or_default().into()
            }
            Self::Moment { order, .. } => dates::readings(cell)
                [usize::from(order == DateOrder::MonthFirst)]
            .as_ref()
            .map(dates::Moment::plain)
            .unwrap_or_default()
            .into(),
        }
    }
}
