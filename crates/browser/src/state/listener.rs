//! Routes each event to the part of the state that it changes.

use std::{path::PathBuf, sync::Arc};

use chromiumoxide::cdp::browser_protocol::{
    fetch::{ContinueRequestParams, FailRequestParams},
    network::ErrorReason,
    target::CloseTargetParams,
};
use reins_tool::ToolError;

use super::{State, Watched, text};
use crate::{
    connect::{Cdp, Event},
    surroundings::Surroundings,
};

#[derive(Clone)]
pub(crate) struct Listener {
    pub watched: Arc<Watched>,
    pub surroundings: Arc<Surroundings>,
    /// Reins started this browser, so every tab in it is ours.
    pub isolated: bool,
    /// Where the browser writes downloads until they are whole.
    pub staging: PathBuf,
}

impl Listener {
    pub fn hear(&self, cdp: &Cdp, event: Option<Event>) {
        self.watched.change(|state| match event {
            Some(event) => self.route(state, cdp, event),
            None => state.lost = true,
        });
    }

    fn route(&self, state: &mut State, cdp: &Cdp, event: Event) {
        match event.method.split_once('.').unwrap_or_default() {
            ("Target", name) => self.target_event(state, cdp, name, &event),
            ("Browser", name) => self.download_event(state, cdp, name, &event.params),
            ("Tracing", "tracingComplete") => {
                state.trace = Some(text(&event.params["stream"]).into())
            }
            ("Fetch", "requestPaused") => drop(tokio::spawn(self.clone().vet(cdp.clone(), event))),
            (domain, name) => {
                let session = &event.session_id;
                let Some(tab) = state
                    .tabs
                    .values_mut()
                    .find(|tab| tab.session == *session || tab.frame_sessions.contains(session))
                else {
                    return;
                };
                match (domain, name) {
                    ("Network", _) => {
                        self.check_connection(tab, name, &event.params);
                        tab.traffic.hear(name, &event);
                    }
                    ("Runtime", "consoleAPICalled" | "exceptionThrown") => {
                        tab.console.hear(&event.params)
                    }
                    ("Input", "dragIntercepted") => tab.drag = Some(event.params["data"].clone()),
                    _ => self.frame_event(tab, cdp, name, &event),
                }
            }
        }
    }

    /// Every request for a document waits here, each hop of a redirect too.
    async fn vet(self, cdp: Cdp, Event { session_id, params, .. }: Event) {
        let request = text(&params["requestId"]).to_owned();
        let verdict = match text(&params["request"]["url"]).parse() {
            Ok(url) => self.surroundings.admit(&url).await,
            Err(_) => Err(ToolError::refused("The page asked for an address that cannot be read.")),
        };
        let Err(refusal) = verdict else {
            return cdp.post(&session_id, ContinueRequestParams::new(request));
        };
        let is_main_frame = self
            .watched
            .change(|state| state.refuse_navigation(&cdp, text(&params["frameId"]), refusal));
        // Aborting keeps the page where it is; a frame gets an error page, so that it ends loading.
        let reason =
            if is_main_frame { ErrorReason::Aborted } else { ErrorReason::BlockedByClient };
        cdp.post(&session_id, FailRequestParams::new(request, reason));
    }
}

impl State {
    /// Returns whether the frame is a tab's main one.
    fn refuse_navigation(&mut self, cdp: &Cdp, frame: &str, refusal: ToolError) -> bool {
        let Some(tab) = self.tabs.values_mut().find(|tab| tab.target == frame) else {
            return false;
        };
        if tab.untold {
            cdp.post("", CloseTargetParams::new(frame.to_owned()));
            self.tabs.retain(|_, tab| tab.target != frame);
            self.notice(format!("A new tab was refused. {refusal}"));
        } else {
            tab.refusal = Some(refusal);
        }
        true
    }

    pub fn notice(&mut self, line: String) {
        const MOST: usize = 5;
        if self.notices.len() < MOST && !self.notices.contains(&line) {
            self.notices.push(line);
        }
    }
}
