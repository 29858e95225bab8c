//! The questions that routines ask of a browser tool's result.

use std::time::Duration;

use reins_gate::unfence;
use reins_journal::Outcome;
use reins_page::{
    Announcement, Done, Download, Element, Gap, Mark, Node, Pending, Prompt, Report, Request, Span,
    Standing, State, TroubleKind,
};
use reins_policy::Site;
use reins_tool::{has_words, shorten, words_of};
use url::Url;

use crate::writes::{is_on, path_of, redirected};

/// What the dialog says that a page with unsaved changes opens.
pub const LEAVING: &str = "Leave the page";
/// Only for a check that gives some words of a line, where "saved" is also in "could not be saved".
const REFUSALS: &str =
    "not|t|cannot|never|failed|failure|error|unable|invalid|nothing|nicht|fehler|pas|erreur";

#[derive(Clone, Default)]
pub struct Seen {
    /// Empty for a call that never reached a page, and for one that the first release recorded.
    pub report: Report,
    /// What the page announced, and its text that was read or is new.
    texts: Vec<String>,
    /// The same, with each element's name and row.
    lines: Vec<String>,
}

fn says_no(text: &str) -> bool {
    words_of(text).iter().any(|word| REFUSALS.split('|').any(|refusal| refusal == word))
}

/// Nothing if it is no field.
fn value_of(element: &Element) -> Option<&str> {
    let mut states = element.states.iter();
    let value =
        states.find_map(|it| if let State::Value(value) = it { Some(&**value) } else { None });
    matches!(&*element.role, "textbox" | "combobox" | "spinbutton")
        .then(|| value.unwrap_or_default())
}

pub(crate) fn label_of(field: &Element) -> &str {
    field.name.trim_end_matches([':', '*', ' '])
}

/// Why a call failed, without the advice that is meant for a model.
pub fn cause_of(outcome: &Outcome) -> String {
    let note = outcome.report.as_ref().and_then(|report| report.note());
    note.unwrap_or_else(|| shorten(unfence(&outcome.text).lines().next().unwrap_or_default(), 400))
}

impl From<Report> for Seen {
    fn from(report: Report) -> Self {
        let announced = report.seen.announcements.iter().flat_map(|told| match told {
            Announcement::Message(text)
            | Announcement::Error(text)
            | Announcement::Passing(text) => text.lines().collect(),
            _ => Vec::new(),
        });
        let shown: Vec<String> = (report.seen.shown())
            .filter_map(|node| if let Node::Text(text) = node { Some(text.words()) } else { None })
            .collect();
        let gone = announced.map(String::from).filter(|line| !shown.contains(line));
        let texts = [gone.collect(), shown].concat();
        let elements = report.seen.shown().filter_map(|node| match node {
            Node::Element(element) => Some(Element { number: None, ..element.clone() }.to_string()),
            _ => None,
        });
        let lines = texts.iter().cloned().chain(elements).collect();
        Self { report, texts, lines }
    }
}

impl Seen {
    pub fn of(outcome: &Outcome) -> Self {
        outcome.report.as_deref().cloned().unwrap_or_default().into()
    }

    /// Present if the page is another, or was read.
    pub fn address(&self) -> Option<Url> {
        self.report.seen.page.as_ref()?.address.parse().ok()
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.texts.iter().map(String::as_str)
    }

    /// Where a value may stand: its texts, and then the links that are a label with its value.
    pub fn value_lines(&self) -> Vec<&str> {
        let links = self.report.seen.shown().filter_map(|node| match node {
            Node::Element(Element { role, name, .. }) if role == "link" => Some(name.as_str()),
            _ => None,
        });
        let is_own_line =
            |name: &&str| name.contains(": ") && !self.texts().any(|text| text.contains(name));
        self.texts().chain(links.filter(is_own_line)).collect()
    }

    /// Its texts, with each link that stands alone and each field where they stand.
    pub fn lines_with_controls(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let mut last_text = String::new();
        for node in self.report.seen.shown() {
            match node {
                Node::Text(text) => {
                    last_text = text.words();
                    lines.push(last_text.clone());
                }
                Node::Element(Element { role, name, .. }) if role == "link" => {
                    lines.extend((!last_text.contains(name)).then(|| name.clone()))
                }
                Node::Element(field) if let Some(value) = value_of(field) => {
                    lines.push(format!("{}: {value}", label_of(field)))
                }
                _ => {}
            }
        }
        lines
    }

    /// Each with the start of what it holds, which ends in "…" if there is more.
    pub fn fields(&self) -> impl Iterator<Item = (&Element, &str)> {
        self.report.seen.shown().filter_map(|node| match node {
            Node::Element(field) => Some((field, value_of(field)?)),
            _ => None,
        })
    }

    /// The fields that the call set.
    pub fn fields_typed_in(&self) -> impl Iterator<Item = &Element> {
        let fields = self.report.done.iter().flat_map(|done| match done {
            Done::Typed(field) => std::slice::from_ref(field),
            Done::Filled { fields, .. } => fields,
            _ => &[],
        });
        fields.map(|field| &field.element)
    }

    /// Each line that holds links among other text, with their names.
    pub fn linked_lines(&self) -> Vec<(String, Vec<&str>)> {
        let mut lines: Vec<(String, Vec<&str>)> = Vec::new();
        for node in self.report.seen.shown() {
            match (node, lines.last_mut()) {
                (Node::Text(text), _) => lines.push((text.words(), Vec::new())),
                (Node::Element(Element { role, name, .. }), Some((line, links)))
                    if role == "link" && !name.is_empty() && line.contains(name) =>
                {
                    links.push(name)
                }
                _ => {}
            }
        }
        lines.retain(|(_, links)| !links.is_empty());
        lines
    }

    /// What is drawn on controls, such as a toast that is all one Dismiss button or goes when it is clicked.
    pub fn captions(&self) -> impl Iterator<Item = String> {
        let states = self.report.seen.shown().flat_map(|node| match node {
            Node::Element(element) => element.states.as_slice(),
            _ => &[],
        });
        let clickable = self.report.seen.shown().filter_map(|node| match node {
            Node::Element(Element { role, name, .. }) if role == "clickable" => Some(name.clone()),
            _ => None,
        });
        let drawn = |it: &State| if let State::Text(text) = it { Some(text.words()) } else { None };
        states.filter_map(drawn).chain(clickable)
    }

    /// "Could not be saved" does not show "saved".
    pub fn shows(&self, phrase: &str) -> bool {
        let mut sentences = self.lines.iter().flat_map(|line| line.split(". ").chain([&**line]));
        sentences.any(|text| has_words(text, phrase) && (says_no(phrase) || !says_no(text)))
    }

    /// The page that was shown before has gained lines.
    pub fn has_additions(&self) -> bool {
        self.report.seen.changes.iter().any(|changes| !changes.added.is_empty())
    }

    /// The page that was shown before has gained that control.
    pub fn added(&self, role: &str, name: &str) -> bool {
        let mut added = self.report.seen.changes.iter().flat_map(|changes| &changes.added);
        added.any(|node| matches!(node, Node::Element(it) if it.role == role && it.name == name))
    }

    pub fn is_cut_short(&self) -> bool {
        let seen = &self.report.seen;
        seen.changes.iter().any(|changes| changes.truncated)
            || seen.shown().any(|node| matches!(node, Node::Gap(Gap::More { .. })))
    }

    pub fn has_dialog(&self) -> bool {
        self.report.seen.dialog.is_some()
    }

    pub fn asks_to_stay(&self) -> bool {
        self.report.seen.dialog.as_ref().is_some_and(|dialog| dialog.kind == "beforeunload")
    }

    /// A dialog kept the tab from going to the next page.
    pub fn is_held_by_earlier_page(&self) -> bool {
        self.asks_to_stay() || self.has_dialog() && self.report.trouble.is_some()
    }

    pub fn dialog_message(&self) -> Option<String> {
        let message = self.report.seen.dialog.as_ref()?.message.clone()?;
        Some(if self.asks_to_stay() { LEAVING.into() } else { message })
    }

    fn has_trouble(&self, kind: TroubleKind) -> bool {
        self.report.trouble.as_ref().is_some_and(|trouble| trouble.kind == kind)
    }

    /// The page, or the browser for it, asks the user to sign in.
    pub fn is_signed_out(&self) -> bool {
        let is_asked = |prompt: &Prompt| matches!(prompt, Prompt::SignIn { .. });
        self.has_trouble(TroubleKind::SignIn) || self.report.seen.prompts.iter().any(is_asked)
    }

    /// The call failed, but only after its click or key had reached the page.
    pub fn acted_anyway(&self) -> bool {
        self.has_trouble(TroubleKind::Afterwards)
    }

    /// The target was gone or had changed, and none of the input reached it.
    pub fn target_was_redrawn(&self) -> bool {
        self.has_trouble(TroubleKind::Stale) && self.report.done.is_empty()
    }

    /// How many of a form's fields were set.
    pub fn fields_set(&self) -> Option<usize> {
        self.report.done.iter().find_map(|done| match done {
            Done::Filled { fields, .. } => Some(fields.len()),
            _ => None,
        })
    }

    /// For the field of that place among those that the call set.
    pub fn chose(&self, index: usize) -> bool {
        self.report.done.iter().any(|done| match done {
            Done::Typed(field) => field.chose,
            Done::Filled { fields, .. } => fields.get(index).is_some_and(|field| field.chose),
            _ => false,
        })
    }

    /// The text went into the field, whether or not the call then failed.
    pub fn typed(&self) -> bool {
        self.report.done.iter().any(|done| matches!(done, Done::Typed(_)))
    }

    /// The browser's objection to a form, which it therefore did not send.
    pub fn invalid_field(&self) -> Option<String> {
        self.report.seen.announcements.iter().find_map(|told| match told {
            Announcement::Invalid { field, message } => Some(format!("“{field}”: {message}")),
            _ => None,
        })
    }

    fn failed_requests(&self) -> impl Iterator<Item = &Request> {
        self.report.seen.requests.iter().filter(|request| request.has_failed())
    }

    /// The requests that may have changed something on that site, however they ended.
    pub fn writes<'s>(&'s self, site: &'s Site) -> impl Iterator<Item = &'s Request> {
        let requests = self.report.seen.requests.iter();
        requests.filter(move |request| request.is_write() && is_on(request, site))
    }

    /// Those of a step that only went to another page, without what either page sent for itself.
    pub fn writes_on_the_way<'s>(&'s self, site: &'s Site) -> impl Iterator<Item = &'s Request> {
        let page = self.address().filter(|_| self.is_new_page());
        self.writes(site).filter(move |write| {
            page.as_ref().is_none_or(|page| redirected(write) || page.path() == path_of(write))
        })
    }

    /// A fault of the site's own, in a request that the action caused.
    pub fn failure_on<'s>(&'s self, site: &'s Site) -> Option<&'s Request> {
        let is_fault = |request: &&Request| request.status.is_none_or(|status| status != 404);
        let mut own = self.failed_requests().filter(|it| !it.background && is_on(it, site));
        self.failed_page().or_else(|| own.find(is_fault))
    }

    pub fn retry_after(&self, site: &Site) -> Option<Duration> {
        let turned_away = self.failed_requests().filter(|request| is_on(request, site));
        turned_away.filter_map(|request| request.retry_after).max().map(Duration::from_secs)
    }

    /// The lines of its alerts, toasts and status messages.
    pub fn announced(&self) -> impl Iterator<Item = &str> {
        let texts = self.report.seen.announcements.iter().filter_map(|told| match told {
            Announcement::Message(text) | Announcement::Error(text) => Some(text),
            _ => None,
        });
        texts.flat_map(|text| text.lines())
    }

    /// The site of the first write that the action caused, wherever that went.
    pub fn site_written_to(&self) -> Option<Site> {
        let mut requests = self.report.seen.requests.iter();
        let write = requests.find(|it| it.is_write() && !it.background && !it.has_failed())?;
        Site::of(&write.address.parse().ok()?)
    }

    pub fn errors(&self) -> impl Iterator<Item = &str> {
        let texts = self.report.seen.announcements.iter().filter_map(|told| match told {
            Announcement::Error(text) => Some(text),
            _ => None,
        });
        texts.flat_map(|text| text.lines())
    }

    /// Those of the first two levels.
    pub fn headings(&self) -> impl Iterator<Item = String> {
        let is_level = |span: &Span| matches!(span, Span::Marked { text, marks } if marks.contains(&Mark::Layout) && matches!(text.trim(), "#" | "##"));
        self.report.seen.shown().filter_map(move |node| match node {
            Node::Text(text) if text.0.first().is_some_and(is_level) => Some(text.words()),
            _ => None,
        })
    }

    /// The tab shows another document.
    pub fn is_new_page(&self) -> bool {
        self.report.seen.page.is_some() && !self.report.seen.outline.is_empty()
    }

    /// The site answered that address with another, and not with a request to sign in.
    pub fn was_sent_on_from(&self, address: &str) -> bool {
        let path = |url: Url| url.path().trim_end_matches('/').to_owned();
        let asked = Url::parse(address).ok().map(path);
        let shown = self.address().map(path);
        asked.zip(shown).is_some_and(|(asked, shown)| asked != shown) && !self.asks_password()
    }

    /// Anything at all came of the action.
    pub fn shows_reaction(&self) -> bool {
        let mut seen = self.report.seen.clone();
        seen.pending.retain(|pending| *pending != Pending::Timer);
        seen.requests.retain(|request| !request.background);
        (seen.console, seen.notices) = (Vec::new(), Vec::new());
        seen != Default::default()
    }

    /// The request for the page itself.
    pub fn failed_page(&self) -> Option<&Request> {
        let page = self.address()?;
        let address = format!("{}{}", page.origin().ascii_serialization(), page.path());
        self.failed_requests().find(|request| request.address == address)
    }

    fn awaited<'s>(&'s self, site: &'s Site) -> impl Iterator<Item = &'s Request> {
        self.report.seen.pending.iter().filter_map(move |pending| match pending {
            Pending::Request(request) if is_on(request, site) => Some(request),
            _ => None,
        })
    }

    pub fn awaits_write(&self, site: &Site) -> bool {
        self.awaited(site).any(Request::is_write)
    }

    pub fn awaits_page(&self) -> bool {
        self.report.seen.pending.contains(&Pending::NextPage)
    }

    pub fn awaits_anything(&self, site: &Site) -> bool {
        self.awaits_page() || self.awaited(site).next().is_some()
    }

    /// For the result of a wait.
    pub fn was_found(&self) -> bool {
        self.report.done.contains(&Done::Waited { found: true })
    }

    pub fn followed_by(self, later: Self) -> Self {
        let mut report = self.report;
        report.seen.pending.clear();
        report.seen.extend(later.report.seen);
        report.into()
    }

    /// A line such as "Could not be saved", for "saved".
    pub fn denial_of(&self, phrase: &str) -> Option<&str> {
        self.texts().find(|line| has_words(line, phrase) && says_no(line))
    }

    fn elements(&self) -> impl Iterator<Item = &Element> {
        self.report.seen.shown().filter_map(|node| match node {
            Node::Element(element) => Some(element),
            _ => None,
        })
    }

    /// Whether a click left its target ticked, if it changed that target.
    pub fn tick_of_clicked(&self) -> Option<bool> {
        let Some(Done::Clicked(clicked, click)) = self.report.done.first() else { return None };
        let now = self.elements().find(|element| element.number == clicked.number)?;
        (click.modifiers.is_empty() && !now.has(&State::Mixed)).then(|| now.has(&State::Checked))
    }

    pub fn asks_password(&self) -> bool {
        self.elements().any(|element| element.has(&State::Password))
    }

    pub fn downloads(&self) -> impl DoubleEndedIterator<Item = &Download> {
        self.report.seen.downloads.iter()
    }

    pub fn tabs(&self, standing: Standing) -> impl Iterator<Item = u64> {
        let tabs = self.report.seen.tabs.iter();
        tabs.filter(move |tab| tab.standing == standing).map(|tab| tab.number)
    }

    pub fn new_tabs(&self) -> impl Iterator<Item = u64> {
        self.tabs(Standing::New).chain(self.tabs(Standing::Opened))
    }

    pub fn selected_tab(&self) -> Option<u64> {
        self.tabs(Standing::Selected).next()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_what_is_now_on_the_page_counts_as_shown() {
        let text = |text: &str| json!({ "text": [text] });
        let report = json!({
            "done": [{ "clicked": [{ "role": "button", "name": "Sent", "ref": 1 }, {}] }],
            "seen": { "changes": [{
                "added": [text("Removed:"), text("Order placed"), text("It could not be saved")],
                "removed": [text("Paid")],
            }] },
        });
        let seen = Seen::from(serde_json::from_value::<Report>(report).unwrap());
        assert_eq!(
            ["order placed", "Sent", "saved", "Paid"].map(|phrase| seen.shows(phrase)),
            [true, false, false, false]
        );
    }
}
