//! Making a table from a file.

use std::{fs, path::Path};

use reins_formats::sheet::{self, Options, Table};
use reins_tool::{ToolError, off_thread, refuse};

use crate::{
    engine::{Engine, identifier, literal},
    files::{DataFile, Format},
    json,
};

const MAX_MEGABYTES: u64 = 500;
/// Text that looks the same must compare the same: a Mac stores accents apart from their letters,
/// and a web page leaves no-break spaces.
const TIDY: &str = "CREATE TEMP MACRO tidy(text) AS replace(nfc_normalize(text), chr(160), ' ');";

pub(crate) struct Loaded {
    pub rows: u64,
    /// Each with its type.
    pub columns: String,
    pub notes: Vec<String>,
}

/// A copy of the file that DuckDB can read without guessing.
#[derive(Default)]
struct CleanCopy {
    /// Statements to run first. Each line that they print is a note.
    preparation: String,
    select: String,
    /// How many Reins counted, if it did.
    rows: Option<u64>,
    notes: Vec<String>,
}

/// The old table of that name stays unless the whole file loads.
pub(crate) async fn load(
    engine: &Engine,
    file: &DataFile,
    table: &str,
    options: &Options,
) -> Result<Loaded, ToolError> {
    let cannot = |cause: String| ToolError::refused(format!("Cannot load {}. {cause}", file.name));
    let folder = engine.database.parent().unwrap_or(Path::new("."));
    let copy = fs::create_dir_all(folder)
        .and_then(|()| tempfile::Builder::new().prefix("source").tempfile_in(folder));
    let copy = copy.map_err(|error| cannot(format!("{error}.")))?.into_temp_path();
    let source = file.clone();
    let target = copy.to_path_buf();
    let options = options.clone();
    let CleanCopy { preparation, select, rows, mut notes } =
        off_thread(move || clean(&source, &target, &options))
            .await
            .map_err(|error| cannot(error.message))?;

    let name = identifier(table);
    let same_count = rows.map(|rows| format!("SELECT error('DuckDB and Reins count its rows differently') FROM {name} HAVING count(*) <> {rows};"));
    let report = format!(
        "SELECT (SELECT count(*) FROM {name}) || ' ' || string_agg(column_name || ' ' || column_type, ', ') FROM (DESCRIBE {name});"
    );
    let sql = format!(
        ".mode list\n.headers off\n{TIDY}\n{preparation}\nBEGIN; CREATE OR REPLACE TABLE {name} AS {select}; {} COMMIT;\n.print REPORT\n{report}",
        same_count.unwrap_or_default()
    );
    let output = engine
        .load(&copy, &sql)
        .await
        .map_err(|error| cannot(error.message.replace(&*copy.to_string_lossy(), &file.name)))?;
    let mut lines = output.lines();
    let printed = lines.by_ref().take_while(|line| *line != "REPORT");
    notes.extend(printed.filter(|line| !line.is_empty()).map(String::from));
    let report = lines.collect::<Vec<_>>().join(" ");
    let loaded = report.trim().split_once(' ').and_then(|(rows, columns)| {
        Some(Loaded { rows: rows.parse().ok()?, columns: columns.into(), notes })
    });
    loaded.ok_or_else(|| cannot("DuckDB did not say what it had loaded.".into()))
}

fn clean(file: &DataFile, copy: &Path, options: &Options) -> Result<CleanCopy, ToolError> {
    let failed = |error| ToolError::refused(format!("{error}."));
    if file.real.metadata().map_err(failed)?.len() > MAX_MEGABYTES * 1_000_000 {
        refuse!("It is over the limit of {MAX_MEGABYTES} MB.");
    }
    let bytes = fs::read(&file.real).map_err(failed)?;
    let path = literal(&copy.to_string_lossy());
    let table = match file.format {
        Format::Delimited => sheet::read_delimited(&bytes, options),
        Format::Xlsx => reins_documents::sheet_as_text(&bytes, options.sheet.clone()).and_then(
            |(text, notes)| {
                let mut table = sheet::read_sheet(text, options)?;
                table.notes.extend(notes);
                Ok(table)
            },
        ),
        Format::Parquet => {
            fs::write(copy, &bytes).map_err(failed)?;
            return Ok(CleanCopy {
                select: format!("FROM read_parquet({path}, hive_partitioning = false)"),
                ..CleanCopy::default()
            });
        }
        Format::Json => {
            let (records, note) = json::records(&bytes, options.sheet.as_deref())?;
            fs::write(copy, records).map_err(failed)?;
            // Left to itself it judges types by a sample, and takes `01-02-24` for a day in 2001.
            // No text has these formats, so it guesses no date.
            let reading = format!(
                "read_json({path}, sample_size = -1, field_appearance_threshold = 0, dateformat = 'never %Y', timestampformat = 'never %Y', hive_partitioning = false"
            );
            let preparation = format!(
                "SET VARIABLE reading = {};\n{}{}",
                literal(&reading),
                include_str!("json_guesses.sql"),
                include_str!("json.sql")
            );
            return Ok(CleanCopy {
                preparation,
                select: "FROM query(getvariable('typed'))".into(),
                rows: None,
                notes: note.into_iter().collect(),
            });
        }
    };
    let Table { text, separator, columns, rows, notes } = table.map_err(ToolError::refused)?;
    fs::write(copy, text).map_err(failed)?;
    let mut types = Vec::new();
    let mut selected = Vec::new();
    for (at, column) in columns.iter().enumerate() {
        types.push(format!("c{at}: '{}'", column.sql_type));
        selected.push(format!(
            "{}(c{at}) AS {}",
            if column.has_accents { "tidy" } else { "" },
            identifier(&column.name)
        ));
    }
    let select = format!(
        "SELECT {} FROM read_csv({path}, auto_detect = false, header = true, delim = {}, quote = '\"', escape = '\"', columns = {{{}}}, hive_partitioning = false)",
        selected.join(", "),
        literal(&char::from(separator).to_string()),
        types.join(", ")
    );
    Ok(CleanCopy { select, rows: Some(rows), notes, ..CleanCopy::default() })
}
