use std::{
    path::Path,
    sync::{Arc, Mutex},
};

use reins_browser::Fleet;
use reins_desktop::Desktop;
use reins_host::{Home, Workspace};
use reins_journal::{Journal, JournalError, SessionInfo};
use reins_protocol::{Item, SessionSummary};
use tokio::sync::Notify;
use tokio_util::task::TaskTracker;

use crate::{
    Error, Launch, Result, Session,
    config::ConfigStore,
    logging,
    session::{Transcript, shown_status},
    take_back::{self, Hold},
};

/// What all the sessions of one process share.
pub struct Core {
    pub(crate) journal: Journal,
    pub(crate) config: ConfigStore,
    pub(crate) workspace: Workspace,
    pub(crate) fleet: Arc<Fleet>,
    /// Only the app has one.
    pub(crate) desktop: Option<Arc<Desktop>>,
    /// Why the desktop cannot be driven just now.
    pub(crate) desktop_obstacle: Mutex<Option<String>>,
    pub(crate) hold: Hold,
    /// Something that the app shows has changed, in whichever session.
    pub(crate) changed: Arc<Notify>,
    /// Writes to the journal that no call waits for.
    pub(crate) chores: TaskTracker,
}

pub struct SessionExport {
    pub summary: SessionSummary,
    pub items: Vec<Item>,
}

impl Core {
    /// Opens the user's journal and starts the log.
    pub async fn start(workspace: &Path) -> Result<Arc<Self>> {
        Self::start_with(workspace, None).await
    }

    pub(crate) async fn start_with(
        workspace: &Path,
        desktop: Option<Arc<Desktop>>,
    ) -> Result<Arc<Self>> {
        let home = Home::find().map_err(Error::new)?;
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
        let workspace = Workspace::open(workspace)?;
        let config = ConfigStore::new(home.config_file(), workspace.root());
        let journal = Journal::open(home.data_dir()).await?;
        let core = Arc::new(Self {
            journal,
            desktop,
            desktop_obstacle: Mutex::new(Some("Reins is still starting.".into())),
            hold: Hold::new(home.data_dir()),
            changed: Arc::default(),
            config,
            workspace,
            fleet: Fleet::new(home.data_dir()),
            chores: TaskTracker::new(),
        });
        tokio::spawn(take_back::follow_other_processes(Arc::downgrade(&core)));
        Ok(core)
    }

    /// Fails if the config is broken.
    pub fn config_warnings(&self) -> Result<Vec<String>> {
        Ok(self.config.current()?.warnings.clone())
    }

    /// Newest first.
    pub async fn sessions(&self) -> Result<Vec<SessionSummary>> {
        Ok(self.journal.sessions().await?.into_iter().map(summary).collect())
    }

    pub async fn export_session(self: &Arc<Self>, id: &str) -> Result<SessionExport> {
        if self.journal.session(id).await?.status == reins_journal::SessionStatus::Orphaned {
            // Opening it is what marks an interrupted action as unknown.
            Session::open(self, Launch::default(), id).await?;
        }
        let items = self.transcript(id).await?.into_items();
        Ok(SessionExport { summary: summary(self.journal.session(id).await?), items })
    }

    pub async fn delete_session(&self, id: &str) -> Result<()> {
        Ok(self.journal.delete_session(id).await?)
    }

    /// Call before the process exits.
    pub async fn close(&self) {
        self.chores.close();
        self.chores.wait().await;
        if let Err(error) = self.journal.checkpoint().await {
            tracing::warn!(%error, "the journal was not checkpointed");
        }
    }

    pub(crate) async fn transcript(&self, id: &str) -> Result<Transcript, JournalError> {
        Ok(Transcript::of(&self.journal.records(id, 0).await?))
    }
}

fn summary(info: SessionInfo) -> SessionSummary {
    SessionSummary {
        id: info.id,
        parent_id: info.parent_id,
        title: info.title,
        status: shown_status(info.status),
        updated_at: info.updated_at,
    }
}
