//! Checking what the user asks for, and storing their approval. No tool reaches any of this.

use std::path::Path;

use reins_browser::{DOWNLOADS, ProfileName};
use reins_host::{Error, Result, bail, off_thread, redact, typed_path};
use reins_journal::{NewOccurrence, ScheduleChange};
use reins_net::AllowedHost;
use reins_policy::{Allowance, Authority, Facts, Mode, Place, Tier, Verdict, decide};
use reins_protocol::{ScheduleCard, ScheduleSetup, ScheduledTask, Trigger};
use reins_routine::{Routine, step::Act, values::Values};
use reins_schedule::{Arrival, files_in, system_zone};
use reins_session::{Launch, MAX_MESSAGE_BYTES};

use super::{
    candidate::Candidate,
    card::card,
    stored::{Schedule, Terms, now, parse_all, profile_in_force},
};
use crate::Supervisor;

const MOST_SCHEDULES: usize = 500;
const MAX_NAME_CHARS: usize = 80;
const MOST_ROWS: u32 = 10_000;

impl Supervisor {
    /// Stores nothing.
    pub async fn preview_schedule(
        &self,
        setup: ScheduleSetup,
        replaces: Option<u32>,
    ) -> Result<ScheduleCard> {
        card(&self.candidate(setup, replaces).await?)
    }

    /// For a user who has seen the card with that digest.
    pub async fn approve_schedule(
        &self,
        setup: ScheduleSetup,
        replaces: Option<u32>,
        digest: &str,
    ) -> Result<()> {
        let candidate = self.candidate(setup, replaces).await?;
        if card(&candidate)?.digest != digest {
            bail!(
                "The routine or the settings have changed since this card was made. Look at it again."
            );
        }
        self.store(candidate).await
    }

    /// For a user whose `--allow` flags stand for the card. They must cover each of a routine's steps.
    pub async fn allow_schedule(
        &self,
        setup: ScheduleSetup,
        replaces: Option<u32>,
        allowances: Vec<Allowance>,
    ) -> Result<ScheduleCard> {
        let candidate = self.candidate(setup, replaces).await?;
        let authority = Authority { allowances, ..Authority::default() };
        let mut lacking = candidate.calls();
        lacking.retain(|facts| decide(facts, &authority).verdict != Verdict::Allow);
        lacking.sort_by_key(|facts| {
            (facts.site().map(ToString::to_string), facts.tier != Tier::Control)
        });
        lacking.dedup_by_key(|facts| facts.site().cloned());
        let flag = |facts: &Facts| Some(format!("--allow {}@{}", facts.tier, facts.site()?));
        let flags: Vec<String> = lacking.iter().filter_map(flag).collect();
        if !flags.is_empty() {
            bail!(
                "Nothing was scheduled. To approve the routine's steps, add: {}",
                flags.join(" ")
            );
        }
        let card = card(&candidate)?;
        self.store(candidate).await.map(|()| card)
    }

    async fn store(&self, Candidate { terms, present, earlier, .. }: Candidate) -> Result<()> {
        if let Some(earlier) = &earlier {
            self.settle_times(
                earlier,
                Some("Skipped, since the schedule was paused or not approved."),
            )
            .await?;
        }
        self.list_watched_folders(terms.folder()).await?;
        let left_alone = |Arrival { path, key }| NewOccurrence {
            key: Some(key),
            at: now(),
            until: now(),
            file: Some(path.to_string_lossy().into()),
            skipped: Some("It was there before the schedule, and is left alone.".into()),
        };
        let present: Vec<_> = present.into_iter().map(left_alone).collect();
        let text = serde_json::to_string(&terms)?;
        let replaces = earlier.as_ref().map(|earlier| earlier.stored.id);
        self.services
            .journal
            .approve_schedule(replaces, &terms.setup.name, &text, &present)
            .await?;
        // The card did not offer these rows, so they wait for the user's word.
        if let Some(earlier) = &earlier
            && let Some(file) = self.file_cut_short(earlier).await?.and_then(|it| it.file)
        {
            let alert = format!(
                "{file} has rows that were not run. Choose “Run the rest” in the history, or save it again."
            );
            self.change_schedule(earlier.stored.id, ScheduleChange::Alert(Some(&alert))).await?;
        }
        self.list_watched_folders(None).await?;
        self.signal_schedules()
    }

    /// Whatever would keep every run from working is refused here.
    async fn candidate(
        &self,
        mut setup: ScheduleSetup,
        replaces: Option<u32>,
    ) -> Result<Candidate> {
        setup.name = setup.name.trim().into();
        let earlier = self.check_name(&setup.name, replaces).await?;
        let place = self.workplace_of(&setup)?;
        setup.workspace = Some(place.path());
        setup.profile.as_deref().map(str::parse::<ProfileName>).transpose()?;
        let allowed_hosts = parse_all::<AllowedHost>(&setup.allowed_hosts)?;
        self.complete_trigger(&mut setup)?;
        let routine = match &setup.task {
            ScheduledTask::Routine { name, .. } => Some(self.routine(name)?),
            ScheduledTask::Request { text, allow, max_spend, .. } => {
                check_request(text, allow, *max_spend)?;
                None
            }
        };
        let terms = Terms {
            routine: routine.as_ref().map(Routine::to_text),
            profile: profile_in_force(&setup, routine.as_ref(), &place)?,
            mode: place.config.current()?.approval_mode,
            setup,
        };
        let timetable = terms.timetable()?;
        timetable.iter().try_for_each(|timetable| timetable.check(now()))?;
        let given = terms.values_at(timetable.and_then(|it| it.after(now())).unwrap_or(now()))?;
        let values = match &routine {
            Some(routine) => check_routine(routine, &given, terms.folder().is_some())?,
            None => Values::new(),
        };
        let (present, waiting) = self.files_there(&terms, earlier.as_ref()).await?;
        let candidate = Candidate { terms, routine, values, present, waiting, earlier };

        let config = place.config.current()?;
        if candidate.routine.is_some() && config.approval_mode == Mode::PlanOnly {
            bail!("The plan-only mode allows no routine. Choose another mode in the settings.");
        }
        let session = self.sample_session(Launch { allowed_hosts, ..Launch::default() });
        let guard = session.toolbox.browser.guard().map_err(|error| error.message)?;
        for site in candidate.routine.iter().flat_map(Routine::sites) {
            if config.blocks().covers(&Place::Site(site.clone())) {
                bail!("{site} is on the block list.");
            }
            guard.check_without_lookup(&site.to_string().parse()?)?;
        }
        Ok(candidate)
    }

    /// Returns the schedule that it replaces.
    async fn check_name(&self, name: &str, replaces: Option<u32>) -> Result<Option<Schedule>> {
        if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) || name.contains(char::is_control)
        {
            bail!("Give the schedule a name of up to {MAX_NAME_CHARS} characters, on one line.");
        }
        let schedules = self.load_schedules().await?;
        let mut others = schedules.iter().filter(|it| Some(it.stored.id) != replaces);
        if others.clone().count() >= MOST_SCHEDULES {
            bail!("There can be at most {MOST_SCHEDULES} schedules. Remove one first.");
        } else if others.any(|other| other.stored.name == name) {
            bail!("There is already a schedule “{name}”. Choose another name.");
        }
        match replaces {
            Some(id) => self.load_schedule(id).await.map(Some),
            None => Ok(None),
        }
    }

    /// Fixes the time zone and the folder, so that neither a journey nor a link moves the schedule.
    fn complete_trigger(&self, setup: &mut ScheduleSetup) -> Result<()> {
        let (path, max_rows) = match &mut setup.trigger {
            Trigger::Times { zone, .. } => {
                *zone = zone.take().or_else(system_zone);
                return Ok(());
            }
            Trigger::Folder { path, max_rows } => (path, *max_rows),
        };
        if matches!(setup.task, ScheduledTask::Request { .. }) {
            bail!("Only a routine can run for the files of a folder. Give a request set times.");
        } else if !(1..=MOST_ROWS).contains(&max_rows) {
            bail!("The most rows in one file must be from 1 to {MOST_ROWS}.");
        } else if path.trim().is_empty() {
            bail!("Name the folder to watch.");
        }
        let real = dunce::canonicalize(typed_path(path)?)
            .map_err(|error| cannot_watch(path.as_ref(), error))?;
        let downloads = Path::new(setup.workspace.as_deref().unwrap_or_default()).join(DOWNLOADS);
        let is_own = dunce::canonicalize(self.services.home.data_dir())
            .is_ok_and(|own| real.starts_with(own));
        if is_own || real == downloads {
            bail!(
                "Reins itself saves files in {path}, such as a page's downloads. Watch another folder."
            );
        }
        let plain = real.to_str().filter(|text| !text.contains(char::is_control));
        *path = plain.ok_or("That folder's name is not plain text. Rename it.")?.into();
        Ok(())
    }

    /// The files that a new schedule leaves alone, or how many wait for one that watched there before.
    async fn files_there(
        &self,
        terms: &Terms,
        earlier: Option<&Schedule>,
    ) -> Result<(Vec<Arrival>, usize)> {
        let Some(folder) = terms.folder() else { return Ok((Vec::new(), 0)) };
        let earlier = earlier.filter(|earlier| earlier.terms.folder().as_ref() == Some(&folder));
        let files =
            off_thread(move || files_in(&folder).map_err(|it| cannot_watch(&folder, it))).await??;
        let Some(earlier) = earlier else { return Ok((files, 0)) };
        let recorded = self.services.journal.recorded_files(earlier.stored.id).await?;
        Ok((Vec::new(), files.iter().filter(|file| !recorded.contains(&file.key)).count()))
    }
}

pub(super) fn cannot_watch(folder: &Path, error: std::io::Error) -> Error {
    Error::new(format!("Cannot watch the folder {}: {error}.", folder.display()))
}

fn check_request(text: &str, allow: &[String], max_spend: f64) -> Result<()> {
    if text.trim().is_empty() || text.len() > MAX_MESSAGE_BYTES {
        bail!("Say what you want done, in at most {} KB.", MAX_MESSAGE_BYTES / 1000);
    } else if !max_spend.is_finite() || max_spend <= 0.0 {
        bail!("The spending limit must be more than 0 dollars.");
    }
    parse_all::<Allowance>(allow).map(drop)
}

/// Returns the values that are the same for every row, or with no rows, all of them.
fn check_routine(routine: &Routine, given: &Values, has_rows: bool) -> Result<Values> {
    routine.obstacle().map_or(Ok(()), Err)?;
    if let Some(index) = routine.steps.iter().position(|it| matches!(it.act, Act::Manual { .. })) {
        bail!("Step {} needs you or a model, so the routine cannot run by itself.", index + 1);
    }
    let given = routine.match_names(given)?;
    let is_secret = |(name, value): &&(String, String)| {
        routine.is_secret(name) || redact::tokens(value) != *value
    };
    let unfilled = routine.parameters.iter().find(|it| it.secret && !has_rows).map(|it| &it.name);
    if let Some(name) = given.iter().find(is_secret).map(|(name, _)| name).or(unfilled) {
        bail!(
            "“{name}” is secret, and a schedule stores no secret. It can only come from a column of a watched file."
        );
    }
    Ok(if has_rows { given } else { routine.completer()(&given)? })
}
