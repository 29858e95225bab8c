//! One configured server: its state, its tools, and the task that keeps its connection.

mod approved;
mod tool;

use std::{
    collections::HashSet,
    sync::{Arc, Mutex, Weak},
    time::Duration,
};

use rmcp::{
    RoleClient,
    model::Tool,
    service::{Peer, ServiceError},
};
use tokio::{
    sync::{Notify, watch},
    time::timeout,
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
pub use tool::McpTool;

use crate::{
    ServerConfig, Status, Surroundings,
    connection::{Connection, innermost, list_tools},
    locked,
};

/// `npx` and `uvx` download a server the first time.
const CONNECTING_TIME: Duration = Duration::from_secs(60);
const MAX_TOOLS: usize = 2000;
const RELISTING_GAP: Duration = Duration::from_millis(200);

#[derive(Default)]
struct State {
    status: Status,
    /// They stay after a failure, so that a call can start the server again.
    tools: Arc<[McpTool]>,
    peer: Option<Peer<RoleClient>>,
    signed_in: bool,
}

pub struct Server {
    pub config: ServerConfig,
    pub place: Surroundings,
    state: watch::Sender<State>,
    /// Ends the present connection.
    hang_up: Mutex<CancellationToken>,
    retired: CancellationToken,
    tasks: TaskTracker,
    changed: Arc<Notify>,
}

impl Server {
    /// `changed` is told whenever its state or its tools change.
    pub fn new(
        config: ServerConfig,
        place: Surroundings,
        tasks: TaskTracker,
        changed: Arc<Notify>,
    ) -> Arc<Self> {
        Arc::new(Self {
            config,
            place,
            state: Default::default(),
            hang_up: Mutex::default(),
            retired: CancellationToken::new(),
            tasks,
            changed,
        })
    }

    pub fn status(&self) -> Status {
        self.state.borrow().status.clone()
    }

    pub fn tools(&self) -> Arc<[McpTool]> {
        self.state.borrow().tools.clone()
    }

    /// It is connected with the tokens of a sign-in.
    pub fn is_signed_in(&self) -> bool {
        let state = self.state.borrow();
        state.signed_in && state.status == Status::Ready
    }

    /// Begins to connect, if it never has.
    pub fn start(self: &Arc<Self>) {
        self.connect_if(|status| *status == Status::NotStarted);
    }

    pub fn restart(self: &Arc<Self>) {
        self.connect_if(|_| true);
    }

    /// Ends it for good.
    pub fn retire(&self) {
        self.retired.cancel();
    }

    pub async fn settled(&self) -> Status {
        let mut changes = self.state.subscribe();
        let settled = self
            .retired
            .run_until_cancelled(changes.wait_for(|state| state.status != Status::Connecting))
            .await;
        settled
            .and_then(Result::ok)
            .map_or(Status::Failed("it was turned off".into()), |state| state.status.clone())
    }

    /// Connects again first if the last connection was lost.
    pub(crate) async fn peer(self: &Arc<Self>) -> Result<Peer<RoleClient>, String> {
        self.connect_if(|status| !matches!(status, Status::Ready | Status::Connecting));
        let status = self.settled().await;
        let peer = self.state.borrow().peer.clone().filter(|_| !self.retired.is_cancelled());
        peer.ok_or_else(|| {
            self.trouble(&status)
                .unwrap_or_else(|| format!("The MCP server {} was turned off.", self.config.name))
        })
    }

    /// For the model: why the server cannot be used just now.
    pub fn trouble(&self, status: &Status) -> Option<String> {
        let name = &self.config.name;
        match status {
            Status::Connecting => Some(format!(
                "The MCP server {name} is still connecting. Search again in a moment."
            )),
            Status::NeedsSignIn => Some(format!(
                "The MCP server {name} needs the user to sign in, with /mcp or `reins mcp login {name}`."
            )),
            Status::Failed(cause) => {
                Some(format!("The MCP server {name} failed: {}.", cause.trim_end_matches('.')))
            }
            Status::NotStarted | Status::Ready => None,
        }
    }

    /// Drops a connection that a call has found to be useless.
    pub(crate) fn give_up(&self, status: Status) {
        let hang_up = locked(&self.hang_up);
        self.publish(&hang_up, |state| (state.status, state.peer) = (status, None));
        hang_up.cancel();
    }

    fn connect_if(self: &Arc<Self>, is_due: impl Fn(&Status) -> bool) {
        let mut hang_up = locked(&self.hang_up);
        if !is_due(&self.status()) || self.retired.is_cancelled() {
            return;
        }
        std::mem::replace(&mut *hang_up, self.retired.child_token()).cancel();
        self.publish(&hang_up, |state| (state.status, state.peer) = (Status::Connecting, None));
        let server = self.clone();
        let hang_up = hang_up.clone();
        self.tasks.spawn(async move {
            let mut connection = Connection::default();
            let ending = hang_up.run_until_cancelled(server.keep(&mut connection, &hang_up)).await;
            // No call may take the dead connection while the process is being ended.
            server
                .publish(&hang_up, |state| (state.status, state.peer) = (Status::Connecting, None));
            let status = match ending {
                Some(Status::Failed(cause)) => Status::Failed(connection.close(cause).await),
                other => {
                    connection.close(String::new()).await;
                    other.unwrap_or_default()
                }
            };
            server.publish(&hang_up, |state| state.status = status);
        });
    }

    /// Returns how the connection ended.
    async fn keep(
        self: &Arc<Self>,
        connection: &mut Connection,
        hang_up: &CancellationToken,
    ) -> Status {
        let limit = self.config.timeout.min(CONNECTING_TIME);
        let late = || Status::Failed(format!("it did not answer in {} s", limit.as_secs()));
        let peer = match timeout(limit, connection.open(&self.config, &self.place)).await {
            Ok(Ok(peer)) => peer,
            Ok(Err(status)) => return status,
            Err(_) => return late(),
        };
        let changed = connection.tools_changed.clone();
        loop {
            let tools = match timeout(limit, list_tools(&peer)).await {
                Ok(Ok(tools)) if tools.len() > MAX_TOOLS => {
                    return Status::Failed(format!("it has over {MAX_TOOLS} tools"));
                }
                Ok(Ok(tools)) => self.adopt(tools, Arc::downgrade(self)),
                Ok(Err(error)) => return status_after(&error),
                Err(_) => return late(),
            };
            let signed_in = connection.signed_in;
            self.publish(hang_up, |state| {
                *state = State { status: Status::Ready, tools, peer: Some(peer.clone()), signed_in }
            });
            tokio::select! {
                cause = connection.lost() => return Status::Failed(cause),
                () = async { tokio::join!(changed.notified(), tokio::time::sleep(RELISTING_GAP)); } => {}
            }
        }
    }

    fn adopt(&self, listed: Vec<Tool>, server: Weak<Self>) -> Arc<[McpTool]> {
        let mut wires = HashSet::new();
        let tools = listed.iter().map(|tool| McpTool::new(self, server.clone(), tool));
        tools.filter(|tool| wires.insert(tool.tool.spec.wire.clone())).collect()
    }

    /// A connection that has been replaced no longer speaks for the server.
    fn publish(&self, hang_up: &CancellationToken, change: impl FnOnce(&mut State)) {
        self.state.send_if_modified(|state| {
            !hang_up.is_cancelled() && {
                change(state);
                true
            }
        });
        self.changed.notify_one();
    }
}

pub(crate) fn status_after(error: &ServiceError) -> Status {
    if error.is_authorization_required() {
        Status::NeedsSignIn
    } else {
        Status::Failed(innermost(error))
    }
}
