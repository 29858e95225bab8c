//! The chat as a person sees it, folded from records and passing events.

use std::collections::{HashMap, VecDeque};

use reins_config::ModelChoice;
use reins_journal::{
    Block, Call, Digest, Journal, JournalError, Outcome, Record, RunEnd, Spent, Stored,
};
use reins_protocol::{ActionStatus, ActionView, Card, Item, NoticeLevel, SessionStatus, Update};

use crate::shown::{action, shown_action_status, shown_news, shown_picture, subagent_name};

/// Opening a session reads this many of its last records, however long it is.
const LATEST_RECORDS: usize = 150;
const EARLIER_RECORDS: usize = 600;
/// A session that goes on for hours holds between this many items and twice as many.
const KEPT_ITEMS: usize = 500;

#[derive(Default)]
pub struct Transcript {
    items: Vec<Item>,
    /// The item of each call that has no outcome yet.
    open_calls: HashMap<String, usize>,
    /// The item of each step that the user recorded, which later records amend.
    recorded: HashMap<String, usize>,
    /// The user has said something during this run that has yet to be read.
    pub is_interrupted: bool,
    /// Mirrors the model's queue: the item of each message, and nothing for a note.
    queue: VecDeque<Option<usize>>,
    streaming: Option<usize>,
    /// Changes since they were last taken.
    updates: Vec<Update>,
    /// The items are those of the records from this one on.
    pub first_record: usize,
    pub title: String,
    /// Of all the records.
    pub digest: Digest,
    pub subagents_spent: Spent,
    pub spent_when_opened: Spent,
    /// The cost when the user last spoke or said to go on.
    pub spent_at_go_ahead: Spent,
    /// The notice of the latest retry, which that of the next replaces.
    retry_notice: Option<usize>,
    next_cut: Option<Cut>,
    /// Nobody can look at it, so only the digest is kept.
    pub(crate) is_unseen: bool,
}

/// A place before which no item has changed since, so that its records alone can bring them back.
struct Cut {
    record: usize,
    item: usize,
}

impl Transcript {
    pub async fn latest(journal: &Journal, stored: &Stored) -> Result<Self, JournalError> {
        Self::since(journal, stored, usize::MAX).await
    }

    /// From `first_record` on, and at least the latest.
    pub async fn since(
        journal: &Journal,
        stored: &Stored,
        first_record: usize,
    ) -> Result<Self, JournalError> {
        let title = stored.info.title.clone();
        let digest = stored.digest.clone();
        // A recorded step's row stands where its first record does.
        let latest = if digest.is_recording { usize::MAX } else { LATEST_RECORDS };
        let first_record = first_record.min(digest.records.saturating_sub(latest));
        let records = journal.records_in(&stored.info.id, first_record..digest.records).await?;
        let subagents = journal.subagents(&stored.info.id).await?;
        let subagents_spent =
            subagents.iter().fold(Spent::default(), |sum, subagent| sum + subagent.digest.spent);
        let spent_when_opened = digest.spent + subagents_spent;
        Ok(Self {
            first_record,
            title,
            digest,
            subagents_spent,
            spent_when_opened,
            spent_at_go_ahead: spent_when_opened,
            ..Self::default()
        }
        .showing(&records))
    }

    /// Its subagents' included.
    pub fn spent(&self) -> Spent {
        self.digest.spent + self.subagents_spent
    }

    /// The model that was chosen for this session, if that was at the provider of `choice`.
    pub fn own_model_at(&self, choice: &ModelChoice) -> Option<String> {
        let assigned = self.digest.assignment.as_ref().map(|given| (&given.service, &given.model));
        let chosen = self.digest.model.as_ref().map(|model| (&model.service, &model.id));
        let (service, id) = chosen.or(assigned)?;
        (*service == choice.origin()).then(|| id.clone())
    }

    /// The name of this session's model at the provider of `choice`.
    pub fn model_at(&self, choice: &ModelChoice) -> String {
        self.own_model_at(choice).unwrap_or_else(|| choice.model.clone())
    }

    /// The records that `add_earlier` takes next.
    pub fn earlier_records(&self) -> std::ops::Range<usize> {
        self.first_record.saturating_sub(EARLIER_RECORDS)..self.first_record
    }

    pub fn add_earlier(&mut self, records: &[Record]) {
        let earlier = Self::default().showing(records);
        // A call that is open at the end of these has its outcome among the later items.
        let is_open = |index: &usize| earlier.open_calls.values().any(|open| open == index);
        let items = earlier.items.iter().enumerate().filter(|(index, _)| !is_open(index));
        let items: Vec<Item> = items.map(|(_, item)| item.clone()).collect();
        let indices = self.open_calls.values_mut().chain(self.queue.iter_mut().flatten());
        indices
            .chain(&mut self.streaming)
            .chain(&mut self.retry_notice)
            .for_each(|index| *index += items.len());
        // The user is about to read them.
        self.next_cut = None;
        self.items.splice(..0, items);
        self.first_record -= records.len();
    }

    fn showing(mut self, records: &[Record]) -> Self {
        for record in records {
            self.show(record);
            self.updates.clear();
        }
        self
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

    pub fn status(&self) -> SessionStatus {
        match self.digest.last_end {
            _ if self.digest.is_running => SessionStatus::Running,
            Some(RunEnd::Failed) => SessionStatus::Failed,
            Some(RunEnd::Orphaned) => SessionStatus::Orphaned,
            _ => SessionStatus::Idle,
        }
    }

    pub fn has_queued_message(&self) -> bool {
        self.queue.iter().any(Option::is_some)
    }

    /// What the model said last, unless it has done something since.
    pub fn last_reply(&self) -> Option<String> {
        match self.items.iter().rfind(|item| !matches!(item, Item::Notice { .. })) {
            Some(Item::Assistant { text, .. }) => Some(text.clone()),
            _ => None,
        }
    }

    pub fn apply(&mut self, record: &Record) {
        if self.is_unseen {
            return self.digest.apply(record);
        }
        if self.title.is_empty() {
            self.title = record.title().unwrap_or_default();
        }
        match record {
            Record::User { .. } => self.is_interrupted = self.digest.is_running,
            Record::RunStarted => self.is_interrupted = false,
            _ => {}
        }
        self.show(record);
        self.is_interrupted &= self.has_queued_message();
        self.digest.apply(record);
        // A call that is still open after an outcome encloses others, as a routine does its steps.
        let is_mid_call = !self.open_calls.is_empty() && !matches!(record, Record::Outcome(_));
        if !is_mid_call && !self.has_queued_message() && self.streaming.is_none() {
            self.drop_oldest();
        }
    }

    /// They stay in the journal, for `add_earlier`.
    fn drop_oldest(&mut self) {
        if self.items.is_empty() || self.digest.is_recording {
            return;
        }
        if let Some(cut) = self.next_cut.take_if(|cut| self.items.len() >= cut.item + KEPT_ITEMS) {
            self.items.drain(..cut.item);
            // The outcome of a call whose item goes will get a new one, at the end.
            self.open_calls.retain(|_, index| *index >= cut.item);
            self.open_calls.values_mut().for_each(|index| *index -= cut.item);
            self.updates.push(Update::Dropped { count: cut.item });
            (self.first_record, self.retry_notice) = (cut.record, None);
        }
        self.next_cut.get_or_insert(Cut { record: self.digest.records, item: self.items.len() });
    }

    fn show(&mut self, record: &Record) {
        match record {
            Record::RunEnded { end, message } => self.end_run(*end, message.as_deref()),
            Record::WorkspaceSet { path, moved: true } => {
                self.notice(NoticeLevel::Info, &format!("This session now works in {path}."))
            }
            Record::User { text, attachments } => self.add_message(text, attachments),
            Record::FromParent { text } => self.add_message(text, &[]),
            Record::Errand { text } => self.notice(NoticeLevel::Info, text),
            Record::FromSubagent(news) => {
                let id = news.session_id.clone();
                let name = subagent_name(news.number);
                let text = news.text.clone();
                self.put(None, Item::Subagent { id, name, news: shown_news(news.kind), text });
                self.queue.push_back(None);
            }
            Record::Note { .. } => self.queue.push_back(None),
            Record::Delivered { count, .. } => self.deliver(*count),
            Record::Reply { blocks, .. } => self.finish_reply(Block::text_of(blocks)),
            Record::PartialReply { text } => self.finish_reply(text.clone()),
            Record::Intent(call) => self.put_action(call, action(call, ActionStatus::Running)),
            Record::Outcome(outcome) => {
                let mut view = action(&outcome.call, shown_action_status(outcome.status));
                view.result = Some(reins_gate::unfence(&outcome.text));
                view.note = outcome.report.as_ref().and_then(|report| report.note());
                view.picture = outcome.image.as_ref().map(shown_picture).or(view.picture);
                (view.change, view.original) = (outcome.change, outcome.original.clone());
                view.refused_host = outcome.refused_host.clone();
                view.was_stopped = outcome.was_stopped;
                self.put_action(&outcome.call, view);
                let index = self.open_calls.remove(&outcome.call.id);
                self.next_cut.take_if(|cut| index.is_some_and(|index| index < cut.item));
            }
            Record::Recorded { step, removed, .. } => self.show_recorded(step, *removed),
            Record::Undone { changes, paths } => self.show_undone(changes, paths),
            Record::ModelSet { model } => {
                let name = model.as_ref().map_or("the model in the settings", |model| &model.id);
                self.notice(NoticeLevel::Info, &format!("This session now uses {name}."))
            }
            Record::Compacted(compaction) if compaction.cut_messages => self.notice(
                NoticeLevel::Warning,
                "The conversation was shortened to fit the model, and so were your longest earlier messages. Repeat anything from them that still matters.",
            ),
            Record::Compacted(_) => self.notice(
                NoticeLevel::Info,
                "The conversation was shortened to fit the model. It keeps your messages, a record of what was done, and its own notes.",
            ),
            Record::Billed(_)
            | Record::ToolsLoaded { .. }
            | Record::PicturesDropped { .. }
            | Record::Asked { .. }
            | Record::PicturesSkipped { .. }
            | Record::RunStarted
            | Record::ModeSet { .. }
            | Record::WorkspaceSet { .. }
            | Record::Assigned(_)
            | Record::RoutineEnded(_)
            | Record::Epoch(_) => {}
        }
    }

    fn show_recorded(&mut self, step: &Outcome, is_removed: bool) {
        let view = ActionView {
            note: step.report.as_ref().and_then(|report| report.note()),
            is_recorded: true,
            is_undone: is_removed,
            ..action(&step.call, shown_action_status(step.status))
        };
        let item = Item::Action(Box::new(view));
        let index = self.recorded.get(&step.call.id).copied();
        if index.is_none_or(|index| self.items[index] != item) {
            let index = self.put(index, item);
            self.recorded.insert(step.call.id.clone(), index);
        }
    }

    fn show_undone(&mut self, changes: &[u32], paths: &[String]) {
        for index in 0..self.items.len() {
            if let Item::Action(view) = &self.items[index]
                && view.change.is_some_and(|change| changes.contains(&change))
            {
                let view = ActionView { is_undone: true, ..(**view).clone() };
                self.put(Some(index), Item::Action(Box::new(view)));
            }
        }
        if !paths.is_empty() {
            self.notice(NoticeLevel::Info, &format!("You undid changes to {}.", paths.join(", ")));
        }
    }

    fn add_message(&mut self, text: &str, attachments: &[String]) {
        let queued = self.digest.is_running;
        let index = self
            .put(None, Item::User { text: text.into(), queued, attachments: attachments.into() });
        self.queue.push_back(Some(index));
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

    /// Puts a notice in the place of a reply that will be asked for again.
    pub fn retract_reply(&mut self, text: &str) {
        let last_notice = self.retry_notice.filter(|index| index + 1 == self.items.len());
        let index = self.streaming.take().or(last_notice);
        self.retry_notice =
            Some(self.put(index, Item::Notice { level: NoticeLevel::Info, text: text.into() }));
    }

    fn end_run(&mut self, end: RunEnd, message: Option<&str>) {
        let level = match end {
            RunEnd::Done | RunEnd::Stopped | RunEnd::Discarded => NoticeLevel::Info,
            RunEnd::Paused | RunEnd::Orphaned | RunEnd::TimedOut => NoticeLevel::Warning,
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
            if let Item::User { text, queued: true, attachments } = self.items[index].clone() {
                self.put(Some(index), Item::User { text, queued: false, attachments });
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

#[cfg(test)]
mod tests {
    use reins_journal::{Outcome, Status};

    use super::*;

    /// Calls, some of which are still open when the user's next message comes.
    fn long_log() -> Vec<Record> {
        let records_of = |number: usize| {
            let call =
                Call { id: number.to_string(), title: number.to_string(), ..Call::default() };
            let outcome = Record::Outcome(Outcome::new(call.clone(), Status::Done, ""));
            if !number.is_multiple_of(3) {
                return vec![Record::Intent(call), outcome];
            }
            let message = Record::User { text: number.to_string(), attachments: Vec::new() };
            vec![
                Record::Intent(call),
                message,
                outcome,
                Record::Delivered { setting: None, count: 1 },
            ]
        };
        std::iter::once(Record::RunStarted).chain((0..2000).flat_map(records_of)).collect()
    }

    /// Returns the items once all the earlier ones have been brought back.
    fn play(records: &[Record]) -> Vec<Item> {
        let mut live = Transcript::default();
        let mut window = Vec::new();
        for record in records {
            live.apply(record);
            for update in live.take_updates() {
                match update {
                    Update::Item { index, item } if index == window.len() => window.push(*item),
                    Update::Item { index, item } => window[index] = *item,
                    Update::Dropped { count } => drop(window.drain(..count)),
                    _ => {}
                }
            }
            assert!(window.len() < 2 * KEPT_ITEMS + 10);
        }
        assert!(window.len() >= KEPT_ITEMS && window == live.items());
        while live.first_record > 0 {
            live.add_earlier(&records[live.earlier_records()]);
        }
        live.into_items()
    }

    #[test]
    fn a_long_run_drops_its_oldest_items_and_all_of_them_come_back() {
        let records = long_log();
        assert!(play(&records) == Transcript::default().showing(&records).items());
    }

    #[test]
    fn the_steps_of_a_long_routine_are_dropped_too_and_its_outcome_comes_last() {
        let routine = Call { id: "routine".into(), ..Call::default() };
        let mut records = long_log();
        records.insert(1, Record::Intent(routine.clone()));
        records.push(Record::Outcome(Outcome::new(routine, Status::Done, "")));
        let mut expected = Transcript::default().showing(&records).into_items();
        expected.rotate_left(1);
        assert!(play(&records) == expected);
    }
}
