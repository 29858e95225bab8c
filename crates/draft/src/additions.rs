//! Text that the model set a field to, but made from what the field held. Another record holds something else.

use reins_routine::{
    step::{Act, Step, TextPlace},
    template::{fill, literal},
};
use reins_tool::{has_words, words_of};

use crate::{Drafting, Taken, recorded::TO_START};

const REWORKED: &str = "The model reworked what the field held. Typing its text again would overwrite another record's.";

/// What `text` has after `held`, unless the two run into one word.
fn addition<'a>(text: &'a str, held: &str, is_at_end: bool) -> Option<&'a str> {
    let (added, edges) = match is_at_end {
        true => text.strip_prefix(held).map(|it| (it, [held.chars().last(), it.chars().next()]))?,
        false => {
            text.strip_suffix(held).map(|it| (it, [it.chars().last(), held.chars().next()]))?
        }
    };
    let is_joined = edges.iter().all(|edge| edge.is_some_and(char::is_alphanumeric));
    Some(added).filter(|it| !is_joined && !it.trim().is_empty())
}

impl Drafting {
    pub(crate) fn keep_what_fields_hold(&mut self) {
        for index in (0..self.taken.len()).rev() {
            let Act::Type { into, text, place: TextPlace::Replace, enter } =
                self.taken[index].step.act.clone()
            else {
                continue;
            };
            let [text, name] = [&text, &into.name].map(|it| fill(it, |_| None));
            if into.role != "textbox" || has_words(&self.request.whole, &text) {
                continue;
            }
            let held = self.held_before(index, &into.role, &name);
            let added = |is_at_end| held.iter().find_map(|it| addition(&text, it, is_at_end));
            let typing =
                |text, place| Act::Type { into: into.clone(), text: literal(text), place, enter };
            if let Some(added) = added(true) {
                self.taken[index].step.act = typing(added, TextPlace::End);
            } else if let Some(added) = added(false) {
                let Taken { step, places, .. } = &mut self.taken[index];
                step.act = typing(added, TextPlace::Caret);
                let act = Act::Press { key: TO_START.into(), times: None, on: Some(into.clone()) };
                let start = Step { site: step.site.clone(), ..act.into() };
                let start = Taken { places: places.clone(), ..start.into() };
                self.taken.insert(index, start);
            } else if held.iter().any(|held| self.is_made_from(&text, held)) {
                let step =
                    Step::from(Act::Manual { what: format!("Change what “{name}” holds") });
                self.taken[index] = Step { judgement: REWORKED.into(), ..step }.into();
            }
        }
    }

    /// What the fields of that name were shown to hold, on the page that the step is on.
    fn held_before(&self, index: usize, role: &str, name: &str) -> Vec<String> {
        let mut held = Vec::new();
        for seen in self.taken[..index].iter().flat_map(Taken::all_seen).rev() {
            held.extend(seen.values_of(role, name).map(String::from));
            if seen.is_new_page() {
                break;
            }
        }
        held.sort_by_key(|it| std::cmp::Reverse(it.len()));
        held
    }

    /// Whether most of the words that the user did not say are the field's own.
    fn is_made_from(&self, text: &str, held: &str) -> bool {
        let unsaid = |text: &str| {
            let is_word = |word: &String| word.contains(char::is_alphabetic);
            let words = words_of(text).into_iter().filter(is_word);
            Vec::from_iter(words.filter(|word| !has_words(&self.request.whole, word)))
        };
        let (typed, own) = (unsaid(text), unsaid(held));
        let kept = typed.iter().filter(|word| own.contains(word)).count();
        // Of a long text only the start was shown.
        text != held && kept > 0 && kept * 2 > typed.len().min(own.len())
    }
}
