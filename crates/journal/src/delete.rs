//! Deleting a session, and all that was derived from it.

use std::path::Path;

use sqlx::{ConnectOptions, Connection, sqlite::SqliteConnectOptions};

use crate::{Journal, JournalError, Result, SessionLog, open, pace::Pace};

/// Few enough that another process's run does not wait long for its turn to write.
const PASSAGES_AT_ONCE: i64 = 50;
const RECORDS_AT_ONCE: i64 = 500;
const PAGES_AT_ONCE: i64 = 200;
/// Erasing a passage from the index in place costs about as much as rewriting this many.
const REWRITES_FOR_ONE_ERASURE: i64 = 50;

impl Journal {
    /// Refused if the session, or one of its subagents, is open anywhere.
    pub async fn delete_session(&self, id: &str) -> Result<()> {
        self.take_session(id).await?.delete().await
    }
}

impl SessionLog {
    /// Deletes the session with its subagents and their images. Nothing can be appended afterwards.
    pub async fn delete(&self) -> Result<()> {
        let journal = self.journal();
        let mut subagents = Vec::new();
        for subagent in journal.subagents(self.id()).await? {
            subagents.push(journal.take_session(&subagent.info.id).await?);
        }
        let logs: Vec<&Self> = subagents.iter().chain([self]).collect();
        for backup in open::backups(&journal.folder) {
            delete_in_backup(&backup, self.id()).await.map_err(JournalError::from_sql(backup))?;
        }
        let mut pace = Pace::start();
        // The session's own row goes last, so that a deletion that was cut short can be repeated.
        for log in &logs {
            journal.delete_passages(log.id(), &mut pace).await?;
            journal.delete_later_records(log.id(), &mut pace).await?;
            journal.delete_images(log.id()).await?;
            let folder = journal.folder_of(log.id());
            if folder.exists() {
                tokio::fs::remove_dir_all(&folder).await.map_err(JournalError::from_io(&folder))?;
            }
        }
        let query = sqlx::query("DELETE FROM sessions WHERE id = ?").bind(self.id());
        journal.execute(query).await?;
        for log in logs {
            log.close().await;
        }
        journal.checkpoint().await
    }
}

/// Every schema deletes all that is a session's along with its row.
async fn delete_in_backup(backup: &Path, id: &str) -> sqlx::Result<()> {
    let options = SqliteConnectOptions::new().filename(backup).pragma("secure_delete", "ON");
    let mut connection = options.disable_statement_logging().connect().await?;
    // A backup that was cut short is empty.
    let tables = sqlx::query("SELECT 1 FROM sqlite_schema").fetch_optional(&mut connection).await?;
    if tables.is_some() {
        sqlx::query("DELETE FROM sessions WHERE id = ?").bind(id).execute(&mut connection).await?;
    }
    connection.close().await
}

impl Journal {
    /// The index erases words in place, which is slow. For a large session it is rewritten instead.
    async fn delete_passages(&self, id: &str, pace: &mut Pace) -> Result<()> {
        // Erasing stays off until a rewrite has ended, so the next deletion finishes one that was cut short.
        const REWRITES: &str = "SELECT count(*) > ?2 AND count(*) * ?3 > (SELECT count(*) FROM passages) \
            OR EXISTS (SELECT 1 FROM passage_text_config WHERE k = 'secure-delete' AND v = 0) \
            FROM passages WHERE session_id = ?1";
        let rewrites = sqlx::query_scalar(REWRITES).bind(id).bind(PASSAGES_AT_ONCE);
        let rewrites: bool = (rewrites.bind(REWRITES_FOR_ONE_ERASURE))
            .fetch_one(&mut *self.connection.lock().await)
            .await
            .map_err(self.failed())?;
        if !rewrites {
            return self.delete_passage_rows(id, pace).await;
        }
        self.tell_index("secure-delete", 0).await?;
        self.delete_passage_rows(id, pace).await?;
        // A negative number begins a merge of all segments, and a positive one goes on with it.
        self.tell_index("merge", -PAGES_AT_ONCE).await?;
        while self.tell_index("merge", PAGES_AT_ONCE).await? {
            pace.rest_if_due().await;
        }
        self.tell_index("secure-delete", 1).await.map(drop)
    }

    /// Returns whether the command gave the index any work.
    async fn tell_index(&self, command: &str, value: i64) -> Result<bool> {
        let connection = &mut *self.connection.lock().await;
        let told = async {
            let changes = || sqlx::query_scalar::<_, i64>("SELECT total_changes()");
            let before = changes().fetch_one(&mut *connection).await?;
            sqlx::query("INSERT INTO passage_text (passage_text, rank) VALUES (?, ?)")
                .bind(command)
                .bind(value)
                .execute(&mut *connection)
                .await?;
            Ok(changes().fetch_one(&mut *connection).await? - before > 1)
        };
        told.await.map_err(self.failed())
    }

    async fn delete_passage_rows(&self, id: &str, pace: &mut Pace) -> Result<()> {
        loop {
            pace.rest_if_due().await;
            let query = sqlx::query("DELETE FROM passages WHERE id IN (SELECT id FROM passages WHERE session_id = ? ORDER BY is_title DESC, id DESC LIMIT ?)")
                .bind(id)
                .bind(PASSAGES_AT_ONCE);
            let deleted = self.execute(query).await?;
            if deleted == 0 {
                return Ok(());
            }
        }
    }

    /// Leaves few enough for one transaction. If that never comes, they are a shorter session.
    async fn delete_later_records(&self, id: &str, pace: &mut Pace) -> Result<()> {
        const LATEST: &str = "DELETE FROM records WHERE session_id = ?1 AND sequence > \
            max(?2, (SELECT max(sequence) FROM records WHERE session_id = ?1) - ?2)";
        const UNDERIVED: &str = "UPDATE sessions SET digest = NULL, records_indexed = 0, index_is_behind = 0 WHERE id = ?";
        let underived = sqlx::query(UNDERIVED).bind(id);
        self.execute(underived).await?;
        loop {
            pace.rest_if_due().await;
            let latest = sqlx::query(LATEST).bind(id).bind(RECORDS_AT_ONCE);
            let deleted = self.execute(latest).await?;
            if deleted == 0 {
                return Ok(());
            }
        }
    }
}
