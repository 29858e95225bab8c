//! A schedule as the journal has it, with the terms that its approval is bound to.

use std::{fs, path::PathBuf, sync::Arc};

use jiff::{Timestamp, ZonedDateTime};
use reins_config::Workplace;
use reins_host::{Error, Result, new_id, replace_with, synced_draft};
use reins_journal::{JournalError, NewOccurrence, ScheduleChange, StoredSchedule};
use reins_policy::Mode;
use reins_protocol::{NamedValue, ScheduleSetup, ScheduledTask, Trigger};
use reins_routine::{Routine, values::Values};
use reins_schedule::{Due, Timetable, dates};
use reins_session::{Launch, Permissions};
use serde::{Deserialize, Serialize};

use crate::Supervisor;

pub(super) const SIGNAL_FILE: &str = "schedules-changed";
pub(super) const OFF_FILE: &str = "schedules-off";

pub(super) fn now() -> i64 {
    Timestamp::now().as_millisecond()
}

/// All that the user approved. It is a stored format.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Terms {
    pub setup: ScheduleSetup,
    /// The text of the routine's file.
    pub routine: Option<String>,
    /// The one that it runs in, whoever names it.
    pub profile: Option<String>,
    /// Raising the mode in the settings does not raise it for the schedule.
    pub mode: Mode,
}

impl Terms {
    pub fn timetable(&self) -> Result<Option<Timetable>> {
        match &self.setup.trigger {
            Trigger::Times { cron, zone, .. } => Timetable::new(cron, zone.as_deref()).map(Some),
            Trigger::Folder { .. } => Ok(None),
        }
    }

    pub fn folder(&self) -> Option<PathBuf> {
        match &self.setup.trigger {
            Trigger::Folder { path, .. } => Some(path.into()),
            Trigger::Times { .. } => None,
        }
    }

    pub fn catches_up(&self) -> bool {
        matches!(self.setup.trigger, Trigger::Times { catches_up: true, .. })
    }

    pub fn routine_name(&self) -> Option<&str> {
        match &self.setup.task {
            ScheduledTask::Routine { name, .. } => Some(name),
            ScheduledTask::Request { .. } => None,
        }
    }

    pub fn values(&self) -> &[NamedValue] {
        match &self.setup.task {
            ScheduledTask::Routine { values, .. } => values,
            ScheduledTask::Request { .. } => &[],
        }
    }

    /// With the dates of a run that is due at that time.
    pub fn values_at(&self, time: i64) -> Result<Values> {
        let local: ZonedDateTime = match self.timetable()? {
            Some(timetable) => timetable.local(time),
            None => {
                Timestamp::from_millisecond(time)?.to_zoned_datetime(jiff::tz::TimeZone::system())
            }
        };
        let filled = |it: &NamedValue| Ok((it.name.clone(), dates::fill(&it.value, &local)?));
        self.values().iter().map(filled).collect()
    }

    pub fn has_approved(&self, routine: &Routine) -> bool {
        self.routine.as_deref().is_some_and(|text| Routine::parse(text).as_ref() == Ok(routine))
    }
}

#[derive(Clone)]
pub(super) struct Schedule {
    pub stored: StoredSchedule,
    pub terms: Terms,
}

impl Schedule {
    pub fn is_active(&self) -> bool {
        self.stored.lapse.is_none() && self.stored.pause.is_none()
    }
}

/// The profile that a run would use as things stand.
pub(super) fn profile_in_force(
    setup: &ScheduleSetup,
    routine: Option<&Routine>,
    place: &Workplace,
) -> Result<Option<String>> {
    let configured = place.config.current()?.browser.profile.as_ref().map(ToString::to_string);
    Ok(setup.profile.clone().or(routine.and_then(|it| it.profile.clone())).or(configured))
}

impl Supervisor {
    /// By name. An approval that no longer fits is ended here, and stays so if the change is undone.
    pub(super) async fn load_schedules(&self) -> Result<Vec<Schedule>> {
        let journal = &self.services.journal;
        let mut schedules = Vec::new();
        let mut has_lapsed = false;
        for mut stored in journal.schedules().await? {
            let terms: Terms = serde_json::from_str(&stored.terms).map_err(|error| {
                format!("The schedule “{}” cannot be read: {error}.", stored.name)
            })?;
            if stored.lapse.is_none()
                && let Some(why) = self.what_has_changed(&terms)
            {
                let alert = format!("{why} It does not run until you approve it again.");
                let lapse = ScheduleChange::Lapse { terms: &stored.terms, why: &why };
                journal
                    .change_schedule(stored.id, &[lapse, ScheduleChange::Alert(Some(&alert))])
                    .await?;
                (stored.lapse, stored.alert, stored.alerted_at) =
                    (Some(why), Some(alert), Some(now()));
                has_lapsed = true;
            }
            schedules.push(Schedule { stored, terms });
        }
        if has_lapsed {
            self.signal_schedules()?;
        }
        Ok(schedules)
    }

    pub(super) async fn load_schedule(&self, id: u32) -> Result<Schedule> {
        let found = self.load_schedules().await?.into_iter().find(|it| it.stored.id == id);
        Ok(found.ok_or(JournalError::NoSuchSchedule)?)
    }

    /// A file that cannot be read is no change yet, since an editor may be saving it. A run then fails.
    pub(super) fn what_has_changed(&self, terms: &Terms) -> Option<String> {
        let routine = terms.routine_name().map(|name| self.services.routines.load_draft(name));
        let routine = routine.transpose().ok()?;
        if routine.as_ref().is_some_and(|routine| !terms.has_approved(routine)) {
            return Some(format!("The routine “{}” has changed.", terms.routine_name()?));
        }
        let place = self.workplace_of(&terms.setup).ok()?;
        let profile = profile_in_force(&terms.setup, routine.as_ref(), &place).ok()?;
        (profile != terms.profile)
            .then(|| "The browser profile in the settings has changed.".into())
    }

    pub(super) fn workplace_of(&self, setup: &ScheduleSetup) -> Result<Arc<Workplace>> {
        match &setup.workspace {
            Some(folder) => Workplace::open(&self.services.home, &reins_host::typed_path(folder)?),
            None => Ok(self.workplace()),
        }
    }

    /// With the schedule's browser, hosts and workspace.
    pub(super) fn permissions_under(&self, terms: &Terms, launch: Launch) -> Result<Permissions> {
        let launch = Launch {
            browser: true,
            profile: terms.profile.as_deref().map(str::parse).transpose()?,
            allowed_hosts: parse_all(&terms.setup.allowed_hosts)?,
            ..launch
        };
        Ok(Permissions::new(&self.services, launch, self.workplace_of(&terms.setup)?))
    }

    /// Gives each time that has come its record. With `skipped`, none of them is to be run.
    pub(super) async fn settle_times(
        &self,
        schedule: &Schedule,
        skipped: Option<&str>,
    ) -> Result<()> {
        const MISSED: &str = "Missed. The computer was asleep, or Reins was closed, held or busy.";
        let Some(timetable) = schedule.terms.timetable()? else { return Ok(()) };
        let journal = &self.services.journal;
        let StoredSchedule { id, settled_to, .. } = schedule.stored;
        let now = now();
        if now < settled_to {
            return Ok(journal
                .rewind_schedule(id, now, timetable.up_to(now).unwrap_or(now))
                .await?);
        }
        let recorded = journal.times_recorded_after(id, settled_to).await?;
        let Due { missed, run } =
            timetable.due(settled_to, now, &recorded, schedule.terms.catches_up());
        let record = |[at, until]: [i64; 2], skipped: Option<&str>| NewOccurrence {
            key: Some(at.to_string()),
            at,
            until,
            file: None,
            skipped: skipped.map(Into::into),
        };
        let missed = missed.into_iter().map(|stretch| record(stretch, skipped.or(Some(MISSED))));
        let new: Vec<_> = missed.chain(run.map(|time| record([time, time], skipped))).collect();
        Ok(journal.add_occurrences(id, &new, Some([settled_to, now])).await?)
    }

    pub(super) fn schedule_file(&self, name: &str) -> PathBuf {
        self.services.home.data_dir().join(name)
    }

    /// It differs after every change to a schedule or to its history, in any process.
    pub fn schedules_revision(&self) -> Vec<u8> {
        fs::read(self.schedule_file(SIGNAL_FILE)).unwrap_or_default()
    }

    pub(super) fn signal_schedules(&self) -> Result<()> {
        let file = self.schedule_file(SIGNAL_FILE);
        fs::write(&file, new_id()).map_err(|error| cannot_write(&file, error))?;
        self.services.changed.notify_one();
        Ok(())
    }

    /// So that no tool puts a file there unasked. `also` is about to be watched.
    pub(super) async fn list_watched_folders(&self, also: Option<PathBuf>) -> Result<()> {
        let schedules = self.load_schedules().await?;
        let folders = schedules.iter().filter_map(|it| it.terms.folder()).chain(also);
        let text: String = folders.map(|folder| format!("{}\n", folder.display())).collect();
        let home = &self.services.home;
        let file = home.watched_folders_file();
        let draft = synced_draft(home.data_dir(), text.as_bytes());
        draft
            .and_then(|draft| replace_with(draft, &file))
            .map_err(|error| cannot_write(&file, error))
    }
}

pub(super) fn cannot_write(file: &std::path::Path, error: std::io::Error) -> Error {
    Error::new(format!("Cannot write {}: {error}.", file.display()))
}

pub(super) fn parse_all<T: std::str::FromStr<Err: ToString>>(texts: &[String]) -> Result<Vec<T>> {
    texts.iter().map(|text| text.parse().map_err(Error::new)).collect()
}
