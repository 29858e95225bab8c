//! Ask the model, answer its calls, repeat.

use reins_journal::{JournalError, Record, RunEnd};
use reins_model::{self as model, Client, Fault, ModelError, Progress, Reply, Request};
use tokio_util::sync::CancellationToken;

use crate::{
    Agent, Budget, Ending, Models, TurnError, calls,
    loops::{Loops, Verdict},
    prompt,
};

/// Times in a row that a request is made again in another form, or that a lost call or an empty reply is asked for again.
const MOST_RECOVERIES: u32 = 3;

impl Agent {
    /// Goes on until the model has answered, `stop` fires, or a limit is reached. On return every
    /// call has an outcome, unless the journal failed.
    pub async fn run(
        &mut self,
        models: &dyn Models,
        budget: &mut Budget,
        stop: &CancellationToken,
    ) -> Result<Ending, JournalError> {
        self.close_open_calls().await?;
        let declared = self.conversation.epoch.iter().flat_map(|epoch| &epoch.tools);
        for tool in declared.chain(&self.conversation.late_tools) {
            self.toolset.keep(&tool.name);
        }
        let mut loops = Loops::default();
        let mut reminders = 0;
        loop {
            match self.step(models, budget, &mut loops, &mut reminders, stop).await {
                Ok(()) => {}
                Err(TurnError::Ended(ending)) => return Ok(ending),
                Err(TurnError::Journal(error)) => return Err(error),
            }
        }
    }

    async fn step(
        &mut self,
        models: &dyn Models,
        budget: &mut Budget,
        loops: &mut Loops,
        reminders: &mut u32,
        stop: &CancellationToken,
    ) -> Result<(), TurnError> {
        if stop.is_cancelled() {
            return Err(stopped().into());
        }
        budget.take_step(&*self.audience)?;
        let model = stop
            .run_until_cancelled(models.current())
            .await
            .ok_or_else(stopped)?
            .map_err(Ending::failed)?;
        let reply = self.obtain_reply(&model, budget.limits.context_tokens, stop).await?;

        let reminder = match reply.ending {
            model::Ending::CallLost => Some(prompt::CALL_LOST),
            model::Ending::Complete if is_empty(&reply) => Some(prompt::EMPTY_REPLY),
            _ => None,
        };
        *reminders = if reminder.is_some() { *reminders + 1 } else { 0 };
        let reminder = reminder.filter(|_| *reminders <= MOST_RECOVERIES);
        let final_ending = ending_of(&reply);
        let usage = calls::billed(reply.usage, &model);
        let (blocks, calls) = calls::accept(reply, &self.conversation.call_ids);
        let note = reminder.map(|text| Record::Note { text: text.into() });
        self.log
            .append_all(
                &[Record::Reply { blocks, usage }].into_iter().chain(note).collect::<Vec<_>>(),
            )
            .await?;
        if calls.is_empty() && reminder.is_none() {
            return Err(final_ending.into());
        }
        // A model that is out of calls gets one more request, in which to answer.
        let was_warned = budget.overdrawn();
        let outcomes = self.answer(calls, budget, stop).await?;
        if let Some(paused) = was_warned {
            return Err(paused.into());
        }
        for outcome in
            outcomes.iter().filter(|_| budget.overdrawn().is_none() && !stop.is_cancelled())
        {
            match loops.judge(outcome) {
                Verdict::Fine => {}
                Verdict::Warn => {
                    self.log.append(Record::Note { text: prompt::LOOPING.into() }).await?
                }
                Verdict::End(ending) => return Err(ending.into()),
            }
        }
        Ok(())
    }

    /// A request that is refused for what it holds is made again without that.
    async fn obtain_reply(
        &mut self,
        model: &Client,
        most_tokens: u64,
        stop: &CancellationToken,
    ) -> Result<Reply, TurnError> {
        let mut recoveries = 0;
        let mut overflows = 0;
        let mut afresh = false;
        loop {
            self.brief(model, afresh).await?;
            self.make_room(model, most_tokens, overflows, stop).await?;
            let error = match self.ask(model, stop).await? {
                Ok(reply) => return Ok(reply),
                Err(error) => error,
            };
            let is_overflow = matches!(error.fault(), Some(Fault::Overflow { .. }));
            let can_recover = error.fault().is_some_and(|fault| {
                self.lessons.learn(fault, self.conversation.estimated_tokens())
            }) && if is_overflow { self.can_compact(model) } else { !afresh };
            recoveries += 1;
            if !can_recover || recoveries > MOST_RECOVERIES {
                return Err(Ending::failed(error).into());
            }
            (overflows, afresh) = (if is_overflow { overflows + 1 } else { 0 }, !is_overflow);
        }
    }

    async fn ask(
        &self,
        model: &Client,
        stop: &CancellationToken,
    ) -> Result<Result<Reply, ModelError>, TurnError> {
        let mut shown = String::new();
        let show = |delta: Option<&str>| match delta {
            Some(delta) => {
                shown.push_str(delta);
                self.audience.text(delta);
            }
            None => shown.clear(),
        };
        self.audience.requesting();
        let reply = self.request_reply(model, &self.request(), show, stop).await;
        if !matches!(reply, Ok(Ok(_))) && !shown.trim().is_empty() {
            self.log.append(Record::PartialReply { text: shown }).await?;
        }
        reply
    }

    pub(crate) fn request(&self) -> Request<'_> {
        let conversation = &self.conversation;
        let system = &conversation.epoch.as_ref().expect("briefing begins an epoch").system;
        let late = conversation.late_tools.iter().map(|tool| &tool.name);
        let names = conversation.tools.iter().map(|tool| &tool.name).chain(late);
        let is_foreign = |name: &&String| self.gate.spec(name).is_none_or(|spec| spec.is_foreign);
        Request {
            foreign_tools: names.filter(is_foreign).cloned().collect(),
            system,
            tools: &conversation.tools,
            messages: &conversation.messages,
            cache_key: self.log.id(),
        }
    }

    /// `show` gets each piece of text, and nothing when the pieces so far are void.
    pub(crate) async fn request_reply(
        &self,
        model: &Client,
        request: &Request<'_>,
        mut show: impl FnMut(Option<&str>) + Send,
        stop: &CancellationToken,
    ) -> Result<Result<Reply, ModelError>, TurnError> {
        let mut follow = |progress: Progress<'_>| match progress {
            Progress::Text(delta) => show(Some(delta)),
            Progress::Retrying { cause, delay } => {
                show(None);
                self.audience.retrying(cause, delay);
            }
        };
        Ok(stop.run_until_cancelled(model.reply(request, &mut follow)).await.ok_or_else(stopped)?)
    }
}

fn stopped() -> Ending {
    RunEnd::Stopped.into()
}

fn is_empty(reply: &Reply) -> bool {
    reply.blocks.iter().all(|block| match block {
        model::Block::Text(text) => text.trim().is_empty(),
        model::Block::Call { .. } => false,
        model::Block::Opaque(_) => true,
    })
}

/// How the run ends if this reply has no call to answer.
fn ending_of(reply: &Reply) -> Ending {
    match reply.ending {
        model::Ending::Complete if is_empty(reply) => Ending::failed(
            "The model's replies are empty, so the task may not be done. Its context may be too small. Continue, or use another model.",
        ),
        model::Ending::Complete => RunEnd::Done.into(),
        model::Ending::CutOff => Ending::paused(
            "The reply was cut off by the model's token limit. Continue to get the rest.",
        ),
        model::Ending::CallLost => Ending::paused(
            "The model's replies keep being cut off by its token limit, or hold a malformed call. Continue, or use another model.",
        ),
        model::Ending::Refused => Ending::failed(
            "The model refused to answer. Put the task another way, or use another model.",
        ),
    }
}
