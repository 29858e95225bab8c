//! Full-text search. The index catches up when it is asked for, so that no action waits for it.

use sqlx::{Connection, SqliteConnection};

use crate::{Journal, Record, Result, SessionInfo, pace::Pace, read::to_json};

const MAX_HITS: usize = 30;
const MAX_QUERY_CHARS: usize = 200;
/// Few enough that a run does not wait long for its turn to write.
const RECORDS_AT_ONCE: usize = 200;
const MARKS: [char; 2] = ['\u{1}', '\u{2}'];
/// Invisible, and the end of a word to the tokenizer.
const BREAK: char = '\u{200b}';

/// The text of a record that a search should find.
pub type PassageOf = fn(&Record) -> Option<String>;

#[derive(Debug)]
pub struct Hit {
    /// A match in a subagent is its parent's.
    pub session: SessionInfo,
    /// The pieces at odd positions are the match.
    pub excerpt: Vec<String>,
}

impl Journal {
    /// The sessions in which one passage has every word, newest first. The last word may be unfinished.
    pub async fn search(&self, query: &str, passage_of: PassageOf) -> Result<Vec<Hit>> {
        let query: String = query.chars().take(MAX_QUERY_CHARS).collect();
        let words = query.split_whitespace().filter(|word| word.contains(char::is_alphanumeric));
        let phrases: Vec<String> =
            words.map(|word| format!("\"{}\"", indexable(word).replace('"', " "))).collect();
        if phrases.is_empty() {
            return Ok(Vec::new());
        }
        self.index(passage_of).await?;

        // Whole words are read only as far as needed, but a prefix costs as much as it has matches.
        let mut found = Vec::new();
        for expression in [phrases.join(" "), phrases.join(" ") + "*"] {
            let mut connection = self.connection.lock().await;
            add_matches(&mut connection, &expression, &mut found).await.map_err(self.failed())?;
        }
        // One may have been deleted meanwhile.
        let sessions = self
            .sessions_among(&found.iter().map(|(id, _)| id.as_str()).collect::<Vec<_>>())
            .await?;
        let hit = |session: SessionInfo| {
            let (_, excerpt) = found.iter().find(|(id, _)| *id == session.id)?;
            let excerpt =
                excerpt.replace(BREAK, "").split_whitespace().collect::<Vec<_>>().join(" ");
            Some(Hit { session, excerpt: excerpt.split(MARKS).map(Into::into).collect() })
        };
        let mut hits: Vec<Hit> = sessions.into_iter().filter_map(hit).collect();
        hits.sort_by_key(|hit| std::cmp::Reverse(hit.session.updated_at));
        Ok(hits)
    }

    pub async fn index(&self, passage_of: PassageOf) -> Result<()> {
        // A session that is running could be behind for ever.
        let behind: Vec<String> =
            sqlx::query_scalar("SELECT id FROM sessions WHERE index_is_behind ORDER BY updated_at")
                .fetch_all(&mut *self.connection.lock().await)
                .await
                .map_err(self.failed())?;
        let mut pace = Pace::start();
        for id in behind {
            while self.index_more(&id, passage_of).await? {
                pace.rest_if_due().await;
            }
            pace.rest_if_due().await;
        }
        Ok(())
    }

    /// Returns whether there may be more.
    async fn index_more(&self, id: &str, passage_of: PassageOf) -> Result<bool> {
        let mut connection = self.connection.lock().await;
        let failed = self.failed();
        let mut transaction = connection.begin_with("BEGIN IMMEDIATE").await.map_err(&failed)?;
        let row =
            sqlx::query_as("SELECT records_indexed, title FROM sessions WHERE id = ?").bind(id);
        let row: Option<(u32, String)> =
            row.fetch_optional(&mut *transaction).await.map_err(&failed)?;
        let Some((indexed, title)) = row else { return Ok(false) };
        let range = indexed as usize..indexed as usize + RECORDS_AT_ONCE;
        // One damaged session must not keep the others from being found.
        let records = self.select_records(&mut transaction, id, range).await.unwrap_or_default();
        let is_behind = records.len() == RECORDS_AT_ONCE;
        let written = async {
            if indexed == 0 {
                index_title(&mut transaction, id, &title).await?;
            }
            for text in records.iter().filter_map(passage_of) {
                add_passage(&mut transaction, id, false, &text).await?;
            }
            sqlx::query(
                "UPDATE sessions SET records_indexed = ?, index_is_behind = ? WHERE id = ?",
            )
            .bind(indexed + records.len() as u32)
            .bind(is_behind)
            .bind(id)
            .execute(&mut *transaction)
            .await?;
            transaction.commit().await
        };
        written.await.map_err(&failed)?;
        Ok(is_behind)
    }
}

/// Adds a session's id and excerpt for each that is new, the latest indexed first.
async fn add_matches(
    connection: &mut SqliteConnection,
    expression: &str,
    found: &mut Vec<(String, String)>,
) -> sqlx::Result<()> {
    let mut before = i64::MAX;
    let mut rows_at_once = 256_u32;
    let mut chosen: Vec<(i64, String)> = Vec::new();
    while found.len() + chosen.len() < MAX_HITS {
        let rows: Vec<(i64, String)> = sqlx::query_as(
            "SELECT passages.id, coalesce(parent_id, sessions.id) FROM passage_text
             CROSS JOIN passages ON passages.id = passage_text.rowid
             CROSS JOIN sessions ON sessions.id = passages.session_id
             WHERE passage_text MATCH ? AND passage_text.rowid < ?
             ORDER BY passage_text.rowid DESC LIMIT ?",
        )
        .bind(expression)
        .bind(before)
        .bind(rows_at_once)
        .fetch_all(&mut *connection)
        .await?;
        let Some((last, _)) = rows.last() else { break };
        (before, rows_at_once) = (*last, rows_at_once * 2);
        let is_last = rows.len() * 2 < rows_at_once as usize;
        for (passage, id) in rows {
            let is_new = found.iter().all(|(other, _)| *other != id)
                && chosen.iter().all(|(_, other)| *other != id);
            if is_new && found.len() + chosen.len() < MAX_HITS {
                chosen.push((passage, id));
            }
        }
        if is_last {
            break;
        }
    }
    let passages: Vec<i64> = chosen.iter().map(|(passage, _)| *passage).collect();
    let (Some(newest), Some(oldest)) = (passages.first(), passages.last()) else { return Ok(()) };
    // The plus sign keeps it to one pass over the index, where a lookup would be made for each row.
    let excerpts: Vec<(i64, String)> = sqlx::query_as(
        "SELECT rowid, snippet(passage_text, 0, char(1), char(2), '…', 14) FROM passage_text
         WHERE passage_text MATCH ? AND rowid BETWEEN ? AND ? AND +rowid IN (SELECT value FROM json_each(?))",
    )
    .bind(expression)
    .bind(oldest)
    .bind(newest)
    .bind(to_json(&passages))
    .fetch_all(connection)
    .await?;
    for (passage, excerpt) in excerpts {
        found.extend(
            chosen.iter().find(|(other, _)| *other == passage).map(|(_, id)| (id.clone(), excerpt)),
        );
    }
    Ok(())
}

pub(crate) async fn index_title(
    connection: &mut SqliteConnection,
    id: &str,
    title: &str,
) -> sqlx::Result<()> {
    let old = sqlx::query("DELETE FROM passages WHERE session_id = ? AND is_title = 1").bind(id);
    old.execute(&mut *connection).await?;
    add_passage(connection, id, true, title).await
}

async fn add_passage(
    connection: &mut SqliteConnection,
    id: &str,
    is_title: bool,
    text: &str,
) -> sqlx::Result<()> {
    sqlx::query(
        "INSERT INTO passages (session_id, is_title) VALUES (?, ?);
         INSERT INTO passage_text (rowid, text) VALUES (last_insert_rowid(), ?)",
    )
    .bind(id)
    .bind(is_title)
    .bind(indexable(text))
    .execute(connection)
    .await?;
    Ok(())
}

/// In scripts that are written without spaces, each character becomes a word of its own.
fn indexable(text: &str) -> String {
    let mut indexable = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' => {
                indexable.extend([BREAK, c, BREAK])
            }
            c if c.is_control() => indexable.push(' '),
            c => indexable.push(c),
        }
    }
    indexable
}
