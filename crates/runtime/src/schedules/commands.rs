//! What the user does with a schedule that exists.

use std::fs;

use reins_host::{Error, Result, bail};
use reins_journal::{
    NewOccurrence, Occurrence, OccurrenceState, RunResult, RunState, ScheduleChange,
};
use reins_replay::Job;
use reins_session::{Launch, Permissions};

use super::stored::{OFF_FILE, Schedule, cannot_write, now};
use crate::Supervisor;

impl Supervisor {
    pub(super) async fn change_schedule(&self, id: u32, change: ScheduleChange<'_>) -> Result<()> {
        self.services.journal.change_schedule(id, &[change]).await?;
        self.signal_schedules()
    }

    pub async fn pause_schedule(&self, id: u32) -> Result<()> {
        self.change_schedule(id, ScheduleChange::Pause("You paused it.")).await
    }

    /// The times that came meanwhile are skipped. A file that the pause cut short is finished.
    pub async fn resume_schedule(&self, id: u32) -> Result<()> {
        let schedule = self.load_schedule(id).await?;
        if let Some(why) = &schedule.stored.lapse {
            bail!("{why} Approve the schedule again, in the app or with `reins schedule approve`.");
        } else if schedule.stored.pause.is_some() {
            self.settle_times(&schedule, Some("Skipped, since the schedule was paused.")).await?;
            if let Some(file) = self.file_cut_short(&schedule).await? {
                self.requeue(file).await?;
            }
        }
        let changes = [ScheduleChange::Resume, ScheduleChange::Alert(None)];
        self.services.journal.change_schedule(id, &changes).await?;
        self.signal_schedules()
    }

    pub(super) async fn file_cut_short(&self, schedule: &Schedule) -> Result<Option<Occurrence>> {
        use OccurrenceState::*;
        let journal = &self.services.journal;
        let most = if schedule.terms.folder().is_some() { u32::MAX } else { 0 };
        let mut latest = journal.occurrences(schedule.stored.id, None, most).await?.into_iter();
        Ok(latest.find(|it| !matches!(it.state, Waiting | Skipped)).filter(can_retry))
    }

    async fn requeue(&self, occurrence: Occurrence) -> Result<()> {
        let was = occurrence.state;
        let again = Occurrence { state: OccurrenceState::Waiting, ..occurrence };
        Ok(self
            .services
            .journal
            .update_occurrence(&again, was, &[ScheduleChange::Alert(None)])
            .await?)
    }

    pub async fn revoke_schedule(&self, id: u32) -> Result<()> {
        let terms = &self.load_schedule(id).await?.stored.terms;
        self.change_schedule(id, ScheduleChange::Lapse { terms, why: "You revoked its approval." })
            .await
    }

    pub async fn dismiss_schedule_alert(&self, id: u32) -> Result<()> {
        self.change_schedule(id, ScheduleChange::Alert(None)).await
    }

    /// With the sessions of its routine's runs that went well.
    pub async fn remove_schedule(&self, id: u32) -> Result<()> {
        self.revoke_schedule(id).await?;
        self.prune_sessions(id, 0).await?;
        self.services.journal.delete_schedule(id).await?;
        self.list_watched_folders(None).await?;
        self.signal_schedules()
    }

    pub(super) async fn prune_sessions(&self, schedule: u32, kept: usize) -> Result<()> {
        let journal = &self.services.journal;
        let sessions = journal.scheduled_sessions().await?.into_iter();
        for (id, ..) in
            sessions.filter(|(_, own, went_well)| *own == schedule && *went_well).skip(kept)
        {
            // One that somebody is looking at stays.
            if !journal.is_held(&id) {
                journal.delete_session(&id).await?;
            }
        }
        Ok(())
    }

    pub fn schedules_are_on(&self) -> bool {
        !self.schedule_file(OFF_FILE).exists()
    }

    /// For all schedules, in every process.
    pub fn switch_schedules(&self, on: bool) -> Result<()> {
        let file = self.schedule_file(OFF_FILE);
        let switched = match on {
            true if self.schedules_are_on() => Ok(()),
            true => fs::remove_file(&file),
            false => fs::write(&file, ""),
        };
        switched.map_err(|error| cannot_write(&file, error))?;
        self.signal_schedules()
    }

    fn check_can_run(&self, schedule: &Schedule) -> Result<()> {
        self.services.hold.check()?;
        if !self.schedules_are_on() {
            bail!("Schedules are switched off. Switch them on first.");
        }
        match schedule.stored.lapse.as_ref().or(schedule.stored.pause.as_ref()) {
            Some(why) => bail!("The schedule does not run just now. {why}"),
            None => Ok(()),
        }
    }

    pub async fn run_schedule_now(&self, id: u32) -> Result<()> {
        let schedule = self.load_schedule(id).await?;
        self.check_can_run(&schedule)?;
        let journal = &self.services.journal;
        if schedule.terms.folder().is_some() {
            bail!("This schedule runs when a file arrives in its folder.");
        } else if journal.open_occurrences().await?.iter().any(|open| open.schedule == id) {
            bail!("This schedule is running already, or is about to.");
        }
        let asked = NewOccurrence { key: None, at: now(), until: now(), file: None, skipped: None };
        journal.add_occurrences(id, &[asked], None).await?;
        self.signal_schedules()
    }

    /// Runs the rows of its file that have not been begun.
    pub async fn retry_occurrence(&self, id: u32) -> Result<()> {
        let journal = &self.services.journal;
        let occurrence = journal.occurrence(id).await?;
        self.check_can_run(&self.load_schedule(occurrence.schedule).await?)?;
        if !can_retry(&occurrence) {
            bail!("No row of that file is left to run.");
        }
        self.requeue(occurrence).await?;
        self.signal_schedules()
    }

    /// The run that drifted, for a user who is there to answer its card and to see where it stops.
    pub async fn job_for_repair(&self, id: u32) -> Result<(Job, Permissions)> {
        self.services.hold.check()?;
        const NOTHING: &str =
            "That run has nothing to repair, or had changed something that would be repeated.";
        let journal = &self.services.journal;
        let occurrence = Some(journal.occurrence(id).await?).filter(can_repair).ok_or(NOTHING)?;
        let terms = self.load_schedule(occurrence.schedule).await?.terms;
        let name = terms.routine_name().ok_or(NOTHING)?;
        let routine = self.routine(name)?;
        let mut values = routine.match_names(&terms.values_at(occurrence.at)?)?;
        let batches = journal.batches(name).await?.into_iter();
        let mut rows = batches
            .filter(|it| Some(&it.source) == occurrence.file.as_ref())
            .flat_map(|it| it.rows);
        let row = rows.find(|row| row.result.drifted && !row.result.was_begun());
        if occurrence.file.is_some() {
            let cells = routine.without_secrets(&row.as_ref().ok_or(NOTHING)?.cells);
            values.retain(|(name, _)| cells.iter().all(|(column, _)| column != name));
            values.extend(cells);
        }
        let job = Job::once(name, routine, &values).map_err(Error::new)?;
        let permissions = self.permissions_under(&terms, Launch::attended())?;
        if let Some(row) = row {
            // The model may finish this row, so the rest of the file must not send it again.
            let reason =
                "It was run by itself for a repair. If that did not do it, run it again.".into();
            let taken = RunResult { state: RunState::Unknown, reason, ..RunResult::default() };
            journal.take_batch(name).await?.set(&row.key, &taken).await?;
        }
        Ok((job, permissions))
    }
}

fn has_rows_in(occurrence: &Occurrence, states: &[RunState]) -> bool {
    occurrence.report.rows.iter().any(|(state, count)| states.contains(state) && *count > 0)
}

pub(super) fn can_retry(occurrence: &Occurrence) -> bool {
    use OccurrenceState::*;
    let has_rows_left = occurrence.report.rows.is_empty()
        || has_rows_in(occurrence, &[RunState::Waiting, RunState::Stopped]);
    occurrence.file.is_some()
        && matches!(occurrence.state, Failed | Stopped | Unknown)
        && has_rows_left
}

pub(super) fn can_repair(occurrence: &Occurrence) -> bool {
    let changed_nothing = match &occurrence.run {
        Some(run) => !run.was_begun(),
        None => has_rows_in(occurrence, &[RunState::Stopped]),
    };
    occurrence.state == OccurrenceState::Failed && occurrence.report.drifted && changed_nothing
}
