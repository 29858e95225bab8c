//! One run of DuckDB.

use std::{
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use reins_host::{Supervised, Tail, process::tree_memory};
use reins_tool::{ToolError, shorten};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

const QUERY_TIME: Duration = Duration::from_secs(30);
const LOAD_TIME: Duration = Duration::from_secs(300);
const MAX_SQL_BYTES: usize = 50_000;
const MAX_OUTPUT_MB: u64 = 16;
/// DuckDB's own limit of 1 GB leaves out some of what a query allocates.
const MAX_PROCESS_MB: u64 = 2000;
/// No value is likely to be this, and an empty field could be an empty text.
const NULL: &str = "\u{1}null\u{1}";

pub(crate) struct Engine {
    pub program: PathBuf,
    pub database: PathBuf,
}

#[derive(Debug, Default)]
pub(crate) struct Rows {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Option<String>>>,
}

pub(crate) fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

pub(crate) fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// A model's SQL as a table. Inside a string it can hold no shell command and no second statement,
/// and `query` takes nothing but one `SELECT`.
pub(crate) fn as_table(sql: &str) -> Result<String, ToolError> {
    match sql.len() <= MAX_SQL_BYTES
        && !sql.contains(|c: char| c.is_control() && !c.is_whitespace())
    {
        true => Ok(format!("query({})", literal(sql))),
        false => Err(ToolError::refused("The SQL is over 50 KB, or holds a control character.")),
    }
}

impl Engine {
    /// At most `limit` rows of `source`, which can neither read a file nor change anything.
    pub async fn select(&self, source: &str, limit: usize) -> Result<Rows, ToolError> {
        // The last column keeps a row of one empty text from being an empty line.
        let script = format!(
            "SET memory_limit = '1GB'; SET temp_directory = '';\n.safe_mode\nSELECT *, 0 FROM {source} LIMIT {limit};\n"
        );
        let output = self.run(&script, self.database.is_file(), QUERY_TIME).await?;
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(&output[..]);
        let cells = |record: csv::ByteRecord| {
            let cells = record
                .iter()
                .take(record.len() - 1)
                .map(|cell| String::from_utf8_lossy(cell).into_owned());
            cells.map(|cell| (cell != NULL).then_some(cell)).collect::<Vec<_>>()
        };
        let rows: Result<Vec<_>, _> =
            reader.byte_records().map(|record| record.map(cells)).collect();
        let mut rows = rows
            .map_err(|error| {
                ToolError::failed(format!("DuckDB's answer could not be read: {error}."))
            })?
            .into_iter();
        Ok(Rows {
            columns: rows.next().into_iter().flatten().flatten().collect(),
            rows: rows.collect(),
        })
    }

    /// Runs Reins's own SQL, which can read `file` and no other.
    pub async fn load(&self, file: &Path, sql: &str) -> Result<String, ToolError> {
        let script = format!(
            "SET memory_limit = '1GB'; ATTACH {} AS data; USE data; SET allowed_paths = [{}]; SET enable_external_access = false;\n{sql}\n",
            literal(&self.database.to_string_lossy()),
            literal(&file.to_string_lossy())
        );
        Ok(String::from_utf8_lossy(&self.run(&script, false, LOAD_TIME).await?).into())
    }

    async fn run(
        &self,
        script: &str,
        opens_database: bool,
        limit: Duration,
    ) -> Result<Vec<u8>, ToolError> {
        let child = Supervised::spawn_with(&self.program, |command| {
            command.args(["-no-init", "-batch", "-bail", "-csv", "-nullvalue", NULL]);
            if opens_database {
                command.arg("-readonly").arg(&self.database);
            }
            command.envs(self.database.parent().map(|folder| ("HOME", folder)));
            command.current_dir(
                self.database.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new(".")),
            );
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        });
        let mut child = child.map_err(|error| {
            ToolError::refused(format!(
                "DuckDB could not be started: {error}. The user can install it with /setup duckdb."
            ))
        })?;
        let (input, output) = child
            .take_stdin()
            .zip(child.take_stdout())
            .ok_or_else(|| ToolError::refused("DuckDB's pipes could not be opened."))?;
        let id = child.id();
        let said = Tail::default();
        let errors = child.take_stderr();
        let mut answer = Vec::new();
        let finished = async {
            let write = async { drop({ input }.write_all(script.as_bytes()).await) };
            let read = async {
                let read = output.take(MAX_OUTPUT_MB << 20).read_to_end(&mut answer).await;
                read.ok().filter(|bytes| (*bytes as u64) < MAX_OUTPUT_MB << 20).ok_or(())
            };
            tokio::try_join!(async { Ok(tokio::join!(write, said.clone().follow(errors))) }, read)
                .map_err(|()| format!("The answer is over {MAX_OUTPUT_MB} MB. Select less."))?;
            child.exited().await.filter(|exit| exit.success()).ok_or_else(|| complaint(&said))
        };
        let failure = tokio::select! {
            result = finished => result.err(),
            () = tokio::time::sleep(limit) => Some(format!("DuckDB was stopped after {} s. Ask for less, or aggregate earlier.", limit.as_secs())),
            () = outgrown(id) => Some("DuckDB was stopped for using too much memory. Ask for less, or aggregate earlier.".into()),
        };
        failure.map_or(Ok(answer), |cause| Err(ToolError::failed(cause)))
    }
}

fn complaint(said: &Tail) -> String {
    const NOISE: [&str; 6] = ["hint:", "LINE ", "^", "* ", "Possible solutions", "See also"];
    let lines = said.last_lines(40);
    let lines = lines
        .split(" | ")
        .filter(|line| !line.is_empty() && !NOISE.iter().any(|noise| line.starts_with(noise)));
    match lines.collect::<Vec<_>>().join(" ") {
        text if text.is_empty() => "DuckDB ended without an answer.".into(),
        text if text.contains("Expected a single SELECT") => "Only one SELECT statement can run. Tables come from duckdb_load, and cannot be changed.".into(),
        // DuckDB's own advice for these is a setting, which a query cannot change.
        text if text.contains("Deprecated lambda arrow") => "Write a lambda as `lambda x: x + 1`, and not with an arrow.".into(),
        text if text.contains("maximum_object_size") => "One of its records is over the limit of 16 MB.".into(),
        text if text.contains("Maximum line size") => "One of its rows is over the limit of 2 MB.".into(),
        text => shorten(&text, 800),
    }
}

async fn outgrown(id: Option<u32>) {
    loop {
        tokio::time::sleep(Duration::from_millis(500)).await;
        if tokio::task::spawn_blocking(move || id.map(tree_memory)).await.ok().flatten()
            > Some(MAX_PROCESS_MB << 20)
        {
            return;
        }
    }
}
