//! Schedules, each with what was approved for it and how it stands.

use std::fs::File;

use sqlx::{Connection, SqliteConnection};

use crate::{Journal, JournalError, Result, lock, now};

const SCHEDULER_LOCK: &str = "scheduler";

#[derive(Debug, Clone, PartialEq)]
pub struct StoredSchedule {
    pub id: u32,
    pub name: String,
    /// All that the user approved, as JSON.
    pub terms: String,
    /// Why the approval no longer holds.
    pub lapse: Option<String>,
    /// Why it is paused.
    pub pause: Option<String>,
    pub alert: Option<String>,
    pub alerted_at: Option<i64>,
    /// Each of its times up to this one has its record.
    pub settled_to: i64,
    pub failures: u32,
}

pub enum ScheduleChange<'a> {
    Pause(&'a str),
    Resume,
    /// Ends the approval of these terms, and of none that have been given since.
    Lapse {
        terms: &'a str,
        why: &'a str,
    },
    Alert(Option<&'a str>),
    Failures(u32),
}

impl ScheduleChange<'_> {
    pub(crate) async fn apply(
        &self,
        connection: &mut SqliteConnection,
        id: u32,
    ) -> sqlx::Result<()> {
        let query = |text| sqlx::query(text).bind(id);
        let change = match *self {
            Self::Pause(why) => query("UPDATE schedules SET pause = ?2 WHERE id = ?1").bind(why),
            Self::Resume => query("UPDATE schedules SET pause = NULL, failures = 0 WHERE id = ?1"),
            Self::Lapse { terms, why } => {
                query("UPDATE schedules SET lapse = ?2 WHERE id = ?1 AND terms = ?3")
                    .bind(why)
                    .bind(terms)
            }
            Self::Alert(text) => {
                query("UPDATE schedules SET alert = ?2, alerted_at = ?3 WHERE id = ?1")
                    .bind(text)
                    .bind(text.map(|_| now()))
            }
            Self::Failures(count) => {
                query("UPDATE schedules SET failures = ?2 WHERE id = ?1").bind(count)
            }
        };
        change.execute(connection).await.map(drop)
    }
}

impl Journal {
    /// Waits for the right to run the schedules, which one process has at a time.
    pub async fn become_scheduler(&self) -> Result<File> {
        lock::wait_for(&self.folder, SCHEDULER_LOCK).await
    }

    pub fn has_scheduler(&self) -> bool {
        lock::is_held(&self.folder, SCHEDULER_LOCK)
    }

    /// By name.
    pub async fn schedules(&self) -> Result<Vec<StoredSchedule>> {
        type Text = Option<String>;
        type Row = (u32, String, String, Text, Text, Text, Option<i64>, i64, u32);
        let query = sqlx::query_as(
            "SELECT id, name, terms, lapse, pause, alert, alerted_at, settled_to, failures
             FROM schedules ORDER BY name COLLATE NOCASE",
        );
        let rows: Vec<Row> = self.select(query).await?;
        let schedule =
            |(id, name, terms, lapse, pause, alert, alerted_at, settled_to, failures): Row| {
                StoredSchedule {
                    id,
                    name,
                    terms,
                    lapse,
                    pause,
                    alert,
                    alerted_at,
                    settled_to,
                    failures,
                }
            };
        Ok(rows.into_iter().map(schedule).collect())
    }

    /// Commits all of the changes or none.
    pub async fn change_schedule(&self, id: u32, changes: &[ScheduleChange<'_>]) -> Result<()> {
        let mut connection = self.connection.lock().await;
        let changed = async {
            let mut transaction = connection.begin_with("BEGIN IMMEDIATE").await?;
            for change in changes {
                change.apply(&mut transaction, id).await?;
            }
            transaction.commit().await
        };
        changed.await.map_err(self.failed())
    }

    /// With its history.
    pub async fn delete_schedule(&self, id: u32) -> Result<()> {
        let deleted =
            self.execute(sqlx::query("DELETE FROM schedules WHERE id = ?").bind(id)).await?;
        (deleted > 0).then_some(()).ok_or(JournalError::NoSuchSchedule)
    }
}
