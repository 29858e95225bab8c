//! Reading and editing a config file as people save it: any common encoding, comments, trailing
//! commas.

use std::{
    io::{self, Read},
    path::Path,
};

use jsonc_parser::{
    ParseOptions,
    cst::{CstInputValue, CstObject, CstRootNode},
};
use reins_host::{Error, Result, bail};
use serde::{Deserialize, Deserializer};

use crate::file::ConfigFile;

const MAX_BYTES: u64 = 1 << 20;

/// A missing file reads as an empty one.
pub fn read(path: &Path) -> Result<String> {
    let unreadable = |cause: &dyn std::fmt::Display| {
        Error::new(format!("Cannot read the config {}: {cause}.", path.display()))
    };
    match std::fs::metadata(path) {
        Err(error)
            if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
        {
            return Ok(String::new());
        }
        Ok(found) if !found.is_file() => return Err(unreadable(&"it is not a regular file")),
        _ => {}
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(&error))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(unreadable(&"it is larger than 1 MB"));
    }
    let text = reins_formats::decode_text(&bytes);
    // With bare carriage returns, one comment would swallow the rest of the file.
    Ok(if text.contains('\n') { text.into_owned() } else { text.replace('\r', "\n") })
}

pub struct Loaded {
    pub(crate) file: ConfigFile,
    pub unknown_keys: Vec<String>,
}

impl<'de> Deserialize<'de> for Loaded {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut unknown_keys = Vec::new();
        let file: Option<ConfigFile> = serde_ignored::deserialize(deserializer, |key| {
            unknown_keys.push(key.to_string().replace("?.", ""))
        })?;
        Ok(Self { file: file.unwrap_or_default(), unknown_keys })
    }
}

fn options() -> ParseOptions {
    ParseOptions { allow_missing_commas: false, ..ParseOptions::default() }
}

#[derive(Debug, thiserror::Error)]
#[error("broken at line {line}: {cause}. The line reads `{excerpt}`.")]
pub struct SyntaxError {
    line: usize,
    pub cause: String,
    excerpt: String,
}

pub fn check(text: &str) -> Result<Loaded, SyntaxError> {
    jsonc_parser::parse_to_serde_value(text, &options()).map_err(|error| {
        let line = error.line_display();
        let excerpt =
            reins_tool::shorten(text.lines().nth(line - 1).unwrap_or_default().trim(), 80);
        SyntaxError { line, cause: error.kind().to_string(), excerpt }
    })
}

pub(crate) fn parse(path: &Path, text: &str) -> Result<Loaded> {
    check(text).map_err(|fault| {
        Error::new(format!(
            "The config {} is {fault} Fix the file; Reins runs nothing until then and will not overwrite it.",
            path.display(),
        ))
    })
}

/// Sets each dotted key, keeping the user's comments and layout.
pub fn with_changes(text: &str, changes: Vec<(&str, CstInputValue)>) -> Result<String> {
    let root = CstRootNode::parse(text, &options())?;
    for (key, value) in changes {
        let mut names = key.split('.');
        let last = names.next_back().unwrap_or_default();
        let object =
            names.fold(root.object_value_or_set(), |object, name| object.object_value_or_set(name));
        match object.get(last) {
            Some(property) => property.set_value(value),
            None => drop(object.append(last, value)),
        }
    }
    Ok(root.to_string())
}

pub fn parse_value(text: &str) -> Result<serde_json::Value> {
    jsonc_parser::parse_to_serde_value(text, &options()).map_err(|error| {
        Error::new(format!("That is not JSON: {} at line {}.", error.kind(), error.line_display()))
    })
}

pub enum EntryChange {
    Add(serde_json::Value),
    Enable(bool),
    Transport(serde_json::Value),
    Remove,
}

/// Changes the server of that name under `tools.<key>`, which may be a list or a map, or in the map
/// of that key at the top, where other clients have it.
pub(crate) fn with_entry(text: &str, key: &str, name: &str, change: EntryChange) -> Result<String> {
    let root = CstRootNode::parse(text, &options())?;
    let top = root.object_value_or_set();
    let holders = [top.object_value("tools"), Some(top.clone())].into_iter().flatten();
    let is_named = |entry: &CstObject| {
        entry
            .get("name")
            .and_then(|own| own.value()?.as_string_lit()?.decoded_value().ok())
            .as_deref()
            == Some(name)
    };
    let found = holders.into_iter().find_map(|holder| {
        let listed = holder.array_value(key).and_then(|list| {
            list.elements().iter().filter_map(|entry| entry.as_object()).find(is_named)
        });
        let mapped = || {
            holder
                .object_value(key)?
                .get(name)
                .map(|property| (property.object_value(), Some(property)))
        };
        listed.map(|entry| (Some(entry), None)).or_else(mapped)
    });
    let add = |mut entry: serde_json::Value| {
        let tools = top.object_value_or_set("tools");
        match tools.object_value(key) {
            Some(map) => drop(map.append(name, input_of(entry))),
            None => {
                entry
                    .as_object_mut()
                    .map(|fields| fields.shift_insert(0, "name".into(), name.into()));
                tools.array_value_or_set(key).append(input_of(entry));
            }
        }
    };
    let set = |entry: &CstObject, key: &str, value: CstInputValue| match entry.get(key) {
        Some(property) => property.set_value(value),
        None => drop(entry.append(key, value)),
    };
    match (change, found) {
        (EntryChange::Add(entry), _) => add(entry),
        (EntryChange::Enable(enabled), None) => add(serde_json::json!({ "enabled": enabled })),
        (EntryChange::Enable(enabled), Some((Some(entry), _))) => {
            entry.get("disabled").into_iter().for_each(|other| other.remove());
            set(&entry, "enabled", enabled.into());
        }
        (EntryChange::Transport(transport), Some((Some(entry), _))) => {
            let beside =
                crate::servers::TRANSPORT_KEYS.iter().filter_map(|(key, _)| entry.get(key));
            beside.for_each(|property| property.remove());
            set(&entry, "transport", input_of(transport));
        }
        (EntryChange::Remove, Some((_, Some(property)))) => property.remove(),
        (EntryChange::Remove, Some((Some(entry), _))) => entry.remove(),
        _ => {
            bail!("Your config has no usable entry for {name}. Mend it in the file.");
        }
    }
    Ok(root.to_string())
}

pub(crate) fn input_of(value: serde_json::Value) -> CstInputValue {
    use serde_json::Value;
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(truth) => truth.into(),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => text.into(),
        Value::Array(items) => CstInputValue::Array(items.into_iter().map(input_of).collect()),
        Value::Object(members) => CstInputValue::Object(
            members.into_iter().map(|(name, member)| (name, input_of(member))).collect(),
        ),
    }
}

/// Replaces the file in one step, through a link if it is one.
pub(crate) fn write(path: &Path, text: &str) -> Result<()> {
    if text.len() as u64 > MAX_BYTES {
        bail!("Nothing was saved, since the config would be larger than 1 MB.");
    }
    let real = std::fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let folder = real.parent().unwrap_or(Path::new("."));
    let replace = || -> io::Result<()> {
        reins_host::replace_with(reins_host::synced_draft(folder, text.as_bytes())?, &real)?;
        Ok(())
    };
    replace()
        .map_err(|error| Error::new(format!("Cannot save the config {}: {error}.", path.display())))
}
