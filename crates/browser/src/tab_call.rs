//! One call's use of one tab: its deadline, and what it was approved for.

use std::{
    collections::HashSet,
    sync::{Arc, MutexGuard},
    time::Duration,
};

use chromiumoxide::types::Command;
use reins_policy::Site;
use reins_tool::{Permit, refuse};
use serde_json::Value;
use tokio::time::Instant;

use crate::{
    Fault, Result,
    caps::InUse,
    connect::Reply,
    document::Document,
    driver::Driver,
    locked,
    names::Names,
    state::{State, Tab},
};

/// Kept back from the deadline, so that a frozen page is named before the caller's time is up.
const MARGIN: Duration = Duration::from_millis(600);
/// What any one question may take, even at the deadline, or no result could be gathered.
const SHORTEST_PATIENCE: Duration = Duration::from_millis(800);
const ANSWER_TIME: Duration = Duration::from_millis(400);

#[derive(Clone)]
pub(crate) struct TabCall {
    pub driver: Arc<Driver>,
    pub tab: u64,
    pub deadline: Instant,
    /// The site that policy allowed this call on.
    pub approved: Option<Site>,
    pub permit: Option<Permit>,
    pub _in_use: Arc<InUse>,
}

impl TabCall {
    pub fn new(driver: Arc<Driver>, tab: u64, timeout: Duration) -> Self {
        Self {
            _in_use: driver.in_use().into(),
            driver,
            tab,
            deadline: Instant::now() + timeout,
            approved: None,
            permit: None,
        }
    }

    pub fn remaining(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// How long a wait may be that still leaves time to report on it.
    pub fn patience(&self) -> Duration {
        self.remaining() - (self.remaining() / 5).min(MARGIN * 2)
    }

    /// How many milliseconds a frame's script may wait, and still answer before it is given up on.
    pub fn page_patience(&self) -> u128 {
        self.patience().min(self.reply_time() - ANSWER_TIME).as_millis()
    }

    fn reply_time(&self) -> Duration {
        (self.remaining() - (self.remaining() / 20).min(MARGIN)).max(SHORTEST_PATIENCE)
    }

    /// The end of a wait of at most `longest`.
    pub fn within(&self, longest: Duration) -> Instant {
        Instant::now() + longest.min(self.patience())
    }

    pub fn begin_effect(&self) {
        self.permit.as_ref().expect("only a running action has effects").begin_effect();
    }

    pub fn names(&self) -> MutexGuard<'_, Names> {
        locked(&self.driver.surroundings.names)
    }

    pub fn with_tab<T>(&self, look: impl FnOnce(&mut Tab) -> T) -> Result<T> {
        self.driver.state().tab(self.tab).map(look)
    }

    /// As `State::usable_tab`, with an open dialog's words if this call may show its site.
    pub fn usable_tab<'a>(&self, state: &'a mut State) -> Result<&'a mut Tab> {
        let tab = state.tab(self.tab)?;
        if let Some(dialog) = tab.dialog.as_ref().filter(|_| !tab.crashed)
            && let Some(site) = tab.site(&dialog.frame).or(tab.site(&tab.target))
            && self.may_show(&site)
        {
            return Err(Fault::Dialog(dialog.tell()));
        }
        state.usable_tab(self.tab)
    }

    /// Refuses to begin one more part of an action once the call's time is up.
    pub fn check_time(&self) -> Result<()> {
        match self.remaining().is_zero() {
            true => {
                Err(Fault::failed("The time ran out.")
                    .advise("Do the rest with a longer timeoutMs."))
            }
            false => Ok(()),
        }
    }

    /// The first thing that `look` finds before `deadline`. It fails if the tab becomes unusable.
    pub async fn until<T>(
        &self,
        deadline: Instant,
        mut look: impl FnMut(&mut Tab) -> Option<T>,
    ) -> Result<Option<T>> {
        let look = |state: &mut State| self.usable_tab(state).map(&mut look).transpose();
        self.driver.watched.until(deadline, look).await.transpose()
    }

    pub async fn send<C: Command>(&self, session: &str, command: C) -> Result<Value> {
        self.usable_tab(&mut self.driver.state())?;
        self.reply(self.driver.cdp.send(session, command), None).await
    }

    /// A command to the tab's main session.
    pub async fn send_to_tab<C: Command>(&self, command: C) -> Result<Value> {
        self.send(&self.with_tab(|tab| tab.session.clone())?, command).await
    }

    /// Waits for a reply, but not past the deadline, a dialog, or the end of the tab or `document`.
    pub async fn reply(&self, reply: Reply, document: Option<&Document>) -> Result<Value> {
        let limit = Instant::now() + self.reply_time();
        let gone =
            self.until(limit, |tab| document.filter(|document| !tab.holds(document)).map(drop));
        let result = tokio::select! {
            biased;
            result = reply => result,
            gone = gone => Err(match gone? {
                Some(()) => Fault::Gone,
                None if self.with_tab(|tab| tab.load.provisional)? => Fault::Navigating,
                None => Fault::Unresponsive,
            }),
        };
        let _ = self.with_tab(|tab| tab.unresponsive = matches!(result, Err(Fault::Unresponsive)));
        // A reply that failed because the tab did is better explained by the tab.
        result.map_err(|fault| self.usable_tab(&mut self.driver.state()).err().unwrap_or(fault))
    }

    /// The main frame's document, once the page has one.
    pub async fn main_document(&self) -> Result<Arc<Document>> {
        self.until(self.within(Duration::MAX), |tab| tab.main_document())
            .await?
            .ok_or(Fault::Navigating)
    }

    /// The site of a frame that may be read and driven: it, and every frame round it, came from an
    /// address that is neither blocked nor private.
    pub async fn admit(&self, frame: &str) -> Result<Site> {
        let (site, sites, unreachable) = self.with_tab(|tab| {
            let top = tab.frames.get(&tab.target).ok_or(Fault::NoPage)?;
            match (top.site(), top.url.as_str()) {
                (Some(_), _) => {}
                (None, "" | "about:blank") => return Err(Fault::NoPage),
                (None, _) => return Err(Fault::refused("The tab shows a page that is not http or https, so nothing on it is read or driven.").advise("Use browser_navigate.")),
            }
            if let Some((_, refusal)) = tab.lineage(frame).find_map(|frame| frame.refused.as_ref()) {
                return Err(refusal.clone().into());
            }
            let sites: HashSet<Site> = tab.lineage(frame).chain([top]).filter_map(|frame| frame.site()).collect();
            Ok((tab.site(frame).ok_or(Fault::Gone)?, sites, tab.lineage(frame).any(|frame| frame.unreachable)))
        })??;
        for site in sites {
            self.driver
                .surroundings
                .admit_loaded(&site.to_string().parse().map_err(|_| Fault::Gone)?)
                .await?;
        }
        if unreachable && self.with_tab(|tab| tab.signals.needs_sign_in)? {
            refuse!("The page from {site} needs a sign-in.");
        }
        if unreachable {
            return Err(Fault::refused(format!("The page from {site} could not be loaded."))
                .advise("Try again with browser_navigate."));
        }
        Ok(site)
    }

    /// Whether this call's result may show the site, which it may have reached by a link or a redirect.
    pub fn may_show(&self, site: &Site) -> bool {
        self.approved.as_ref() == Some(site)
            || self.driver.surroundings.rules.may_read(site, self.driver.users_chrome)
    }

    /// A frame is judged by its own site, whatever was allowed for the page round it.
    pub fn may_show_frame(&self, document: &Document) -> bool {
        self.with_tab(|tab| tab.site(&document.frame))
            .ok()
            .flatten()
            .is_some_and(|site| self.may_show(&site))
    }

    /// The main document, unless the tab has since moved to another site than the one approved.
    pub async fn approved_page(&self) -> Result<Arc<Document>> {
        let document = self.main_document().await?;
        if self.approved == Some(self.admit(&document.frame).await?) {
            Ok(document)
        } else {
            Err(Fault::Gone)
        }
    }

    /// The main document, unless the tab has since moved to a site that this call may not show.
    pub async fn showable_page(&self) -> Result<Arc<Document>> {
        let document = self.main_document().await?;
        match self.admit(&document.frame).await? {
            site if self.may_show(&site) => Ok(document),
            site => Err(Fault::refused(format!(
                "The tab is now on {site}, which this call was not approved for."
            ))
            .advise("Read it with browser_get_content.")),
        }
    }
}
