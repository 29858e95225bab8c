//! The chat as a person sees it, folded from records and passing events.

use std::collections::{HashMap, VecDeque};

use reins_journal::{self as journal, Block, Call, Record, RunEnd, Status};
use reins_protocol::{
    ActionStatus, ActionView, Card, Item, NoticeLevel, Picture, Rect, SessionStatus, Update,
};

#[derive(Default)]
pub(crate) struct Transcript {
    items: Vec<Item>,
    /// The item of each call that has no outcome yet.
    open_calls: HashMap<String, usize>,
    /// Mirrors the model's queue: the item of each user message, and nothing for a note.
    queue: VecDeque<Option<usize>>,
    streaming: Option<usize>,
    /// Changes since they were last taken.
    updates: Vec<Update>,
    pub title: String,
    pub status: Option<journal::SessionStatus>,
    pub can_continue: bool,
    pub input_tokens: u64,
    pub output_tokens: u64,
}

impl Transcript {
    pub fn of(records: &[Record]) -> Self {
        let mut transcript = Self::default();
        for record in records {
            transcript.apply(record);
            transcript.updates.clear();
        }
        transcript
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    pub fn into_items(self) -> Vec<Item> {
        self.items
    }

    pub fn take_updates(&mut self) -> Vec<Update> {
        std::mem::take(&mut self.updates)
    }

    pub fn is_running(&self) -> bool {
        self.status == Some(journal::SessionStatus::Running)
    }

    pub fn apply(&mut self, record: &Record) {
        match record {
            Record::RunStarted => self.can_continue = false,
            Record::RunEnded { end, message } => self.end_run(*end, message.as_deref()),
            Record::User { text } => {
                if self.title.is_empty() {
                    self.title = record.title().unwrap_or_default();
                }
                let index =
                    self.put(None, Item::User { text: text.clone(), queued: self.is_running() });
                self.queue.push_back(Some(index));
            }
            Record::Note { .. } => self.queue.push_back(None),
            Record::Delivered { count, .. } => self.deliver(*count),
            Record::Reply { blocks, input_tokens, output_tokens } => {
                self.input_tokens = self.input_tokens.saturating_add(*input_tokens);
                self.output_tokens = self.output_tokens.saturating_add(*output_tokens);
                let texts = blocks.iter().filter_map(|block| {
                    if let Block::Text { text } = block { Some(text.as_str()) } else { None }
                });
                self.finish_reply(texts.collect::<Vec<_>>().join("\n\n"));
            }
            Record::PartialReply { text } => self.finish_reply(text.clone()),
            Record::Intent(call) => self.put_action(call, action(call, ActionStatus::Running)),
            Record::Outcome(outcome) => {
                let mut view = action(&outcome.call, shown_action_status(outcome.status));
                view.result = Some(reins_gate::unfence(&outcome.text));
                view.picture = outcome.image.as_ref().map(shown_picture).or(view.picture);
                view.refused_host = outcome.refused_host.clone();
                self.put_action(&outcome.call, view);
                self.open_calls.remove(&outcome.call.id);
            }
            Record::ModeSet { .. } | Record::Epoch(_) => {}
        }
        self.status = journal::SessionStatus::after(record).or(self.status);
    }

    pub fn stream(&mut self, delta: &str) {
        let index = match self.streaming {
            Some(index) => index,
            None if delta.trim().is_empty() => return,
            None => self.put(None, Item::Assistant { text: String::new(), streaming: true }),
        };
        self.streaming = Some(index);
        if let Item::Assistant { text, .. } = &mut self.items[index] {
            text.push_str(delta);
            self.updates.push(Update::Text { index, text: delta.into() });
        }
    }

    pub fn show_card(&mut self, call: &Call, card: Card) {
        self.put_action(
            call,
            ActionView { card: Some(card), ..action(call, ActionStatus::Waiting) },
        );
    }

    pub fn notice(&mut self, level: NoticeLevel, text: &str) {
        self.put(None, Item::Notice { level, text: text.into() });
    }

    fn end_run(&mut self, end: RunEnd, message: Option<&str>) {
        self.can_continue = end != RunEnd::Done;
        let level = match end {
            RunEnd::Done | RunEnd::Stopped => NoticeLevel::Info,
            RunEnd::Paused | RunEnd::Orphaned => NoticeLevel::Warning,
            RunEnd::Failed => NoticeLevel::Error,
        };
        // Only a journal that failed midway leaves a reply streaming.
        if let Some(Item::Assistant { text, .. }) = self.streaming.map(|index| &self.items[index]) {
            self.finish_reply(text.clone());
        }
        if let Some(text) = message.or((end == RunEnd::Stopped).then_some("Stopped.")) {
            self.notice(level, text);
        }
    }

    fn deliver(&mut self, count: usize) {
        let delivered: Vec<usize> =
            self.queue.drain(..count.min(self.queue.len())).flatten().collect();
        for index in delivered {
            if let Item::User { text, queued: true } = &self.items[index] {
                self.put(Some(index), Item::User { text: text.clone(), queued: false });
            }
        }
    }

    fn finish_reply(&mut self, text: String) {
        let index = self.streaming.take();
        if index.is_some() || !text.is_empty() {
            self.put(index, Item::Assistant { text, streaming: false });
        }
    }

    fn put_action(&mut self, call: &Call, view: ActionView) {
        let index = self.put(self.open_calls.get(&call.id).copied(), Item::Action(Box::new(view)));
        self.open_calls.insert(call.id.clone(), index);
    }

    /// Replaces the item at `index`, or adds one.
    fn put(&mut self, index: Option<usize>, item: Item) -> usize {
        let index = index.unwrap_or(self.items.len());
        self.updates.push(Update::Item { index, item: Box::new(item.clone()) });
        match self.items.get_mut(index) {
            Some(slot) => *slot = item,
            None => self.items.push(item),
        }
        index
    }
}

fn action(call: &Call, status: ActionStatus) -> ActionView {
    ActionView {
        tool: call.tool.clone(),
        title: call.title.clone(),
        status,
        arguments: format!("{:#}", call.arguments),
        result: None,
        tier: call.tier.clone(),
        rule: call.rule.clone(),
        picture: call.picture.as_ref().map(shown_picture),
        card: None,
        refused_host: None,
    }
}

pub(crate) fn shown_picture(picture: &journal::Picture) -> Picture {
    let mark = picture.mark.map(|mark| mark.map(f64::from)).map(|[x, y, width, height]| Rect {
        x,
        y,
        width,
        height,
    });
    Picture { image: picture.image.clone(), width: picture.width, height: picture.height, mark }
}

fn shown_action_status(status: Status) -> ActionStatus {
    match status {
        Status::Done => ActionStatus::Done,
        Status::Failed => ActionStatus::Failed,
        Status::Denied => ActionStatus::Denied,
        Status::Pending | Status::NotStarted => ActionStatus::NotStarted,
        Status::Unknown => ActionStatus::Unknown,
    }
}

pub(crate) fn shown_status(status: journal::SessionStatus) -> SessionStatus {
    match status {
        journal::SessionStatus::Idle => SessionStatus::Idle,
        journal::SessionStatus::Running => SessionStatus::Running,
        journal::SessionStatus::Failed => SessionStatus::Failed,
        journal::SessionStatus::Orphaned => SessionStatus::Orphaned,
    }
}
