//! Running one occurrence, in a session of its own.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use reins_host::{Error, Result, bail, locked};
use reins_journal::{
    Block, Occurrence, OccurrenceLog, OccurrenceReport, OccurrenceState, Record, RunEnd, RunState,
    Status,
};
use reins_policy::{Allowance, Attendance};
use reins_protocol::{EarlierRows, ScheduledTask, Trigger};
use reins_replay::{Job, Progress, Rows, Tabs};
use reins_schedule::{Arrival, dates};
use reins_session::{Launch, Permissions, Scheduled, Session};
use reins_tool::{counted, shorten};
use tokio_util::sync::CancellationToken;

use super::{
    conclusion::{Conclusion, Cut},
    stored::{Schedule, parse_all},
};
use crate::{Supervisor, runs::RoutineRun};

/// How long a routine has to finish its row when Reins quits, since a cut could leave that unknown.
const FINISHING: Duration = Duration::from_secs(15);
const MAX_SUMMARY_CHARS: usize = 2000;

/// How the scheduler reaches a run.
#[derive(Clone, Default)]
pub(super) struct Controls {
    /// It is to begin no further row.
    pub wind_down: CancellationToken,
    pub revoked: CancellationToken,
    pub quit: CancellationToken,
}

pub(super) struct ScheduledRun {
    pub supervisor: Arc<Supervisor>,
    pub schedule: Schedule,
    pub occurrence: Occurrence,
    pub attendance: Attendance,
    pub controls: Controls,
}

/// What a batch has reported so far.
#[derive(Default)]
struct RowsSeen {
    counts: Vec<(RunState, u32)>,
    done_before: usize,
    has_drifted: bool,
    first_trouble: Option<String>,
}

impl ScheduledRun {
    /// Returns false if the schedule has changed since it was read, and nothing was begun.
    pub async fn run(mut self) -> Result<bool> {
        let supervisor = self.supervisor.clone();
        let journal = &supervisor.services.journal;
        let session = self.permissions().map(|permissions| supervisor.create_with(permissions));
        let routine = self.schedule.terms.routine_name().filter(|_| self.occurrence.file.is_some());
        let begun = async {
            let unknown_before = match routine {
                Some(name) => journal.unknown_rows(name).await?,
                None => 0,
            };
            let report = OccurrenceReport { unknown_before, ..OccurrenceReport::default() };
            let id = session.as_ref().map_or("", |session| session.id());
            let log = journal.begin_occurrence(
                self.occurrence.id,
                &self.schedule.stored.terms,
                id,
                &report,
            );
            let log = log.await?;
            self.occurrence.report = report;
            supervisor.signal_schedules().map(|()| log)
        };
        let conclusion = match (begun.await, &session) {
            (Ok(Some(log)), Ok(session)) => Ok(Some(self.work(session, log).await)),
            (Ok(Some(_)), Err(error)) => Ok(Some(Conclusion::failed(error))),
            (not_begun, _) => not_begun.map(|_| None),
        };
        if let Ok(session) = &session {
            // The user may be looking at it, and can write to it for as long as the browser takes to end.
            session.toolbox.browser.release().await;
            self.see_through(session, Duration::ZERO).await;
            supervisor.close(session).await;
        }
        let Some(conclusion) = conclusion? else { return Ok(false) };
        supervisor.conclude(self.occurrence.id, conclusion).await.map(|()| true)
    }

    fn permissions(&self) -> Result<Permissions> {
        let terms = &self.schedule.terms;
        let (allowances, max_spend) = match &terms.setup.task {
            ScheduledTask::Routine { .. } => (Vec::new(), None),
            ScheduledTask::Request { allow, allows_consequences, max_spend, .. } => {
                let allowances = parse_all::<Allowance>(allow)?.into_iter();
                (
                    allowances.map(|it| it.for_schedule(*allows_consequences)).collect(),
                    Some(*max_spend),
                )
            }
        };
        let launch = Launch {
            attendance: self.attendance,
            allowances,
            schedule: Some(Scheduled {
                name: terms.setup.name.clone(),
                highest_mode: terms.mode,
                max_spend,
            }),
            ..Launch::default()
        };
        self.supervisor.permissions_under(terms, launch)
    }

    async fn work(&self, session: &Arc<Session>, log: OccurrenceLog) -> Conclusion {
        let worked = match &self.schedule.terms.setup.task {
            ScheduledTask::Routine { name, .. } => self.run_routine(name, session, log).await,
            ScheduledTask::Request { text, .. } => self.send_request(text, session).await,
        };
        let mut conclusion =
            worked.unwrap_or_else(|error| match self.supervisor.services.hold.is_on() {
                true => Conclusion::new(OccurrenceState::Waiting, ""),
                false => Conclusion::failed(error),
            });
        let place = &session.permissions.workplace;
        let saved = self.supervisor.services.journal.saved_files(&place.path()).await;
        let own = saved.into_iter().flatten().filter(|file| file.session_id == session.id());
        conclusion.files =
            own.map(|it| place.workspace.root().join(it.path).to_string_lossy().into()).collect();
        conclusion
    }

    /// Waits for the session's work to end. Returns why it was cut short, and the words that it ended with.
    async fn see_through(
        &self,
        session: &Session,
        finishing: Duration,
    ) -> (Option<Cut>, RunEnd, String) {
        let Controls { revoked, quit, .. } = &self.controls;
        let has_quit = async {
            quit.cancelled().await;
            if session.toolbox.approvals.awaited().is_none() {
                tokio::time::sleep(finishing).await;
            }
        };
        let cut = tokio::select! {
            () = session.settled() => None,
            () = revoked.cancelled() => Some(Cut::User),
            () = has_quit => Some(Cut::Quitting),
        };
        session.stop();
        session.settled().await;
        let ending = session.outcome().await.unwrap_or(RunEnd::Stopped.into());
        let is_taken_back = session.permissions.is_taken_back() || session.services.hold.is_on();
        let by_user = ending.end == RunEnd::Stopped || ending.end != RunEnd::Done && is_taken_back;
        (cut.or(by_user.then_some(Cut::User)), ending.end, ending.message.unwrap_or_default())
    }

    async fn run_routine(
        &self,
        name: &str,
        session: &Arc<Session>,
        log: OccurrenceLog,
    ) -> Result<Conclusion> {
        let terms = &self.schedule.terms;
        // The job takes this very copy, so no later edit can slip in.
        let routine = self.supervisor.routine(name)?;
        if !terms.has_approved(&routine) || self.supervisor.what_has_changed(terms).is_some() {
            return Ok(Conclusion::new(OccurrenceState::Waiting, ""));
        }
        let values = terms.values_at(self.occurrence.at)?;
        let mut job = match (&self.occurrence.file, &terms.setup.trigger) {
            (None, Trigger::Times { .. }) => Job::once(name, routine, &values)?,
            (Some(file), Trigger::Folder { path, max_rows })
                if Some(path.as_ref()) == std::path::Path::new(file).parent() =>
            {
                let dated = terms.values().iter().filter(|it| dates::is_in(&it.value));
                let dated: Vec<_> = dated.map(|it| (it.name.clone(), String::new())).collect();
                let rows = Rows {
                    file: file.into(),
                    earlier: Some(EarlierRows::Skip),
                    may_be_new: true,
                    passing: routine
                        .match_names(&dated)?
                        .into_iter()
                        .map(|(name, _)| name)
                        .collect(),
                    ..Rows::default()
                };
                let job =
                    Job::for_rows(name, routine, &values, rows, self.supervisor.archive()).await;
                if !(Arrival {
                    path: file.into(),
                    key: self.occurrence.key.clone().unwrap_or_default(),
                })
                .is_unchanged()
                {
                    return Ok(Conclusion::new(
                        OccurrenceState::Skipped,
                        "It was changed or taken away before its rows were read.",
                    ));
                }
                match job {
                    Ok(job) if job.rows_left() <= *max_rows as usize => job,
                    Ok(job) => {
                        let rows = counted(job.rows_left(), "new row");
                        let why = format!(
                            "It has {rows}, and the schedule is approved for {max_rows}. None was run."
                        );
                        return Ok(Conclusion::new(OccurrenceState::Refused, why));
                    }
                    Err(_) if self.supervisor.services.journal.batch_is_running(name) => {
                        return Ok(Conclusion::new(OccurrenceState::Waiting, ""));
                    }
                    Err(cause) => return Ok(Conclusion::new(OccurrenceState::Refused, cause)),
                }
            }
            _ => {
                return Ok(Conclusion::new(
                    OccurrenceState::Skipped,
                    "The schedule was changed before it ran.",
                ));
            }
        };
        let doubt = job.doubtful_lines().first().map(|line| {
            let rows = counted(job.doubtful_lines().len(), "row");
            format!("Skipped as begun before, though a secret value or a number's form may differ: {rows}, from line {line}. If they are new, run the routine on them yourself.")
        });
        let seen = Arc::new(Mutex::new(RowsSeen::default()));
        let observed = seen.clone();
        job.observer = Box::new(move |progress| locked(&observed).note(progress));
        (job.tabs, job.occurrence) = (Tabs::Close, Some(log));
        job.wind_down = self.controls.wind_down.clone();
        let run = RoutineRun::new(job, &session.permissions)?;
        session.start(Some(run.title()), run).await?;
        let (cut, _, words) = self.see_through(session, FINISHING).await;
        let seen = std::mem::take(&mut *locked(&seen));
        let cut = cut.or(self.controls.wind_down.is_cancelled().then_some(Cut::WindingDown));
        let mut conclusion = self
            .supervisor
            .judge_routine(self.occurrence.id, name, &seen.counts, cut, words)
            .await?;
        if seen.done_before > 0 {
            let rows = counted(seen.done_before, "row");
            conclusion.summary += &format!(" Begun before, and not run again: {rows}.");
        }
        conclusion.summary.extend(seen.first_trouble.map(|trouble| format!("\n{trouble}")));
        conclusion.drifted |= seen.has_drifted;
        (conclusion.rows, conclusion.doubt) = (seen.counts, doubt);
        Ok(conclusion)
    }

    async fn send_request(&self, text: &str, session: &Arc<Session>) -> Result<Conclusion> {
        if let Some(change) = self.supervisor.what_has_changed(&self.schedule.terms) {
            bail!("{change}");
        }
        session.send(text, Vec::new()).await?;
        let (cut, end, words) = self.see_through(session, Duration::ZERO).await;
        if let Some(unknown) = self.supervisor.unknown_change_in(session.id()).await? {
            return Ok(unknown);
        }
        let records = session.log.journal().records(session.id(), 0).await.map_err(Error::new)?;
        let answer = records.iter().rev().find_map(|record| match record {
            Record::Reply { blocks, .. } => {
                Some(shorten(&Block::text_of(blocks), MAX_SUMMARY_CHARS))
            }
            _ => None,
        });
        // A model that was turned away still ends with an answer, as if it had done its work.
        let denial = records.iter().find_map(|record| match record {
            Record::Outcome(it) if it.status == Status::Denied && it.refusal.is_none() => Some(
                format!("It was not allowed this: {}. {}", it.call.title, it.call.rule.as_ref()?),
            ),
            _ => None,
        });
        Ok(match (cut, end, denial) {
            (Some(Cut::Quitting), ..) => Conclusion::failed("Reins quit before the run had ended."),
            (Some(_), ..) => Conclusion::new(OccurrenceState::Stopped, "You stopped it."),
            (None, RunEnd::Done, None) => {
                Conclusion::new(OccurrenceState::Done, answer.unwrap_or_default())
            }
            (None, RunEnd::Done, Some(denial)) => {
                Conclusion::failed(format!("{denial}\n{}", answer.unwrap_or_default()))
            }
            _ => Conclusion::failed(words),
        })
    }
}

impl RowsSeen {
    fn note(&mut self, progress: Progress) {
        match progress {
            Progress::Row { is_skipped: true, .. } => self.done_before += 1,
            Progress::Row { row, .. } if !row.result.reason.is_empty() => {
                self.has_drifted |= row.result.drifted;
                self.first_trouble
                    .get_or_insert(format!("Line {}: {}", row.line, row.result.reason));
            }
            Progress::Rows(counts) => {
                self.counts = vec![
                    (RunState::Done, counts.done),
                    (RunState::Waiting, counts.waiting),
                    (RunState::Stopped, counts.stopped),
                    (RunState::Partial, counts.partial),
                    (RunState::Unknown, counts.unknown),
                ]
            }
            Progress::Row { .. } | Progress::Ended(_) => {}
        }
    }
}
