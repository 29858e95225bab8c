//! The browser tool family.
//!
//! From the bottom up: `connect` finds or starts a browser and speaks its protocol; `state` folds
//! the browser's events; `page` reads frames and resolves targets, through the TypeScript in
//! `page/`; `act` sends input, waits for what it caused and reports; `tools` has one file a tool.
//!
//! No call waits without a deadline, and a dialog is state, never a hang.

mod act;
mod caps;
mod connect;
mod driver;
mod fault;
mod fleet;
#[doc(hidden)]
pub mod fuzz;
mod lock;
mod names;
mod page;
mod render;
mod rung;
mod settings;
mod state;
mod step;
mod surroundings;
mod tools;
mod visit;
mod watching;

use std::{
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

pub use connect::{Chrome, Presence, find_program, variable};
use driver::Driver;
use fault::Fault;
pub use fleet::{Fleet, Reservation};
use names::Names;
pub use page::ARTIFACTS;
use reins_host::locked;
use reins_net::Guard;
use reins_tool::{AnyTool, ToolError};
use rung::{Plan, Rung};
pub use settings::*;
pub use state::DOWNLOADS;
pub use surroundings::Context;
use surroundings::Surroundings;
use visit::Visit;
pub use watching::TabStatus;

pub const FAMILY: &str = "browser";

type Result<T, E = Fault> = std::result::Result<T, E>;

/// One session's browser, started when a call first needs it.
#[derive(Clone)]
pub struct Browser {
    surroundings: Arc<Surroundings>,
    driver: Arc<Mutex<Option<Arc<Driver>>>>,
}

impl Browser {
    pub fn new(context: Context) -> Self {
        Self { surroundings: Arc::new(Surroundings::new(context)), driver: Arc::default() }
    }

    /// Give it each earlier result of a resumed session, so that an old ref never names a new element.
    pub fn avoid_names_in(&self, result: &str) {
        self.names().avoid(result);
    }

    pub fn tools(&self) -> Vec<AnyTool> {
        tools::all(self)
    }

    /// Whether the next call would be in the Chrome where the user is signed in.
    pub fn is_users_chrome(&self) -> bool {
        self.usual_plan().is_ok_and(|plan| plan.users_chrome)
    }

    /// The address rules at this moment.
    pub fn guard(&self) -> Result<Guard, ToolError> {
        self.surroundings.guard()
    }

    /// Ends a browser that Reins started, and lets go of any other, or stops waiting for one.
    pub async fn release(&self) {
        self.surroundings.released.notify_waiters();
        self.replace(None).await;
    }

    /// Drops what `browser.session` chose, and a browser that is not of the user's mode.
    pub async fn follow_settings(&self) {
        *locked(&self.surroundings.choice) = None;
        if self
            .current()
            .is_none_or(|driver| self.surroundings.rung().ok().as_ref() != Some(&driver.rung))
        {
            self.release().await;
        }
    }

    async fn replace(&self, driver: Option<Arc<Driver>>) {
        let earlier = std::mem::replace(&mut *locked(&self.driver), driver);
        self.names().void_refs();
        if let Some(earlier) = earlier {
            earlier.end().await;
        }
    }

    fn names(&self) -> MutexGuard<'_, Names> {
        locked(&self.surroundings.names)
    }

    /// It may have lost its connection.
    fn current(&self) -> Option<Arc<Driver>> {
        locked(&self.driver).clone()
    }

    fn connected_to(&self, rung: &Rung) -> Option<Arc<Driver>> {
        self.current().filter(|driver| driver.rung == *rung && !driver.state().lost)
    }

    async fn running(&self) -> Result<Arc<Driver>> {
        let driver = self.current().ok_or(Fault::NoPage)?;
        // Turning away from the user's own browser lowers authority, which applies at once.
        if driver.users_chrome && self.surroundings.rung()? != driver.rung {
            self.release().await;
            return Err(Fault::NoPage);
        }
        Ok(driver)
    }

    fn plan(&self, rung: Rung) -> Result<Plan> {
        Ok(match self.connected_to(&rung) {
            Some(driver) => Plan { rung, users_chrome: driver.users_chrome, consent: None },
            None => Plan {
                users_chrome: rung.is_users_chrome(),
                consent: rung.consent(&self.surroundings.settings()?),
                rung,
            },
        })
    }

    /// For a call that stays on the session's own rung.
    fn usual_plan(&self) -> Result<Plan> {
        self.plan(self.surroundings.rung()?)
    }

    /// As `started`, unless the user has chosen another browser since the call was judged.
    async fn started_as_usual(&self, plan: &Plan) -> Result<Arc<Driver>> {
        match self.surroundings.rung()? == plan.rung {
            true => self.started(plan).await,
            false => Err(Fault::BrowserChanged),
        }
    }

    async fn started(&self, plan: &Plan) -> Result<Arc<Driver>> {
        let released = self.surroundings.released.notified();
        if let Some(driver) = self.connected_to(&plan.rung) {
            return Ok(driver);
        }
        let now = self.plan(plan.rung.clone())?;
        if (now.consent, now.users_chrome) != (plan.consent, plan.users_chrome) {
            return Err(Fault::BrowserChanged);
        }
        let ending = self.current().and_then(|earlier| earlier.state().ending.clone());
        // It may need the earlier one's slot or profile. Otherwise a failure leaves that one as it was.
        if plan.rung.is_isolated() {
            self.replace(None).await;
        }
        let driver = tokio::select! {
            driver = Driver::start(&self.surroundings, plan) => driver?,
            () = released => return Err(Fault::BrowserChanged),
        };
        ending
            .into_iter()
            .for_each(|ending| driver.state().notice(format!("{ending} This is a new one.")));
        self.replace(Some(driver.clone())).await;
        Ok(driver)
    }

    /// The current tab, for the length of one call.
    async fn visit(&self, timeout: Duration) -> Result<Visit> {
        let driver = self.running().await?;
        let tab = driver.state().current_tab()?;
        Ok(Visit::new(driver, tab, timeout))
    }
}
