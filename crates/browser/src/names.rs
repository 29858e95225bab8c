//! The short names that a model uses for elements, tabs and cursors. No number is given out twice.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, LazyLock},
};

use regex::Regex;

use crate::{
    Fault, Result,
    document::{Document, Id},
};

const REFS_KEPT: usize = 20_000;
const CURSORS_KEPT: usize = 64;

static NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[([et])([0-9]{1,9})\]").expect("the pattern is a constant"));

/// Something that a frame's script knows by number.
#[derive(Clone)]
pub(crate) struct Handle {
    pub document: Arc<Document>,
    pub id: Id,
}

#[derive(Default)]
pub(crate) struct Names {
    last_ref: u64,
    last_tab: u64,
    last_cursor: u64,
    refs: BTreeMap<u64, Handle>,
    numbers: HashMap<(u64, Id), u64>,
    cursors: BTreeMap<u64, Handle>,
}

impl Names {
    pub fn avoid(&mut self, text: &str) {
        for (_, [kind, number]) in NAME.captures_iter(text).map(|found| found.extract()) {
            let last = if kind == "e" { &mut self.last_ref } else { &mut self.last_tab };
            *last = number.parse().unwrap_or(0).max(*last);
        }
    }

    pub fn next_tab(&mut self) -> u64 {
        self.last_tab += 1;
        self.last_tab
    }

    pub fn ref_for(&mut self, document: &Arc<Document>, id: Id) -> u64 {
        let number = *self.numbers.entry((document.serial, id)).or_insert_with(|| {
            self.last_ref += 1;
            self.refs.insert(self.last_ref, Handle { document: document.clone(), id });
            self.last_ref
        });
        if self.refs.len() > REFS_KEPT
            && let Some((_, oldest)) = self.refs.pop_first()
        {
            self.numbers.remove(&(oldest.document.serial, oldest.id));
        }
        number
    }

    pub fn element(&self, name: &str) -> Result<Handle> {
        match number_in(name, 'e') {
            Some(number) if let Some(handle) = self.refs.get(&number) => Ok(handle.clone()),
            Some(number) if (1..=self.last_ref).contains(&number) => {
                Err(Fault::refused(format!("The ref e{number} is stale."))
                    .advise("Read the page again with browser_get_content."))
            }
            _ => Err(Fault::refused(format!(
                "There is no ref {}. Use one from the latest result, such as e12, or read the page with browser_get_content.",
                reins_tool::quote(&reins_tool::shorten(name, 40))
            ))),
        }
    }

    pub fn void_refs(&mut self) {
        self.refs.clear();
        self.numbers.clear();
    }

    pub fn forget(&mut self, document: &Document) {
        self.refs.retain(|_, handle| handle.document.serial != document.serial);
        self.numbers.retain(|(serial, _), _| *serial != document.serial);
    }

    pub fn cursor_for(&mut self, document: &Arc<Document>, id: Id) -> u64 {
        self.last_cursor += 1;
        self.cursors.insert(self.last_cursor, Handle { document: document.clone(), id });
        if self.cursors.len() > CURSORS_KEPT {
            self.cursors.pop_first();
        }
        self.last_cursor
    }

    pub fn cursor(&self, name: &str) -> Result<Handle> {
        let found = number_in(name, 'c').and_then(|number| self.cursors.get(&number));
        found.cloned().ok_or_else(|| {
            Fault::refused("That cursor is unknown or stale.").advise("Read again without one.")
        })
    }
}

/// The 12 of `e12`, however a model dresses it: `[e12]`, `@e12`, `ref=e12`.
pub(crate) fn number_in(name: &str, kind: char) -> Option<u64> {
    let name = name.trim().trim_matches(['[', ']', '@']);
    name.strip_prefix("ref=").unwrap_or(name).strip_prefix(kind)?.parse().ok()
}
