//! The open database.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use sqlx::{
    FromRow, Sqlite,
    query::{Query, QueryAs},
    sqlite::{SqliteArguments, SqliteRow},
};

use crate::{JournalError, Result};

#[derive(Clone)]
pub struct Journal {
    pub(crate) folder: Arc<PathBuf>,
    pub(crate) connection: Arc<tokio::sync::Mutex<sqlx::SqliteConnection>>,
}

impl Journal {
    /// For what a session's tools keep. It is deleted with the session.
    pub fn folder_of(&self, session: &str) -> PathBuf {
        self.folder.join("sessions").join(session)
    }

    /// Returns how many rows it changed.
    pub(crate) async fn execute(&self, query: Query<'_, Sqlite, SqliteArguments>) -> Result<u64> {
        let done = query.execute(&mut *self.connection.lock().await).await;
        Ok(done.map_err(self.failed())?.rows_affected())
    }

    pub(crate) async fn select<T>(
        &self,
        query: QueryAs<'_, Sqlite, T, SqliteArguments>,
    ) -> Result<Vec<T>>
    where
        T: Send + Unpin + for<'r> FromRow<'r, SqliteRow>,
    {
        query.fetch_all(&mut *self.connection.lock().await).await.map_err(self.failed())
    }

    pub(crate) fn failed(&self) -> impl Fn(sqlx::Error) -> JournalError {
        JournalError::from_sql(database_file(&self.folder))
    }
}

pub(crate) fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

pub(crate) fn database_file(folder: &Path) -> PathBuf {
    folder.join("journal.sqlite")
}
