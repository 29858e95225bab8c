//! What the passes work on.

use reins_page::Whereabouts;
use reins_routine::{Routine, seen::Seen, step::Step, values::Values};

/// A step, with what its session knew of it.
pub(crate) struct Taken {
    pub step: Step,
    /// Of its targets, in their order.
    pub places: Vec<Whereabouts>,
    pub result: Seen,
    /// False in a session from before results were typed.
    pub is_observed: bool,
    /// The reads and waits between it and the next step.
    pub later: Vec<Seen>,
    /// The text that the model then waited for, and saw.
    pub awaited: Option<String>,
    /// The values that the user then pointed at.
    pub kept: Vec<String>,
}

impl From<Step> for Taken {
    fn from(step: Step) -> Self {
        Self {
            step,
            places: Vec::new(),
            result: Seen::default(),
            is_observed: false,
            later: Vec::new(),
            awaited: None,
            kept: Vec::new(),
        }
    }
}

impl Taken {
    pub fn all_seen(&self) -> impl DoubleEndedIterator<Item = &Seen> {
        [&self.result].into_iter().chain(&self.later)
    }
}

/// The routine as it grows.
pub(crate) struct Drafting {
    /// Its steps are those that stand before `taken`.
    pub routine: Routine,
    pub taken: Vec<Taken>,
    pub request: crate::request::Request,
    /// What each name stood for in this session.
    pub values: Values,
    /// Those of its list parameters.
    pub items: Vec<String>,
    /// The user took the steps, and not a model.
    pub is_shown: bool,
}
