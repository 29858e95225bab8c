//! What the window shows of routines, and their commands.

use reins_browser::Venue;
use reins_host::{Result, bail, typed_path};
use reins_journal::SessionStatus;
use reins_protocol::{
    EarlierRows, NamedValue, RecordingBrowser, Reply, RoutineCommand, RowsToRun, Update,
};
use reins_replay::{Job, Rows, Tabs};
use reins_runtime::{
    Proposal,
    runs::{Recording, RoutineRun},
};
use reins_session::Launch;

use crate::{App, browser::profile_named};

fn pairs(values: Vec<NamedValue>) -> Vec<(String, String)> {
    values.into_iter().map(|NamedValue { name, value }| (name, value)).collect()
}

impl App {
    pub(crate) async fn perform_for_routines(&self, command: RoutineCommand) -> Result<Reply> {
        use RoutineCommand::*;
        let supervisor = &self.supervisor;
        let proposed =
            |Proposal { name, exists, draft, notes }| Reply::Draft { name, exists, draft, notes };
        match command {
            List => return Ok(Reply::Routines { routines: supervisor.routines().await? }),
            Draft { session_id } => {
                return supervisor.draft_routine(&session_id).await.map(proposed);
            }
            Record { address, browser } => {
                let venue = match browser {
                    RecordingBrowser::Chrome => Venue::Chrome,
                    RecordingBrowser::Profile { name } => supervisor
                        .isolated_venue(name.as_deref().map(profile_named).transpose()?)?,
                };
                let run = Recording::new(&address, venue)?;
                let permissions = supervisor.permissions(Launch::attended());
                let session = supervisor.start_run(permissions, run.title(), run).await?;
                self.shown.switch_to(&session).await;
            }
            SteerRecording { session_id, command } => {
                if !supervisor.session(&session_id)?.toolbox.browser.steer_recording(command) {
                    bail!("Nothing is being recorded.");
                }
            }
            Open { name } => return supervisor.open_routine(&name).map(proposed),
            Edit { file, edit } => {
                return Ok(Reply::Edited { draft: reins_routine::edit(&file, edit)? });
            }
            Save { name, file, replace } => supervisor.save_routine(name.trim(), &file, replace)?,
            Delete { name } => supervisor.delete_routine(&name).await?,
            CheckRows { name, path, values, allows_empty } => {
                let routine = supervisor.routine(&name)?;
                let rows = Rows { file: typed_path(&path)?, allows_empty, ..Rows::default() };
                let values = pairs(values);
                let preview =
                    Job::preview_rows(&name, &routine, &values, rows, supervisor.archive());
                return Ok(Reply::RowsChecked { preview: preview.await? });
            }
            Run { name, values, rows, is_dry } => {
                let resumes = !is_dry
                    && rows.as_ref().is_some_and(|it| it.earlier == Some(EarlierRows::Skip));
                let rows = rows.map(|RowsToRun { path, earlier, redo, allows_empty }| {
                    typed_path(&path).map(|file| Rows {
                        file,
                        earlier,
                        redo,
                        allows_empty,
                        ..Rows::default()
                    })
                });
                let mut job =
                    supervisor.routine_job(&name, &pairs(values), rows.transpose()?).await?;
                let changed = self.services.changed.clone();
                // After a dry run the user will want to see what was filled in.
                job.tabs = if is_dry { Tabs::Stay } else { Tabs::StayAfterTrouble };
                job.is_dry = is_dry;
                job.observer = Box::new(move |_| changed.notify_one());
                let permissions = supervisor.permissions(Launch::attended());
                let run = RoutineRun::new(job, &permissions)?;
                if resumes {
                    self.discard_killed_batch(&name).await?;
                }
                let session = supervisor.start_run(permissions, run.title(), run).await?;
                self.shown.switch_to(&session).await;
            }
            GetResults { name } => {
                return Ok(Reply::Results { results: supervisor.routine_results(&name).await? });
            }
            ExportResults { name, path } => {
                supervisor.export_routine_results(&name, typed_path(&path)?).await?
            }
            StartLesson { lesson } => self.start_lesson(lesson).await?,
            RunPracticeRows => self.run_practice_rows().await?,
            EndTour => self.end_tour().await?,
        }
        Ok(Reply::Done)
    }

    /// The run that resumes it tells of its unknown rows from here on.
    async fn discard_killed_batch(&self, routine: &str) -> Result<()> {
        let journal = &self.services.journal;
        match journal.batch_session(routine).await? {
            Some(id)
                if journal
                    .session(&id)
                    .await
                    .is_ok_and(|it| it.status == SessionStatus::Orphaned) =>
            {
                self.discard_run(&id).await
            }
            _ => Ok(()),
        }
    }

    pub(crate) async fn follow_routines(&self) -> Option<Update> {
        let routines = self.supervisor.routines().await;
        let routines =
            routines.inspect_err(|error| tracing::warn!(%error, "the routines are unreadable"));
        Some(Update::Routines { routines: routines.ok()?, tour: self.tour_view() })
    }

    /// Those that can run with no value given.
    pub(crate) fn ready_routines(&self) -> Vec<String> {
        let mut routines = self.services.routines.list();
        routines.retain(|routine| {
            routine.error.is_none()
                && routine.parameters.iter().all(|parameter| parameter.default.is_some())
        });
        routines.into_iter().map(|routine| routine.name).collect()
    }
}
