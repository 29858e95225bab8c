//! What a step did when it was recorded, and so must do again: its writes and its announcement.
//! Evidence holds only what would be the same with other values, and was not there before.

use reins_page::Among;
use reins_policy::Consequence;
use reins_routine::{
    file::names_a_deed,
    pattern,
    seen::Seen,
    slots::Use,
    step::{Act, Expect},
    template::{self, literal},
};
use reins_tool::{has_words, words_of};

use crate::{Drafting, Taken};

/// With more new lines than this, none of them is the page's answer.
const MOST_NEW_LINES: usize = 2;
const LONGEST_LINE: usize = 300;
const FIXED_RECORD: &str = "This address is one record's, whatever the values are. Do the task again by clicking, and save that.";

impl Taken {
    /// It leads to another page, and says nothing of a change.
    pub(crate) fn only_travels(&self) -> bool {
        (self.is_link() || matches!(self.step.act, Act::Open { .. } | Act::Go(_)))
            && self.result.is_new_page()
            && self.step.consequence().is_none()
    }

    pub(crate) fn announced(&self) -> impl Iterator<Item = &str> {
        self.all_seen().flat_map(Seen::announced)
    }

    /// Whether anything shows that it changed the site.
    pub(crate) fn has_effect(&self) -> bool {
        let is_button =
            self.step.act.may_change_site() && !self.step.act.only_types() && !self.is_link();
        !self.own_writes().is_empty()
            || self.step.consequence().is_some() && !self.result.has_dialog()
            || is_button
                && self.announced().next().is_some()
                && !self.step.act.sends_form()
                && !self.result.is_new_page()
    }

    pub(crate) fn is_link(&self) -> bool {
        self.places.iter().any(|place| place.role == "link" && !place.leads_to.is_empty())
    }
}

impl Drafting {
    pub(crate) fn add_evidence(&mut self) {
        self.find_written_sites();
        for index in 0..self.taken.len() {
            let mut expect = self.expectation_of(index);
            if self.opens_fixed_record(index) {
                expect.text = self.value_shown_by(index).unwrap_or_default();
                self.taken[index].step.judgement = FIXED_RECORD.into();
            }
            self.steady_dialog_words(index);
            self.taken[index].step.expect = expect;
        }
    }

    fn expectation_of(&self, index: usize) -> Expect {
        let taken = &self.taken[index];
        if taken.is_observed && taken.step.optional {
            let writes = taken.own_writes().is_empty().then(Vec::new);
            return Expect { writes, still: true, ..Expect::default() };
        }
        let Expect { download, writes_to, .. } = taken.step.expect.clone();
        let mut expect = Expect { download, writes_to, ..Expect::default() };
        if !taken.step.act.only_types() {
            expect.address = literal(&self.address_check(taken).unwrap_or_default());
            expect.text = self.awaited_text(index).unwrap_or_default();
        }
        // A session from before results were typed shows nothing of what its steps did.
        if taken.is_observed {
            self.observe(index, &mut expect);
        }
        expect
    }

    fn steady_dialog_words(&mut self, index: usize) {
        let Act::Answer { says, .. } = &self.taken[index].step.act else { return };
        let part = self.steadiest_part(&template::fill(says, |_| None), index);
        if let (Act::Answer { says, .. }, Some(part)) = (&mut self.taken[index].step.act, part) {
            *says = part;
        }
    }

    fn observe(&self, index: usize, expect: &mut Expect) {
        let is_last_change = self.last_change() == Some(index);
        let taken = &self.taken[index];
        let act = &taken.step.act;
        let writes = self.writes_of(index);
        let is_heard = |line: &&str| {
            self.taken[..index]
                .iter()
                .filter(|it| !it.has_effect())
                .flat_map(Taken::announced)
                .any(|other| pattern::is_like(other, line))
        };
        let announced: Vec<&str> = taken.announced().filter(|line| !is_heard(line)).collect();
        let is_deed = match act {
            Act::Open { address, .. } => {
                let has_values = !template::names(address).is_empty();
                names_a_deed(address) || has_values && !announced.is_empty()
            }
            _ if taken.is_link() => {
                let is_no_page = taken.places.iter().any(|place| {
                    place.leads_to.contains('?')
                        || taken
                            .result
                            .was_sent_on_from(&format!("{}{}", taken.step.site, place.leads_to))
                });
                taken.has_effect() || is_no_page && !announced.is_empty()
            }
            _ if act.only_types() => {
                is_last_change && (!writes.is_empty() || !announced.is_empty())
            }
            _ => {
                taken.has_effect()
                    || is_last_change && !taken.result.has_dialog() && !expect.download
            }
        };
        let later_writes =
            self.taken[index + 1..].iter().any(|later| !later.own_writes().is_empty());
        // The last page may do the work as it loads, as the page behind a link in a mail does.
        let may_work_on_load = self.last_change() <= Some(index)
            && taken.only_travels()
            && taken.writes().iter().any(|write| !write.background);
        let is_quiet = !is_deed
            && !may_work_on_load
            && writes.is_empty()
            && taken.all_seen().all(|seen| !seen.report.seen.used_socket);
        // Such as a preference that an editor saves a moment after it was changed.
        let is_accident = later_writes
            && announced.is_empty()
            && taken.step.consequence().is_none()
            && !matches!(act, Act::Upload { .. })
            && !taken.result.is_new_page()
            && taken.own_writes().iter().all(|write| self.is_habit(write, index));
        if is_quiet {
            expect.writes =
                (act.may_change_site() || matches!(act, Act::Open { .. })).then(Vec::new);
        } else if is_accident {
            return;
        } else if !writes.is_empty() && (is_deed || !later_writes) {
            expect.writes = Some(writes);
        }
        if is_deed {
            let mut lines = announced.iter().map(|line| self.pattern_of(line, index));
            let has_writes = expect.writes.is_some();
            let is_submit = is_last_change
                || taken.step.consequence().is_some()
                || has_writes && taken.result.is_new_page();
            let answer = || self.answer_of(index, has_writes).filter(|_| is_submit);
            let says =
                lines.find(|line| pattern::is_telling(line)).or_else(answer).unwrap_or_default();
            let data = self.data_of(index);
            let others = taken
                .announced()
                .filter(|line| !pattern::matches(&self.filled(&says), line, &data));
            expect.ignores = others.map(|line| pattern::of(&literal(line), &data)).collect();
            expect.ignores.dedup();
            expect.says = says;
            // A page that keeps its data to itself still shows what it was given.
            if is_last_change && expect.proves_nothing() && !act.only_types() {
                expect.says = self.line_with_value(index).unwrap_or_default();
            }
            expect.password = taken.all_seen().any(Seen::asks_password);
        }
        expect.still =
            is_quiet && matches!(act, Act::Click { .. }) && !taken.result.shows_reaction();
        expect.busy = taken.site().is_some_and(|site| taken.result.awaits_anything(&site))
            && !taken.result.awaits_page();
    }

    /// Where a page announces nothing: the one line that it gained, or the heading of the page that came.
    fn answer_of(&self, index: usize, has_writes: bool) -> Option<String> {
        let taken = &self.taken[index];
        let earlier = || self.taken[..index].iter().flat_map(Taken::all_seen);
        let is_new = |line: &String| {
            line.len() < LONGEST_LINE
                && !line.contains(" | ")
                && earlier().flat_map(Seen::texts).all(|other| !pattern::is_like(other, line))
        };
        let path = |seen: &Seen| seen.address().map(|url| url.path().to_owned());
        let lines: Vec<String> = match taken.all_seen().find(|seen| seen.is_new_page()) {
            Some(page)
                if page.texts().count() <= MOST_NEW_LINES && page.headings().next().is_none() =>
            {
                page.texts().map(String::from).collect()
            }
            // A list that comes again has its answer among its old lines.
            Some(page) if !has_writes && path(page) == earlier().filter_map(path).next_back() => {
                page.texts().map(String::from).filter(is_new).collect()
            }
            // Another record would have another heading.
            Some(page) => {
                let is_records = |line: &String| earlier().any(|seen| seen.shows(line));
                page.headings().take(1).filter(|line| !is_records(line)).collect()
            }
            None => taken.result.texts().map(String::from).collect(),
        };
        let lines = Some(lines).filter(|lines| lines.len() <= MOST_NEW_LINES)?;
        let patterns = lines.into_iter().filter(is_new).map(|line| self.pattern_of(&line, index));
        patterns.into_iter().find(|line| pattern::is_telling(line))
    }

    /// The user's values, and the texts of the records that the steps so far picked.
    fn data_of(&self, index: usize) -> Vec<&str> {
        let steps = self.taken[..=index]
            .iter()
            .filter(|taken| self.varies(taken) || taken.step.each.is_some());
        let places = steps.flat_map(|taken| &taken.places);
        let rows = places.filter(|place| matches!(place.among, Among::Twins | Among::List));
        let cells = rows.flat_map(|place| &place.cells).map(|cell| cell.text.as_str());
        let values = self.values.iter().map(|(_, value)| value);
        cells.chain(values.chain(&self.items).map(String::as_str)).collect()
    }

    fn filled(&self, template: &str) -> String {
        template::fill(template, |name| reins_routine::values::value_of(&self.values, name))
    }

    /// With names for the user's values. A page may write a number or a date its own way, so those are `*`.
    fn pattern_of(&self, line: &str, index: usize) -> String {
        let mut marked = literal(line);
        for (name, value) in self.chosen_values() {
            if value.contains(char::is_alphabetic)
                && self.routine.parameter(template::split(&name).0).is_some()
            {
                marked = template::abstract_value(&marked, &value, &name);
            }
        }
        pattern::of(&marked, &self.data_of(index))
    }

    /// Of a dialog's words, those that say what is done, and to what, matter most.
    fn steadiest_part(&self, line: &str, index: usize) -> Option<String> {
        let pattern = self.pattern_of(line, index);
        let parts = pattern.split(pattern::ANY).flat_map(|part| part.split_inclusive(['?', '!']));
        let parts = parts
            .map(|part| part.trim_matches(|c: char| c.is_whitespace() || ".,:;!?-–#".contains(c)));
        let weight =
            |part: &&str| (Consequence::named_by(part).is_some(), part.contains("{{"), part.len());
        parts.filter(|part| pattern::is_telling(part)).max_by_key(weight).map(String::from)
    }

    /// What the model waited for, where it is the same with other values.
    fn awaited_text(&self, index: usize) -> Option<String> {
        let awaited = self.taken[index].awaited.as_ref()?;
        let pattern = self.pattern_of(awaited, index);
        (!pattern.contains(pattern::ANY) && !matches!(self.taken[index].step.act, Act::Open { .. }))
            .then_some(pattern)
    }

    /// It opens an address with a number that the user's values led to, and that no value fills.
    fn opens_fixed_record(&self, index: usize) -> bool {
        let Act::Open { address, .. } = &self.taken[index].step.act else { return false };
        let fixed = template::fill(address, |_| Some(String::new()));
        let mut parts =
            fixed.splitn(4, '/').skip(3).flat_map(|rest| rest.split(['/', '?', '&', '=', '#']));
        self.taken[..index].iter().any(|taken| !taken.step.needs().is_empty())
            && parts.any(|part| {
                part.contains(|c: char| c.is_ascii_digit()) && !has_words(&self.request.whole, part)
            })
    }

    /// An earlier step's value that the page shows, by which a run knows that it is the wrong one.
    fn value_shown_by(&self, index: usize) -> Option<String> {
        let mut names = self.taken[..index].iter().rev().flat_map(|taken| taken.step.needs());
        let is_shown = |name: &str| {
            let value = reins_routine::values::value_of(&self.values, name);
            value.is_some_and(|value| self.taken[index].result.shows(&value))
        };
        names.find(|(name, _)| is_shown(name)).map(|(name, _)| template::placeholder(&name))
    }

    /// The shortest line with one of the user's values that the step added to the page.
    fn line_with_value(&self, index: usize) -> Option<String> {
        let result = Some(&self.taken[index].result).filter(|result| !result.is_new_page())?;
        let patterns = result.texts().map(|line| self.pattern_of(line, index));
        patterns.filter(|line| !template::names(line).is_empty()).min_by_key(String::len)
    }

    /// Its target depends on a parameter.
    pub(crate) fn varies(&self, taken: &Taken) -> bool {
        taken.step.needs().iter().any(|(_, usage)| matches!(usage, Use::Identity | Use::Address))
            || taken.step.act.sends_form()
            || taken.places.iter().any(|place| {
                self.chosen_values().iter().any(|(_, value)| has_words(&place.name, value))
            })
    }

    pub(crate) fn holds_value(&self, segment: &str) -> bool {
        let is_value = |word: &String| {
            word.len() > 2 && self.values.iter().any(|(_, value)| has_words(value, word))
        };
        words_of(segment).iter().chain([&segment.to_owned()]).any(is_value)
    }

    fn address_check(&self, taken: &Taken) -> Option<String> {
        let url = taken.result.address().filter(|_| !taken.step.expect.download)?;
        let segments: Vec<&str> =
            url.path_segments()?.filter(|segment| !segment.is_empty()).collect();
        let is_stable = |segment: &&&str| {
            !segment.contains(|c: char| c.is_ascii_digit() || c == '%')
                && !self.holds_value(segment)
        };
        let mut count = segments.iter().take_while(is_stable).count();
        if self.varies(taken) && url.query().is_none() {
            count = count.min(segments.len().saturating_sub(1));
        }
        (count > 0).then(|| format!("/{}", segments[..count].join("/")))
    }
}
