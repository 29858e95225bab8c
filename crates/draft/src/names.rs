//! Which part of a target's name is the user's value.

use reins_page::{Among, Whereabouts};
use reins_policy::Consequence;
use reins_routine::{
    step::Target,
    template::{abstract_value, find_whole, literal, placeholder},
};
use reins_tool::{has_words, words_of};

use crate::{
    Drafting,
    request::Said,
    targets::{is_navigation, rivals_of},
};

/// Whether the address has the name as a value, and not as what the site is to do or show.
fn is_filter_for(name: &str, address: &str) -> bool {
    const COMMAND_KEYS: [&str; 7] = ["action", "do", "op", "cmd", "mode", "tab", "view"];
    let query = address.split_once('?').unwrap_or_default().1;
    url::form_urlencoded::parse(query.as_bytes()).any(|(key, value)| {
        value.to_lowercase().starts_with(&name.to_lowercase())
            && !words_of(&key).iter().any(|word| COMMAND_KEYS.contains(&word.as_str()))
    })
}

impl Drafting {
    /// Makes the name a parameter if it is the user's choice among like things. Returns whether it varies.
    pub(crate) fn vary_name(
        &mut self,
        target: &mut Target,
        place: &Whereabouts,
        follows_field: bool,
    ) -> bool {
        let name = if place.stem.is_empty() || self.is_given(&place.name) {
            &place.name
        } else {
            &place.stem
        };
        if target.takes_text() || name.is_empty() {
            return false;
        }
        if let Some(known) =
            self.known_as(name).filter(|_| place.is_choice || target.role == "link")
        {
            (target.name, target.counted) = (placeholder(&known), *name != place.name);
            return true;
        } else if self.chosen_values().iter().any(|(_, value)| has_words(name, value))
            // What the user typed to narrow a list is only a part of what they chose in it.
            && !(self.is_shown && self.request.whole.contains(&format!("“{name}”")))
        {
            // `spread_values` puts the name in.
            (target.name, target.counted) = (literal(name), *name != place.name);
            if let Some(pattern) = self.pattern_round_value(name).filter(|_| target.role == "link")
            {
                (target.name, target.wild, target.counted) = (literal(&pattern), true, false);
            }
            return true;
        }
        // The page's own quotation marks set a record's name off from the command, as in `Delete "old-logo"`.
        if let Some(quoted) = name.split(['"', '“', '”']).nth(1).filter(|_| !place.is_choice)
            && self.request.says(quoted) == Said::Exactly
        {
            let parameter = self.parameter_for("item", quoted);
            target.name = abstract_value(&literal(name), quoted, &parameter);
            return true;
        }
        // The same name in other rows is a command, such as Edit.
        let is_command = rivals_of(place).iter().any(|rival| rival.name && rival.list)
            && place.among == Among::Twins
            && (is_navigation(place) || !self.named_cells(place).is_empty())
            && !name.contains(' ');
        let is_phrase = name.contains(' ') && Consequence::named_by(name).is_none();
        let said = self.request.says(name);
        let part = self.request.part_of(name).filter(|_| !place.in_menu && !is_navigation(place));
        let handle = self.handle_in(name, place).filter(|_| said == Said::No && part.is_none());
        // The rest of the name is the page's, round a number or a title in quotation marks.
        let is_quoted = |part: &str| {
            let quotes = ['“', '"', '\'', '„', '«', '‘'];
            let mut before =
                [name, &self.request.whole].into_iter().filter_map(|text| text.split_once(part));
            before.any(|(before, _)| before.trim_end().ends_with(quotes))
        };
        let core = part.filter(|part| {
            *part != name
                && (part.contains(|c: char| c.is_ascii_digit())
                    || is_quoted(part)
                    || name.ends_with(&format!(": {part}")))
        });
        let core = core.or(handle);
        // A menu's entries are mostly commands, but no command is a version or a year.
        let is_title = is_quoted(name)
            && target.role == "link"
            && !place.in_menu
            && !is_navigation(place)
            && !place.leads_to.is_empty();
        let is_datum = is_title
            || name.contains(|c: char| c.is_ascii_digit()) && !place.in_menu
            || target.role == "menuitem" && !is_navigation(place);
        let is_users = match said {
            Said::Exactly if is_datum && !is_command && Consequence::named_by(name).is_none() => {
                true
            }
            _ if handle.is_some() => true,
            _ if !place.is_choice || is_command || place.in_menu && is_navigation(place) => false,
            Said::Exactly => true,
            _ if core.is_some() => true,
            Said::Loosely if is_phrase => !place.in_menu,
            Said::Loosely if target.role == "option" => follows_field,
            Said::Loosely => {
                target.is_toggle() && Consequence::named_by(name).is_none()
                    || !place.list.is_empty()
                    || is_filter_for(name, &place.leads_to)
                        && self.named_cells(place).is_empty()
                        && Consequence::named_by(name).is_none()
            }
            Said::No => part.is_some() && Consequence::named_by(name).is_none(),
        };
        if is_users {
            let fallback = if target.role == "link" { "item" } else { "choice" };
            // A heading such as alice/shop says where the choice is, and not what.
            let is_label = |label: &&str| !label.is_empty() && !label.contains('/');
            let label = Some(place.label.as_str()).filter(is_label).unwrap_or(fallback);
            let value = core.filter(|_| said != Said::Exactly).unwrap_or(name);
            let column = self.column_of(value).filter(|_| value != name || self.is_shown);
            let parameter = self.parameter_for(column.as_deref().unwrap_or(label), value);
            target.name = abstract_value(&literal(name), value, &parameter);
            target.counted = *name != place.name;
            if let Some(pattern) = self.pattern_round_value(name).filter(|_| value.contains('@')) {
                (target.name, target.wild, target.counted) =
                    (abstract_value(&literal(&pattern), value, &parameter), true, false);
            }
        }
        is_users
    }

    /// A word of the name that the user said and that names a record: its row has it as a value,
    /// it is an email address, or it tells an entry of a list from the others. Capitals do not mark a login or a branch.
    fn handle_in<'a>(&self, name: &'a str, place: &Whereabouts) -> Option<&'a str> {
        let is_handle = |word: &&str| {
            let is_value = place.cells.iter().any(|cell| cell.text == *word);
            let is_entry =
                !place.list.is_empty() && (word.contains(['-', '_']) || name.contains(':'));
            word.len() > 2
                && (is_value || is_entry || word.contains('@'))
                && self.request.says(word) == Said::Exactly
        };
        name.rsplit([' ', ':', '/', '<', '>', '(', ')']).find(is_handle).filter(|_| !place.in_menu)
    }

    /// `*: Heater is dead (*` for “#6: defect: Heater is dead (assigned)”, whose other words are one
    /// record's. The marks round the value stay, so that it is not found in a longer title.
    fn pattern_round_value(&self, name: &str) -> Option<String> {
        let values = self.chosen_values();
        let (start, value) = values.iter().find_map(|(_, it)| Some((find_whole(name, it)?, it)))?;
        let (before, after) = (&name[..start], &name[start + value.len()..]);
        let mut numbers = [before, after].into_iter().flat_map(|side| side.split(' '));
        // The words beside an address are its owner's name.
        let is_records = value.contains('@') && value != name
            || numbers.any(|word| {
                word.contains(|c: char| c.is_ascii_digit())
                    && !values.iter().any(|(_, it)| has_words(word, it))
            });
        let lead = &before[before.trim_end_matches(|c: char| !c.is_alphanumeric()).len()..];
        let tail =
            &after[..after.len() - after.trim_start_matches(|c: char| !c.is_alphanumeric()).len()];
        let is_marked = [(before, lead), (after, tail)]
            .iter()
            .all(|(side, marks)| side.is_empty() || !marks.trim().is_empty());
        let any = |side: &str, marks: &str| if side == marks { "" } else { "*" };
        (is_records && is_marked)
            .then(|| format!("{}{lead}{value}{tail}{}", any(before, lead), any(after, tail)))
    }

    fn is_given(&self, text: &str) -> bool {
        self.name_of(text).is_some() || self.request.says(text) != Said::No
    }
}
