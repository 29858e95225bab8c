//! A run in which a model works, and the messages that start or steer one.

use std::sync::{Arc, atomic::Ordering};

use async_trait::async_trait;
use reins_agent::{Budget, Ending};
use reins_host::{Result, bail, off_thread};
use reins_journal::{Record, RunEnd};
use reins_protocol::NoticeLevel;
use tokio_util::sync::CancellationToken;

use crate::{Run, Session, attachments::bring_in, models::RunModels};

pub const MAX_MESSAGE_BYTES: usize = 200_000;

pub(crate) struct Conversation {
    models: RunModels,
    budget: Budget,
    preloads_browser: bool,
    has_begun: bool,
}

impl Conversation {
    /// It may wait for the keychain's own password.
    pub async fn new(session: &Session, max_calls: Option<u32>) -> Result<Self> {
        let config = session.permissions.workplace.config.current()?;
        let choice = config.model_in_force()?;
        let schedule = session.permissions.launch.schedule.as_ref();
        Ok(Self {
            preloads_browser: config.browser.preload,
            models: RunModels::new(&session.feed, &config, choice).await?,
            budget: Budget::new(config.limits, max_calls)
                .within(schedule.and_then(|it| it.max_spend)),
            has_begun: false,
        })
    }
}

#[async_trait]
impl Run for Conversation {
    async fn work(&mut self, session: &Arc<Session>, stop: &CancellationToken) -> Result<Ending> {
        if !std::mem::replace(&mut self.has_begun, true) {
            if self.preloads_browser {
                session.toolset.load_core(reins_browser::FAMILY);
            }
            let place = &session.permissions.workplace;
            session.services.extensions.start_mcp_servers(place, session.link.is_none());
        }
        let mut agent = session.agent.lock().await;
        let run = agent.run(&self.models, &mut self.budget, stop);
        let ending = match session.toolset.has_loaded(reins_browser::FAMILY) {
            true => session.toolbox.browser.with_spare(run).await?,
            false => run.await?,
        };
        Ok(match self.models.server_failure().await {
            Some(failure) if ending.end == RunEnd::Failed => Ending::failed(failure),
            _ => ending,
        })
    }

    async fn has_more(&mut self, session: &Session) -> bool {
        session.agent.lock().await.has_unread().await.unwrap_or_default()
    }
}

impl Session {
    /// Starts a run that needs no model. `title` says in the chat what it is for.
    pub async fn start(self: &Arc<Self>, title: Option<String>, run: impl Run) -> Result<()> {
        if !run.outlasts_take_back() {
            self.services.hold.check()?;
            self.permissions.workplace.config.current()?;
        }
        let stop_all = self.stop_all();
        let _handover = self.handover.lock().await;
        if self.is_running() {
            bail!("This session is running. Wait for it, or stop it.");
        }
        let opening = title.map(|text| Record::Errand { text }).into_iter().collect();
        self.begin(async { Ok(run) }, Vec::new(), opening, stop_all.clone()).await?;
        let session = self.clone();
        // A message that comes meanwhile has no model to read it until the run has ended.
        tokio::spawn(async move {
            session.ending().await;
            if let Err(error) = session.wake(stop_all).await {
                session.feed.notice(NoticeLevel::Error, &error.to_string());
            }
        });
        Ok(())
    }

    async fn converse(
        self: &Arc<Self>,
        opening: Vec<Record>,
        stop_all: CancellationToken,
    ) -> Result<()> {
        self.begin(Conversation::new(self, None), Vec::new(), opening, stop_all).await
    }

    /// Starts a run, or steers the one under way. Once this succeeds the text is on disk.
    pub async fn send(self: &Arc<Self>, text: &str, files: Vec<String>) -> Result<()> {
        self.services.hold.check()?;
        if files.is_empty() || !text.trim().is_empty() {
            check_message(text)?;
        }
        // Taken first, so that a Stop while files are copied stops the run too.
        let stop_all = self.stop_all();
        let place = self.permissions.workplace.clone();
        let history = self.toolbox.files.history.clone();
        let brought = off_thread(move || bring_in(&place.workspace, &files, &history)).await??;
        let text = if text.trim().is_empty() { "" } else { text };
        let record = Record::User { text: text.into(), attachments: brought.paths.clone() };
        self.toolbox.rights.learn(&record);
        self.subagents.started_since_message.store(0, Ordering::Relaxed);
        self.restart_spending();
        self.submit(record, stop_all).await?;
        brought.keep();
        self.withdraw_subagents_cards(text).await
    }

    /// The user's message may be about what a subagent is asking, so that one is told of it too.
    async fn withdraw_subagents_cards(&self, message: &str) -> Result<()> {
        for subagent in self.live_subagents() {
            if subagent.toolbox.approvals.card().is_some() {
                let text = format!(
                    "[Reins] The user has just sent your parent this message. Heed it if it bears on your goal:\n{message}"
                );
                subagent.steer(&Record::Note { text }).await?;
                subagent.toolbox.approvals.withdraw_card();
            }
        }
        Ok(())
    }

    pub(crate) async fn submit(
        self: &Arc<Self>,
        message: Record,
        stop_all: CancellationToken,
    ) -> Result<()> {
        while !self.steer(&message).await? {
            let handover = self.handover.lock().await;
            match self.active_run() {
                None => return self.converse(vec![message], stop_all).await,
                Some(run) if run.stop.is_cancelled() => drop(handover),
                Some(_) => continue,
            }
            self.ending().await;
        }
        Ok(())
    }

    /// Gives the message to the run under way. Returns false if there is none that would read it.
    pub(crate) async fn steer(&self, message: &Record) -> Result<bool> {
        let _handover = self.handover.lock().await;
        if self.active_run().is_none_or(|run| run.stop.is_cancelled()) {
            return Ok(false);
        }
        self.log.append(message.clone()).await?;
        self.toolbox.approvals.answer_with_message();
        if matches!(message, Record::User { .. }) {
            self.toolbox.approvals.withdraw_card();
        }
        self.changes.send_replace(());
        Ok(true)
    }

    /// Starts a run for what a subagent has said. One that was cut short waits for the user.
    pub(crate) async fn wake(self: &Arc<Self>, stop_all: CancellationToken) -> Result<()> {
        let _handover = self.handover.lock().await;
        let is_at_rest = self.feed.read(|transcript| {
            !transcript.digest.can_continue() || transcript.digest.last_end == Some(RunEnd::Stopped)
        });
        let may_start = is_at_rest
            && !self.is_running()
            && !stop_all.is_cancelled()
            && self.services.hold.check().is_ok();
        if may_start && self.agent.lock().await.has_unread().await? {
            self.converse(Vec::new(), stop_all).await?;
        }
        Ok(())
    }
}

pub(crate) fn check_message(text: &str) -> Result<()> {
    if text.trim().is_empty() {
        bail!("The message is empty. Say what you want done.");
    }
    if text.len() > MAX_MESSAGE_BYTES {
        bail!("The message is over {} KB. Send a shorter one.", MAX_MESSAGE_BYTES / 1000);
    }
    Ok(())
}
