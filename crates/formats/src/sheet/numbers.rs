//! Numbers as people write them.

use super::Decimal;

const CURRENCIES: &str = "$€£¥₹₽₩₺";
const GROUP_MARKS: &str = " \u{a0}\u{202f}'’";
/// A longer whole number is an id, and a double would change its last digits.
const MOST_DIGITS: usize = 18;

#[derive(Debug, PartialEq)]
pub(super) struct Number {
    /// As SQL writes it.
    pub plain: String,
    /// A currency's sign or `%`.
    pub unit: Option<char>,
}

impl Number {
    pub fn read(cell: &str, mark: Decimal) -> Option<Self> {
        let (point, other) = if mark == Decimal::Point { ('.', ',') } else { (',', '.') };
        let cell = cell.trim();
        let is_unit = |c: char| c == '%' || CURRENCIES.contains(c);
        let is_edge = |c: char| is_unit(c) || c.is_whitespace() || "()+-−".contains(c);
        let digits = cell.trim_matches(is_edge);
        let (before, after) = cell.split_once(digits).filter(|_| !digits.is_empty())?;
        let signs: String = format!("{before}#{after}")
            .replace('−', "-")
            .replace(|c: char| is_unit(c) || c.is_whitespace(), "");
        let mut units = before.chars().chain(after.chars()).filter(|c| is_unit(*c));
        let (unit, None) = (units.next(), units.next()) else { return None };

        let (mantissa, exponent) = digits
            .split_once(['e', 'E'])
            .map_or((digits, None), |(mantissa, exponent)| (mantissa, Some(exponent)));
        let (whole, fraction) = mantissa.split_once(point).unwrap_or((mantissa, ""));
        let groups: Vec<&str> = whole.split(|c| c == other || GROUP_MARKS.contains(c)).collect();
        let is_grouped = match &groups[..] {
            [one] => {
                !(one.len() > 1 && one.starts_with('0') || one.is_empty() && fraction.is_empty())
            }
            // India groups by two above the thousands.
            [first, middle @ .., last] => {
                (1..=3).contains(&first.len())
                    && !first.starts_with('0')
                    && last.len() == 3
                    && middle
                        .iter()
                        .all(|group| group.len() == 3 || group.len() == 2 && other == ',')
            }
            [] => false,
        };
        let whole = groups.concat();
        let sign = match signs.as_str() {
            "#" => "",
            // With more digits it is a telephone number.
            "+#" if whole.len() < 7 || !fraction.is_empty() => "",
            "-#" | "#-" | "(#)" => "-",
            _ => return None,
        };
        // `12E3` is as likely a code, unless its exponent is signed or it has a fraction.
        let is_power = |exponent: &str| {
            exponent.parse::<i16>().is_ok_and(|power| power.abs() < 290)
                && (exponent.starts_with(['+', '-']) || !fraction.is_empty())
        };
        let is_number = is_grouped
            && whole.len() <= MOST_DIGITS
            && whole.chars().chain(fraction.chars()).all(|c| c.is_ascii_digit())
            && !mantissa.ends_with(point)
            && exponent.is_none_or(is_power);
        let fraction = Some(fraction.trim_end_matches('0'))
            .filter(|rest| !rest.is_empty())
            .map(|rest| format!(".{rest}"))
            .unwrap_or_default();
        let whole = if whole.is_empty() { "0" } else { &whole };
        let exponent = exponent.map(|power| format!("e{power}")).unwrap_or_default();
        is_number.then(|| Self { plain: format!("{sign}{whole}{fraction}{exponent}"), unit })
    }

    pub fn is_whole(&self) -> bool {
        !self.plain.contains(['.', 'e'])
    }

    pub fn value(&self) -> f64 {
        self.plain.parse().unwrap_or_default()
    }
}

/// The digits after the point, if the cell is a number that needs no converting. Nearly all are.
pub(super) fn plain_fraction(cell: &[u8]) -> Option<&[u8]> {
    let digits = cell.strip_prefix(b"-").unwrap_or(cell);
    let (whole, rest) = digits
        .split_at(digits.iter().position(|byte| !byte.is_ascii_digit()).unwrap_or(digits.len()));
    let fraction = match rest {
        [] => rest,
        [b'.', fraction @ ..]
            if !fraction.is_empty() && fraction.iter().all(u8::is_ascii_digit) =>
        {
            fraction
        }
        _ => return None,
    };
    ((1..=MOST_DIGITS).contains(&whole.len()) && (whole.len() == 1 || whole[0] != b'0'))
        .then_some(fraction)
}
