//! The user's routines, for the app and the command line alike.

use std::path::PathBuf;

use reins_documents::Kind;
use reins_draft::Draft;
use reins_formats::delimited::to_csv;
use reins_host::{Error, Result, bail, off_thread};
use reins_protocol::{BatchResults, RoutineDraft, RoutineSummary};
use reins_replay::{Archive, Job, Rows};
use reins_routine::{
    Routine,
    step::Act,
    views::{counts_view, results_table, results_view},
};

use crate::Supervisor;

/// A routine for the user to review.
pub struct Proposal {
    pub name: String,
    /// Saving it replaces the routine of that name.
    pub exists: bool,
    pub draft: RoutineDraft,
    pub notes: Vec<String>,
}

impl Supervisor {
    pub async fn routines(&self) -> Result<Vec<RoutineSummary>> {
        let mut routines = self.services.routines.list();
        for routine in &mut routines {
            let counts = self.services.journal.batch_counts(&routine.name).await?;
            let live = self.services.journal.batch_is_running(&routine.name);
            routine.rows = (!counts.is_empty()).then(|| counts_view(counts, live));
        }
        Ok(routines)
    }

    /// After a routine that drifted, this is its repair.
    pub async fn draft_routine(&self, session_id: &str) -> Result<Proposal> {
        let stored = self.services.journal.stored(session_id).await?;
        if stored.digest.is_running && self.services.journal.is_held(session_id) {
            bail!("This session is still running. Save it once it has finished.");
        }
        let records = self.services.journal.records(session_id, 0).await?;
        let Draft { routine, repairs, notes } =
            off_thread(move || reins_draft::draft(&records)).await??;
        // A recording has no request, and its last button says best what it does.
        let last_click = routine.steps.iter().rev().find_map(|step| match &step.act {
            Act::Click { on, .. } if stored.digest.is_recording => Some(&on.name),
            _ => None,
        });
        let untitled = if stored.digest.is_recording { "" } else { &stored.info.title };
        let title = last_click.map_or(untitled, String::as_str);
        let name = repairs.unwrap_or_else(|| self.services.routines.propose_name(title));
        Ok(Proposal {
            exists: self.services.routines.has(&name),
            name,
            draft: routine.view(),
            notes,
        })
    }

    pub fn open_routine(&self, name: &str) -> Result<Proposal> {
        let draft = self.services.routines.load_draft(name)?.view();
        Ok(Proposal { name: name.into(), exists: true, draft, notes: Vec::new() })
    }

    pub fn save_routine(&self, name: &str, file: &str, replace: bool) -> Result<()> {
        Ok(self.services.routines.save(name, file, replace)?)
    }

    pub async fn delete_routine(&self, name: &str) -> Result<()> {
        // First, since the name also names a lock file.
        self.services.routines.check_exists(name)?;
        let rows = self.services.journal.take_batch(name).await?;
        self.services.routines.delete(name)?;
        Ok(rows.delete().await?)
    }

    pub fn archive(&self) -> Archive<'_> {
        Archive { store: &self.services.routines, journal: &self.services.journal }
    }

    pub fn routine(&self, name: &str) -> Result<Routine> {
        Ok(self
            .services
            .routines
            .check_exists(name)
            .and_then(|()| self.services.routines.load(name))?)
    }

    /// Whatever is wrong with the routine, the values or the rows is refused here, before any step.
    pub async fn routine_job(
        &self,
        name: &str,
        values: &[(String, String)],
        rows: Option<Rows>,
    ) -> Result<Job> {
        let routine = self.routine(name)?;
        let job = match rows {
            Some(rows) => Job::for_rows(name, routine, values, rows, self.archive()).await,
            None => Job::once(name, routine, values),
        };
        job.map_err(Error::new)
    }

    pub async fn routine_results(&self, name: &str) -> Result<BatchResults> {
        self.services.routines.check_exists(name)?;
        results_view(&self.services.journal.batches(name).await?).ok_or_else(|| {
            Error::new(format!("The routine “{name}” has not been run for the rows of a file."))
        })
    }

    /// As a workbook if the file's name ends in .xlsx, and otherwise as CSV.
    pub async fn export_routine_results(&self, name: &str, file: PathBuf) -> Result<()> {
        let results = self.routine_results(name).await?;
        let shown = file.display().to_string();
        let written = off_thread(move || {
            let is_workbook = file.extension().is_some_and(|own| own.eq_ignore_ascii_case("xlsx"));
            let bytes = match Kind::named(&file.to_string_lossy()) {
                _ if is_workbook => reins_documents::write_rows(results_table(&results))?,
                None => results_csv(&results),
                Some(_) => return Err("Its name must end in .xlsx or .csv.".into()),
            };
            std::fs::write(file, bytes).map_err(|error| format!("{error}."))
        });
        written.await?.map_err(|cause| Error::new(format!("Cannot write {shown}. {cause}")))
    }
}

pub fn results_csv(results: &BatchResults) -> Vec<u8> {
    to_csv(results_table(results))
}
