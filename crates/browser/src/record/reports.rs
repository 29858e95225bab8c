//! Gives each step what came of it. The user does not wait for a page as a tool call does, so a
//! request goes to the step after which it began, and a page to the step that left the one before.

use std::time::Duration;

use reins_page::{Node, Observation, Pending};

use super::steps::{Entry, Steps};
use crate::{
    TabCall,
    driver::Driver,
    state::{State, Whence},
};

/// What a page says later than this is no answer to the step.
pub(super) const ANSWER_TIME: Duration = Duration::from_secs(5);
/// A page that never rests must not make one step's record grow without end.
const MOST_LOOKS: usize = 12;
const MOST_REQUESTS: usize = 40;

pub(super) struct Look {
    tab: u64,
    /// The serial of the main document.
    page: Option<u64>,
    seen: Observation,
}

impl TabCall {
    pub(super) async fn look_for_recording(&self, pending: Vec<Pending>) -> Option<Look> {
        let serial = || self.with_tab(|tab| tab.main_document().map(|it| it.serial)).ok().flatten();
        let seen = self.with_changes(Ok(pending)).await.ok()?;
        Some(Look { tab: self.tab, page: serial(), seen })
    }
}

/// Whether the tab has sent or said something, or shows another page, since it was last looked at.
pub(super) fn has_news(state: &mut State, number: u64) -> bool {
    let has_arrivals = state.downloads.iter().any(|it| !it.told && !it.is_running())
        || state.tabs.values().any(|tab| tab.untold)
        || !state.notices.is_empty();
    state.usable_tab(number).is_ok_and(|tab| {
        let is_unread = tab.main_document().is_some_and(|main| {
            tab.shown.get(&main.frame) != Some(&main.serial) || tab.shown_url != tab.url()
        });
        has_arrivals
            || tab.traffic.has_news()
            || tab.signals.has_news()
            || is_unread && !tab.load.provisional
    })
}

/// A line that came and went between two looks, such as "Saving…", was never the outcome.
fn merge(earlier: &mut Observation, later: Observation) {
    if !later.outline.is_empty() {
        (earlier.outline, earlier.changes) = Default::default();
    }
    let removed = later.changes.iter().flat_map(|changes| &changes.removed);
    let gone: Vec<String> = removed
        .filter_map(|node| if let Node::Text(text) = node { Some(text.words()) } else { None })
        .collect();
    let stays = |node: &Node| !matches!(node, Node::Text(text) if gone.contains(&text.words()));
    earlier.changes.iter_mut().for_each(|changes| changes.added.retain(stays));
    earlier.pending.clear();
    earlier.extend(later);
    earlier.changes.drain(..earlier.changes.len().saturating_sub(MOST_LOOKS));
    earlier.announcements.truncate(MOST_LOOKS);
}

impl Steps {
    pub(super) fn take_requests(&mut self, driver: &Driver) {
        for tab in driver.state().tabs.values_mut() {
            for (number, request) in tab.traffic.tell_with_numbers() {
                let is_cause =
                    |it: &Entry| it.whence.tab == tab.number && it.whence.requests < number;
                if let Some(Entry { seen, .. }) = self.last_where(is_cause)
                    && seen.requests.len() < MOST_REQUESTS
                {
                    seen.requests.push(request);
                }
            }
        }
    }

    /// Returns the browser's notices, and a tab that has opened. `is_prompt` says that the last
    /// step was taken just now.
    pub(super) fn take_news_of(
        &mut self,
        call: &TabCall,
        is_prompt: bool,
    ) -> (Vec<String>, Option<u64>) {
        let has_written = call.with_tab(|tab| tab.traffic.has_news()).unwrap_or_default();
        self.take_requests(&call.driver);
        let Observation { announcements, tabs, downloads, notices, used_socket, .. } =
            call.take_news();
        let opened = tabs.last().map(|tab| tab.number);
        if let Some(Entry { seen, .. }) = self.last_where(|it| it.whence.tab == call.tab) {
            seen.announcements
                .extend(announcements.into_iter().filter(|_| is_prompt || has_written));
            seen.extend(Observation { tabs, downloads, used_socket, ..Observation::default() });
        }
        // It becomes the step that switches tabs, if the user acts there.
        if let Some(Ok(tab)) =
            opened.map(|number| call.driver.state().tab(number).map(|it| it.whence(&it.target)))
        {
            self.entries.push(Entry::new(&Whence { requests: 0, page: None, ..tab }, None));
        }
        (notices, opened)
    }

    pub(super) fn take_look(&mut self, Look { tab, page, seen }: Look) {
        let is_new_page = !seen.outline.is_empty();
        if let Some(adrift) = self.adrift.as_mut() {
            return merge(&mut adrift.landing, seen);
        }
        let is_cause =
            |it: &Entry| it.whence.tab == tab && !(is_new_page && it.whence.page == page);
        if let Some(entry) = self.last_where(is_cause) {
            merge(&mut entry.seen, seen);
        }
    }
}
