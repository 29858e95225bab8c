//! The loop that gives each time and each file its record, and starts the runs.

use std::{
    collections::{BTreeSet, HashMap, hash_map::Entry},
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use reins_host::{Result, off_thread};
use reins_journal::{NewOccurrence, Occurrence, OccurrenceState, ScheduleChange};
use reins_policy::Attendance;
use reins_protocol::OccurrenceView;
use reins_schedule::Arrivals;
use tokio::task::{Id, JoinSet};
use tokio_util::sync::CancellationToken;

use super::{
    approval::cannot_watch,
    run::{Controls, ScheduledRun},
    stored::{Schedule, now},
    views::occurrence_view,
    watch::Watch,
};
use crate::Supervisor;

/// A timer stands still while the computer sleeps, and knows nothing of a changed clock.
const CLOCK_INTERVAL: Duration = Duration::from_secs(10);
/// A folder on another computer raises no events.
const FOLDER_INTERVAL: Duration = Duration::from_secs(60);
const SETTLING_INTERVAL: Duration = Duration::from_secs(1);
/// A copy raises events all the time.
const NEWS_GAP: Duration = Duration::from_millis(50);
/// It leaves the user one of the three browsers that may run.
const MOST_AT_ONCE: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Span {
    UntilQuit,
    /// Until all that is due has been done.
    WhatIsDue,
}

type Reporter = Box<dyn Fn(&str, OccurrenceView) + Send + Sync>;

pub struct Scheduler {
    supervisor: Arc<Supervisor>,
    attendance: Attendance,
    quit: CancellationToken,
    /// Told of each run that ends, with its schedule's name.
    report: Reporter,
    watch: Watch,
    /// The schedules are read again when the clock is outside these bounds.
    quiet: std::ops::Range<i64>,
    revision: Vec<u8>,
    folders: HashMap<u32, Arrivals>,
    looked_at_folders: Instant,
    tasks: JoinSet<Result<bool>>,
    running: HashMap<Id, Running>,
    last_started: HashMap<u32, Instant>,
    has_backlog: bool,
}

struct Running {
    schedule: Schedule,
    occurrence: u32,
    controls: Controls,
}

impl Scheduler {
    pub fn new(
        supervisor: &Arc<Supervisor>,
        attendance: Attendance,
        quit: CancellationToken,
        report: impl Fn(&str, OccurrenceView) + Send + Sync + 'static,
    ) -> Self {
        Self {
            supervisor: supervisor.clone(),
            attendance,
            quit,
            report: Box::new(report),
            watch: Watch::default(),
            quiet: 0..0,
            revision: Vec::new(),
            folders: HashMap::new(),
            looked_at_folders: Instant::now(),
            tasks: JoinSet::new(),
            running: HashMap::new(),
            last_started: HashMap::new(),
            has_backlog: false,
        }
    }

    /// It stands by while another process runs the schedules, and returns once its own runs have ended.
    pub async fn run(mut self, span: Span) -> Result<()> {
        let services = self.supervisor.services.clone();
        let quit = self.quit.clone();
        let Some(lock) = quit.run_until_cancelled(services.journal.become_scheduler()).await else {
            return Ok(());
        };
        let _lock = lock?;
        self.supervisor.watch_hold();
        let mut hold = services.hold.applied.subscribe();
        self.watch.follow(&services.home, BTreeSet::new());
        let mut result = Ok(());
        while !quit.is_cancelled() {
            result = self.attend().await;
            if let Err(error) = &result {
                tracing::warn!(%error, "the schedules could not be attended to");
            }
            let is_settling = self.folders.values().any(Arrivals::is_settling);
            if span == Span::WhatIsDue
                && (result.is_err() || self.running.is_empty() && !is_settling)
            {
                break;
            }
            let until_due =
                Duration::from_millis(self.quiet.end.saturating_sub(now()).max(0) as u64);
            let rest = match () {
                () if result.is_err() => CLOCK_INTERVAL,
                () if is_settling => until_due.min(SETTLING_INTERVAL),
                () => until_due.min(CLOCK_INTERVAL),
            };
            tokio::select! {
                () = quit.cancelled() => {}
                () = tokio::time::sleep(rest) => {}
                () = self.watch.heard.notified() => tokio::time::sleep(NEWS_GAP).await,
                Ok(()) = hold.changed() => self.quiet = 0..0,
                Some(ended) = self.tasks.join_next_with_id() => self.note_end(ended).await,
            }
        }
        self.running.values().for_each(|run| run.controls.wind_down.cancel());
        while let Some(ended) = self.tasks.join_next_with_id().await {
            self.note_end(ended).await;
        }
        if span == Span::WhatIsDue { result } else { Ok(()) }
    }

    async fn note_end(&mut self, ended: Result<(Id, Result<bool>), tokio::task::JoinError>) {
        let (task, ran) =
            ended.unwrap_or_else(|panic| (panic.id(), Err(reins_host::Error::bug(panic))));
        self.quiet = 0..0;
        let Some(run) = self.running.remove(&task) else { return };
        match ran {
            Ok(true) => self.tell(&run.schedule, run.occurrence).await,
            Ok(false) => {}
            Err(error) => {
                tracing::warn!(%error, "a scheduled run could not be recorded");
                // A journal that cannot be written would otherwise be tried without a pause.
                self.quit.run_until_cancelled(tokio::time::sleep(SETTLING_INTERVAL)).await;
            }
        }
    }

    async fn tell(&self, schedule: &Schedule, occurrence: u32) {
        if let Ok(occurrence) = self.supervisor.services.journal.occurrence(occurrence).await {
            (self.report)(&schedule.stored.name, occurrence_view(occurrence));
        }
    }

    /// While nothing is due or has changed, it reads no schedule.
    async fn attend(&mut self) -> Result<()> {
        let mut news = self.watch.take_news();
        let is_time_to_look = self.looked_at_folders.elapsed() >= FOLDER_INTERVAL;
        if is_time_to_look {
            self.looked_at_folders = Instant::now();
        }
        let is_due = |it: &Arrivals| {
            is_time_to_look || it.is_settling() || news.of_folders.contains(&it.folder)
        };
        let due: Vec<u32> =
            self.folders.iter().filter(|(_, it)| is_due(it)).map(|(id, _)| *id).collect();
        for id in due {
            self.look_in_folder(id).await?;
        }
        let revision = self.supervisor.schedules_revision();
        news.of_schedules |= std::mem::replace(&mut self.revision, revision) != self.revision;
        if news.of_schedules || self.has_backlog || !self.quiet.contains(&now()) {
            self.quiet = 0..0;
            self.review().await?;
        }
        // A clock that is set back by less than the time since the last review must be noticed too.
        self.quiet.start = self.quiet.start.max(now());
        Ok(())
    }

    async fn review(&mut self) -> Result<()> {
        let supervisor = self.supervisor.clone();
        let journal = &supervisor.services.journal;
        let mut schedules = supervisor.load_schedules().await?;
        let mut open = journal.open_occurrences().await?;
        let is_ours = |it: &Occurrence| self.running.values().any(|run| run.occurrence == it.id);
        let orphans: Vec<_> = open
            .extract_if(.., |it| it.state == OccurrenceState::Running && !is_ours(it))
            .collect();
        for orphan in &orphans {
            if let Some(schedule) = schedules.iter().find(|it| it.stored.id == orphan.schedule) {
                supervisor.recover(schedule, orphan).await?;
                self.tell(schedule, orphan.id).await;
            }
        }
        if !orphans.is_empty() {
            schedules = supervisor.load_schedules().await?;
        }
        let is_on = supervisor.schedules_are_on();
        self.steer_runs(&schedules, is_on);
        schedules.retain(|it| it.is_active() && is_on && !supervisor.services.hold.is_on());
        self.follow_folders(&schedules).await?;

        let started = now();
        let mut next = i64::MAX;
        schedules
            .retain(|it| self.running.values().all(|run| run.schedule.stored.id != it.stored.id));
        for schedule in &schedules {
            next = next.min(self.settle(schedule, started).await?.unwrap_or(next));
        }
        self.start_runs(schedules).await?;
        self.quiet = started..next;
        Ok(())
    }

    fn steer_runs(&self, schedules: &[Schedule], is_on: bool) {
        for Running { schedule: then, controls, .. } in self.running.values() {
            match schedules.iter().find(|it| it.stored.id == then.stored.id) {
                Some(now) if now.stored.lapse.is_none() && now.terms == then.terms => {
                    if !now.is_active() || !is_on {
                        controls.wind_down.cancel();
                    }
                }
                // A routine has its own copy of the steps that were approved, and may finish its row.
                Some(now)
                    if then.terms.routine_name().is_some()
                        && (now.stored.lapse.is_none()
                            || self.supervisor.what_has_changed(&now.terms).is_some()) =>
                {
                    controls.wind_down.cancel()
                }
                _ => controls.revoked.cancel(),
            }
        }
    }

    /// Returns its next time.
    async fn settle(&self, schedule: &Schedule, now: i64) -> Result<Option<i64>> {
        let timetable = match schedule.terms.timetable() {
            Ok(Some(timetable)) => timetable,
            Ok(None) => return Ok(None),
            Err(error) => {
                return self.pause(schedule.stored.id, &error.to_string()).await.map(|()| None);
            }
        };
        let settled_to = schedule.stored.settled_to;
        if now < settled_to || timetable.after(settled_to).is_some_and(|next| next <= now) {
            self.supervisor.settle_times(schedule, None).await?;
            self.supervisor.signal_schedules()?;
        }
        Ok(timetable.after(now))
    }

    async fn pause(&self, id: u32, why: &str) -> Result<()> {
        let alert = format!("It is paused. {why}");
        let changes = [ScheduleChange::Pause(why), ScheduleChange::Alert(Some(&alert))];
        self.supervisor.services.journal.change_schedule(id, &changes).await?;
        self.supervisor.signal_schedules()
    }

    async fn follow_folders(&mut self, active: &[Schedule]) -> Result<()> {
        let wanted = active.iter().filter_map(|it| Some((it.stored.id, it.terms.folder()?)));
        let wanted: HashMap<u32, PathBuf> = wanted.collect();
        self.folders.retain(|id, arrivals| wanted.get(id) == Some(&arrivals.folder));
        let services = self.supervisor.services.clone();
        self.watch.follow(&services.home, wanted.values().cloned().collect());
        for (id, folder) in wanted {
            if let Entry::Vacant(unwatched) = self.folders.entry(id) {
                let recorded = services.journal.recorded_files(id).await?;
                unwatched.insert(Arrivals::new(folder, recorded));
                self.look_in_folder(id).await?;
            }
        }
        Ok(())
    }

    async fn look_in_folder(&mut self, id: u32) -> Result<()> {
        let Some(mut arrivals) = self.folders.remove(&id) else { return Ok(()) };
        let (files, mut arrivals) = off_thread(move || (arrivals.look(), arrivals)).await?;
        let files = match files {
            Ok(files) => files,
            Err(error) => {
                return self.pause(id, &cannot_watch(&arrivals.folder, error).to_string()).await;
            }
        };
        for file in files {
            let path = Some(file.path.to_string_lossy().into());
            let new = NewOccurrence {
                key: Some(file.key.clone()),
                at: now(),
                until: now(),
                file: path,
                skipped: None,
            };
            self.supervisor.services.journal.add_occurrences(id, &[new], None).await?;
            self.supervisor.signal_schedules()?;
            arrivals.note_recorded(file);
        }
        self.folders.insert(id, arrivals);
        Ok(())
    }

    /// `schedules` are those that may run and are not running. Whichever has waited longest goes first.
    async fn start_runs(&mut self, mut schedules: Vec<Schedule>) -> Result<()> {
        let supervisor = self.supervisor.clone();
        let mut waiting = supervisor.services.journal.open_occurrences().await?;
        waiting.retain(|it| it.state == OccurrenceState::Waiting);
        schedules.sort_by_key(|it| self.last_started.get(&it.stored.id).copied());
        self.has_backlog = false;
        for schedule in schedules {
            let mut next = None;
            for occurrence in
                waiting.extract_if(.., |it| it.schedule == schedule.stored.id).collect::<Vec<_>>()
            {
                if !self.skip_if_late(&schedule, &occurrence).await? {
                    next.get_or_insert(occurrence);
                }
            }
            let Some(occurrence) = next else { continue };
            if !self.has_room_for(&schedule, &occurrence) {
                self.has_backlog = true;
                continue;
            }
            let controls = Controls { quit: self.quit.clone(), ..Controls::default() };
            self.last_started.insert(schedule.stored.id, Instant::now());
            let running = Running {
                schedule: schedule.clone(),
                occurrence: occurrence.id,
                controls: controls.clone(),
            };
            let attendance = self.attendance;
            let run = ScheduledRun {
                supervisor: supervisor.clone(),
                schedule,
                occurrence,
                attendance,
                controls,
            };
            self.running.insert(self.tasks.spawn(run.run()).id(), running);
        }
        Ok(())
    }

    /// A time that had to wait is missed like any other, once the next has come or it is too late.
    async fn skip_if_late(&self, schedule: &Schedule, occurrence: &Occurrence) -> Result<bool> {
        let timetable =
            schedule.terms.timetable().ok().flatten().filter(|_| occurrence.file.is_none());
        let is_in_time = |timetable: reins_schedule::Timetable| match occurrence.key {
            Some(_) => {
                occurrence.at <= now()
                    && timetable.is_in_time(occurrence.at, now(), schedule.terms.catches_up())
            }
            None => true,
        };
        if timetable.is_none_or(is_in_time) {
            return Ok(false);
        }
        let summary = "Missed. It had changed nothing, and could not start in time.".into();
        let skipped = Occurrence { state: OccurrenceState::Skipped, summary, ..occurrence.clone() };
        self.supervisor.services.journal.update_occurrence(&skipped, occurrence.state, &[]).await?;
        self.supervisor.signal_schedules().map(|()| true)
    }

    fn has_room_for(&self, Schedule { terms, .. }: &Schedule, occurrence: &Occurrence) -> bool {
        let shares_something = |run: &Running| {
            let other = &run.schedule.terms;
            terms.profile.is_some() && terms.profile == other.profile
                || terms.routine_name().is_some() && terms.routine_name() == other.routine_name()
        };
        let journal = &self.supervisor.services.journal;
        let is_run_by_user = occurrence.file.is_some()
            && terms.routine_name().is_some_and(|it| journal.batch_is_running(it));
        // Runs that wait for the user must not hold up all the rest.
        let is_idle = self.supervisor.waiting_runs().len() >= self.running.len();
        (self.running.len() < MOST_AT_ONCE || is_idle)
            && !is_run_by_user
            && !self.running.values().any(shares_something)
    }
}
