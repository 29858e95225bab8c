//! Leaves signing in out of the steps, and nothing that belongs to the chore.

use reins_page::{Act, Among, Edit, Observation, has_words};
use reins_policy::{Consequence, Site};
use url::{Url, form_urlencoded};

use super::steps::{Adrift, Entry, SignIn, Steps, landed};
use crate::state::Whence;

/// A site may ask this many questions after the password.
const MOST_QUESTIONS: usize = 5;
const USER_WORDS: [&str; 8] =
    ["user", "username", "email", "e-mail", "login", "account", "identifier", "phone"];

impl Entry {
    fn only_travels(&self) -> bool {
        let travels = matches!(
            self.act,
            Some(
                Act::Open { .. }
                    | Act::Go { .. }
                    | Act::Click(_)
                    | Act::Hover
                    | Act::SelectTab { .. }
            )
        );
        travels && self.consequence.is_none() && self.seen.downloads.is_empty()
    }

    /// Such as "Allow", "Text me a code" or "Stay signed in".
    fn may_answer_question(&self) -> bool {
        matches!(
            self.act,
            Some(Act::Open { .. } | Act::Click(_) | Act::Edit { how: Edit::Set, .. })
        ) && self.consequence.is_none_or(|it| it == Consequence::Sends)
    }

    fn names_user(&self) -> bool {
        let Some(Act::Edit { how: Edit::Replace, .. }) = &self.act else { return false };
        let places = self.targets.iter().flat_map(|target| &target.whereabouts);
        let mut names = places.flat_map(|place| [&place.name, &place.field]);
        names.any(|name| USER_WORDS.iter().any(|word| has_words(name, word)))
    }

    fn chooses_record(&self) -> bool {
        let mut places = self.targets.iter().flat_map(|target| &target.whereabouts);
        places.any(|it| {
            !it.in_menu
                && matches!(it.among, Among::Twins | Among::List)
                && (it.is_choice || !it.cells.is_empty())
        })
    }

    fn leads_to(&self) -> Option<Url> {
        match &self.act {
            Some(Act::Open { address, .. }) => address.parse().ok(),
            _ => self.targets.first()?.address.as_ref()?.parse().ok(),
        }
    }
}

impl Steps {
    fn steps_from(&self, first: usize) -> Vec<usize> {
        (first..self.entries.len()).filter(|at| self.entries[*at].is_step()).collect()
    }

    /// The steps since the latest signing in, if they may all still be part of it.
    fn questions(&self) -> Option<Vec<usize>> {
        let steps = self.steps_from(self.sign_in.next?);
        let are_questions = steps.iter().all(|at| self.entries[*at].may_answer_question());
        (are_questions && steps.len() <= MOST_QUESTIONS).then_some(steps)
    }

    pub fn may_be_asked_for_code(&self) -> bool {
        self.questions().is_some()
    }

    /// The steps that only led to the form. Nothing if the password confirms what they did.
    fn way_to_form(&self, whence: &Whence, asks_who: bool) -> Option<Vec<usize>> {
        let home = self.entries.first().and_then(|first| first.whence.site.clone());
        let mut steps = self.steps_from(0);
        let mut way = self.questions().unwrap_or_default();
        steps.truncate(steps.len() - way.len());
        let entry = |at: &usize| &self.entries[*at];
        // A first stage asked for the name, and for nothing else.
        let named = steps.iter().rposition(|at| !entry(at).only_travels());
        let named = named.filter(|at| {
            let name = entry(&steps[*at]);
            let is_alone = steps[..*at]
                .iter()
                .map(entry)
                .all(|it| it.whence.page != name.whence.page || it.only_travels());
            !asks_who && name.names_user() && is_alone && steps.len() - at <= 2
        });
        way.extend(steps.drain(named.unwrap_or(steps.len())..));
        // A button that hands over to another site's form may well post.
        let is_way = |at: &mut usize| {
            entry(at).only_travels() && (!entry(at).has_written() || whence.site != home)
        };
        way.extend(std::iter::from_fn(|| steps.pop_if(is_way)));
        way.sort_unstable();
        let Some(last) = steps.last().map(entry) else { return Some(way) };
        let page = way.first().map_or(whence.page, |first| entry(first).whence.page);
        let is_unsent = !last.has_written()
            && last.whence.page == page
            && matches!(last.act, Some(Act::Edit { enter: false, .. } | Act::Upload { .. }));
        let follows_at_once = way.is_empty()
            && self.adrift.is_none()
            && (last.has_written() || last.consequence.is_some());
        (!is_unsent && !follows_at_once).then_some(way)
    }

    /// Takes out the way to the form too, since a run that is signed in is not offered it.
    /// Returns false if this is no signing in.
    pub fn begin_signing_in(&mut self, whence: &Whence, asks_who: bool) -> bool {
        let Some(mut way) = self.way_to_form(whence, asks_who) else { return false };
        way.iter().for_each(|at| self.get_mut(*at).is_removed = true);
        if self.sign_in.next.is_some_and(|next| way.iter().all(|at| *at >= next)) {
            way = std::mem::take(&mut self.sign_in.way);
        }
        self.drift(whence, None);
        let home = self.entries.first().and_then(|first| first.whence.site.as_ref());
        self.sign_in = SignIn {
            way,
            address: whence.address.clone(),
            next: Some(self.entries.len()),
            provider: whence.site.clone().filter(|site| Some(site) != home),
        };
        true
    }

    /// Brings a run to the page on which the user goes on.
    pub(super) fn end_signing_in(&mut self, whence: &Whence, landing: Observation) {
        let Ok(landed_at) = whence.address.parse::<Url>() else { return };
        let is_there =
            |url: &Url| url.origin() == landed_at.origin() && url.path() == landed_at.path();
        let way = self.sign_in.way.clone();
        let arrival =
            way.iter().rposition(|at| self.entries[*at].leads_to().as_ref().is_some_and(is_there));
        let url = arrival
            .and_then(|at| self.entries[way[at]].leads_to())
            .unwrap_or_else(|| self.without_tokens(landed_at));
        // The address is one record's, so a run must choose its own as the user did.
        let is_records =
            url[url::Position::BeforePath..].contains(|c: char| c.is_ascii_digit() || c == '=');
        let way = &way[..arrival.map_or(if is_records { way.len() } else { 0 }, |at| at + 1)];
        match way.last().filter(|_| way.iter().any(|at| self.entries[*at].chooses_record())) {
            Some(last) => {
                way.iter().for_each(|at| self.get_mut(*at).is_removed = false);
                self.get_mut(*last).seen = landed(&url, landing);
            }
            None => self.open(whence, &url, landing),
        }
    }

    /// What a sign-in adds to the address is its own: a token, a code, or the password itself.
    fn without_tokens(&self, mut url: Url) -> Url {
        let form: Option<Url> = self.sign_in.address.parse().ok();
        let wanted: Vec<_> =
            form.iter().flat_map(Url::query_pairs).map(|(_, value)| value).collect();
        let was_wanted = |pair: &&str| {
            let (key, value) = form_urlencoded::parse(pair.as_bytes()).next().unwrap_or_default();
            wanted.iter().any(|it| it.contains(*pair) || it.contains(&format!("{key}={value}")))
        };
        let query = url.query().unwrap_or_default().split('&').filter(|pair| pair.contains('='));
        let query = query.filter(was_wanted).collect::<Vec<_>>().join("&");
        let route = url.fragment().filter(|it| !it.contains('=')).map(String::from);
        url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
        url.set_fragment(route.as_deref());
        url
    }

    /// Once an identity provider has sent the tab back, the clicks that were made there turn out to
    /// have been part of signing in.
    pub(super) fn drop_consents(&mut self, whence: &Whence) {
        let now = whence.address.parse().ok().and_then(|url| Site::of(&url));
        if self.sign_in.provider.take_if(|site| now.as_ref() != Some(site)).is_none() {
            return;
        }
        let steps = self.questions().unwrap_or_default();
        let Some(last) =
            steps.last().filter(|_| steps.iter().all(|at| self.entries[*at].consequence.is_none()))
        else {
            return;
        };
        self.adrift = Some(Adrift { address: None, landing: self.entries[*last].seen.clone() });
        steps.iter().for_each(|at| self.get_mut(*at).is_removed = true);
    }
}
