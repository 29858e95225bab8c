//! The tools of MCP servers, over stdio or HTTP.
//!
//! Nothing that a server says is trusted: not its results, and not its hints about its own tools.

mod connection;
mod http;
mod issuer;
mod names;
mod oauth;
mod result;
mod risk;
mod schema;
mod secrets;
mod server;
mod status;
mod stdio;

use std::{collections::BTreeMap, path::PathBuf, time::Duration};

pub use names::check_name;
pub use oauth::{sign_in, sign_out};
use reins_host::locked;
use reins_policy::Tier;
pub use secrets::{Settings, forget_secrets, store_secrets};
pub use server::{McpTool, Server};
pub use status::Status;

#[derive(Debug, Clone, PartialEq)]
pub struct ServerConfig {
    pub name: String,
    pub transport: Transport,
    pub timeout: Duration,
    pub risk_overrides: BTreeMap<String, Tier>,
}

/// Any value may hold `${VARIABLE}`, which is filled in on connecting.
#[derive(Debug, Clone, PartialEq)]
pub enum Transport {
    Stdio { command: String, args: Vec<String>, env: BTreeMap<String, String>, cwd: Option<String> },
    Http(HttpConfig),
}

#[derive(Debug, Clone, PartialEq)]
pub struct HttpConfig {
    pub url: String,
    pub headers: BTreeMap<String, String>,
    /// Without it, stored tokens are looked for only after a sign-in, or once the server asks.
    pub oauth: bool,
    /// For an issuer that does not let clients register themselves.
    pub client_id: Option<String>,
    pub client_secret: Option<String>,
    /// The loopback address that the client was registered with. Any free port will do without it.
    pub redirect: Option<url::Url>,
    pub scopes: Vec<String>,
}

/// Where a server runs.
#[derive(Debug, Clone, PartialEq)]
pub struct Surroundings {
    pub workspace: PathBuf,
    /// Whether the workspace's config names it, and not the user's.
    pub from_workspace: bool,
    /// A folder for locks that every Reins process sees.
    pub locks: PathBuf,
    /// A folder for the definitions of the tools that the user has approved.
    pub approved: PathBuf,
    /// The names of all the servers, which its tools' wire names must keep clear of.
    pub neighbours: Vec<String>,
}

impl Transport {
    /// The command line, or the address less any query, which often holds a key.
    pub fn summary(&self) -> String {
        reins_host::redact::data(&match self {
            Self::Stdio { command, args, .. } => {
                let quoted = |word: &String| {
                    if word.contains(|c: char| c.is_whitespace() || c.is_control()) {
                        reins_tool::quote(word)
                    } else {
                        word.clone()
                    }
                };
                [command].into_iter().chain(args).map(quoted).collect::<Vec<_>>().join(" ")
            }
            Self::Http(http) => http.url.split('?').next().unwrap_or_default().into(),
        })
    }
}
