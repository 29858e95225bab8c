//! MCP servers, language servers and DuckDB: which of them may be used, and setting them up.

mod duckdb;
mod lsp;
mod mcp;
mod mcp_entries;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

pub use mcp::McpTools;
pub use mcp_entries::Added;
use reins_config::TrustStore;
use reins_host::locked;
use reins_install::Installation;
use reins_mcp::Server;
use tokio::sync::Notify;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

#[derive(Default)]
struct SignIn {
    page: Option<String>,
    error: Option<String>,
    cancel: CancellationToken,
}

/// What all the sessions of one process share.
pub struct Extensions {
    data: PathBuf,
    /// By workspace.
    servers: Mutex<HashMap<PathBuf, Vec<Arc<Server>>>>,
    connections: TaskTracker,
    /// By the server's name.
    sign_ins: Mutex<HashMap<String, SignIn>>,
    pub trust: TrustStore,
    pub lsp_install: Installation,
    pub duckdb_install: Installation,
    changed: Arc<Notify>,
}

impl Extensions {
    pub fn new(data: &Path, changed: Arc<Notify>) -> Self {
        Self {
            data: data.into(),
            servers: Mutex::default(),
            connections: TaskTracker::new(),
            sign_ins: Mutex::default(),
            trust: TrustStore::new(data),
            lsp_install: Installation::new(changed.clone()),
            duckdb_install: Installation::new(changed.clone()),
            changed,
        }
    }

    /// The folder that Reins installs programs in.
    pub fn programs(&self) -> PathBuf {
        self.data.join("programs")
    }

    /// Ends the MCP servers of every other workspace.
    pub fn keep_only(&self, workspaces: &[&Path]) {
        let mut servers = locked(&self.servers);
        let unused = servers.extract_if(|workspace, _| !workspaces.contains(&workspace.as_path()));
        unused.flat_map(|(_, servers)| servers).for_each(|server| server.retire());
    }

    pub async fn close(&self) {
        self.lsp_install.cancel();
        self.duckdb_install.cancel();
        self.keep_only(&[]);
        self.connections.close();
        self.connections.wait().await;
    }
}
