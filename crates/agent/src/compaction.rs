//! Starting a conversation again, shorter, before it fills the model's window.
//!
//! The new one opens with the action history, which holds the user's words and what was done, and with
//! notes by the model, which hold what it found. The latest turns follow as they were.

use reins_gate::{fence, unfence};
use reins_journal::{Compaction, Record};
use reins_model::{Block, Client, Ending, Fault, Message, ModelError, Request};
use reins_tool::shorten;
use tokio_util::sync::CancellationToken;

use crate::{
    Agent, TurnError, calls::billed, conversation::weight_of, history::without_middle, prompt,
};

/// The rest is for one more result, the notes, and the reply.
const FULL_PERCENT: u64 = 75;
const BYTES_PER_TOKEN: usize = 3;
const MOST_NOTE_CHARS: usize = 12_000;
const MOST_KEPT_TURNS: usize = 6;

impl Agent {
    /// `overflows` counts how often in a row the provider has refused the request as too large.
    pub(crate) async fn make_room(
        &mut self,
        model: &Client,
        most_tokens: u64,
        overflows: u32,
        stop: &CancellationToken,
    ) -> Result<(), TurnError> {
        let window = self.lessons.window(model).min(most_tokens);
        let is_full =
            |agent: &Self| agent.conversation.estimated_tokens() > window * FULL_PERCENT / 100;
        // What a compaction could not shorten, the next one cannot either.
        let has_grown =
            self.conversation.weight() >= self.conversation.compacted_weight + window as usize / 4;
        if !self.can_compact(model) || overflows == 0 && !(is_full(self) && has_grown) {
            return Ok(());
        }
        let room = (window as usize * BYTES_PER_TOKEN) >> overflows.saturating_sub(1);
        self.audience.busy_with(Some("Shortening the conversation"));
        let fits = overflows == 0 && self.conversation.estimated_tokens() < window * 9 / 10;
        let notes = self.notes(model, room, fits, stop).await;
        self.audience.busy_with(None);

        let compaction = self.compaction(notes?, room);
        let pictures = Record::PicturesDropped {
            kept: if overflows > 1 { 0 } else { self.pictures_to_keep() },
        };
        Ok(self
            .record(&[
                Record::Epoch(self.epoch_for(model)),
                pictures,
                Record::Compacted(compaction),
            ])
            .await?)
    }

    /// The latest message is never cut to fit, and nothing is given up for one that cannot.
    pub(crate) fn can_compact(&self, model: &Client) -> bool {
        let history = &self.conversation.history;
        let latest_tokens = history.messages().next_back().map_or(0, str::len) as u64 / 4;
        (history.turns > 0 || history.messages().count() > 1)
            && latest_tokens < self.lessons.window(model)
    }

    fn compaction(&self, notes: String, room: usize) -> Compaction {
        let conversation = &self.conversation;
        let mut tail_weight = 0;
        let turns = conversation.messages[1..].rchunks_exact(2).take(MOST_KEPT_TURNS).enumerate();
        // The latest result is what the model is about to act on, so it may take more.
        let kept_turns = turns.take_while(|(at, turn)| {
            tail_weight += turn.iter().map(weight_of).sum::<usize>();
            tail_weight <= if *at == 0 { room / 3 } else { room / 8 }
        });
        let kept_turns = kept_turns.count();

        let outline = conversation.history.outline(kept_turns, room / 4, room / 8);
        let notes = shorten(&notes, MOST_NOTE_CHARS.min(room / 8));
        let mut parts = vec![prompt::COMPACTED.into(), outline.text];
        parts.extend(
            (!notes.is_empty())
                .then(|| format!("{}\n{}", prompt::OWN_NOTES, fence("notes", &notes))),
        );
        if let (0, Some(Message::User { results, .. })) = (kept_turns, conversation.messages.last())
        {
            let cut = |text: &str| without_middle(&unfence(text), room / 4 / results.len());
            parts.extend(results.iter().map(|result| {
                let picture = if result.png.is_some() { prompt::PICTURE_DROPPED } else { "" };
                format!(
                    "{}\n{}{picture}",
                    prompt::CUT_RESULT,
                    fence(&result.tool, &cut(&result.text))
                )
            }));
        }
        parts.extend(conversation.setting.clone());
        Compaction {
            opening: parts.join("\n\n"),
            kept_turns,
            notes,
            cut_messages: outline.cut_messages,
        }
    }

    /// It asks at the end of the conversation, which the provider has cached. If that cannot be, or
    /// the model calls a tool instead, it asks about an abridged copy.
    async fn notes(
        &self,
        model: &Client,
        room: usize,
        fits: bool,
        stop: &CancellationToken,
    ) -> Result<String, TurnError> {
        let conversation = &self.conversation;
        if conversation.messages.len() == 1 {
            return Ok(conversation.notes.clone());
        }
        if fits {
            let mut messages = conversation.messages.clone();
            if let Some(Message::User { texts, .. }) = messages.last_mut() {
                texts.push(prompt::WRITE_NOTES.into());
            }
            if let Some(notes) = self
                .ask_for_notes(model, Request { messages: &messages, ..self.request() }, stop)
                .await?
            {
                return Ok(notes);
            }
        }
        let messages = [Message::user(format!(
            "{}\n\n{}",
            abridged(&conversation.messages, room / 2),
            prompt::WRITE_NOTES
        ))];
        let notes = self
            .ask_for_notes(
                model,
                Request { tools: &[], messages: &messages, ..self.request() },
                stop,
            )
            .await?;
        Ok(notes.unwrap_or_else(|| conversation.notes.clone()))
    }

    async fn ask_for_notes(
        &self,
        model: &Client,
        request: Request<'_>,
        stop: &CancellationToken,
    ) -> Result<Option<String>, TurnError> {
        let reply = match self.request_reply(model, &request, |_| {}, stop).await? {
            Ok(reply) => reply,
            Err(error) if is_about_this_request(&error) => return Ok(None),
            // Compacting without notes would lose what was found, for an outage that will pass.
            Err(error) => return Err(crate::Ending::failed(error).into()),
        };
        self.log.append(Record::Billed(billed(reply.usage, model))).await?;
        let texts = reply.blocks.iter().map(|block| match block {
            Block::Text(text) => Some(text.as_str()),
            Block::Opaque(_) => Some(""),
            Block::Call { .. } => None,
        });
        Ok(texts
            .collect::<Option<String>>()
            .filter(|notes| !notes.trim().is_empty() && reply.ending != Ending::Refused))
    }
}

fn is_about_this_request(error: &ModelError) -> bool {
    matches!(
        error.fault(),
        Some(
            Fault::Overflow { .. }
                | Fault::NoVision
                | Fault::StaleReasoning
                | Fault::NoDeferral
                | Fault::Other
        )
    )
}

/// The conversation as one text: its opening, and as much as fits of each later message.
fn abridged(messages: &[Message], bytes: usize) -> String {
    const SHORTEST_PIECE: usize = 300;
    let mut pieces = Vec::new();
    for message in messages {
        match message {
            Message::User { results, texts } => {
                pieces.extend(results.iter().map(|result| (true, unfence(&result.text))));
                pieces.extend(texts.iter().map(|text| (true, text.clone())));
            }
            Message::Assistant(blocks) => {
                pieces.extend(blocks.iter().filter_map(|block| match block {
                    Block::Text(text) => Some((false, text.clone())),
                    Block::Call { name, arguments, .. } => {
                        Some((false, format!("{name} {arguments}")))
                    }
                    Block::Opaque(_) => None,
                }))
            }
        }
    }
    let opening = messages.first().map_or(0, |first| match first {
        Message::User { texts, .. } => texts.len(),
        Message::Assistant(_) => 0,
    });
    let later = pieces.split_off(opening);
    let later = &later[later.len().saturating_sub(bytes / 2 / SHORTEST_PIECE)..];
    let share = |(is_input, text): &(bool, String), among: usize| {
        fence(
            if *is_input { "earlier input" } else { "earlier reply" },
            &without_middle(text, bytes / 2 / among),
        )
    };
    let shares = pieces
        .iter()
        .map(|piece| share(piece, pieces.len()))
        .chain(later.iter().map(|piece| share(piece, later.len())));
    shares.collect::<Vec<_>>().join("\n")
}
