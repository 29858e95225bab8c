//! Listing and naming sessions.

use sqlx::Connection;

use crate::{
    Digest, Journal, JournalError, Result, SessionInfo, SessionStatus,
    info::title_of,
    lock,
    read::{parse_digest, to_json},
    search,
};

#[derive(Debug, Clone, PartialEq)]
pub struct Stored {
    pub info: SessionInfo,
    pub digest: Digest,
}

type Row = (String, Option<String>, String, String, i64, Option<String>);

impl Journal {
    /// Newest first.
    pub async fn sessions(&self) -> Result<Vec<SessionInfo>> {
        let all = sqlx::query_as(
            "SELECT id, parent_id, title, status, updated_at, NULL FROM sessions
             ORDER BY updated_at DESC, rowid DESC",
        );
        Ok(self.select_sessions(all).await?.into_iter().map(|stored| stored.info).collect())
    }

    pub async fn session(&self, id: &str) -> Result<SessionInfo> {
        let one = sqlx::query_as(
            "SELECT id, parent_id, title, status, updated_at, NULL FROM sessions WHERE id = ?",
        );
        let found = self.select_sessions(one.bind(id)).await?.pop();
        Ok(found.ok_or_else(|| JournalError::NoSuchSession(id.into()))?.info)
    }

    pub(crate) async fn sessions_among(&self, ids: &[&str]) -> Result<Vec<SessionInfo>> {
        let some = sqlx::query_as(
            "SELECT id, parent_id, title, status, updated_at, NULL FROM sessions
             WHERE id IN (SELECT value FROM json_each(?))",
        );
        Ok(self
            .select_sessions(some.bind(to_json(&ids)))
            .await?
            .into_iter()
            .map(|stored| stored.info)
            .collect())
    }

    pub async fn stored(&self, id: &str) -> Result<Stored> {
        let info = self.session(id).await?;
        let mut connection = self.connection.lock().await;
        let (digest, was_behind) = self.select_digest(&mut connection, id).await?;
        if was_behind {
            // It only saves time, and a session must still open when the disk is full.
            let _ = sqlx::query("UPDATE sessions SET digest = ? WHERE id = ?")
                .bind(to_json(&digest))
                .bind(id)
                .execute(&mut *connection)
                .await;
        }
        Ok(Stored { info, digest })
    }

    /// Whether any process has the session open.
    pub fn is_held(&self, id: &str) -> bool {
        lock::is_held(&self.folder, id)
    }

    /// Oldest first.
    pub async fn subagents(&self, parent_id: &str) -> Result<Vec<Stored>> {
        let children = sqlx::query_as(
            "SELECT id, parent_id, title, status, updated_at, digest FROM sessions
             WHERE parent_id = ? ORDER BY rowid",
        );
        self.select_sessions(children.bind(parent_id)).await
    }

    async fn select_sessions(
        &self,
        query: sqlx::query::QueryAs<'_, sqlx::Sqlite, Row, sqlx::sqlite::SqliteArguments>,
    ) -> Result<Vec<Stored>> {
        let mut connection = self.connection.lock().await;
        let rows = query.fetch_all(&mut *connection).await.map_err(self.failed())?;
        let mut sessions = Vec::with_capacity(rows.len());
        for (id, parent_id, title, mut status, updated_at, digest) in rows {
            let is_live = status == "running" && lock::is_held(&self.folder, &id);
            if status == "running" && !is_live {
                // Its process may have ended the run and let go since the row was read.
                let now = sqlx::query_scalar("SELECT status FROM sessions WHERE id = ?").bind(&id);
                status = now
                    .fetch_optional(&mut *connection)
                    .await
                    .map_err(self.failed())?
                    .unwrap_or_default();
            }
            let status = match status.as_str() {
                "running" if is_live => SessionStatus::Running,
                "running" | "orphaned" => SessionStatus::Orphaned,
                "failed" => SessionStatus::Failed,
                _ => SessionStatus::Idle,
            };
            let info = SessionInfo { id, parent_id, title, status, updated_at };
            sessions.push(Stored { info, digest: parse_digest(digest) });
        }
        Ok(sessions)
    }

    /// Returns the title as it is stored: one line, cut if it is long.
    pub async fn rename_session(&self, id: &str, title: &str) -> Result<String> {
        let title = title_of(title);
        if title.is_empty() {
            return Err(JournalError::BlankTitle);
        }
        self.session(id).await?;
        let mut connection = self.connection.lock().await;
        let renamed = async {
            let mut transaction = connection.begin_with("BEGIN IMMEDIATE").await?;
            let update =
                sqlx::query("UPDATE sessions SET title = ? WHERE id = ?").bind(&title).bind(id);
            update.execute(&mut *transaction).await?;
            search::index_title(&mut transaction, id, &title).await?;
            transaction.commit().await
        };
        renamed.await.map_err(self.failed())?;
        Ok(title)
    }
}
