//! The language servers of one session, which its subagents share.

use std::{
    collections::HashMap,
    path::Path,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use reins_host::{Workspace, locked};
use reins_tool::{ToolError, refuse};

use crate::{
    ServerConfig, Settings,
    catalog::KNOWN,
    client::Client,
    documents::{Documents, extension_of},
};

const MOST_STARTS_A_MINUTE: usize = 3;

pub struct Languages {
    pub(crate) workspace: Workspace,
    settings: Settings,
    servers: Mutex<HashMap<String, Arc<Slot>>>,
}

pub(crate) struct Slot {
    pub config: ServerConfig,
    pub live: tokio::sync::Mutex<Option<(Client, Documents)>>,
    history: Mutex<History>,
}

#[derive(Default)]
struct History {
    starts: Vec<Instant>,
    failure: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Running {
    No,
    Yes,
    Failed(String),
}

impl Languages {
    pub fn new(workspace: Workspace, settings: Settings) -> Arc<Self> {
        Arc::new(Self { workspace, settings, servers: Mutex::default() })
    }

    pub fn running(&self, name: &str) -> Running {
        let Some(slot) = locked(&self.servers).get(name).cloned() else { return Running::No };
        let is_live = slot
            .live
            .try_lock()
            .map_or(true, |live| live.as_ref().is_some_and(|(client, _)| !client.has_ended()));
        let failure = locked(&slot.history).failure.clone();
        if is_live { Running::Yes } else { failure.map_or(Running::No, Running::Failed) }
    }

    /// Ends the servers that have been turned off, changed, or have lost the workspace's trust.
    pub fn follow_settings(&self) {
        if !locked(&self.servers).is_empty() {
            let allowed = (self.settings)().unwrap_or_default();
            locked(&self.servers).retain(|_, slot| allowed.contains(&slot.config));
        }
    }

    pub async fn release(&self) {
        let slots = std::mem::take(&mut *locked(&self.servers));
        for slot in slots.into_values() {
            if let Some((client, _)) = slot.live.lock().await.take() {
                client.end().await;
            }
        }
    }

    pub(crate) fn slot_for(&self, path: &Path) -> Result<Arc<Slot>, ToolError> {
        self.follow_settings();
        let configs = (self.settings)().map_err(ToolError::refused)?;
        let extension = extension_of(path);
        let Some(config) =
            configs.into_iter().find(|config| config.extensions.contains(&extension))
        else {
            let how =
                match KNOWN.iter().find(|known| known.extensions.contains(&extension.as_str())) {
                    Some(known) => format!("with /lsp install {}", known.name),
                    None => "under tools.lspServers in the config".into(),
                };
            refuse!(
                "No language server is on for .{extension} files. The user can add one {how}, and /lsp shows those that are off or have failed. Until then, use local_search."
            );
        };
        let new = || {
            Arc::new(Slot {
                config: config.clone(),
                live: Default::default(),
                history: Mutex::default(),
            })
        };
        Ok(locked(&self.servers).entry(config.name.clone()).or_insert_with(new).clone())
    }
}

impl Slot {
    pub async fn start(&self, root: &Path) -> Result<(Client, Documents), ToolError> {
        {
            let mut history = locked(&self.history);
            history.starts.retain(|start| start.elapsed() < Duration::from_secs(60));
            if history.starts.len() >= MOST_STARTS_A_MINUTE {
                let cause = history.failure.as_deref().unwrap_or_default();
                refuse!(
                    "The {} language server keeps ending, so it is left off for a minute. {cause}",
                    self.config.name
                );
            }
            history.starts.push(Instant::now());
        }
        let client = Client::start(&self.config, root).await.map_err(|cause| self.failed(cause))?;
        Ok((client, Documents::default()))
    }

    pub fn failed(&self, cause: String) -> ToolError {
        locked(&self.history).failure = Some(cause.clone());
        ToolError::failed(cause)
    }
}
