//! Reading and editing a config file as people save it: any common encoding, comments, trailing
//! commas.

use std::{
    io::{self, Read, Write},
    path::Path,
};

use jsonc_parser::{
    ParseOptions,
    cst::{CstInputValue, CstRootNode},
};
use serde::{Deserialize, Deserializer};

use super::file::ConfigFile;
use crate::{Error, Result};

const MAX_BYTES: u64 = 1 << 20;

/// A missing file reads as an empty one.
pub(super) fn read(path: &Path) -> Result<String> {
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
    // A byte order mark overrides this guess.
    let encoding = match bytes.as_slice() {
        [_, 0, ..] => encoding_rs::UTF_16LE,
        [0, _, ..] => encoding_rs::UTF_16BE,
        bytes if str::from_utf8(bytes).is_ok() => encoding_rs::UTF_8,
        _ => encoding_rs::WINDOWS_1252,
    };
    let text = encoding.decode(&bytes).0;
    // With bare carriage returns, one comment would swallow the rest of the file.
    Ok(if text.contains('\n') { text.into_owned() } else { text.replace('\r', "\n") })
}

pub(super) struct Loaded {
    pub file: ConfigFile,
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

pub(super) fn parse(path: &Path, text: &str) -> Result<Loaded> {
    jsonc_parser::parse_to_serde_value(text, &options()).map_err(|error| {
        let line = error.line_display();
        let source = reins_tool::shorten(text.lines().nth(line - 1).unwrap_or_default().trim(), 80);
        Error::new(format!(
            "The config {} is broken at line {line}: {}. The line reads `{source}`. Fix the file; Reins runs nothing until then and will not overwrite it.",
            path.display(),
            error.kind(),
        ))
    })
}

/// Sets each dotted key, keeping the user's comments and layout.
pub(super) fn with_changes(text: &str, changes: Vec<(&str, CstInputValue)>) -> Result<String> {
    let root = CstRootNode::parse(text, &options()).map_err(Error::new)?;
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

/// Replaces the file in one step, through a link if it is one.
pub(super) fn write(path: &Path, text: &str) -> Result<()> {
    let real = std::fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let replace = || -> io::Result<()> {
        let mut draft = tempfile::NamedTempFile::new_in(real.parent().unwrap_or(Path::new(".")))?;
        draft.write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(&real)?;
        Ok(())
    };
    replace()
        .map_err(|error| Error::new(format!("Cannot save the config {}: {error}.", path.display())))
}
