//! How text gets in. The portal's keys share the user's modifiers and layout, and it tells of neither: a held
//! Ctrl makes a shortcut of each letter, and a symbol that the layout lacks is dropped. So text is inserted
//! wherever a field takes it, and keys are for the rest.

use std::time::{Duration, Instant};

use reins_desktop::Result;

use crate::system::atspi::{Caret, Field, Tree};

/// How long a key is taken to be on its way, if it has left no sign.
const SLOWEST_DELIVERY: Duration = Duration::from_millis(1500);
/// Autocorrect may change what came before these.
const LOOKED_FOR: usize = 3;
const MOST_BYTES_AT_ONCE: usize = 64;
/// A spreadsheet's cell has a field only once its first key has arrived.
const SEARCHES: usize = 3;

pub(super) enum Entry {
    Inserted(usize),
    /// The caller must press it.
    ByKey(char),
    NotYet,
}

/// What shows that the input so far has arrived. Until then, inserted text would overtake it.
enum Sign {
    Text(Vec<char>),
    Leaving(Caret),
    Unknown,
}

#[derive(Default)]
pub(super) struct Typist {
    field: Option<Field>,
    /// The keys since the focus may last have moved.
    keys: usize,
    has_searched: bool,
    underway: Option<(Sign, Instant)>,
}

impl Typist {
    /// For a click or a chord, which may do anything.
    pub fn note_input(&mut self) {
        *self = Self { underway: Some((Sign::Unknown, Instant::now())), ..Self::default() };
    }

    pub fn enter(&mut self, tree: &Tree, text: &str) -> Result<Entry> {
        let Some(first) = text.chars().next() else { return Ok(Entry::Inserted(0)) };
        self.field.take_if(|field| !field.has_focus());
        let is_on_every_layout = first.is_ascii() && !"^`~".contains(first);
        if self.field.is_none()
            && !self.has_searched
            && (self.keys < SEARCHES || !is_on_every_layout)
        {
            self.field = tree.active_window().map(|it| tree.field(&it)).transpose()?.flatten();
            self.has_searched = true;
            // That took long enough for the user to have stopped this.
            return Ok(Entry::NotYet);
        }
        self.has_searched = false;
        if let Some(field) = &self.field {
            if !self.has_arrived(field) {
                return Ok(Entry::NotYet);
            }
            self.underway = None;
            let line = text.split(char::is_control).next().unwrap_or_default();
            let run = &line[..line.floor_char_boundary(MOST_BYTES_AT_ONCE)];
            if !run.is_empty() && field.insert(run)? {
                return Ok(Entry::Inserted(run.len()));
            }
        }
        self.note_key(first);
        Ok(Entry::ByKey(first))
    }

    fn note_key(&mut self, character: char) {
        let sign = match (character.is_control(), self.underway.take()) {
            (true, _) => {
                self.field.as_ref().and_then(Field::caret).map_or(Sign::Unknown, Sign::Leaving)
            }
            (false, Some((Sign::Text(text), _))) => Sign::Text([text, vec![character]].concat()),
            (false, _) => Sign::Text(vec![character]),
        };
        self.underway = Some((sign, Instant::now()));
        if character.is_control() {
            self.keys = 0;
        } else {
            // A field that has turned text down is not asked again.
            self.keys += if self.field.take().is_some() { SEARCHES } else { 1 };
        }
    }

    fn has_arrived(&self, field: &Field) -> bool {
        match &self.underway {
            Some((_, sent)) if sent.elapsed() > SLOWEST_DELIVERY => true,
            Some((Sign::Text(text), _)) => {
                let last = &text[text.len().saturating_sub(LOOKED_FOR)..];
                let found = field.text_before_caret(last.len());
                found.is_some_and(|found| found.eq_ignore_ascii_case(&String::from_iter(last)))
            }
            Some((Sign::Leaving(before), _)) => field.caret().is_some_and(|now| now != *before),
            Some((Sign::Unknown, _)) => false,
            None => true,
        }
    }
}
