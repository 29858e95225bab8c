//! The names of servers, and those that their tools have on a model's wire.

use reins_tool::wire_name;
use sha2::{Digest, Sha256};

const RESERVED: [&str; 11] = [
    "local", "web", "media", "agent", "google", "seo", "browser", "computer", "lsp", "duckdb",
    "routine",
];
const MAX_SERVER_CHARS: usize = 40;
const HASH_CHARS: usize = 8;

pub fn check_name(name: &str) -> Result<(), String> {
    if RESERVED.contains(&name.to_lowercase().as_str()) {
        return Err(format!("The name {name} is reserved for Reins's own tools. Choose another."));
    }
    match (1..=MAX_SERVER_CHARS).contains(&name.len())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
    {
        true => Ok(()),
        false => Err(format!(
            "A server's name has 1 to {MAX_SERVER_CHARS} letters, digits, hyphens and underscores."
        )),
    }
}

/// `server_tool` wherever that can be no other tool's name, and otherwise that with a hash. It does
/// not depend on the server's other tools, so it stays the same when they change.
pub(crate) fn on_the_wire(server: &str, tool: &str, neighbours: &[String]) -> String {
    let plain = format!("{server}_{tool}");
    let mut families = RESERVED.into_iter().chain(neighbours.iter().map(String::as_str));
    let is_shadowed =
        plain == "tool_search" || families.any(|other| server.starts_with(&format!("{other}_")));
    let legal = wire_name(&plain);
    if legal == plain && !is_shadowed {
        return plain;
    }
    let hash = format!("{:x}", Sha256::digest(format!("{server}.{tool}")));
    format!("{}_{}", &legal[..legal.len().min(63 - HASH_CHARS)], &hash[..HASH_CHARS])
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn wire_names_are_legal_and_distinct_and_plain_where_they_can_be() {
        let long = "x".repeat(100);
        let neighbours = ["s".into(), "s_a".into()];
        let tools = [
            ("s", "a_b"),
            ("s", "a.b"),
            ("s", "a b"),
            ("s_a", "b"),
            ("s", &long),
            ("s", &long[1..]),
            ("s", "é"),
            ("9", "a"),
            ("tool", "search"),
            ("browser_get", "content"),
        ];
        let wires = tools.map(|(server, tool)| on_the_wire(server, tool, &neighbours));
        assert_eq!(wires[..2], ["s_a_b", "s_a_b_17ad37df"]);
        assert!(wires.iter().all(|wire| wire_name(wire) == *wire
            && wire != "tool_search"
            && wire != "browser_get_content"));
        assert_eq!(HashSet::from(wires).len(), tools.len());
    }

    #[test]
    fn a_reserved_or_dotted_name_is_refused() {
        assert_eq!(
            ["crm", "Browser", "a.b", ""].map(|name| check_name(name).is_ok()),
            [true, false, false, false]
        );
    }
}
