//! Reading a session's records.

use std::ops::Range;

use sqlx::SqliteConnection;

use crate::{
    Digest, Journal, JournalError, RECORD_VERSION, Record, Result, database::database_file,
};

impl Journal {
    /// A session's records, less the first `skip`.
    pub async fn records(&self, id: &str, skip: usize) -> Result<Vec<Record>> {
        self.records_in(id, skip..usize::MAX).await
    }

    pub async fn records_in(&self, id: &str, range: Range<usize>) -> Result<Vec<Record>> {
        self.select_records(&mut *self.connection.lock().await, id, range).await
    }

    pub(crate) async fn select_records(
        &self,
        connection: &mut SqliteConnection,
        id: &str,
        range: Range<usize>,
    ) -> Result<Vec<Record>> {
        let [start, end] = [range.start, range.end].map(|at| i64::try_from(at).unwrap_or(i64::MAX));
        let rows: Vec<(i64, i64, String)> = sqlx::query_as(
            "SELECT sequence, version, body FROM records
             WHERE session_id = ? AND sequence >= ? AND sequence < ? ORDER BY sequence",
        )
        .bind(id)
        .bind(start)
        .bind(end)
        .fetch_all(connection)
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

    /// The stored digest, brought up to date with any records that it lacks. Also returns whether
    /// there were any, as there are after a deletion that was cut short.
    pub(crate) async fn select_digest(
        &self,
        connection: &mut SqliteConnection,
        id: &str,
    ) -> Result<(Digest, bool)> {
        let stored: Option<Option<String>> =
            sqlx::query_scalar("SELECT digest FROM sessions WHERE id = ?")
                .bind(id)
                .fetch_optional(&mut *connection)
                .await
                .map_err(self.failed())?;
        let mut digest = parse_digest(stored.flatten());
        let missed = self.select_records(connection, id, digest.records..usize::MAX).await?;
        missed.iter().for_each(|record| digest.apply(record));
        Ok((digest, !missed.is_empty()))
    }
}

/// One that cannot be read covers no records, and so is made again.
pub(crate) fn parse_digest(stored: Option<String>) -> Digest {
    stored.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}

pub(crate) fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("records are plain data")
}
