//! A session, put together from its log, its permissions and its tools.

use std::sync::{Arc, Mutex, OnceLock, Weak, atomic::AtomicUsize};

use reins_agent::{Agent, Ending, ToolSearch, Toolset};
use reins_extensions::McpTools;
use reins_gate::Gate;
use reins_host::{Result, bail, locked};
use reins_journal::{Assignment, Record, SessionLog, SessionModel};
use reins_policy::Mode;
use reins_protocol::Usage;
use reins_tool::{AnyTool, Catalog};
use tokio::sync::{OnceCell, watch};
use tokio_util::sync::CancellationToken;

use crate::{
    Caller, Permissions, Services, Sink, Switch, Toolbox, Transcript, ViewFeed,
    audience::SessionAudience, queue::QueuePlace, shown::shown_usage,
};

/// Tools that belong together, and which sessions have them.
pub struct Family {
    /// What its tools' names start with.
    pub name: &'static str,
    callers: &'static [Caller],
    switch: Option<Switch>,
    is_preloaded: bool,
    tools: MakeTools,
}

type MakeTools = fn(&Arc<Toolbox>, &Weak<Session>) -> Vec<AnyTool>;

impl Family {
    pub const fn new(name: &'static str, callers: &'static [Caller], tools: MakeTools) -> Self {
        Self { name, callers, switch: None, is_preloaded: false, tools }
    }

    pub const fn needing(self, switch: Switch) -> Self {
        Self { switch: Some(switch), ..self }
    }

    /// The model is shown its core tools from the first request.
    pub const fn preloaded(self) -> Self {
        Self { is_preloaded: true, ..self }
    }
}

pub struct Session {
    pub services: Arc<Services>,
    pub permissions: Arc<Permissions>,
    pub feed: Arc<ViewFeed>,
    pub toolbox: Arc<Toolbox>,
    pub log: Arc<SessionLog>,
    pub gate: Arc<Gate>,
    pub(crate) families: &'static [Family],
    pub(crate) toolset: Arc<Toolset>,
    pub(crate) agent: tokio::sync::Mutex<Agent>,
    pub(crate) subagents: Subagents,
    /// Present for a subagent.
    pub(crate) link: Option<ParentLink>,
    /// Touched when a run ends, a message comes, or a subagent asks or leaves.
    pub(crate) changes: watch::Sender<()>,
    pub(crate) recalled: OnceCell<()>,
    /// Held to start, steer or end a run, so that no message falls between two runs.
    pub(crate) handover: tokio::sync::Mutex<()>,
    pub(crate) last_run: Mutex<Option<RunHandle>>,
    /// Stop cancels it, and with it every run and subagent that has started since the last Stop.
    pub(crate) stop_all: Mutex<CancellationToken>,
}

#[derive(Clone)]
pub(crate) struct RunHandle {
    /// The session's, as it was when the run started.
    pub stop_all: CancellationToken,
    pub stop: CancellationToken,
    /// Why it was stopped, if not by the user's Stop.
    pub cause: Arc<OnceLock<Option<Ending>>>,
    pub ending: watch::Receiver<Option<Ending>>,
}

#[derive(Default)]
pub(crate) struct Subagents {
    /// Those that are queued or running.
    pub live: Mutex<Vec<Arc<Session>>>,
    /// Held while one is started, so that each gets a number of its own.
    pub starting: tokio::sync::Mutex<()>,
    pub started_since_message: AtomicUsize,
    pub sink: Mutex<Option<Sink>>,
    /// How the last of them ended, unless a run of the parent has ended since.
    pub unheard_ending: Mutex<Option<Ending>>,
}

pub(crate) struct ParentLink {
    pub parent: Arc<Session>,
    pub assignment: Assignment,
    /// Absent for a subagent that was taken only to be recovered or discarded.
    pub place: OnceLock<QueuePlace>,
    /// Alive while it waits for its parent's answer.
    pub question: Mutex<Weak<()>>,
}

impl Session {
    /// It enters the journal with its first run.
    pub fn create(permissions: Permissions, families: &'static [Family]) -> Arc<Self> {
        let is_client = permissions.launch.caller == Caller::McpClient;
        let title = if is_client { "Calls from an MCP client" } else { "" };
        let log = permissions.services.journal.new_session(title);
        let mut transcript = Transcript::default();
        transcript.is_unseen = is_client;
        Self::assemble(permissions, families, log, transcript, None)
    }

    pub(crate) fn assemble(
        mut permissions: Permissions,
        families: &'static [Family],
        log: SessionLog,
        transcript: Transcript,
        link: Option<ParentLink>,
    ) -> Arc<Self> {
        let switches = families.iter().filter_map(|family| Some((family.name, family.switch?)));
        permissions.switches = switches.collect();
        let feed = ViewFeed::new(log.id(), permissions, transcript);
        let parent = link.as_ref().map(|link| &link.parent);
        let payer = parent.map_or(&feed, |parent| &parent.feed).clone();
        let toolbox = Toolbox::new(&feed, parent.map(|parent| &*parent.toolbox));
        let log = Arc::new(log);
        show_records(&log, feed.clone(), parent.map(|parent| parent.feed.clone()));
        Arc::new_cyclic(|session| {
            let (tools, toolset) = gather_tools(families, &toolbox, session);
            let approvals = toolbox.approvals.clone();
            let gate = Arc::new(Gate::new(tools, log.clone(), toolbox.rights.clone(), approvals));
            let audience = SessionAudience { feed: feed.clone(), toolbox: toolbox.clone(), payer };
            let agent = Agent::new(gate.clone(), log.clone(), toolset.clone(), Arc::new(audience));
            Self {
                services: feed.permissions.services.clone(),
                permissions: feed.permissions.clone(),
                agent: agent.into(),
                feed,
                toolbox,
                log,
                gate,
                families,
                toolset,
                link,
                subagents: Subagents::default(),
                changes: Default::default(),
                recalled: OnceCell::new(),
                handover: Default::default(),
                last_run: Mutex::default(),
                stop_all: Mutex::default(),
            }
        })
    }

    pub fn id(&self) -> &str {
        self.log.id()
    }

    /// Present for a subagent.
    pub fn number(&self) -> Option<usize> {
        self.link.as_ref().map(|link| link.assignment.number)
    }

    /// Those that are queued or running.
    pub fn live_subagents(&self) -> Vec<Arc<Session>> {
        locked(&self.subagents.live).clone()
    }

    pub fn live_subagent(&self, id: &str) -> Option<Arc<Session>> {
        self.live_subagents().into_iter().find(|subagent| subagent.id() == id)
    }

    /// Returns whether the model takes pictures.
    pub async fn try_model(&self, model: &reins_model::Client) -> Result<bool> {
        Ok(self.agent.lock().await.try_model(model).await?)
    }

    pub async fn set_mode(&self, mode: Mode) -> Result<()> {
        locked(&self.permissions.choices).mode = Some(mode);
        if self.feed.change(|state| state.transcript.digest.records > 0) {
            self.log.append(Record::ModeSet { mode: mode.to_string() }).await?;
        }
        Ok(())
    }

    pub fn set_session_auto(&self, on: bool, confirmed: bool) -> Result<()> {
        self.permissions.set_session_auto(on, confirmed).map(|()| self.feed.refresh())
    }

    /// Another model at the provider in force, or with none, the one in the settings.
    pub async fn switch_model(&self, name: Option<&str>) -> Result<()> {
        const MAX_NAME_BYTES: usize = 4096;
        let choice = self.permissions.workplace.model()?;
        let name = name.map(str::trim).filter(|name| !name.is_empty() && *name != choice.model);
        if name.is_some_and(|name| name.len() > MAX_NAME_BYTES || name.contains(char::is_control)) {
            bail!("That is not the name of a model.");
        }
        let model = name.map(|id| SessionModel { service: choice.origin(), id: id.into() });
        let is_to_be_stored = self.feed.change(|state| {
            let digest = &mut state.transcript.digest;
            if digest.records == 0 {
                digest.model = model.clone();
            }
            digest.model != model
        });
        if is_to_be_stored {
            self.log.append(Record::ModelSet { model }).await?;
        }
        Ok(())
    }

    /// What it and its subagents have used since it was opened.
    pub fn usage_since_opened(&self) -> Usage {
        self.feed
            .read(|transcript| shown_usage(transcript.spent().since(transcript.spent_when_opened)))
    }

    /// The limit on spending counts from here.
    pub(crate) fn restart_spending(&self) {
        self.feed.change(|state| state.transcript.spent_at_go_ahead = state.transcript.spent());
    }
}

/// Has each stored record shown, and a subagent's spending counted as its parent's too.
fn show_records(log: &SessionLog, feed: Arc<ViewFeed>, parent: Option<Arc<ViewFeed>>) {
    log.observe(move |record| {
        feed.apply(record);
        let Some(parent) = &parent else { return };
        if let Some(usage) = record.usage() {
            parent.change(|state| {
                state.transcript.subagents_spent = state.transcript.subagents_spent + usage.into()
            });
        }
        feed.permissions.services.changed.notify_one();
    });
}

fn gather_tools(
    families: &[Family],
    toolbox: &Arc<Toolbox>,
    session: &Weak<Session>,
) -> (Catalog, Arc<Toolset>) {
    let permissions = &toolbox.permissions;
    let caller = permissions.launch.caller;
    let mut tools = Vec::new();
    let mut preloaded = Vec::new();
    for family in families.iter().filter(|family| family.callers.contains(&caller)) {
        let own = (family.tools)(toolbox, session);
        preloaded.extend(own.iter().filter(|tool| family.is_preloaded && tool.spec.core).cloned());
        tools.extend(own);
    }
    // A client brings its own model and its own servers.
    if caller == Caller::McpClient {
        return (tools.into(), Arc::new(Toolset::new(Vec::new().into(), permissions.clone())));
    }
    let own = permissions.clone();
    let servers = McpTools {
        extensions: permissions.services.extensions.clone(),
        place: permissions.workplace.clone(),
        level: Box::new(move || own.level()),
    };
    let tools = Catalog::new(tools, Arc::new(servers));
    let toolset = Arc::new(Toolset::new(tools.clone(), permissions.clone()));
    preloaded.iter().for_each(|tool| toolset.load(&tool.spec.name));
    (tools.with_first(AnyTool::new(ToolSearch(toolset.clone()))), toolset)
}
