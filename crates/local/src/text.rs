//! A change to a text file, which keeps its encoding and its line ends.

use reins_documents::Kind;
use reins_formats::text_file::{TextFile, diff, plain};
use reins_host::redact;
use reins_tool::{Prepared, ToolError, counted, refuse};
use similar::ChangeTag;

use crate::{
    Files,
    change::{self, Draft},
    file::{Content, File},
};

const MAX_MEGABYTES: u64 = 2;

/// `new_text` is given the file's name and its present text, if it exists.
pub(crate) async fn prepare(
    files: &Files,
    path: String,
    new_text: impl FnOnce(&File, Option<&str>) -> Result<String, ToolError> + Send + 'static,
) -> Result<Prepared, ToolError> {
    change::prepare(files, path, MAX_MEGABYTES, |file, before| {
        let old = before.map(|content| changeable_text(file, content)).transpose()?;
        let new = new_text(file, old.as_ref().map(|old| old.plain.as_str()))?;
        let bytes = encoded(file, old.as_ref(), &new)?;
        let old = old.map(|old| old.plain).unwrap_or_default();
        let new = plain(&new);
        refuse_lost_secret(&old, &new)?;
        let changes = diff(&old, &new);
        let count = |tag| changes.iter_all_changes().filter(|change| change.tag() == tag).count();
        Ok(Draft {
            bytes,
            diff: changes.unified_diff().to_string(),
            report: format!(
                "{} added, {} removed.",
                counted(count(ChangeTag::Insert), "line"),
                count(ChangeTag::Delete)
            ),
            is_script: [&old, &new].iter().any(|text| text.starts_with("#!")),
        })
    })
    .await
}

fn changeable_text(file: &File, content: &Content) -> Result<TextFile, ToolError> {
    let cause = match TextFile::decode(&content.bytes) {
        Some(text) if text.gives_back(&content.bytes) => return Ok(text),
        Some(text) => {
            format!("some of it is not valid {}, and would be lost", text.encoding.name())
        }
        None if Kind::named(&file.shown) == Some(Kind::Xlsx) => {
            refuse!("{} is a workbook. Change its cells with local_edit_sheet.", file.shown)
        }
        None => "it is not text".into(),
    };
    Err(ToolError::refused(format!(
        "Cannot change {}: {cause}. Write a new file instead.",
        file.shown
    )))
}

fn encoded(file: &File, old: Option<&TextFile>, new: &str) -> Result<Vec<u8>, ToolError> {
    check_size(new.len())?;
    let Some(old) = old.filter(|old| !old.is_blank()) else { return Ok(new.into()) };
    old.rewritten(&plain(new.trim_start_matches('\u{feff}'))).map_err(|missing| {
        ToolError::refused(format!(
            "{} is in {}, which has no {missing:?}. Use another character, or write a new file.",
            file.shown,
            old.encoding.name()
        ))
    })
}

pub(crate) fn check_size(bytes: usize) -> Result<(), ToolError> {
    match bytes as u64 <= MAX_MEGABYTES * 1_000_000 {
        true => Ok(()),
        false => Err(ToolError::refused(format!(
            "The file would be over the limit of {MAX_MEGABYTES} MB."
        ))),
    }
}

/// The model was shown a mask in place of each secret, and may be writing that mask back.
fn refuse_lost_secret(old: &str, new: &str) -> Result<(), ToolError> {
    let masks = |text: &str| text.matches(redact::MASK).count();
    match masks(new) > masks(old) && redact::tokens(old) != old {
        true => Err(ToolError::refused(format!(
            "The file holds a secret that you were shown as {}, and this would overwrite it. Use local_edit on the other parts.",
            redact::MASK
        ))),
        false => Ok(()),
    }
}
