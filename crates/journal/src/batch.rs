//! The rows that a routine has been run for. A row is marked as running before its first change,
//! so one that is still marked so when nobody holds the batch has an unknown outcome.

use std::{collections::HashMap, fs::File};

use sqlx::Connection;

use crate::{Journal, JournalError, Result, RunResult, RunState, lock, read::to_json};

#[derive(Debug, Clone, PartialEq)]
pub struct BatchRow {
    pub key: String,
    pub line: u32,
    /// Each parameter with its value, secret ones masked.
    pub cells: Vec<(String, String)>,
    pub result: RunResult,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Batch {
    /// The path of its file.
    pub source: String,
    /// The values that are the same for every row, secret ones aside.
    pub given: Vec<(String, String)>,
    pub rows: Vec<BatchRow>,
}

/// A row that some batch has had.
#[derive(Debug, Clone, PartialEq)]
pub struct PastRow {
    pub row: BatchRow,
    pub routine: String,
    /// Empty if it is no longer known.
    pub source: String,
    /// Absent if they are no longer known.
    pub given: Option<Vec<(String, String)>>,
    pub has_known_steps: bool,
}

/// The right to run a routine's rows, which one process has at a time.
pub struct BatchLog {
    journal: Journal,
    routine: String,
    _lock: File,
}

fn lock_name(routine: &str) -> String {
    format!("batch-{routine}")
}

/// What cannot be read may have been done.
fn parse_result(text: &str, is_live: bool) -> RunResult {
    let unknown = |reason: &str| RunResult {
        state: RunState::Unknown,
        reason: reason.into(),
        ..RunResult::default()
    };
    match serde_json::from_str::<RunResult>(text) {
        Ok(result) if result.state == RunState::Running && !is_live => {
            unknown("Reins ended in the middle of this row.")
        }
        Ok(result) => result,
        Err(_) => unknown("Its result cannot be read."),
    }
}

impl Journal {
    pub async fn take_batch(&self, routine: &str) -> Result<BatchLog> {
        let lock = lock::take_session(&self.folder, &lock_name(routine)).await.map_err(
            |error| match error {
                JournalError::InUse(_) => JournalError::BatchInUse(routine.into()),
                error => error,
            },
        )?;
        let log = BatchLog { journal: self.clone(), routine: routine.into(), _lock: lock };
        let query = sqlx::query_as("SELECT key, result FROM batch_rows WHERE routine = ? AND instr(result, '\"state\":\"running\"')")
            .bind(routine);
        let left_running: Vec<(String, String)> = self.select(query).await?;
        for (key, result) in left_running {
            log.set(&key, &parse_result(&result, false)).await?;
        }
        Ok(log)
    }

    pub fn batch_is_running(&self, routine: &str) -> bool {
        lock::is_held(&self.folder, &lock_name(routine))
    }

    /// The rows of the routine, of any other with those steps, and of any whose steps are not known.
    pub async fn past_rows(&self, routine: &str, steps: &str) -> Result<Vec<PastRow>> {
        type Columns =
            (String, String, u32, String, String, Option<String>, Option<String>, Option<String>);
        let query = sqlx::query_as(
            "SELECT routine, key, line, cells, result, source, given, steps FROM batch_rows
             WHERE routine = ?1 OR ?2 <> '' AND (steps = ?2 OR steps IS NULL)
             ORDER BY batch DESC, line",
        )
        .bind(routine)
        .bind(steps);
        let rows: Vec<Columns> = self.select(query).await?;
        let mut live = HashMap::new();
        let past = |(routine, key, line, cells, result, source, given, steps): Columns| {
            let is_live =
                *live.entry(routine.clone()).or_insert_with(|| self.batch_is_running(&routine));
            let cells = serde_json::from_str(&cells).unwrap_or_default();
            PastRow {
                row: BatchRow { key, line, cells, result: parse_result(&result, is_live) },
                routine,
                source: source.unwrap_or_default(),
                given: given.and_then(|given| serde_json::from_str(&given).ok()),
                has_known_steps: steps.is_some(),
            }
        };
        Ok(rows.into_iter().map(past).collect())
    }

    /// The latest first. A row is in the last batch that had it, and a row that was never begun
    /// goes once its file has been run without it.
    pub async fn batches(&self, routine: &str) -> Result<Vec<Batch>> {
        let sizes: Vec<u32> = sqlx::query_scalar(
            "SELECT count(*) FROM batch_rows WHERE routine = ? GROUP BY batch ORDER BY batch DESC",
        )
        .bind(routine)
        .fetch_all(&mut *self.connection.lock().await)
        .await
        .map_err(self.failed())?;
        let mut past = self.past_rows(routine, "").await?.into_iter();
        let mut batches = Vec::new();
        for size in sizes {
            let rows: Vec<PastRow> = past.by_ref().take(size as usize).collect();
            let Some(PastRow { source, given, .. }) = rows.first().cloned() else { break };
            let given = given.unwrap_or_default();
            let is_outdated =
                batches.iter().any(|later: &Batch| later.source == source && later.given == given);
            let rows = rows.into_iter().map(|past| past.row);
            let rows: Vec<BatchRow> =
                rows.filter(|row| !is_outdated || row.result.was_begun()).collect();
            batches.extend((!rows.is_empty()).then_some(Batch { source, given, rows }));
        }
        Ok(batches)
    }

    /// With any that a process which has ended left running.
    pub async fn unknown_rows(&self, routine: &str) -> Result<u32> {
        let rows = self.past_rows(routine, "").await?;
        Ok(rows.iter().filter(|past| past.row.result.state == RunState::Unknown).count() as u32)
    }

    /// The routine whose latest batch that session ran.
    pub async fn batch_run_by(&self, session: &str) -> Result<Option<String>> {
        sqlx::query_scalar("SELECT routine FROM batches WHERE session = ?")
            .bind(session)
            .fetch_optional(&mut *self.connection.lock().await)
            .await
            .map_err(self.failed())
    }

    /// The session that ran the routine's latest batch.
    pub async fn batch_session(&self, routine: &str) -> Result<Option<String>> {
        let query = sqlx::query_as("SELECT session FROM batches WHERE routine = ?").bind(routine);
        Ok(self.select(query).await?.pop().and_then(|(session,)| session))
    }

    /// How many rows of the latest batch are in each state, without reading them.
    pub async fn batch_counts(&self, routine: &str) -> Result<Vec<(RunState, u32)>> {
        let is_live = self.batch_is_running(routine);
        let query = sqlx::query_as(
            "SELECT json_object('state', result ->> 'state') AS state, count(*) FROM batches
             JOIN batch_rows USING (routine, batch) WHERE routine = ? GROUP BY state",
        )
        .bind(routine);
        let counts: Vec<(String, u32)> = self.select(query).await?;
        Ok(counts
            .into_iter()
            .map(|(state, count)| (parse_result(&state, is_live).state, count))
            .collect())
    }
}

impl BatchLog {
    /// Makes these rows the routine's latest batch, each with the result that it has here.
    pub async fn begin(
        &self,
        Batch { source, given, rows }: &Batch,
        steps: &str,
        session: &str,
    ) -> Result<()> {
        let mut connection = self.journal.connection.lock().await;
        let written = async {
            let mut transaction = connection.begin_with("BEGIN IMMEDIATE").await?;
            let batch: i64 = sqlx::query_scalar(
                "INSERT INTO batches VALUES (?1, 1, ?2, ?3, ?4)
                 ON CONFLICT DO UPDATE SET batch = batch + 1, source = ?2, given = ?3, session = ?4
                 RETURNING batch",
            )
            .bind(&self.routine)
            .bind(source)
            .bind(to_json(given))
            .bind(session)
            .fetch_one(&mut *transaction)
            .await?;
            for row in rows {
                sqlx::query("INSERT OR REPLACE INTO batch_rows VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")
                    .bind(&self.routine)
                    .bind(&row.key)
                    .bind(batch)
                    .bind(row.line)
                    .bind(to_json(&row.cells))
                    .bind(to_json(&row.result))
                    .bind(source)
                    .bind(to_json(given))
                    .bind(steps)
                    .execute(&mut *transaction)
                    .await?;
            }
            transaction.commit().await
        };
        written.await.map_err(self.journal.failed())
    }

    pub async fn set(&self, key: &str, result: &RunResult) -> Result<()> {
        let update = sqlx::query("UPDATE batch_rows SET result = ? WHERE routine = ? AND key = ?");
        let update = update.bind(to_json(result)).bind(&self.routine).bind(key);
        self.journal.execute(update).await.map(drop)
    }

    /// Forgets every row of the routine.
    pub async fn delete(self) -> Result<()> {
        let delete = sqlx::query(
            "DELETE FROM batch_rows WHERE routine = ?1; DELETE FROM batches WHERE routine = ?1",
        )
        .bind(&self.routine);
        self.journal.execute(delete).await.map(drop)
    }
}
