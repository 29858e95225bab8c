//! The sessions that the app holds, and which of them the window shows.

use std::sync::{Arc, Mutex};

use reins_journal::JournalError;
use reins_protocol::SessionSummary;

use super::launch;
use crate::{Core, Error, Result, Session, Sink, locked, session::Oversight};

/// Idle sessions that keep their browser and their session grants while another is shown.
const IDLE_SESSIONS_KEPT: usize = 3;

pub(super) struct Shelf {
    core: Arc<Core>,
    state: Mutex<State>,
    switching: tokio::sync::Mutex<()>,
}

struct State {
    /// Least recently shown first.
    held: Vec<Arc<Session>>,
    shown: Arc<Oversight>,
    /// The shown session's entry in the list, if another process holds it.
    elsewhere: Option<SessionSummary>,
    sink: Option<Sink>,
}

impl Shelf {
    pub async fn new(core: &Arc<Core>) -> Result<Self> {
        let first = Session::create(core, launch()).await?;
        let state = State {
            shown: first.oversight.clone(),
            held: vec![first],
            elsewhere: None,
            sink: None,
        };
        Ok(Self { core: core.clone(), state: Mutex::new(state), switching: Default::default() })
    }

    pub fn watch(&self, sink: Sink) {
        let mut state = locked(&self.state);
        state.sink = Some(sink.clone());
        state.shown.watch(Some(sink));
    }

    pub fn sessions(&self) -> Vec<Arc<Session>> {
        locked(&self.state).held.clone()
    }

    pub fn get(&self, id: &str) -> Result<Arc<Session>> {
        let found = self.sessions().into_iter().find(|session| session.id() == id);
        found.ok_or_else(|| {
            Error::new("This session is not open here. Another Reins process may have it.")
        })
    }

    /// The shown session, unless another process holds it.
    pub fn shown(&self) -> Option<Arc<Session>> {
        let state = locked(&self.state);
        state.held.iter().find(|session| Arc::ptr_eq(&session.oversight, &state.shown)).cloned()
    }

    pub async fn open_new(&self) -> Result<()> {
        let _one_at_a_time = self.switching.lock().await;
        self.show_held(Session::create(&self.core, launch()).await?);
        Ok(())
    }

    pub async fn open(&self, id: &str) -> Result<()> {
        let _one_at_a_time = self.switching.lock().await;
        self.open_in_turn(id).await
    }

    /// Brings the shown session in step with the config, and with the process that holds it.
    pub async fn refresh(&self, list: &[SessionSummary]) {
        let _one_at_a_time = self.switching.lock().await;
        let elsewhere = {
            let state = locked(&self.state);
            state.shown.change(|_| ());
            state.elsewhere.clone()
        };
        if let Some(seen) = elsewhere.filter(|seen| !list.contains(seen))
            && let Err(error) = self.open_in_turn(&seen.id).await
        {
            tracing::info!(%error, "a session of another process can no longer be followed");
            locked(&self.state).elsewhere = None;
        }
    }

    async fn open_in_turn(&self, id: &str) -> Result<()> {
        if let Ok(session) = self.get(id) {
            self.show_held(session);
            return Ok(());
        }
        match self.core.journal.take_session(id).await {
            Err(JournalError::InUse(_)) => {
                let listed = self.core.sessions().await?.into_iter().find(|listed| listed.id == id);
                let oversight = Oversight::new(
                    &self.core,
                    launch(),
                    id,
                    &self.core.journal.records(id, 0).await?,
                );
                oversight.change(|state| state.read_only = true);
                self.show(oversight, listed);
            }
            log => self.show_held(Session::assemble(&self.core, launch(), log?).await?),
        }
        Ok(())
    }

    fn show_held(&self, session: Arc<Session>) {
        let mut state = locked(&self.state);
        state.held.retain(|other| other.id() != session.id());
        state.held.push(session.clone());
        drop(state);
        self.show(session.oversight.clone(), None);
    }

    fn show(&self, oversight: Arc<Oversight>, elsewhere: Option<SessionSummary>) {
        let mut state = locked(&self.state);
        state.shown.watch(None);
        oversight.watch(state.sink.clone());

        let mut idle = 0;
        for session in std::mem::take(&mut state.held).into_iter().rev() {
            let in_use = session.is_running() || Arc::ptr_eq(&session.oversight, &oversight);
            idle += usize::from(!in_use && session.has_run());
            if in_use || session.has_run() && idle <= IDLE_SESSIONS_KEPT {
                state.held.insert(0, session);
            } else {
                tokio::spawn(async move { session.close().await });
            }
        }
        (state.shown, state.elsewhere) = (oversight, elsewhere);
    }
}
