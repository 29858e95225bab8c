//! Schedules and their histories, as the window and the command line show them.

use std::{collections::HashSet, sync::Arc};

use reins_host::Result;
use reins_journal::{Occurrence, OccurrenceState};
use reins_protocol::{
    self as shown, NamedValue, OccurrenceView, ScheduleState, ScheduleView, WaitingRun,
};
use reins_routine::views::counts_view;
use reins_schedule::Timetable;
use reins_session::Session;

use super::{
    card::{covers, when},
    commands::{can_repair, can_retry},
    stored::{Schedule, now},
};
use crate::Supervisor;

const TIMES_SHOWN: usize = 3;

impl Supervisor {
    /// By name.
    pub async fn schedules(&self) -> Result<Vec<ScheduleView>> {
        let journal = &self.services.journal;
        let mut views = Vec::new();
        for schedule in self.load_schedules().await? {
            let timetable =
                schedule.terms.timetable().ok().flatten().filter(|_| schedule.is_active());
            let Schedule { stored, terms } = schedule;
            let recorded = journal.times_recorded_after(stored.id, now()).await?;
            let next = timetable.iter().flat_map(|timetable| timetable.times_after(now()));
            views.push(ScheduleView {
                id: stored.id,
                when: when(&terms),
                covers: covers(&terms),
                state: match (&stored.lapse, &stored.pause) {
                    (Some(_), _) => ScheduleState::NeedsApproval,
                    (None, Some(_)) => ScheduleState::Paused,
                    (None, None) => ScheduleState::Active,
                },
                reason: stored.lapse.or(stored.pause),
                alert: stored.alert,
                alerted_at: stored.alerted_at,
                next: next.filter(|time| !recorded.contains(time)).take(TIMES_SHOWN).collect(),
                last: self.schedule_history(stored.id, None, 1).await?.pop(),
                setup: terms.setup,
            });
        }
        Ok(views)
    }

    /// Newest first.
    pub async fn schedule_history(
        &self,
        id: u32,
        before: Option<u32>,
        most: u32,
    ) -> Result<Vec<OccurrenceView>> {
        let occurrences = self.services.journal.occurrences(id, before, most).await?;
        Ok(occurrences.into_iter().map(occurrence_view).collect())
    }

    /// The times in words, and the next ones.
    pub fn check_times(&self, cron: &str, zone: Option<&str>) -> Result<(String, Vec<i64>)> {
        let timetable = Timetable::new(cron, zone)?;
        timetable.check(now())?;
        Ok((timetable.words(), timetable.times_after(now()).take(TIMES_SHOWN).collect()))
    }

    /// The scheduled runs of this process that wait for the user.
    pub fn waiting_runs(&self) -> Vec<WaitingRun> {
        let waiting = |session: Arc<Session>| {
            let schedule = session.permissions.launch.schedule.as_ref()?.name.clone();
            let (id, text) = session.toolbox.approvals.awaited()?;
            Some(WaitingRun { id, session_id: session.id().into(), schedule, text })
        };
        self.sessions_and_subagents().into_iter().filter_map(waiting).collect()
    }

    /// The sessions that a schedule's history lists, and that would flood any other list.
    pub async fn scheduled_sessions(&self) -> Result<HashSet<String>> {
        Ok(self
            .services
            .journal
            .scheduled_sessions()
            .await?
            .into_iter()
            .map(|(id, ..)| id)
            .collect())
    }
}

pub(super) fn occurrence_view(occurrence: Occurrence) -> OccurrenceView {
    let can_retry = can_retry(&occurrence);
    let can_repair = can_repair(&occurrence);
    let Occurrence { id, at, until, file, state, summary, session, run, report, .. } = occurrence;
    OccurrenceView {
        id,
        at,
        until,
        file,
        state: match state {
            OccurrenceState::Waiting => shown::OccurrenceState::Waiting,
            OccurrenceState::Running => shown::OccurrenceState::Running,
            OccurrenceState::Done => shown::OccurrenceState::Done,
            OccurrenceState::Failed => shown::OccurrenceState::Failed,
            OccurrenceState::Unknown => shown::OccurrenceState::Unknown,
            OccurrenceState::Stopped => shown::OccurrenceState::Stopped,
            OccurrenceState::Skipped => shown::OccurrenceState::Skipped,
            OccurrenceState::Refused => shown::OccurrenceState::Refused,
        },
        summary,
        session_id: session,
        outputs: run.map(|run| NamedValue::all(&run.outputs)).unwrap_or_default(),
        rows: (!report.rows.is_empty()).then(|| counts_view(report.rows, false)),
        files: report.files,
        drifted: report.drifted,
        can_retry,
        can_repair,
    }
}
