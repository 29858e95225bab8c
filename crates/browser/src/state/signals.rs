//! What a tab's pages announce, and what they have the browser ask of a person.
//!
//! These are sent as they happen, since a toast, or its whole page, may be gone by the next call.

use std::collections::VecDeque;

use reins_page::{Announcement, Observation, Permission, Prompt};
use reins_policy::Site;
use serde::Deserialize;

/// The function in our world through which a frame's script sends them.
pub(super) const BINDING: &str = "reinsTell";
const KEPT: usize = 12;

#[derive(PartialEq, Deserialize)]
#[serde(untagged)]
pub(super) enum Signal {
    Announcement(Announcement),
    Prompt(Prompt),
}

#[derive(Default)]
pub(crate) struct Signals {
    untold: VecDeque<(Site, Signal)>,
    /// The page itself, and not a frame in it, has asked to be printed.
    pub prints: bool,
    /// The latest permission that this page or a frame in it was refused, and who asked.
    pub refused: Option<(Site, Permission)>,
    /// The server answered the latest navigation by asking for a name and a password.
    pub needs_sign_in: bool,
}

impl Signals {
    pub(super) fn add(&mut self, site: Site, signal: Signal) {
        let new = (site, signal);
        self.untold.retain(|earlier| *earlier != new);
        if self.untold.len() == KEPT {
            self.untold.pop_front();
        }
        self.untold.push_back(new);
    }

    pub fn has_news(&self) -> bool {
        !self.untold.is_empty()
    }

    /// A page's words are told only if its site may be shown.
    pub fn tell(&mut self, seen: &mut Observation, may_show: impl Fn(&Site) -> bool) {
        for (site, signal) in self.untold.drain(..) {
            match signal {
                Signal::Announcement(told) if may_show(&site) => seen.announcements.push(told),
                Signal::Announcement(_) => {}
                Signal::Prompt(prompt) => seen.prompts.push(prompt),
            }
        }
    }
}
