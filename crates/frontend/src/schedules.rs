//! What the window shows of schedules, and their commands.

use std::path::Path;

use reins_host::{Result, locked};
use reins_protocol::{Reply, ScheduleCommand, ScheduleState, SchedulesStatus, Update};
use reins_replay::Tabs;
use reins_runtime::runs::RoutineRun;

use crate::{App, app::ListedSchedules, login_item};

const HISTORY_PAGE: usize = 50;

impl App {
    pub(crate) async fn perform_for_schedules(&self, command: ScheduleCommand) -> Result<Reply> {
        use ScheduleCommand::*;
        let supervisor = &self.supervisor;
        match command {
            CheckTimes { cron, zone } => {
                let (words, next) = supervisor.check_times(&cron, zone.as_deref())?;
                return Ok(Reply::Times { words, next });
            }
            Preview { setup, replaces } => {
                let card = supervisor.preview_schedule(setup, replaces).await?;
                return Ok(Reply::ScheduleCard { card: Box::new(card) });
            }
            Approve { setup, replaces, digest } => {
                supervisor.approve_schedule(setup, replaces, &digest).await?
            }
            Pause { id } => supervisor.pause_schedule(id).await?,
            Resume { id } => supervisor.resume_schedule(id).await?,
            Revoke { id } => supervisor.revoke_schedule(id).await?,
            Remove { id } => supervisor.remove_schedule(id).await?,
            RunNow { id } => supervisor.run_schedule_now(id).await?,
            DismissAlert { id } => supervisor.dismiss_schedule_alert(id).await?,
            GetHistory { id, before } => {
                let mut occurrences =
                    supervisor.schedule_history(id, before, HISTORY_PAGE as u32 + 1).await?;
                let has_more = occurrences.len() > HISTORY_PAGE;
                occurrences.truncate(HISTORY_PAGE);
                return Ok(Reply::History { occurrences, has_more });
            }
            Retry { occurrence } => supervisor.retry_occurrence(occurrence).await?,
            Repair { occurrence } => {
                let (mut job, permissions) = supervisor.job_for_repair(occurrence).await?;
                job.tabs = Tabs::StayAfterTrouble;
                let run = RoutineRun::new(job, &permissions)?;
                let session = supervisor.start_run(permissions, run.title(), run).await?;
                self.shown.switch_to(&session).await;
            }
            RevealFile { occurrence, path } => {
                let occurrence = self.services.journal.occurrence(occurrence).await?;
                let mut own = occurrence.report.files.iter().chain(&occurrence.file);
                let file = own.find(|own| **own == path).map(Path::new).filter(|it| it.exists());
                reins_host::reveal(file.ok_or("That file is no longer there.")?)
                    .map_err(|error| format!("No file manager could be opened: {error}."))?
            }
            Switch { on } => supervisor.switch_schedules(on)?,
            SetStartAtLogin { on } => login_item::set(on)?,
        }
        Ok(Reply::Done)
    }

    /// They are read again only once one has changed, or one of the times that are shown has passed.
    pub(crate) async fn follow_schedules(&self) {
        let revision = Some(self.supervisor.schedules_revision());
        let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64;
        let is_current = |listed: &ListedSchedules| {
            listed.revision == revision
                && listed.views.iter().flat_map(|it| &it.next).all(|time| *time > now)
        };
        if is_current(&locked(&self.schedules)) {
            return;
        }
        match tokio::try_join!(self.supervisor.schedules(), self.supervisor.scheduled_sessions()) {
            Ok((views, sessions)) => {
                *locked(&self.schedules) = ListedSchedules { revision, views, sessions };
                self.services.changed.notify_one();
            }
            Err(error) => tracing::warn!(%error, "the schedules are unreadable"),
        }
    }

    pub(crate) fn schedules_update(&self) -> Update {
        let schedules = locked(&self.schedules).views.clone();
        Update::Schedules { schedules, starts_at_login: login_item::is_set() }
    }

    pub(crate) fn schedules_status(&self) -> SchedulesStatus {
        let is_on = self.supervisor.schedules_are_on();
        let waiting = self.supervisor.waiting_runs();
        let views = &locked(&self.schedules).views;
        SchedulesStatus {
            is_on,
            are_active: is_on && views.iter().any(|it| it.state == ScheduleState::Active),
            alerted_at: views.iter().filter_map(|it| it.alerted_at).max(),
            waiting,
        }
    }
}
