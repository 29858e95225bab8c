//! The only code that can run a tool.
//!
//! Every call takes one path, whoever makes it:
//!
//! ```text
//! lease → parse → coarse policy → prepare → policy → ask → recheck
//!       → journal intent → run → bound, redact, fence → journal outcome
//! ```
//!
//! No committed intent, no action; and every call, run or not, ends in one journaled outcome.

mod approval;
mod fence;
mod passage;
mod rights;
mod surprise;
mod terms;
#[cfg(test)]
mod tests;

use std::{sync::Arc, time::Duration};

pub use approval::{Answer, ApprovalRequest, Approver, Authoriser};
pub use fence::{fence, mark, unfence};
pub use passage::UNKNOWN_OUTCOME;
use reins_journal::{Call, JournalError, Outcome, Record, SessionLog, Status};
use reins_policy::{Authority, Facts, Mandate, Verdict, decide};
use reins_tool::{AnyTool, Catalog, Permit, Spec, shorten};
pub use rights::{HeldGrant, Rights};
use serde_json::Value;
pub use surprise::Setback;
pub use terms::Terms;
use tokio_util::sync::CancellationToken;

/// How long a call to an unknown tool waits for servers that are still connecting.
const CONNECTING_TIME: Duration = Duration::from_secs(30);

pub struct Gate {
    tools: Catalog,
    parts: passage::GateParts,
    /// One call at a time, so that none acts on a page that another is changing.
    lease: tokio::sync::Mutex<()>,
}

#[derive(Clone)]
pub struct CallRequest {
    pub id: String,
    /// The dotted name or the wire name.
    pub name: String,
    pub arguments: Value,
}

impl Gate {
    pub fn new(
        tools: impl Into<Catalog>,
        log: Arc<SessionLog>,
        rights: Arc<Rights>,
        approver: Arc<dyn Approver>,
    ) -> Self {
        Self {
            tools: tools.into(),
            parts: passage::GateParts { log, rights, approver },
            lease: tokio::sync::Mutex::new(()),
        }
    }

    pub fn catalog(&self) -> &Catalog {
        &self.tools
    }

    pub fn spec(&self, name: &str) -> Option<Arc<Spec>> {
        self.tools.find(name).map(|tool| tool.spec)
    }

    /// Takes a call through the gate. `stop` ends it early with an outcome; do not drop the future.
    ///
    /// Only a journal that cannot be written is an error, and it must end the run. Anything else
    /// that goes wrong is an outcome to tell the caller.
    pub async fn call(
        &self,
        request: CallRequest,
        stop: &CancellationToken,
    ) -> Result<Outcome, JournalError> {
        let _lease = self.lease.lock().await;
        if self.tools.find(&request.name).is_none() {
            stop.run_until_cancelled(self.tools.settle(CONNECTING_TIME)).await;
        }
        self.pass(self.tools.find(&request.name), request, &Terms::default(), stop).await
    }

    /// The same, for a tool that Reins has made for this one call.
    pub async fn call_with(
        &self,
        tool: AnyTool,
        request: CallRequest,
        standing: Option<Mandate>,
        stop: &CancellationToken,
    ) -> Result<Outcome, JournalError> {
        let _lease = self.lease.lock().await;
        let terms = Terms { mandate: standing.filter(|it| it.is_standing), ..Terms::default() };
        self.pass(Some(tool), request, &terms, stop).await
    }

    /// A call that a running action makes under its own lease, with any arguments that the tool has.
    pub async fn call_within(
        &self,
        permit: &Permit,
        request: CallRequest,
        mut terms: Terms,
    ) -> Result<Outcome, JournalError> {
        terms.mandate.take_if(|mandate| !permit.was_approved && !mandate.is_standing);
        let tool = self.tools.find(&request.name).map(AnyTool::with_unlisted_arguments);
        self.pass(tool, request, &terms, &permit.stop).await
    }

    /// Of calls that are still to be made: the first that would be denied, or else the first that
    /// would ask. A routine is judged by it.
    pub async fn gravest(
        &self,
        calls: Vec<Facts>,
        mandate: Option<Mandate>,
    ) -> Result<Option<Facts>, String> {
        let authority = Authority { mandate, ..self.parts.rights.current().await? };
        let freedom = |facts: &Facts| match decide(facts, &authority).verdict {
            Verdict::Deny | Verdict::Defer => 0,
            Verdict::Ask { offer: None } => 1,
            Verdict::Ask { .. } => 2,
            Verdict::Allow => 3,
        };
        Ok(calls.into_iter().min_by_key(freedom))
    }

    /// The user has sent a message that no model has read yet, so long work should pause.
    pub fn is_interrupted(&self) -> bool {
        self.parts.approver.is_interrupted()
    }

    pub fn log(&self) -> &SessionLog {
        &self.parts.log
    }

    async fn pass(
        &self,
        tool: Option<AnyTool>,
        request: CallRequest,
        terms: &Terms,
        stop: &CancellationToken,
    ) -> Result<Outcome, JournalError> {
        let tool = tool.as_ref();
        let call = self.describe(request);
        let outcome = match tool {
            Some(tool) => passage::pass(&self.parts, tool, call, terms, stop).await?,
            None => {
                let text = format!(
                    "There is no tool named {:?}. Use a listed tool, or find one with tool_search.{}",
                    call.tool,
                    Some(self.tools.remarks().join("\n"))
                        .filter(|remarks| !remarks.is_empty())
                        .map(|remarks| format!("\n{}", fence("servers", &remarks)))
                        .unwrap_or_default()
                );
                Outcome::new(call, Status::NotStarted, text)
            }
        };
        tracing::info!(session = self.parts.log.id(), tool = tool.map(|tool| &tool.spec.name), status = ?outcome.status, "call");
        self.conclude(outcome).await
    }

    /// Answers a call without trying it.
    pub async fn skip(&self, request: CallRequest, reason: &str) -> Result<Outcome, JournalError> {
        self.conclude(Outcome::new(self.describe(request), Status::NotStarted, reason)).await
    }

    /// A call as it is known before its target is.
    pub fn describe(&self, request: CallRequest) -> Call {
        let (tool, title) = match self.spec(&request.name) {
            Some(spec) => (spec.name.clone(), spec.title.clone()),
            None => (shorten(&request.name, 80), "Use a tool that does not exist".into()),
        };
        Call { id: request.id, tool, title, arguments: request.arguments, ..Call::default() }
    }

    async fn conclude(&self, outcome: Outcome) -> Result<Outcome, JournalError> {
        let record = Record::Outcome(outcome.clone());
        self.parts.rights.learn(&record);
        self.parts.log.append(record).await?;
        Ok(outcome)
    }
}
