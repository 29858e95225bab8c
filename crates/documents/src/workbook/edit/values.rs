//! A text as the kind of value that its column holds.

use reins_compose::{Typed, Typist};
use reins_page::{quote, shorten};

use crate::Result;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Any,
    Text,
    Truth,
    Number,
    /// Numbers that are shown with leading zeros.
    Padded,
    Time,
}

pub(super) enum Value<'a> {
    Empty,
    Text(&'a str),
    Truth(bool),
    Number(f64, Typed),
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `1:30` or `01:30:00`.
fn days_in(time: &str) -> Option<f64> {
    let parts: Vec<u32> = time.split(':').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let is_time = (2..=3).contains(&parts.len()) && parts[1..].iter().all(|part| *part < 60);
    let days = parts
        .iter()
        .zip([24.0, 1440.0, 86_400.0])
        .map(|(part, in_a_day)| f64::from(*part) / in_a_day);
    is_time.then(|| days.sum())
}

impl Kind {
    /// By a cell's `t` attribute, and its value as it would be entered.
    pub fn of(stored: Option<&str>, text: &str) -> Self {
        match stored.unwrap_or("n") {
            _ if text.is_empty() => Self::Any,
            "b" => Self::Truth,
            "n" if days_in(text).is_some() => Self::Time,
            "n" if is_digits(text) && text.len() > 1 && text.starts_with('0') => Self::Padded,
            "n" => Self::Number,
            "s" | "inlineStr" if is_digits(text) => Self::Text,
            _ => Self::Any,
        }
    }

    pub fn value_of<'a>(self, text: &'a str, typist: &Typist) -> Result<Value<'a>> {
        let bare = text.trim();
        let plain = |value| Value::Number(value, Typed::Text);
        Ok(match self {
            _ if text.is_empty() => Value::Empty,
            Self::Text => Value::Text(text),
            Self::Truth if let Ok(truth) = bare.to_lowercase().parse() => Value::Truth(truth),
            Self::Time if let Some(days) = days_in(bare) => plain(days),
            Self::Padded if let Ok(number) = bare.parse::<u32>() => plain(number.into()),
            _ => match typist.typed(text) {
                typed @ (Typed::Number { value, .. } | Typed::Moment { value, .. }) => {
                    Value::Number(value, typed)
                }
                _ if self != Self::Any
                    && bare.contains(char::is_numeric)
                    && !bare.contains(char::is_alphabetic)
                    && !is_digits(bare) =>
                {
                    return Err(format!(
                        "is among numbers or dates, and {} would be text, which sums leave out. Write it as -1234.5 or 2024-12-31.",
                        quote(&shorten(bare, 40))
                    ));
                }
                _ => Value::Text(text),
            },
        })
    }
}
