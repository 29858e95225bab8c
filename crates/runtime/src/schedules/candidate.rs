use reins_policy::Facts;
use reins_routine::{
    Routine,
    values::{Values, value_of},
};
use reins_schedule::Arrival;

use super::stored::{Schedule, Terms};

/// A schedule that could be approved as it is.
pub(super) struct Candidate {
    pub terms: Terms,
    pub routine: Option<Routine>,
    /// Those of its next run, without the ones that a file's columns give.
    pub values: Values,
    /// The files that are in its folder already.
    pub present: Vec<Arrival>,
    /// How many files came to its folder while it did not run.
    pub waiting: usize,
    pub earlier: Option<Schedule>,
}

impl Candidate {
    /// What policy will be told of each step.
    pub fn calls(&self) -> Vec<Facts> {
        let Some(routine) = &self.routine else { return Vec::new() };
        let steps = routine.steps.iter().zip(routine.step_sites().into_iter().flatten());
        steps
            .map(|(step, site)| step.filled(|name| value_of(&self.values, name)).facts(site, false))
            .collect()
    }
}
