//! Reading, listing and deleting sessions.

use crate::{
    Journal, JournalError, RECORD_VERSION, Record, Result, RunEnd, lock, open::database_file,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SessionInfo {
    pub id: String,
    pub parent_id: Option<String>,
    pub title: String,
    pub status: SessionStatus,
    /// Milliseconds since 1970.
    pub updated_at: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SessionStatus {
    Idle,
    Running,
    Failed,
    Orphaned,
}

impl SessionStatus {
    /// The status that this record leaves a session in, if it changes it.
    pub fn after(record: &Record) -> Option<Self> {
        match record {
            Record::RunStarted => Some(Self::Running),
            Record::RunEnded { end: RunEnd::Failed, .. } => Some(Self::Failed),
            Record::RunEnded { end: RunEnd::Orphaned, .. } => Some(Self::Orphaned),
            Record::RunEnded { .. } => Some(Self::Idle),
            _ => None,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Running => "running",
            Self::Failed => "failed",
            Self::Orphaned => "orphaned",
        }
    }
}

impl Journal {
    /// Newest first.
    pub async fn sessions(&self) -> Result<Vec<SessionInfo>> {
        self.select_sessions(None).await
    }

    pub async fn session(&self, id: &str) -> Result<SessionInfo> {
        self.select_sessions(Some(id))
            .await?
            .pop()
            .ok_or_else(|| JournalError::NoSuchSession(id.into()))
    }

    async fn select_sessions(&self, only: Option<&str>) -> Result<Vec<SessionInfo>> {
        let rows: Vec<(String, Option<String>, String, String, i64)> = sqlx::query_as(
            "SELECT id, parent_id, title, status, updated_at FROM sessions
             WHERE ?1 IS NULL OR id = ?1 ORDER BY updated_at DESC, rowid DESC",
        )
        .bind(only)
        .fetch_all(&mut *self.connection.lock().await)
        .await
        .map_err(self.failed())?;
        let info = |(id, parent_id, title, status, updated_at): (String, _, _, String, _)| {
            let status = match status.as_str() {
                "running" if lock::is_held(&self.folder, &id) => SessionStatus::Running,
                "running" | "orphaned" => SessionStatus::Orphaned,
                "failed" => SessionStatus::Failed,
                _ => SessionStatus::Idle,
            };
            SessionInfo { id, parent_id, title, status, updated_at }
        };
        Ok(rows.into_iter().map(info).collect())
    }

    /// A session's records, less the first `skip`.
    pub async fn records(&self, id: &str, skip: usize) -> Result<Vec<Record>> {
        let rows: Vec<(i64, i64, String)> =
            sqlx::query_as("SELECT sequence, version, body FROM records WHERE session_id = ? AND sequence >= ? ORDER BY sequence")
                .bind(id)
                .bind(i64::try_from(skip).unwrap_or(i64::MAX))
                .fetch_all(&mut *self.connection.lock().await)
                .await
                .map_err(self.failed())?;
        let parse = |(sequence, version, body): (i64, i64, String)| {
            if version > RECORD_VERSION {
                return Err(JournalError::Newer(database_file(&self.folder)));
            }
            serde_json::from_str(&body).map_err(|error| {
                JournalError::Damaged(
                    database_file(&self.folder),
                    format!("record {sequence} of session {id}: {error}"),
                )
            })
        };
        rows.into_iter().map(parse).collect()
    }

    /// Deletes the session with its images, unless it is open anywhere.
    pub async fn delete_session(&self, id: &str) -> Result<()> {
        let log = self.take_session(id).await?;
        sqlx::query("DELETE FROM sessions WHERE id = ?")
            .bind(id)
            .execute(&mut *self.connection.lock().await)
            .await
            .map_err(self.failed())?;
        self.delete_images(id).await?;
        drop(log);
        let _ = std::fs::remove_file(lock::path(&self.folder, id));
        self.checkpoint().await
    }
}
