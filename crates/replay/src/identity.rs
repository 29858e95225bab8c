//! Whether two rows are one row, before and after a spreadsheet has saved it again.

use reins_routine::values::Values;

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// What stays of a value however it is formatted. Values that differ in it are different.
fn essence(value: &str) -> String {
    let value = value.trim().to_lowercase();
    date_in(&value).or_else(|| number_in(&value)).unwrap_or(value)
}

/// Its parts in no order, since 3/4 may be either way round.
fn date_in(value: &str) -> Option<String> {
    let parts = value.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty());
    let number = |part: &str| match part.parse::<u32>() {
        Ok(year @ 1900..2200) => Some(year % 100),
        Ok(number) => (number < 100).then_some(number),
        Err(_) => (1..).zip(MONTHS).find(|(_, month)| part.starts_with(month)).map(|(at, _)| at),
    };
    let mut parts: Vec<u32> = parts.map(number).collect::<Option<_>>()?;
    // A time may follow, and gain or lose its seconds.
    let mut time = parts.split_off(parts.len().min(3));
    while time.last() == Some(&0) {
        time.pop();
    }
    parts.sort_unstable();
    let is_time = value.chars().all(|c| c.is_ascii_digit() || c == ':');
    (parts.len() == 3 && !is_time && (!value.contains(',') || value.contains(' ')))
        .then(|| format!("{parts:?}{time:?}"))
}

fn number_in(value: &str) -> Option<String> {
    let bare: String =
        value.chars().filter(|c| !c.is_whitespace() && !"$€£¥+'".contains(*c)).collect();
    let (sign, digits) = bare.strip_prefix('-').map_or(("", &*bare), |digits| ("-", digits));
    if !digits.contains(|c: char| c.is_ascii_digit())
        || !digits.chars().all(|c| c.is_ascii_digit() || ".,:".contains(c))
    {
        return None;
    }
    // A last mark with three digits after it groups thousands, unless nothing comes before.
    let is_grouping = |whole: &str, rest: &str| {
        rest.len() == 3
            && whole.contains(|c| ('1'..='9').contains(&c))
            && digits.ends_with(&format!(",{rest}"))
    };
    let (whole, fraction) = (digits.rsplit_once(['.', ',']))
        .filter(|(whole, rest)| !is_grouping(whole, rest))
        .unwrap_or((digits, ""));
    let whole = whole.replace(['.', ','], "");
    let whole = whole.strip_suffix(":00").filter(|rest| rest.contains(':')).unwrap_or(&whole);
    Some(format!("{sign}{}.{}", whole.trim_start_matches('0'), fraction.trim_end_matches('0')))
}

fn is_same_value(a: &str, b: &str) -> bool {
    let marks = |value: &str| value.replace(|c: char| c.is_ascii_digit(), "");
    let numbers = |value: &str| -> Vec<u32> {
        value.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect()
    };
    // Written with the same marks and the year in the same place, 3/4 and 4/3 are two dates.
    let is_reordered = || {
        let own = numbers(a);
        let other = numbers(b);
        let year = |parts: &[u32]| parts.iter().position(|part| *part > 31);
        let short = |parts: Vec<u32>| parts.into_iter().map(|part| part % 100).collect::<Vec<_>>();
        marks(a) == marks(b)
            && date_in(a).is_some()
            && year(&own) == year(&other)
            && short(own) != short(other)
    };
    let is_other_text = date_in(&a.to_lowercase()).or(number_in(a)).is_none()
        && a != b
        && !["true", "false"].contains(&essence(a).as_str());
    let currency = |value: &str| value.chars().find(|c| "$€£¥".contains(*c));
    let is_other_money = currency(a).zip(currency(b)).is_some_and(|(a, b)| a != b);
    essence(a) == essence(b) && !is_other_money && !is_reordered() && !is_other_text
}

/// Rows that could be the same have the same.
pub(crate) fn likeness(row: &Values) -> Vec<String> {
    let mut values: Vec<String> = row.iter().map(|(_, value)| essence(value)).collect();
    values.sort();
    values
}

/// Each value with its counterpart: by name, and those of renamed parameters by their order.
fn paired<'a>(a: &'a Values, b: &'a Values) -> impl Iterator<Item = (&'a str, &'a str)> {
    let find = |row: &'a Values, name: &str| row.iter().find(|(own, _)| own == name);
    let named = a.iter().filter_map(move |own| Some((own, find(b, &own.0)?)));
    let only =
        move |row: &'a Values, other| row.iter().filter(move |own| find(other, &own.0).is_none());
    named.chain(only(a, b).zip(only(b, a))).map(|((_, a), (_, b))| (a.as_str(), b.as_str()))
}

pub(crate) fn are_equal(a: &Values, b: &Values) -> bool {
    a.len() == b.len() && paired(a, b).all(|(a, b)| a == b)
}

pub(crate) fn are_same(a: &Values, b: &Values) -> bool {
    a.len() == b.len() && paired(a, b).all(|(a, b)| is_same_value(a, b))
}

/// They differ only in values that begin with the same digits, or that are times of day.
pub(crate) fn may_be_same(a: &Values, b: &Values) -> bool {
    let digits = |value: &str| {
        let digits: String = value.chars().filter(char::is_ascii_digit).collect();
        Some(digits.trim_matches('0').to_owned()).filter(|digits| !digits.is_empty())
    };
    let is_near = |a: &str, b: &str| {
        let is_rounded = |(a, b): (String, String)| a.starts_with(&b) || b.starts_with(&a);
        let is_number = |value: &str| value.chars().filter(|c| c.is_alphabetic()).count() <= 3;
        is_number(a)
            && is_number(b)
            && (digits(a).zip(digits(b)).is_some_and(is_rounded)
                || a.contains(':') && b.contains(':'))
    };
    a.len() == b.len() && paired(a, b).all(|(a, b)| is_same_value(a, b) || is_near(a, b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_known_again_in_another_format_and_another_value_is_not() {
        for (a, b, is_same) in [
            ("12.50", "12.5", true),
            ("12.00", "12", true),
            ("1,200.00", "1200", true),
            ("1.200,50 €", "1200.5", true),
            ("007", "7", true),
            ("+4479460123", "4479460123", true),
            ("true", "TRUE", true),
            ("2031-03-04", "3/4/2031", true),
            ("04.03.2031", "4-Mar-31", true),
            ("03/04/2031", "3/4/31", true),
            ("2031-03-04 09:30:00", "3/4/2031 9:30", true),
            ("09:30:00", "9:30", true),
            ("09:00:00", "9:00", true),
            ("03/04/2031", "04/03/2031", false),
            ("2031-03-04", "2031-04-03", false),
            ("12.5", "125", false),
            ("-5", "5", false),
            ("$100", "€100", false),
            ("1.2.3", "1.3.2", false),
            ("Bob", "bob", false),
        ] {
            assert_eq!(is_same_value(a, b), is_same, "{a} and {b}");
        }
    }

    #[test]
    fn values_are_paired_by_name_and_then_by_order() {
        let row = |cells: [(&str, &str); 2]| cells.map(|(a, b)| (a.into(), b.into())).to_vec();
        let sent = row([("from", "Al"), ("to", "Bo")]);
        assert!(are_equal(&sent, &row([("to", "Bo"), ("payer", "Al")])));
        assert!(!are_same(&sent, &row([("payer", "Bo"), ("payee", "Al")])));
    }
}
