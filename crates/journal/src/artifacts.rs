//! Which session saved which file in a workspace.

use std::{fs::Metadata, time::UNIX_EPOCH};

use crate::{Journal, Result};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SavedFile {
    /// Relative to the workspace.
    pub path: String,
    pub session_id: String,
    /// As it was saved. A file that differs now has been changed or replaced by someone else.
    pub bytes: i64,
    pub modified: i64,
}

impl SavedFile {
    /// The size, and the time of the last change in milliseconds since 1970.
    pub fn stamp(file: &Metadata) -> (i64, i64) {
        let modified = file.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        (file.len() as i64, modified.unwrap_or_default().as_millis() as i64)
    }
}

impl Journal {
    pub async fn saved_files(&self, workspace: &str) -> Result<Vec<SavedFile>> {
        let query = sqlx::query_as(
            "SELECT path, session_id, bytes, modified FROM artifacts WHERE workspace = ?",
        )
        .bind(workspace);
        let rows: Vec<(String, String, i64, i64)> = self.select(query).await?;
        let file =
            |(path, session_id, bytes, modified)| SavedFile { path, session_id, bytes, modified };
        Ok(rows.into_iter().map(file).collect())
    }

    pub async fn add_saved_file(&self, workspace: &str, file: &SavedFile) -> Result<()> {
        let query = sqlx::query("INSERT OR REPLACE INTO artifacts VALUES (?, ?, ?, ?, ?)")
            .bind(workspace)
            .bind(&file.path)
            .bind(&file.session_id)
            .bind(file.bytes)
            .bind(file.modified);
        self.execute(query).await.map(drop)
    }

    pub async fn forget_saved_file(&self, workspace: &str, path: &str) -> Result<()> {
        let query = sqlx::query("DELETE FROM artifacts WHERE workspace = ? AND path = ?")
            .bind(workspace)
            .bind(path);
        self.execute(query).await.map(drop)
    }
}
