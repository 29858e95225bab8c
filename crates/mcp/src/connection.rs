//! One connection to a server, in whichever generation of the protocol it speaks.

use std::{error::Error, sync::Arc, time::Duration};

use rmcp::{
    ClientHandler, RoleClient,
    model::{
        ClientCapabilities, ClientConfig, Implementation, ProtocolVersion, SubscriptionFilter, Tool,
    },
    service::{
        ClientInitializeError, ClientLifecycleMode, ClientServiceExt, NotificationContext, Peer,
        RunningService, ServiceError,
    },
    transport::{IntoTransport, StreamableHttpClientTransport, auth::AuthClient},
};
use tokio::sync::Notify;

use crate::{HttpConfig, ServerConfig, Status, Surroundings, Transport, http, oauth, stdio};

const MAX_PAGES: usize = 1000;

pub(crate) struct Listener(Arc<Notify>);

impl ClientHandler for Listener {
    fn get_info(&self) -> ClientConfig {
        let reins = Implementation::new("reins", env!("CARGO_PKG_VERSION"));
        ClientConfig::new(ClientCapabilities::default(), reins)
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
    }

    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.0.notify_one();
    }
}

type Service = RunningService<RoleClient, Listener>;

/// A connection while it is being made, and afterwards.
#[derive(Default)]
pub(crate) struct Connection {
    pub tools_changed: Arc<Notify>,
    /// It sends the tokens of a sign-in.
    pub signed_in: bool,
    service: Option<Service>,
    process: Option<stdio::Process>,
}

impl Connection {
    pub async fn open(
        &mut self,
        config: &ServerConfig,
        place: &Surroundings,
    ) -> Result<Peer<RoleClient>, Status> {
        let newest = ClientLifecycleMode::Auto {
            preferred_versions: vec![ProtocolVersion::LATEST],
            legacy_version: None,
        };
        let service = match self.attempt(config, place, newest).await {
            // Some older servers end, or answer out of turn, when they are asked what they speak.
            Err((Status::Failed(_), true)) => {
                self.attempt(config, place, ClientLifecycleMode::Initialize).await
            }
            first => first,
        };
        let peer = self.service.insert(service.map_err(|(status, _)| status)?).peer().clone();
        tokio::spawn(follow_changes(peer.clone(), self.tools_changed.clone()));
        Ok(peer)
    }

    /// Returns why, once the server is gone.
    pub async fn lost(&mut self) -> String {
        if let Some(process) = &mut self.process {
            process.ended().await;
            return stdio::ENDED.into();
        }
        while self.service.as_ref().is_some_and(|service| !service.is_transport_closed()) {
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
        "the connection closed".into()
    }

    /// Ends it, and adds what a process had to say to `cause`.
    pub async fn close(&mut self, cause: String) -> String {
        const GRACE: Duration = Duration::from_millis(500);
        // Read first, since hanging up makes a sound server end too.
        let silenced = self.process.as_ref().and_then(|process| process.silenced.borrow().clone());
        let mut cause = silenced.unwrap_or(cause);
        if let Some(mut service) = self.service.take() {
            let _ = service.close_with_timeout(GRACE).await;
        }
        let Some(mut process) = self.process.take() else { return cause };
        let exit = tokio::time::timeout(GRACE, process.child.exited()).await.ok().flatten();
        if let Some(code) = exit.and_then(|exit| exit.code()).filter(|_| cause == stdio::ENDED) {
            cause += &format!(" with code {code}");
        }
        process.child.end().await;
        match process.said.last_lines(3) {
            said if said.is_empty() => cause,
            said => format!("{cause}. It printed: {said}"),
        }
    }

    /// A failure comes with whether the server was reached at all.
    async fn attempt(
        &mut self,
        config: &ServerConfig,
        place: &Surroundings,
        mode: ClientLifecycleMode,
    ) -> Result<Service, (Status, bool)> {
        let unreached = |cause: String| (Status::Failed(cause), false);
        match &config.transport {
            Transport::Stdio { command, args, env, cwd } => {
                self.close(String::new()).await;
                let (process, pipes) = stdio::start(command, args, env, cwd.as_deref(), place)
                    .await
                    .map_err(unreached)?;
                self.process = Some(process);
                self.greet(pipes, mode)
                    .await
                    .map_err(|error| (Status::Failed(innermost(&error)), true))
            }
            Transport::Http(config) => match self
                .reach(config, place, mode.clone(), config.oauth)
                .await
                .map_err(unreached)?
            {
                Err(error) if error.is_authorization_required() && has_own_key(config) => {
                    Err(unreached("it did not accept the key in its headers".into()))
                }
                Err(error) if error.is_authorization_required() && !config.oauth => self
                    .reach(config, place, mode, true)
                    .await
                    .ok()
                    .and_then(Result::ok)
                    .ok_or((Status::NeedsSignIn, false)),
                Err(error) if error.is_authorization_required() => {
                    Err((Status::NeedsSignIn, false))
                }
                greeted => greeted.map_err(|error| (Status::Failed(innermost(&error)), true)),
            },
        }
    }

    async fn reach(
        &mut self,
        config: &HttpConfig,
        place: &Surroundings,
        mode: ClientLifecycleMode,
        with_tokens: bool,
    ) -> Result<Result<Service, ClientInitializeError>, String> {
        let url = http::address(config).await?;
        let client = http::client(&url).await?;
        let settings = http::settings(config, &url).await?;
        // Some servers list their tools to anyone, and ask for tokens only at a call.
        let tokens = if with_tokens || oauth::has_signed_in(&url, &place.locks) {
            oauth::signed_in(config, &url, &place.locks).await.map_err(|error| innermost(&error))?
        } else {
            None
        };
        self.signed_in = tokens.is_some();
        Ok(match tokens {
            Some(tokens) => {
                self.greet(
                    StreamableHttpClientTransport::with_client(
                        AuthClient::new(client, tokens),
                        settings,
                    ),
                    mode,
                )
                .await
            }
            None => {
                self.greet(StreamableHttpClientTransport::with_client(client, settings), mode).await
            }
        })
    }

    async fn greet<E: Error + Send + Sync + 'static, A>(
        &self,
        transport: impl IntoTransport<RoleClient, E, A>,
        mode: ClientLifecycleMode,
    ) -> Result<Service, ClientInitializeError> {
        Listener(self.tools_changed.clone()).serve_with_lifecycle(transport, mode).await
    }
}

fn has_own_key(config: &HttpConfig) -> bool {
    config.headers.keys().any(|name| name.eq_ignore_ascii_case("authorization"))
}

pub(crate) async fn list_tools(peer: &Peer<RoleClient>) -> Result<Vec<Tool>, ServiceError> {
    if peer.peer_info().is_some_and(|info| info.capabilities.tools.is_none()) {
        return Ok(Vec::new());
    }
    peer.clear_response_cache().await;
    Ok(peer.list_all_tools_with_max_pages(MAX_PAGES).await?.items)
}

/// In the newer generation a server tells of changes only when it is asked to.
async fn follow_changes(peer: Peer<RoleClient>, changed: Arc<Notify>) {
    let offers = peer.peer_info().is_some_and(|info| {
        info.protocol_version >= ProtocolVersion::NO_INITIALIZE
            && info
                .capabilities
                .tools
                .as_ref()
                .is_some_and(|tools| tools.list_changed == Some(true))
    });
    let mut wanted = SubscriptionFilter::default();
    wanted.tools_list_changed = Some(true);
    if offers && let Ok(mut news) = peer.listen(wanted).await {
        while let Ok(Some(_)) = news.next().await {
            changed.notify_one();
        }
    }
}

/// The outer errors name Rust types, and can repeat an address with its key.
pub(crate) fn innermost(error: &(dyn Error + 'static)) -> String {
    let mut error = error;
    loop {
        error = match (error.downcast_ref(), error.downcast_ref()) {
            (Some(ClientInitializeError::TransportError { error, .. }), _)
            | (_, Some(ServiceError::TransportSend(error))) => &*error.error,
            (Some(ClientInitializeError::LegacyFallbackFailed { fallback, .. }), _) => &**fallback,
            _ => match (error.downcast_ref(), error.source()) {
                (
                    Some(rmcp::transport::streamable_http_client::StreamableHttpError::<
                        reqwest::Error,
                    >::Client(error)),
                    _,
                ) => return reins_net::Failure::of(error).to_string(),
                (_, Some(source)) => source,
                _ => {
                    return reins_tool::shorten(&reins_host::redact::data(&error.to_string()), 400);
                }
            },
        };
    }
}
