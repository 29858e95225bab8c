//! What became of each time and each file of a schedule. Each has one record, made before anything runs.

use serde::{Deserialize, Serialize};
use sqlx::{AssertSqlSafe, Connection, SqliteConnection};

use crate::{
    Journal, JournalError, Result, RunResult, RunState, ScheduleChange, now, read::to_json,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OccurrenceState {
    Waiting,
    Running,
    Done,
    Failed,
    Stopped,
    Skipped,
    Refused,
    #[serde(other)]
    Unknown,
}

/// What a run came to, besides its state and its summary.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OccurrenceReport {
    /// Full paths.
    pub files: Vec<String>,
    /// How many of its file's rows are in each state.
    pub rows: Vec<(RunState, u32)>,
    /// How many of the routine's rows were unknown when it began.
    pub unknown_before: u32,
    pub drifted: bool,
}

pub struct NewOccurrence {
    /// It stands for the time or the file.
    pub key: Option<String>,
    pub at: i64,
    pub until: i64,
    pub file: Option<String>,
    /// Why nothing is to run for it.
    pub skipped: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Occurrence {
    pub id: u32,
    pub schedule: u32,
    pub key: Option<String>,
    pub at: i64,
    pub until: i64,
    pub file: Option<String>,
    pub state: OccurrenceState,
    pub summary: String,
    pub session: Option<String>,
    /// Of a routine's single run.
    pub run: Option<RunResult>,
    pub report: OccurrenceReport,
}

/// Where a routine's single run notes that it has begun to change things, and how it ended.
pub struct OccurrenceLog {
    journal: Journal,
    id: u32,
}

impl OccurrenceLog {
    pub async fn set(&self, result: &RunResult) -> Result<()> {
        let update = sqlx::query("UPDATE occurrences SET run = ? WHERE id = ?");
        self.journal.execute(update.bind(to_json(result)).bind(self.id)).await.map(drop)
    }
}

impl NewOccurrence {
    pub(crate) async fn insert(
        &self,
        connection: &mut SqliteConnection,
        schedule: u32,
    ) -> sqlx::Result<()> {
        sqlx::query(
            "INSERT INTO occurrences (schedule, key, at, until, file, state, summary)
             VALUES (?1, ?2, ?3, ?4, ?5, iif(?6 IS NULL, 'waiting', 'skipped'), ifnull(?6, ''))
             ON CONFLICT DO NOTHING",
        )
        .bind(schedule)
        .bind(&self.key)
        .bind(self.at)
        .bind(self.until)
        .bind(&self.file)
        .bind(&self.skipped)
        .execute(connection)
        .await
        .map(drop)
    }
}

impl Journal {
    /// Stores a schedule as approved from now on, together with the files that it is to leave alone.
    pub async fn approve_schedule(
        &self,
        replaces: Option<u32>,
        name: &str,
        terms: &str,
        left_alone: &[NewOccurrence],
    ) -> Result<()> {
        let mut connection = self.connection.lock().await;
        let stored = async {
            let mut transaction = connection.begin_with("BEGIN IMMEDIATE").await?;
            let id = sqlx::query_scalar(
                "INSERT INTO schedules (id, name, terms, settled_to) VALUES (?1, ?2, ?3, ?4)
                 ON CONFLICT (id) DO UPDATE SET name = ?2, terms = ?3, settled_to = ?4,
                 lapse = NULL, pause = NULL, alert = NULL, alerted_at = NULL, failures = 0
                 RETURNING id",
            );
            let id = id.bind(replaces).bind(name).bind(terms).bind(now());
            let id = id.fetch_one(&mut *transaction).await?;
            for file in left_alone {
                file.insert(&mut transaction, id).await?;
            }
            transaction.commit().await
        };
        stored.await.map_err(self.failed())
    }

    /// `rest` is what follows WHERE, with `?1`, `?2` and `?3` for the numbers.
    async fn occurrences_where(
        &self,
        rest: &'static str,
        numbers: &[u32],
    ) -> Result<Vec<Occurrence>> {
        type Text = Option<String>;
        type Row = (u32, u32, Text, i64, i64, Text, String, String, Text, Text, String);
        let query = sqlx::query_as(AssertSqlSafe(format!(
            "SELECT id, schedule, key, at, until, file, json_quote(state), summary,
             (SELECT id FROM sessions WHERE id = session), run, report FROM occurrences WHERE {rest}"
        )));
        let rows: Vec<Row> =
            self.select(numbers.iter().fold(query, |query, it| query.bind(it))).await?;
        // What cannot be read may have been done.
        let unreadable = RunResult { state: RunState::Unknown, ..RunResult::default() };
        let parse =
            |(id, schedule, key, at, until, file, state, summary, session, run, report): Row| {
                let state = serde_json::from_str(&state).unwrap_or(OccurrenceState::Unknown);
                let run = run.map(|run| serde_json::from_str(&run).unwrap_or(unreadable.clone()));
                let report = serde_json::from_str(&report).unwrap_or_default();
                Occurrence {
                    id,
                    schedule,
                    key,
                    at,
                    until,
                    file,
                    state,
                    summary,
                    session,
                    run,
                    report,
                }
            };
        Ok(rows.into_iter().map(parse).collect())
    }

    pub async fn occurrence(&self, id: u32) -> Result<Occurrence> {
        self.occurrences_where("id = ?1", &[id]).await?.pop().ok_or(JournalError::NoSuchSchedule)
    }

    /// Newest first.
    pub async fn occurrences(
        &self,
        schedule: u32,
        before: Option<u32>,
        most: u32,
    ) -> Result<Vec<Occurrence>> {
        let numbers = [schedule, before.unwrap_or(u32::MAX), most];
        self.occurrences_where("schedule = ?1 AND id < ?2 ORDER BY id DESC LIMIT ?3", &numbers)
            .await
    }

    /// Those of every schedule that wait or run, oldest first.
    pub async fn open_occurrences(&self) -> Result<Vec<Occurrence>> {
        self.occurrences_where("state IN ('waiting', 'running') ORDER BY id", &[]).await
    }

    /// The keys of the files that have a record.
    pub async fn recorded_files(&self, schedule: u32) -> Result<Vec<String>> {
        let query =
            sqlx::query_as("SELECT key FROM occurrences WHERE schedule = ? AND file IS NOT NULL");
        Ok(self.select(query.bind(schedule)).await?.into_iter().map(|(key,)| key).collect())
    }

    /// There are some only once the clock has been set back. The earliest is first.
    pub async fn times_recorded_after(&self, schedule: u32, time: i64) -> Result<Vec<i64>> {
        let query = sqlx::query_as(
            "SELECT at FROM occurrences
             WHERE schedule = ? AND until > ? AND key IS NOT NULL AND file IS NULL ORDER BY until",
        );
        let rows = self.select(query.bind(schedule).bind(time)).await?;
        Ok(rows.into_iter().map(|(at,)| at).collect())
    }

    /// `settled` is how far the schedule's times had records, and how far they have with these.
    /// Nothing is added if another process has moved that meanwhile.
    pub async fn add_occurrences(
        &self,
        schedule: u32,
        new: &[NewOccurrence],
        settled: Option<[i64; 2]>,
    ) -> Result<()> {
        let mut connection = self.connection.lock().await;
        let added = async {
            let mut transaction = connection.begin_with("BEGIN IMMEDIATE").await?;
            let moved = sqlx::query(
                "UPDATE schedules SET settled_to = ifnull(?3, settled_to)
                 WHERE id = ?1 AND settled_to = ifnull(?2, settled_to)",
            );
            let moved =
                moved.bind(schedule).bind(settled.map(|it| it[0])).bind(settled.map(|it| it[1]));
            if moved.execute(&mut *transaction).await?.rows_affected() == 1 {
                for occurrence in new {
                    occurrence.insert(&mut transaction, schedule).await?;
                }
            }
            transaction.commit().await
        };
        added.await.map_err(self.failed())
    }

    /// For a clock that was set back to `now`: the skipped times after `last_time` are to come again.
    pub async fn rewind_schedule(&self, schedule: u32, now: i64, last_time: i64) -> Result<()> {
        let mut connection = self.connection.lock().await;
        let rewound = async {
            let mut transaction = connection.begin_with("BEGIN IMMEDIATE").await?;
            let rewind = sqlx::query(
                "DELETE FROM occurrences
                 WHERE schedule = ?1 AND state = 'skipped' AND file IS NULL AND until > ?2 AND at > ?2;
                 UPDATE occurrences SET until = ?3
                 WHERE schedule = ?1 AND state = 'skipped' AND file IS NULL AND until > ?2;
                 UPDATE schedules SET settled_to = ?2 WHERE id = ?1",
            );
            rewind.bind(schedule).bind(now).bind(last_time).execute(&mut *transaction).await?;
            transaction.commit().await
        };
        rewound.await.map_err(self.failed())
    }

    /// Takes a waiting occurrence, unless its schedule is no longer active with these terms.
    pub async fn begin_occurrence(
        &self,
        id: u32,
        terms: &str,
        session: &str,
        report: &OccurrenceReport,
    ) -> Result<Option<OccurrenceLog>> {
        let take = sqlx::query(
            "UPDATE occurrences SET state = 'running', summary = '', session = ?, report = ?, run = NULL
             WHERE id = ? AND state = 'waiting' AND EXISTS (SELECT 1 FROM schedules
             WHERE schedules.id = schedule AND terms = ? AND lapse IS NULL AND pause IS NULL)",
        );
        let taken =
            self.execute(take.bind(session).bind(to_json(report)).bind(id).bind(terms)).await?;
        Ok((taken == 1).then(|| OccurrenceLog { journal: self.clone(), id }))
    }

    /// Stores its state, summary and report together with what follows for its schedule, unless
    /// its state is no longer `was`.
    pub async fn update_occurrence(
        &self,
        occurrence: &Occurrence,
        was: OccurrenceState,
        changes: &[ScheduleChange<'_>],
    ) -> Result<()> {
        let mut connection = self.connection.lock().await;
        let updated = async {
            let mut transaction = connection.begin_with("BEGIN IMMEDIATE").await?;
            let update = sqlx::query(
                "UPDATE occurrences SET state = ? ->> '$', summary = ?, report = ?
                 WHERE id = ? AND state = ? ->> '$'",
            )
            .bind(to_json(&occurrence.state))
            .bind(&occurrence.summary)
            .bind(to_json(&occurrence.report))
            .bind(occurrence.id)
            .bind(to_json(&was));
            if update.execute(&mut *transaction).await?.rows_affected() == 1 {
                for change in changes {
                    change.apply(&mut transaction, occurrence.schedule).await?;
                }
            }
            transaction.commit().await
        };
        updated.await.map_err(self.failed())
    }

    /// The sessions in which a schedule ran a routine and nothing else was done, newest first, each
    /// with its schedule and whether it went well.
    pub async fn scheduled_sessions(&self) -> Result<Vec<(String, u32, bool)>> {
        let query = sqlx::query_as(
            "SELECT session, schedule, state = 'done' FROM sessions CROSS JOIN occurrences
             ON session = sessions.id WHERE NOT ifnull(digest ->> 'has_task', 0)
             ORDER BY occurrences.id DESC",
        );
        self.select(query).await
    }
}
