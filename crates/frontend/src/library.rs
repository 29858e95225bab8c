//! The list of sessions, and what the user does with one of them.

use std::collections::HashMap;

use reins_host::{Error, Result, locked, off_thread};
use reins_protocol::{ExportFormat, SessionStatus, SessionSummary};

use crate::{App, workspace::full_path};

impl App {
    /// Without subagents, each of which lends its parent a status that wants more attention.
    /// A scheduled routine's are left to its history, unless one is shown or waits for the user.
    pub(crate) fn listed(&self, mut sessions: Vec<SessionSummary>) -> Vec<SessionSummary> {
        const RISING: [SessionStatus; 3] =
            [SessionStatus::Orphaned, SessionStatus::Running, SessionStatus::Waiting];
        let rank = |status| RISING.iter().position(|other| *other == status);
        let live = self.supervisor.sessions_and_subagents();
        let live = live.iter().filter(|it| it.feed.view().status == SessionStatus::Waiting);
        let waiting: Vec<&str> = live.map(|session| session.id()).collect();
        let mut highest: HashMap<String, Option<usize>> = HashMap::new();
        for SessionSummary { id, parent_id, status, .. } in &sessions {
            let status =
                if waiting.contains(&id.as_str()) { SessionStatus::Waiting } else { *status };
            let so_far = highest.entry(parent_id.as_ref().unwrap_or(id).clone()).or_default();
            *so_far = rank(status).max(*so_far);
        }
        sessions.retain(|session| session.parent_id.is_none());
        for session in &mut sessions {
            session.status = highest[&session.id].map_or(session.status, |rank| RISING[rank]);
        }
        let shown = self.shown.feed().id.clone();
        let in_histories = &locked(&self.schedules).sessions;
        let is_scheduled = |id: &str| {
            let is_live = self.supervisor.session(id).is_ok_and(|it| {
                it.permissions.launch.schedule.is_some() && !it.feed.read(|it| it.digest.has_task)
            });
            is_live || in_histories.contains(id)
        };
        sessions.retain(|it| {
            it.id == shown || it.status == SessionStatus::Waiting || !is_scheduled(&it.id)
        });
        sessions
    }

    pub(crate) async fn show_change(
        &self,
        id: &str,
        change: u32,
        show: fn(&std::path::Path) -> std::io::Result<()>,
    ) -> Result<()> {
        let file = self.supervisor.session_or_subagent(id)?.toolbox.files.history.file_of(change);
        let file = file.filter(|file| file.exists());
        let file = file.ok_or("That file is no longer there.")?;
        off_thread(move || show(&file)).await?.map_err(Error::new)
    }

    pub(crate) async fn export(&self, id: &str, format: ExportFormat, path: &str) -> Result<()> {
        let path = full_path(path)?;
        let export = self.supervisor.export_session(id).await?;
        let text = match format {
            ExportFormat::Markdown => export.markdown(),
            ExportFormat::Json => format!("{:#}\n", export.into_json()),
        };
        let written = tokio::fs::write(&path, text).await;
        written.map_err(|error| Error::new(format!("Cannot write {}: {error}.", path.display())))
    }
}
