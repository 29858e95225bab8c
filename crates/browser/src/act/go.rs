//! Navigating a tab.

use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::page::{
    NavigateParams, NavigateToHistoryEntryParams, ReloadParams,
};
use reins_page::{Done, Pending, Report};
use reins_policy::Site;
use reins_tool::Permit;
use url::Url;

use crate::{
    Browser, Fault, Result, TabCall,
    kind::JudgedBrowser,
    state::{Carried, Tab},
};

const TRUST_ADVICE: &str = if cfg!(target_os = "linux") {
    "The browser does not trust its certificate. If that is the company's, the user can import it in their own Chrome, which keeps it in ~/.pki/nssdb."
} else {
    "The browser does not trust its certificate. If that is the company's, the user can add it to the system's certificates."
};

#[derive(Clone)]
pub(crate) enum Destination {
    Url(Url),
    HistoryEntry(i64),
    Reload,
}

pub(crate) struct Opening {
    pub judged: JudgedBrowser,
    pub url: Url,
    pub new_tab: bool,
    pub timeout: Duration,
    /// For the badge.
    pub title: String,
}

impl Browser {
    /// Opens an address, starting the browser or replacing a dead tab if that is what it takes.
    pub(crate) async fn open(&self, opening: Opening, permit: Permit) -> Result<(TabCall, Report)> {
        let Opening { judged, url, new_tab, timeout, title } = opening;
        self.surroundings.admit(&url).await?;
        let driver = self.started_as_usual(&judged).await?;
        let _in_use = driver.in_use();
        let current = {
            let state = driver.state();
            // The user's own tab keeps the page that they lent.
            let is_ours = |number: &u64| state.tabs.get(number).is_some_and(|tab| !tab.borrowed);
            state.current.filter(|number| !new_tab && is_ours(number))
        };
        let tab = match current {
            // A frozen page would hold up its own unloading for ever.
            Some(dead) if driver.is_dead(dead).await => {
                permit.begin_effect();
                driver.discard_tab(dead).await?;
                let fresh = driver.open_tab().await?;
                driver.state().notice(format!(
                    "Tab t{dead} had frozen or crashed, so t{fresh} took its place."
                ));
                fresh
            }
            Some(number) => number,
            None => driver.open_tab().await?,
        };
        let _driving = driver.drive(&title);
        let is_bare = url.path() == "/"
            && url.query().is_none()
            && url.fragment().is_none()
            && url.username().is_empty();
        driver.state().carried =
            (!is_bare).then(|| Carried { site: Site::of(&url), document: None });
        let call = TabCall {
            approved: Site::of(&url),
            permit: Some(permit),
            ..TabCall::new(driver, tab, timeout)
        };
        let has_query = url.query().is_some() || url.fragment().is_some();
        let report = call.go(Destination::Url(url)).await?;
        // A page that asks before it redirects would pass the text on at a later click.
        if has_query && let Ok(landed) = call.with_tab(|tab| tab.main_document()) {
            call.driver.state().carried.iter_mut().for_each(|carried| {
                carried.document = landed.as_ref().map(|document| document.serial)
            });
        }
        Ok((call, report))
    }
}

impl TabCall {
    pub async fn go(&self, destination: Destination) -> Result<Report> {
        let (session, before) = self
            .usable_tab(&mut self.driver.state())
            .map(|tab| (tab.session.clone(), tab.load.count))?;
        let cause = self.cause()?;
        // An address that the user gave needs no permit.
        self.permit.iter().for_each(Permit::begin_effect);
        let cdp = &self.driver.cdp;
        let sent = match &destination {
            Destination::Url(url) => cdp.send(&session, NavigateParams::new(url.as_str())),
            Destination::HistoryEntry(entry) => {
                cdp.send(&session, NavigateToHistoryEntryParams::new(*entry))
            }
            Destination::Reload => cdp.send(&session, ReloadParams::default()),
        };
        let reply = match self.reply(sent, None).await {
            Ok(reply) => reply,
            Err(fault @ Fault::Dialog(_)) => return self.arrival(before, Err(fault)).await,
            Err(Fault::Navigating) => {
                return Err(Fault::failed("The server has not answered yet, and the tab is still loading.").advise("Wait with browser_wait_for and `navigation`, or try again with a longer timeoutMs."));
            }
            Err(fault) => return Err(fault),
        };
        if reply["isDownload"] == true {
            self.driver
                .watched
                .until(self.within(Duration::from_secs(1)), |state| {
                    (state.downloads.len() > cause.downloads).then_some(())
                })
                .await;
            return self.conclude(cause, [Done::OpenedDownload]).await;
        }
        if let Some(refusal) = self.with_tab(|tab| tab.refusal.take())? {
            return Err(refusal.into());
        }
        if self.with_tab(|tab| tab.signals.needs_sign_in)? && reply["errorText"].is_string() {
            // A navigation that overtakes the blank page behind the prompt never ends.
            let is_shown = |tab: &mut Tab| {
                (tab.load.count > before && tab.load.complete.is_some()).then_some(())
            };
            self.until(self.within(Duration::from_secs(1)), is_shown).await?;
            return Err(Fault::failed("The page needs a sign-in.").seeing(self.news().await));
        }
        // An error status with an empty body is reported like this, and the page that follows says so.
        if let Some(error) = reply["errorText"].as_str().filter(|error| !error.is_empty()) {
            let request = self.with_tab(|tab| {
                let mut requests = tab.traffic.requests.iter();
                let request = requests.rfind(|request| request.id == reply["loaderId"]);
                request.map(|request| (request.url.clone(), request.status))
            })?;
            let (url, status) = request.unwrap_or_default();
            return Err(self.load_failure(error, &url, status).await);
        }
        let arrived = self
            .until(self.within(Duration::MAX), |tab| {
                (tab.load.count > before || tab.refusal.is_some()).then_some(())
            })
            .await;
        let settled = match arrived {
            Ok(_) => self.settle(&cause).await,
            Err(fault) => Err(fault),
        };
        self.arrival(before, settled).await
    }

    async fn load_failure(&self, error: &str, url: &str, status: Option<u64>) -> Fault {
        if let Some(failure) = self.driver.proxy_failure(url).await {
            return Fault::failed(format!("The page could not be loaded: {failure}."));
        }
        let advice = if error.ends_with("ERR_CERT_AUTHORITY_INVALID") {
            TRUST_ADVICE
        } else {
            "Check the address, or try again."
        };
        let error = error.replace("ERR_SOCKS_CONNECTION_FAILED", "ERR_CONNECTION_FAILED");
        let status = status.map(|status| format!(", HTTP {status}")).unwrap_or_default();
        Fault::failed(format!("The page could not be loaded ({error}{status}). {advice}"))
    }

    /// `before` is the tab's count of loads when the navigation began.
    async fn arrival(&self, before: u64, settled: Result<Vec<Pending>>) -> Result<Report> {
        if let Err(Fault::Dialog(dialog)) = &settled
            && self.with_tab(|tab| tab.load.count == before && tab.asks_to_stay())?
        {
            return Err(Fault::failed("The page has not been left yet.")
                .seeing(Fault::Dialog(dialog.clone()).report().seen));
        }
        // Whatever was shown of this document before, a navigation's result is a first read.
        self.with_tab(|tab| tab.shown.clear())?;
        self.report(Vec::new(), settled).await
    }
}
