//! A run's date in a value: `{{date}}`, `{{date-1}}` for the day before, `{{date:%d.%m.%Y}}` and `{{time}}`.

use jiff::{Span, ZonedDateTime, fmt::strtime};
use reins_host::Result;

pub fn is_in(value: &str) -> bool {
    value.contains("{{")
}

pub fn fill(value: &str, time: &ZonedDateTime) -> Result<String> {
    let mut filled = String::new();
    let mut rest = value;
    while let Some((before, after)) = rest.split_once("{{") {
        let (inside, after) = after.split_once("}}").unwrap_or(("", ""));
        let date = written(inside.trim(), time).ok_or_else(|| {
            format!(
                "“{value}” has braces that stand for no date. Write {{{{date}}}}, {{{{date-1}}}}, {{{{date:%d.%m.%Y}}}} or {{{{time}}}}."
            )
        })?;
        filled.extend([before, &date]);
        rest = after;
    }
    Ok(filled + rest)
}

fn written(inside: &str, time: &ZonedDateTime) -> Option<String> {
    let usual = if inside == "time" { "%H:%M" } else { "%Y-%m-%d" };
    let (name, format) = inside.split_once(':').unwrap_or((inside, usual));
    let days: i16 = match name.strip_prefix("date").or((name == "time").then_some(""))? {
        "" => 0,
        days => days.replace(' ', "").parse().ok().filter(|_| days.contains(['+', '-']))?,
    };
    let time = time.checked_add(Span::new().try_days(days).ok()?).ok()?;
    strtime::format(format, &time).ok().filter(|_| format.contains('%'))
}

#[test]
fn a_date_is_written_as_it_is_asked_for_or_refused() {
    let time = "2027-03-01T09:05[Europe/Berlin]".parse().unwrap();
    for (value, filled) in [
        ("Report of {{date}} at {{ time }}", Some("Report of 2027-03-01 at 09:05")),
        ("{{date-1}} to {{date+7:%d.%m.%Y}}", Some("2027-02-28 to 08.03.2027")),
        ("{{date:%B %Y}} {one}", Some("March 2027 {one}")),
        ("{{today}}", None),
        ("{{date7}}", None),
        ("{{date:dd.mm.yyyy}}", None),
        ("{{date:%}}", None),
        ("{{date", None),
    ] {
        assert_eq!(fill(value, &time).ok().as_deref(), filled, "{value}");
    }
}
