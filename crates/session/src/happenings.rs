//! What a session's browser reports between results.

use reins_browser::Happening;
use reins_host::locked;
use reins_journal::SavedFile;
use reins_protocol::NoticeLevel;

use crate::ViewFeed;

pub(crate) fn hear(feed: &ViewFeed, happening: Happening) {
    let permissions = &feed.permissions;
    let chores = &permissions.services.chores;
    let journal = permissions.services.journal.clone();
    match happening {
        Happening::Saved(path) => note_saved(feed, path),
        Happening::Deleted(png) => drop(chores.spawn(async move {
            if let Err(error) = journal.delete_copies_of(&png).await {
                tracing::warn!(%error, "a deleted screenshot is still in the chat");
            }
        })),
        Happening::Notice(text) => feed.notice(NoticeLevel::Info, &text),
        Happening::Attaching(stage) => feed.change(|state| state.attaching = stage),
        Happening::Recording(recording) => feed.change(|state| state.recording = recording),
        Happening::TakenBack => permissions.take_tab_back(),
        Happening::Resumed => locked(&permissions.choices).taken_back = false,
    }
    feed.refresh();
}

/// So that the artifact browser can say which session saved the file.
pub(crate) fn note_saved(feed: &ViewFeed, path: String) {
    let services = &feed.permissions.services;
    let journal = services.journal.clone();
    let place = feed.permissions.workplace.clone();
    let Ok(file) = place.workspace.root().join(&path).symlink_metadata() else { return };
    let (bytes, modified) = SavedFile::stamp(&file);
    let saved = SavedFile { path, session_id: feed.id.clone(), bytes, modified };
    services.chores.spawn(async move {
        if let Err(error) = journal.add_saved_file(&place.path(), &saved).await {
            tracing::warn!(%error, "the session that saved a file was not noted");
        }
    });
}
