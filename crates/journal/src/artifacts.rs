//! Which session saved which file in a workspace.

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

impl Journal {
    pub async fn saved_files(&self, workspace: &str) -> Result<Vec<SavedFile>> {
        let rows: Vec<(String, String, i64, i64)> = sqlx::query_as(
            "SELECT path, session_id, bytes, modified FROM artifacts WHERE workspace = ?",
        )
        .bind(workspace)
        .fetch_all(&mut *self.connection.lock().await)
        .await
        .map_err(self.failed())?;
        let file =
            |(path, session_id, bytes, modified)| SavedFile { path, session_id, bytes, modified };
        Ok(rows.into_iter().map(file).collect())
    }

    pub async fn add_saved_file(&self, workspace: &str, file: &SavedFile) -> Result<()> {
        sqlx::query("INSERT OR REPLACE INTO artifacts VALUES (?, ?, ?, ?, ?)")
            .bind(workspace)
            .bind(&file.path)
            .bind(&file.session_id)
            .bind(file.bytes)
            .bind(file.modified)
            .execute(&mut *self.connection.lock().await)
            .await
            .map_err(self.failed())?;
        Ok(())
    }

    pub async fn forget_saved_file(&self, workspace: &str, path: &str) -> Result<()> {
        sqlx::query("DELETE FROM artifacts WHERE workspace = ? AND path = ?")
            .bind(workspace)
            .bind(path)
            .execute(&mut *self.connection.lock().await)
            .await
            .map_err(self.failed())?;
        Ok(())
    }
}
