//! The steps of a recording so far, and where a run of them would stand.

use reins_page::{Act, Done, Element, Node, Observation, Page, Report, Target, shorten};
use reins_policy::{Consequence, Site};
use url::Url;

use crate::state::Whence;

#[derive(Clone, PartialEq)]
pub struct RecordedStep {
    /// Its place in the order.
    pub number: u32,
    pub act: Act,
    pub targets: Vec<Target>,
    pub site: Option<Site>,
    pub consequence: Option<Consequence>,
    pub report: Report,
    pub is_removed: bool,
}

/// A step, or input that is none but may have caused requests.
pub(super) struct Entry {
    pub whence: Whence,
    /// The page's number for the gesture.
    pub gesture: Option<u64>,
    pub act: Option<Act>,
    pub targets: Vec<Target>,
    pub mention: Option<Element>,
    pub consequence: Option<Consequence>,
    /// What Enter does at its target.
    pub on_enter: Option<Consequence>,
    pub seen: Observation,
    pub is_sure: bool,
    pub is_removed: bool,
    /// As the run was last given it.
    pub told: Option<RecordedStep>,
}

impl Entry {
    pub fn new(whence: &Whence, act: Option<Act>) -> Self {
        Self {
            whence: whence.clone(),
            gesture: None,
            act,
            targets: Vec::new(),
            mention: None,
            consequence: None,
            on_enter: None,
            seen: Observation::default(),
            is_sure: true,
            is_removed: false,
            told: None,
        }
    }

    pub fn has_written(&self) -> bool {
        self.seen.requests.iter().any(|request| request.is_write() && !request.background)
    }

    pub fn is_step(&self) -> bool {
        let Observation { page, dialog, tabs, downloads, .. } = &self.seen;
        let had_effect = self.has_written()
            || page.is_some()
            || dialog.is_some()
            || tabs.len() + downloads.len() > 0;
        self.act.is_some() && !self.is_removed && (self.is_sure || had_effect)
    }

    fn step(&self, number: u32) -> Option<RecordedStep> {
        if !self.is_step() {
            return self.told.clone().map(|told| RecordedStep { is_removed: true, ..told });
        }
        let done = match (&self.act, self.mention.clone()) {
            (Some(Act::Click(click)), Some(on)) => vec![Done::Clicked(on, click.clone())],
            _ => Vec::new(),
        };
        Some(RecordedStep {
            number,
            act: self.act.clone()?,
            targets: self.targets.clone(),
            site: self.whence.site.clone(),
            consequence: match self.act.as_ref()? {
                Act::Edit { enter: true, .. } => self.on_enter,
                Act::Press { key, .. } if key.ends_with("Enter") => self.on_enter,
                Act::Press { .. } | Act::Hover => None,
                _ => self.consequence,
            },
            report: Report { done, trouble: None, seen: self.seen.clone() },
            is_removed: false,
        })
    }
}

pub(super) fn opening(url: &Url) -> Act {
    let site = Site::of(url).map(|site| site.short()).unwrap_or_default();
    let name = shorten(&format!("{site}{}", url.path().trim_end_matches('/')), 80);
    Act::Open { address: url.to_string(), name, new_tab: false }
}

/// The page as a run will meet it, without what was said or sent on the way there.
pub(super) fn landed(url: &Url, landing: Observation) -> Observation {
    let page = landing.page.map(|page| Page { address: url.to_string(), ..page });
    Observation { page, outline: landing.outline, ..Observation::default() }
}

/// What is known of the latest signing in.
#[derive(Default)]
pub(super) struct SignIn {
    /// The entries that led to its form, and were taken out.
    pub way: Vec<usize>,
    /// The address of that form.
    pub address: String,
    /// The first entry after it.
    pub next: Option<usize>,
    /// Its site, if that is another than the chore's and the tab has not left it.
    pub provider: Option<Site>,
}

/// The user has done things that are no steps, so the tab may not be where the steps lead.
pub(super) struct Adrift {
    /// Where the steps lead. Nothing after signing in.
    pub address: Option<String>,
    /// The page that the tab has come to since.
    pub landing: Observation,
}

#[derive(Default)]
pub(super) struct Steps {
    pub entries: Vec<Entry>,
    pub adrift: Option<Adrift>,
    pub sign_in: SignIn,
    /// The first that may have changed since they were last told.
    untold: usize,
}

impl Steps {
    pub fn get_mut(&mut self, index: usize) -> &mut Entry {
        self.untold = self.untold.min(index);
        &mut self.entries[index]
    }

    pub fn last_where(&mut self, fits: impl Fn(&Entry) -> bool) -> Option<&mut Entry> {
        self.entries.iter().rposition(fits).map(|index| self.get_mut(index))
    }

    pub fn last_step(&self) -> Option<&Entry> {
        self.entries.iter().rfind(|entry| entry.is_step())
    }

    /// Those that are new, changed or removed.
    pub fn take_news(&mut self) -> Vec<RecordedStep> {
        let first = std::mem::replace(&mut self.untold, self.entries.len());
        let changed = (1..).zip(&mut self.entries).skip(first).filter_map(|(number, entry)| {
            let step = entry.step(number).filter(|step| entry.told.as_ref() != Some(step))?;
            Some(entry.told.insert(step).clone())
        });
        changed.collect()
    }

    /// Adds the steps that bring a run to where this one was taken, and then the entry itself.
    pub fn add(&mut self, entry: Entry) -> usize {
        self.drop_consents(&entry.whence);
        let whence = &entry.whence;
        let tab = self.last_step().map(|last| last.whence.tab);
        match self.adrift.take() {
            Some(Adrift { address: None, landing }) => self.end_signing_in(whence, landing),
            Some(Adrift { address, landing }) if address.as_ref() != Some(&whence.address) => {
                if let Ok(url) = whence.address.parse() {
                    self.open(whence, &url, landing);
                }
            }
            _ if tab.is_some_and(|tab| tab != whence.tab) => {
                if self.entries.last().is_none_or(|last| last.whence.tab != whence.tab) {
                    self.entries.push(Entry::new(&Whence { page: None, ..whence.clone() }, None));
                }
                let arrival = self.get_mut(self.entries.len() - 1);
                arrival.act = Some(Act::SelectTab { number: whence.tab });
                arrival.whence.site.clone_from(&whence.site);
            }
            _ => {}
        }
        self.entries.push(entry);
        self.entries.len() - 1
    }

    pub fn open(&mut self, whence: &Whence, url: &Url, landing: Observation) {
        let whence = Whence { site: Site::of(url), page: None, ..whence.clone() };
        let seen = landed(url, landing);
        self.entries.push(Entry { seen, ..Entry::new(&whence, Some(opening(url))) });
    }

    /// From here on, what the tab sends belongs to no step.
    pub fn drift(&mut self, whence: &Whence, address: Option<String>) {
        self.entries.push(Entry::new(whence, None));
        let landing = self.adrift.as_mut().map(|it| std::mem::take(&mut it.landing));
        let is_signing_in = self.is_signing_in();
        self.adrift = Some(Adrift {
            address: address.filter(|_| !is_signing_in),
            landing: landing.unwrap_or_default(),
        });
    }

    pub fn is_signing_in(&self) -> bool {
        self.adrift.as_ref().is_some_and(|adrift| adrift.address.is_none())
    }

    /// With the pointing that only brought out its target. The first step stays.
    pub fn remove_last(&mut self, now: &Whence) -> bool {
        if self.entries.iter().filter(|entry| entry.is_step()).count() < 2 {
            return false;
        }
        let mut address = None;
        while let Some(entry) = self.last_where(Entry::is_step) {
            if address.is_some() && entry.act != Some(Act::Hover) {
                break;
            }
            entry.is_removed = true;
            address = Some(entry.whence.address.clone());
        }
        self.drift(now, address);
        true
    }

    /// The user acted in a page before it could be read, so only its address is known.
    pub fn note_unread_page(&mut self, whence: &Whence, shown: &Element) {
        let led_there =
            |entry: &Entry| entry.whence.tab == whence.tab && entry.whence.page != whence.page;
        if let Some(entry) = self.last_where(led_there).filter(|entry| entry.seen.page.is_none()) {
            let address = shorten(&whence.address, 500);
            entry.seen.page =
                Some(Page { title: String::new(), address, loading: true, profile: None });
            entry.seen.outline = vec![Node::Element(shown.clone())];
        }
    }
}
