//! One run for each row of a file.

use reins_journal::{BatchLog, BatchRow, JournalError, RunState};
use reins_routine::views::{counts_view, row_view};
use reins_tool::{Permit, counted};

use crate::{
    Job, Progress, Stage,
    plan::{RowPlan, fingerprint},
    replay::Replay,
};

/// More in a row means that the site has changed, and not that the rows are bad.
const MOST_FAILURES_IN_A_ROW: usize = 3;
/// A tab's process keeps something of every page that it has shown, until the tab is closed.
const ROWS_IN_ONE_TAB: usize = 20;

pub(crate) struct Ended {
    /// The rows that were run this time are done, and none is left to run.
    pub went_well: bool,
    pub is_all_done: bool,
    pub report: String,
}

impl RowPlan {
    pub async fn run(
        &self,
        job: &Job,
        log: &BatchLog,
        stage: &Stage,
        permit: &Permit,
    ) -> Result<Ended, JournalError> {
        if !job.is_dry {
            log.begin(&self.batch, &fingerprint(&job.routine), stage.gate.log().id()).await?;
        }
        let mut rows = self.batch.rows.clone();
        let last = rows.iter().rposition(|row| !row.result.was_begun());
        let mut failures = 0;
        let mut rows_run = 0;
        let mut went_well = true;
        let mut cut_short = None;
        let mut has_sent = false;
        for (index, (row, values)) in rows.iter_mut().zip(&self.values).enumerate() {
            let is_skipped = row.result.was_begun();
            if !is_skipped && cut_short.is_none() {
                stage.browser.end_if_old().await;
                let marked = (!job.is_dry).then_some((log, row.key.as_str()));
                let mut replay = Replay::new(job, stage, permit, values.clone(), marked);
                replay.run().await?;
                if !job.is_dry {
                    log.set(&row.key, &replay.result).await?;
                }
                rows_run += 1;
                has_sent |= replay.result.was_begun();
                went_well &= replay.went_well();
                failures = if replay.went_well() { 0 } else { failures + 1 };
                let line = row.line;
                let is_last = Some(index) == last;
                cut_short = if replay.was_refused || permit.stop.is_cancelled() {
                    Some(format!("It stopped at line {line}."))
                } else if replay.is_signed_out && !is_last && !replay.result.was_begun() {
                    Some(format!("It stopped at line {line}, since the site asks for a sign-in."))
                } else if is_last {
                    None
                } else if replay.result.state == RunState::Unknown {
                    Some(format!("It stopped at line {line}, since that row's outcome is unknown."))
                } else if job.wind_down.is_cancelled() {
                    Some(format!("It paused after line {line}."))
                } else if failures == MOST_FAILURES_IN_A_ROW {
                    Some(format!(
                        "It stopped at line {line}, since {failures} rows in turn did not finish."
                    ))
                } else {
                    (stage.gate.is_interrupted())
                        .then(|| format!("It paused after line {line}, since a message was sent."))
                };
                let is_over = is_last || cut_short.is_some();
                if !is_over || replay.closes_tabs() {
                    replay.clear_up(is_over || rows_run % ROWS_IN_ONE_TAB == 0).await?;
                }
                if !is_over {
                    replay.rest().await;
                }
                row.result = replay.result;
            } else if !is_skipped {
                continue;
            }
            (job.observer)(Progress::Row {
                row: row_view(row),
                is_skipped,
                number: index + 1,
                of: self.values.len(),
            });
        }
        let counts = counts_view(rows.iter().map(|row| (row.result.state, 1)), false);
        (job.observer)(Progress::Rows(counts));
        went_well &= cut_short.is_none();
        Ok(match job.is_dry {
            true => {
                let how = if went_well { "each got" } else { "not each got" };
                let sent = if has_sent { "Some sent something" } else { "Nothing was sent" };
                let report = format!(
                    "A dry run of {}: {how} as far as its first change. {sent}.",
                    counted(rows_run, "row")
                );
                Ended { went_well, is_all_done: went_well, report }
            }
            false => Ended {
                went_well,
                is_all_done: counts.done == counts.total,
                report: report(&rows, cut_short),
            },
        })
    }
}

fn report(rows: &[BatchRow], cut_short: Option<String>) -> String {
    const MOST_NAMED: usize = 10;
    let count = |state| rows.iter().filter(|row| row.result.state == state).count();
    let mut sentences =
        vec![format!("{} of {} done.", count(RunState::Done), counted(rows.len(), "row"))];
    for (state, words) in [
        (RunState::Unknown, "Outcome unknown, so check on the site"),
        (RunState::Partial, "Partly done"),
        (RunState::Stopped, "Stopped before any change"),
    ] {
        let lines: Vec<String> = rows
            .iter()
            .filter(|row| row.result.state == state)
            .take(MOST_NAMED)
            .map(|row| row.line.to_string())
            .collect();
        let more = if count(state) > MOST_NAMED { " and more" } else { "" };
        sentences.extend((!lines.is_empty()).then(|| {
            format!(
                "{words}: line{} {}{more}.",
                if lines.len() == 1 { "" } else { "s" },
                lines.join(", ")
            )
        }));
    }
    sentences.extend(
        cut_short.map(|why| format!("{why} {} not run.", counted(count(RunState::Waiting), "row"))),
    );
    sentences.join(" ")
}
