//! The user's side of a session: its switches, its open card, and the view that shows them.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use async_trait::async_trait;
use reins_agent::{Audience, Situation};
use reins_gate::{self as gate, ApprovalRequest, Overseer};
use reins_journal::Record;
use reins_policy::{AlwaysAsk, Authority, Mode, NewSiteGuard, Tier};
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
use crate::{Core, Error, Launch, Result, locked, take_back::HELD};

/// Receives updates in order. It is called with the session's state locked, so it must not block.
pub type Sink = Arc<dyn Fn(Update) + Send + Sync>;

pub(crate) struct Oversight {
    pub core: Arc<Core>,
    pub launch: Launch,
    pub id: String,
    pub model_requests: AtomicU64,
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
    pub computer_at_first_run: Option<bool>,
    pub read_only: bool,
    pub attaching: Option<Attaching>,
    pub question: Option<OpenQuestion>,
    /// A take-back stopped the run. No call runs until the user resumes.
    pub taken_back: bool,
    /// Of whatever is running.
    pub stops: Vec<CancellationToken>,
    card: Option<OpenCard>,
    sink: Option<Sink>,
    shown: Option<SessionView>,
}

struct OpenCard {
    shown: Card,
    reply: oneshot::Sender<gate::Answer>,
}

impl Oversight {
    pub fn new(core: &Arc<Core>, launch: Launch, id: &str, records: &[Record]) -> Arc<Self> {
        let stored_mode = records.iter().rev().find_map(|record| match record {
            Record::ModeSet { mode } => Some(mode.parse().unwrap_or(Mode::PlanOnly)),
            _ => None,
        });
        // A mode chosen in the app was chosen for a run that someone watches.
        let mode = launch.mode.or(stored_mode.filter(|_| launch.interactive));
        let state = State { transcript: Transcript::of(records), mode, ..State::default() };
        let oversight = Arc::new(Self {
            core: core.clone(),
            launch,
            id: id.into(),
            model_requests: AtomicU64::new(0),
            state: Mutex::new(state),
        });
        core.hold.enrol(&oversight);
        oversight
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

    pub fn open_card(&self) -> Option<Card> {
        let state = locked(&self.state);
        state.card.as_ref().filter(|card| !card.reply.is_closed()).map(|card| card.shown.clone())
    }

    pub fn answer(&self, card_id: &str, answer: Answer, note: Option<String>) -> Result<()> {
        let card = self.change(|state| {
            state
                .card
                .take_if(|card| card.shown.id == card_id && card.shown.answers.contains(&answer))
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
            computer: self.has_computer(state),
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

    fn has_computer(&self, state: &State) -> bool {
        state.computer_at_first_run != Some(false)
            && locked(&self.core.desktop_obstacle).is_none()
            && self.core.config.current().is_ok_and(|config| config.computer)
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
            blocks: config.blocks(),
            new_site_guard: config.guard_new_sites.then(NewSiteGuard::default),
            ..Authority::default()
        })
    }

    fn switched_off(&self, family: &str) -> Option<String> {
        if self.core.hold.is_on() {
            return Some(HELD.into());
        }
        if family == reins_desktop::FAMILY && !self.has_computer(&locked(&self.state)) {
            let obstacle = locked(&self.core.desktop_obstacle).clone();
            let how = obstacle.unwrap_or(
                "The user can turn it on with /computer on, for the next session.".into(),
            );
            return Some(format!("Desktop control is off. {how}"));
        }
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
            answers,
            on_desktop: call.tier.as_deref() == Some(Tier::Desktop.name()),
            attaches: always_ask == Some(AlwaysAsk::AttachingToChrome),
        };
        let _no_input = match &self.core.desktop {
            Some(desktop) => Some(desktop.make_way_for_card().await),
            None => None,
        };
        let (reply, answered) = oneshot::channel();
        self.change(|state| {
            state.card = Some(OpenCard { shown: card.clone(), reply });
            state.transcript.show_card(&call, card);
        });
        self.core.changed.notify_one();
        answered.await.unwrap_or(gate::Answer::Deny { note: None })
    }
}

impl Audience for Oversight {
    fn requesting(&self) {
        self.model_requests.fetch_add(1, Ordering::Relaxed);
    }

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
