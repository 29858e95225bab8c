//! What a run came to, and what follows for its schedule. A run that was killed is judged by the same rules.

use reins_host::{Result, redact};
use reins_journal::{Occurrence, OccurrenceReport, OccurrenceState, RunState, ScheduleChange};
use reins_session::Launch;
use std::sync::Arc;

use super::stored::Schedule;
use crate::Supervisor;

const MOST_FAILURES: u32 = 3;
/// Of a routine's runs that went well. The history keeps what each came to.
const SESSIONS_KEPT: usize = 100;
const LOOK_FIRST: &str = "Look on the site, and then resume the schedule.";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cut {
    /// Stop, take-back, or the end of the approval.
    User,
    /// Reins quit, or was killed.
    Quitting,
    /// Between two rows.
    WindingDown,
}

pub(super) struct Conclusion {
    pub state: OccurrenceState,
    pub summary: String,
    pub files: Vec<String>,
    pub rows: Vec<(RunState, u32)>,
    pub drifted: bool,
    /// What the user must hear of even if the run went well.
    pub doubt: Option<String>,
}

impl Conclusion {
    pub fn new(state: OccurrenceState, summary: impl ToString) -> Self {
        Self {
            state,
            summary: summary.to_string(),
            files: Vec::new(),
            rows: Vec::new(),
            drifted: false,
            doubt: None,
        }
    }

    pub fn failed(cause: impl ToString) -> Self {
        Self::new(OccurrenceState::Failed, cause)
    }
}

impl Supervisor {
    /// By what the journal has of it, and for a file, by how its `rows` stand.
    pub(super) async fn judge_routine(
        &self,
        occurrence: u32,
        routine: &str,
        rows: &[(RunState, u32)],
        cut: Option<Cut>,
        words: String,
    ) -> Result<Conclusion> {
        use OccurrenceState::*;
        let journal = &self.services.journal;
        let Occurrence { file, run, report, .. } = journal.occurrence(occurrence).await?;
        let count = |wanted: &[RunState]| -> u32 {
            rows.iter().filter(|(state, _)| wanted.contains(state)).map(|(_, count)| count).sum()
        };
        let run = run.unwrap_or_default();
        let state = match (file.is_some(), cut) {
            (true, _) if journal.unknown_rows(routine).await? > report.unknown_before => Unknown,
            // An unknown row from before has been told of, and a second pause would never end.
            (true, _)
                if !rows.is_empty()
                    && count(&[RunState::Waiting, RunState::Stopped, RunState::Partial]) == 0 =>
            {
                Done
            }
            (true, Some(Cut::User)) => Stopped,
            (true, Some(Cut::WindingDown)) if count(&[RunState::Waiting]) == 0 => Failed,
            (true, Some(_)) => Waiting,
            (true, None) => Failed,
            (false, _) if run.state == RunState::Done => Done,
            (false, _) if matches!(run.state, RunState::Running | RunState::Unknown) => Unknown,
            (false, Some(Cut::User)) => Stopped,
            (false, Some(Cut::Quitting)) if !run.was_begun() => Waiting,
            (false, _) => Failed,
        };
        Ok(Conclusion { drifted: run.drifted, ..Conclusion::new(state, words) })
    }

    pub(super) async fn unknown_change_in(&self, session: &str) -> Result<Option<Conclusion>> {
        let journal = &self.services.journal;
        let all = [vec![journal.stored(session).await?], journal.subagents(session).await?];
        let mut digests = all.into_iter().flatten().map(|stored| stored.digest);
        let change =
            digests.find_map(|digest| digest.unknown.into_iter().chain(digest.under_way).next());
        let summary = change.map(|change| format!("This may or may not have been done: {change}."));
        Ok(summary.map(|summary| Conclusion::new(OccurrenceState::Unknown, summary)))
    }

    /// For an occurrence that is marked as running while no process runs it.
    pub(super) async fn recover(
        self: &Arc<Self>,
        schedule: &Schedule,
        occurrence: &Occurrence,
    ) -> Result<()> {
        const ENDED: &str = "Reins ended in the middle of this run.";
        let conclusion = match (schedule.terms.routine_name(), &occurrence.session) {
            (Some(routine), session) => {
                // The schedule says what is left to do, so the session must not offer it as well.
                if let Some(id) = session
                    && let Ok(session) = self.open(Launch::default(), id).await
                {
                    let given_up =
                        session.give_up("The schedule's history says what became of it.").await;
                    self.close(&session).await;
                    given_up?;
                }
                let is_done =
                    occurrence.run.as_ref().is_some_and(|run| run.state == RunState::Done);
                let words = if is_done {
                    format!("The routine “{routine}” did its steps.")
                } else {
                    ENDED.into()
                };
                self.judge_routine(occurrence.id, routine, &[], Some(Cut::Quitting), words).await?
            }
            (None, Some(session)) => {
                self.unknown_change_in(session).await?.unwrap_or(Conclusion::failed(ENDED))
            }
            (None, None) => Conclusion::new(OccurrenceState::Waiting, ENDED),
        };
        self.conclude(occurrence.id, conclusion).await
    }

    pub(super) async fn conclude(&self, id: u32, conclusion: Conclusion) -> Result<()> {
        use OccurrenceState::*;
        let journal = &self.services.journal;
        let Conclusion { state, summary, files, rows, drifted, doubt } = conclusion;
        let before = journal.occurrence(id).await?;
        let failures = self.load_schedule(before.schedule).await?.stored.failures + 1;
        let is_file = before.file.is_some();
        let summary = redact::tokens(summary.trim());
        let pause = match state {
            Unknown => Some(format!("The outcome of a run is unknown. {LOOK_FIRST}")),
            Failed if failures >= MOST_FAILURES => {
                Some(format!("{failures} runs in turn have failed."))
            }
            Stopped if is_file => Some("You stopped it in the middle of a file.".into()),
            _ => None,
        };
        let headline = summary.lines().next().unwrap_or_default();
        let alert = match (&pause, state) {
            (Some(why), _) => Some(format!("It is paused. {why} {headline}")),
            (None, Failed) => Some(format!("A run failed. {headline}")),
            (None, Refused) => {
                Some(format!("A file was not run, and is left as it is. {headline}"))
            }
            _ => doubt,
        };
        let changes = [
            pause.as_deref().map(ScheduleChange::Pause),
            alert.as_deref().map(|text| ScheduleChange::Alert(Some(text))),
            (state == Done).then_some(ScheduleChange::Failures(0)),
            (state == Failed).then_some(ScheduleChange::Failures(failures)),
        ];
        let changes: Vec<_> = changes.into_iter().flatten().collect();
        let report = OccurrenceReport { files, rows, drifted, ..before.report };
        let ended = Occurrence { state, summary, report, ..before };
        journal.update_occurrence(&ended, Running, &changes).await?;
        self.signal_schedules()?;
        self.prune_sessions(ended.schedule, SESSIONS_KEPT).await
    }
}
