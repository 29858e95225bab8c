//! What outlives any one browser: the workspace, the rules, and the names given out so far.

use std::{
    net::SocketAddr,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU16, Ordering},
    },
};

use reins_host::Workspace;
use reins_net::{Guard, Refusal, SystemResolver};
use reins_policy::Site;
use reins_tool::{SiteRules, ToolError};
use url::Url;

use crate::{Settings, Source, connect, names::Names};

type SettingsSource = Box<dyn Fn() -> Result<Settings, String> + Send + Sync>;

pub(crate) struct Surroundings {
    pub workspace: Workspace,
    pub rules: Arc<dyn SiteRules>,
    pub names: Mutex<Names>,
    /// Of the browser that Reins started.
    pub debugging_port: AtomicU16,
    settings: SettingsSource,
    resolver: Arc<SystemResolver>,
}

impl Surroundings {
    pub fn new(workspace: Workspace, rules: Arc<dyn SiteRules>, settings: SettingsSource) -> Self {
        Self {
            workspace,
            rules,
            settings,
            names: Mutex::default(),
            debugging_port: AtomicU16::new(0),
            resolver: Arc::default(),
        }
    }

    pub fn settings(&self) -> Result<Settings, ToolError> {
        (self.settings)().map_err(ToolError::refused)
    }

    pub fn is_users_chrome(&self) -> Result<bool, ToolError> {
        Ok(
            matches!(self.settings()?.source, Source::Endpoint(endpoint) if connect::is_users_chrome(&endpoint)),
        )
    }

    /// Whether a document may be requested from this address.
    pub async fn admit(&self, url: &Url) -> Result<(), ToolError> {
        self.check_block_list(url)?;
        self.guard()?.check(url).await.map_err(refused)
    }

    /// Refuses before a card is shown what needs no name lookup to refuse. A lookup would tell a
    /// name server whatever the model put in the name, before the user has agreed.
    pub fn admit_unresolved(&self, url: &Url) -> Result<(), ToolError> {
        self.guard()?.check_without_lookup(url).map_err(refused)
    }

    /// Whether a document that has loaded may be read and driven. It needs no name lookup to work.
    pub async fn admit_loaded(&self, url: &Url) -> Result<(), ToolError> {
        self.check_block_list(url)?;
        match self.guard()?.check(url).await {
            Ok(()) | Err(Refusal::Unresolved(_)) => Ok(()),
            Err(refusal) => Err(refused(refusal)),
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

    fn check_block_list(&self, url: &Url) -> Result<(), ToolError> {
        match Site::of(url).filter(|site| self.rules.is_blocked(site)) {
            Some(site) => Err(ToolError::refused(format!(
                "{site} is on the block list, so it is never opened, read or driven."
            ))),
            None => Ok(()),
        }
    }

    fn guard(&self) -> Result<Guard, ToolError> {
        let settings = self.settings()?;
        let own_port = match &settings.source {
            Source::Isolated { .. } => Some(self.debugging_port.load(Ordering::Relaxed)),
            Source::Endpoint(endpoint) => endpoint.port(),
        };
        Ok(Guard {
            allowed: settings.allowed_hosts,
            reserved_ports: own_port.into_iter().collect(),
            resolver: self.resolver.clone(),
        })
    }
}

fn refused(refusal: Refusal) -> ToolError {
    let refused_host =
        if let Refusal::Private(host) = &refusal { Some(host.clone()) } else { None };
    ToolError { refused_host, ..ToolError::refused(refusal.to_string()) }
}
