//! The turn loop and the model's context.
//!
//! The context is a fold of the session's journal and of nothing else, so a request after a
//! restart extends the one before it exactly as it would have without the restart.

mod ask_user;
mod briefing;
mod budget;
mod calls;
mod compaction;
mod conversation;
mod history;
mod lessons;
mod loops;
mod prompt;
mod rank;
mod search;
mod trial;
mod turn;
mod vocabulary;

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use conversation::{Conversation, Urgency};
use lessons::Lessons;
use reins_gate::Gate;
use reins_journal::{JournalError, RunEnd, SessionLog};
use reins_model::Client;

pub use ask_user::{AskUser, Asker, Response};
pub use budget::{Budget, Limits};
pub use prompt::{
    CONTINUE_NOTE, STOPPED_NOTE, Situation, TAKEN_BACK_NOTE, errand_note, news_for_parent,
};
pub use search::{ToolSearch, Toolset};

pub const FAMILY: &str = "agent";

/// Whoever follows a run as it happens. Durable facts come through the journal instead.
pub trait Audience: Send + Sync {
    /// The model is about to be sent every result so far.
    fn requesting(&self);
    fn text(&self, delta: &str);
    /// The text of this reply so far is void.
    fn retrying(&self, cause: &str, delay: Duration);
    /// What the run is doing, while that is nothing that the chat would show.
    fn busy_with(&self, work: Option<&str>);
    /// How long the session has waited for the user, in all.
    fn waited(&self) -> Duration;
    /// By the run and its subagents, since the user last said to go on.
    fn spent(&self) -> reins_journal::Spent;
    fn situation(&self) -> Situation;
}

/// Asked before each request, since the user can switch models during a run.
#[async_trait]
pub trait Models: Send + Sync {
    async fn current(&self) -> Result<Client, String>;
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ending {
    pub end: RunEnd,
    /// For the user: what happened and what to do.
    pub message: Option<String>,
}

impl Ending {
    pub fn failed(cause: impl ToString) -> Self {
        Self { end: RunEnd::Failed, message: Some(cause.to_string()) }
    }

    pub(crate) fn paused(cause: impl ToString) -> Self {
        Self { end: RunEnd::Paused, message: Some(cause.to_string()) }
    }
}

impl From<RunEnd> for Ending {
    fn from(end: RunEnd) -> Self {
        Self { end, message: None }
    }
}

/// Why a run goes no further.
enum TurnError {
    Ended(Ending),
    Journal(JournalError),
}

impl From<Ending> for TurnError {
    fn from(ending: Ending) -> Self {
        Self::Ended(ending)
    }
}

impl From<JournalError> for TurnError {
    fn from(error: JournalError) -> Self {
        Self::Journal(error)
    }
}

pub struct Agent {
    gate: Arc<Gate>,
    log: Arc<SessionLog>,
    toolset: Arc<Toolset>,
    audience: Arc<dyn Audience>,
    conversation: Conversation,
    lessons: Lessons,
}

impl Agent {
    /// It reads the session only once it has to, so that a long one opens quickly.
    pub fn new(
        gate: Arc<Gate>,
        log: Arc<SessionLog>,
        toolset: Arc<Toolset>,
        audience: Arc<dyn Audience>,
    ) -> Self {
        Self {
            gate,
            log,
            toolset,
            audience,
            conversation: Conversation::default(),
            lessons: Lessons::default(),
        }
    }

    /// Whether the user, a subagent or a parent has said something that the model must be given.
    pub async fn has_unread(&mut self) -> Result<bool, JournalError> {
        self.conversation.catch_up(&self.log).await?;
        Ok(self.conversation.most_urgent() >= Urgency::Wakes)
    }
}
