//! The calls in a reply: making them fit to store, and taking them through the gate.

use std::collections::HashSet;

use reins_gate::{CallRequest, Setback, UNKNOWN_OUTCOME};
use reins_journal::{self as journal, JournalError, Outcome, Record, Status};
use reins_model::{Block, Client, Ending, Reply, Usage};
use reins_policy::Tier;
use reins_tool::wire_name;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::{Agent, Budget, conversation::Urgency};

pub(crate) struct PendingCall {
    request: CallRequest,
    /// Why it cannot run as it was written.
    flaw: Option<String>,
}

/// Returns the reply as every later request will carry it, and the calls to answer. A provider
/// rejects a history with an illegal name, a repeated id or broken arguments, even its own.
pub(crate) fn accept(
    reply: Reply,
    used_ids: &HashSet<String>,
) -> (Vec<journal::Block>, Vec<PendingCall>) {
    let mut blocks = Vec::new();
    let mut calls = Vec::<PendingCall>::new();
    let count = reply.blocks.len();
    for (position, block) in reply.blocks.into_iter().enumerate() {
        match block {
            Block::Text(text) if text.trim().is_empty() => {}
            Block::Text(text) => blocks.push(journal::Block::Text { text }),
            Block::Opaque(block) => blocks.push(journal::Block::Opaque { block }),
            Block::Call { .. } if reply.ending == Ending::Refused => {}
            Block::Call { id, name, arguments } => {
                let legal = !id.is_empty()
                    && id.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
                let fresh =
                    !used_ids.contains(&id) && calls.iter().all(|call| call.request.id != id);
                let id = if legal && fresh { id } else { format!("call_{}", reins_host::new_id()) };
                let parsed = parse_arguments(
                    &arguments,
                    reply.ending == Ending::CutOff && position + 1 == count,
                );
                let (arguments, flaw) = parsed
                    .map_or_else(|flaw| (json!({}), Some(flaw)), |arguments| (arguments, None));
                blocks.push(journal::Block::Call {
                    id: id.clone(),
                    name: wire_name(&name),
                    arguments: arguments.clone(),
                });
                calls.push(PendingCall { request: CallRequest { id, name, arguments }, flaw });
            }
        }
    }
    (blocks, calls)
}

pub(crate) fn billed(usage: Usage, model: &Client) -> journal::Usage {
    let Usage { input_tokens, output_tokens, cached_tokens, .. } = usage;
    // A server that counted nothing has not said that the request was free.
    let price =
        model.profile().price.as_ref().filter(|price| input_tokens > 0 || price.input == 0.0);
    journal::Usage {
        input_tokens,
        output_tokens,
        cached_tokens,
        cost: price.map(|price| price.of(usage)),
    }
}

fn parse_arguments(text: &str, cut_off: bool) -> Result<Value, String> {
    /// Leaves room for the record round them under the JSON parser's own limit of 128.
    const MAX_DEPTH: usize = 32;
    if cut_off {
        return Err(
            "This call was cut off by the token limit, so it did not run. Send it again, shorter."
                .into(),
        );
    }
    let cause = match text.parse::<Value>() {
        _ if text.trim().is_empty() => return Ok(json!({})),
        Ok(value) if depth(&value) > MAX_DEPTH => format!("nested more than {MAX_DEPTH} deep"),
        Ok(value) if value.is_object() => return Ok(value),
        Ok(_) => "not a JSON object".into(),
        Err(error) => format!("not valid JSON ({error})"),
    };
    Err(format!(
        "The arguments were {cause}, so the call did not run. Call it again with one JSON object that matches the tool's schema."
    ))
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or_default(),
        Value::Object(members) => 1 + members.values().map(depth).max().unwrap_or_default(),
        _ => 0,
    }
}

impl Agent {
    /// Answers every call, in order.
    pub(crate) async fn answer(
        &mut self,
        calls: Vec<PendingCall>,
        budget: &mut Budget,
        stop: &CancellationToken,
    ) -> Result<Vec<Outcome>, JournalError> {
        let mut outcomes: Vec<Outcome> = Vec::new();
        let mut setback: Option<String> = None;
        for PendingCall { request, flaw } in calls {
            self.conversation.catch_up(&self.log).await?;
            setback = setback.or_else(|| {
                let setback = Setback::of(outcomes.last()?, &request.name)?;
                Some(format!(
                    "An earlier call in the same reply {setback}, so this one did not run."
                ))
            });
            let reason = if stop.is_cancelled() {
                Some("The run was stopped, so this call did not run.")
            } else if !budget.take_call() {
                Some(
                    "You have used all of your tool calls, so this one did not run. Answer now with what you have, and say what is left.",
                )
            } else if self.conversation.most_urgent() == Urgency::Interrupts {
                Some(
                    "The user sent a new message, so this call did not run. Read the message, then decide again.",
                )
            } else {
                setback.as_deref().or(flaw.as_deref())
            };
            if let Some(spec) = self.gate.spec(&request.name) {
                self.toolset.load(&spec.wire);
            }
            outcomes.push(match reason {
                Some(reason) => self.gate.skip(request, reason).await?,
                None => self.gate.call(request, stop).await?,
            });
        }
        let calls = outdated_pictures(&outcomes);
        if !calls.is_empty() {
            self.record(&[Record::PicturesSkipped { calls }]).await?;
        }
        Ok(outcomes)
    }

    /// Gives an outcome to each call that a crash left without one.
    pub async fn close_open_calls(&mut self) -> Result<(), JournalError> {
        self.conversation.catch_up(&self.log).await?;
        for call in self.conversation.started.clone() {
            let text = format!("Reins was interrupted while this ran. {UNKNOWN_OUTCOME}");
            self.log.append(Record::Outcome(Outcome::new(call, Status::Unknown, text))).await?;
        }
        self.conversation.catch_up(&self.log).await?;
        for request in self.conversation.unanswered.clone() {
            let mut call = self.gate.describe(request);
            if let Some((_, title)) = self.conversation.asked.take_if(|(id, _)| *id == call.id) {
                call.title = title;
            }
            let text = "Reins was interrupted before this call started, so it did not run.";
            self.log.append(Record::Outcome(Outcome::new(call, Status::NotStarted, text))).await?;
        }
        self.conversation.catch_up(&self.log).await
    }
}

/// Each desktop action brings a picture of the screen, of which only the last still holds.
fn outdated_pictures(outcomes: &[Outcome]) -> Vec<String> {
    let pictured = outcomes.iter().filter(|outcome| outcome.image.is_some());
    let is_action = |outcome: &&Outcome| {
        outcome.call.tier == Some(Tier::Desktop.to_string())
            && outcome.call.tool != "computer.screenshot"
    };
    let mut calls: Vec<String> = pictured.filter(is_action).map(|it| it.call.id.clone()).collect();
    calls.pop();
    calls
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_is_stored_in_a_form_that_providers_accept() {
        let call = |id: &str, name: &str, arguments: &str| Block::Call {
            id: id.into(),
            name: name.into(),
            arguments: arguments.into(),
        };
        let deep = format!("{{\"a\":{}{}}}", "[".repeat(125), "]".repeat(125));
        let blocks = vec![
            Block::Text(" \n".into()),
            call("old", "browser.click", r#"{"ref":"e1"}"#),
            call("a", "9 lives", ""),
            call("a", "", "[1]"),
            call("b:1", "t", &deep),
            call("c", "t", "{}"),
        ];
        let (blocks, calls) = accept(
            Reply { blocks, ending: Ending::CutOff, usage: Default::default() },
            &["old".to_owned()].into(),
        );

        let stored: Vec<String> = blocks
            .iter()
            .map(|block| match block {
                journal::Block::Call { id, name, arguments } => {
                    format!("{} {name} {arguments}", id.split('_').next().unwrap())
                }
                other => panic!("{other:?}"),
            })
            .collect();
        assert_eq!(
            stored,
            [
                r#"call browser_click {"ref":"e1"}"#,
                "a _9_lives {}",
                "call _ {}",
                "call t {}",
                "c t {}"
            ]
        );
        assert_eq!(
            calls.iter().map(|call| call.flaw.is_some()).collect::<Vec<_>>(),
            [false, false, true, true, true]
        );
    }
}
