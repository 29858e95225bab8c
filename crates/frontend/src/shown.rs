//! Which session the window shows, and which others it has the supervisor keep open.

use std::sync::{Arc, Mutex};

use reins_host::{Result, locked};
use reins_journal::JournalError;
use reins_protocol::SessionSummary;
use reins_runtime::Supervisor;
use reins_session::{Launch, Session, Sink, ViewFeed};

/// Idle sessions that keep their browser and their session grants while another is shown.
const IDLE_SESSIONS_KEPT: usize = 3;

pub(crate) struct Shown {
    supervisor: Arc<Supervisor>,
    showing: Mutex<Showing>,
    switching: tokio::sync::Mutex<()>,
}

struct Showing {
    feed: Arc<ViewFeed>,
    /// The shown session's entry in the list, if another process holds it.
    elsewhere: Option<SessionSummary>,
    /// The ids of the open sessions that have been shown, the latest first.
    recent: Vec<String>,
    sink: Option<Sink>,
}

impl Shown {
    pub fn new(supervisor: &Arc<Supervisor>) -> Self {
        let feed = supervisor.create(Launch::attended()).feed.clone();
        let showing = Showing { recent: vec![feed.id.clone()], feed, elsewhere: None, sink: None };
        Self {
            supervisor: supervisor.clone(),
            showing: showing.into(),
            switching: Default::default(),
        }
    }

    pub fn watch(&self, sink: Sink) {
        let mut showing = locked(&self.showing);
        showing.sink = Some(sink.clone());
        showing.feed.watch(Some(sink));
    }

    pub fn feed(&self) -> Arc<ViewFeed> {
        locked(&self.showing).feed.clone()
    }

    /// Nothing if another process holds it.
    pub fn session(&self) -> Option<Arc<Session>> {
        self.supervisor.session(&self.feed().id).ok()
    }

    pub async fn open_new(&self) {
        self.switch_to(&self.supervisor.create(Launch::attended())).await;
    }

    pub async fn switch_to(&self, session: &Session) {
        let _one_at_a_time = self.switching.lock().await;
        self.show(session.feed.clone(), None);
    }

    /// `ending` closes or deletes the session. If that is the one shown, a new one takes its place.
    pub async fn leave(&self, id: &str, ending: impl Future<Output = Result<()>>) -> Result<()> {
        let _one_at_a_time = self.switching.lock().await;
        ending.await?;
        if self.feed().id == id {
            self.show(self.supervisor.create(Launch::attended()).feed.clone(), None);
        }
        Ok(())
    }

    /// Given a subagent, it opens the parent.
    pub async fn open(&self, id: &str) -> Result<()> {
        let _one_at_a_time = self.switching.lock().await;
        match self.supervisor.session(id) {
            Ok(_) => self.open_in_turn(id).await,
            Err(_) => self.open_in_turn(&self.supervisor.root_of(id).await?).await,
        }
    }

    /// Brings the shown session in step with the process that holds it, or takes it over from its schedule.
    pub async fn refresh(&self, list: &[SessionSummary]) {
        let _one_at_a_time = self.switching.lock().await;
        let feed = self.feed();
        let was_scheduled = feed.permissions.launch.schedule.is_some()
            && self.session().is_none()
            && !self.supervisor.services.journal.is_held(&feed.id);
        if was_scheduled && self.open_in_turn(&feed.id).await.is_err() {
            self.show(self.supervisor.create(Launch::attended()).feed.clone(), None);
        }
        let Some(seen) = locked(&self.showing).elsewhere.clone() else { return };
        if (!list.contains(&seen) || !self.supervisor.services.journal.is_held(&seen.id))
            && let Err(error) = self.open_in_turn(&seen.id).await
        {
            tracing::info!(%error, "a session of another process can no longer be followed");
            locked(&self.showing).elsewhere = None;
        }
    }

    async fn open_in_turn(&self, id: &str) -> Result<()> {
        let supervisor = &self.supervisor;
        if let Ok(session) = supervisor.session(id) {
            self.show(session.feed.clone(), None);
            return Ok(());
        }
        match supervisor.services.journal.take_session(id).await {
            Err(JournalError::InUse(_)) => {
                let listed = supervisor.stored_sessions().await?.into_iter().find(|it| it.id == id);
                let shown = Some(self.feed()).filter(|shown| shown.id == id);
                let first = shown.map_or(usize::MAX, |shown| shown.read(|it| it.first_record));
                let permissions = supervisor.permissions(Launch::attended());
                self.show(ViewFeed::of_stored(id, permissions, first).await?, listed);
            }
            log => self.show(supervisor.take(Launch::attended(), log?).await?.feed.clone(), None),
        }
        Ok(())
    }

    fn show(&self, feed: Arc<ViewFeed>, elsewhere: Option<SessionSummary>) {
        let mut showing = locked(&self.showing);
        showing.feed.watch(None);
        feed.watch(showing.sink.clone());

        let mut idle = 0;
        showing.recent.retain(|id| {
            let session = self.supervisor.session(id).ok().filter(|_| *id != feed.id);
            let session = session.filter(|it| it.permissions.launch.schedule.is_none());
            let Some(session) = session else { return false };
            idle += usize::from(!session.is_busy() && session.has_run());
            let stays = session.is_busy() || session.has_run() && idle <= IDLE_SESSIONS_KEPT;
            if !stays {
                tokio::spawn(self.supervisor.close(&session));
            }
            stays
        });
        showing.recent.insert(0, feed.id.clone());
        showing.feed = feed;
        showing.elsewhere = elsewhere;
    }
}
