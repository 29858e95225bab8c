//! Keeping a server in step with the files on disk, whoever changes them.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    time::SystemTime,
};

use async_lsp::lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument,
};
use reins_formats::{decode_text, text_file::plain};
use reins_host::Workspace;
use reins_tool::{ToolError, off_thread, refuse};
use serde_json::json;

use crate::{
    ServerConfig,
    catalog::language_of,
    client::{Client, uri_of},
};

const MAX_MEGABYTES: u64 = 5;
const MOST_OPEN: usize = 30;
const MOST_WATCHED: usize = 20_000;

/// With `\n` for every line end. It blocks, and refuses what no tool may read.
pub(crate) fn read(workspace: &Workspace, path: &str) -> Result<(PathBuf, String), ToolError> {
    let real =
        workspace.shareable_file(path).map_err(|error| ToolError::refused(error.to_string()))?;
    if real.metadata().is_ok_and(|found| found.len() > MAX_MEGABYTES * 1_000_000) {
        refuse!("{path} is over the limit of {MAX_MEGABYTES} MB.");
    }
    let bytes = std::fs::read(&real)
        .map_err(|error| ToolError::refused(format!("Cannot read {path}: {error}.")))?;
    Ok((real, plain(&decode_text(&bytes))))
}

pub(crate) fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

type Stamps = HashMap<PathBuf, (Option<SystemTime>, u64)>;

#[derive(Default)]
pub(crate) struct Documents {
    /// With the text that the server has, least recently used first.
    open: Vec<(PathBuf, String)>,
    version: i32,
    stamps: Option<Stamps>,
}

impl Documents {
    /// Opens the file, and tells the server of every change since the last call. Returns whether there was any.
    pub async fn sync(
        &mut self,
        client: &Client,
        config: &ServerConfig,
        workspace: &Workspace,
        path: &Path,
        text: &str,
    ) -> Result<bool, ToolError> {
        let workspace = workspace.clone();
        let extensions = config.extensions.clone();
        let others: Vec<PathBuf> =
            self.open.iter().map(|(open, _)| open.clone()).filter(|open| open != path).collect();
        let (stamps, mut texts) = off_thread(move || {
            let texts: Vec<_> = others
                .iter()
                .flat_map(|other| read(&workspace, &other.to_string_lossy()))
                .collect();
            Ok((scan(workspace.root(), &extensions), texts))
        })
        .await?;
        texts.drain(..texts.len().saturating_sub(MOST_OPEN - 1));
        texts.push((path.into(), text.into()));

        let mut changed = self.tell_of_files(client, stamps);
        let document = |path: &Path| json!({ "textDocument": { "uri": uri_of(path) } });
        for (gone, _) in
            self.open.iter().filter(|(open, _)| texts.iter().all(|(kept, _)| kept != open))
        {
            client.tell::<DidCloseTextDocument>(document(gone));
        }
        for (path, text) in &texts {
            let uri = uri_of(path);
            let known = self.open.iter().find(|(open, _)| open == path);
            if known.is_some_and(|(_, known)| known == text) {
                continue;
            }
            (changed, self.version) = (true, self.version + 1);
            client.outdate_diagnostics(|other| known.is_some() || other == path.as_path());
            if known.is_some() {
                client.tell::<DidChangeTextDocument>(json!({ "textDocument": { "uri": uri, "version": self.version }, "contentChanges": [{ "text": text }] }));
                client.tell::<DidSaveTextDocument>(document(path));
            } else {
                let extension = extension_of(path);
                let language = config.language_id.as_deref().unwrap_or(language_of(&extension));
                client.tell::<DidOpenTextDocument>(json!({ "textDocument": { "uri": uri, "languageId": language, "version": self.version, "text": text } }));
            }
        }
        self.open = texts;
        Ok(changed)
    }

    fn tell_of_files(&mut self, client: &Client, now: Stamps) -> bool {
        const CREATED: u8 = 1;
        const CHANGED: u8 = 2;
        const DELETED: u8 = 3;
        let before = self.stamps.as_ref().unwrap_or(&now);
        let touched = now.iter().filter(|(path, stamp)| before.get(*path) != Some(stamp));
        let touched = touched
            .map(|(path, _)| (path, if before.contains_key(path) { CHANGED } else { CREATED }));
        let deleted =
            before.keys().filter(|path| !now.contains_key(*path)).map(|path| (path, DELETED));
        let changes: Vec<_> = touched
            .chain(deleted)
            .map(|(path, kind)| json!({ "uri": uri_of(path), "type": kind }))
            .collect();
        self.stamps = Some(now);
        if !changes.is_empty() {
            client.outdate_diagnostics(|_| true);
            client.tell::<DidChangeWatchedFiles>(json!({ "changes": changes }));
        }
        !changes.is_empty()
    }
}

fn scan(root: &Path, extensions: &[String]) -> Stamps {
    let walk = ignore::WalkBuilder::new(root)
        .require_git(false)
        .filter_entry(|entry| entry.file_name() != "node_modules")
        .build();
    let sources = walk
        .flatten()
        .take(MOST_WATCHED)
        .filter(|entry| extensions.contains(&extension_of(entry.path())));
    sources
        .filter_map(|entry| {
            entry
                .metadata()
                .ok()
                .map(|found| (entry.into_path(), (found.modified().ok(), found.len())))
        })
        .collect()
}
