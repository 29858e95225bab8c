//! What the supervisor lends to all the sessions of one process.

use std::sync::{Arc, Mutex};

use reins_browser::BrowserPool;
use reins_config::Config;
use reins_desktop::Desktop;
use reins_extensions::Extensions;
use reins_host::{Home, Result, locked};
use reins_journal::Journal;
use reins_local_model::LocalModels;
use tokio::sync::Notify;
use tokio_util::task::TaskTracker;

use crate::{Hold, queue::Queue};

pub struct Services {
    pub home: Home,
    pub journal: Journal,
    pub browsers: Arc<BrowserPool>,
    pub local_models: LocalModels,
    pub extensions: Arc<Extensions>,
    pub routines: reins_routine::Store,
    /// Only the app has one.
    pub desktop: Option<Arc<Desktop>>,
    /// Why the desktop cannot be driven just now.
    pub desktop_obstacle: Mutex<Option<String>>,
    pub hold: Hold,
    /// Notified when anything that a client may show has changed, in any session.
    pub changed: Arc<Notify>,
    /// Writes to the journal that no call waits for.
    pub(crate) chores: TaskTracker,
    pub(crate) queue: Queue,
}

impl Services {
    pub async fn open(home: &Home, desktop: Option<Arc<Desktop>>) -> Result<Arc<Self>> {
        let data = home.data_dir();
        let browsers = BrowserPool::new(data);
        let changed = Arc::<Notify>::default();
        Ok(Arc::new(Self {
            home: home.clone(),
            journal: Journal::open(data).await?,
            local_models: LocalModels::new(data, browsers.ports.clone(), changed.clone()),
            extensions: Arc::new(Extensions::new(data, changed.clone())),
            routines: reins_routine::Store::new(home.routines_dir()),
            desktop_obstacle: Mutex::new(Some("Reins is still starting.".into())),
            hold: Hold::new(data),
            chores: TaskTracker::new(),
            queue: Queue::default(),
            browsers,
            desktop,
            changed,
        }))
    }

    pub fn allows_desktop(&self, config: Option<&Config>) -> bool {
        locked(&self.desktop_obstacle).is_none() && config.is_some_and(|config| config.computer)
    }

    pub async fn close(&self) {
        self.local_models.set_up.cancel();
        tokio::join!(self.local_models.stop(), self.extensions.close());
        self.chores.close();
        self.chores.wait().await;
        if let Err(error) = self.journal.checkpoint().await {
            tracing::warn!(%error, "the journal was not checkpointed");
        }
    }
}
