//! Frames, their documents, their navigations and their dialogs.

use std::{
    net::SocketAddr,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use chromiumoxide::cdp::js_protocol::runtime::EvaluateParams;
use reins_policy::Site;
use serde_json::Value;
use tokio::time::Instant;

use super::{
    Listener, Load, Tab,
    tab::{Chooser, Dialog},
    text,
};
use crate::{
    connect::{Cdp, Event},
    document::{Document, WORLD},
    locked,
};

const PAGE_SCRIPT: &str = include_str!(concat!(env!("OUT_DIR"), "/page.js"));
/// The one part that runs in the page's own world, whose calls to the browser it must see.
pub(super) const HOOKS: &str =
    concat!("(() => {", include_str!(concat!(env!("OUT_DIR"), "/hooks.js")), "})()");

/// A dialog that opens this soon after another has closed may be one of an endless run.
const REPEAT_TIME: std::time::Duration = std::time::Duration::from_secs(1);

impl Listener {
    pub(super) fn page_script(&self) -> String {
        [PAGE_SCRIPT, if self.visible { ";reins.holdUntilTold()" } else { "" }].concat()
    }

    pub(super) fn frame_event(
        &self,
        tab: &mut Tab,
        cdp: &Cdp,
        name: &str,
        event @ Event { session_id: session, params, .. }: &Event,
    ) {
        let frame = text(&params["frameId"]);
        let is_main = frame == tab.target;
        let now = Some(Instant::now());
        match name {
            "executionContextCreated" => {
                self.context_created(tab, cdp, session, &params["context"])
            }
            "executionContextDestroyed" => self.drop_documents(tab, |document| {
                document.unique_context == params["executionContextUniqueId"]
            }),
            "executionContextsCleared" => {
                self.drop_documents(tab, |document| document.session == *session)
            }
            "frameAttached" => {
                tab.frames.entry(frame.into()).or_default().parent =
                    Some(text(&params["parentFrameId"]).into())
            }
            "frameDetached" if params["reason"] != "swap" => {
                self.drop_documents(tab, |document| document.frame == frame);
                tab.frames.remove(frame);
                tab.shown.remove(frame);
            }
            "frameNavigated" => navigated(tab, params),
            "navigatedWithinDocument" => {
                tab.frames.entry(frame.into()).or_default().url = text(&params["url"]).into();
                if is_main {
                    tab.load = Load { requested: None, count: tab.load.count + 1, ..tab.load };
                }
            }
            "frameRequestedNavigation" if is_main && params["disposition"] == "currentTab" => {
                tab.load.requested = now
            }
            "frameRequestedNavigation"
                if matches!(text(&params["disposition"]), "newTab" | "newWindow") =>
            {
                tab.windows_asked += 1
            }
            "windowOpen" => tab.windows_asked += 1,
            "frameStartedNavigating"
                if is_main
                    && !text(&params["navigationType"]).to_lowercase().contains("samedocument") =>
            {
                tab.load = Load { requested: None, provisional: true, started: now, ..tab.load };
                tab.signals.needs_sign_in = false;
            }
            "frameStoppedLoading" if is_main => {
                tab.load = Load {
                    provisional: false,
                    parsed: tab.load.parsed.or(now),
                    complete: tab.load.complete.or(now),
                    ..tab.load
                };
            }
            "downloadWillBegin" if is_main => {
                tab.load = Load { requested: None, provisional: false, ..tab.load }
            }
            "domContentEventFired" if *session == tab.session => tab.load.parsed = now,
            "loadEventFired" if *session == tab.session => tab.load.complete = now,
            "javascriptDialogOpening" => {
                let [kind, message, default] = ["type", "message", "defaultPrompt"]
                    .map(|field| text(&params[field]).to_owned());
                let frame = params["frameId"].as_str().unwrap_or(&tab.target).into();
                let is_repeat =
                    tab.dialog_closed.is_some_and(|closed| closed.elapsed() < REPEAT_TIME);
                let opened = Instant::now();
                tab.dialog = Some(Dialog { kind, message, default, frame, opened, is_repeat });
            }
            "javascriptDialogClosed" => {
                tab.dialog_closed = Some(Instant::now());
                let stays = tab.dialog.take().is_some_and(|dialog| dialog.kind == "beforeunload")
                    && params["result"] != true;
                if stays {
                    tab.load = Load { requested: None, provisional: false, ..tab.load };
                }
            }
            "fileChooserOpened" => tab.chooser = Chooser::of(event),
            _ => {}
        }
    }

    pub(super) fn check_connection(&self, tab: &mut Tab, name: &str, params: &Value) {
        let response = &params["response"];
        if name == "responseReceived"
            && params["type"] == "Document"
            && let Ok(url) = text(&response["url"]).parse()
            && let Ok(address) = text(&response["remoteIPAddress"]).trim_matches(['[', ']']).parse()
            && let Some(port) =
                response["remotePort"].as_u64().and_then(|port| port.try_into().ok())
            && let Err(refusal) =
                self.surroundings.admit_connection(&url, SocketAddr::new(address, port))
        {
            tab.frames.entry(text(&params["frameId"]).into()).or_default().refused =
                Some((Site::of(&url), refusal));
        }
    }

    pub(super) fn drop_documents(&self, tab: &mut Tab, gone: impl Fn(&Document) -> bool) {
        for document in tab
            .frames
            .values_mut()
            .filter_map(|frame| frame.document.take_if(|document| gone(document)))
        {
            locked(&self.surroundings.names).forget(&document);
        }
    }

    fn context_created(&self, tab: &mut Tab, cdp: &Cdp, session: &str, context: &Value) {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let Some(id) = context["auxData"]["frameId"].as_str() else { return };
        let unique_context = text(&context["uniqueId"]).to_owned();
        if context["auxData"]["isDefault"] == true {
            let frame = tab.frames.entry(id.into()).or_default();
            (frame.origin, frame.page_context) =
                (text(&context["origin"]).into(), Some(unique_context));
            frame.page_session = session.into();
        } else if context["name"] == WORLD {
            self.drop_documents(tab, |document| document.frame == id);
            let frame = tab.frames.entry(id.into()).or_default();
            if std::mem::take(&mut frame.lacks_script) {
                cdp.post(
                    session,
                    EvaluateParams {
                        unique_context_id: Some(unique_context.clone()),
                        ..EvaluateParams::new(self.page_script())
                    },
                );
            }
            frame.document = Some(Arc::new(Document {
                serial: SERIAL.fetch_add(1, Ordering::Relaxed),
                tab: tab.number,
                frame: id.into(),
                session: session.into(),
                context: context["id"].as_i64().unwrap_or_default(),
                unique_context,
                adopted: Default::default(),
            }));
        }
    }
}

fn navigated(tab: &mut Tab, params: &Value) {
    let info = &params["frame"];
    let frame = tab.frames.entry(text(&info["id"]).into()).or_default();
    frame.unreachable = info["unreachableUrl"].is_string();
    frame.url = info["unreachableUrl"]
        .as_str()
        .map_or_else(|| [text(&info["url"]), text(&info["urlFragment"])].concat(), Into::into);
    frame.parent = info["parentId"].as_str().map(Into::into).or(frame.parent.take());
    let site = frame.url.parse().ok().as_ref().and_then(Site::of);
    frame.refused.take_if(|(refused, _)| *refused != site);
    if info["id"] != tab.target {
        return;
    }
    let now = Some(Instant::now());
    let restored = now.filter(|_| params["type"] == "BackForwardCacheRestore");
    tab.load = Load {
        started: tab.load.started,
        committed: now,
        parsed: restored,
        complete: restored,
        count: tab.load.count + 1,
        ..Load::default()
    };
    tab.posted = tab.traffic.was_posted(text(&info["loaderId"]));
    tab.traffic.leave_page(text(&info["loaderId"]));
    tab.console.leave_page();
    (tab.signals.prints, tab.signals.refused) = (false, None);
    tab.crashed = false;
    let main = tab.target.clone();
    tab.frames.retain(|id, frame| *id == main || frame.document.is_some());
}
