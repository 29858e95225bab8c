//! How much one run may do before it pauses.

use std::time::{Duration, Instant};

use reins_journal::Spent;
use reins_tool::counted;

use crate::{Audience, Ending};

/// For a model with no known price. It is about what a middling hosted model charges.
const TOKENS_TO_A_DOLLAR: f64 = 250_000.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Limits {
    pub steps: u32,
    pub minutes: f64,
    pub dollars: f64,
    /// The tokens that a conversation may grow to, whatever the model could take.
    pub context_tokens: u64,
}

pub struct Budget {
    pub(crate) limits: Limits,
    /// The limit on spending is a schedule's, which the config cannot raise.
    is_schedules: bool,
    steps: u32,
    /// A subagent's, which takes the place of the limits on steps and time.
    max_calls: Option<u32>,
    calls: u32,
    /// The first step, and how long the session had waited for the user by then.
    start: Option<(Instant, Duration)>,
}

impl Budget {
    pub fn new(limits: Limits, max_calls: Option<u32>) -> Self {
        Self { limits, is_schedules: false, steps: 0, max_calls, calls: 0, start: None }
    }

    pub fn within(mut self, schedules_dollars: Option<f64>) -> Self {
        if let Some(dollars) = schedules_dollars.filter(|it| *it <= self.limits.dollars) {
            (self.limits.dollars, self.is_schedules) = (dollars, true);
        }
        self
    }

    /// Counts a model request, or says why the run must pause instead.
    pub(crate) fn take_step(&mut self, audience: &dyn Audience) -> Result<(), Ending> {
        let Limits { steps, minutes, dollars, .. } = self.limits;
        let (started, waited_before) =
            *self.start.get_or_insert_with(|| (Instant::now(), audience.waited()));
        let worked = started.elapsed().saturating_sub(audience.waited() - waited_before);
        let Spent { cost, unpriced_tokens, .. } = audience.spent();
        let spent = cost as f64 / 1e9;
        self.steps += 1;
        let (limit, key) = match self.max_calls {
            _ if spent >= dollars => {
                (format!("${dollars:.2}, having spent ${spent:.2}"), "maxSpend")
            }
            _ if spent + unpriced_tokens as f64 / TOKENS_TO_A_DOLLAR >= dollars => (
                format!(
                    "${dollars:.2}, having used {unpriced_tokens} tokens of a model with no known price, at {TOKENS_TO_A_DOLLAR} to a dollar"
                ),
                "maxSpend",
            ),
            None if self.steps > steps => (counted(steps as usize, "step"), "maxSteps"),
            None if worked.as_secs_f64() >= minutes * 60.0 => {
                (format!("{minutes} minute{}", if minutes == 1.0 { "" } else { "s" }), "maxMinutes")
            }
            _ => return Ok(()),
        };
        let place = match key {
            "maxSpend" if self.is_schedules => "the schedule's limit".into(),
            _ => format!("the limit under Settings, Advanced (agent.{key})"),
        };
        Err(Ending::paused(format!(
            "The run reached its limit of {limit}. Continue it, or raise {place}."
        )))
    }

    /// Counts a tool call, and returns whether it may run.
    pub(crate) fn take_call(&mut self) -> bool {
        self.calls = self.calls.saturating_add(1);
        self.overdrawn().is_none()
    }

    /// Present once a call has been turned down.
    pub(crate) fn overdrawn(&self) -> Option<Ending> {
        let limit = self.max_calls.filter(|limit| self.calls > *limit)?;
        Some(Ending::paused(format!(
            "It reached its limit of {}. Resume it, or raise “Tool calls” under Settings, Advanced (tools.subagents.maxToolCalls).",
            counted(limit as usize, "tool call")
        )))
    }
}
