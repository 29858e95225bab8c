//! `routine.list` and `routine.run`, and a run that the user starts.

use std::sync::Arc;

use reins_gate::CallRequest;
use reins_journal::{JournalError, Outcome};
use reins_policy::{Facts, Tier};
use reins_protocol::{NamedValue, ParameterView, RoutineSummary};
use reins_routine::Store;
use reins_tool::{
    AnyTool, ParsedCall, Prepared, Summary, Tool, ToolError, counted, quote, shorten,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tokio_util::sync::CancellationToken;

use crate::{Job, Stage};

type FindStage = Arc<dyn Fn() -> Option<Stage> + Send + Sync>;

/// `stage` is asked at each call, since the session's gate is built from its tools.
pub fn tools(store: &Store, stage: FindStage) -> Vec<AnyTool> {
    vec![AnyTool::new(List(store.clone())), AnyTool::new(Run(store.clone(), stage))]
}

impl Job {
    /// Takes it through the gate as a call of `routine.run`.
    pub async fn submit(
        self: Arc<Self>,
        stage: Stage,
        stop: &CancellationToken,
    ) -> Result<Outcome, JournalError> {
        let arguments =
            json!({ "name": self.name, "parameters": NamedValue::all(&self.shown_values()) });
        let standing = self.standing_mandate();
        let job = self;
        let gate = stage.gate.clone();
        let spec = gate.spec(Run::NAME).map(Arc::unwrap_or_clone).unwrap_or_default();
        let tool = AnyTool::from_parser(spec, move |_| {
            Ok(ParsedCall {
                tier: Tier::Read,
                prepare: Box::pin(job.clone().prepare(stage.clone())),
            })
        });
        let request = CallRequest { id: reins_host::new_id(), name: Run::NAME.into(), arguments };
        gate.call_with(tool, request, standing, stop).await
    }
}

struct Run(Store, FindStage);

#[derive(Deserialize, JsonSchema)]
struct RunArgs {
    name: String,
    /// Any that are left out take their defaults.
    #[serde(default)]
    parameters: Vec<Given>,
}

#[derive(Deserialize, JsonSchema)]
struct Given {
    name: String,
    value: String,
}

impl Tool for Run {
    type Args = RunArgs;
    const NAME: &'static str = "routine.run";
    const TITLE: &'static str = "Run a routine";
    const DESCRIPTION: &'static str = "Replays one of the user's saved routines, and returns its outputs. If it stops, it says which steps are done: do only the rest, and do not run it again. Each step is judged by its own tier.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Read;

    async fn prepare(&self, RunArgs { name, parameters }: RunArgs) -> Result<Prepared, ToolError> {
        let given: Vec<_> =
            parameters.into_iter().map(|Given { name, value }| (name, value)).collect();
        let job = self.0.load(&name).and_then(|routine| Job::once(&name, routine, &given));
        let stage = self.1().ok_or_else(|| ToolError::refused("The session has been closed."))?;
        Arc::new(job.map_err(ToolError::refused)?).prepare(stage).await
    }
}

struct List(Store);

#[derive(Deserialize, JsonSchema)]
struct ListArgs {}

impl Tool for List {
    type Args = ListArgs;
    const NAME: &'static str = "routine.list";
    const TITLE: &'static str = "List the routines";
    const DESCRIPTION: &'static str = "Lists the user's saved routines, with their parameters.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Read;

    async fn prepare(&self, _: ListArgs) -> Result<Prepared, ToolError> {
        let store = self.0.clone();
        let facts = Facts::private_read();
        Ok(Prepared::simple(
            facts,
            Summary::new(["List", "Listed"], "the routines"),
            async move |_| {
                let lines: Vec<String> = store.list().iter().map(line).collect();
                let none = "No routine has been saved.";
                Ok(if lines.is_empty() { none.into() } else { lines.join("\n") }.into())
            },
        ))
    }
}

/// `"Pay": 4 steps on shop.example; customer="Bob", note`
pub fn line(
    RoutineSummary { name, steps, sites, parameters, error, .. }: &RoutineSummary,
) -> String {
    let parameter = |ParameterView { name, default, secret }: &ParameterView| match default {
        Some(default) => format!("{name}={}", quote(&shorten(default, 60))),
        None => format!("{name}{}", if *secret { " (secret)" } else { "" }),
    };
    let parameters: Vec<String> = parameters.iter().map(parameter).collect();
    let separator = if parameters.is_empty() { "" } else { "; " };
    let about = format!(
        "{} on {}{separator}{}",
        counted(*steps, "step"),
        sites.join(", "),
        parameters.join(", ")
    );
    format!("{}: {}", quote(name), error.as_ref().unwrap_or(&about))
}
