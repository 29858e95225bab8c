//! One running language server.

use std::{
    collections::{HashMap, HashSet},
    ops::ControlFlow,
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use async_lsp::{
    AnyNotification, ErrorCode, MainLoop, ResponseError, ServerSocket,
    lsp_types::{
        notification::{Initialized, Notification},
        request::{Initialize, Request},
    },
    router::Router,
};
use reins_host::{Supervised, Tail, search_path};
use serde_json::{Value, json};
use tokio::{
    sync::watch,
    task::JoinHandle,
    time::{Instant, sleep, timeout},
};
use tokio_util::compat::{TokioAsyncReadCompatExt, TokioAsyncWriteCompatExt};
use url::Url;

use crate::{ServerConfig, framing::sift, position::Units};

const ANSWER_TIME: Duration = Duration::from_secs(30);
/// What toolchains need to find themselves.
const TOOLCHAIN_SETTINGS: [&str; 7] = [
    "RUSTUP_HOME",
    "RUSTUP_TOOLCHAIN",
    "CARGO_HOME",
    "GOPATH",
    "GOROOT",
    "VIRTUAL_ENV",
    "CONDA_PREFIX",
];

/// What the server has said without being asked.
#[derive(Default)]
pub(crate) struct News {
    /// The tokens of the work that it has begun and not ended.
    pub working: HashSet<String>,
    /// rust-analyzer's own word, which has no gaps between one piece of work and the next.
    pub is_loading: bool,
    pub diagnostics: HashMap<PathBuf, Vec<Value>>,
    /// The files whose diagnostics are older than a change, with the time of that.
    pub outdated: HashMap<PathBuf, Instant>,
}

pub(crate) struct Client {
    pub name: String,
    pub capabilities: Value,
    pub units: Units,
    pub news: watch::Sender<News>,
    socket: ServerSocket,
    main_loop: JoinHandle<()>,
    said: Tail,
    child: Supervised,
}

impl Client {
    pub async fn start(config: &ServerConfig, root: &Path) -> Result<Self, String> {
        let settings =
            TOOLCHAIN_SETTINGS.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
        let child = Supervised::spawn_with(&config.program, |child| {
            child.args(&config.args).env("PATH", search_path()).envs(settings).current_dir(root);
            child.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        });
        let mut child = child.map_err(|error| {
            format!("The {} language server could not be started: {error}.", config.name)
        })?;
        let (input, output) =
            child.take_stdin().zip(child.take_stdout()).ok_or("Its pipes could not be opened.")?;
        let said = Tail::default();
        let news = watch::Sender::default();
        let (messages, sifted) = tokio::io::duplex(1 << 16);
        tokio::spawn(said.clone().follow(child.take_stderr()));
        tokio::spawn(sift(output, messages, said.clone()));
        let (main_loop, socket) = MainLoop::new_client(|_| router(news.clone()));
        let main_loop = tokio::spawn(async move {
            drop(main_loop.run_buffered(sifted.compat(), input.compat_write()).await)
        });
        let mut client = Self {
            name: config.name.clone(),
            capabilities: Value::Null,
            units: Units::Utf16,
            news,
            socket,
            main_loop,
            said,
            child,
        };

        let greeting = client.ask::<Initialize>(greeting(config, root)).await?;
        client.capabilities = greeting["capabilities"].clone();
        client.units = match (
            client.capabilities["positionEncoding"].as_str(),
            greeting["serverInfo"]["name"].as_str(),
        ) {
            (Some("utf-8"), _) => Units::Utf8,
            // python-lsp-server counts characters, whatever the protocol says.
            (Some("utf-32"), _) | (None, Some("pylsp")) => Units::Characters,
            _ => Units::Utf16,
        };
        client.news.send_modify(|news| {
            news.is_loading = greeting["serverInfo"]["name"] == "rust-analyzer"
        });
        client.tell::<Initialized>(json!({}));
        Ok(client)
    }

    pub fn has_ended(&self) -> bool {
        self.main_loop.is_finished()
    }

    fn is_working(&self) -> bool {
        let news = self.news.borrow();
        news.is_loading || !news.working.is_empty()
    }

    pub async fn end(self) {
        self.main_loop.abort();
        self.child.end().await;
    }

    /// Call it before telling of a change, so that what the server then says counts as fresh.
    pub fn outdate_diagnostics(&self, is_affected: impl Fn(&Path) -> bool) {
        self.news.send_modify(|news| {
            let affected = news.diagnostics.keys().filter(|path| is_affected(path.as_path()));
            news.outdated.extend(affected.map(|path| (path.clone(), Instant::now())));
        });
    }

    pub fn can(&self, provider: &str) -> bool {
        !matches!(self.capabilities[provider], Value::Null | Value::Bool(false))
    }

    pub fn tell<N: Notification>(&self, params: Value) {
        let _ = self.socket.notify::<N>(
            serde_json::from_value(params).expect("the notification has the protocol's shape"),
        );
    }

    pub async fn ask<R: Request>(&self, params: Value) -> Result<Value, String> {
        let deadline = Instant::now() + ANSWER_TIME;
        loop {
            let answer = tokio::time::timeout_at(
                deadline,
                self.socket.request::<Untyped<R>>(params.clone()),
            )
            .await;
            let cause = match answer {
                Ok(Ok(answer)) => return Ok(answer),
                Ok(Err(async_lsp::Error::Response(error)))
                    if [ErrorCode::CONTENT_MODIFIED, ErrorCode::SERVER_CANCELLED]
                        .contains(&error.code) =>
                {
                    sleep(Duration::from_millis(100)).await;
                    continue;
                }
                Ok(Err(async_lsp::Error::Response(error))) => {
                    return Err(format!(
                        "The {} language server answered: {}",
                        self.name, error.message
                    ));
                }
                Ok(Err(_)) => "ended".into(),
                // Ending it would throw its work away, and the next one would get no further.
                Err(_) if self.is_working() => {
                    return Err(format!(
                        "The {} language server is still reading the project. Ask again later.",
                        self.name
                    ));
                }
                Err(_) => format!("did not answer in {} s", ANSWER_TIME.as_secs()),
            };
            // One that hangs is as good as dead, and the next call starts another.
            self.main_loop.abort();
            // This also gives its last words time to arrive.
            loop {
                sleep(Duration::from_millis(50)).await;
                if self.has_ended() {
                    break;
                }
            }
            let said = Some(self.said.last_lines(3))
                .filter(|said| !said.is_empty())
                .map(|said| format!(" It printed: {said}"));
            return Err(format!(
                "The {} language server {cause}.{}",
                self.name,
                said.unwrap_or_default()
            ));
        }
    }

    /// Waits until the server has been idle for `quiet`. Returns false if it is still busy at `longest`.
    pub async fn idle(
        &self,
        quiet: Duration,
        longest: Duration,
        is_busy: impl Fn(&News) -> bool,
    ) -> bool {
        const LOOK_AT_THE_PROCESS: Duration = Duration::from_millis(250);
        let mut changes = self.news.subscribe();
        let deadline = Instant::now() + longest;
        while Instant::now() < deadline && !self.has_ended() {
            let busy = is_busy(&changes.borrow_and_update());
            if timeout(if busy { LOOK_AT_THE_PROCESS } else { quiet }, changes.changed())
                .await
                .is_err()
                && !busy
            {
                return true;
            }
        }
        false
    }
}

/// Servers stray from the protocol's types in small ways, so answers are read as plain JSON.
struct Untyped<R>(R);

impl<R: Request> Request for Untyped<R> {
    type Params = Value;
    type Result = Value;
    const METHOD: &'static str = R::METHOD;
}

pub(crate) fn uri_of(path: &Path) -> String {
    Url::from_file_path(path).map(String::from).unwrap_or_default()
}

pub(crate) fn path_of(uri: &Value) -> Option<PathBuf> {
    let path =
        Url::parse(uri.as_str()?).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()?;
    Some(dunce::canonicalize(&path).unwrap_or(path))
}

fn greeting(config: &ServerConfig, root: &Path) -> Value {
    json!({
        "processId": std::process::id(),
        "clientInfo": { "name": "Reins" },
        "rootUri": uri_of(root),
        "workspaceFolders": [{ "uri": uri_of(root), "name": root.file_name().unwrap_or_default().to_string_lossy() }],
        "initializationOptions": config.initialization_options,
        "capabilities": {
            "general": { "positionEncodings": ["utf-16", "utf-8", "utf-32"] },
            "window": { "workDoneProgress": true },
            "workspace": { "symbol": {} },
            "textDocument": {
                "synchronization": { "didSave": true },
                "hover": { "contentFormat": ["markdown", "plaintext"] },
                "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
                "publishDiagnostics": {}, "diagnostic": {}, "callHierarchy": {}, "definition": {}, "references": {}, "implementation": {},
            },
            "experimental": { "serverStatusNotification": true },
        },
    })
}

/// The main loop ends on a notification that nothing handles, so everything is handled.
fn router(news: watch::Sender<News>) -> Router<watch::Sender<News>> {
    let mut router = Router::new(news);
    router.unhandled_notification(|news, notification| {
        news.send_if_modified(|news| hear(news, notification));
        ControlFlow::Continue(())
    });
    router.unhandled_request(|_, request| async move {
        match request.method.as_str() {
            "workspace/configuration" => Ok(request.params["items"]
                .as_array()
                .into_iter()
                .flatten()
                .map(|_| Value::Null)
                .collect()),
            "window/workDoneProgress/create"
            | "client/registerCapability"
            | "client/unregisterCapability"
            | "window/showMessageRequest" => Ok(Value::Null),
            // Above all, no edit that a server proposes is applied.
            other => Err(ResponseError::new(ErrorCode::METHOD_NOT_FOUND, other)),
        }
    });
    router
}

fn hear(news: &mut News, AnyNotification { method, params, .. }: AnyNotification) -> bool {
    match (method.as_str(), params["value"]["kind"].as_str()) {
        ("$/progress", Some("begin")) => news.working.insert(params["token"].to_string()),
        ("$/progress", Some("end")) => news.working.remove(&params["token"].to_string()),
        ("experimental/serverStatus", _) => {
            news.is_loading = params["quiescent"] == false;
            true
        }
        ("textDocument/publishDiagnostics", _) => {
            let found = params["diagnostics"].as_array().cloned().unwrap_or_default();
            let Some(path) = path_of(&params["uri"]) else { return false };
            news.outdated.remove(&path);
            news.diagnostics.insert(path, found);
            true
        }
        _ => false,
    }
}
