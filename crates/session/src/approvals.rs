//! What a session is waiting for the user to answer: a card, or the model's question.

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use async_trait::async_trait;
use reins_agent::Response;
use reins_gate as gate;
use reins_gate::{ApprovalRequest, Approver};
use reins_host::{Error, Result, locked, new_id};
use reins_policy::{AlwaysAsk, Tier};
use reins_protocol::{Answer, Card, Question};
use tokio::sync::oneshot::{self, Sender};

use crate::{ViewFeed, shown::shown_picture};

pub struct Approvals {
    feed: Arc<ViewFeed>,
    /// It is locked before the feed, and never after.
    open: Mutex<Open>,
}

#[derive(Default)]
struct Open {
    card: Option<(Card, Sender<gate::Answer>)>,
    question: Option<(Question, Sender<Response>)>,
    /// For the user, in all.
    waited: Duration,
}

/// One wait for the user. It also ends when Stop drops the call.
struct Wait<'a>(&'a Approvals, Instant);

impl Drop for Wait<'_> {
    fn drop(&mut self) {
        self.0.change(|open| {
            *open = Open { waited: open.waited + self.1.elapsed(), ..Open::default() }
        });
    }
}

impl Approvals {
    pub(crate) fn new(feed: &Arc<ViewFeed>) -> Arc<Self> {
        Arc::new(Self { feed: feed.clone(), open: Mutex::default() })
    }

    fn change<T>(&self, change: impl FnOnce(&mut Open) -> T) -> T {
        let mut open = locked(&self.open);
        let result = change(&mut open);
        self.feed.change(|state| {
            state.has_card = open.card.is_some();
            state.question = open.question.as_ref().map(|(question, _)| question.clone());
        });
        result
    }

    pub(crate) fn waited(&self) -> Duration {
        locked(&self.open).waited
    }

    pub fn card(&self) -> Option<Card> {
        locked(&self.open).card.as_ref().map(|(card, _)| card.clone())
    }

    /// The id and the words of the card or the question.
    pub fn awaited(&self) -> Option<(String, String)> {
        let open = locked(&self.open);
        let card = open.card.as_ref().map(|(card, _)| (card.id.clone(), card.title.clone()));
        card.or(open.question.as_ref().map(|(asked, _)| (asked.id.clone(), asked.text.clone())))
    }

    pub fn answer(
        &self,
        card_id: &str,
        answer: Answer,
        acting: bool,
        note: Option<String>,
    ) -> Result<()> {
        let card = self.change(|open| {
            open.card.take_if(|(card, _)| card.id == card_id && card.answers.contains(&answer))
        });
        let (_, reply) = card.ok_or("That card is no longer waiting for this answer.")?;
        let note = note.filter(|note| !note.trim().is_empty());
        let _ = reply.send(match answer {
            Answer::Once => gate::Answer::Once,
            Answer::Session => gate::Answer::Grant { always: false, acting },
            Answer::Always => gate::Answer::Grant { always: true, acting },
            Answer::Deny => gate::Answer::Deny { note },
        });
        Ok(())
    }

    /// A message may be the reason not to do what the card asks. Call once it is in the journal.
    pub(crate) fn withdraw_card(&self) {
        if let Some((_, reply)) = self.change(|open| open.card.take()) {
            let _ = reply.send(gate::Answer::Withdrawn);
        }
    }

    /// `hand_over` is the site whose tab the user is given.
    pub(crate) async fn ask_question(
        &self,
        text: String,
        hand_over: Option<String>,
    ) -> Option<Response> {
        let _wait = Wait(self, Instant::now());
        let (reply, replied) = oneshot::channel();
        self.change(|open| {
            open.question = Some((Question { id: new_id(), text, hand_over }, reply))
        });
        self.feed.permissions.services.changed.notify_one();
        replied.await.ok()
    }

    /// Call once the user's message is in the journal.
    pub(crate) fn answer_with_message(&self) {
        if let Some((_, reply)) = self.change(|open| open.question.take()) {
            let _ = reply.send(Response::Message);
        }
    }

    pub fn hand_back(&self, question_id: &str) -> Result<()> {
        let question = self.change(|open| {
            open.question.take_if(|(asked, _)| asked.id == question_id && asked.hand_over.is_some())
        });
        let sent = question.and_then(|(_, reply)| reply.send(Response::HandedBack).ok());
        sent.ok_or_else(|| Error::new("Reins is no longer waiting for the tab."))
    }
}

#[async_trait]
impl Approver for Approvals {
    fn is_interrupted(&self) -> bool {
        self.feed.read(|transcript| transcript.is_interrupted)
    }

    async fn ask(&self, request: ApprovalRequest) -> gate::Answer {
        let ApprovalRequest { call, title, details, grantable, offers_acting, always_ask } =
            request;
        let card = Card {
            id: new_id(),
            title,
            place: call.place.clone(),
            details,
            diff: call.diff.clone(),
            tier: call.tier.clone().unwrap_or_default(),
            rule: call.rule.clone().unwrap_or_default(),
            picture: call.picture.as_ref().map(shown_picture),
            answers: match grantable {
                true => vec![Answer::Once, Answer::Session, Answer::Always, Answer::Deny],
                false => vec![Answer::Once, Answer::Deny],
            },
            offers_acting,
            on_desktop: call.tier.as_deref() == Some(Tier::Desktop.name()),
            attaches: always_ask == Some(AlwaysAsk::AttachingToChrome),
        };
        let services = &self.feed.permissions.services;
        // A card in the inbox may wait for days, and must not hold up another session's input.
        let is_shown = self.feed.permissions.launch.attendance.is_watching();
        let _no_input = match services.desktop.as_ref().filter(|_| is_shown) {
            Some(desktop) => Some(desktop.make_way_for_card().await),
            None => None,
        };
        let _wait = Wait(self, Instant::now());
        let (reply, answered) = oneshot::channel();
        self.change(|open| {
            if self.is_interrupted() {
                return drop(reply.send(gate::Answer::Withdrawn));
            }
            open.card = Some((card.clone(), reply));
            self.feed.change(|state| {
                state.has_card = true;
                state.transcript.show_card(&call, card);
            });
        });
        services.changed.notify_one();
        answered.await.unwrap_or(gate::Answer::Deny { note: None })
    }
}
