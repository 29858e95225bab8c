//! Which rows of a file are still to be run. A row is known by its values, so it is not run twice
//! however the file is renamed, sorted, added to or saved again.

use std::{
    collections::{HashMap, HashSet},
    path::PathBuf,
};

use reins_journal::{Batch, BatchRow, Journal, PastRow, RunResult, RunState};
use reins_protocol::{EarlierRows, NamedValue, RowsPreview};
use reins_routine::{
    Result, Routine, Store,
    store::read_bounded,
    values::{Values, value_of},
};
use reins_tool::{counted, off_thread};
use sha2::{Digest, Sha256};

use crate::{
    identity,
    rows::{self, Table},
};

const ROWS_PREVIEWED: usize = 5;

/// Which rows to run.
#[derive(Default)]
pub struct Rows {
    pub file: PathBuf,
    pub earlier: Option<EarlierRows>,
    /// By their lines.
    pub redo: Vec<u32>,
    /// A cell may be empty though the recording filled its field.
    pub allows_empty: bool,
    /// Nobody has said that this file is one that was run before.
    pub may_be_new: bool,
    /// The given values, by name, that differ from run to run and so tell no row from another.
    pub passing: Vec<String>,
}

/// Where routines and their earlier rows are kept.
#[derive(Clone, Copy)]
pub struct Archive<'a> {
    pub store: &'a Store,
    pub journal: &'a Journal,
}

/// A file's rows, each with how it stands. Those that have not been begun are to be run.
pub(crate) struct RowPlan {
    pub batch: Batch,
    /// Of each row, secret ones too.
    pub values: Vec<Values>,
    pub notes: Vec<String>,
    /// The lines of begun rows that may in truth be new: their secrets cannot be compared, or
    /// another file had them only in another form.
    pub doubtful: Vec<u32>,
    /// The routine's earlier batches, the latest first.
    earlier: Vec<Batch>,
}

fn hash(value: impl serde::Serialize) -> String {
    format!("{:x}", Sha256::digest(serde_json::json!(value).to_string()))
}

/// The same for a routine that does the same, whatever it and its parameters are called.
pub(crate) fn fingerprint(routine: &Routine) -> String {
    let place = |name: &str| routine.parameters.iter().position(|own| own.name == name);
    let acts =
        routine.steps.iter().map(|step| step.filled(|name| Some(place(name)?.to_string())).act);
    hash(acts.collect::<Vec<_>>())
}

/// For each row, the earlier one that it is. Equal values are paired before any that are only alike.
fn recognise<'a>(rows: &[Values], given: &Values, past: &'a [PastRow]) -> Vec<Option<&'a PastRow>> {
    let shown = |cells: &Values| -> Values {
        cells.iter().filter(|(_, value)| value != reins_host::redact::MASK).cloned().collect()
    };
    let mut alike: HashMap<Vec<String>, Vec<(Values, &PastRow)>> = HashMap::new();
    for past in past {
        // Where the values that went with it are no longer known, they may have been these.
        let mut values = shown(&past.row.cells);
        let given = past.given.as_ref().unwrap_or(given).iter();
        values.extend(given.filter(|(name, _)| value_of(&past.row.cells, name).is_none()).cloned());
        alike.entry(identity::likeness(&values)).or_default().push((values, past));
    }
    alike.values_mut().for_each(|rows| rows.sort_by_key(|(_, past)| !past.row.result.was_begun()));
    let mut found = vec![None; rows.len()];
    for is_it in [identity::are_equal, identity::are_same] {
        for (row, found) in rows.iter().zip(&mut found).filter(|(_, found)| found.is_none()) {
            let values = [row.clone(), given.clone()].concat();
            let Some(candidates) = alike.get_mut(&identity::likeness(&values)) else { continue };
            let at = candidates.iter().position(|(other, _)| is_it(&values, other));
            *found = at.map(|at| candidates.remove(at).1);
        }
    }
    found
}

impl RowPlan {
    /// With every result that the rows have had before.
    pub async fn read(
        name: &str,
        routine: &Routine,
        given: &Values,
        rows: &Rows,
        Archive { store, journal }: Archive<'_>,
    ) -> Result<Self> {
        let source = std::path::absolute(&rows.file).unwrap_or(rows.file.clone());
        let path = source.clone();
        let own = routine.clone();
        let own_given = given.clone();
        let Rows { allows_empty, ref passing, .. } = *rows;
        let table = off_thread(move || {
            let bytes = read_bounded(&path, rows::MAX_BYTES)
                .map_err(|error| format!("It cannot be read: {error}."));
            Ok(bytes.and_then(|bytes| {
                rows::read(&path.to_string_lossy(), &bytes, &own, &own_given, allows_empty)
            }))
        });
        let table = table.await.map_err(|error| error.message).flatten();
        let Table { rows, mut notes } = table
            .map_err(|cause| format!("Cannot use the rows of {}. {cause}", source.display()))?;
        let complete = routine.completer();
        let values = rows
            .iter()
            .map(|(_, cells)| complete(&[cells.clone(), given.clone()].concat()))
            .collect::<Result<_>>()?;

        let has_column = |name: &String| rows[0].1.iter().any(|(own, _)| own == name);
        let mut given = routine.without_secrets(given);
        given.retain(|(name, _)| !has_column(name) && !passing.contains(name));
        let cells: Vec<Values> =
            rows.iter().map(|(_, cells)| routine.without_secrets(cells)).collect();
        let mut seen = HashSet::new();
        let repeated = cells.iter().position(|cells| !seen.insert(cells));
        notes.extend(
            repeated.map(|index| {
                format!("Line {} repeats an earlier row. Each is run.", rows[index].0)
            }),
        );

        let past = journal.past_rows(name, &fingerprint(routine)).await;
        let mut past = past.map_err(|error| error.to_string())?;
        let mut keys: HashSet<String> = past.iter().map(|past| past.row.key.clone()).collect();
        // Rows whose steps are not known, under a name that no routine has, may be this one's.
        let mut is_renamed = HashMap::new();
        past.retain(|past| {
            let name_is_gone = || !store.has(&past.routine);
            past.routine == name
                || past.row.result.was_begun()
                    && (past.has_known_steps
                        || *is_renamed.entry(past.routine.clone()).or_insert_with(name_is_gone))
        });
        // A routine that was renamed has taken its rows over, and its own copies are the later.
        past.sort_by_key(|past| past.routine != name);
        let mut kept = HashSet::new();
        past.retain(|past| kept.insert(past.row.key.clone()));
        let known = recognise(&cells, &given, &past);
        let source = source.to_string_lossy().into_owned();
        let is_doubtful = |((_, all), known): &(&(u32, Values), &Option<&PastRow>)| {
            known.filter(|past| past.row.result.was_begun()).is_some_and(|past| {
                routine.without_secrets(all).len() < all.len()
                    || past.source != source && !identity::are_equal(all, &past.row.cells)
            })
        };
        let doubtful =
            rows.iter().zip(&known).filter(is_doubtful).map(|((line, _), _)| *line).collect();
        let mut counts: HashMap<String, usize> = HashMap::new();
        let mut new_key = |cells: &Values| loop {
            let hash = hash([cells, &given]);
            let count = counts.entry(hash.clone()).or_default();
            *count += 1;
            if keys.insert(format!("{hash}-{count}")) {
                break format!("{hash}-{count}");
            }
        };
        let mut taken = HashSet::new();
        let row = |(((line, all), cells), known): ((&(u32, Values), &Values), Option<&PastRow>)| {
            BatchRow {
                line: *line,
                cells: routine.masked(all),
                result: (known.map(|past| past.row.result.clone()))
                    .filter(RunResult::was_begun)
                    .unwrap_or_default(),
                key: (known.map(|past| past.row.key.clone()))
                    .filter(|key| taken.insert(key.clone()))
                    .unwrap_or_else(|| new_key(cells)),
            }
        };
        let rows = rows.iter().zip(&cells).zip(known).map(row).collect();
        let batch = Batch { source, given, rows };
        let earlier = journal.batches(name).await.map_err(|error| error.to_string())?;
        notes.extend(earlier.iter().filter_map(|other| left_in(other, &batch)));
        Ok(Self { batch, values, notes, doubtful, earlier })
    }

    pub fn begun(&self) -> usize {
        self.batch.rows.iter().filter(|row| row.result.was_begun()).count()
    }

    pub fn has_been_run(&self) -> bool {
        self.begun() > 0 || self.earlier.iter().any(|batch| batch.source == self.batch.source)
    }

    pub fn waiting(&self) -> impl Iterator<Item = (&BatchRow, &Values)> {
        self.batch.rows.iter().zip(&self.values).filter(|(row, _)| !row.result.was_begun())
    }

    pub fn preview(&self) -> RowsPreview {
        let first = self.batch.rows.iter().take(ROWS_PREVIEWED);
        RowsPreview {
            rows: self.values.len() as u32,
            earlier: self.begun() as u32,
            first: first.map(|row| NamedValue::all(&row.cells)).collect(),
            notes: self.notes.clone(),
        }
    }

    /// The user took these lines from the file's results, and it may have been sorted since.
    pub fn check_lines(&self, lines: &[u32]) -> Result<()> {
        let shown = self.earlier.iter().find(|batch| batch.source == self.batch.source);
        let has_moved = |old: &BatchRow| {
            !self.batch.rows.iter().any(|row| (row.line, &row.key) == (old.line, &old.key))
        };
        let mut shown = shown.iter().flat_map(|batch| &batch.rows);
        match shown.find(|old| lines.contains(&old.line) && has_moved(old)) {
            Some(old) => Err(format!(
                "The file has changed, and line {} is no longer the row that was run. Resume first, and then choose the row from the new results.",
                old.line
            )),
            None => Ok(()),
        }
    }

    /// A spreadsheet has more ways to write a number than `identity` knows.
    fn line_that_may_be_done(&self) -> Option<u32> {
        let Batch { source, given, rows } = &self.batch;
        let before = self.earlier.iter().find(|it| it.source == *source && it.given == *given)?;
        let keys: HashSet<&String> = rows.iter().map(|row| &row.key).collect();
        let was_sent =
            |row: &&BatchRow| matches!(row.result.state, RunState::Done | RunState::Unknown);
        let gone = before.rows.iter().filter(was_sent).filter(|row| !keys.contains(&row.key));
        let gone: HashMap<u32, &Values> = gone.map(|row| (row.line, &row.cells)).collect();
        let mut waiting = self.waiting().map(|(row, _)| row);
        let may_be_done = |row: &&BatchRow| {
            gone.get(&row.line).is_some_and(|old| identity::may_be_same(old, &row.cells))
        };
        waiting.find(may_be_done).map(|row| row.line)
    }

    /// Other given values make other rows, which only a person who is there can mean.
    pub fn check_given_are_unchanged(&self) -> Result<()> {
        let Batch { source, given, .. } = &self.batch;
        let before = self.earlier.iter().filter(|it| it.source == *source && it.given != *given);
        let begun = before.flat_map(|it| &it.rows).filter(|row| row.result.was_begun());
        let begun: HashSet<&Values> = begun.map(|row| &row.cells).collect();
        match self.waiting().find(|(row, _)| begun.contains(&row.cells)) {
            Some((row, _)) => Err(format!(
                "Line {} was run before the schedule's values changed, and would be sent again. Save the rows that should run under a new name.",
                row.line
            )),
            None => Ok(()),
        }
    }

    /// Refuses to resume where a row that was run could be taken for one that was not.
    pub fn check_resumable(&self) -> Result<()> {
        const ADVICE: &str = "so Reins cannot tell which rows were run. Take those out of the file, and run the rest afresh (--again).";
        let mut first_alike: HashMap<&Values, (&BatchRow, &Values)> = HashMap::new();
        for (row, values) in self.batch.rows.iter().zip(&self.values) {
            let (first, its_values) = *first_alike.entry(&row.cells).or_insert((row, values));
            if its_values != values && first.result.was_begun() != row.result.was_begun() {
                return Err(format!(
                    "Lines {} and {} differ only in secret values, which are not kept, {ADVICE}",
                    first.line, row.line
                ));
            }
        }
        if let Some(line) = self.line_that_may_be_done() {
            return Err(format!(
                "Line {line} was run, and now differs only in how it has some number or date, {ADVICE}"
            ));
        }
        let names = |batch: &Batch, row: &BatchRow| {
            let mut names: Vec<String> =
                row.cells.iter().chain(&batch.given).map(|(name, _)| name.clone()).collect();
            names.sort();
            names
        };
        let then = self.earlier.first().and_then(|batch| {
            Some(names(batch, batch.rows.iter().find(|row| row.result.was_begun())?))
        });
        match (then, self.batch.rows.first().map(|row| names(&self.batch, row))) {
            (Some(then), Some(now)) if then.len() != now.len() && self.begun() == 0 => {
                Err(format!(
                    "The rows were run with the columns “{}” and now have “{}”, {ADVICE}",
                    then.join(", "),
                    now.join(", ")
                ))
            }
            _ => Ok(()),
        }
    }

    /// Repeating a row is always the user's own choice.
    pub fn choose(&mut self, earlier: Option<EarlierRows>, redo: &[u32]) -> Result<()> {
        if let Some(line) =
            redo.iter().find(|line| self.batch.rows.iter().all(|row| row.line != **line))
        {
            return Err(format!("No row starts at line {line}."));
        } else if earlier.is_none() && redo.is_empty() && self.begun() > 0 {
            return Err(format!(
                "This routine has already begun {} of these {}. Resume to skip them (--resume), or run them all again (--again).",
                self.begun(),
                counted(self.values.len(), "row")
            ));
        }
        for row in &mut self.batch.rows {
            if earlier == Some(EarlierRows::Repeat) || redo.contains(&row.line) {
                row.result = RunResult::default();
            }
        }
        Ok(())
    }
}

/// A note on the rows of another file that are not done, and that `batch` does not have.
fn left_in(other: &Batch, batch: &Batch) -> Option<String> {
    let keys: HashSet<&String> = batch.rows.iter().map(|row| &row.key).collect();
    let is_left = |row: &&BatchRow| row.result.state != RunState::Done && !keys.contains(&row.key);
    let left = other.rows.iter().filter(is_left).count();
    (left > 0 && other.source != batch.source && !other.source.is_empty())
        .then(|| format!("{} still has {} not done.", other.source, counted(left, "row")))
}
