//! Messages that were typed and not yet sent. `None` stands for a session that has not begun.

use crate::{Journal, Result};

impl Journal {
    pub async fn drafts(&self) -> Result<Vec<(Option<String>, String)>> {
        self.select(sqlx::query_as("SELECT session_id, text FROM drafts")).await
    }

    /// An empty text removes it. One for a session that has been deleted meanwhile is not kept.
    pub async fn save_draft(&self, session: Option<&str>, text: &str) -> Result<()> {
        let query = match text {
            "" => sqlx::query("DELETE FROM drafts WHERE session_id IS ?").bind(session),
            _ => sqlx::query(
                "INSERT OR REPLACE INTO drafts SELECT ?1, ?2
                 WHERE ?1 IS NULL OR EXISTS (SELECT 1 FROM sessions WHERE id = ?1)",
            )
            .bind(session)
            .bind(text),
        };
        self.execute(query).await.map(drop)
    }
}
