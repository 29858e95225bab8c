//! Every request for a document waits here, each hop of a redirect too.

use chromiumoxide::cdp::browser_protocol::{
    fetch::{ContinueRequestParams, FailRequestParams},
    network::ErrorReason,
    target::CloseTargetParams,
};
use reins_policy::Site;
use reins_tool::{ToolError, shorten};
use serde_json::Value;
use url::Url;

use super::{Listener, State, text};
use crate::connect::{Cdp, Event};

impl Listener {
    pub(super) fn vet(&self, state: &State, cdp: &Cdp, Event { session_id, params, .. }: &Event) {
        let [request, frame] =
            ["requestId", "frameId"].map(|field| text(&params[field]).to_owned());
        // In their own browser the user goes where they like. Reins still reads nothing that it may not.
        if self.users_chrome && self.visible && !state.is_driving() {
            return cdp.post(session_id, ContinueRequestParams::new(request));
        }
        let is_tab = state.tabs.values().any(|tab| tab.target == frame);
        let sees_response = (is_tab && !self.is_users_turn(state)).then_some(true);
        let url = text(&params["request"]["url"]).parse::<Url>();
        let url = url
            .map_err(|_| ToolError::refused("The page asked for an address that cannot be read."));
        let url = url.and_then(|url| self.check_new_site(state, &frame, &url).map(|()| url));
        let listener = self.clone();
        let cdp = cdp.clone();
        let session = session_id.clone();
        tokio::spawn(async move {
            let Err(refusal) = async { listener.surroundings.admit(&url?).await }.await else {
                let going_on = ContinueRequestParams::new(request);
                return cdp.post(
                    &session,
                    ContinueRequestParams { intercept_response: sees_response, ..going_on },
                );
            };
            let is_main_frame =
                listener.watched.change(|state| state.refuse_navigation(&cdp, &frame, refusal));
            // Aborting keeps the page where it is; a frame gets an error page, so that it ends loading.
            let reason =
                if is_main_frame { ErrorReason::Aborted } else { ErrorReason::BlockedByClient };
            cdp.post(&session, FailRequestParams::new(request, reason));
        });
    }

    /// Outside an isolated browser, a popup's first request is sent before Reins can attach to it.
    pub(super) fn vet_popup(&self, state: &mut State, cdp: &Cdp, info: &Value) {
        let Ok(url) = text(&info["url"]).parse::<Url>() else { return };
        let rules = &self.surroundings;
        if Site::of(&url).is_some()
            && let Err(refusal) = rules
                .check_block_list(&url)
                .and_then(|()| rules.admit_unresolved(&url))
                .and_then(|()| self.check_new_site(state, text(&info["targetId"]), &url))
        {
            state.refuse_navigation(cdp, text(&info["targetId"]), refusal);
        }
    }

    /// A redirect or a form on a known site must not take the model's text past the new-site guard.
    fn check_new_site(&self, state: &State, frame: &str, url: &Url) -> Result<(), ToolError> {
        let is_tab = state.tabs.values().any(|tab| tab.target == frame);
        let carried = state.carried.as_ref().filter(|_| is_tab && !self.is_users_turn(state));
        match carried.zip(Site::of(url)) {
            Some((carried, site))
                if carried.site.as_ref() != Some(&site)
                    && self.surroundings.rules.is_new(&site, self.users_chrome) =>
            {
                Err(ToolError::refused(format!(
                    "The page was stopped from going on to {}: this session has read private content, and that site was neither named nor granted. If the task needs it, open it with browser_navigate, which asks the user.",
                    shorten(url.as_str(), 1000)
                )))
            }
            _ => Ok(()),
        }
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
}
