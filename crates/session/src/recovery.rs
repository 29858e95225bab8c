//! Runs that were cut short. Only the user goes on with one, or gives it up.

use std::sync::Arc;

use reins_agent::{CONTINUE_NOTE, Ending, STOPPED_NOTE};
use reins_host::{Error, Result, bail};
use reins_journal::{Digest, Record, RunEnd, SessionLog};

use crate::{Family, Permissions, Session, Transcript, conversation::check_message};

impl Session {
    /// Takes a stored session. If its process died during a run, that is recorded; nothing restarts.
    pub async fn take(
        permissions: Permissions,
        families: &'static [Family],
        log: SessionLog,
    ) -> Result<Arc<Self>> {
        let stored = log.journal().stored(log.id()).await?;
        if let Some(parent) = &stored.info.parent_id {
            bail!("That is a subagent. Open its session, {parent}.");
        }
        let transcript = Transcript::latest(log.journal(), &stored).await?;
        let permissions = permissions.restored(&stored.digest);
        let session = Self::assemble(permissions, families, log, transcript, None);
        session.recover().await?;
        Ok(session)
    }

    /// Records what a killed process left open. Holding the session shows that the process is gone.
    async fn recover(self: &Arc<Self>) -> Result<()> {
        self.declare_orphaned().await?;
        self.close_lost_outcome().await?;
        let is_stranded = |digest: &Digest| {
            digest.unheard && matches!(digest.last_end, None | Some(RunEnd::Done))
        };
        if self.feed.read(|transcript| is_stranded(&transcript.digest)) {
            let message = Some("Reins ended before the agent had read what a subagent said. Nothing was restarted.".into());
            self.record_ending(&Ending { end: RunEnd::Orphaned, message }, None).await?;
        }
        for stored in self.log.journal().subagents(self.id()).await? {
            if stored.digest.is_running {
                // Taking one is what declares it an orphan.
                self.take_subagent(&stored.info.id).await?.log.close().await;
            }
        }
        Ok(())
    }

    pub(crate) async fn declare_orphaned(&self) -> Result<()> {
        if self.feed.read(|transcript| transcript.digest.is_running) {
            self.agent.lock().await.close_open_calls().await?;
            let message =
                Some("Reins ended in the middle of this run. Nothing was restarted.".into());
            self.record_ending(&Ending { end: RunEnd::Orphaned, message }, None).await?;
        }
        Ok(())
    }

    /// Goes on with the session's own run, or with that of its subagent `id`.
    pub async fn resume(self: &Arc<Self>, id: &str) -> Result<()> {
        let note = Record::Note { text: CONTINUE_NOTE.into() };
        let stop_all = self.stop_all();
        self.restart_spending();
        if id != self.id() {
            return self.resume_subagent(id, note).await;
        }
        self.check_can_continue()?;
        self.services.hold.check()?;
        self.submit(note, stop_all).await
    }

    /// The same, with a message from the user.
    pub async fn resume_with(self: &Arc<Self>, id: &str, text: &str) -> Result<()> {
        if id == self.id() {
            return self.send(text, Vec::new()).await;
        }
        check_message(text)?;
        self.resume_subagent(id, Record::User { text: text.into(), attachments: Vec::new() }).await
    }

    /// Gives up the session's own run, or that of its subagent `id`.
    pub async fn discard(self: &Arc<Self>, id: &str) -> Result<()> {
        let session = if id == self.id() { self.clone() } else { self.take_subagent(id).await? };
        let _handover = session.handover.lock().await;
        let end = session.feed.read(|transcript| transcript.digest.last_end);
        if session.is_running() || matches!(end, None | Some(RunEnd::Done | RunEnd::Discarded)) {
            bail!("There is no interrupted run to discard.");
        }
        session.give_up("You discarded this run. What it had done stays done.").await
    }

    /// Ends the offer to go on with a run that was cut short.
    pub async fn give_up(&self, why: &str) -> Result<()> {
        let ending = Ending { end: RunEnd::Discarded, message: Some(why.into()) };
        Ok(self.record_ending(&ending, Some(STOPPED_NOTE)).await?)
    }

    pub fn check_can_continue(&self) -> Result<()> {
        let folder = self.feed.read(|transcript| transcript.digest.workspace.clone());
        match folder.filter(|folder| *folder != self.permissions.workplace.path()) {
            _ if !self.feed.view().can_continue => Err(Error::new("There is nothing to continue.")),
            // It would look for its files, find none, and do the work again.
            Some(folder) => Err(Error::new(format!(
                "This run worked in {folder}, and can be resumed only there."
            ))),
            None => Ok(()),
        }
    }
}
