//! What was typed and not yet sent, kept across restarts.

use reins_host::Result;
use reins_protocol::{Draft, Reply};
use reins_session::MAX_MESSAGE_BYTES;

use crate::App;

impl App {
    pub(crate) async fn list_drafts(&self) -> Result<Reply> {
        let drafts = self.services.journal.drafts().await?.into_iter();
        Ok(Reply::Drafts {
            drafts: drafts.map(|(session_id, text)| Draft { session_id, text }).collect(),
        })
    }

    pub(crate) async fn save_draft(&self, Draft { session_id, text }: Draft) -> Result<()> {
        let sendable = &text[..text.floor_char_boundary(MAX_MESSAGE_BYTES)];
        Ok(self.services.journal.save_draft(session_id.as_deref(), sendable).await?)
    }
}
