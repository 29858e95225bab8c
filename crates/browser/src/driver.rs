//! One connected browser and its tabs.

use std::{
    path::Path,
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use chromiumoxide::{
    cdp::{
        browser_protocol::{
            browser::{GetVersionParams, SetDownloadBehaviorBehavior, SetDownloadBehaviorParams},
            page::{BringToFrontParams, CloseParams},
            target::{CloseTargetParams, CreateTargetParams, SetDiscoverTargetsParams},
        },
        js_protocol::runtime::EvaluateParams,
    },
    types::Command,
};
use reins_page::{Observation, Standing, shorten};
use reins_policy::Site;
use serde_json::Value;
use tokio::time::{Instant, timeout};

use crate::{
    Fault, Happening, Result,
    connect::{self, Cdp, Link, Listening, find_program, snap_folder},
    isolated::Isolated,
    kind::{BrowserKind, JudgedBrowser},
    locked,
    state::{Dialog, Listener, MAX_TABS, State, Tab, Watched, document_interception},
    surroundings::Surroundings,
};

const BROWSER_TIMEOUT: Duration = Duration::from_secs(15);
const PING_TIMEOUT: Duration = Duration::from_millis(500);
const UNLOAD_TIMEOUT: Duration = Duration::from_secs(2);

pub(crate) struct Driver {
    pub cdp: Cdp,
    pub watched: Arc<Watched>,
    pub surroundings: Arc<Surroundings>,
    pub kind: BrowserKind,
    pub users_chrome: bool,
    /// It has windows, so a person can see and use its tabs.
    pub visible: bool,
    pub in_bubblewrap: bool,
    /// Of a browser that Reins started.
    pub process_id: Option<u32>,
    pub usage: Mutex<Activity>,
    /// A capture resizes the view while it lasts, so two at once would spoil each other.
    pub capturing: tokio::sync::Mutex<()>,
    connection: Mutex<Option<(Listening, Arc<Link>)>>,
    isolated: tokio::sync::Mutex<Option<Isolated>>,
    scratch: tempfile::TempDir,
}

impl Driver {
    pub async fn connect(
        surroundings: &Arc<Surroundings>,
        judged: &JudgedBrowser,
    ) -> Result<Arc<Self>> {
        let program = match judged.kind {
            BrowserKind::Isolated { .. } => {
                find_program(surroundings.settings()?.program.as_deref()).ok()
            }
            _ => None,
        };
        let temporary = program.as_deref().and_then(snap_folder).unwrap_or_else(std::env::temp_dir);
        let scratch = surroundings.pool.new_scratch(&temporary).map_err(|error| {
            Fault::refused(format!("Cannot create a temporary folder for the browser: {error}."))
        })?;
        let (link, isolated) = match &judged.kind {
            BrowserKind::Chrome => (
                surroundings
                    .pool
                    .chrome
                    .link(&|stage| surroundings.tell(Happening::Attaching(stage)))
                    .await?,
                None,
            ),
            BrowserKind::Endpoint(endpoint) => {
                (connect::connect_to(endpoint, judged.users_chrome).await?.into(), None)
            }
            BrowserKind::Isolated { headed, profile } => {
                let (isolated, link) =
                    Isolated::start(surroundings, *headed, profile.as_ref(), scratch.path())
                        .await?;
                (link.into(), Some(isolated))
            }
        };
        let cdp = link.0.clone();
        let visible = match judged.kind {
            BrowserKind::Isolated { headed, .. } => headed,
            _ => !ask_browser(&cdp, GetVersionParams::default()).await?["userAgent"]
                .to_string()
                .contains("Headless"),
        };
        let listener = Listener {
            watched: Arc::default(),
            surroundings: surroundings.clone(),
            isolated: isolated.is_some(),
            users_chrome: judged.users_chrome,
            visible,
            // Redirecting them would apply to a person's own tabs too.
            staging: (isolated.is_some() || !judged.users_chrome && !visible)
                .then(|| scratch.path().join("downloads")),
        };
        let driver = Arc::new(Self {
            watched: listener.watched.clone(),
            surroundings: surroundings.clone(),
            kind: judged.kind.clone(),
            users_chrome: judged.users_chrome,
            visible,
            in_bubblewrap: isolated.as_ref().is_some_and(|isolated| isolated.in_bubblewrap),
            process_id: isolated.as_ref().and_then(Isolated::process_id),
            usage: Mutex::default(),
            capturing: Default::default(),
            connection: Mutex::new(Some((listener.clone().listen_to(&cdp), link))),
            isolated: isolated.into(),
            cdp,
            scratch,
        });
        driver.set_up(listener.staging.as_deref()).await?;
        if visible {
            driver.keep_lock_alive();
        }
        Ok(driver)
    }

    async fn set_up(&self, staging: Option<&Path>) -> Result<()> {
        self.cdp.post("", SetDiscoverTargetsParams::new(true));
        if self.kind.is_isolated() {
            // Every tab is ours, and only this catches a popup's first request.
            self.command(document_interception()).await?;
        }
        if let Some(staging) = staging {
            let behavior =
                SetDownloadBehaviorParams::new(match self.surroundings.takes_downloads {
                    true => SetDownloadBehaviorBehavior::AllowAndName,
                    false => SetDownloadBehaviorBehavior::Deny,
                });
            let download_path = Some(staging.to_string_lossy().into());
            self.cdp.post(
                "",
                SetDownloadBehaviorParams { download_path, events_enabled: Some(true), ..behavior },
            );
        }
        Ok(())
    }

    /// A folder that the browser can read, which is deleted when it ends.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// Why the network's proxy did not take an isolated browser's request for that address.
    pub async fn proxy_failure(&self, url: &str) -> Option<reins_net::Failure> {
        let url = url::Url::parse(url).ok()?;
        self.isolated.lock().await.as_ref()?.proxy.take_failure(url.host_str()?)
    }

    /// Such as `Chrome/156.0.8078.73`.
    pub async fn product(&self) -> Result<String> {
        Ok(shorten(
            self.command(GetVersionParams::default()).await?["product"]
                .as_str()
                .unwrap_or_default(),
            60,
        ))
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.watched.state()
    }

    /// A command to the browser itself, which no page can hold up.
    pub async fn command<C: Command>(&self, command: C) -> Result<Value> {
        ask_browser(&self.cdp, command).await
    }

    /// Opens a blank tab and makes it the current one.
    pub async fn open_tab(&self) -> Result<u64> {
        self.check_room()?;
        let blank = CreateTargetParams {
            background: self.users_chrome.then_some(true),
            ..CreateTargetParams::new("about:blank")
        };
        let created = self.command(blank).await?;
        let number = locked(&self.surroundings.names).next_tab();
        self.attach(
            Tab::new(number, created["targetId"].as_str().unwrap_or_default()),
            BROWSER_TIMEOUT,
        )
        .await?;
        let mut state = self.state();
        state.current = Some(number);
        state.give_back(&self.cdp, None);
        Ok(number)
    }

    pub fn check_room(&self) -> Result<()> {
        match self.state().tabs.len() < MAX_TABS {
            true => Ok(()),
            false => Err(Fault::refused(format!("{MAX_TABS} tabs are open, which is the limit."))
                .advise("Close some with browser_tabs.")),
        }
    }

    pub async fn attach(&self, tab: Tab, patience: Duration) -> Result<()> {
        let number = tab.number;
        self.state().adopt(&self.cdp, tab);
        let attached =
            self.watched.until(Instant::now() + patience, |state| match state.usable_tab(number) {
                Ok(tab) => tab.main_document().map(|_| Ok(())),
                Err(fault) => Some(Err(fault)),
            });
        attached.await.unwrap_or(Err(Fault::Unresponsive))
    }

    pub fn select_tab(&self, number: u64) -> Result<()> {
        let mut state = self.state();
        let session = state.tab(number)?.session.clone();
        state.current = Some(number);
        state.give_back(&self.cdp, Some(number));
        if !self.users_chrome {
            self.cdp.post(&session, BringToFrontParams::default());
        }
        if self.visible {
            state.tell_pages(&self.cdp);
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
        let objects = self.state().tab(number).map(|tab| {
            // Answering a page that opens one dialog after another would never end.
            let holds = |it: &&Dialog| !tab.crashed && (!it.is_repeat || it.kind == "beforeunload");
            tab.dialog.as_ref().filter(holds).map(Dialog::tell)
        });
        match objects {
            Ok(Some(dialog)) => {
                self.select_tab(number)?;
                let reason =
                    if dialog.kind == "beforeunload" { "unsaved changes" } else { "a dialog open" };
                let dialog =
                    Some(reins_page::Dialog { message: None, default: String::new(), ..dialog });
                Err(Fault::failed(format!("Tab t{number} has {reason}, so it is not closed yet."))
                    .advise("It is now selected.")
                    .seeing(Observation { dialog, ..Observation::default() }))
            }
            Ok(None) => self.discard_tab(number).await,
            Err(Fault::TabClosed) => Ok(()),
            Err(fault) => Err(fault),
        }
    }

    /// Closes a tab without asking its page, or lets go of it if it is the user's.
    pub async fn discard_tab(&self, number: u64) -> Result<()> {
        let (target, borrowed) =
            self.state().tab(number).map(|tab| (tab.target.clone(), tab.borrowed))?;
        if !borrowed {
            self.command(CloseTargetParams::new(target)).await?;
        }
        if let Some(tab) =
            self.watched.change(|state| state.tabs.remove(&number)).filter(|_| borrowed)
        {
            tab.detach(&self.cdp);
        }
        Ok(())
    }

    /// With no more than the site for a tab that may not be read.
    pub fn describe(&self, tab: &Tab, standing: Standing) -> reins_page::Tab {
        let (title, address) = match tab.site(&tab.target) {
            Some(site) if self.surroundings.rules.is_blocked(&site) => {
                (String::new(), format!("{site} (blocked)"))
            }
            Some(site)
                if !self.surroundings.rules.may_read(&site, self.users_chrome)
                    || self.is_off_limits(tab, &tab.target) =>
            {
                (String::new(), site.to_string())
            }
            Some(_) => (shorten(&tab.title, 80), shorten(tab.url(), 300)),
            None => (String::new(), "about:blank".into()),
        };
        reins_page::Tab { number: tab.number, title, address, standing }
    }

    /// Whether the frame is known, with no name lookup, to show a blocked site or a private address.
    pub fn is_off_limits(&self, tab: &Tab, frame: &str) -> bool {
        tab.site(frame).is_some_and(|site| {
            self.is_closed_to_reins(&site)
                || tab.lineage(frame).any(|frame| frame.refused.is_some())
        })
    }

    pub fn is_closed_to_reins(&self, site: &Site) -> bool {
        self.surroundings.rules.is_blocked(site)
            || site
                .to_string()
                .parse()
                .is_ok_and(|url| self.surroundings.admit_unresolved(&url).is_err())
    }

    pub async fn end(&self) {
        // The pages must hear that they are free before their sessions go.
        let _ = timeout(PING_TIMEOUT, self.unlock()).await;
        if self.users_chrome && !self.state().lost {
            let chrome = connect::find_chrome();
            self.surroundings.tell(Happening::Notice(format!(
                "Reins has let go of your {}. Remote debugging stays on until you untick it at {}.",
                chrome.name, chrome.settings_address
            )));
        }
        // Held to the end, so that whoever else is ending it also waits until it is gone.
        let mut isolated = self.isolated.lock().await;
        if let Some(isolated) = isolated.take() {
            isolated.end(&self.cdp).await;
        }
        self.let_go();
    }

    /// Other sessions may go on using the connection, and a tab left attached would wait for ever
    /// for its next navigation to be judged.
    fn let_go(&self) {
        self.watched.change(|state| {
            state.tabs.values().for_each(|tab| tab.detach(&self.cdp));
            state.lost = true;
        });
        locked(&self.connection).take();
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        self.let_go();
    }
}

async fn ask_browser<C: Command>(cdp: &Cdp, command: C) -> Result<Value> {
    timeout(BROWSER_TIMEOUT, cdp.send("", command)).await.unwrap_or(Err(Fault::Disconnected))
}

pub(crate) struct Activity {
    pub started: Instant,
    pub users: usize,
    pub last: Instant,
}

impl Default for Activity {
    fn default() -> Self {
        Self { started: Instant::now(), users: 0, last: Instant::now() }
    }
}
