//! The browser tool family.
//!
//! From the bottom up: `connect` finds or starts a browser and speaks its protocol; `state` folds
//! the browser's events; `page` reads frames and resolves targets, through the TypeScript in
//! `page/`; `act` sends input, waits for what it caused and reports; `tools` has one file a tool.
//!
//! No call waits without a deadline, and a dialog is state, never a hang.

mod act;
mod connect;
mod driver;
mod fault;
mod names;
mod page;
mod state;
mod step;
mod surroundings;
mod tools;
mod visit;

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

pub use connect::find_program;
use driver::Driver;
use fault::Fault;
use names::Names;
use reins_host::Workspace;
use reins_net::AllowedHost;
use reins_tool::{AnyTool, SiteRules};
use surroundings::Surroundings;
use visit::Visit;

pub const FAMILY: &str = "browser";

type Result<T, E = Fault> = std::result::Result<T, E>;

/// Read afresh for each call.
#[derive(Clone)]
pub struct Settings {
    pub source: Source,
    pub strict: bool,
    pub allowed_hosts: Vec<AllowedHost>,
}

#[derive(Clone)]
pub enum Source {
    /// A browser that Reins starts, with a throw-away profile.
    Isolated { program: Option<String>, headed: bool },
    /// A running browser's debugging address.
    Endpoint(url::Url),
}

/// One session's browser, started when a call first needs it.
#[derive(Clone)]
pub struct Browser {
    surroundings: Arc<Surroundings>,
    driver: Arc<tokio::sync::Mutex<Option<Arc<Driver>>>>,
}

impl Browser {
    pub fn new(
        workspace: Workspace,
        rules: Arc<dyn SiteRules>,
        settings: impl Fn() -> Result<Settings, String> + Send + Sync + 'static,
    ) -> Self {
        Self {
            surroundings: Arc::new(Surroundings::new(workspace, rules, Box::new(settings))),
            driver: Arc::default(),
        }
    }

    /// Give it each earlier result of a resumed session, so that an old ref never names a new element.
    pub fn avoid_names_in(&self, result: &str) {
        self.names().avoid(result);
    }

    pub fn tools(&self) -> Vec<AnyTool> {
        tools::all(self)
    }

    /// Ends a browser that Reins started, and disconnects from any other.
    pub async fn release(&self) {
        let driver = self.driver.lock().await.take();
        if let Some(driver) = driver {
            driver.end().await;
        }
        self.names().void_refs();
    }

    fn names(&self) -> MutexGuard<'_, Names> {
        locked(&self.surroundings.names)
    }

    async fn running(&self) -> Result<Arc<Driver>> {
        self.driver.lock().await.clone().ok_or(Fault::NoPage)
    }

    async fn started(&self) -> Result<Arc<Driver>> {
        let mut slot = self.driver.lock().await;
        if let Some(driver) = slot.clone().filter(|driver| !driver.state().lost) {
            return Ok(driver);
        }
        *slot = None;
        Ok(slot.insert(Driver::start(&self.surroundings).await?).clone())
    }

    /// The current tab, for the length of one call.
    async fn visit(&self, timeout: Duration) -> Result<Visit> {
        let driver = self.running().await?;
        let tab = driver.state().current_tab()?;
        Ok(Visit::new(driver, tab, timeout))
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
