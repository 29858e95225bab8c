//! Routes each event to the part of the state that it changes.

use super::{Listener, State, pdf, signals, stance, text};
use crate::{
    connect::{Cdp, Event, Listening},
    document::{WORLD, method_call},
};

/// Marks the connection as lost when the connection drops it.
struct Subscribed(Listener);

impl Drop for Subscribed {
    fn drop(&mut self) {
        self.0.watched.change(|state| state.lost = true);
    }
}

impl Listener {
    /// Other sessions may share the connection, so it hears of their tabs too, and leaves them be.
    pub fn listen_to(self, cdp: &Cdp) -> Listening {
        let subscribed = Subscribed(self);
        cdp.listen(move |cdp, event| {
            let Subscribed(listener) = &subscribed;
            listener.watched.change(|state| listener.route(state, cdp, event));
        })
    }

    fn route(&self, state: &mut State, cdp: &Cdp, event: &Event) {
        let session = &event.session_id;
        let params = &event.params;
        let owner = state.tabs.values().find(|tab| tab.has_session(session)).map(|tab| tab.number);
        let is_users_turn = self.is_users_turn(state);
        match (event.method.split_once('.').unwrap_or_default(), owner) {
            (("Target", name), _) => self.target_event(state, cdp, name, event),
            (("Browser", name), _) => self.download_event(state, cdp, name, params),
            (("Fetch", "requestPaused"), _) if self.isolated || owner.is_some() => {
                match params.get("responseStatusCode").or(params.get("responseErrorReason")) {
                    Some(_) => state.saves_pdf |= pdf::pass_response(cdp, event),
                    None => self.vet(state, cdp, event),
                }
            }
            (_, None) => {}
            (("Tracing", "tracingComplete"), _) => {
                state.trace = Some(text(&params["stream"]).into())
            }
            (("Runtime", "bindingCalled"), _) if params["name"] == stance::BINDING => {
                self.hear_signal(state, cdp, text(&params["payload"]))
            }
            ((domain, name), Some(number)) => {
                state.tell_recorder(number, name, event);
                if self.staging.is_none() && name.starts_with("download") {
                    self.users_download_event(state, name, params);
                }
                let hold = (self.visible && name == "executionContextCreated")
                    .then(|| state.hold_for(number));
                let Some(tab) = state.tabs.get_mut(&number) else { return };
                match (domain, name) {
                    ("Network", "responseReceivedExtraInfo") => {
                        tab.hear_challenge(params);
                    }
                    ("Network", _) => {
                        self.check_connection(tab, name, params);
                        // What a page sends and logs while the user has it can hold their password.
                        tab.traffic.hear(name, event, !is_users_turn);
                    }
                    ("Runtime", "consoleAPICalled" | "exceptionThrown" | "bindingCalled")
                        if is_users_turn => {}
                    ("Runtime", "bindingCalled") if params["payload"] == pdf::SAVING => {
                        state.saves_pdf = true
                    }
                    ("Runtime", "bindingCalled") if params["name"] == signals::BINDING => {
                        tab.hear_signal(event);
                    }
                    ("Runtime", "consoleAPICalled" | "exceptionThrown") => tab.console.hear(params),
                    ("Input", "dragIntercepted") => tab.drag = Some(params["data"].clone()),
                    _ => self.frame_event(tab, cdp, name, event),
                }
                // A new document holds itself only until it is told.
                let created = tab.document(text(&params["context"]["auxData"]["frameId"]));
                if let Some(main) =
                    created.as_ref().filter(|_| tab.may_show_pdf() && !is_users_turn)
                    && main.frame == tab.target
                    && params["context"]["name"] == WORLD
                {
                    cdp.post(&main.session, method_call(main, "saveIfPdf", Vec::new()));
                }
                if let Some((hold, document)) = hold.zip(created) {
                    tab.held |= hold["stance"] != "free";
                    drop(stance::tell(cdp, &document, &hold));
                }
            }
        }
    }
}

impl State {
    pub fn notice(&mut self, line: String) {
        const MOST: usize = 5;
        if self.notices.len() < MOST && !self.notices.contains(&line) {
            self.notices.push(line);
        }
    }
}
