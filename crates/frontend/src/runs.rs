//! Subagents and orphans, as the window shows and steers them.

use std::sync::Arc;

use reins_host::{Error, Result};
use reins_protocol::{Orphan, SessionStatus, SessionSummary, Update};
use reins_session::{
    Launch, Sink, ViewFeed,
    shown::subagent_name,
    subagents::{labelled, members, progress},
};

use crate::{App, app::Watch};

const ORPHANS_LISTED: usize = 50;

impl App {
    /// The next refresh sends the transcript.
    pub(crate) async fn watch_subagent(&self, id: Option<String>) {
        *self.watched.lock().await = id.map(|id| Watch { id, source: None, as_of: None });
    }

    pub(crate) async fn show_earlier(&self, id: &str) -> Result<()> {
        let watched = self.watched.lock().await.as_ref().and_then(|watch| watch.source.clone());
        let mut shown = watched.into_iter().chain([self.shown.feed()]);
        match shown.find(|feed| feed.id == id) {
            Some(feed) => feed.show_earlier().await,
            None => Err(Error::new("That session is no longer shown.")),
        }
    }

    pub(crate) async fn resume_run(&self, id: &str) -> Result<()> {
        let root = self.supervisor.root_of(id).await?;
        self.shown.open(&root).await?;
        self.supervisor.resume(&self.supervisor.session(&root)?, id).await
    }

    pub(crate) async fn discard_run(&self, id: &str) -> Result<()> {
        let root = self.supervisor.root_of(id).await?;
        if let Ok(session) = self.supervisor.session(&root) {
            return session.discard(id).await;
        }
        let session = self.supervisor.open(Launch::attended(), &root).await?;
        let discarded = session.discard(id).await;
        self.supervisor.close(&session).await;
        discarded
    }

    pub(crate) async fn follow_runs(
        &self,
        sessions: &[SessionSummary],
        sink: &Sink,
    ) -> Vec<Update> {
        let followed = self.follow_watched(sessions, sink).await.map(|()| None);
        let results =
            [followed, self.orphans(sessions).await.map(Some), self.subagents().await.map(Some)];
        let logged = |error: &Error| tracing::warn!(%error, "the runs could not be listed");
        results.into_iter().filter_map(|result| result.inspect_err(logged).ok().flatten()).collect()
    }

    async fn subagents(&self) -> Result<Update> {
        let session_id = self.shown.feed().id.clone();
        let members =
            members(&self.services.journal, &session_id, self.shown.session().as_deref()).await?;
        let subagents = members.into_iter().map(|member| member.view).collect();
        Ok(Update::Subagents { session_id, subagents })
    }

    async fn orphans(&self, sessions: &[SessionSummary]) -> Result<Update> {
        let mut orphans = Vec::new();
        for session in sessions.iter().filter(|session| session.status == SessionStatus::Orphaned) {
            if orphans.len() == ORPHANS_LISTED {
                break;
            }
            let digest = self.services.journal.stored(&session.id).await?.digest;
            let progress = progress(&digest, true);
            let batch = self.services.journal.batch_run_by(&session.id).await?;
            // MCP clients often kill their servers, which leaves nothing to tell or to resume.
            if digest.has_task
                || digest.is_recording
                || batch.is_some()
                || !progress.unknown.is_empty()
            {
                let name = digest.assignment.map(|assignment| subagent_name(assignment.number));
                orphans.push(Orphan {
                    session: session.clone(),
                    name,
                    progress,
                    can_resume: digest.has_task && batch.is_none(),
                    batch,
                });
            }
        }
        Ok(Update::Orphans { orphans })
    }

    async fn follow_watched(&self, sessions: &[SessionSummary], sink: &Sink) -> Result<()> {
        let mut watched = self.watched.lock().await;
        let Some(watch) = watched.as_ref() else { return Ok(()) };
        let Some(listed) = sessions.iter().find(|session| session.id == watch.id) else {
            return Ok(());
        };
        let live =
            self.supervisor.session_or_subagent(&watch.id).ok().map(|live| live.feed.clone());
        let (source, as_of) = match (live, &watch.source) {
            (Some(live), Some(source)) if Arc::ptr_eq(source, &live) => return Ok(()),
            (Some(live), _) => (live, None),
            (None, _) if watch.as_of.as_ref() == Some(listed) => return Ok(()),
            (None, source) => {
                let first = source.as_ref().map_or(usize::MAX, |it| it.read(|it| it.first_record));
                let permissions = self.supervisor.permissions(Launch::attended());
                (ViewFeed::of_stored(&watch.id, permissions, first).await?, Some(listed.clone()))
            }
        };
        *watched = Some(Watch { id: listed.id.clone(), source: Some(source.clone()), as_of });
        source.watch(Some(labelled(&listed.id, sink.clone())));
        Ok(())
    }
}
