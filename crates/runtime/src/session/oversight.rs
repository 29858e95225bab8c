//! The user's side of a session: its switches, its open card, and the view that shows them.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use async_trait::async_trait;
use reins_agent::{Audience, Situation};
use reins_gate::{self as gate, ApprovalRequest, Overseer};
use reins_journal::Record;
use reins_policy::{AlwaysAsk, Authority, BlockList, Mode, NewSiteGuard};
use reins_protocol::{
    self as protocol, Answer, Attaching, Card, Detail, NoticeLevel, SessionStatus, SessionView,
    Update,
};
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use super::{
    questions::OpenQuestion,
    transcript::{Transcript, shown_picture, shown_status},
};
use crate::{Core, Error, Launch, Result, locked};

/// Receives updates in order. It is called with the session's state locked, so it must not block.
pub type Sink = Arc<dyn Fn(Update) + Send + Sync>;

pub(crate) struct Oversight {
    pub core: Arc<Core>,
    pub launch: Launch,
    pub id: String,
    state: Mutex<State>,
}

#[derive(Default)]
pub(crate) struct State {
    pub transcript: Transcript,
    /// Absent while the session follows the config.
    pub mode: Option<Mode>,
    pub session_auto: bool,
    pub session_auto_confirmed: bool,
    /// Turning the browser on applies only to sessions that have not yet run.
    pub browser_at_first_run: Option<bool>,
    pub read_only: bool,
    pub attaching: Option<Attaching>,
    pub question: Option<OpenQuestion>,
    /// No call runs until the user resumes.
    pub taken_back: bool,
    /// Of whatever is running.
    pub stops: Vec<CancellationToken>,
    card: Option<OpenCard>,
    sink: Option<Sink>,
    shown: Option<SessionView>,
}

struct OpenCard {
    id: String,
    answers: Vec<Answer>,
    reply: oneshot::Sender<gate::Answer>,
}

impl Oversight {
    pub fn new(core: &Arc<Core>, launch: Launch, id: &str, records: &[Record]) -> Self {
        let stored_mode = records.iter().rev().find_map(|record| match record {
            Record::ModeSet { mode } => Some(mode.parse().unwrap_or(Mode::PlanOnly)),
            _ => None,
        });
        // A mode chosen in the app was chosen for a run that someone watches.
        let mode = launch.mode.or(stored_mode.filter(|_| launch.interactive));
        let state = State { transcript: Transcript::of(records), mode, ..State::default() };
        Self { core: core.clone(), launch, id: id.into(), state: Mutex::new(state) }
    }

    /// Changes the state, and tells whoever is watching what that changed.
    pub fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = locked(&self.state);
        let result = change(&mut state);
        let updates = state.transcript.take_updates();
        if let Some(sink) = state.sink.clone() {
            let only_text = matches!(updates[..], [Update::Text { .. }]);
            updates.into_iter().for_each(&*sink);
            if !only_text
                && let session = self.view_of(&state)
                && state.shown.replace(session.clone()).as_ref() != Some(&session)
            {
                sink(Update::Session { session });
            }
        }
        result
    }

    /// Sends the whole view and then each change to it, or with nothing, stops.
    pub fn watch(&self, sink: Option<Sink>) {
        let mut state = locked(&self.state);
        let session = self.view_of(&state);
        if let Some(sink) = &sink {
            sink(Update::Opened {
                session: session.clone(),
                items: state.transcript.items().into(),
            });
        }
        (state.sink, state.shown) = (sink, Some(session));
    }

    pub fn view(&self) -> SessionView {
        self.view_of(&locked(&self.state))
    }

    pub fn answer(&self, card_id: &str, answer: Answer, note: Option<String>) -> Result<()> {
        let card = self.change(|state| {
            state.card.take_if(|card| card.id == card_id && card.answers.contains(&answer))
        });
        let card =
            card.ok_or_else(|| Error::new("That card is no longer waiting for this answer."))?;
        let _ = card.reply.send(match answer {
            Answer::Once => gate::Answer::Once,
            Answer::Session => gate::Answer::Session,
            Answer::Always => gate::Answer::Always,
            Answer::Deny => {
                gate::Answer::Deny { note: note.filter(|note| !note.trim().is_empty()) }
            }
        });
        Ok(())
    }

    fn view_of(&self, state: &State) -> SessionView {
        let transcript = &state.transcript;
        let question = state.question.as_ref().and_then(OpenQuestion::view);
        let waiting =
            question.is_some() || state.card.as_ref().is_some_and(|card| !card.reply.is_closed());
        SessionView {
            id: self.id.clone(),
            title: transcript.title.clone(),
            status: if waiting {
                SessionStatus::Waiting
            } else {
                transcript.status.map_or(SessionStatus::Idle, shown_status)
            },
            mode: shown_mode(self.mode(state)),
            session_auto: state.session_auto,
            session_auto_confirmed: state.session_auto_confirmed,
            browser: self.has_browser(state),
            can_continue: transcript.can_continue
                && !transcript.title.is_empty()
                && !state.read_only,
            read_only: state.read_only,
            attaching: state.attaching,
            question,
            taken_back: state.taken_back,
            input_tokens: transcript.input_tokens,
            output_tokens: transcript.output_tokens,
        }
    }

    fn mode(&self, state: &State) -> Mode {
        state.mode.unwrap_or_else(|| {
            self.core.config.current().map_or(Mode::PlanOnly, |config| config.approval_mode)
        })
    }

    fn has_browser(&self, state: &State) -> bool {
        self.launch.browser
            || state.browser_at_first_run != Some(false)
                && self.core.config.current().is_ok_and(|config| config.browser.enabled)
    }
}

#[async_trait]
impl Overseer for Oversight {
    fn authority(&self) -> Result<Authority, String> {
        let config = self.core.config.current().map_err(|error| error.to_string())?;
        let state = locked(&self.state);
        Ok(Authority {
            mode: state.mode.unwrap_or(config.approval_mode),
            interactive: self.launch.interactive,
            session_auto: state.session_auto,
            allowances: self.launch.allowances.clone(),
            blocks: BlockList { sites: config.blocked_sites.clone(), apps: Vec::new() },
            new_site_guard: config.guard_new_sites.then(NewSiteGuard::default),
            ..Authority::default()
        })
    }

    fn switched_off(&self, family: &str) -> Option<String> {
        if locked(&self.state).taken_back {
            return Some("The user has taken the browser back. Nothing runs until they press Resume, or start Reins again.".into());
        }
        let how = if self.launch.interactive {
            "with /browser on, for the next session"
        } else {
            "with --browser"
        };
        (family == reins_browser::FAMILY && !self.has_browser(&locked(&self.state)))
            .then(|| format!("The browser is off. The user can turn it on {how}."))
    }

    async fn ask(
        &self,
        ApprovalRequest { call, title, details, grantable, always_ask }: ApprovalRequest,
    ) -> gate::Answer {
        let answers = match grantable {
            true => vec![Answer::Once, Answer::Session, Answer::Always, Answer::Deny],
            false => vec![Answer::Once, Answer::Deny],
        };
        let card = Card {
            id: reins_journal::new_id(),
            title,
            place: call.place.clone(),
            details: details
                .into_iter()
                .map(|detail| Detail { label: detail.label, value: detail.value })
                .collect(),
            tier: call.tier.clone().unwrap_or_default(),
            rule: call.rule.clone().unwrap_or_default(),
            picture: call.picture.as_ref().map(shown_picture),
            answers: answers.clone(),
            attaches: always_ask == Some(AlwaysAsk::AttachingToChrome),
        };
        let (reply, answered) = oneshot::channel();
        self.change(|state| {
            state.card = Some(OpenCard { id: card.id.clone(), answers, reply });
            state.transcript.show_card(&call, card);
        });
        answered.await.unwrap_or(gate::Answer::Deny { note: None })
    }
}

impl Audience for Oversight {
    fn text(&self, delta: &str) {
        self.change(|state| state.transcript.stream(delta));
    }

    fn retrying(&self, status: u16, delay: Duration) {
        let text = format!(
            "The model provider answered {status}. Trying again in {:.1} s.",
            delay.as_secs_f64()
        );
        self.change(|state| state.transcript.notice(NoticeLevel::Info, &text));
    }

    fn situation(&self) -> Situation {
        Situation { mode: self.mode(&locked(&self.state)), interactive: self.launch.interactive }
    }
}

fn shown_mode(mode: Mode) -> protocol::Mode {
    match mode {
        Mode::PlanOnly => protocol::Mode::PlanOnly,
        Mode::Cautious => protocol::Mode::Cautious,
        Mode::Edits => protocol::Mode::Edits,
        Mode::Auto => protocol::Mode::Auto,
    }
}
