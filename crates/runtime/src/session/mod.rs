//! One conversation, and the runs in it.

mod happenings;
mod oversight;
mod questions;
mod toolbox;
mod transcript;

use std::sync::{Arc, Mutex};

pub(crate) use oversight::Oversight;
pub use oversight::Sink;

use reins_agent::{
    Agent, CONTINUE_NOTE, Ending, STOPPED_NOTE, TAKEN_BACK_NOTE, ToolSearch, Toolset,
};
use reins_gate::Gate;
use reins_journal::{Record, RunEnd, SessionLog};
use reins_model::Client;
use reins_policy::Mode;
use reins_protocol::SessionView;
use reins_tool::AnyTool;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
pub(crate) use toolbox::Toolbox;
pub(crate) use transcript::{Transcript, shown_status};

use crate::{Core, Error, Launch, Result, locked, models::ModelChoice};

const MAX_MESSAGE_BYTES: usize = 200_000;

pub struct Session {
    pub(crate) oversight: Arc<Oversight>,
    pub(crate) toolbox: Toolbox,
    log: Arc<SessionLog>,
    toolset: Arc<Toolset>,
    agent: tokio::sync::Mutex<Agent>,
    /// Held to start, steer or end a run, so that no message falls between two runs.
    handover: tokio::sync::Mutex<()>,
    last_run: Mutex<Option<Run>>,
}

#[derive(Clone)]
struct Run {
    stop: CancellationToken,
    ending: watch::Receiver<Option<Ending>>,
}

impl Session {
    /// A session that enters the journal with its first message.
    pub async fn create(core: &Arc<Core>, launch: Launch) -> Result<Arc<Self>> {
        Self::assemble(core, launch, core.journal.new_session("")).await
    }

    /// Takes a stored session. If its process died during a run, that is recorded; nothing restarts.
    pub async fn open(core: &Arc<Core>, launch: Launch, id: &str) -> Result<Arc<Self>> {
        Self::assemble(core, launch, core.journal.take_session(id).await?).await
    }

    pub(crate) async fn assemble(
        core: &Arc<Core>,
        launch: Launch,
        log: SessionLog,
    ) -> Result<Arc<Self>> {
        let log = Arc::new(log);
        let records = core.journal.records(log.id(), 0).await?;
        let oversight = Oversight::new(core, launch, log.id(), &records);
        let observer = oversight.clone();
        log.observe(move |record| observer.change(|state| state.transcript.apply(record)));

        let toolbox = Toolbox::new(&oversight, &records);
        let mut tools = toolbox.tools_with_questions(&oversight);
        let toolset = Arc::new(Toolset::new(&tools, oversight.clone()));
        [reins_agent::FAMILY, reins_web::FAMILY]
            .into_iter()
            .for_each(|family| toolset.load_core(family));
        tools.insert(0, AnyTool::new(ToolSearch(toolset.clone())));
        let gate = Gate::new(tools, log.clone(), toolbox.rights.clone());
        let agent =
            Agent::resume(gate, log.clone(), toolset.clone(), oversight.clone()).await?.into();

        if oversight.change(|state| state.transcript.is_running()) {
            let message =
                Some("Reins ended in the middle of this run. Nothing was restarted.".into());
            log.append(Record::RunEnded { end: RunEnd::Orphaned, message }).await?;
        }
        Ok(Arc::new(Self {
            oversight,
            toolbox,
            log,
            toolset,
            agent,
            handover: Default::default(),
            last_run: Mutex::default(),
        }))
    }

    pub fn id(&self) -> &str {
        self.log.id()
    }

    pub fn view(&self) -> SessionView {
        self.oversight.view()
    }

    /// Sends the whole view, then each change to it.
    pub fn watch(&self, sink: Sink) {
        self.oversight.watch(Some(sink));
    }

    /// Starts a run, or steers the one under way. Once this succeeds the text is on disk.
    pub async fn send(self: &Arc<Self>, text: &str) -> Result<()> {
        self.check_hold()?;
        if text.trim().is_empty() {
            return Err(Error::new("The message is empty. Say what you want done."));
        }
        if text.len() > MAX_MESSAGE_BYTES {
            return Err(Error::new(format!(
                "The message is over {} KB. Send a shorter one.",
                MAX_MESSAGE_BYTES / 1000
            )));
        }
        let record = Record::User { text: text.into() };
        self.toolbox.rights.learn(&record);
        self.submit(record).await
    }

    pub(crate) async fn go_on(self: &Arc<Self>) -> Result<()> {
        if !self.view().can_continue {
            return Err(Error::new("There is nothing to continue."));
        }
        if self.view().taken_back {
            self.oversight.core.resume()?;
        }
        self.check_hold()?;
        self.submit(Record::Note { text: CONTINUE_NOTE.into() }).await
    }

    /// Never waits, whatever the run is doing.
    pub fn stop(&self) {
        self.active_run().inspect(|run| run.stop.cancel());
    }

    /// Waits for the latest run to end. Returns nothing if there has been none.
    pub async fn ending(&self) -> Option<Ending> {
        let mut run = locked(&self.last_run).clone()?;
        run.ending.wait_for(Option::is_some).await.ok()?.clone()
    }

    /// Stops the run and ends the session's browser.
    pub async fn close(&self) {
        self.stop();
        self.ending().await;
        self.toolbox.release().await;
    }

    pub(crate) fn has_run(&self) -> bool {
        locked(&self.last_run).is_some()
    }

    pub(crate) fn is_running(&self) -> bool {
        self.active_run().is_some()
    }

    pub(crate) async fn set_mode(&self, mode: Mode) -> Result<()> {
        let is_stored = self.oversight.change(|state| {
            state.mode = Some(mode);
            state.transcript.status.is_some()
        });
        if is_stored {
            self.log.append(Record::ModeSet { mode: mode.to_string() }).await?;
        }
        Ok(())
    }

    fn check_hold(&self) -> Result<()> {
        match self.oversight.core.hold.is_on() {
            true => Err(Error::new(
                "You have taken control back, so nothing can run. Resume first, in the app or with `reins resume`.",
            )),
            false => Ok(()),
        }
    }

    fn active_run(&self) -> Option<Run> {
        locked(&self.last_run).clone().filter(|run| run.ending.borrow().is_none())
    }

    async fn submit(self: &Arc<Self>, message: Record) -> Result<()> {
        loop {
            let handover = self.handover.lock().await;
            match self.active_run() {
                None => return self.start(message).await,
                Some(run) if !run.stop.is_cancelled() => {
                    self.log.append(message).await?;
                    self.oversight.answer_with_message();
                    return Ok(());
                }
                Some(_) => drop(handover),
            }
            self.ending().await;
        }
    }

    async fn start(self: &Arc<Self>, message: Record) -> Result<()> {
        let config = self.oversight.core.config.current()?;
        let choice = ModelChoice::in_force(&config)?;

        // The run exists before anything is awaited, or a Stop in between would find nothing to stop.
        let (stop, (announce, ending)) = (CancellationToken::new(), watch::channel(None));
        let previous = locked(&self.last_run).replace(Run { stop: stop.clone(), ending });
        let begun = async {
            // The keychain may be waiting for its own password.
            let model = stop.run_until_cancelled(choice.client(None)).await;
            let model =
                model.ok_or_else(|| Error::new("Stopped before the message was sent."))??;
            let unstored_mode = self
                .oversight
                .change(|state| state.mode.filter(|_| state.transcript.status.is_none()));
            let mode = unstored_mode.map(|mode| Record::ModeSet { mode: mode.to_string() });
            let records: Vec<Record> =
                [message, Record::RunStarted].into_iter().chain(mode).collect();
            self.log.append_all(&records).await?;
            Ok::<_, Error>(model)
        };
        let model = begun.await.inspect_err(|_| *locked(&self.last_run) = previous)?;

        self.oversight.change(|state| {
            state.browser_at_first_run.get_or_insert(config.browser.enabled);
            state.computer_at_first_run.get_or_insert(config.computer);
            (state.taken_back, state.stops) = (false, vec![stop.clone()]);
        });
        // It may have come while the run had no place in `stops`.
        if self.oversight.core.hold.is_on() {
            self.oversight.stop_for_hold();
        }
        if config.browser.preload {
            self.toolset.load_core(reins_browser::FAMILY);
        }
        let session = self.clone();
        tokio::spawn(async move {
            let (ending, _handover) = session.run(model, config.max_steps, stop).await;
            session.toolbox.end_run();
            announce.send_replace(Some(session.record_ending(ending).await));
            session.oversight.core.changed.notify_one();
        });
        Ok(())
    }

    async fn run(
        self: &Arc<Self>,
        model: Client,
        max_steps: u32,
        stop: CancellationToken,
    ) -> (Ending, tokio::sync::MutexGuard<'_, ()>) {
        loop {
            let (session, model, run_stop) = (self.clone(), model.clone(), stop.clone());
            // A task of its own, so that a panic ends the run and leaves the session usable.
            let turn = tokio::spawn(async move {
                session.agent.lock().await.run(&model, max_steps, &run_stop).await
            });
            let ending = turn
                .await
                .unwrap_or_else(|panic| Ok(Ending::failed(format!("Reins hit a bug: {panic}"))))
                .unwrap_or_else(Ending::failed);

            let handover = self.handover.lock().await;
            let steered = ending.end == RunEnd::Done
                && self.agent.lock().await.has_unread_message().await.unwrap_or_default();
            if !steered {
                return (ending, handover);
            }
        }
    }

    async fn record_ending(&self, ending: Ending) -> Ending {
        tracing::info!(session = self.id(), end = ?ending.end, "run ended");
        let ending = Ending {
            message: ending.message.map(|message| Error::new(message).to_string()),
            ..ending
        };
        let (ending, note) = match ending.end {
            RunEnd::Stopped if self.view().taken_back || self.oversight.core.hold.is_on() => {
                let message = Some("You took control back, so the run is paused.".into());
                (Ending { end: RunEnd::Paused, message }, Some(TAKEN_BACK_NOTE))
            }
            RunEnd::Stopped => (ending, Some(STOPPED_NOTE)),
            _ => (ending, None),
        };
        let note = note.map(|text| Record::Note { text: text.into() });
        let ended =
            |ending: &Ending| Record::RunEnded { end: ending.end, message: ending.message.clone() };
        let Err(error) = self
            .log
            .append_all(&note.into_iter().chain([ended(&ending)]).collect::<Vec<_>>())
            .await
        else {
            return ending;
        };
        let ending = Ending::failed(error);
        self.oversight.change(|state| state.transcript.apply(&ended(&ending)));
        ending
    }
}
