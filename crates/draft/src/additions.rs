//! Text that the model set a field to, but made from what the field held. Another record holds something else.

use reins_routine::{
    seen::Seen,
    step::{Act, Step, Target, TextPlace},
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

/// What stands before and after the one value in which the two differ.
fn round_one_change(text: &str, held: &str) -> Option<[String; 2]> {
    let parts =
        |it: &'_ str| Vec::from_iter(it.split_inclusive([' ', ',', '\n']).map(String::from));
    let (new, old) = (parts(text), parts(held));
    let mut changed = new.iter().zip(&old).enumerate().filter(|(_, (new, old))| new != old);
    let (at, (part, _)) =
        changed.next().filter(|_| new.len() == old.len() && !held.ends_with('…'))?;
    let separator = &part[part.trim_end_matches([' ', ',', '\n']).len()..];
    changed
        .next()
        .is_none()
        .then(|| [old[..at].concat(), separator.to_owned() + &old[at + 1..].concat()])
}

impl Taken {
    /// Another record's text may lack the last line end.
    fn keep_own_line(&mut self) {
        if let Act::Type { place: place @ TextPlace::End, .. } = &mut self.step.act
            && self.places.iter().any(|field| field.ends_line)
        {
            *place = TextPlace::Line;
        }
    }
}

impl Drafting {
    pub(crate) fn keep_what_fields_hold(&mut self) {
        for index in (0..self.taken.len()).rev() {
            self.taken[index].keep_own_line();
            let Act::Type { into, text, place: TextPlace::Replace, enter } =
                self.taken[index].step.act.clone()
            else {
                continue;
            };
            let [text, name] = [&text, &into.name].map(|it| fill(it, |_| None));
            if into.role != "textbox" || has_words(&self.request.whole, &text) {
                continue;
            }
            // A number with more digits is another number.
            let held = self.held_before(index, &name).filter(|it| it.contains(char::is_alphabetic));
            let Some(held) = held else { continue };
            let added = |is_at_end| addition(&text, &held, is_at_end);
            let typing =
                |text, place| Act::Type { into: into.clone(), text: literal(text), place, enter };
            if let Some(added) = added(true) {
                self.taken[index].step.act = typing(added, TextPlace::End);
                self.taken[index].keep_own_line();
            } else if let Some(added) = added(false) {
                let Taken { step, places, .. } = &mut self.taken[index];
                step.act = typing(added, TextPlace::Caret);
                let act = Act::Press { key: TO_START.into(), times: None, on: Some(into.clone()) };
                let start = Step { site: step.site.clone(), ..act.into() };
                let start = Taken { places: places.clone(), ..start.into() };
                self.taken.insert(index, start);
            } else if !self.is_made_from(&text, &held) {
                continue;
            } else if let Some(holds) = round_one_change(&text, &held) {
                let into = Target { holds: Some(holds.into()), ..into };
                let place = TextPlace::Replace;
                self.taken[index].step.act = Act::Type { into, text: literal(&text), place, enter };
            } else {
                let step =
                    Step::from(Act::Manual { what: format!("Change what “{name}” holds") });
                self.taken[index] = Step { judgement: REWORKED.into(), ..step }.into();
            }
        }
    }

    /// What the step's field was last shown to hold.
    fn held_before(&self, index: usize, name: &str) -> Option<String> {
        // Of the steps that one call took, the last has the result.
        let call = self.taken[index..].iter().find(|it| it.result.fields_typed_in().count() > 0)?;
        let number = call.result.fields_typed_in().find(|field| field.name == name)?.number?;
        let earlier = self.taken[..index].iter().flat_map(Taken::all_seen).rev();
        let (_, held) = earlier.flat_map(Seen::fields).find(|(it, _)| it.number == Some(number))?;
        Some(held.into())
    }

    /// Whether most of the words that the user did not say are the field's own.
    fn is_made_from(&self, text: &str, held: &str) -> bool {
        let unsaid = |text: &str| {
            // A shorter one is more likely a unit or a month.
            let is_word = |word: &String| word.chars().filter(|c| c.is_alphabetic()).count() > 3;
            let words = words_of(text).into_iter().filter(is_word);
            Vec::from_iter(words.filter(|word| !has_words(&self.request.whole, word)))
        };
        let (typed, own) = (unsaid(text), unsaid(held));
        let kept = typed.iter().filter(|word| own.contains(word)).count();
        // Of a long text only the start was shown.
        text != held && kept > 0 && kept * 2 > typed.len().min(own.len())
    }
}
