//! A change to one file, worked out before the card and made only if the file is still the same.

use std::{fs::Permissions, sync::Arc};

use async_trait::async_trait;
use reins_host::{Workspace, is_executed, plain_name};
use reins_policy::{AlwaysAsk, Facts, Tier};
use reins_tool::{
    Action, ErrorKind, Output, Permit, Prepared, Summary, ToolError, off_thread, refuse,
};

use crate::{
    History,
    file::{Content, File, MAX_READ_MEGABYTES},
    links::has_guarded_name,
};

const NEVER_WRITTEN: [&str; 3] = [".git", ".reins", ".rolit"];

#[derive(Clone)]
pub struct Files {
    pub workspace: Workspace,
    pub history: History,
    /// Is told the path of each file that a tool has written.
    pub wrote: Arc<dyn Fn(String) + Send + Sync>,
}

/// What a file is to hold.
pub(crate) struct Draft {
    pub bytes: Vec<u8>,
    /// Unified hunks, for the card.
    pub diff: String,
    /// For the model, after the file's name.
    pub report: String,
    pub is_script: bool,
}

/// `draft` is given the file and what it holds, if it exists.
pub(crate) async fn prepare(
    files: &Files,
    path: String,
    max_megabytes: u64,
    draft: impl FnOnce(&File, Option<&Content>) -> Result<Draft, ToolError> + Send + 'static,
) -> Result<Prepared, ToolError> {
    let files = files.clone();
    off_thread(move || {
        let file = writable(&files.workspace, &path)?;
        let before = file.content(max_megabytes)?;
        if before.as_ref().is_some_and(|before| before.permissions.readonly()) {
            refuse!("Cannot change {}: it is read-only. Write a new file instead.", file.shown);
        }
        let Draft { bytes, diff, report, is_script } = draft(&file, before.as_ref())?;
        if bytes.len() as u64 > MAX_READ_MEGABYTES * 1_000_000 {
            refuse!("The file would be over the limit of {MAX_READ_MEGABYTES} MB.");
        }
        let runs = [file.relative(), path.as_ref()].into_iter().any(is_executed)
            || is_script
            || before.as_ref().is_some_and(|before| is_executable(&before.permissions));
        let is_kept = files.history.can_keep(before.as_ref().map_or(&[0][..], |old| &old.bytes));
        let facts = Facts {
            always_ask: (!is_kept)
                .then_some(AlwaysAsk::ChangeThatCannotBeUndone)
                .or(runs.then_some(AlwaysAsk::FileThatToolsExecute))
                .or_else(|| {
                    files
                        .workspace
                        .is_watched(&file.real)
                        .then_some(AlwaysAsk::FileThatStartsSchedule)
                })
                .or_else(|| has_guarded_name(&file).then_some(AlwaysAsk::FileWithOtherNames)),
            ..Facts::new(Tier::Edit)
        };
        let verb = if before.is_some() { ["Change", "Changed"] } else { ["Create", "Created"] };
        let report = format!("{} {}: {report}", verb[1], file.shown);
        let summary = Summary {
            diff: Some(diff).filter(|hunks| !hunks.is_empty()),
            ..Summary::new(verb, &file.shown).detail("File", file.real.to_string_lossy())
        };
        let action =
            Box::new(Change(Arc::new(Rewrite { file, before, bytes, report, files, is_kept })));
        Ok(Prepared { facts, summary, action })
    })
    .await
}

/// The file at a path where a tool may make changes.
pub(crate) fn writable(workspace: &Workspace, path: &str) -> Result<File, ToolError> {
    refuse_reserved(path.split(['/', '\\']).map(AsRef::as_ref))?;
    let file = File::named(workspace, path)?;
    refuse_reserved(file.relative().iter())?;
    Ok(file)
}

pub(crate) fn refuse_reserved<'a>(
    parts: impl Iterator<Item = &'a std::ffi::OsStr>,
) -> Result<(), ToolError> {
    match parts.map(plain_name).find(|part| NEVER_WRITTEN.contains(&part.as_str())) {
        Some(part) => Err(ToolError::refused(format!("Reins never writes in {part}."))),
        None => Ok(()),
    }
}

#[cfg(unix)]
pub(crate) fn is_executable(permissions: &Permissions) -> bool {
    std::os::unix::fs::PermissionsExt::mode(permissions) & 0o111 != 0
}

/// Windows goes by the extension.
#[cfg(not(unix))]
pub(crate) fn is_executable(_: &Permissions) -> bool {
    false
}

struct Change(Arc<Rewrite>);

struct Rewrite {
    file: File,
    before: Option<Content>,
    bytes: Vec<u8>,
    report: String,
    files: Files,
    /// False if the card said that it cannot be undone.
    is_kept: bool,
}

impl Rewrite {
    fn check(&self) -> Result<(), ToolError> {
        match self.file.content(MAX_READ_MEGABYTES)? == self.before {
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
            let Rewrite { file, before, bytes, report, files, is_kept } = &*self.0;
            let history = &files.history;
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
            (files.wrote)(file.shown.clone());
            let original = history.original_of(&file.real).map(|path| path.display().to_string());
            Ok(Output { change, original, ..report.clone().into() })
        })
        .await
    }
}
