use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use chromiumoxide::cdp::browser_protocol::target::DetachFromTargetParams;
use reins_policy::Site;
use reins_tool::{ToolError, shorten};
use serde_json::Value;
use tokio::time::Instant;
use url::Url;

use super::{
    console::{Console, without_queries},
    signals::Signals,
    traffic::Traffic,
};
use crate::{
    connect::{Cdp, Event},
    document::Document,
};

#[derive(Default)]
pub(crate) struct Tab {
    pub number: u64,
    /// Also the id of its main frame.
    pub target: String,
    /// Empty until it is attached.
    pub session: String,
    /// The sessions of its frames in other processes.
    pub frame_sessions: HashSet<String>,
    pub title: String,
    /// A page opened it, and no result has said so yet.
    pub untold: bool,
    /// It is the user's own, so Reins never closes it.
    pub borrowed: bool,
    /// Its frames were last told to lock or to show the badge.
    pub held: bool,
    pub intercepts_chooser: bool,
    /// The main document in which the model last ran a script.
    pub scripted: Option<u64>,
    pub frames: HashMap<String, Frame>,
    pub load: Load,
    /// Its page is the answer to a form, which a reload would send again.
    pub posted: bool,
    pub dialog: Option<Dialog>,
    pub dialog_closed: Option<Instant>,
    pub crashed: bool,
    /// Its last call got no answer.
    pub unresponsive: bool,
    pub traffic: Traffic,
    pub console: Console,
    pub signals: Signals,
    /// Why its last navigation was stopped, until a result has said so.
    pub refusal: Option<ToolError>,
    /// How many windows its pages have asked to open.
    pub windows_asked: usize,
    pub chooser: Option<Chooser>,
    /// In a recording, a navigation that no page asked for, until it commits.
    pub journey: Option<Journey>,
    /// A script has asked to reload it or to go through its history.
    pub is_scripted_away: bool,
    /// What a drag that the page began is carrying.
    pub drag: Option<Value>,
    /// The document of each frame that the caller has been shown.
    pub shown: HashMap<String, u64>,
    /// Its address when the caller was last shown it.
    pub shown_url: String,
    pub last_screenshot: Option<crate::viewport::Shot>,
}

#[derive(Default)]
pub(crate) struct Frame {
    pub parent: Option<String>,
    pub url: String,
    /// Of the page's own world, which is inherited for `about:blank` and the like.
    pub origin: String,
    pub page_context: Option<String>,
    pub page_session: String,
    /// Our world is being made in a document that loaded without the script.
    pub lacks_script: bool,
    pub document: Option<Arc<Document>>,
    /// It shows the browser's error page.
    pub unreachable: bool,
    /// The host that its document came from, if the connection turned out to be a refused one.
    pub refused: Option<(Option<Site>, ToolError)>,
}

/// The main frame's latest navigation.
#[derive(Default, Clone, Copy)]
pub(crate) struct Load {
    /// The page asked for one, which the browser has not begun.
    pub requested: Option<Instant>,
    /// One has begun and not committed. Until it does, Chrome holds back messages to the page.
    pub provisional: bool,
    pub started: Option<Instant>,
    pub committed: Option<Instant>,
    pub parsed: Option<Instant>,
    pub complete: Option<Instant>,
    /// Counts commits and changes of address within a document.
    pub count: u64,
}

#[derive(Clone)]
pub(crate) struct Dialog {
    pub kind: String,
    pub message: String,
    pub default: String,
    pub frame: String,
    /// Tells it from a later dialog with the same words.
    pub opened: Instant,
    /// It came straight after another.
    pub is_repeat: bool,
}

pub(crate) struct Journey {
    /// The browser's name for it, such as `reload`.
    pub kind: String,
    pub address: String,
    /// How many requests the tab had made before it.
    pub requests: u64,
}

#[derive(Clone)]
pub(crate) struct Chooser {
    pub session: String,
    pub frame: String,
    pub input: i64,
    pub multiple: bool,
}

impl Tab {
    pub fn new(number: u64, target: &str) -> Self {
        Self { number, target: target.into(), ..Self::default() }
    }

    pub fn has_session(&self, session: &str) -> bool {
        !session.is_empty() && (self.session == session || self.frame_sessions.contains(session))
    }

    pub fn detach(&self, cdp: &Cdp) {
        cdp.post("", DetachFromTargetParams { session_id: Some(self.session.clone().into()) });
    }

    pub fn url(&self) -> &str {
        self.frames.get(&self.target).map_or("", |frame| &frame.url)
    }

    /// Without its query. Nothing for the page itself.
    pub fn frame_address(&self, frame: &str) -> Option<String> {
        let frame = self.frames.get(frame).filter(|_| frame != self.target)?;
        Some(shorten(&without_queries(&frame.url), 200))
    }

    /// Tells of a stopped navigation that no action was waiting for.
    pub fn take_refusal_notice(&mut self) -> Option<String> {
        self.refusal.take().map(|refusal| format!("The page tried to go elsewhere. {refusal}"))
    }

    /// Its response was not seen, since a script made it or the tab was attached too late.
    /// The answer to a form is left out, since it could only be had by sending the form again.
    pub fn may_show_pdf(&self) -> bool {
        !self.posted && !self.borrowed && (self.untold || self.url().starts_with("blob:"))
    }

    pub fn asks_to_stay(&self) -> bool {
        self.dialog.as_ref().is_some_and(|dialog| dialog.kind == "beforeunload")
    }

    pub fn document(&self, frame: &str) -> Option<Arc<Document>> {
        self.frames.get(frame)?.document.clone()
    }

    pub fn main_document(&self) -> Option<Arc<Document>> {
        self.document(&self.target)
    }

    pub fn holds(&self, document: &Document) -> bool {
        self.document(&document.frame).is_some_and(|held| held.serial == document.serial)
    }

    /// The main document first.
    pub fn documents(&self) -> Vec<Arc<Document>> {
        let mut documents: Vec<_> =
            self.frames.values().filter_map(|frame| frame.document.clone()).collect();
        documents.sort_by_key(|document| (document.frame != self.target, document.serial));
        documents
    }

    /// The frame, then each one round it.
    pub fn lineage<'a>(&'a self, frame: &str) -> impl Iterator<Item = &'a Frame> + use<'a> {
        std::iter::successors(self.frames.get(frame), |frame| {
            self.frames.get(frame.parent.as_ref()?)
        })
        .take(self.frames.len())
    }

    /// Whose content a frame shows. One with no address of its own belongs to whoever made it.
    pub fn site(&self, frame: &str) -> Option<Site> {
        self.lineage(frame).find_map(Frame::site)
    }
}

impl Frame {
    pub fn site(&self) -> Option<Site> {
        [&self.url, &self.origin]
            .into_iter()
            .find_map(|address| Site::of(&Url::parse(address).ok()?))
    }
}

impl Chooser {
    pub fn of(Event { session_id, params, .. }: &Event) -> Option<Self> {
        Some(Self {
            session: session_id.clone(),
            frame: params["frameId"].as_str()?.into(),
            input: params["backendNodeId"].as_i64()?,
            multiple: params["mode"] == "selectMultiple",
        })
    }
}

impl Dialog {
    pub fn tell(&self) -> reins_page::Dialog {
        let message = match self.kind.as_str() {
            "beforeunload" => "Leave the page? It has unsaved changes.",
            _ => &self.message,
        };
        reins_page::Dialog {
            kind: self.kind.clone(),
            message: Some(shorten(message, 1000)),
            default: shorten(&self.default, 200),
        }
    }
}
