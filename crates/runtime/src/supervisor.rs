use std::{
    path::Path,
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicU64, Ordering},
    },
};

use reins_config::Workplace;
use reins_desktop::Desktop;
use reins_host::{Error, FolderWatch, Home, Result, locked};
use reins_journal::SessionLog;
use reins_session::{Launch, Permissions, Run, Services, Session};

use crate::{families::FAMILIES, logging};

pub struct Supervisor {
    pub services: Arc<Services>,
    /// Where a new session works.
    workplace: Mutex<Arc<Workplace>>,
    /// Every session that may run in this process, so that a take-back finds each of them.
    sessions: Mutex<Vec<Arc<Session>>>,
    hold_watch: OnceLock<FolderWatch>,
    /// How often control has been taken back in this very process.
    pub own_take_backs: AtomicU64,
}

impl Supervisor {
    /// Opens the user's journal and starts the log.
    pub async fn start(workspace: &Path, desktop: Option<Arc<Desktop>>) -> Result<Arc<Self>> {
        let home = Home::find()?;
        if let Err(error) = logging::start(&home.data_dir().join("logs")) {
            eprintln!("Reins will keep no log: {error}");
        }
        tracing::info!(version = env!("CARGO_PKG_VERSION"), "started");
        Self::at(&home, workspace, desktop).await
    }

    pub(crate) async fn at(
        home: &Home,
        workspace: &Path,
        desktop: Option<Arc<Desktop>>,
    ) -> Result<Arc<Self>> {
        Ok(Arc::new(Self {
            services: Services::open(home, desktop).await?,
            workplace: Mutex::new(Workplace::open(home, workspace)?),
            sessions: Mutex::default(),
            hold_watch: OnceLock::new(),
            own_take_backs: AtomicU64::new(0),
        }))
    }

    pub fn workplace(&self) -> Arc<Workplace> {
        locked(&self.workplace).clone()
    }

    pub fn move_to(&self, workplace: Arc<Workplace>) {
        *locked(&self.workplace) = workplace;
    }

    /// Those of a new session.
    pub fn permissions(&self, launch: Launch) -> Permissions {
        Permissions::new(&self.services, launch, self.workplace())
    }

    pub fn create(self: &Arc<Self>, launch: Launch) -> Arc<Session> {
        self.create_with(self.permissions(launch))
    }

    pub(crate) fn create_with(self: &Arc<Self>, permissions: Permissions) -> Arc<Session> {
        self.keep(Session::create(permissions, FAMILIES))
    }

    /// Starts the run in a session of its own.
    pub async fn start_run(
        self: &Arc<Self>,
        permissions: Permissions,
        title: String,
        run: impl Run,
    ) -> Result<Arc<Session>> {
        let session = self.create_with(permissions);
        if let Err(error) = session.start(Some(title), run).await {
            self.close(&session).await;
            return Err(error);
        }
        Ok(session)
    }

    /// For listing or trying a session's tools. It must start no run, since no take-back reaches it.
    pub fn sample_session(&self, launch: Launch) -> Arc<Session> {
        Session::create(self.permissions(launch), FAMILIES)
    }

    /// Given a subagent, it opens the parent.
    pub async fn open(self: &Arc<Self>, launch: Launch, id: &str) -> Result<Arc<Session>> {
        self.take(launch, self.services.journal.take_session(&self.root_of(id).await?).await?).await
    }

    pub async fn take(self: &Arc<Self>, launch: Launch, log: SessionLog) -> Result<Arc<Session>> {
        Ok(self.keep(Session::take(self.permissions(launch), FAMILIES, log).await?))
    }

    /// The session that has to be open for this one to be driven: a subagent's parent, or itself.
    pub async fn root_of(&self, id: &str) -> Result<String> {
        let info = self.services.journal.session(id).await?;
        Ok(info.parent_id.unwrap_or(info.id))
    }

    fn keep(self: &Arc<Self>, session: Arc<Session>) -> Arc<Session> {
        self.watch_hold();
        locked(&self.sessions).push(session.clone());
        session
    }

    /// Without their subagents.
    pub fn sessions(&self) -> Vec<Arc<Session>> {
        locked(&self.sessions).clone()
    }

    pub fn sessions_and_subagents(&self) -> Vec<Arc<Session>> {
        let sessions = self.sessions();
        let subagents = sessions.iter().flat_map(|session| session.live_subagents());
        sessions.iter().cloned().chain(subagents).collect()
    }

    pub fn session(&self, id: &str) -> Result<Arc<Session>> {
        find(self.sessions(), id)
    }

    pub fn session_or_subagent(&self, id: &str) -> Result<Arc<Session>> {
        find(self.sessions_and_subagents(), id)
    }

    /// The session can no longer be found from this moment, and has ended once the future has.
    pub fn close(&self, session: &Arc<Session>) -> impl Future<Output = ()> + use<> {
        locked(&self.sessions).retain(|other| !Arc::ptr_eq(other, session));
        let session = session.clone();
        async move { session.close().await }
    }

    /// Call before the process exits.
    pub async fn shut_down(&self) {
        for session in self.sessions() {
            self.close(&session).await;
        }
        self.services.close().await;
    }

    /// Stops input first, and waits for no task, queue or window.
    pub fn take_back(&self) -> Result<()> {
        self.services.desktop.iter().for_each(|desktop| desktop.halt());
        self.own_take_backs.fetch_add(1, Ordering::SeqCst);
        let written = self.services.hold.set(true);
        self.stop_everything();
        written
    }

    pub fn lift_hold(&self) -> Result<()> {
        self.services.hold.set(false).map(|()| self.follow_hold())
    }

    /// Goes on with the session's own run, or its subagent's. If a take-back paused it, that ends too.
    pub async fn resume(&self, session: &Arc<Session>, id: &str) -> Result<()> {
        if id == session.id() && session.permissions.is_taken_back() {
            session.check_can_continue()?;
            self.lift_hold()?;
        }
        session.resume(id).await
    }

    pub(crate) fn watch_hold(self: &Arc<Self>) {
        if self.hold_watch.get().is_some() {
            return;
        }
        let supervisor = Arc::downgrade(self);
        let name = self.services.hold.file.file_name().map(ToOwned::to_owned);
        let changed = move |path: &Path| {
            if path.file_name() == name.as_deref()
                && let Some(supervisor) = supervisor.upgrade()
            {
                supervisor.follow_hold();
            }
        };
        match FolderWatch::new(&[self.services.home.data_dir()], changed) {
            Ok(watch) => drop(self.hold_watch.set(watch)),
            Err(error) => {
                tracing::warn!(%error, "a take-back elsewhere will stop only later calls")
            }
        }
        self.follow_hold();
    }

    fn stop_everything(&self) {
        self.services.desktop.iter().for_each(|desktop| desktop.halt());
        self.services.hold.applied.send_replace(true);
        self.sessions_and_subagents().iter().for_each(|session| session.stop_for_hold());
        self.services.changed.notify_one();
    }

    fn follow_hold(&self) {
        let hold = &self.services.hold;
        let was_on = *hold.applied.borrow();
        match (was_on, hold.is_on()) {
            (false, true) => self.stop_everything(),
            (true, false) => {
                hold.applied.send_replace(false);
                self.services.changed.notify_one();
            }
            _ => {}
        }
    }
}

fn find(sessions: Vec<Arc<Session>>, id: &str) -> Result<Arc<Session>> {
    let found = sessions.into_iter().find(|session| session.id() == id);
    found.ok_or_else(|| {
        Error::new("This session is not open here. Another Reins process may have it.")
    })
}
