//! One connected browser and its tabs.

use std::{
    sync::{Arc, Mutex, MutexGuard, atomic::Ordering},
    time::Duration,
};

use chromiumoxide::{
    cdp::browser_protocol::{
        browser::{SetDownloadBehaviorBehavior, SetDownloadBehaviorParams},
        page::{BringToFrontParams, CloseParams},
        target::{CloseTargetParams, CreateTargetParams, SetDiscoverTargetsParams},
    },
    cdp::js_protocol::runtime::EvaluateParams,
    types::Command,
};
use reins_host::Supervised;
use reins_net::Proxy;
use reins_tool::{quote, shorten};
use serde_json::Value;
use tokio::time::{Instant, timeout};

use crate::{
    Fault, Result, Source,
    connect::{self, Cdp},
    locked,
    names::defuse,
    state::{Listener, State, Tab, Watched, document_interception},
    surroundings::Surroundings,
};

pub(crate) const MAX_TABS: usize = 50;
const BROWSER_TIMEOUT: Duration = Duration::from_secs(15);
const PING_TIMEOUT: Duration = Duration::from_millis(500);
const UNLOAD_TIMEOUT: Duration = Duration::from_secs(2);
/// The user's Chrome holds the handshake until they answer its prompt.
const CONSENT_TIMEOUT: Duration = Duration::from_secs(60);

pub(crate) struct Driver {
    pub cdp: Cdp,
    pub watched: Arc<Watched>,
    pub surroundings: Arc<Surroundings>,
    pub users_chrome: bool,
    process: Mutex<Option<Supervised>>,
    _proxy: Option<Proxy>,
    _scratch: tempfile::TempDir,
}

impl Driver {
    pub async fn start(surroundings: &Arc<Surroundings>) -> Result<Arc<Self>> {
        let scratch = tempfile::Builder::new().prefix("reins-browser-").tempdir();
        let scratch = scratch.map_err(|error| {
            Fault::refused(format!("Cannot create a temporary folder for the browser: {error}."))
        })?;
        let users_chrome = surroundings.is_users_chrome()?;
        let (process, proxy, endpoint) = match surroundings.settings()?.source {
            Source::Endpoint(endpoint) => (None, None, endpoint),
            Source::Isolated { program, headed } => {
                let rules = surroundings.clone();
                let proxy = Proxy::start(move |url| rules.guard_for(url)).await;
                let proxy = proxy.map_err(|error| {
                    Fault::refused(format!(
                        "Cannot open a loopback port for the browser's proxy: {error}."
                    ))
                })?;
                let (process, address) = connect::start_isolated(
                    program.as_deref(),
                    headed,
                    proxy.port(),
                    scratch.path(),
                )
                .await?;
                let endpoint: url::Url = address
                    .parse()
                    .map_err(|_| Fault::Protocol("it announced no address".into()))?;
                surroundings
                    .debugging_port
                    .store(endpoint.port().unwrap_or_default(), Ordering::Relaxed);
                (Some(process), Some(proxy), endpoint)
            }
        };

        let watched = Arc::<Watched>::default();
        let staging = scratch.path().join("downloads");
        let listener = Listener {
            watched: watched.clone(),
            surroundings: surroundings.clone(),
            isolated: process.is_some(),
            staging: staging.clone(),
        };
        let connecting = async {
            let address = connect::socket_address(&endpoint).await?;
            Cdp::connect(&address, move |cdp, event| listener.hear(cdp, event))
                .await
                .map_err(|error| error.to_string())
        };
        let connected =
            timeout(if users_chrome { CONSENT_TIMEOUT } else { BROWSER_TIMEOUT }, connecting).await;
        let cdp = connected.unwrap_or(Err("no answer".into())).map_err(|cause| {
            let origin = endpoint.origin().ascii_serialization();
            Fault::refused(format!("No connection to the browser at {origin}: {cause}. Check that it is running with remote debugging on."))
        })?;

        let isolated = process.is_some();
        let driver = Self {
            cdp,
            watched,
            surroundings: surroundings.clone(),
            users_chrome,
            process: Mutex::new(process),
            _proxy: proxy,
            _scratch: scratch,
        };
        driver.cdp.post("", SetDiscoverTargetsParams::new(true));
        if isolated {
            // Every tab is ours, and only this catches a popup's first request.
            driver.command(document_interception()).await?;
        }
        if !users_chrome {
            let download_path = Some(staging.to_string_lossy().into());
            let behavior =
                SetDownloadBehaviorParams::new(SetDownloadBehaviorBehavior::AllowAndName);
            driver.cdp.post(
                "",
                SetDownloadBehaviorParams { download_path, events_enabled: Some(true), ..behavior },
            );
        }
        Ok(Arc::new(driver))
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.watched.state()
    }

    /// A command to the browser itself, which no page can hold up.
    pub async fn command<C: Command>(&self, command: C) -> Result<Value> {
        timeout(BROWSER_TIMEOUT, self.cdp.send("", command))
            .await
            .unwrap_or(Err(Fault::Disconnected))
    }

    /// Opens a blank tab and makes it the current one.
    pub async fn open_tab(&self) -> Result<u64> {
        if self.state().tabs.len() >= MAX_TABS {
            return Err(Fault::refused(format!(
                "{MAX_TABS} tabs are open, which is the limit. Close some with browser_tabs."
            )));
        }
        let blank = CreateTargetParams {
            background: self.users_chrome.then_some(true),
            ..CreateTargetParams::new("about:blank")
        };
        let created = self.command(blank).await?;
        let target = created["targetId"].as_str().unwrap_or_default();
        let number = self.state().adopt(&self.cdp, target, &self.surroundings);
        let attached = self.watched.until(Instant::now() + BROWSER_TIMEOUT, |state| {
            match state.usable_tab(number) {
                Ok(tab) => tab.main_document().map(|_| Ok(())),
                Err(fault) => Some(Err(fault)),
            }
        });
        attached.await.unwrap_or(Err(Fault::Disconnected))?;
        self.state().current = Some(number);
        Ok(number)
    }

    pub fn select_tab(&self, number: u64) -> Result<()> {
        let mut state = self.state();
        let session = state.tab(number)?.session.clone();
        state.current = Some(number);
        if !self.users_chrome {
            self.cdp.post(&session, BringToFrontParams::default());
        }
        Ok(())
    }

    /// Whether the tab has crashed, or missed its last call and does not answer now either.
    pub async fn is_dead(&self, number: u64) -> bool {
        let session = match self.state().usable_tab(number) {
            Ok(tab) if tab.unresponsive => tab.session.clone(),
            Ok(_) => return false,
            Err(fault) => return matches!(fault, Fault::Crashed),
        };
        timeout(PING_TIMEOUT, self.cdp.send(&session, EvaluateParams::new("0"))).await.is_err()
    }

    /// Closes a tab as a person would. A page that objects is selected, and its dialog is the error.
    pub async fn close_tab(&self, number: u64) -> Result<()> {
        if let Ok(tab) = self.state().usable_tab(number) {
            self.cdp.post(&tab.session, CloseParams::default());
        }
        let answered = |state: &mut State| state.usable_tab(number).err();
        self.watched.until(Instant::now() + UNLOAD_TIMEOUT, answered).await;
        let objects = self
            .state()
            .tab(number)
            .map(|tab| (tab.dialog.is_some() && !tab.crashed).then(|| tab.asks_to_stay()));
        match objects {
            Ok(Some(is_unsaved)) => {
                self.select_tab(number)?;
                let reason = if is_unsaved { "unsaved changes" } else { "a dialog open" };
                Err(Fault::failed(format!(
                    "Tab t{number} has {reason}, so it is not closed yet. It is now selected: answer it with browser_dialog."
                )))
            }
            Ok(None) => self.discard_tab(number).await,
            Err(Fault::TabClosed) => Ok(()),
            Err(fault) => Err(fault),
        }
    }

    /// Closes a tab without asking its page.
    pub async fn discard_tab(&self, number: u64) -> Result<()> {
        let target = self.state().tab(number)?.target.clone();
        self.command(CloseTargetParams::new(target)).await?;
        self.watched.change(|state| state.tabs.remove(&number));
        Ok(())
    }

    /// `tab "Title" [t2] URL`, with no more than the site for a tab that may not be read.
    pub fn tab_line(&self, tab: &Tab) -> String {
        let (title, address) = match tab.site(&tab.target) {
            Some(site) if self.surroundings.rules.is_blocked(&site) => {
                (String::new(), format!("{site} (blocked)"))
            }
            Some(site) if !self.surroundings.rules.may_read(&site, self.users_chrome) => {
                (String::new(), site.to_string())
            }
            Some(_) => (shorten(&tab.title, 80), shorten(tab.url(), 300)),
            None => (String::new(), "about:blank".into()),
        };
        format!("tab {} [t{}] {address}", quote(&defuse(&title)), tab.number)
    }

    pub async fn end(&self) {
        self.cdp.close();
        let process = locked(&self.process).take();
        if let Some(process) = process {
            process.end().await;
        }
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        self.cdp.close();
    }
}
