//! The model's context, folded from the journal.

use std::collections::{HashSet, VecDeque};

use reins_gate::CallRequest;
use reins_journal::{
    self as journal, Call, Compaction, Declaration, Epoch, JournalError, Outcome, Record,
    SessionLog, Status,
};
use reins_model::{Block, Message, ToolDeclaration, ToolResult};
use reins_tool::{Tool, wire_name};

use crate::{
    ToolSearch,
    history::{ActionHistory, Kind},
    prompt,
};

/// About what providers count for a screenshot, as bytes of text.
const PICTURE_WEIGHT: usize = 6000;

#[derive(Default)]
pub(crate) struct Conversation {
    records_seen: usize,
    pub messages: Vec<Message>,
    pub epoch: Option<Epoch>,
    /// The epoch's own, as a request has them.
    pub tools: Vec<ToolDeclaration>,
    /// Those that joined it later.
    pub late_tools: Vec<Declaration>,
    /// A search whose result the model has not been sent yet.
    pub fresh_search: Option<String>,
    /// The setting as the model was last told it.
    pub setting: Option<String>,
    pub call_ids: HashSet<String>,
    /// Calls of the last reply that have no outcome yet.
    pub unanswered: Vec<CallRequest>,
    /// Intents that have no outcome yet.
    pub started: Vec<Call>,
    /// The id and the title of the call that last had a card.
    pub asked: Option<(String, String)>,
    pub history: ActionHistory,
    /// What the model wrote for the last compaction.
    pub notes: String,
    /// The weight just after it.
    pub compacted_weight: usize,
    /// The call and the image of each result that still has one, oldest first.
    pictures: Vec<(String, String)>,
    /// The provider's count of tokens after the last reply, and the weight then.
    measured: Option<(u64, usize)>,
    /// Of the system prompt and the tools.
    fixed_weight: usize,
    queue: VecDeque<Queued>,
}

struct Queued {
    text: String,
    urgency: Urgency,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Urgency {
    CanWait,
    /// The run does not end before the model has seen it.
    Wakes,
    /// No further call runs before the model has seen it.
    Interrupts,
}

impl Conversation {
    pub async fn catch_up(&mut self, log: &SessionLog) -> Result<(), JournalError> {
        const RECORDS_AT_ONCE: usize = 500;
        loop {
            let records = log
                .journal()
                .records_in(log.id(), self.records_seen..self.records_seen + RECORDS_AT_ONCE)
                .await?;
            let are_last = records.len() < RECORDS_AT_ONCE;
            self.records_seen += records.len();
            records.into_iter().for_each(|record| self.apply(record));
            if are_last {
                return Ok(());
            }
        }
    }

    /// Apart from the fold, so that a restart reads no picture that has since been dropped.
    pub async fn load_pictures(&mut self, log: &SessionLog) {
        for result in results_of(&mut self.messages).filter(|result| result.png.is_none()) {
            if let Some((_, name)) =
                self.pictures.iter().find(|(call_id, _)| *call_id == result.call_id)
            {
                let read = log.journal().image(name).await;
                result.png =
                    read.inspect_err(|error| tracing::warn!(%error, "an image is missing")).ok();
            }
        }
    }

    /// The size in bytes of each that is loaded, oldest first.
    pub fn picture_sizes(&mut self) -> Vec<usize> {
        results_of(&mut self.messages)
            .filter_map(|result| Some(result.png.as_ref()?.len()))
            .collect()
    }

    pub fn queued(&self) -> usize {
        self.queue.len()
    }

    pub fn most_urgent(&self) -> Urgency {
        self.queue.iter().map(|queued| queued.urgency).max().unwrap_or(Urgency::CanWait)
    }

    /// The next request's size in bytes of text.
    pub fn weight(&self) -> usize {
        self.fixed_weight
            + self.pictures.len() * PICTURE_WEIGHT
            + self.messages.iter().map(text_bytes).sum::<usize>()
    }

    /// The provider's own count where there is one. Text takes three to four bytes a token.
    pub fn estimated_tokens(&self) -> u64 {
        let weight = self.weight();
        let from_count = self
            .measured
            .map(|(tokens, then)| tokens.saturating_add(weight.saturating_sub(then) as u64 / 3));
        from_count.unwrap_or_default().max(weight as u64 / 4)
    }

    fn apply(&mut self, record: Record) {
        match record {
            Record::User { text, attachments } => self.enqueue(
                prompt::with_attachments(text, &attachments),
                Urgency::Interrupts,
                Kind::Message,
            ),
            Record::FromParent { text } => {
                self.enqueue(prompt::from_parent(&text), Urgency::Wakes, Kind::Message)
            }
            Record::FromSubagent(news) => self.enqueue(
                news.told,
                if news.wakes { Urgency::Wakes } else { Urgency::CanWait },
                Kind::Answer,
            ),
            Record::Note { text } => self.enqueue(text, Urgency::CanWait, Kind::Note),
            Record::Delivered { setting, count } => self.deliver(setting, count),
            Record::Epoch(epoch) => self.begin_epoch(epoch),
            Record::ToolsLoaded { call_id, tools } => self.load_tools(&call_id, tools),
            Record::PicturesDropped { kept } => self.drop_pictures(kept),
            Record::PicturesSkipped { calls } => self.skip_pictures(&calls),
            Record::Compacted(compaction) => self.compact(compaction),
            Record::Reply { blocks, usage } => {
                self.add_reply(blocks);
                self.measured =
                    Some((usage.input_tokens.saturating_add(usage.output_tokens), self.weight()));
            }
            Record::Asked { call_id, title } => self.asked = Some((call_id, title)),
            Record::Intent(call) => self.started.push(call),
            Record::Outcome(outcome) => self.add_outcome(outcome),
            Record::RunEnded { .. } => self.fresh_search = None,
            Record::RunStarted
            | Record::ModeSet { .. }
            | Record::ModelSet { .. }
            | Record::WorkspaceSet { .. }
            | Record::Assigned(_)
            | Record::Errand { .. }
            | Record::Recorded { .. }
            | Record::Undone { .. }
            | Record::RoutineEnded(_)
            | Record::Billed(_)
            | Record::PartialReply { .. } => {}
        }
    }

    fn enqueue(&mut self, text: String, urgency: Urgency, kind: Kind) {
        self.queue.push_back(Queued { text, urgency, kind });
    }

    fn deliver(&mut self, setting: Option<String>, count: usize) {
        self.setting = setting.clone().or(self.setting.take());
        let mut delivered: Vec<String> = setting.into_iter().collect();
        for Queued { text, kind, .. } in self.queue.drain(..count.min(self.queue.len())) {
            self.history.add(kind, &text);
            delivered.push(text);
        }
        self.user_turn().1.extend(delivered);
    }

    fn begin_epoch(&mut self, epoch: Epoch) {
        self.drop_pictures(if epoch.text_only { 0 } else { usize::MAX });
        results_of(&mut self.messages).for_each(|result| result.loads.clear());
        self.fixed_weight = epoch.system.len() + epoch.tools.iter().map(tool_bytes).sum::<usize>();
        self.tools = epoch.tools.iter().map(declared).collect();
        (self.epoch, self.late_tools, self.fresh_search) = (Some(epoch), Vec::new(), None);
    }

    fn load_tools(&mut self, call_id: &str, tools: Vec<Declaration>) {
        if let Some(result) =
            results_of(&mut self.messages).find(|result| result.call_id == call_id)
        {
            result.loads = tools.iter().map(declared).collect();
        }
        self.fixed_weight += tools.iter().map(tool_bytes).sum::<usize>();
        self.late_tools.extend(tools);
        self.fresh_search = None;
    }

    fn skip_pictures(&mut self, calls: &[String]) {
        self.pictures.retain(|(call_id, _)| !calls.contains(call_id));
        for result in results_of(&mut self.messages).filter(|it| calls.contains(&it.call_id)) {
            result.text += prompt::PICTURE_SKIPPED;
        }
    }

    /// Whether every picture is one of the desktop, which a later one outdates.
    pub fn has_only_screens(&mut self) -> bool {
        let mut pictured = results_of(&mut self.messages).filter(|result| result.png.is_some());
        pictured.all(|result| result.tool.starts_with("computer_"))
    }

    /// Reasoning is signed over all that came before it, so it cannot outlive any change to that.
    fn drop_pictures(&mut self, kept: usize) {
        let dropped: HashSet<String> = self
            .pictures
            .drain(..self.pictures.len().saturating_sub(kept))
            .map(|(call_id, _)| call_id)
            .collect();
        for result in
            results_of(&mut self.messages).filter(|result| dropped.contains(&result.call_id))
        {
            result.png = None;
            result.text += prompt::PICTURE_DROPPED;
        }
        for message in &mut self.messages {
            if let Message::Assistant(blocks) = message {
                blocks.retain(|block| !matches!(block, Block::Opaque(_)));
            }
        }
        self.measured = None;
    }

    fn compact(&mut self, Compaction { opening, kept_turns, notes, .. }: Compaction) {
        // After the first message, replies and their answers alternate.
        let first_kept = self.messages.len().saturating_sub(kept_turns * 2);
        self.messages.splice(..first_kept, [Message::user(opening)]);
        let kept: HashSet<String> =
            results_of(&mut self.messages).map(|result| result.call_id.clone()).collect();
        self.pictures.retain(|(call_id, _)| kept.contains(call_id));
        (self.notes, self.compacted_weight) = (notes, self.weight());
    }

    fn add_reply(&mut self, stored: Vec<journal::Block>) {
        let said = journal::Block::text_of(&stored);
        let mut blocks = Vec::new();
        for block in stored {
            blocks.push(match block {
                journal::Block::Text { text } => Block::Text(text),
                journal::Block::Opaque { block } => Block::Opaque(block),
                journal::Block::Call { id, name, arguments } => {
                    let block = Block::Call {
                        id: id.clone(),
                        name: name.clone(),
                        arguments: arguments.to_string(),
                    };
                    self.call_ids.insert(id.clone());
                    self.unanswered.push(CallRequest { id, name, arguments });
                    block
                }
            });
        }
        self.fresh_search = None;
        // Providers reject an empty message, which this would be once its reasoning is dropped.
        if blocks.iter().any(|block| !matches!(block, Block::Opaque(_))) {
            self.messages.push(Message::Assistant(blocks));
            self.history.turns += 1;
            if self.unanswered.is_empty() {
                self.history.add(Kind::Answer, &format!("you replied: {said}"));
            }
        }
    }

    fn add_outcome(&mut self, outcome: Outcome) {
        self.started.retain(|call| call.id != outcome.call.id);
        let Some(position) = self.unanswered.iter().position(|call| call.id == outcome.call.id)
        else {
            // After a compaction the model must still know which of a batch's steps were done.
            if self.started.iter().any(|call| call.tool == "browser.batch") {
                self.history.add_outcome(&outcome);
            }
            return;
        };
        self.history.add_outcome(&outcome);
        let CallRequest { id: call_id, name, .. } = self.unanswered.remove(position);
        let is_error = outcome.status != Status::Done;
        let mut text = outcome.text;
        match outcome.image {
            Some(_) if self.epoch.as_ref().is_some_and(|epoch| epoch.text_only) => {
                text += prompt::PICTURE_WITHHELD
            }
            Some(picture) => self.pictures.push((call_id.clone(), picture.image)),
            None => {}
        }
        if name == ToolSearch::NAME && !is_error {
            self.fresh_search = Some(call_id.clone());
        }
        self.user_turn().0.push(ToolResult {
            call_id,
            tool: wire_name(&name),
            text,
            is_error,
            ..ToolResult::default()
        });
    }

    fn user_turn(&mut self) -> (&mut Vec<ToolResult>, &mut Vec<String>) {
        if !matches!(self.messages.last(), Some(Message::User { .. })) {
            self.messages.push(Message::User { results: Vec::new(), texts: Vec::new() });
        }
        match self.messages.last_mut() {
            Some(Message::User { results, texts }) => (results, texts),
            _ => unreachable!("the last message was just made a user message"),
        }
    }
}

fn results_of(messages: &mut [Message]) -> impl Iterator<Item = &mut ToolResult> {
    messages.iter_mut().flat_map(|message| match message {
        Message::User { results, .. } => &mut results[..],
        Message::Assistant(_) => &mut [],
    })
}

fn text_bytes(message: &Message) -> usize {
    /// Ids, names and the template's own marks.
    const FRAME: usize = 40;
    let block_bytes = |block: &Block| match block {
        Block::Text(text) | Block::Call { arguments: text, .. } => FRAME + text.len(),
        Block::Opaque(_) => 0,
    };
    match message {
        Message::User { results, texts } => results
            .iter()
            .map(|result| &result.text)
            .chain(texts)
            .map(|text| FRAME + text.len())
            .sum(),
        Message::Assistant(blocks) => blocks.iter().map(block_bytes).sum(),
    }
}

/// Of a message whose pictures are loaded.
pub(crate) fn weight_of(message: &Message) -> usize {
    text_bytes(message) + pictures_in(message) * PICTURE_WEIGHT
}

pub(crate) fn pictures_in(message: &Message) -> usize {
    match message {
        Message::User { results, .. } => {
            results.iter().filter(|result| result.png.is_some()).count()
        }
        Message::Assistant(_) => 0,
    }
}

fn tool_bytes(tool: &Declaration) -> usize {
    tool.name.len() + tool.description.len() + tool.schema.to_string().len()
}

pub(crate) fn declared(Declaration { name, description, schema }: &Declaration) -> ToolDeclaration {
    ToolDeclaration { name: name.clone(), description: description.clone(), schema: schema.clone() }
}
