//! The numbers of an ordered list.

use dom_query::NodeRef;

use crate::styles::Style;

/// One for each item, unless Markdown's own numbers would be right.
pub(crate) fn markers_of(list: &NodeRef<'_>, style: &Style) -> Option<Vec<String>> {
    const ROMAN: [&str; 20] = [
        "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv",
        "xv", "xvi", "xvii", "xviii", "xix", "xx",
    ];
    let number =
        |node: &NodeRef<'_>, name| node.attr(name)?.trim().parse::<i32>().ok().map(i64::from);
    let items: Vec<_> = list.children_it(false).filter(|child| child.has_name("li")).collect();
    let by_type = match list.attr("type").as_deref() {
        Some("a") => "lower-alpha",
        Some("A") => "upper-alpha",
        Some("i") => "lower-roman",
        Some("I") => "upper-roman",
        _ => "decimal",
    };
    let kind = style.get(&["list-style-type", "list-style"]).unwrap_or(by_type);
    let is_reversed = list.has_attr("reversed");
    let start = number(list, "start");
    let is_usual_start = list.attr("start").is_none_or(|start| start.parse::<u16>().is_ok());
    let is_lettered = kind.contains("lower-") || kind.contains("upper-");
    if !is_lettered
        && !is_reversed
        && is_usual_start
        && !items.iter().any(|item| item.has_attr("value"))
        && !kind.contains("none")
    {
        return None;
    }
    let mut next = start.unwrap_or(if is_reversed { items.len() as i64 } else { 1 });
    let marker = |item: &NodeRef<'_>| {
        let ordinal = number(item, "value").unwrap_or(next);
        next = ordinal + if is_reversed { -1 } else { 1 };
        let index = usize::try_from(ordinal - 1).ok().filter(|_| is_lettered);
        let letters = match kind.contains("roman") {
            true => index.and_then(|index| ROMAN.get(index)).map(|numeral| (*numeral).to_owned()),
            false => index.and_then(|index| ('a'..='z').nth(index)).map(String::from),
        };
        let shown = letters.unwrap_or(ordinal.to_string());
        match kind {
            _ if kind.contains("none") => String::new(),
            _ if kind.contains("upper-") => format!("({}) ", shown.to_uppercase()),
            _ => format!("({shown}) "),
        }
    };
    Some(items.iter().map(marker).collect())
}
