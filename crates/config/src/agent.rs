//! The limits of a run, and what the user has stated of models.

use reins_agent::Limits;
use reins_model::{Price, Profile};

use crate::file::{AgentSection, ModelFacts};

pub(crate) const DEFAULT_LIMITS: Limits =
    Limits { steps: 100, minutes: 120.0, dollars: 10.0, context_tokens: 200_000 };

pub(crate) fn limits(file: &AgentSection, unless_given: Limits) -> Limits {
    Limits {
        steps: file.max_steps.map_or(unless_given.steps, Into::into),
        minutes: file.max_minutes.map_or(unless_given.minutes, |amount| amount.0),
        dollars: file.max_spend.map_or(unless_given.dollars, |amount| amount.0),
        context_tokens: file
            .max_context_tokens
            .map_or(unless_given.context_tokens, |tokens| tokens.get().into()),
    }
}

/// Returns each key with whether it would have loosened something.
pub(crate) fn tighten(own: &mut Limits, file: &AgentSection) -> [(&'static str, bool); 5] {
    let asked = limits(file, *own);
    let loosening = [
        ("maxSteps", asked.steps > own.steps),
        ("maxMinutes", asked.minutes > own.minutes),
        ("maxSpend", asked.dollars > own.dollars),
        ("maxContextTokens", file.max_context_tokens.is_some()),
        ("stallSecs", file.stall_secs.is_some()),
    ];
    *own = Limits {
        steps: own.steps.min(asked.steps),
        minutes: own.minutes.min(asked.minutes),
        dollars: own.dollars.min(asked.dollars),
        ..*own
    };
    loosening
}

pub(crate) fn profile(facts: ModelFacts) -> Profile {
    Profile {
        window: facts.context_window.map(|tokens| tokens.get().into()),
        vision: facts.vision,
        defers_tools: facts.deferred_tools,
        price: facts.price.map(|price| Price {
            input: price.input.0,
            output: price.output.0,
            cached_input: price.cached_input.map(|rate| rate.0),
            cache_write: price.cache_write.map(|rate| rate.0),
            ..Price::default()
        }),
        max_output: None,
    }
}
