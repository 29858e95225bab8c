use std::{fs::File, sync::OnceLock};

use sqlx::{Connection, SqliteConnection};
use tokio::sync::Mutex;

use crate::{
    Journal, JournalError, RECORD_VERSION, Record, Result, SessionStatus, lock, read::to_json,
};

type Observer = Box<dyn Fn(&Record) + Send + Sync>;

/// The right to append to one session. The session exists in the journal from its first record.
pub struct SessionLog {
    journal: Journal,
    id: String,
    parent_id: Option<String>,
    /// Until the first message gives the session a title.
    label: String,
    tenure: Mutex<Tenure>,
    observer: OnceLock<Observer>,
}

enum Tenure {
    Unwritten,
    Held { _lock: File },
    Closed,
}

impl Journal {
    pub fn new_session(&self, label: &str) -> SessionLog {
        SessionLog {
            label: label.into(),
            ..SessionLog::new(self, crate::new_id(), Tenure::Unwritten)
        }
    }

    /// Fails with `InUse` while another log is open on the session, in any process.
    pub async fn take_session(&self, id: &str) -> Result<SessionLog> {
        let id = self.session(id).await?.id;
        let lock = lock::take_session(&self.folder, &id).await?;
        // Whoever held it may have been deleting it.
        self.session(&id).await?;
        Ok(SessionLog::new(self, id, Tenure::Held { _lock: lock }))
    }
}

impl SessionLog {
    fn new(journal: &Journal, id: String, tenure: Tenure) -> Self {
        Self {
            journal: journal.clone(),
            id,
            parent_id: None,
            label: String::new(),
            tenure: Mutex::new(tenure),
            observer: OnceLock::new(),
        }
    }

    pub fn new_subagent(&self) -> Self {
        Self { parent_id: Some(self.id.clone()), ..self.journal.new_session("") }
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

    /// Lets another log take the session, whoever still has this one.
    pub async fn close(&self) {
        *self.tenure.lock().await = Tenure::Closed;
    }

    pub async fn append(&self, record: Record) -> Result<()> {
        self.append_all(&[record]).await
    }

    /// Commits all of the records or none.
    pub async fn append_all(&self, records: &[Record]) -> Result<()> {
        self.journal.append(&[(self, records)]).await
    }

    /// Commits to this session and to its subagent at once, so that no crash can leave an answer
    /// in one and not in the other.
    pub async fn append_with(
        &self,
        records: &[Record],
        subagent: &Self,
        its_records: &[Record],
    ) -> Result<()> {
        self.journal.append(&[(self, records), (subagent, its_records)]).await
    }

    async fn insert(&self, connection: &mut SqliteConnection, records: &[Record]) -> Result<()> {
        let journal = &self.journal;
        let now = crate::now();
        let (mut digest, _) = journal.select_digest(connection, &self.id).await?;
        let first = digest.records as i64;
        records.iter().for_each(|record| digest.apply(record));
        sqlx::query(
            "INSERT INTO sessions (id, title, status, created_at, updated_at, parent_id, digest)
             VALUES (?1, ?2, coalesce(?3, 'idle'), ?4, ?4, ?5, ?6)
             ON CONFLICT DO UPDATE
             SET status = coalesce(?3, status), updated_at = ?4, digest = ?6, index_is_behind = 1",
        )
        .bind(&self.id)
        .bind(records.iter().find_map(Record::title).unwrap_or_else(|| self.label.clone()))
        .bind(records.iter().rev().find_map(SessionStatus::after).map(SessionStatus::name))
        .bind(now)
        .bind(&self.parent_id)
        .bind(to_json(&digest))
        .execute(&mut *connection)
        .await
        .map_err(journal.failed())?;
        let workspace = digest.workspace.as_deref().unwrap_or_default();
        for (sequence, record) in (first..).zip(records) {
            journal.follow_pending(connection, &self.id, workspace, record).await?;
            sqlx::query("INSERT INTO records (session_id, sequence, at, version, body) VALUES (?, ?, ?, ?, ?)")
                .bind(&self.id)
                .bind(sequence)
                .bind(now)
                .bind(RECORD_VERSION)
                .bind(to_json(record))
                .execute(&mut *connection)
                .await
                .map_err(journal.failed())?;
        }
        Ok(())
    }
}

impl Journal {
    async fn append(&self, batches: &[(&SessionLog, &[Record])]) -> Result<()> {
        let mut turns = Vec::new();
        for (log, _) in batches {
            let mut tenure = log.tenure.lock().await;
            match *tenure {
                Tenure::Unwritten => {
                    *tenure =
                        Tenure::Held { _lock: lock::take_session(&self.folder, &log.id).await? }
                }
                Tenure::Held { .. } => {}
                Tenure::Closed => return Err(JournalError::Closed),
            }
            turns.push(tenure);
        }
        let mut connection = self.connection.lock().await;
        let mut transaction =
            connection.begin_with("BEGIN IMMEDIATE").await.map_err(self.failed())?;
        for (log, records) in batches {
            log.insert(&mut transaction, records).await?;
        }
        transaction.commit().await.map_err(self.failed())?;
        drop(connection);
        for (log, records) in batches {
            log.observer.get().inspect(|observer| records.iter().for_each(observer));
        }
        Ok(())
    }
}
