//! What the model took from a page: to type it elsewhere, or to tell the user.

use std::cmp::Reverse;

use reins_page::Report;
use reins_routine::{
    file::looks_secret,
    seen::Seen,
    step::{Act, Each, Reading, Step},
    template::{find_whole, literal},
};
use reins_tool::has_words;

use crate::{
    Drafting, Taken,
    request::{Said, without_marks},
};

const MOST_OUTPUTS: usize = 8;
const NO_ANSWER: &str = "Nothing on the page marks the answer to your question. Put a step that reads it in place of this one.";

/// What a line might be quoted for: what follows a colon, a cell, or a word with a digit.
fn candidates(line: &str) -> impl Iterator<Item = &str> {
    let labelled = line.split(" | ").filter_map(|cell| Some(cell.split_once(": ")?.1));
    let is_row = line.contains(" | ");
    let cells = line.split('|').filter(move |_| is_row);
    let numbers = line.split(' ').filter(|word| word.contains(|c: char| c.is_ascii_digit()));
    // Such as a telephone number.
    let groups =
        line.split(char::is_alphabetic).filter(|run| run.contains(|c: char| c.is_ascii_digit()));
    labelled
        .chain(cells)
        .chain(
            groups.filter(|run| {
                run.starts_with(' ') && run.trim().contains(' ') && !run.contains('|')
            }),
        )
        .chain(numbers)
        .map(|value| value.trim().trim_end_matches(['.', ',', ';', '!']))
        .filter(|value| value.chars().count() > 1)
}

/// What a sentence may be there to tell: its names and numbers, and then its last word.
fn stressed_parts(answer: &str) -> Vec<String> {
    let words: Vec<&str> = answer.split_whitespace().map(without_marks).collect();
    let is_stressed =
        |word: &str| word.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit());
    let runs = words.chunk_by(|a, b| is_stressed(a) && is_stressed(b)).enumerate();
    let runs = runs.filter(|(at, run)| is_stressed(run[0]) && (*at > 0 || run.len() > 1));
    let last = words.last().filter(|word| !is_stressed(word) || words.len() == 1);
    runs.map(|(_, run)| run.join(" ")).chain(last.map(|it| it.to_string())).collect()
}

/// Whether a run could find the value again on the page that this report shows.
pub fn can_read(value: &str, report: &Report) -> bool {
    let seen = Seen::from(report.clone());
    let lines = seen.value_lines();
    !looks_secret(value)
        && (!Reading::all_on(value, &seen).is_empty()
            || Reading::of_first_row(value, &lines).is_some())
}

impl Drafting {
    /// `is_answer` says that the value is for the user, and no step will type it.
    fn reading_of(&self, value: &str, seen: &Seen, is_answer: bool) -> Option<Reading> {
        let lines = seen.value_lines();
        let readings = Reading::all_on(value, seen).into_iter();
        let labelled = readings
            .filter(|it| is_answer || !it.controls)
            .filter(|it| !it.back || self.is_picked(&it.after))
            // A lone digit stands in many places by chance.
            .filter(|it| {
                value.len() > 1
                    || self.is_shown
                    || self.is_picked(&it.after)
                    || self.request.asks_for(&it.after)
            })
            .min_by_key(|it| {
                let picked = self.is_picked(&it.after).then_some(it.after.len());
                Reverse((picked, self.request.asks_for(&it.after)))
            });
        let first_row = Reading::of_first_row(value, &lines).filter(|_| is_answer);
        let has_header = first_row.is_some();
        // A row that the user did not pick holds the value only by chance.
        let is_by_chance = |reading: &Reading| {
            let is_label = |line: &&str| find_whole(line, &reading.after).is_some();
            let is_in_list = lines.iter().filter(|line| line.matches('|').count() > 1).count() > 2;
            let is_of_row = lines
                .iter()
                .filter(|line| is_label(line))
                .any(|line| line.matches('|').count() > 1);
            (is_in_list || has_header) && is_of_row && !self.is_picked(&reading.after)
        };
        let by_place = first_row.or_else(|| self.link_reading(value, seen).filter(|_| is_answer));
        match labelled {
            Some(reading) if is_by_chance(&reading) => {
                // With other values it would give this record's answer all the same.
                by_place.or((is_answer && self.chosen_values().is_empty()).then_some(reading))
            }
            labelled => labelled.or(by_place),
        }
    }

    fn is_picked(&self, label: &str) -> bool {
        // A part of a value, such as a last name, would not follow that value.
        let is_part = || self.chosen_values().iter().any(|(_, value)| has_words(value, label));
        self.name_of(label).is_some() || has_words(&self.request.whole, label) && !is_part()
    }

    /// In a row that one of the user's values picks, or in the first of a list such as a history.
    fn link_reading(&self, value: &str, seen: &Seen) -> Option<Reading> {
        let picked = self
            .chosen_values()
            .into_iter()
            .find_map(|(_, key)| Reading::of_link(value, &key, seen));
        picked
            .or_else(|| Reading::of_first_link(value, seen).filter(|_| self.request.is_question()))
    }

    /// Puts a step that reads the value where it was last seen before `index`, and returns its name.
    pub(crate) fn read_before(
        &mut self,
        index: usize,
        value: &str,
        is_answer: bool,
    ) -> Option<String> {
        if value.chars().count() < 2 && !is_answer || looks_secret(value) {
            return None;
        }
        let pages = self.taken[..index].iter().enumerate();
        let pages = pages.flat_map(|(at, taken)| taken.all_seen().map(move |seen| (at, seen)));
        let (at, columns, mut reading) = pages.rev().find_map(|(at, seen)| {
            let reading = self.reading_of(value, seen, is_answer)?;
            Some((at, reading.columns(&seen.value_lines()), reading))
        })?;
        // The user has named the row, in a list that no step had to search.
        let said = self.request.says(&reading.after);
        if let Some(columns) = &columns
            // Two columns are as often labels and their values.
            && (said == Said::Exactly || said == Said::Loosely && columns.count > 2)
        {
            self.parameter_for(&columns.label, &reading.after);
        }
        let is_row = !reading.first_row
            && !reading.link
            && (reading.skip > 0 || self.name_of(&reading.after).is_some());
        // "Your reference is" names its value by its longest word.
        let longest = reading.after.split(' ').max_by_key(|word| word.chars().count());
        let label = match self.name_of(&reading.after) {
            Some(_) => columns.as_ref().map_or("value", |columns| &columns.value),
            None if reading.first_row => {
                reading.after.split('|').nth(reading.skip).unwrap_or_default()
            }
            None if !reading.under.is_empty() => &reading.under,
            None if reading.words.is_some() => longest.unwrap_or_default(),
            None => &reading.after,
        };
        reading.name = self.free_name(label);
        reading.after = literal(&reading.after);
        self.values.push((reading.name.clone(), value.into()));

        let page = self.taken[..=at]
            .iter()
            .rev()
            .flat_map(|taken| taken.all_seen().rev())
            .find_map(|seen| seen.address());
        let site = page
            .and_then(|url| reins_policy::Site::of(&url))
            .map(|site| site.to_string())
            .unwrap_or_default();
        let judgement = if is_row {
            "It counts cells, so it reads another value if the columns change."
        } else {
            ""
        };
        // A value from inside a loop would be read once for each row, under one name.
        let mut loops =
            self.taken[..=at].iter().enumerate().filter_map(|(start, taken)| {
                match taken.step.each {
                    Some(Each::Row { steps, .. }) => Some(start + steps - 1),
                    _ => None,
                }
            });
        let at = loops.next_back().map_or(at, |end| end.max(at)).min(index - 1);
        let name = reading.name.clone();
        let after_reads = self.taken[at + 1..index]
            .iter()
            .take_while(|taken| matches!(taken.step.act, Act::Read(_)))
            .count();
        let place = at + 1 + after_reads;
        for (start, taken) in self.taken[..place].iter_mut().enumerate() {
            if let Some(Each::Row { steps, .. }) = &mut taken.step.each {
                *steps += usize::from(place < start + *steps);
            }
        }
        self.taken.insert(
            place,
            Taken::from(Step { site, judgement: judgement.into(), ..Act::Read(reading).into() }),
        );
        Some(name)
    }

    /// `answer` is what the model told the user at the end.
    pub(crate) fn find_outputs(&mut self, answer: &str) {
        let lines = self.taken.iter().flat_map(Taken::all_seen).flat_map(Seen::value_lines);
        // The 50 of 250.50 is not quoted.
        let is_quoted = |value: &&str| {
            let is_digit = |c: Option<char>| c.is_some_and(|c| c.is_ascii_digit());
            find_whole(answer, value).is_some_and(|at| {
                !is_digit(answer[..at].chars().nth_back(1).filter(|_| !answer[..at].ends_with(' ')))
                    && !is_digit(
                        answer[at + value.len()..]
                            .chars()
                            .nth(1)
                            .filter(|_| !answer[at + value.len()..].starts_with(' ')),
                    )
            })
        };
        // A link's whole name comes first, or its first word would pass for the label of the rest.
        let links = self.taken.iter().flat_map(Taken::all_seen).flat_map(|seen| {
            let names = seen.linked_lines().into_iter().flat_map(|(_, names)| names);
            let titles = names.filter(|name| name.contains(' ')).filter(is_quoted);
            titles.filter(|name| self.link_reading(name, seen).is_some())
        });
        let mut quoted: Vec<String> =
            links.chain(lines.flat_map(candidates).filter(is_quoted)).map(String::from).collect();
        let is_look_up = !self.taken.iter().any(|it| it.has_effect() || it.step.expect.download);
        if is_look_up {
            let lines =
                self.taken.iter().flat_map(Taken::all_seen).flat_map(Seen::lines_with_controls);
            let values = lines.map(|line| line.rsplit(": ").next().unwrap_or_default().to_owned());
            // The first word of a sentence is like a page's heading only by its capital.
            let is_answer = |value: &String| {
                is_quoted(&value.as_str())
                    && (value.contains(' ') || !answer.starts_with(&format!("{value} ")))
            };
            let mut whole: Vec<String> = values.filter(is_answer).collect();
            whole.sort_by_key(|value| Reverse(value.len()));
            quoted.extend(whole);
        }
        let mut count = 0;
        for value in quoted {
            let is_known = has_words(&self.request.whole, &value)
                || self.values.iter().any(|(_, known)| has_words(known, &value));
            if !is_known && count < MOST_OUTPUTS {
                count += usize::from(self.read_before(self.taken.len(), &value, true).is_some());
            }
        }
        if is_look_up && !self.is_shown && self.request.is_question() {
            self.insist_on_answer(answer);
        }
    }

    /// A routine that was saved from a question is not done without an answer.
    fn insist_on_answer(&mut self, answer: &str) {
        let keeps = |it: &Taken| {
            matches!(it.step.act, Act::Read(_) | Act::Extract { .. } | Act::Manual { .. })
        };
        if self.taken.iter().any(keeps) {
            return;
        }
        for value in stressed_parts(answer) {
            if !has_words(&self.request.whole, &value)
                && self.read_before(self.taken.len(), &value, true).is_some()
            {
                return;
            }
        }
        let step = Step::from(Act::Manual { what: "Find the answer".into() });
        self.taken.push(Step { judgement: NO_ANSWER.into(), ..step }.into());
    }
}
