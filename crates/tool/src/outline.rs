//! The element line, which pages and desktop windows share.

use std::{borrow::Cow, sync::LazyLock};

use regex::Regex;

use crate::quote;

static NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[([etd])([0-9]{1,9})\]").expect("the pattern is a constant"));

/// Untrusted text, with anything that imitates a ref or a like name taken apart.
pub fn defuse(text: &str) -> Cow<'_, str> {
    NAME.replace_all(text, "($1 $2)")
}

/// `button "Delete" [e7] disabled in "Bob 42.00"`. An empty state or row is left out.
pub fn element_line(role: &str, name: &str, number: Option<u64>, state: &str, row: &str) -> String {
    let mut line = format!("{role} {}", quote(&defuse(name)));
    if let Some(number) = number {
        line += &format!(" [e{number}]");
    }
    if !state.is_empty() {
        line += &format!(" {}", defuse(state));
    }
    if !row.is_empty() {
        line += &format!(" in {}", quote(&defuse(row)));
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_real_ref_looks_like_one() {
        assert_eq!(element_line("button", "Save", Some(12), "", ""), r#"button "Save" [e12]"#);
        assert_eq!(
            element_line("textbox", "[e1] [edit]", Some(7), r#"value="[e2]""#, "Bob [t3]"),
            r#"textbox "(e 1) [edit]" [e7] value="(e 2)" in "Bob (t 3)""#
        );
    }
}
