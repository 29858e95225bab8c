//! Which of the requests round a recorded step are its own writes.

use reins_page::Request;
use reins_policy::Site;
use reins_routine::{
    seen::Seen,
    writes::{Write, path_of, redirected},
};

use crate::{Drafting, Taken};

impl Taken {
    pub(crate) fn site(&self) -> Option<Site> {
        self.step.other_written_site().or_else(|| self.step.site.parse().ok())
    }

    /// The writes that the site took, up to the next step.
    pub(crate) fn writes(&self) -> Vec<Request> {
        let Some(site) = self.site() else { return Vec::new() };
        let taken = |seen: &Seen| -> Vec<Request> {
            seen.writes(&site).filter(|write| !write.has_failed()).cloned().collect()
        };
        self.all_seen().flat_map(taken).collect()
    }

    pub(crate) fn own_writes(&self) -> Vec<Request> {
        let writes = match self.site().filter(|_| self.only_travels()) {
            Some(site) => self.result.writes_on_the_way(&site).cloned().collect(),
            None => self.writes(),
        };
        writes.into_iter().filter(|write| !write.background && !write.has_failed()).collect()
    }
}

impl Drafting {
    /// A submit that sent nothing to its own site may have sent it to a service on another.
    pub(crate) fn find_written_sites(&mut self) {
        let last_change = self.last_change();
        for (index, taken) in self.taken.iter_mut().enumerate() {
            let is_submit = Some(index) == last_change || taken.step.consequence().is_some();
            if is_submit && !taken.result.is_new_page() && taken.writes().is_empty() {
                let api = taken.result.site_written_to();
                taken.step.expect.writes_to = api.map(|site| site.to_string()).unwrap_or_default();
            }
        }
    }

    /// Whether the page also made it by itself or at other steps, as it does an autosave.
    pub(crate) fn is_habit(&self, write: &Request, index: usize) -> bool {
        let others = self.taken.iter().enumerate().flat_map(|(at, other)| {
            let is_incidental = at != index
                && (other.step.act.only_types()
                    || !other.step.act.may_change_site()
                    || other.is_link());
            other.writes().into_iter().filter(move |it| it.background || is_incidental)
        });
        others.into_iter().any(|other| other.address == write.address)
    }

    /// The parts of addresses that the user's values led to, up to that step.
    fn chosen_segments(&self, index: usize) -> Vec<String> {
        let segments = |seen: &Seen| {
            Some(seen.address()?.path().split('/').map(String::from).collect::<Vec<_>>())
        };
        let mut page = Vec::new();
        let mut chosen = Vec::new();
        for taken in &self.taken[..index] {
            let Some(next) = taken.all_seen().filter_map(segments).next_back() else { continue };
            if self.varies(taken) || taken.step.each.is_some() {
                let same = next.iter().zip(&page).take_while(|(new, old)| new == old).count();
                chosen.extend(next[same..].iter().filter(|it| !it.contains('.')).cloned());
            }
            page = next;
        }
        chosen
    }

    pub(crate) fn writes_of(&self, index: usize) -> Vec<Write> {
        let taken = &self.taken[index];
        let is_habit = |write: &Request| self.is_habit(write, index);
        let mut own = taken.own_writes();
        if own.iter().any(|write| !is_habit(write)) {
            own.retain(|write| !is_habit(write));
        }
        // What a page sends in the moment before its form leaves, such as a draft, it may not send again.
        if taken.result.is_new_page() && own.iter().any(redirected) {
            own.retain(redirected);
        }
        // A page may wait a moment before it saves what the last step did.
        if own.is_empty() && self.last_change() == Some(index) {
            let is_first = |write: &Request| {
                self.taken[..index]
                    .iter()
                    .flat_map(Taken::writes)
                    .all(|other| other.address != write.address)
            };
            own.extend(taken.writes().into_iter().find(is_first).filter(|_| !taken.is_link()));
        }
        let chosen = self.chosen_segments(index);
        let varies =
            |segment: &str| self.holds_value(segment) || chosen.iter().any(|it| it == segment);
        let mut writes: Vec<Write> = Vec::new();
        for write in own
            .iter()
            .filter(|write| !path_of(write).contains('…'))
            .map(|write| Write::of(write, varies))
        {
            if !writes.contains(&write) {
                writes.push(write);
            }
        }
        writes
    }
}
