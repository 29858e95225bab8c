//! One session's browser.

use std::{
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use reins_host::locked;
use reins_net::Guard;
use reins_tool::ToolError;
use tokio::sync::mpsc::UnboundedSender;

use crate::{
    Context, Result, Settings,
    driver::Driver,
    fault::Fault,
    kind::{BrowserKind, JudgedBrowser},
    names::Names,
    pool::Evictable,
    state::Heard,
    surroundings::Surroundings,
    tab_call::TabCall,
};

/// One session's browser, started when a call first needs it.
#[derive(Clone)]
pub struct Browser {
    pub(crate) surroundings: Arc<Surroundings>,
    pub(crate) driver: Arc<Mutex<Option<Arc<Driver>>>>,
    /// Locked while any browser starts, so that a call and the spare never start one each.
    pub(crate) spare: Arc<tokio::sync::Mutex<Option<Arc<Driver>>>>,
    /// Takes the commands for a recording, which has a browser of its own.
    pub(crate) recorder: Arc<Mutex<Option<UnboundedSender<Heard>>>>,
}

impl Browser {
    pub fn new(context: Context) -> Self {
        Self::within(Surroundings::new(context))
    }

    pub(crate) fn within(surroundings: Surroundings) -> Self {
        Self {
            surroundings: Arc::new(surroundings),
            driver: Arc::default(),
            spare: Arc::default(),
            recorder: Arc::default(),
        }
    }

    /// For another browser, whose settings differ from this one's.
    pub(crate) fn context_with(
        &self,
        change: impl Fn(Settings) -> Settings + Send + Sync + 'static,
    ) -> Context {
        let context = self.surroundings.context.clone();
        let usual = context.settings.clone();
        Context { settings: Arc::new(move || usual().map(&change)), ..context }
    }

    /// Give it each earlier result of a resumed session, so that an old ref never names a new element.
    pub fn avoid_names_in(&self, result: &str) {
        self.names().avoid(result);
    }

    /// While the value lives, the lifetime cap waits for [`Browser::end_if_old`].
    pub fn defer_lifetime_cap(&self) -> Arc<()> {
        self.surroundings.errand.clone()
    }

    pub async fn end_if_old(&self) {
        if let Some(driver) = self.current().filter(|driver| driver.kind.is_isolated())
            && let Ok(settings) = self.surroundings.settings()
            && let Some(reason) = driver.old_age(settings.caps, 0).filter(|_| !driver.state().lost)
        {
            driver.end_at_cap(reason).await;
        }
    }

    /// Whether the next call would be in the Chrome where the user is signed in.
    pub fn is_users_chrome(&self) -> bool {
        self.judge_usual().is_ok_and(|judged| judged.users_chrome)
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
            .is_none_or(|driver| self.surroundings.kind().ok().as_ref() != Some(&driver.kind))
        {
            self.release().await;
        }
    }

    pub(crate) async fn replace(&self, driver: Option<Arc<Driver>>) {
        let earlier = std::mem::replace(&mut *locked(&self.driver), driver);
        self.names().void_refs();
        if let Some(earlier) = earlier {
            earlier.end().await;
        }
    }

    pub(crate) fn names(&self) -> MutexGuard<'_, Names> {
        locked(&self.surroundings.names)
    }

    /// It may have lost its connection.
    pub(crate) fn current(&self) -> Option<Arc<Driver>> {
        locked(&self.driver).clone()
    }

    pub(crate) fn connected_to(&self, kind: &BrowserKind) -> Option<Arc<Driver>> {
        self.current().filter(|driver| driver.kind == *kind && !driver.state().lost)
    }

    pub(crate) async fn running(&self) -> Result<Arc<Driver>> {
        let driver = self.current().ok_or(Fault::NoPage)?;
        // Turning away from the user's own browser lowers authority, which applies at once.
        if driver.users_chrome && self.surroundings.kind()? != driver.kind {
            self.release().await;
            return Err(Fault::NoPage);
        }
        Ok(driver)
    }

    pub(crate) fn judge(&self, kind: BrowserKind) -> Result<JudgedBrowser> {
        Ok(match self.connected_to(&kind) {
            Some(driver) => {
                JudgedBrowser { kind, users_chrome: driver.users_chrome, consent: None }
            }
            None => JudgedBrowser {
                users_chrome: kind.is_users_chrome(),
                consent: kind.consent(&self.surroundings.settings()?),
                kind,
            },
        })
    }

    /// For a call that stays on the session's own kind of browser.
    pub(crate) fn judge_usual(&self) -> Result<JudgedBrowser> {
        self.judge(self.surroundings.kind()?)
    }

    /// As `started`, unless the user has chosen another browser since the call was judged.
    pub(crate) async fn started_as_usual(&self, judged: &JudgedBrowser) -> Result<Arc<Driver>> {
        match self.surroundings.kind()? == judged.kind {
            true => self.started(judged).await,
            false => Err(Fault::BrowserChanged),
        }
    }

    pub(crate) async fn started(&self, judged: &JudgedBrowser) -> Result<Arc<Driver>> {
        let released = self.surroundings.released.notified();
        if let Some(driver) = self.connected_to(&judged.kind) {
            return Ok(driver);
        }
        let now = self.judge(judged.kind.clone())?;
        if (now.consent, now.users_chrome) != (judged.consent, judged.users_chrome) {
            return Err(Fault::BrowserChanged);
        }
        let ending = self.current().and_then(|earlier| earlier.state().ending.clone());
        // It may need the earlier one's slot or profile. Otherwise a failure leaves that one as it was.
        if judged.kind.is_isolated() {
            self.replace(None).await;
        }
        let mut spare = self.spare.lock().await;
        let start = async {
            match adopt(spare.take(), &judged.kind).await {
                Some(driver) => Ok(driver),
                None => Driver::start(&self.surroundings, judged).await,
            }
        };
        let driver = tokio::select! {
            driver = start => driver?,
            () = released => return Err(Fault::BrowserChanged),
        };
        ending
            .into_iter()
            .for_each(|ending| driver.state().notice(format!("{ending} This is a new one.")));
        self.replace(Some(driver.clone())).await;
        Ok(driver)
    }

    /// The current tab, for the length of one call.
    pub(crate) async fn tab_call(&self, timeout: Duration) -> Result<TabCall> {
        let driver = self.running().await?;
        let tab = driver.state().current_tab()?;
        Ok(TabCall::new(driver, tab, timeout))
    }
}

/// Ends a spare browser that is of another kind, or that a cap has ended.
async fn adopt(spare: Option<Arc<Driver>>, kind: &BrowserKind) -> Option<Arc<Driver>> {
    let spare = spare?;
    if spare.kind == *kind && !spare.state().lost {
        spare.state().is_spare = false;
        return Some(spare);
    }
    spare.end().await;
    None
}
