//! `browser.batch`: several actions in one call.
//!
//! The batch itself has no authority. Each step is a call of its own through the gate, with its own
//! card, intent and outcome, so a routine is saved from the steps as from any other calls.

mod report;
mod steps;

use std::sync::Arc;

use async_trait::async_trait;
use reins_gate::{CallRequest, Gate, Setback, Terms};
use reins_journal::{JournalError, Outcome, Status};
use reins_policy::{Facts, Tier};
use reins_tool::{
    Action, AnyTool, Image, Output, Permit, Prepared, Summary, Tool, ToolError, counted,
};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{report::Ending, steps::Step};

type FindGate = Box<dyn Fn() -> Option<Arc<Gate>> + Send + Sync>;

/// `gate` is asked at each call, since the session's gate is built from its tools.
pub fn tool(gate: impl Fn() -> Option<Arc<Gate>> + Send + Sync + 'static) -> AnyTool {
    AnyTool::new(Batch(Box::new(gate)))
}

struct Batch(FindGate);

#[derive(Deserialize, JsonSchema)]
struct Args {
    steps: Vec<Step>,
}

impl Tool for Batch {
    type Args = Args;
    const NAME: &'static str = "browser.batch";
    const TITLE: &'static str = "Take several steps";
    const DESCRIPTION: &'static str = r#"Takes up to 50 steps, across pages, and stops at a surprise. A step is any browser tool and its arguments: {"action":"click","name":"Save"}, {"action":"dialog.accept"}."#;
    const CORE: bool = true;
    const TIER: Tier = Tier::Read;

    async fn prepare(&self, Args { steps }: Args) -> Result<Prepared, ToolError> {
        let gate = self.0().ok_or_else(|| ToolError::refused("The session has been closed."))?;
        let calls = steps::calls(steps, gate.catalog())?;
        let summary = Summary::new(["Take", "Took"], counted(calls.len(), "step"));
        let action = Box::new(Steps { gate, calls });
        Ok(Prepared { facts: Facts::new(Tier::Read), summary, action })
    }
}

struct Steps {
    gate: Arc<Gate>,
    calls: Vec<CallRequest>,
}

impl Steps {
    async fn take(&self, permit: &Permit) -> Result<(Vec<Outcome>, Ending), JournalError> {
        let mut outcomes: Vec<Outcome> = Vec::new();
        for call in &self.calls {
            let setback = outcomes.last().and_then(|last| Setback::of(last, &call.name));
            let ending = match setback {
                Some(setback) => Some(Ending::Surprised(setback)),
                None if permit.stop.is_cancelled() => Some(Ending::Stopped),
                None => self.gate.is_interrupted().then_some(Ending::Interrupted),
            };
            if let Some(ending) = ending {
                return Ok((outcomes, ending));
            }
            let outcome = self.gate.call_within(permit, call.clone(), Terms::default()).await?;
            if matches!(outcome.status, Status::Done | Status::Failed | Status::Unknown) {
                permit.begin_effect();
            }
            let is_done = outcome.status == Status::Done;
            outcomes.push(outcome);
            if !is_done {
                return Ok((outcomes, Ending::NotDone));
            }
        }
        Ok((outcomes, Ending::Whole))
    }

    async fn last_picture(&self, outcomes: &[Outcome]) -> Option<Image> {
        let picture = outcomes.iter().rev().find_map(|outcome| outcome.image.as_ref())?;
        let png = self.gate.log().journal().image(&picture.image).await.ok()?;
        Some(Image { png, width: picture.width, height: picture.height })
    }
}

#[async_trait]
impl Action for Steps {
    fn ends_by_itself(&self) -> bool {
        true
    }

    async fn run(self: Box<Self>, permit: &Permit) -> Result<Output, ToolError> {
        let taken = self.take(permit).await.map_err(|error| ToolError::lost(error.to_string()));
        let (outcomes, ending) = taken?;
        let output = report::tell(&outcomes, self.calls.len(), ending)?;
        Ok(Output { image: self.last_picture(&outcomes).await, ..output })
    }
}
