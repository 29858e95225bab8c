//! The keys that Settings shows as plain fields.

use std::num::NonZeroU32;

use reins_host::{Error, Result, bail};
use reins_protocol::{Preference, PreferenceInput};
use serde_json::Value;

use crate::{Config, ConfigStore, text::input_of};

/// The numbers that need not be whole.
const AMOUNTS: [&str; 2] = ["agent.maxMinutes", "agent.maxSpend"];

pub fn preferences(config: &Config) -> Vec<Preference> {
    let groups = [
        ("Approvals", approvals(config)),
        ("Long runs", limits(config)),
        ("Browser", browser(config)),
        ("Subagents", subagents(config)),
    ];
    let in_group = |(group, fields): (&'static str, Vec<Field>)| {
        fields.into_iter().map(move |Field(field)| Preference { group, ..field })
    };
    groups.into_iter().flat_map(in_group).collect()
}

impl ConfigStore {
    pub fn set_preference(&self, key: &str, typed: &str) -> Result<()> {
        let find = |config: &Config| {
            let found = preferences(config).into_iter().find(|preference| preference.key == key);
            found.ok_or_else(|| Error::new(format!("Settings has no field for {key}.")))
        };
        let Preference { key, label, input, .. } = find(&*self.current()?)?;
        let value = match (typed.trim(), input) {
            ("", _) => Value::Null,
            (text, PreferenceInput::Text) => text.into(),
            (text, PreferenceInput::Number) if AMOUNTS.contains(&key) => {
                let amount =
                    text.parse().ok().filter(|amount: &f64| amount.is_finite() && *amount > 0.0);
                amount.ok_or_else(|| format!("“{label}” takes a number above 0."))?.into()
            }
            (text, PreferenceInput::Number) => {
                let count: NonZeroU32 = text.parse().map_err(|_| {
                    format!("“{label}” takes a whole number from 1 to {}.", u32::MAX)
                })?;
                count.get().into()
            }
            (text, _) => text.parse().map_or_else(|_| text.into(), Value::Bool),
        };
        self.edit(|_| vec![(key, input_of(value))])?;
        let in_force = find(&*self.current()?)?.value;
        if in_force != find(&Config::read(self.user_file())?)?.value {
            bail!("That is saved, but this workspace's own config holds it at {in_force}.");
        }
        Ok(())
    }
}

struct Field(Preference);

/// It takes a number, unless it is given another input.
fn field(key: &'static str, label: &'static str, value: impl ToString) -> Field {
    let input = PreferenceInput::Number;
    Field(Preference { key, label, input, value: value.to_string(), group: "", hint: "" })
}

impl Field {
    fn input(self, input: PreferenceInput) -> Self {
        Self(Preference { input, ..self.0 })
    }

    fn hint(self, hint: &'static str) -> Self {
        Self(Preference { hint, ..self.0 })
    }
}

fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn approvals(config: &Config) -> Vec<Field> {
    let options = vec![
        ("plan-only", "Plan only"),
        ("cautious", "Cautious"),
        ("edits", "Edits"),
        ("auto", "Auto"),
    ];
    vec![
        field("approvalMode", "Starting mode", config.approval_mode)
            .input(PreferenceInput::Choice { options })
            .hint("The mode that a new session starts in."),
        field("policy.guardNewSites", "Guard new sites", config.guard_new_sites)
            .input(PreferenceInput::Switch)
            .hint(
                "After reading something private, ask before using a site that you have not named.",
            ),
    ]
}

fn limits(Config { limits, stall, .. }: &Config) -> Vec<Field> {
    vec![
        field("agent.maxSteps", "Steps", limits.steps).hint("Requests to the model after which a run pauses."),
        field("agent.maxMinutes", "Minutes", limits.minutes).hint("Work after which a run pauses. Waiting for you does not count."),
        field("agent.maxSpend", "US dollars", limits.dollars).hint("Spend after which a run and its subagents pause. With no known price, 250,000 tokens count as a dollar."),
        field("agent.maxContextTokens", "Context tokens", limits.context_tokens).hint("The size at which a conversation is shortened."),
        field("agent.stallSecs", "Seconds of silence", or_empty(stall.map(|stall| stall.as_secs()))).hint("Before a reply is given up. If empty, 300, or 900 for a local model."),
    ]
}

fn browser(Config { browser, .. }: &Config) -> Vec<Field> {
    vec![
        field("tools.browser.executable", "Program", or_empty(browser.executable.as_ref())).input(PreferenceInput::Text).hint("If empty, the first Chrome, Chromium, Edge or Brave found."),
        field("tools.browser.profile", "Profile", or_empty(browser.profile.as_ref())).input(PreferenceInput::Text).hint("A name under which an isolated browser keeps its cookies. If empty, it keeps none."),
        field("tools.browser.strict", "Strict targets", browser.strict).input(PreferenceInput::Switch).hint("Allow only refs as targets, and void them all after each action."),
        field("tools.browser.preload", "Be ready at once", browser.preload).input(PreferenceInput::Switch).hint("The model has the browser's tools from the start, and an isolated browser starts while it thinks."),
        field("tools.browser.maxLifetimeSecs", "Lifetime in seconds", browser.caps.lifetime_secs).hint("After which an isolated browser is ended."),
        field("tools.browser.maxIdleSecs", "Idle seconds", browser.caps.idle_secs).hint("Without a call, after which it is ended."),
        field("tools.browser.maxMemoryMb", "Memory in MB", browser.caps.memory_mb).hint("Over all its processes, past which it is ended."),
        field("tools.browser.maxSessions", "Browsers at once", browser.caps.sessions).hint("Isolated browsers that may run together."),
        field("tools.browser.lockLapseSecs", "Input lock in seconds", browser.lock_lapse_secs).hint("After the last call, until you can use a driven tab again."),
    ]
}

fn subagents(Config { subagents, .. }: &Config) -> Vec<Field> {
    vec![
        field(
            "tools.subagents.maxTimeoutSecs",
            "Longest timeout in seconds",
            subagents.max_timeout_secs,
        )
        .hint("The most that a parent can give one."),
        field(
            "tools.subagents.defaultEscalationTimeoutSecs",
            "Seconds for an answer",
            subagents.question_timeout_secs,
        )
        .hint("How long one waits after asking its parent."),
        field("tools.subagents.maxToolCalls", "Tool calls", subagents.max_calls)
            .hint("After which one must answer."),
    ]
}
