//! Makes steps of what the pages and the browser say that the user did.

use std::path::Path;

use chromiumoxide::cdp::browser_protocol::dom::GetFileInfoParams;
use reins_page::{Act, Dialog, Node, Observation, has_words};
use reins_policy::Consequence;
use reins_protocol::RecordingState;
use serde_json::Value;

use super::{AFTER_RELEASE, BETWEEN_KEYS, Recorded, Recorder};
use crate::{
    TabCall,
    document::Document,
    page::{Budget, Described, Element, Read, object},
    record::{reports::ANSWER_TIME, steps::Entry},
    state::{Gesture, Heard, Journey, Message, Whence},
};

const CONFIRMING: &str = "Enter a password to confirm";
const SECRET_WORDS: &str =
    "password|passphrase|passcode|pin|otp|one time|verification code|security code|authenticator";

impl Recorder {
    pub(super) async fn hear(&mut self, heard: Heard) {
        match heard {
            Heard::Command(command) | Heard::Message(_, Message::Command(command)) => {
                self.obey(command).await
            }
            Heard::Message(_, Message::Secret(secret)) => {
                self.news.push_back(Recorded::Secret(secret))
            }
            _ if self.is_over => {}
            Heard::Message(whence, Message::SignIn { field, asks_who }) => {
                self.hear_sign_in(whence, field, asks_who)
            }
            Heard::Answered { whence, dialog, text, .. } if self.asks_secret(&dialog) => {
                self.news.push_back(Recorded::Secret(text));
                if self.steps.adrift.is_none() {
                    self.mark(&whence, "Enter a password or a code in a dialog".into());
                }
            }
            _ if self.state == RecordingState::Paused => {}
            Heard::Message(_, Message::Notice(text)) => self.notice(text),
            Heard::Message(_, Message::Scripted) => {}
            Heard::Message(whence, Message::Gesture(gesture)) => {
                self.hear_gesture(whence, gesture).await
            }
            Heard::Answered { whence, dialog, accept, text } => {
                self.hear_answer(whence, dialog, accept, text)
            }
            Heard::Travelled(whence, journey) => self.hear_journey(whence, journey).await,
            Heard::Chooser(whence, chooser) => {
                let call = self.call(whence.tab);
                if let Some(document) = whence.document
                    && let Ok(input) = call.handle(&document, chooser.input).await
                {
                    let _ = call
                        .ask_with::<Value>(&document, "watchChooser", vec![object(input)])
                        .await;
                }
            }
        }
    }

    fn elements(&self, whence: &Whence, described: Vec<Value>) -> Vec<Element> {
        let call = self.call(whence.tab);
        let element = |described| {
            let described: Described = serde_json::from_value(described).ok()?;
            let (document, site) = whence.document.clone().zip(whence.site.clone())?;
            Some(described.element(&mut call.names(), document, site, whence.frame.clone()))
        };
        described.into_iter().filter_map(element).collect()
    }

    fn begin(&mut self, entry: Entry) -> usize {
        self.take_news();
        self.latest.0 = entry.whence.tab;
        self.unsettled = Some((entry.whence.clone(), AFTER_RELEASE));
        self.steps.add(entry)
    }

    fn mark(&mut self, whence: &Whence, what: String) {
        let act = Some(Act::Other { what });
        if self.steps.last_step().is_none_or(|last| last.act != act) {
            self.begin(Entry::new(whence, act));
        }
    }

    fn hear_sign_in(&mut self, whence: Whence, field: Option<Value>, asks_who: bool) {
        let is_grave = (self.elements(&whence, field.into_iter().collect()).pop())
            .and_then(|field| field.consequence_of_enter())
            .is_some_and(|it| matches!(it, Consequence::Deletes | Consequence::Pays));
        if self.state == RecordingState::Paused {
            self.steps.drift(&whence, None);
            self.steps.sign_in.next = Some(self.steps.entries.len());
        } else if is_grave || !self.steps.is_signing_in() {
            self.take_news();
            let is_marked = self
                .steps
                .last_step()
                .is_some_and(|last| last.act == Some(Act::Other { what: CONFIRMING.into() }));
            if is_grave || is_marked || !self.steps.begin_signing_in(&whence, asks_who) {
                return self.mark(&whence, CONFIRMING.into());
            }
            self.notice("Signing in is left out of the recording.");
        }
        let driver = &self.first.driver;
        if let Some((profile, site)) = driver.kind.profile().zip(whence.site.as_ref()) {
            driver.surroundings.pool.note_sign_in(profile, site);
        }
        self.latest.0 = whence.tab;
    }

    async fn hear_gesture(&mut self, whence: Whence, gesture: Gesture) {
        let Gesture { id, mut act, targets, is_sure, is_over } = gesture;
        let driver = self.first.driver.clone();
        let Some(document) = whence.document.clone() else { return };
        if whence.site.as_ref().is_none_or(|site| driver.is_closed_to_reins(site)) {
            let whence = Whence { site: None, ..whence };
            return self.mark(&whence, "Work on a site that Reins may not use".into());
        }
        let call = self.call(whence.tab);
        let elements = targets.map(|targets| self.elements(&whence, targets));
        let is_this = |entry: &Entry| {
            entry.gesture == Some(id)
                && entry.whence.document.as_ref().is_some_and(|own| own.serial == document.serial)
        };
        let known = self.steps.entries.iter().rposition(is_this);
        let index = match known.filter(|at| !self.steps.entries[*at].is_removed) {
            Some(index) => index,
            // What is typed after its step was removed makes the step again.
            None if elements.is_none() && !matches!(act, Some(Act::Edit { .. })) => return,
            None => {
                if let Some(first) = elements.iter().flatten().next() {
                    self.steps.note_unread_page(&whence, &first.mention());
                }
                call.post(&document, "begin");
                let targets = known.map(|at| self.steps.entries[at].targets.clone());
                let entry = Entry::new(&whence, None);
                self.begin(Entry {
                    gesture: Some(id),
                    targets: targets.unwrap_or_default(),
                    ..entry
                })
            }
        };
        match &mut act {
            Some(Act::Upload { files }) => self.find_files(&call, &document, files).await,
            Some(Act::Keep { .. } | Act::Collect { .. }) => self.state = RecordingState::Recording,
            _ => {}
        }
        let read = match &act {
            Some(Act::Keep { value }) => read_round(&call, value).await,
            _ => None,
        };
        let entry = self.steps.get_mut(index);
        entry.seen.extend(read.unwrap_or_default());
        if let Some(elements) = elements {
            entry.mention = elements.first().map(Element::mention);
            entry.consequence = elements.last().and_then(Element::consequence);
            entry.on_enter = elements.last().and_then(Element::consequence_of_enter);
            entry.targets = elements.into_iter().map(|element| element.target).collect();
        }
        (entry.act, entry.is_sure) = (act, is_sure);
        self.unsettled =
            Some((entry.whence.clone(), if is_over { AFTER_RELEASE } else { BETWEEN_KEYS }));
    }

    /// Puts its path in the workspace in place of each file's name.
    async fn find_files(&mut self, call: &TabCall, document: &Document, files: &mut [String]) {
        let workspace = call.driver.surroundings.workspace.clone();
        for (index, name) in files.iter_mut().enumerate() {
            let real = async {
                let file = call.ask_for_node(document, "chosenFile", index).await.ok()??;
                let info = call.send(&document.session, GetFileInfoParams::new(file)).await.ok()?;
                workspace.shown(Path::new(info["path"].as_str()?))
            };
            *name = real.await.unwrap_or(name.clone());
            if workspace.shareable_file(name).is_err() {
                self.notice(format!(
                    "A run uploads only from the workspace, and “{name}” is not there."
                ));
            }
        }
    }

    fn asks_secret(&self, dialog: &Dialog) -> bool {
        let says = |words: &str| has_words(dialog.message.as_deref().unwrap_or_default(), words);
        let asks =
            SECRET_WORDS.split('|').any(says) || says("code") && self.steps.may_be_asked_for_code();
        asks && dialog.kind == "prompt"
    }

    fn hear_answer(&mut self, whence: Whence, dialog: Dialog, accept: bool, text: String) {
        let says = dialog.message.clone().unwrap_or_default();
        let text = Some(text).filter(|_| accept && dialog.kind == "prompt");
        if self.steps.adrift.is_some() {
            return;
        }
        let consequence = Consequence::asked_by(&says).filter(|_| accept && dialog.kind != "alert");
        // The page that is left objects before the step that leaves it is known.
        if dialog.kind == "beforeunload"
            && self.unsettled.is_none()
            && self.latest.1.elapsed() > ANSWER_TIME
        {
            return;
        }
        self.steps
            .last_where(|it| it.whence.tab == whence.tab)
            .into_iter()
            .for_each(|cause| cause.seen.dialog = Some(dialog.clone()));
        self.begin(Entry {
            consequence,
            ..Entry::new(&whence, Some(Act::Answer { accept, says, text }))
        });
    }

    async fn hear_journey(&mut self, whence: Whence, journey: Journey) {
        let act = self.history.act_for(&self.call(whence.tab), journey).await;
        // An address that the user gives leads there from anywhere, whatever came before.
        if matches!(act, Some((Act::Open { .. }, _))) {
            (self.steps.adrift, self.steps.sign_in.provider) = (None, None);
        }
        if let Some((act, site)) = act.filter(|_| self.steps.adrift.is_none()) {
            self.steps.sign_in.provider = None;
            self.begin(Entry::new(
                &Whence { site: Some(site), document: None, ..whence },
                Some(act),
            ));
        }
    }
}

/// The page as a run will read it, to find the value by its label.
async fn read_round(call: &TabCall, value: &str) -> Option<Observation> {
    let main = call.main_document().await.ok()?;
    let read = Read { budget: Budget::LARGEST, ..Read::default() };
    let whole = call.read_page(&main, read).await.ok()?;
    let shows = |node: &Node| matches!(node, Node::Text(text) if text.words().contains(value));
    if whole.shown().any(shows) {
        return Some(whole);
    }
    let query = Some(reins_page::shorten(value, 200));
    call.read_page(&main, Read { query, ..Read::default() }).await.ok()
}
