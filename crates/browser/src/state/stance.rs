//! Who has the current tab: Reins or the user.

use chromiumoxide::cdp::browser_protocol::page::SetInterceptFileChooserDialogParams;
use reins_policy::Site;
use reins_protocol::RecordingState;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::{Listener, State, Tab};
use crate::{
    Happening,
    connect::{Cdp, Reply},
    document::{Document, method_call, value},
};

/// The function in our world through which a page's script reports the user's keys and clicks.
pub(super) const BINDING: &str = "reinsSignal";
const ESCAPES: usize = 3;
const ESCAPES_WITHIN_MS: f64 = 1500.0;

#[derive(Default, PartialEq)]
pub(crate) enum Stance {
    #[default]
    Free,
    /// `until` is absent while a call runs.
    Driving {
        action: String,
        until: Option<Instant>,
    },
    TakenBack {
        offers_resume: bool,
    },
    /// `latest` is the last step, for the badge.
    Recording {
        state: RecordingState,
        latest: String,
        /// A password has just been given, and a code may follow.
        expects_code: bool,
    },
}

/// Text of the model's that a page holds, and could pass on by navigating.
pub(crate) struct Carried {
    pub site: Option<Site>,
    /// The main document that holds it. Absent for an address that is still loading, or is only a path.
    pub document: Option<u64>,
}

impl State {
    pub fn is_driving(&self) -> bool {
        matches!(self.stance, Stance::Driving { .. })
    }

    pub fn is_recording(&self) -> bool {
        matches!(self.stance, Stance::Recording { state, .. } if state != RecordingState::Paused)
    }

    /// Tells the current tab's frames where they stand, and frees any other that was held.
    pub fn tell_pages(&mut self, cdp: &Cdp) -> Vec<Reply> {
        let mut replies = Vec::new();
        for number in self.tabs.keys().copied().collect::<Vec<_>>() {
            let hold = self.hold_for(number);
            let is_driving = self.is_driving();
            let Some(tab) = self.tabs.get_mut(&number) else { continue };
            if std::mem::replace(&mut tab.held, hold["stance"] != "free") || tab.held {
                replies.extend(tab.documents().iter().map(|document| tell(cdp, document, &hold)));
            }
            // A person who has the tab needs the real file chooser.
            let intercepts = is_driving && tab.held;
            if std::mem::replace(&mut tab.intercepts_chooser, intercepts) != intercepts {
                for session in tab.frame_sessions.iter().chain([&tab.session]) {
                    cdp.post(session, SetInterceptFileChooserDialogParams::new(intercepts));
                }
            }
        }
        replies
    }

    /// A tab of the user's is lent only while Reins works in it. Whatever they did there afterwards
    /// would be taken for Reins's doing.
    pub fn give_back(&mut self, cdp: &Cdp, keep: Option<u64>) {
        let is_due = |tab: &&Tab| tab.borrowed && Some(tab.number) != keep;
        for number in self.tabs.values().filter(is_due).map(|tab| tab.number).collect::<Vec<_>>() {
            self.current.take_if(|current| *current == number);
            self.tell_pages(cdp);
            self.tabs.remove(&number).inspect(|tab| tab.detach(cdp));
            self.notice(format!(
                "Tab t{number} went back to the user. Selecting it again asks them."
            ));
        }
    }

    pub(super) fn hold_for(&self, tab: u64) -> Value {
        match &self.stance {
            Stance::Driving { action, .. } if self.current == Some(tab) => {
                json!({ "stance": "driving", "action": action })
            }
            Stance::TakenBack { offers_resume: true } if self.current == Some(tab) => {
                json!({ "stance": "paused" })
            }
            Stance::Recording { state, latest, expects_code } => {
                json!({ "stance": "recording", "state": state, "latest": latest, "expectsCode": expects_code })
            }
            _ => json!({ "stance": "free" }),
        }
    }
}

pub(super) fn tell(cdp: &Cdp, document: &Document, hold: &Value) -> Reply {
    cdp.send(&document.session, method_call(document, "hold", vec![value(hold)]))
}

impl Listener {
    /// `signal` is `resume`, or the time in milliseconds at which Esc was pressed.
    pub(super) fn hear_signal(&self, state: &mut State, cdp: &Cdp, signal: &str) {
        match (&state.stance, signal.parse::<f64>()) {
            (Stance::Driving { .. }, Ok(pressed)) => {
                // Counted here, since the presses can land in different frames and documents.
                state.escapes.retain(|earlier| (pressed - earlier).abs() <= ESCAPES_WITHIN_MS);
                state.escapes.push(pressed);
                if state.escapes.len() < ESCAPES {
                    return;
                }
                state.escapes.clear();
                let offers_resume =
                    self.surroundings.settings().map_or(true, |settings| settings.resumes_in_page);
                state.stance = Stance::TakenBack { offers_resume };
                self.surroundings.tell(Happening::TakenBack);
            }
            (Stance::TakenBack { offers_resume: true }, _) if signal == "resume" => {
                state.stance = Stance::Free;
                self.surroundings.tell(Happening::Resumed);
            }
            _ => return,
        }
        state.tell_pages(cdp);
    }
}
