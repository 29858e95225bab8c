//! What a run is, and how one starts and ends. A session has one at a time.

use std::{panic::AssertUnwindSafe, sync::Arc};

use async_trait::async_trait;
use futures_util::FutureExt;
use reins_agent::{Ending, STOPPED_NOTE, TAKEN_BACK_NOTE};
use reins_host::{Error, Result, locked, redact};
use reins_journal::{JournalError, Record, RunEnd};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::{Caller, Session, session::RunHandle};

/// One kind of work that a session can do: a conversation, a routine, an MCP connection.
///
/// The session records its start and its ending, stops it, and frees the tab and the desktop after it.
#[async_trait]
pub trait Run: Send + 'static {
    /// It makes its calls through the session's gate, and returns soon after `stop`.
    async fn work(&mut self, session: &Arc<Session>, stop: &CancellationToken) -> Result<Ending>;

    /// Asked when the work is done, while no message can arrive. True has it work again.
    async fn has_more(&mut self, _session: &Session) -> bool {
        false
    }

    /// True for a run that has each of its calls stopped by a take-back, and itself goes on.
    fn outlasts_take_back(&self) -> bool {
        false
    }
}

impl Session {
    /// Waits for the latest run to end. Returns nothing if there has been none.
    pub async fn ending(&self) -> Option<Ending> {
        let mut run = locked(&self.last_run).clone()?;
        run.ending.wait_for(Option::is_some).await.ok()?.clone()
    }

    /// How the work as a whole ended: as the session's own run did, unless that went well and a
    /// subagent was cut short afterwards.
    pub async fn outcome(&self) -> Option<Ending> {
        let own = self.ending().await;
        let subagents = locked(&self.subagents.unheard_ending).clone();
        own.clone().filter(|own| own.end != RunEnd::Done).or(subagents).or(own)
    }

    /// Stops this session's own run. It ends as `cause`, or else as stopped.
    pub fn stop_run(&self, cause: Option<Ending>) {
        if let Some(run) = self.active_run().filter(|run| !run.stop.is_cancelled()) {
            run.cause.get_or_init(|| cause);
            run.stop.cancel();
        }
    }

    pub fn has_run(&self) -> bool {
        locked(&self.last_run).is_some()
    }

    pub fn is_running(&self) -> bool {
        self.active_run().is_some()
    }

    pub(crate) fn stop_all(&self) -> CancellationToken {
        locked(&self.stop_all).clone()
    }

    /// For a subagent that the latest run starts. A Stop that the run has not yet noticed stops it too.
    pub(crate) fn stop_all_of_run(&self) -> CancellationToken {
        locked(&self.last_run).as_ref().map_or_else(|| self.stop_all(), |run| run.stop_all.clone())
    }

    pub(crate) fn active_run(&self) -> Option<RunHandle> {
        locked(&self.last_run).clone().filter(|run| run.ending.borrow().is_none())
    }

    /// Stops the run and, unless this is a subagent, every subagent. It never waits.
    pub fn stop(&self) {
        match self.link {
            Some(_) => self.stop_run(None),
            None => std::mem::take(&mut *locked(&self.stop_all)).cancel(),
        }
    }

    pub fn stop_for_hold(&self) {
        // An MCP client has no run to resume, so the hold alone keeps its calls back.
        let is_running = self.feed.read(|transcript| transcript.digest.is_running);
        self.permissions.take_back(is_running && self.permissions.launch.attendance.can_answer());
        self.feed.refresh();
    }

    /// Waits until neither the session nor any of its subagents is running.
    pub async fn settled(&self) {
        let _ = self.changes.subscribe().wait_for(|()| !self.is_busy()).await;
    }

    /// Stops the run, pauses the subagents, ends the browser, and lets other processes take the session.
    pub async fn close(&self) {
        let message = Some("Its session was closed before it had finished.".into());
        for subagent in self.live_subagents() {
            subagent.stop_run(Some(Ending { end: RunEnd::Paused, message: message.clone() }));
        }
        self.stop();
        self.settled().await;
        tokio::join!(self.toolbox.browser.release(), self.toolbox.languages.release());
        self.log.close().await;
    }

    /// Subagents go on, since they have no part in it.
    pub async fn let_go_of_browser(&self) {
        self.stop_run(None);
        self.ending().await;
        self.toolbox.browser.release().await;
    }

    pub fn is_busy(&self) -> bool {
        // In this order, since a subagent wakes its parent before it leaves.
        !self.live_subagents().is_empty() || self.is_running()
    }

    /// `prepare` may wait or fail, and then nothing is recorded. `for_parent` is committed to a
    /// subagent's parent together with its own `opening`.
    pub(crate) async fn begin(
        self: &Arc<Self>,
        prepare: impl Future<Output = Result<impl Run>>,
        for_parent: Vec<Record>,
        opening: Vec<Record>,
        stop_all: CancellationToken,
    ) -> Result<()> {
        // The run exists before anything is awaited, or a Stop in between would find nothing to stop.
        let (announce, ending) = watch::channel(None);
        let handle =
            RunHandle { stop: stop_all.child_token(), stop_all, cause: Arc::default(), ending };
        let previous = locked(&self.last_run).replace(handle.clone());
        let begun = async {
            let run = handle.stop.run_until_cancelled(prepare).await;
            let run = run.ok_or("Stopped before the message was sent.")??;
            self.recall().await?;
            let own = [opening, vec![Record::RunStarted], self.unstored()].concat();
            self.commit(&for_parent, &own).await?;
            Ok::<_, Error>(run)
        };
        let run = begun.await.inspect_err(|_| {
            *locked(&self.last_run) = previous;
            self.changes.send_replace(());
        })?;

        self.permissions.begin_run();
        if !run.outlasts_take_back() {
            self.permissions.stop_on_take_back(&handle.stop);
        }
        // A take-back just before this found nothing to cancel.
        match self.services.hold.is_on() {
            true => self.stop_for_hold(),
            false => self.feed.refresh(),
        }
        tokio::spawn(self.clone().see_through(Box::new(run), handle, announce));
        Ok(())
    }

    async fn see_through(
        self: Arc<Self>,
        mut run: Box<dyn Run>,
        handle: RunHandle,
        announce: watch::Sender<Option<Ending>>,
    ) {
        let (ending, handover) = loop {
            // A panic ends the run and leaves the session usable.
            let done = AssertUnwindSafe(run.work(&self, &handle.stop)).catch_unwind().await;
            let done = done.unwrap_or_else(|_| Err(Error::bug("the run ended in a panic.")));
            let ending = done.unwrap_or_else(Ending::failed);
            let handover = self.handover.lock().await;
            if ending.end != RunEnd::Done || !run.has_more(&self).await {
                break (ending, handover);
            }
        };
        // It may hold a lock that the next run needs.
        drop(run);
        self.toolbox.end_run();
        let cause = handle.cause.get().cloned().flatten().filter(|_| ending.end == RunEnd::Stopped);
        announce.send_replace(Some(self.end_run(cause.unwrap_or(ending)).await));
        drop(handover);
        self.changes.send_replace(());
        self.services.changed.notify_one();
    }

    async fn end_run(&self, ending: Ending) -> Ending {
        tracing::info!(session = self.id(), end = ?ending.end, "run ended");
        let ending = Ending { message: ending.message.as_deref().map(redact::tokens), ..ending };
        let (ending, note) = match ending.end {
            RunEnd::Stopped if self.permissions.is_taken_back() || self.services.hold.is_on() => {
                let message = Some("You took control back, so the run is paused.".into());
                (Ending { end: RunEnd::Paused, message }, Some(TAKEN_BACK_NOTE))
            }
            RunEnd::Stopped => (ending, Some(STOPPED_NOTE)),
            _ => (ending, None),
        };
        match &self.link {
            Some(link) => *locked(&link.parent.subagents.unheard_ending) = Some(ending.clone()),
            None => *locked(&self.subagents.unheard_ending) = None,
        }
        let recorded = async {
            self.close_lost_outcome().await?;
            self.record_ending(&ending, note).await
        };
        let Err(error) = recorded.await else { return ending };
        let ending = Ending::failed(error);
        self.feed.change(|state| state.transcript.apply(&ended(&ending)));
        if let Some(link) = &self.link {
            link.tell_of_lost_ending(&ending);
        }
        ending
    }

    pub(crate) async fn record_ending(
        &self,
        ending: &Ending,
        note: Option<&str>,
    ) -> Result<(), JournalError> {
        let note = note.map(|text| Record::Note { text: text.into() });
        let news: Vec<Record> = self.link.iter().map(|link| link.report(self, ending)).collect();
        self.commit(&news, &note.into_iter().chain([ended(ending)]).collect::<Vec<_>>()).await
    }

    /// A journal that failed can have kept an action's intent and lost its outcome.
    pub(crate) async fn close_lost_outcome(&self) -> Result<(), JournalError> {
        match self.feed.read(|transcript| transcript.digest.under_way.is_some()) {
            true => self.agent.lock().await.close_open_calls().await,
            false => Ok(()),
        }
    }

    async fn commit(&self, for_parent: &[Record], own: &[Record]) -> Result<(), JournalError> {
        match self.link.as_ref().filter(|_| !for_parent.is_empty()) {
            Some(link) => link.parent.log.append_with(for_parent, &self.log, own).await,
            None => self.log.append_all(own).await,
        }
    }

    /// The session's choices that the journal does not have yet.
    pub(crate) fn unstored(&self) -> Vec<Record> {
        // A client's flags are no choice of the user's for a later run.
        if self.permissions.launch.caller == Caller::McpClient {
            return Vec::new();
        }
        let path = self.permissions.workplace.path();
        let digest = self.feed.read(|transcript| transcript.digest.clone());
        let mut records = Vec::new();
        if digest.records == 0 {
            let mode = locked(&self.permissions.choices).mode.filter(|_| self.link.is_none());
            records.extend(mode.map(|mode| Record::ModeSet { mode: mode.to_string() }));
            records.extend(digest.model.map(|model| Record::ModelSet { model: Some(model) }));
        }
        if digest.workspace.as_ref() != Some(&path) {
            records.push(Record::WorkspaceSet { path, moved: digest.workspace.is_some() });
        }
        records
    }

    /// Reads the whole session, once, before anything of it or of its subagents runs.
    pub(crate) async fn recall(&self) -> Result<()> {
        let read = async || {
            let journal = self.log.journal();
            self.toolbox.recall(&journal.records(self.id(), 0).await?);
            for subagent in journal.subagents(self.id()).await? {
                self.toolset.load_core(reins_agent::FAMILY);
                if subagent.digest.read_private {
                    self.toolbox.rights.note_private_read();
                }
            }
            Ok::<_, Error>(())
        };
        self.recalled.get_or_try_init(read).await.copied()
    }
}

fn ended(ending: &Ending) -> Record {
    Record::RunEnded { end: ending.end, message: ending.message.clone() }
}
