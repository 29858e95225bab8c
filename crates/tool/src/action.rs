use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use async_trait::async_trait;
use reins_page::{Act, Card, Target};
use reins_policy::Facts;
use reins_protocol::Detail;
use tokio_util::sync::CancellationToken;

use crate::{Output, Picture, ToolError};

/// A call whose target is resolved. Running it looks nothing up again.
pub struct Prepared {
    pub facts: Facts,
    pub summary: Summary,
    pub action: Box<dyn Action>,
}

impl Prepared {
    /// A call with no target to picture or to check again.
    pub fn simple<F>(
        facts: Facts,
        summary: Summary,
        body: impl FnOnce(Permit) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<Output, ToolError>> + Send + 'static,
    {
        Self { facts, summary, action: Box::new(Simple(body)) }
    }
}

struct Simple<B>(B);

#[async_trait]
impl<B, F> Action for Simple<B>
where
    B: FnOnce(Permit) -> F + Send + Sync,
    F: Future<Output = Result<Output, ToolError>> + Send,
{
    async fn run(self: Box<Self>, permit: &Permit) -> Result<Output, ToolError> {
        (self.0)(permit.clone()).await
    }
}

/// The call in plain words, taken from the resolved target.
#[derive(Debug, Clone, Default)]
pub struct Summary {
    /// "Click “Save”".
    pub title: String,
    /// "Clicked “Save”".
    pub done: String,
    pub details: Vec<Detail>,
    /// For a call on a page.
    pub act: Option<Act>,
    pub targets: Vec<Target>,
    /// A file's change, as unified hunks.
    pub diff: Option<String>,
}

impl Summary {
    /// `verb` is the imperative and the past: `["Click", "Clicked"]`.
    pub fn new([verb, past]: [&str; 2], object: impl AsRef<str>) -> Self {
        let object = object.as_ref();
        Self {
            title: format!("{verb} {object}"),
            done: format!("{past} {object}"),
            ..Self::default()
        }
    }

    pub fn of(act: Act, targets: Vec<Target>) -> Self {
        let Card { title, done, details } = act.card(&targets);
        let details = details.into_iter().map(|(label, value)| Detail { label, value }).collect();
        Self { title, done, details, act: Some(act), targets, diff: None }
    }

    pub fn detail(mut self, label: impl Into<String>, value: impl Into<String>) -> Self {
        self.details.push(Detail { label: label.into(), value: value.into() });
        self
    }
}

#[async_trait]
pub trait Action: Send + Sync {
    /// A picture of the target, taken only when a card is shown.
    async fn picture(&self) -> Option<Picture> {
        None
    }

    /// Refuses if the target is no longer what the card showed.
    async fn recheck(&self) -> Result<(), ToolError> {
        Ok(())
    }

    /// An action that makes calls of its own must outlast Stop, or they would have no outcome.
    /// It ends promptly once [`Permit::stop`] is cancelled.
    fn ends_by_itself(&self) -> bool {
        false
    }

    /// Otherwise the future is dropped when the user presses Stop.
    async fn run(self: Box<Self>, permit: &Permit) -> Result<Output, ToolError>;
}

/// Proof that policy allowed an action and that its intent is in the journal.
#[derive(Clone)]
pub struct Permit {
    effect_began: Arc<AtomicBool>,
    pub stop: CancellationToken,
    /// The user approved this very call on a card.
    pub was_approved: bool,
}

impl Permit {
    /// Only the gate may call this; `clippy.toml` holds every other crate to that.
    pub fn issue(stop: CancellationToken, was_approved: bool) -> Self {
        Self { effect_began: Arc::default(), stop, was_approved }
    }

    /// Call just before the first step that changes anything. An action cut short before this
    /// was not started; after it, its outcome is unknown.
    pub fn begin_effect(&self) {
        self.effect_began.store(true, Ordering::SeqCst);
    }

    pub fn effect_began(&self) -> bool {
        self.effect_began.load(Ordering::SeqCst)
    }
}
