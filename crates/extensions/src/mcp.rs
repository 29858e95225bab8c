//! The MCP servers of a workspace, kept in step with its config. Its sessions and subagents share them.

use std::sync::Arc;

use async_trait::async_trait;
use reins_config::{Config, Workplace, servers::Entry};
use reins_host::{Error, Result, locked};
use reins_mcp::{HttpConfig, Server, ServerConfig, Status, Surroundings, Transport};
use reins_policy::Level;
use reins_protocol::{McpServerView, McpState, ToolGroup, ToolView, Trust};
use reins_tool::{AnyTool, ToolSource};
use tokio_util::sync::CancellationToken;

use crate::{Extensions, SignIn};

impl Extensions {
    /// Those that may run now. Any other is ended, so that turning one off applies at once.
    pub fn mcp_servers(&self, place: &Workplace) -> Vec<Arc<Server>> {
        let Ok(config) = place.config.current() else { return Vec::new() };
        let entries = &config.servers.mcp;
        let is_trusted = entries.iter().any(|entry| entry.from_workspace)
            && self.trust.state(place, &config) == Trust::Trusted;
        let allowed =
            entries.iter().filter(|entry| entry.enabled && (is_trusted || !entry.from_workspace));
        let mut all = locked(&self.servers);
        let mut earlier = all.remove(place.workspace.root()).unwrap_or_default();
        let server = |entry: &Entry<ServerConfig>| {
            let config = entry.server.as_ref().ok()?;
            let names = entries.iter().map(|other| other.name.clone());
            let neighbours = names.filter(|other| config.name.starts_with(&format!("{other}_")));
            let place = Surroundings {
                workspace: place.workspace.root().into(),
                from_workspace: entry.from_workspace,
                locks: self.data.join("locks"),
                approved: self.data.join("approved-tools"),
                neighbours: neighbours.collect(),
            };
            let same = earlier.iter().position(|it| it.config == *config && it.place == place);
            let tasks = self.connections.clone();
            let new = || Server::new(config.clone(), place, tasks, self.changed.clone());
            Some(same.map_or_else(new, |at| earlier.remove(at)))
        };
        let now: Vec<Arc<Server>> = allowed.filter_map(server).collect();
        earlier.iter().for_each(|server| server.retire());
        all.insert(place.workspace.root().into(), now.clone());
        now
    }

    /// With `retry`, also those that failed. It waits for none.
    pub fn start_mcp_servers(&self, place: &Workplace, retry: bool) {
        for server in self.mcp_servers(place) {
            match server.status() {
                Status::Failed(_) | Status::NeedsSignIn if retry => server.restart(),
                _ => server.start(),
            }
        }
    }

    /// Waits until each has answered or failed.
    pub async fn connect_mcp_servers(&self, place: &Workplace) {
        self.start_mcp_servers(place, false);
        for server in self.mcp_servers(place) {
            server.settled().await;
        }
    }

    pub fn mcp_server(&self, place: &Workplace, name: &str) -> Result<Arc<Server>> {
        place.config.current()?;
        let server = self.mcp_servers(place).into_iter().find(|server| server.config.name == name);
        server.ok_or_else(|| Error::new(format!("No MCP server named {name} is on.")))
    }

    pub fn mcp_view(&self, place: &Workplace, config: &Config) -> Vec<McpServerView> {
        let servers = self.mcp_servers(place);
        let sign_ins = locked(&self.sign_ins);
        let view = |entry: &Entry<ServerConfig>| {
            let server = servers.iter().find(|server| server.config.name == entry.name);
            let sign_in = sign_ins.get(&entry.name);
            let (state, error) = match (server.map(|server| server.status()), &entry.server) {
                _ if !entry.enabled => (McpState::Off, None),
                (_, Err(cause)) => (McpState::Failed, Some(sentence(cause))),
                (None, _) => (McpState::Untrusted, None),
                (Some(Status::NotStarted), _) => (McpState::NotStarted, None),
                (Some(Status::Connecting), _) => (McpState::Connecting, None),
                (Some(Status::Ready), _) => (McpState::Ready, None),
                (Some(Status::NeedsSignIn), _) => (McpState::NeedsSignIn, None),
                (Some(Status::Failed(cause)), _) => (McpState::Failed, Some(sentence(&cause))),
            };
            let transport = entry.server.as_ref().ok().map(|server| &server.transport);
            McpServerView {
                name: entry.name.clone(),
                summary: transport.map(Transport::summary).unwrap_or_default(),
                signed_in: server.is_some_and(|server| server.is_signed_in()),
                state,
                error: error.or(sign_in.and_then(|sign_in| sign_in.error.clone())),
                sign_in_url: sign_in.and_then(|sign_in| sign_in.page.clone()),
                tools: server
                    .filter(|_| state == McpState::Ready)
                    .map_or(0, |server| server.tools().len()),
                changed_tools: server.map(|server| server.changed_tools()).unwrap_or_default(),
                from_workspace: entry.from_workspace,
            }
        };
        config.servers.mcp.iter().map(view).collect()
    }

    pub fn mcp_groups(&self, place: &Workplace) -> Result<Vec<(McpServerView, ToolGroup)>> {
        let views = self.mcp_view(place, &*place.config.current()?);
        let servers = self.mcp_servers(place);
        let group = |view: McpServerView| {
            let server = servers.iter().find(|server| server.config.name == view.name);
            let tools = server.filter(|_| view.state == McpState::Ready).map(|it| it.tools());
            let tools = tools.iter().flat_map(|tools| tools.iter()).map(|listed| ToolView {
                name: listed.tool.spec.name.clone(),
                description: listed.tool.spec.description.clone(),
                tier: Some(listed.tier.to_string()),
                raised_by: listed.raised_by.map(Into::into),
            });
            let kind = format!("MCP server · {}", view.state.words());
            let group = ToolGroup {
                name: view.name.clone(),
                kind,
                problem: view.error.clone(),
                tools: tools.collect(),
            };
            (view, group)
        };
        Ok(views.into_iter().map(group).collect())
    }

    /// It opens the page to sign in on, and gives `show` its address.
    pub async fn sign_in(
        &self,
        place: &Workplace,
        name: &str,
        show: impl FnOnce(&str),
    ) -> Result<()> {
        let server = self.mcp_server(place, name)?;
        let cancel = CancellationToken::new();
        let config = http_of(&server)?;
        let update = |change: SignIn| {
            let replaced = locked(&self.sign_ins).insert(name.into(), change);
            self.changed.notify_one();
            replaced
        };
        update(SignIn { cancel: cancel.clone(), ..SignIn::default() })
            .inspect(|earlier| earlier.cancel.cancel());
        let signing = reins_mcp::sign_in(config, &server.place.locks, |page| {
            update(SignIn { page: Some(page.into()), error: None, cancel: cancel.clone() });
            show(page);
            let _ = reins_host::open_page(page);
        });
        let Some(result) = cancel.run_until_cancelled(signing).await else { return Ok(()) };
        let result = result.map_err(Error::new).inspect(|()| server.restart());
        let error = result.as_ref().err().map(ToString::to_string);
        update(SignIn { error, ..SignIn::default() });
        result
    }

    pub async fn sign_out(&self, place: &Workplace, name: &str) -> Result<()> {
        let server = self.mcp_server(place, name)?;
        locked(&self.sign_ins).remove(name).inspect(|under_way| under_way.cancel.cancel());
        reins_mcp::sign_out(http_of(&server)?, &server.place.locks).await?;
        if server.status() != Status::NotStarted {
            server.restart();
        }
        Ok(())
    }
}

fn http_of(server: &Server) -> Result<&HttpConfig> {
    match &server.config.transport {
        Transport::Http(config) => Ok(config),
        Transport::Stdio { .. } => Err(Error::new(format!(
            "{} runs on this machine, so there is nothing to sign in to.",
            server.config.name
        ))),
    }
}

pub(crate) fn sentence(cause: &str) -> String {
    let mut letters = cause.trim_end_matches('.').chars();
    let first: String = letters.next().into_iter().flat_map(char::to_uppercase).collect();
    reins_host::redact::tokens(&format!("{first}{}.", letters.as_str()))
}

/// The MCP tools of one session.
pub struct McpTools {
    pub extensions: Arc<Extensions>,
    pub place: Arc<Workplace>,
    /// A subagent's. It is never shown a tool that its level rules out.
    pub level: Box<dyn Fn() -> Option<Level> + Send + Sync>,
}

impl McpTools {
    fn servers(&self) -> Vec<Arc<Server>> {
        self.extensions.mcp_servers(&self.place)
    }
}

#[async_trait]
impl ToolSource for McpTools {
    fn tools(&self) -> Vec<AnyTool> {
        let listed: Vec<_> = self.servers().iter().map(|server| server.tools()).collect();
        let level = if listed.is_empty() { None } else { (self.level)() };
        let tools = listed.iter().flat_map(|tools| tools.iter());
        tools
            .filter(|listed| level.is_none_or(|level| level.admits(listed.tier)))
            .map(|listed| listed.tool.clone())
            .collect()
    }

    fn is_settling(&self) -> bool {
        self.servers().iter().any(|server| server.status() == Status::Connecting)
    }

    async fn settled(&self) {
        self.extensions.connect_mcp_servers(&self.place).await
    }

    fn remarks(&self) -> Vec<String> {
        let servers = self.servers();
        let Ok(config) = self.place.config.current() else { return Vec::new() };
        let absent = config.servers.mcp.iter().filter(|entry| {
            entry.enabled && servers.iter().all(|server| server.config.name != entry.name)
        });
        let absent = absent.map(|Entry { name, server, .. }| match server {
            Err(cause) => format!("The MCP server {name} cannot be used: {}.", cause.trim_end_matches('.')),
            Ok(_) => format!("The MCP server {name} starts only once the user trusts this workspace, with /mcp or --trust."),
        });
        servers.iter().filter_map(|server| server.trouble(&server.status())).chain(absent).collect()
    }
}
