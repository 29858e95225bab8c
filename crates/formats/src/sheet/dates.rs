//! Dates and times as people write them.

use jiff::civil::{Date, DateTime, Time};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Moment {
    date: Date,
    pub time: Option<Time>,
    pub zone: String,
}

impl Moment {
    pub fn plain(&self) -> String {
        self.time.map_or(self.date.to_string(), |time| format!("{} {time}{}", self.date, self.zone))
    }
}

/// `2024-03-15`, which needs no converting.
pub(super) fn is_plain_date(cell: &[u8]) -> bool {
    let number = |digits: &[u8]| {
        digits.iter().try_fold(0, |sum, digit| {
            digit.is_ascii_digit().then(|| sum * 10 + i16::from(digit - b'0'))
        })
    };
    let date = || {
        Date::new(number(&cell[..4])?, number(&cell[5..7])? as i8, number(&cell[8..])? as i8).ok()
    };
    cell.len() == 10 && cell[4] == b'-' && cell[7] == b'-' && date().is_some()
}

/// What the cell means with the day first, and with the month first. Most can mean only one thing.
pub(super) fn readings(cell: &str) -> [Option<Moment>; 2] {
    const LONGEST: usize = 48;
    let read = || {
        let cell = Some(cell.trim()).filter(|cell| cell.len() <= LONGEST)?;
        let clock = cell
            .find(':')
            .map(|colon| cell[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let (date, clock) = cell.split_at(clock.unwrap_or(cell.len()));
        let (time, zone) = if clock.is_empty() {
            (None, String::new())
        } else {
            time_of(clock).map(|(time, zone)| (Some(time), zone))?
        };
        let dates = dates_of(date.trim_end_matches(['T', ' ', ',']))?;
        Some(dates.map(|date| Some(Moment { date: date?, time, zone: zone.clone() })))
    };
    read().unwrap_or_default()
}

/// The same, for a moment with no zone.
pub fn date_readings(cell: &str) -> [Option<DateTime>; 2] {
    let civil = |own: Moment| {
        own.zone.is_empty().then(|| own.date.to_datetime(own.time.unwrap_or_default()))
    };
    readings(cell).map(|reading| civil(reading?))
}

fn dates_of(text: &str) -> Option<[Option<Date>; 2]> {
    let parts: Vec<&str> =
        text.split(['-', '/', '.', ' ', ',']).filter(|part| !part.is_empty()).collect();
    let [a, b, c] = parts[..] else { return None };
    let named = |part: &str| {
        MONTHS
            .iter()
            .position(|month| part.len() >= 3 && month.starts_with(&part.to_lowercase()))
            .map(|at| at as i8 + 1)
    };
    let digits = |part: &str, lengths: &[usize]| {
        (lengths.contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit()))
            .then(|| part.parse::<i16>().ok())?
    };
    let small = |part: &str| digits(part, &[1, 2]).map(|number| number as i8);
    // Two digits are read as spreadsheets read them.
    let year = |part: &str| {
        digits(part, &[4])
            .or(digits(part, &[2]).map(|year| year + if year < 30 { 2000 } else { 1900 }))
    };
    let date = |year: Option<i16>, month: Option<i8>, day: &str| {
        Date::new(year?, month?, small(day)?).ok()
    };
    Some(match (named(a), named(b)) {
        (Some(month), _) => [date(year(c), Some(month), b); 2],
        (_, Some(month)) if a.len() < 4 => [date(year(c), Some(month), a); 2],
        // Numbers with spaces or commas between them are a list.
        (_, None) if text.contains([',', ' ']) && !text.contains(". ") => return None,
        (_, month) if a.len() == 4 => [date(year(a), month.or(small(b)), c); 2],
        // With points the day is always first, and `1.2.10` is a version.
        _ if text.contains('.') => {
            [date(year(c), small(b), a).filter(|_| c.len() == 4 || a.len() == 2 && b.len() == 2); 2]
        }
        _ if c.len() == 2 && text.contains('-') => return None,
        _ => [date(year(c), small(b), a), date(year(c), small(a), b)],
    })
}

fn time_of(text: &str) -> Option<(Time, String)> {
    let (clock, rest) = text.split_at(
        text.find(|c: char| !c.is_ascii_digit() && !":.".contains(c)).unwrap_or(text.len()),
    );
    let time: Time =
        format!("{}{clock}", if clock.find(':') == Some(1) { "0" } else { "" }).parse().ok()?;
    let is_offset = |zone: &str| {
        zone.starts_with(['+', '-'])
            && [2, 4].contains(&zone[1..].replace(':', "").len())
            && zone[1..].chars().all(|c| c.is_ascii_digit() || c == ':')
    };
    let (hour, zone) = match rest.trim().to_uppercase().as_str() {
        "" => (time.hour(), String::new()),
        half @ ("AM" | "PM") if (1..=12).contains(&time.hour()) => {
            (time.hour() % 12 + if half == "PM" { 12 } else { 0 }, String::new())
        }
        "Z" | "UTC" | "GMT" => (time.hour(), "+00".into()),
        zone if is_offset(zone) => (time.hour(), zone.into()),
        _ => return None,
    };
    Some((Time::new(hour, time.minute(), time.second(), time.subsec_nanosecond()).ok()?, zone))
}
