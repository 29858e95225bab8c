//! Waiting for the work that an action caused, and for nothing else.

use std::{collections::HashSet, sync::Arc, time::Duration};

use reins_page::Pending;
use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use crate::{
    Fault, Result, TabCall,
    document::Document,
    state::{Load, State},
};

/// A request that takes longer is reported as pending: it may be a long poll.
const REQUEST_WAIT: Duration = Duration::from_millis(2000);
/// For images and the like, once the document is parsed.
const LOAD_WAIT: Duration = Duration::from_millis(1000);
/// For the browser to act on something that the page has asked of it.
const HANDOVER_WAIT: Duration = Duration::from_millis(1000);
const DOWNLOAD_WAIT: Duration = Duration::from_millis(2000);
/// Each round is one more request that the answer to the last one set off.
const ROUNDS: usize = 5;
const RECHECK: Duration = Duration::from_millis(50);

/// The start of an action, from which what it caused is told apart.
pub(crate) struct Cause {
    call: TabCall,
    document: Option<Arc<Document>>,
    requests: u64,
    windows: usize,
    tabs: usize,
    pub downloads: usize,
    pub typed: bool,
    /// False for the user's own input, which may go on after this is dropped.
    ends_acting: bool,
}

impl Drop for Cause {
    fn drop(&mut self) {
        let _ = self.call.with_tab(|tab| tab.traffic.acting &= !self.ends_acting);
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Settled {
    pending: bool,
    download: bool,
}

impl TabCall {
    /// For an action that involves no frame's script.
    pub fn cause(&self) -> Result<Cause> {
        let mut state = self.driver.state();
        let tabs = state.tabs.len();
        let downloads = state.downloads.len();
        if let Some(earlier) = state.tab(self.tab)?.take_refusal_notice() {
            state.notice(earlier);
        }
        state.download_allowance.renew();
        let tab = state.tab(self.tab)?;
        (tab.traffic.acting, tab.chooser) = (true, None);
        Ok(Cause {
            call: self.clone(),
            document: None,
            requests: tab.traffic.count,
            windows: tab.windows_asked,
            tabs,
            downloads,
            typed: false,
            ends_acting: true,
        })
    }

    /// For the user's own input, which began when the tab had made that many `requests`.
    pub fn cause_since(&self, requests: u64, document: Option<Arc<Document>>) -> Result<Cause> {
        let mut cause = self.cause()?;
        (cause.requests, cause.document, cause.ends_acting) = (requests, document, false);
        Ok(cause)
    }

    /// The frame takes calls in order, so the action's first one need not wait for this.
    pub fn begin(&self, document: &Arc<Document>) -> Result<Cause> {
        self.post(document, "begin");
        let mut cause = self.cause()?;
        cause.document = Some(document.clone());
        Ok(cause)
    }

    /// As `begin`, for an action whose first call has an effect, which a frozen page would run late.
    pub async fn begin_once_awake(&self, document: &Arc<Document>) -> Result<Cause> {
        self.ask::<serde::de::IgnoredAny>(document, "about", ()).await?;
        self.begin(document)
    }

    /// Waits for a frame's own immediate reaction, in the middle of an action.
    pub async fn let_page_react(&self, document: &Arc<Document>) -> Result<()> {
        self.settle_frame(document, false).await.map(drop)
    }

    /// Returns what is still under way.
    pub async fn settle(&self, cause: &Cause) -> Result<Vec<Pending>> {
        let mut waited_for = HashSet::new();
        let mut requests_until = None;
        let mut settled = Settled::default();
        for _ in 0..ROUNDS {
            if !self.wait_for_load().await? {
                return Ok(vec![Pending::NextPage]);
            }
            let acted_in = cause
                .document
                .clone()
                .filter(|document| self.with_tab(|tab| tab.holds(document)).unwrap_or_default());
            let typed = cause.typed && acted_in.is_some();
            let document = match acted_in {
                Some(document) => document,
                None => self.main_document().await?,
            };
            match self.settle_frame(&document, typed).await {
                Ok(now) => settled = Settled { download: now.download || settled.download, ..now },
                Err(Fault::Gone | Fault::Navigating) => continue,
                Err(fault) => return Err(fault),
            }
            let until = *requests_until.get_or_insert_with(|| self.within(REQUEST_WAIT));
            let more = self.wait_for_requests(cause, until, &mut waited_for).await?;
            if !more && !self.with_tab(|tab| is_leaving(&tab.load) || !tab.holds(&document))? {
                break;
            }
        }
        self.wait_for_tabs(cause).await?;
        let saves_pdf = std::mem::take(&mut self.driver.state().saves_pdf);
        self.wait_for_downloads(cause, settled.download || saves_pdf).await;

        let mut pending: Vec<Pending> = self.with_tab(|tab| {
            let unanswered =
                tab.traffic.caused_since(cause.requests).filter(|request| request.is_unanswered());
            unanswered.take(3).map(|request| Pending::Request(request.tell())).collect()
        })?;
        if settled.pending && pending.is_empty() {
            pending.push(Pending::Timer);
        }
        Ok(pending)
    }

    async fn settle_frame(&self, document: &Arc<Document>, typed: bool) -> Result<Settled> {
        self.ask(
            document,
            "settle",
            json!({ "typed": typed, "timeoutMs": self.page_patience() / 2 }),
        )
        .await
    }

    /// Returns false if a navigation has still not committed when the time is up.
    pub async fn wait_for_load(&self) -> Result<bool> {
        let load = || self.with_tab(|tab| tab.load);
        if let Some(requested) = load()?.requested
            && self
                .until(requested + HANDOVER_WAIT.min(self.patience()), |tab| {
                    tab.load.requested.is_none().then_some(())
                })
                .await?
                .is_none()
        {
            self.with_tab(|tab| tab.load.requested = None)?;
        }
        let deadline = self.within(Duration::MAX);
        self.until(deadline, |tab| {
            (!tab.load.provisional && (tab.load.committed.is_none() || tab.load.parsed.is_some()))
                .then_some(())
        })
        .await?;
        if let Some(parsed) = load()?.parsed {
            self.until(deadline.min(parsed + LOAD_WAIT), |tab| {
                (tab.load.complete.is_some() || is_leaving(&tab.load)).then_some(())
            })
            .await?;
        }
        Ok(!load()?.provisional || Instant::now() < deadline)
    }

    /// Waits for caused requests to addresses not waited for before: one that is asked again and
    /// again is polling. Returns whether there were any.
    async fn wait_for_requests(
        &self,
        cause: &Cause,
        until: Instant,
        waited_for: &mut HashSet<u64>,
    ) -> Result<bool> {
        let fresh: Vec<(u64, u64)> = self.with_tab(|tab| {
            // What the parser asked for has been waited for with the page's load.
            let is_load = |request: &crate::state::Request| {
                !matches!(request.kind.as_str(), "XHR" | "Fetch")
                    && cause.document.as_ref().is_none_or(|document| !tab.holds(document))
                    && tab.load.complete.is_none_or(|complete| request.started < complete)
            };
            let caused = tab
                .traffic
                .caused_since(cause.requests)
                .filter(|request| !is_load(request) && !waited_for.contains(&request.address_hash));
            caused.map(|request| (request.number, request.address_hash)).collect()
        })?;
        let numbers: HashSet<u64> = fresh.iter().map(|(number, _)| *number).collect();
        let over = |tab: &mut crate::state::Tab| {
            let busy = tab
                .traffic
                .caused_since(cause.requests)
                .any(|request| numbers.contains(&request.number) && request.is_worth_waiting_for());
            (!busy || is_leaving(&tab.load)).then_some(())
        };
        // A request also stops being worth it as time passes, which no event announces.
        while self.until(until.min(Instant::now() + RECHECK), over).await?.is_none()
            && Instant::now() < until
        {}
        waited_for.extend(fresh.into_iter().map(|(_, address)| address));
        Ok(!numbers.is_empty())
    }

    async fn wait_for_tabs(&self, cause: &Cause) -> Result<()> {
        if self.with_tab(|tab| tab.windows_asked == cause.windows)? {
            return Ok(());
        }
        let watched = &self.driver.watched;
        watched
            .until(self.within(HANDOVER_WAIT), |state| {
                (state.tabs.len() > cause.tabs || !state.notices.is_empty()).then_some(())
            })
            .await;
        let arrived = |state: &mut State| {
            if state.saves_pdf {
                return Some(());
            }
            let mut new_tabs = state.tabs.values().filter(|tab| tab.untold);
            new_tabs
                .all(|tab| {
                    tab.dialog.is_some()
                        || tab.url().starts_with("http") && tab.main_document().is_some()
                })
                .then_some(())
        };
        watched.until(self.within(REQUEST_WAIT), arrived).await;
        Ok(())
    }

    async fn wait_for_downloads(&self, cause: &Cause, expected: bool) {
        let watched = &self.driver.watched;
        if expected {
            watched
                .until(self.within(HANDOVER_WAIT), |state| {
                    (state.downloads.len() > cause.downloads).then_some(())
                })
                .await;
        }
        let finished = |state: &mut State| {
            state.downloads[cause.downloads..]
                .iter()
                .all(|download| !download.is_running())
                .then_some(())
        };
        watched.until(self.within(DOWNLOAD_WAIT), finished).await;
    }
}

fn is_leaving(load: &Load) -> bool {
    load.requested.is_some() || load.provisional
}
