//! What the user does in a recorded tab, as its pages and the browser tell it.
//!
//! Each is noted with how the tab stood just then, since the page may be gone when it is taken up.

use std::sync::Arc;

use reins_page::{Act, Dialog};
use reins_policy::Site;
use reins_protocol::RecordingCommand;
use serde::Deserialize;
use serde_json::Value;

use super::{Journey, State, Tab, tab::Chooser, text};
use crate::{connect::Event, document::Document};

/// The function in our world through which a frame's script sends its [`Message`]s.
pub(super) const BINDING: &str = "reinsRecord";

/// `page/src/record/gestures.ts` defines and documents these two.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Message {
    Gesture(Gesture),
    SignIn { field: Option<Value>, asks_who: bool },
    Secret(String),
    Command(RecordingCommand),
    Notice(String),
    Scripted,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Gesture {
    pub id: u64,
    pub act: Option<Act>,
    pub targets: Option<Vec<Value>>,
    pub is_sure: bool,
    pub is_over: bool,
}

#[derive(Clone)]
pub(crate) struct Whence {
    pub tab: u64,
    pub document: Option<Arc<Document>>,
    /// The serial of the tab's main document.
    pub page: Option<u64>,
    pub address: String,
    pub site: Option<Site>,
    /// Absent in the page itself.
    pub frame: Option<String>,
    /// How many requests the tab had made.
    pub requests: u64,
}

pub(crate) enum Heard {
    Message(Whence, Message),
    Answered { whence: Whence, dialog: Dialog, accept: bool, text: String },
    Travelled(Whence, Journey),
    Chooser(Whence, Chooser),
    Command(RecordingCommand),
}

impl Tab {
    pub fn whence(&self, frame: &str) -> Whence {
        Whence {
            tab: self.number,
            document: self.document(frame),
            page: self.main_document().map(|document| document.serial),
            address: self.url().into(),
            site: self.site(frame).filter(|_| self.lineage(frame).all(|it| it.refused.is_none())),
            frame: self.frame_address(frame),
            requests: self.traffic.count,
        }
    }

    fn hear_message(&mut self, Event { session_id, params, .. }: &Event) -> Option<Heard> {
        let document = self.documents().into_iter().find(|document| {
            document.session == *session_id && params["executionContextId"] == document.context
        })?;
        match serde_json::from_str(text(&params["payload"])).ok()? {
            // It may come before the browser has begun the navigation, or after.
            Message::Scripted => {
                self.is_scripted_away = self.journey.take().is_none();
                None
            }
            message => {
                self.traffic.acting |= matches!(message, Message::Gesture(_));
                Some(Heard::Message(self.whence(&document.frame), message))
            }
        }
    }

    fn hear_of_user(&mut self, name: &str, event: &Event) -> Option<Heard> {
        let params = &event.params;
        let frame = params["frameId"].as_str().or(params["frame"]["id"].as_str());
        let frame = frame.unwrap_or(&self.target).to_owned();
        match name {
            "bindingCalled" if params["name"] == BINDING => self.hear_message(event),
            "javascriptDialogClosed" => {
                let dialog = self.dialog.as_ref()?;
                self.traffic.acting = true;
                Some(Heard::Answered {
                    whence: self.whence(&dialog.frame),
                    dialog: dialog.tell(),
                    accept: params["result"] == true,
                    text: text(&params["userInput"]).into(),
                })
            }
            "fileChooserOpened" => Some(Heard::Chooser(self.whence(&frame), Chooser::of(event)?)),
            _ if frame != self.target => None,
            "frameRequestedNavigation" => {
                self.journey = None;
                None
            }
            "frameStartedNavigating" => {
                let is_users = !std::mem::take(&mut self.is_scripted_away)
                    && self.load.requested.is_none()
                    && self.url().starts_with("http");
                self.journey = is_users.then(|| Journey {
                    kind: text(&params["navigationType"]).into(),
                    address: text(&params["url"]).into(),
                    requests: self.traffic.count,
                });
                self.traffic.acting |= is_users;
                None
            }
            "frameNavigated" | "navigatedWithinDocument" => {
                self.is_scripted_away = false;
                let journey = self.journey.take()?;
                let requests = journey.requests;
                Some(Heard::Travelled(Whence { requests, ..self.whence(&frame) }, journey))
            }
            _ => None,
        }
    }
}

impl State {
    /// Before the event changes the tab.
    pub(super) fn tell_recorder(&mut self, tab: u64, name: &str, event: &Event) -> Option<()> {
        let recorder = self.recorder.as_ref()?;
        recorder.send(self.tabs.get_mut(&tab)?.hear_of_user(name, event)?).ok()
    }
}
