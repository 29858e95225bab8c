//! What an action says of a call that it makes.

use reins_host::redact::MASK;
use reins_policy::Mandate;
use serde_json::Value;

/// This many of a secret's letters and digits are masked even where the rest was cut off.
const TELLING_LENGTH: usize = 12;
/// A shorter secret is masked only as a whole word, since it is in too many other numbers.
const DISTINCT_LENGTH: usize = 6;
/// The most marks and spaces that a field's mask, or quoting, puts between two of its characters.
const WIDEST_GAP: usize = 4;

/// The length in bytes of the secret at the start of `text`, however it is spaced or capitalised.
fn length_at(text: &str, secret: &[char]) -> Option<usize> {
    let mut matched = 0;
    let mut end = 0;
    let mut gap = 0;
    for (index, c) in text.char_indices() {
        if secret.get(matched).is_some_and(|own| own.to_lowercase().eq(c.to_lowercase())) {
            (matched, end, gap) = (matched + 1, index + c.len_utf8(), 0);
        } else if matched == 0
            || matched == secret.len()
            || c.is_alphanumeric()
            || gap == WIDEST_GAP
        {
            break;
        } else {
            gap += 1;
        }
    }
    (matched == secret.len() || matched >= TELLING_LENGTH).then_some(end)
}

fn without(text: &str, secret: &str) -> String {
    let letters: Vec<char> = secret.chars().filter(|c| c.is_alphanumeric()).collect();
    if letters.is_empty() {
        return text.replace(secret, MASK);
    }
    let mut hidden = String::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let stands_out = |length: &usize| {
            letters.len() >= DISTINCT_LENGTH
                || !hidden.ends_with(char::is_alphanumeric)
                    && !rest[*length..].starts_with(char::is_alphanumeric)
        };
        let found = length_at(rest, &letters).filter(stands_out);
        match found {
            Some(_) => hidden.push_str(MASK),
            None => hidden.push(first),
        }
        rest = &rest[found.unwrap_or(first.len_utf8())..];
    }
    hidden
}

#[derive(Default)]
pub struct Terms {
    /// It counts only if the user approved the action on a card, or its schedule.
    pub mandate: Option<Mandate>,
    /// Texts in the call's arguments that the journal must not hold.
    pub secrets: Vec<String>,
}

impl Terms {
    pub fn hide(&self, text: &str) -> String {
        let secrets = self.secrets.iter().filter(|secret| !secret.is_empty());
        secrets.fold(text.into(), |text, secret| without(&text, secret))
    }

    pub(crate) fn hide_in(&self, value: &mut Value) {
        match value {
            Value::String(text) if !self.secrets.is_empty() => *text = self.hide(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_in(item)),
            Value::Object(members) => members.values_mut().for_each(|member| self.hide_in(member)),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_masked_in_the_forms_that_a_page_gives_it() {
        for (secret, text, hidden) in [
            ("4000123498765432", "holds 4000 1234 9876 5432.", "holds [redacted]."),
            ("4000123498765432", "holds 4000-1234-9876…", "holds [redacted]…"),
            ("pin \"55296\"", "value=PIN \\\"55296", "value=[redacted]"),
            ("123", "[e123] 51234 is 123.", "[e123] 51234 is [redacted]."),
            ("?!", "a ?! b", "a [redacted] b"),
        ] {
            assert_eq!(Terms { mandate: None, secrets: vec![secret.into()] }.hide(text), hidden);
        }
    }
}
