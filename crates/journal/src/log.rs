use std::{fs::File, sync::OnceLock};

use sqlx::Connection;
use tokio::sync::Mutex;

use crate::{Journal, RECORD_VERSION, Record, Result, SessionStatus, lock};

const TITLE_CHARS: usize = 80;

type Observer = Box<dyn Fn(&Record) + Send + Sync>;

/// The right to append to one session. The session exists in the journal from its first record.
pub struct SessionLog {
    journal: Journal,
    id: String,
    /// Until the first message gives the session a title.
    label: String,
    lock: Mutex<Option<File>>,
    observer: OnceLock<Observer>,
}

impl Journal {
    pub fn new_session(&self, label: &str) -> SessionLog {
        SessionLog::new(self, crate::new_id(), label, None)
    }

    /// Fails with `InUse` while another log is open on the session, in any process.
    pub async fn take_session(&self, id: &str) -> Result<SessionLog> {
        let id = self.session(id).await?.id;
        let lock = lock::take_session(&self.folder, &id).await?;
        Ok(SessionLog::new(self, id, "", Some(lock)))
    }
}

impl SessionLog {
    fn new(journal: &Journal, id: String, label: &str, lock: Option<File>) -> Self {
        Self {
            journal: journal.clone(),
            id,
            label: label.into(),
            lock: Mutex::new(lock),
            observer: OnceLock::new(),
        }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    /// Shows `observer` each later record once it is on disk, in order. A log has one observer.
    pub fn observe(&self, observer: impl Fn(&Record) + Send + Sync + 'static) {
        assert!(self.observer.set(Box::new(observer)).is_ok(), "the log already has an observer");
    }

    pub async fn append(&self, record: Record) -> Result<()> {
        self.append_all(&[record]).await
    }

    /// Commits all of the records or none.
    pub async fn append_all(&self, records: &[Record]) -> Result<()> {
        let mut lock = self.lock.lock().await;
        if lock.is_none() {
            *lock = Some(lock::take_session(&self.journal.folder, &self.id).await?);
        }
        self.insert(records).await.map_err(self.journal.failed())?;
        if let Some(observer) = self.observer.get() {
            records.iter().for_each(observer);
        }
        Ok(())
    }

    async fn insert(&self, records: &[Record]) -> sqlx::Result<()> {
        let now = crate::now();
        let status = records.iter().rev().find_map(SessionStatus::after).map(SessionStatus::name);
        let title = records.iter().find_map(Record::title).unwrap_or_else(|| self.label.clone());
        let mut connection = self.journal.connection.lock().await;
        let mut transaction = connection.begin_with("BEGIN IMMEDIATE").await?;
        sqlx::query(
            "INSERT INTO sessions (id, title, status, created_at, updated_at)
             VALUES (?1, ?2, coalesce(?3, 'idle'), ?4, ?4)
             ON CONFLICT DO UPDATE SET status = coalesce(?3, status), updated_at = ?4",
        )
        .bind(&self.id)
        .bind(title)
        .bind(status)
        .bind(now)
        .execute(&mut *transaction)
        .await?;
        for record in records {
            let body =
                serde_json::to_string(record).map_err(|error| sqlx::Error::Encode(error.into()))?;
            sqlx::query(
                "INSERT INTO records (session_id, sequence, at, version, body)
                 VALUES (?1, coalesce((SELECT max(sequence) + 1 FROM records WHERE session_id = ?1), 0), ?2, ?3, ?4)",
            )
            .bind(&self.id).bind(now).bind(RECORD_VERSION).bind(body)
            .execute(&mut *transaction)
            .await?;
        }
        transaction.commit().await
    }
}

impl Record {
    /// The title that a session gets if it begins with this record.
    pub fn title(&self) -> Option<String> {
        let Self::User { text } = self else { return None };
        let words = text
            .split(|c: char| c.is_whitespace() || c.is_control())
            .filter(|word| !word.is_empty());
        let line = words.take(TITLE_CHARS).collect::<Vec<_>>().join(" ");
        Some(match line.char_indices().nth(TITLE_CHARS) {
            Some((cut, _)) => format!("{}…", line[..cut].trim_end()),
            None => line,
        })
    }
}
