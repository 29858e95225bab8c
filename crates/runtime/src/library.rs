//! The stored sessions: listing, finding, naming and deleting them.

use reins_gate::unfence;
use reins_host::{Result, bail};
use reins_journal::{Block, Record, SessionInfo};
use reins_protocol::{SearchHit, SessionSummary};
use reins_session::shown::shown_status;

use crate::Supervisor;

impl Supervisor {
    /// Newest first, with subagents.
    pub async fn stored_sessions(&self) -> Result<Vec<SessionSummary>> {
        Ok(self.services.journal.sessions().await?.into_iter().map(summary).collect())
    }

    pub async fn search_sessions(&self, query: &str) -> Result<Vec<SearchHit>> {
        let hits = self.services.journal.search(query, passage).await?.into_iter();
        Ok(hits
            .map(|hit| SearchHit { session: summary(hit.session), excerpt: hit.excerpt })
            .collect())
    }

    /// So that the next search has little to catch up on.
    pub async fn index_sessions(&self) -> Result<()> {
        Ok(self.services.journal.index(passage).await?)
    }

    pub async fn rename_session(&self, id: &str, title: &str) -> Result<()> {
        let title = self.services.journal.rename_session(id, title).await?;
        if let Ok(session) = self.session_or_subagent(id) {
            session.feed.set_title(title);
        }
        Ok(())
    }

    pub async fn delete_session(&self, id: &str) -> Result<()> {
        if let Ok(session) = self.session(id) {
            if session.is_busy() {
                bail!("This session is running. Stop it first.");
            }
            session.log.delete().await?;
            self.close(&session).await;
            return Ok(());
        }
        let root = self.root_of(id).await?;
        // Its parent could be about to resume it.
        let _parent =
            if root == id { None } else { Some(self.services.journal.take_session(&root).await?) };
        Ok(self.services.journal.delete_session(id).await?)
    }
}

pub(crate) fn summary(info: SessionInfo) -> SessionSummary {
    SessionSummary {
        id: info.id,
        parent_id: info.parent_id,
        title: info.title,
        status: shown_status(info.status),
        updated_at: info.updated_at,
    }
}

/// What the chat shows of a record.
fn passage(record: &Record) -> Option<String> {
    let text = match record {
        Record::User { text, attachments } => format!("{text} {}", attachments.join(" ")),
        Record::FromParent { text } | Record::PartialReply { text } => text.clone(),
        Record::Reply { blocks, .. } => Block::text_of(blocks),
        Record::Recorded { step, removed: false, .. } => step.call.title.clone(),
        Record::Outcome(outcome) => {
            let diff = outcome.call.diff.as_deref().unwrap_or_default();
            format!("{} {} {diff}", outcome.call.title, unfence(&outcome.text))
        }
        _ => return None,
    };
    (!text.is_empty()).then_some(text)
}
