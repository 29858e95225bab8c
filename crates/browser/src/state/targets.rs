//! Attaching to our tabs, their popups and their frames, and to nothing else.

use chromiumoxide::cdp::{
    browser_protocol::{
        emulation::SetFocusEmulationEnabledParams,
        fetch, network, page,
        target::{
            AttachToTargetParams, CloseTargetParams, DetachFromTargetParams, SetAutoAttachParams,
        },
    },
    js_protocol::runtime,
};
use serde_json::Value;

use super::{Listener, State, Tab, frames::HOOKS, gestures, signals, stance, text};
use crate::{
    connect::{Cdp, Event},
    document::WORLD,
    locked,
    state::MAX_TABS,
};

pub(crate) fn document_interception() -> fetch::EnableParams {
    let documents = fetch::RequestPattern {
        resource_type: Some(network::ResourceType::Document),
        ..Default::default()
    };
    fetch::EnableParams { patterns: Some(vec![documents]), handle_auth_requests: None }
}

impl State {
    /// Makes a target one of our tabs.
    pub fn adopt(&mut self, cdp: &Cdp, tab: Tab) {
        cdp.post(
            "",
            AttachToTargetParams {
                flatten: Some(true),
                ..AttachToTargetParams::new(tab.target.clone())
            },
        );
        self.tabs.insert(tab.number, tab);
    }

    fn tab_of_target(&mut self, target: &Value) -> Option<&mut Tab> {
        self.tabs.values_mut().find(|tab| tab.target == text(target))
    }
}

impl Listener {
    pub(super) fn target_event(&self, state: &mut State, cdp: &Cdp, name: &str, event: &Event) {
        let params = &event.params;
        let info = &event.params["targetInfo"];
        match name {
            // A link that the user follows from our tab in their own browser opens a tab of theirs.
            "targetCreated" if self.users_chrome && self.is_users_turn(state) => {}
            "targetCreated"
                if info["type"] == "page" && state.tab_of_target(&info["openerId"]).is_some() =>
            {
                let target = text(&info["targetId"]);
                if state.tabs.len() >= MAX_TABS {
                    cdp.post("", CloseTargetParams::new(target.to_owned()));
                    return state
                        .notice(format!("A new tab was closed, since {MAX_TABS} are open."));
                }
                let number = locked(&self.surroundings.names).next_tab();
                state.adopt(cdp, Tab { untold: true, ..Tab::new(number, target) });
            }
            "targetInfoChanged" if let Some(tab) = state.tab_of_target(&info["targetId"]) => {
                tab.title = text(&info["title"]).into();
                // A popup can commit before it is attached, and then no other event tells its address.
                if tab.load.count == 0 {
                    tab.frames.entry(tab.target.clone()).or_default().url =
                        text(&info["url"]).into();
                }
                if tab.untold {
                    self.vet_popup(state, cdp, info);
                }
            }
            "targetCrashed" if let Some(tab) = state.tab_of_target(&params["targetId"]) => {
                tab.crashed = true
            }
            "targetDestroyed" => {
                state.tabs.retain(|_, tab| tab.target != text(&params["targetId"]))
            }
            "attachedToTarget" => self.attached(state, cdp, event),
            "detachedFromTarget" => {
                let session = text(&params["sessionId"]);
                state.tabs.retain(|_, tab| tab.session != session);
                for tab in state.tabs.values_mut() {
                    if tab.frame_sessions.remove(session) {
                        self.drop_documents(tab, |document| document.session == session);
                    }
                }
            }
            _ => {}
        }
    }

    fn attached(&self, state: &mut State, cdp: &Cdp, event: &Event) {
        let session = text(&event.params["sessionId"]);
        let info = &event.params["targetInfo"];
        let parent = &event.session_id;
        if parent.is_empty() {
            // Any other is the tab of another session on this connection.
            let Some(tab) =
                state.tab_of_target(&info["targetId"]).filter(|tab| tab.session.is_empty())
            else {
                return;
            };
            tab.session = session.into();
            tab.frames.entry(tab.target.clone()).or_default().url = text(&info["url"]).into();
            // Without this, a tab in the background takes seconds over input, or loses it.
            cdp.post(session, SetFocusEmulationEnabledParams::new(true));
            if let Some(viewport) = locked(&self.surroundings.viewport).filter(|_| !tab.borrowed) {
                cdp.post(session, viewport.command());
            }
            return self.equip(cdp, session, tab);
        }
        let Some(tab) = state.tabs.values_mut().find(|tab| tab.has_session(parent)) else { return };
        if info["type"] == "iframe" {
            tab.frame_sessions.insert(session.into());
            let frame = tab.frames.entry(text(&info["targetId"]).into()).or_default();
            frame.url = text(&info["url"]).into();
            frame.parent = info["parentFrameId"].as_str().map(Into::into).or(frame.parent.take());
            self.equip(cdp, session, tab);
        } else {
            cdp.post(session, runtime::RunIfWaitingForDebuggerParams::default());
            cdp.post(
                parent,
                DetachFromTargetParams { session_id: Some(session.to_owned().into()) },
            );
        }
    }

    fn equip(&self, cdp: &Cdp, session: &str, tab: &Tab) {
        if !self.isolated {
            cdp.post(session, document_interception());
        }
        let records = self.surroundings.is_for_recording;
        let others =
            [self.visible.then_some(stance::BINDING), records.then_some(gestures::BINDING)];
        for name in others.into_iter().flatten().chain([signals::BINDING]) {
            let binding = runtime::AddBindingParams::new(name);
            cdp.post(
                session,
                runtime::AddBindingParams { execution_context_name: Some(WORLD.into()), ..binding },
            );
        }
        cdp.post(
            session,
            page::EnableParams { enable_file_chooser_opened_event: records.then_some(true) },
        );
        cdp.post(session, runtime::EnableParams::default());
        cdp.post(
            session,
            network::EnableParams { max_post_data_size: Some(1), ..Default::default() },
        );
        cdp.post(session, page::AddScriptToEvaluateOnNewDocumentParams::new(HOOKS));
        // `runImmediately` crashes a renderer that is between two documents, as a popup's is.
        let script = page::AddScriptToEvaluateOnNewDocumentParams::new(self.page_script());
        let added = cdp.send(
            session,
            page::AddScriptToEvaluateOnNewDocumentParams {
                world_name: Some(WORLD.into()),
                ..script
            },
        );
        let listener = self.clone();
        let connection = cdp.clone();
        let own_session = session.to_owned();
        tokio::spawn(async move {
            if added.await.is_ok() {
                listener
                    .watched
                    .change(|state| enter_loaded_frames(state, &connection, &own_session));
            }
        });
        cdp.post(
            session,
            page::SetInterceptFileChooserDialogParams::new(!self.visible || tab.intercepts_chooser),
        );
        cdp.post(
            session,
            SetAutoAttachParams { flatten: Some(true), ..SetAutoAttachParams::new(true, true) },
        );
        cdp.post(session, runtime::RunIfWaitingForDebuggerParams::default());
    }
}

/// Makes our world in each document that was there before the script was added.
fn enter_loaded_frames(state: &mut State, cdp: &Cdp, session: &str) {
    let frames = state.tabs.values_mut().flat_map(|tab| &mut tab.frames);
    for (id, frame) in
        frames.filter(|(_, frame)| frame.page_session == session && frame.document.is_none())
    {
        frame.lacks_script = true;
        let unique_context_id = frame.page_context.clone();
        cdp.post(
            session,
            runtime::EvaluateParams { unique_context_id, ..runtime::EvaluateParams::new(HOOKS) },
        );
        let world = page::CreateIsolatedWorldParams::new(id.clone());
        cdp.post(
            session,
            page::CreateIsolatedWorldParams { world_name: Some(WORLD.into()), ..world },
        );
    }
}
