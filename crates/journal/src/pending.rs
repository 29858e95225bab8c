//! Calls that wait for a person. One is taken in the same transaction as its intent, so it runs at
//! most once, whoever approves it and whenever Reins is killed.

use sqlx::SqliteConnection;

use crate::{Call, Journal, JournalError, Record, Result, Status, read::to_json};

/// No model's call can have a colon in its id.
const PREFIX: &str = "pending:";

#[derive(Debug, Clone, PartialEq)]
pub struct Pending {
    /// The id to make the call under.
    pub id: String,
    pub session_id: String,
    pub session_title: String,
    pub workspace: String,
    pub call: Call,
    /// Milliseconds since 1970.
    pub created_at: i64,
}

impl Journal {
    /// Oldest first.
    pub async fn pending(&self) -> Result<Vec<Pending>> {
        let query = sqlx::query_as(
            "SELECT pending.id, session_id, title, workspace, call, pending.created_at
             FROM pending JOIN sessions ON sessions.id = session_id WHERE taken_by IS NULL ORDER BY pending.rowid",
        );
        type Row = (String, String, String, String, String, i64);
        let rows: Vec<Row> = self.select(query).await?;
        let parse = |(id, session_id, session_title, workspace, call, created_at): Row| {
            let call = serde_json::from_str(&call).ok()?;
            Some(Pending { id, session_id, session_title, workspace, call, created_at })
        };
        Ok(rows.into_iter().filter_map(parse).collect())
    }

    pub async fn dismiss_pending(&self, id: &str) -> Result<()> {
        let dismiss = sqlx::query("DELETE FROM pending WHERE id = ? AND taken_by IS NULL").bind(id);
        let dismissed = self.execute(dismiss).await?;
        (dismissed == 1).then_some(()).ok_or(JournalError::NotPending)
    }

    pub(crate) async fn follow_pending(
        &self,
        connection: &mut SqliteConnection,
        session: &str,
        workspace: &str,
        record: &Record,
    ) -> Result<()> {
        let change = match record {
            Record::Outcome(outcome) if outcome.status == Status::Pending => {
                sqlx::query("INSERT INTO pending VALUES (?, ?, ?, ?, ?, NULL)")
                    .bind(format!("{PREFIX}{}", crate::new_id()))
                    .bind(session)
                    .bind(workspace)
                    .bind(to_json(&outcome.call))
                    .bind(crate::now())
            }
            Record::Intent(call) if call.id.starts_with(PREFIX) => {
                sqlx::query("UPDATE pending SET taken_by = ? WHERE id = ? AND taken_by IS NULL")
                    .bind(session)
                    .bind(&call.id)
            }
            Record::Outcome(outcome)
                if outcome.status == Status::NotStarted && outcome.call.id.starts_with(PREFIX) =>
            {
                sqlx::query("UPDATE pending SET taken_by = NULL WHERE id = ? AND taken_by = ?")
                    .bind(&outcome.call.id)
                    .bind(session)
            }
            _ => return Ok(()),
        };
        let changed = change.execute(connection).await.map_err(self.failed())?.rows_affected();
        if changed == 0 && matches!(record, Record::Intent(_)) {
            Err(JournalError::NotPending)
        } else {
            Ok(())
        }
    }
}
