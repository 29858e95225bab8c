//! Messages that were typed and not yet sent.

use crate::{Journal, Result, read::to_json};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct StoredDraft {
    /// Absent for a session that has not begun.
    pub session: Option<String>,
    pub text: String,
    /// The paths of the user's own files.
    pub attachments: Vec<String>,
}

impl Journal {
    pub async fn drafts(&self) -> Result<Vec<StoredDraft>> {
        let query = sqlx::query_as("SELECT session_id, text, attachments FROM drafts");
        let rows: Vec<(Option<String>, String, String)> = self.select(query).await?;
        let drafts = rows.into_iter().map(|(session, text, attachments)| StoredDraft {
            session,
            text,
            attachments: serde_json::from_str(&attachments).unwrap_or_default(),
        });
        Ok(drafts.collect())
    }

    /// An empty one is removed. One for a session that has been deleted meanwhile is not kept.
    pub async fn save_draft(&self, draft: StoredDraft) -> Result<()> {
        let StoredDraft { session, text, attachments } = draft;
        let query = match text.is_empty() && attachments.is_empty() {
            true => sqlx::query("DELETE FROM drafts WHERE session_id IS ?").bind(session),
            false => sqlx::query(
                "INSERT OR REPLACE INTO drafts SELECT ?1, ?2, ?3
                 WHERE ?1 IS NULL OR EXISTS (SELECT 1 FROM sessions WHERE id = ?1)",
            )
            .bind(session)
            .bind(text)
            .bind(to_json(&attachments)),
        };
        self.execute(query).await.map(drop)
    }
}
