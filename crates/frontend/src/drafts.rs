//! What was typed and not yet sent, kept across restarts.

use std::path::Path;

use reins_host::Result;
use reins_journal::StoredDraft;
use reins_protocol::{Attachment, Draft, Reply};
use reins_session::MAX_MESSAGE_BYTES;

use crate::App;

/// A file that has gone stays listed, so that sending names it and does not go ahead without it.
fn attachment(path: String) -> Attachment {
    let file = Path::new(&path);
    let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Attachment { name, bytes: file.metadata().map_or(0, |it| it.len()), path }
}

impl App {
    pub(crate) async fn list_drafts(&self) -> Result<Reply> {
        let shown = |StoredDraft { session, text, attachments }| Draft {
            session_id: session,
            text,
            attachments: attachments.into_iter().map(attachment).collect(),
        };
        let drafts = self.services.journal.drafts().await?;
        Ok(Reply::Drafts { drafts: drafts.into_iter().map(shown).collect() })
    }

    pub(crate) async fn save_draft(&self, draft: Draft) -> Result<()> {
        let Draft { session_id: session, mut text, attachments } = draft;
        text.truncate(text.floor_char_boundary(MAX_MESSAGE_BYTES));
        let attachments = attachments.into_iter().map(|file| file.path).collect();
        Ok(self.services.journal.save_draft(StoredDraft { session, text, attachments }).await?)
    }
}
