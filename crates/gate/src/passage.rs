//! One call's way through the gate.

use std::{future::Future, panic::AssertUnwindSafe, sync::Arc};

use futures_util::FutureExt;
use reins_host::redact;
use reins_journal as journal;
use reins_journal::{Call, JournalError, Outcome, Record, Refusal, SessionLog, Status};
use reins_page::Mask;
use reins_policy::{Authority, Decision, Facts, Grant, Verdict, coarse_denial, decide};
use reins_tool::{AnyTool, ErrorKind, Permit, Picture, Prepared, Rect, ToolError};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use crate::{Answer, ApprovalRequest, Approver, HeldGrant, Rights, Terms, fence::fence};

pub const UNKNOWN_OUTCOME: &str = "The outcome is unknown: the action may or may not have taken \
    effect, and it will not be repeated by itself. Look at the current state, or ask the user, \
    before trying it again.";

/// What every call of one gate needs.
pub(crate) struct GateParts {
    pub log: Arc<SessionLog>,
    pub rights: Arc<Rights>,
    pub approver: Arc<dyn Approver>,
}

/// Why a call ends without a result of its own.
enum NoResult {
    Denied(String),
    /// On a card.
    Declined {
        note: Option<String>,
    },
    /// The user sent a message in place of an answer.
    Withdrawn,
    Deferred(String),
    /// In Reins's own words, which need no fence.
    Invalid(String),
    Tool(ToolError),
    Stopped,
    Journal(JournalError),
}

impl From<JournalError> for NoResult {
    fn from(error: JournalError) -> Self {
        Self::Journal(error)
    }
}

struct Passage<'a> {
    gate: &'a GateParts,
    tool: &'a AnyTool,
    terms: &'a Terms,
    stop: &'a CancellationToken,
    call: Call,
    permit: Option<Permit>,
    private: bool,
}

pub(crate) async fn pass(
    gate: &GateParts,
    tool: &AnyTool,
    mut call: Call,
    terms: &Terms,
    stop: &CancellationToken,
) -> Result<Outcome, JournalError> {
    let arguments = call.arguments.clone();
    terms.hide_in(&mut call.arguments);
    let mut passage = Passage { gate, tool, terms, stop, call, permit: None, private: false };
    let mut outcome = match passage.walk(arguments).await {
        Ok(outcome) => outcome,
        Err(halt) => passage.halted(halt)?,
    };
    (outcome.private, outcome.text) = (passage.private, terms.hide(&outcome.text));
    outcome.report.iter_mut().for_each(|report| passage.mask(&mut **report));
    Ok(outcome)
}

impl Passage<'_> {
    async fn walk(&mut self, arguments: Value) -> Result<Outcome, NoResult> {
        let authority = self.authority().await?;
        let parsed =
            self.tool.parse(arguments).map_err(|error| NoResult::Invalid(error.message))?;
        self.call.tier = Some(parsed.tier.to_string());
        if let Some(rule) = coarse_denial(parsed.tier, &authority) {
            return Err(NoResult::Denied(rule.to_string()));
        }

        let prepared = self.tool_step(parsed.prepare).await?;
        self.note_target(&prepared);
        let verdict = self.judge(&prepared.facts).await?;
        let was_approved = verdict != Verdict::Allow;
        if let Verdict::Ask { offer } = verdict {
            self.ask(&prepared, offer).await?;
            self.recheck(&prepared).await?;
        }
        if self.stop.is_cancelled() {
            return Err(NoResult::Stopped);
        }

        self.gate.log.append(Record::Intent(self.call.clone())).await?;
        self.private = prepared.facts.users_chrome || prepared.facts.reads_private;
        #[expect(clippy::disallowed_methods, reason = "this is the gate")]
        let permit = &*self.permit.insert(Permit::issue(self.stop.clone(), was_approved));
        let stop =
            if prepared.action.ends_by_itself() { &CancellationToken::new() } else { self.stop };
        let output = tool_step(stop, prepared.action.run(permit)).await?;

        self.call.title = self.terms.hide(&placed(&prepared.summary.done, &prepared.facts));
        let mut outcome =
            Outcome::new(self.call.clone(), Status::Done, fence(&self.call.tool, &output.text));
        outcome.report = output.report;
        (outcome.change, outcome.original) = (output.change, output.original);
        if let Some(image) = output.image {
            outcome.image = Some(self.store(Picture { image, mark: None, scene: None }).await?);
        }
        Ok(outcome)
    }

    async fn authority(&self) -> Result<Authority, NoResult> {
        let authority = self.gate.rights.current().await.map_err(NoResult::Denied)?;
        match self.gate.rights.authoriser.switched_off(self.tool.spec.family()) {
            Some(reason) => Err(NoResult::Denied(reason)),
            None => Ok(Authority { mandate: self.terms.mandate.clone(), ..authority }),
        }
    }

    /// Returns `Allow` or `Ask`; any other verdict halts.
    async fn judge(&mut self, facts: &Facts) -> Result<Verdict, NoResult> {
        let Decision { verdict, rule } = decide(facts, &self.authority().await?);
        let rule = match facts.raised_by {
            Some(cause) => format!("{} ({cause}).", rule.to_string().trim_end_matches('.')),
            None => rule.to_string(),
        };
        match verdict {
            Verdict::Deny => Err(NoResult::Denied(rule)),
            Verdict::Defer => Err(NoResult::Deferred(rule)),
            _ => {
                self.call.rule.get_or_insert(rule);
                Ok(verdict)
            }
        }
    }

    async fn ask(&mut self, prepared: &Prepared, offer: Option<Grant>) -> Result<(), NoResult> {
        if let Some(picture) = self.tool_step(prepared.action.picture().map(Ok)).await? {
            self.call.picture = Some(self.store(picture).await?);
        }
        let (call_id, title) = (self.call.id.clone(), self.call.title.clone());
        self.gate.log.append(Record::Asked { call_id, title }).await?;
        let request = ApprovalRequest {
            // The user is shown the exact change, secrets and all.
            call: Call { diff: prepared.summary.diff.clone(), ..self.call.clone() },
            title: prepared.summary.title.clone(),
            details: prepared.summary.details.clone(),
            grantable: offer.is_some(),
            offers_acting: offer.as_ref().and_then(Grant::with_acting).is_some(),
            always_ask: prepared.facts.always_ask,
        };
        let rights = &self.gate.rights;
        let answer = self
            .stop
            .run_until_cancelled(self.gate.approver.ask(request))
            .await
            .ok_or(NoResult::Stopped)?;
        match (answer, offer) {
            (Answer::Deny { note }, _) => return Err(NoResult::Declined { note }),
            (Answer::Withdrawn, _) => return Err(NoResult::Withdrawn),
            (Answer::Once, _) | (_, None) => {}
            (Answer::Grant { always, acting }, Some(grant)) => {
                let grant = grant.with_acting().filter(|_| acting).unwrap_or(grant);
                rights.grant(HeldGrant { grant, always }).await?
            }
        }
        if let Some(site) = prepared.facts.site() {
            rights.approved(site);
        }
        self.call.rule.get_or_insert_default().push_str(" You approved it.");
        Ok(())
    }

    /// A card can stay open for hours, while the page and the settings change under it.
    async fn recheck(&mut self, prepared: &Prepared) -> Result<(), NoResult> {
        self.judge(&prepared.facts).await?;
        self.tool_step(prepared.action.recheck()).await
    }

    fn note_target(&mut self, Prepared { facts, summary, .. }: &Prepared) {
        self.call.title = self.terms.hide(&placed(&summary.title, facts));
        self.call.tier = Some(facts.tier.to_string());
        self.call.consequence = facts.consequence.map(|kind| kind.verb().into());
        self.call.diff = summary.diff.as_deref().map(redact::tokens);
        self.call.place = facts.place.as_ref().map(ToString::to_string);
        let mut act = summary.act.clone();
        let mut targets = summary.targets.clone();
        self.mask(&mut act);
        self.mask(&mut targets);
        (self.call.act, self.call.targets) = (act, targets);
    }

    /// A value that is stored holds no secret that its text would not.
    fn mask(&self, value: &mut impl Mask) {
        value.mask(&|text| self.terms.hide(&redact::tokens(text)));
    }

    async fn store(
        &self,
        Picture { image, mark, scene }: Picture,
    ) -> Result<journal::Picture, JournalError> {
        let rounded = |rect: Rect| {
            [rect.x, rect.y, rect.width, rect.height].map(|length| length.round() as i32)
        };
        Ok(journal::Picture {
            image: self.gate.log.store_image(image.png).await?,
            width: image.width,
            height: image.height,
            mark: mark.map(rounded),
            scene: scene.map(rounded),
        })
    }

    async fn tool_step<T>(
        &self,
        step: impl Future<Output = Result<T, ToolError>>,
    ) -> Result<T, NoResult> {
        tool_step(self.stop, step).await
    }

    fn halted(&self, halt: NoResult) -> Result<Outcome, JournalError> {
        let mut call = self.call.clone();
        let began = self.permit.as_ref().is_some_and(Permit::effect_began);
        let mut refused_host = None;
        let mut report = None;
        let refusal = match halt {
            NoResult::Declined { .. } => Some(Refusal::Declined),
            NoResult::Withdrawn => Some(Refusal::Withdrawn),
            _ => None,
        };
        let (status, text) = match halt {
            NoResult::Journal(error) => return Err(error),
            NoResult::Denied(reason) => (Status::Denied, denial(call.rule.insert(reason))),
            NoResult::Declined { note } => {
                let ending = note.map_or(".".into(), |note| format!(", with this note: {note}"));
                call.rule = Some(format!("{}{ending}", journal::DECLINED));
                (Status::Denied, denial(&format!("The user said no{ending}")))
            }
            NoResult::Withdrawn => {
                call.rule = Some("Its card was withdrawn, since you sent a message.".into());
                let text = "The user sent a message before this was approved, so nothing was done. Read it first.";
                (Status::Denied, text.into())
            }
            NoResult::Deferred(reason) => {
                call.rule = Some(reason.clone());
                (
                    Status::Pending,
                    format!(
                        "This call did not run. {reason} It waits in the app's inbox, so do not make it again."
                    ),
                )
            }
            NoResult::Invalid(message) => (Status::NotStarted, message),
            NoResult::Stopped if began => {
                (Status::Unknown, format!("The run was stopped while this ran. {UNKNOWN_OUTCOME}"))
            }
            NoResult::Stopped => {
                (Status::NotStarted, "The run was stopped before this had any effect.".into())
            }
            NoResult::Tool(error) => {
                (refused_host, report) = (error.refused_host, error.report);
                let fenced = [fence(&call.tool, &error.message)];
                let message = fenced
                    .into_iter()
                    .chain(error.afterword.map(Into::into))
                    .collect::<Vec<_>>()
                    .join("\n");
                match error.kind {
                    ErrorKind::Lost if began => {
                        (Status::Unknown, format!("{message}\n{UNKNOWN_OUTCOME}"))
                    }
                    ErrorKind::Failed => (Status::Failed, message),
                    ErrorKind::Refused if began => (Status::Failed, message),
                    ErrorKind::Lost | ErrorKind::Refused => (Status::NotStarted, message),
                }
            }
        };
        let was_stopped = status == Status::Failed && self.stop.is_cancelled();
        Ok(Outcome {
            refused_host,
            report,
            refusal,
            was_stopped,
            ..Outcome::new(call, status, text)
        })
    }
}

/// Runs a tool's own code, which Stop cuts short and whose panic is only an error.
async fn tool_step<T>(
    stop: &CancellationToken,
    step: impl Future<Output = Result<T, ToolError>>,
) -> Result<T, NoResult> {
    match stop.run_until_cancelled(AssertUnwindSafe(step).catch_unwind()).await {
        Some(Ok(result)) => result.map_err(NoResult::Tool),
        Some(Err(_)) => {
            Err(NoResult::Tool(ToolError::lost("The tool hit a bug in Reins. Try another way.")))
        }
        None => Err(NoResult::Stopped),
    }
}

fn denial(reason: &str) -> String {
    format!("This call was denied, and nothing was done. {reason}\nDo not try to get round this.")
}

fn placed(title: &str, facts: &Facts) -> String {
    match facts.site().map(|site| site.short()) {
        Some(site) if !title.contains(&format!(" {site}")) => format!("{title} on {site}"),
        _ => title.into(),
    }
}
