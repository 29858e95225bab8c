use std::{path::Path, sync::Arc};

use reins_browser::Fleet;
use reins_host::{Home, Workspace};
use reins_journal::{Journal, JournalError, SessionInfo};
use reins_protocol::{Item, SessionSummary};
use tokio_util::task::TaskTracker;

use crate::{
    Error, Launch, Result, Session,
    config::ConfigStore,
    logging,
    session::{Transcript, shown_status},
};

/// What all the sessions of one process share.
pub struct Core {
    pub(crate) journal: Journal,
    pub(crate) config: ConfigStore,
    pub(crate) workspace: Workspace,
    pub(crate) fleet: Arc<Fleet>,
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
        let home = Home::find().map_err(Error::new)?;
        if let Err(error) = logging::start(&home.data_dir().join("logs")) {
            eprintln!("Reins will keep no log: {error}");
        }
        tracing::info!(version = env!("CARGO_PKG_VERSION"), "started");
        Self::at(&home, workspace).await
    }

    pub(crate) async fn at(home: &Home, workspace: &Path) -> Result<Arc<Self>> {
        let workspace = Workspace::open(workspace)?;
        let config = ConfigStore::new(home.config_file(), workspace.root());
        let journal = Journal::open(home.data_dir()).await?;
        Ok(Arc::new(Self {
            journal,
            config,
            workspace,
            fleet: Fleet::new(home.data_dir()),
            chores: TaskTracker::new(),
        }))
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
