//! A server's answers as lines that a model can use.

use std::{collections::HashMap, path::PathBuf};

use reins_host::Workspace;
use reins_tool::shorten;
use serde_json::Value;

use crate::{client::path_of, documents, position::Units};

const MOST_LINES: usize = 100;
const LINE_CHARS: usize = 160;

const KINDS: [&str; 26] = [
    "file",
    "module",
    "namespace",
    "package",
    "class",
    "method",
    "property",
    "field",
    "constructor",
    "enum",
    "interface",
    "function",
    "variable",
    "constant",
    "string",
    "number",
    "boolean",
    "array",
    "object",
    "key",
    "null",
    "variant",
    "struct",
    "event",
    "operator",
    "type parameter",
];

pub(crate) struct Report<'a> {
    workspace: &'a Workspace,
    units: Units,
    texts: HashMap<PathBuf, Option<String>>,
}

pub(crate) fn list_of(answer: &Value) -> &[Value] {
    match answer {
        Value::Array(items) => items,
        Value::Null => &[],
        one => std::slice::from_ref(one),
    }
}

pub(crate) fn number(value: &Value) -> usize {
    value.as_u64().unwrap_or_default().min(u32::MAX.into()) as usize
}

pub(crate) fn kind_of(symbol: &Value) -> &'static str {
    KINDS.get(number(&symbol["kind"]).wrapping_sub(1)).unwrap_or(&"symbol")
}

/// Each symbol with its depth, parents first.
pub(crate) fn flattened(symbols: &Value, depth: usize) -> Vec<(usize, &Value)> {
    list_of(symbols)
        .iter()
        .flat_map(|symbol| {
            [vec![(depth, symbol)], flattened(&symbol["children"], depth + 1)].concat()
        })
        .collect()
}

/// Where a location, a link, a symbol or a diagnostic starts.
pub(crate) fn start_of(item: &Value) -> &Value {
    let ranges = [
        &item["targetSelectionRange"],
        &item["selectionRange"],
        &item["location"]["range"],
        &item["range"],
    ];
    &ranges.into_iter().find(|range| !range.is_null()).unwrap_or(&Value::Null)["start"]
}

/// At most a hundred, or else `if_none`.
pub(crate) fn bounded(lines: impl ExactSizeIterator<Item = String>, if_none: &str) -> String {
    let left_out = lines.len().saturating_sub(MOST_LINES);
    let rest = (left_out > 0)
        .then(|| format!("({left_out} more were left out. local_search can list them by folder.)"));
    Some(lines.take(MOST_LINES).chain(rest).collect::<Vec<_>>().join("\n"))
        .filter(|text| !text.is_empty())
        .unwrap_or(if_none.into())
}

impl<'a> Report<'a> {
    pub fn new(workspace: &'a Workspace, units: Units) -> Self {
        Self { workspace, units, texts: HashMap::new() }
    }

    /// `path:line:column`, and that line's text if a tool may read the file.
    pub fn place(&mut self, uri: &Value, start: &Value) -> (String, String) {
        let line = number(&start["line"]);
        let offset = number(&start["character"]);
        let Some(path) = path_of(uri) else {
            return (shorten(uri.as_str().unwrap_or_default(), LINE_CHARS), String::new());
        };
        let Some(shown) = self.workspace.shown(&path) else {
            return (format!("{}:{}", path.display(), line + 1), "(outside the workspace)".into());
        };
        let text = self
            .texts
            .entry(path)
            .or_insert_with(|| documents::read(self.workspace, &shown).ok().map(|(_, text)| text));
        let source = text.as_deref().and_then(|text| text.lines().nth(line)).unwrap_or_default();
        // Masked before it is cut, or the start of a key would no longer look like one.
        (
            format!("{shown}:{}:{}", line + 1, self.units.column_at(source, offset) + 1),
            shorten(&reins_host::redact::tokens(source.trim()), LINE_CHARS),
        )
    }

    pub fn location(&mut self, item: &Value) -> String {
        let uri = [&item["targetUri"], &item["location"]["uri"], &item["uri"]]
            .into_iter()
            .find(|uri| uri.is_string());
        let (place, source) = self.place(uri.unwrap_or(&Value::Null), start_of(item));
        format!("{place}  {source}").trim_end().into()
    }

    pub fn diagnostic(&mut self, uri: &Value, diagnostic: &Value) -> String {
        let severity = ["error", "error", "warning", "note", "hint"]
            .get(number(&diagnostic["severity"]))
            .unwrap_or(&"note");
        let message = diagnostic["message"].as_str().unwrap_or_default().replace('\n', " ");
        format!(
            "{} {severity}: {}",
            self.place(uri, start_of(diagnostic)).0,
            shorten(&reins_host::redact::tokens(&message), 400)
        )
    }
}

pub(crate) fn hover_text(contents: &Value) -> String {
    let parts =
        list_of(contents).iter().filter_map(|part| part.as_str().or(part["value"].as_str()));
    shorten(&reins_host::redact::tokens(parts.collect::<Vec<_>>().join("\n").trim()), 4000)
}
