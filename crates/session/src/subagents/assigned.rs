//! A subagent's run: a conversation that waits its turn, has a time limit, and can ask its parent.

use std::{pin::pin, sync::Arc, time::Duration};

use async_trait::async_trait;
use reins_agent::Ending;
use reins_host::{Error, Result, bail, locked};
use reins_journal::{NewsKind, RunEnd};
use reins_protocol::NoticeLevel;
use tokio_util::sync::CancellationToken;

use crate::{
    Run, Session, conversation::Conversation, queue::QueuePlace, session::ParentLink,
    shown::subagent_name,
};

pub(crate) struct AssignedConversation {
    pub conversation: Conversation,
    pub seconds_left: u32,
}

#[async_trait]
impl Run for AssignedConversation {
    async fn work(&mut self, session: &Arc<Session>, stop: &CancellationToken) -> Result<Ending> {
        let link = session.link();
        stop.run_until_cancelled(link.place().admitted()).await;
        session.services.changed.notify_one();
        let mut work = pin!(self.conversation.work(session, stop));
        tokio::select! {
            done = &mut work => return done,
            () = count_down(session, &mut self.seconds_left) => {}
        }
        let message = Some(format!("It ran out of its {} s.", link.assignment.timeout_secs));
        session.stop_run(Some(Ending { end: RunEnd::TimedOut, message }));
        work.await
    }

    async fn has_more(&mut self, session: &Session) -> bool {
        self.conversation.has_more(session).await
    }
}

/// Time that a card waits for the user does not count, and neither does the machine's sleep.
async fn count_down(session: &Session, seconds: &mut u32) {
    while *seconds > 0 {
        tokio::time::sleep(Duration::from_secs(1)).await;
        *seconds -= u32::from(session.toolbox.approvals.card().is_none());
    }
}

impl ParentLink {
    fn place(&self) -> &QueuePlace {
        self.place.get().expect("it joins the queue before it runs")
    }

    pub(crate) fn is_queued(&self) -> bool {
        !self.place().is_admitted()
    }

    pub(crate) fn is_asking(&self) -> bool {
        locked(&self.question).strong_count() > 0
    }

    /// Call once its ending is on record.
    pub async fn leave(&self, session: &Session, stop_all: CancellationToken) {
        self.place().leave();
        session.toolbox.browser.release().await;
        session.log.close().await;
        self.wake_parent(stop_all).await;
        self.parent.dismiss(session);
    }

    /// Returns whether the parent answered in time, and how long it had.
    pub(crate) async fn ask(&self, session: &Session, question: &str) -> Result<(bool, u32)> {
        if session.feed.read(|transcript| transcript.has_queued_message()) {
            bail!(
                "Your question was not sent, since a new message follows. Read it, then ask again if you need to."
            );
        }
        let asking = Arc::new(());
        let parent = self.parent.clone();
        let news = self.news(session, NewsKind::Question, question, true);
        // A task of its own, since a Stop drops this future.
        tokio::spawn(async move { parent.log.append(news).await }).await.map_err(Error::bug)??;
        *locked(&self.question) = Arc::downgrade(&asking);
        self.parent.changes.send_replace(());
        session.services.changed.notify_one();
        self.wake_parent(session.stop_all_of_run()).await;

        let seconds = self.parent.permissions.subagent_config()?.question_timeout_secs;
        let mut changes = session.changes.subscribe();
        let answer =
            changes.wait_for(|()| session.feed.read(|transcript| transcript.has_queued_message()));
        let in_time =
            tokio::time::timeout(Duration::from_secs(seconds.into()), answer).await.is_ok();
        Ok((in_time, seconds))
    }

    async fn wake_parent(&self, stop_all: CancellationToken) {
        let parent = self.parent.clone();
        let name = subagent_name(self.assignment.number);
        let woken = tokio::spawn(async move {
            if let Err(error) = parent.wake(stop_all).await {
                let text = format!("The agent could not be told what {name} said. {error}");
                parent.feed.notice(NoticeLevel::Error, &text);
            }
        });
        let _ = woken.await;
    }
}
