//! A change to one file, worked out before the card and made only if the file is still the same.

use std::sync::Arc;

use async_trait::async_trait;
use reins_formats::text_file::{TextFile, diff, plain};
use reins_host::{Workspace, is_executed, plain_name, redact};
use reins_policy::{AlwaysAsk, Facts, Tier};
use reins_tool::{
    Action, ErrorKind, Output, Permit, Prepared, Summary, ToolError, counted, off_thread,
};
use similar::ChangeTag;

use crate::{
    History,
    file::{Content, File},
    links::has_guarded_name,
};

pub(crate) const MAX_MEGABYTES: u64 = 2;
const NEVER_WRITTEN: [&str; 3] = [".git", ".reins", ".rolit"];

#[derive(Clone)]
pub struct Files {
    pub workspace: Workspace,
    pub history: History,
}

/// `new_text` is given the file's name and its present text, if it exists.
pub(crate) async fn prepare(
    files: &Files,
    path: String,
    new_text: impl FnOnce(&File, Option<&str>) -> Result<String, ToolError> + Send + 'static,
) -> Result<Prepared, ToolError> {
    let Files { workspace, history } = files.clone();
    off_thread(move || {
        refuse_reserved(path.split(['/', '\\']).map(AsRef::as_ref))?;
        let file = File::named(&workspace, &path)?;
        refuse_reserved(file.relative().iter())?;
        let before = file.content(MAX_MEGABYTES)?;
        let old = before.as_ref().map(|content| changeable_text(&file, content)).transpose()?;
        let new = new_text(&file, old.as_ref().map(|old| old.plain.as_str()))?;
        let bytes = encoded(&file, old.as_ref(), &new)?;

        let (old, new) = (old.map(|old| old.plain).unwrap_or_default(), plain(&new));
        refuse_lost_secret(&old, &new)?;
        let runs = [file.relative(), path.as_ref()].into_iter().any(is_executed)
            || [&old, &new].iter().any(|text| text.starts_with("#!"))
            || before.as_ref().is_some_and(is_executable);
        let is_kept = history.can_keep(before.as_ref().map_or(&[0][..], |old| &old.bytes));
        let facts = Facts {
            always_ask: (!is_kept)
                .then_some(AlwaysAsk::ChangeThatCannotBeUndone)
                .or(runs.then_some(AlwaysAsk::FileThatToolsExecute))
                .or_else(|| has_guarded_name(&file).then_some(AlwaysAsk::FileWithOtherNames)),
            ..Facts::new(Tier::Edit)
        };
        let changes = diff(&old, &new);
        let count = |tag| changes.iter_all_changes().filter(|change| change.tag() == tag).count();
        let verb = if before.is_some() { ["Change", "Changed"] } else { ["Create", "Created"] };
        let report = format!(
            "{} {}: {} added, {} removed.",
            verb[1],
            file.shown,
            counted(count(ChangeTag::Insert), "line"),
            count(ChangeTag::Delete)
        );
        let summary = Summary {
            diff: Some(changes.unified_diff().to_string()).filter(|hunks| !hunks.is_empty()),
            ..Summary::new(verb, &file.shown).detail("File", file.real.to_string_lossy())
        };
        let action =
            Box::new(Change(Arc::new(Rewrite { file, before, bytes, report, history, is_kept })));
        Ok(Prepared { facts, summary, action })
    })
    .await
}

fn refuse_reserved<'a>(parts: impl Iterator<Item = &'a std::ffi::OsStr>) -> Result<(), ToolError> {
    match parts.map(plain_name).find(|part| NEVER_WRITTEN.contains(&part.as_str())) {
        Some(part) => Err(ToolError::refused(format!("Reins never writes in {part}."))),
        None => Ok(()),
    }
}

fn changeable_text(file: &File, content: &Content) -> Result<TextFile, ToolError> {
    let cause = match TextFile::decode(&content.bytes) {
        _ if content.permissions.readonly() => "it is read-only".into(),
        Some(text) if text.gives_back(&content.bytes) => return Ok(text),
        Some(text) => {
            format!("some of it is not valid {}, and would be lost", text.encoding.name())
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

#[cfg(unix)]
fn is_executable(content: &Content) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&content.permissions) & 0o111 != 0
}

/// Windows goes by the extension.
#[cfg(not(unix))]
fn is_executable(_: &Content) -> bool {
    false
}

struct Change(Arc<Rewrite>);

struct Rewrite {
    file: File,
    before: Option<Content>,
    bytes: Vec<u8>,
    report: String,
    history: History,
    /// False if the card said that it cannot be undone.
    is_kept: bool,
}

impl Rewrite {
    fn check(&self) -> Result<(), ToolError> {
        match self.file.content(MAX_MEGABYTES)? == self.before {
            true => Ok(()),
            false => Err(ToolError::refused(format!(
                "{} was changed by someone else meanwhile, so nothing was written. Read it again.",
                self.file.shown
            ))),
        }
    }
}

#[async_trait]
impl Action for Change {
    async fn recheck(&self) -> Result<(), ToolError> {
        let rewrite = self.0.clone();
        off_thread(move || rewrite.check()).await
    }

    async fn run(self: Box<Self>, permit: &Permit) -> Result<Output, ToolError> {
        // Marked here, since the thread goes on even if Stop drops this future.
        permit.begin_effect();
        off_thread(move || {
            let Rewrite { file, before, bytes, report, history, is_kept } = &*self.0;
            let _alone = file.lock()?;
            self.0.check()?;
            let change = is_kept.then(|| history.keep(file, before.as_ref(), bytes)).transpose().map_err(|error| {
                ToolError::refused(format!(
                    "{} was not changed, since a copy for undoing that could not be kept: {error}.",
                    file.shown
                ))
            })?;
            let permissions = before.as_ref().map(|before| before.permissions.clone());
            file.replace(bytes, permissions).inspect_err(|error| {
                if let Some(change) = change.filter(|_| error.kind != ErrorKind::Lost) {
                    history.forget(change);
                }
            })?;
            let original = history.original_of(&file.real).map(|path| path.display().to_string());
            Ok(Output { change, original, ..report.clone().into() })
        })
        .await
    }
}
