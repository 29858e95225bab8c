//! What outlives any one browser: the workspace, the rules, and the names given out so far.

use std::{
    net::SocketAddr,
    ops::Deref,
    path::PathBuf,
    sync::{Arc, Mutex},
};

use reins_host::Workspace;
use reins_net::{Guard, Refusal};
use reins_policy::Site;
use reins_tool::{SiteRules, ToolError};
use tokio::sync::Notify;
use url::Url;

use crate::{
    BrowserPool, Happening, Result, Settings,
    kind::{BrowserKind, Choice},
    locked,
    names::Names,
    viewport::Emulated,
};

/// What a session gives its browser.
#[derive(Clone)]
pub struct Context {
    pub pool: Arc<BrowserPool>,
    pub workspace: Workspace,
    pub rules: Arc<dyn SiteRules>,
    pub settings: Arc<dyn Fn() -> Result<Settings, String> + Send + Sync>,
    pub watcher: Arc<dyn Fn(Happening) + Send + Sync>,
}

pub(crate) struct Surroundings {
    pub context: Context,
    pub names: Mutex<Names>,
    pub choice: Mutex<Option<Choice>>,
    pub viewport: Mutex<Option<Emulated>>,
    /// Calls off the wait for a browser that is starting.
    pub released: Notify,
    pub takes_downloads: bool,
    pub is_for_recording: bool,
    /// Has another owner while the lifetime cap must wait.
    pub errand: Arc<()>,
}

impl Deref for Surroundings {
    type Target = Context;

    fn deref(&self) -> &Context {
        &self.context
    }
}

impl Surroundings {
    pub fn new(context: Context) -> Self {
        Self {
            context,
            names: Mutex::default(),
            choice: Mutex::default(),
            viewport: Mutex::default(),
            released: Notify::new(),
            takes_downloads: true,
            is_for_recording: false,
            errand: Arc::default(),
        }
    }

    pub fn settings(&self) -> Result<Settings, ToolError> {
        (self.context.settings)().map_err(ToolError::refused)
    }

    pub fn tell(&self, happening: Happening) {
        (self.watcher)(happening);
    }

    pub fn choice(&self, settings: &Settings) -> Choice {
        let chosen = locked(&self.choice).clone().filter(|choice| choice.under == settings.mode);
        chosen.unwrap_or_else(|| Choice::of_user(settings))
    }

    pub fn kind(&self) -> Result<BrowserKind, ToolError> {
        let settings = self.settings()?;
        self.choice(&settings).kind(&settings)
    }

    /// Reserves a file for a screenshot or a trace. Returns its path, and that path in the workspace.
    pub fn new_artifact(&self, kind: &str, extension: &str) -> Result<(PathBuf, String)> {
        Ok(self.workspace.new_output_file(ARTIFACTS, &stamped(kind, extension))?)
    }

    /// Whether a document may be requested from this address.
    pub async fn admit(&self, url: &Url) -> Result<(), ToolError> {
        self.check_block_list(url)?;
        match self.kind() {
            Ok(BrowserKind::Isolated { .. }) => self.guard()?.check(url).await.map_err(refused),
            _ => self.guard()?.check_for_browser(url).await.map_err(refused),
        }
    }

    /// Refuses before a card is shown what needs no name lookup to refuse. A lookup would tell a
    /// name server whatever the model put in the name, before the user has agreed.
    pub fn admit_unresolved(&self, url: &Url) -> Result<(), ToolError> {
        self.guard()?.check_without_lookup(url).map_err(refused)
    }

    /// Whether a document that has loaded may be read and driven. It needs no name lookup to work.
    pub async fn admit_loaded(&self, url: &Url) -> Result<(), ToolError> {
        self.check_block_list(url)?;
        let guard = self.guard()?;
        match guard.check(url).await {
            Err(Refusal::Unresolved(_)) => guard.check_unresolved(url).map_err(refused),
            checked => checked.map_err(refused),
        }
    }

    /// A browser without our proxy looks names up itself, and may get another answer than Reins did.
    pub fn admit_connection(&self, url: &Url, peer: SocketAddr) -> Result<(), ToolError> {
        let through_proxy = url.port_or_known_default() != Some(peer.port());
        if through_proxy {
            Ok(())
        } else {
            self.guard()?.check_connected(url, peer).map_err(refused)
        }
    }

    /// The rules for a connection that a page makes through the proxy.
    pub fn guard_for(&self, url: &Url) -> Option<Guard> {
        self.check_block_list(url).and_then(|()| self.guard()).ok()
    }

    pub fn check_block_list(&self, url: &Url) -> Result<(), ToolError> {
        match Site::of(url).filter(|site| self.rules.is_blocked(site)) {
            Some(site) => Err(ToolError::refused(format!(
                "{site} is on the block list, so it is never opened, read or driven."
            ))),
            None => Ok(()),
        }
    }

    pub fn guard(&self) -> Result<Guard, ToolError> {
        let settings = self.settings()?;
        let mut guard = self.pool.guard(settings.allowed_hosts);
        guard.reserved_ports.extend(settings.endpoint.and_then(|endpoint| endpoint.port()));
        Ok(guard)
    }
}

fn refused(refusal: Refusal) -> ToolError {
    ToolError { refused_host: refusal.private_host(), ..ToolError::refused(refusal.to_string()) }
}

pub const ARTIFACTS: &str = ".reins/browser";

pub(crate) fn stamped(kind: &str, extension: &str) -> String {
    format!("{kind}-{}.{extension}", jiff::ZonedDateTime::now().strftime("%Y%m%d-%H%M%S"))
}
