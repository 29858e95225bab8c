//! JSON as exports and APIs give it: a list, a value on each line, or a list inside an object.

use reins_formats::decode_text;
use reins_tool::{ToolError, refuse};
use serde_json::Value;

/// Past this an object is not searched for its list, since that holds all of it in memory.
const MAX_UNWRAPPED_BYTES: usize = 100 << 20;
const DEEPEST_LIST: usize = 3;

/// The records as UTF-8, and a note if they were only a part of the file.
pub(crate) fn records(
    bytes: &[u8],
    wanted: Option<&str>,
) -> Result<(Vec<u8>, Option<String>), ToolError> {
    let text = decode_text(bytes);
    let text = text.trim();
    if text.is_empty() {
        refuse!("It is empty.");
    }
    let whole = (text.starts_with('{') && text.len() < MAX_UNWRAPPED_BYTES)
        .then(|| text.parse::<Value>().ok())
        .flatten();
    let lists = whole.as_ref().map(|whole| lists_in(whole, "", 0)).unwrap_or_default();
    let (key, list) =
        match (wanted.and_then(|wanted| lists.iter().find(|(key, _)| key == wanted)), &lists[..]) {
            // A bare carriage return can only be a line end, since a string would escape it.
            (None, []) => return Ok((text.replace('\r', "\n").into(), None)),
            (Some(one), _) => one,
            (None, [one]) if wanted.is_none() => one,
            _ => {
                let keys: Vec<&str> = lists.iter().take(20).map(|(key, _)| key.as_str()).collect();
                refuse!("It holds these lists: {}. Give one as `sheet`.", keys.join(", "));
            }
        };
    Ok((
        list.to_string().into(),
        Some(format!("The rows are the list under {key:?}; the rest of the file was left out.")),
    ))
}

fn lists_in<'a>(value: &'a Value, key: &str, depth: usize) -> Vec<(String, &'a Value)> {
    match value {
        Value::Array(items) if items.first().is_some_and(Value::is_object) => {
            vec![(key.trim_start_matches('.').into(), value)]
        }
        Value::Object(members) if depth < DEEPEST_LIST => members
            .iter()
            .flat_map(|(name, inner)| lists_in(inner, &format!("{key}.{name}"), depth + 1))
            .collect(),
        _ => Vec::new(),
    }
}
