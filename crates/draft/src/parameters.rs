//! Which texts of a session vary from one run to the next.

use reins_host::redact::MASK;
use reins_policy::Consequence;
use reins_routine::{
    file::{Parameter, looks_secret},
    slots::{Use, encoded},
    step::{Act, Each},
    template::{self, Part, abstract_value, literal, placeholder},
    values::{Values, items_of, value_of},
};
use reins_tool::{has_words, words_of};
use url::form_urlencoded;

use crate::{Drafting, request::Said};

const SECRET_NAMES: &str = "password|passcode|passphrase|secret|token|api key|apikey|access key|private key|pin|cvv|cvc|\
    card number|security code|verification code|one time|otp|ssn|social security";
/// As a field's label these are ordinary words, such as a mail's signature.
const SECRET_KEYS: [&str; 5] = ["key", "signature", "sig", "auth", "sessionid"];

/// A name for a value, from the start of the label that it stood by.
pub(crate) fn stem_of(label: &str) -> String {
    const MOST_WORDS: usize = 3;
    let start =
        label.split(['(', ':', ';', ',', '…']).find(|part| part.contains(char::is_alphanumeric));
    let mut words = words_of(&start.unwrap_or_default().to_lowercase());
    if words.iter().filter(|word| word.chars().count() > 2).count() > 1 {
        words.retain(|word| word.chars().count() > 1);
    }
    words.truncate(if words.len() > MOST_WORDS + 1 { MOST_WORDS - 1 } else { MOST_WORDS });
    let stem: String = words.join("_").chars().take(30).collect();
    if stem.is_empty() { "value".into() } else { stem }
}

/// Two fields that both hold "1" or "no" need not hold the same next time.
fn is_distinctive(value: &str) -> bool {
    let length = value.trim().chars().count();
    length > 4
        || length > 2
            && value.contains(char::is_alphabetic)
            && !["yes", "true"].contains(&value.to_lowercase().as_str())
}

fn names_secret(label: &str) -> bool {
    let words = words_of(label).join(" ");
    SECRET_NAMES.split('|').any(|name| has_words(&words, name))
}

fn plain(template: &str) -> String {
    template::fill(template, |_| None)
}

fn unquoted(value: &str) -> &str {
    let inside =
        |mark: char| value.strip_prefix(mark)?.strip_suffix(mark).filter(|it| !it.contains(mark));
    ['"', '*', '%'].into_iter().find_map(inside).unwrap_or(value)
}

impl Drafting {
    /// What a list calls the value that a search is for.
    pub(crate) fn column_of(&self, value: &str) -> Option<String> {
        let value = unquoted(value);
        let mut places = self.taken.iter().flat_map(|taken| &taken.places);
        places.find_map(|place| {
            let cell =
                place.cells.iter().find(|cell| cell.text == value && !cell.column.is_empty());
            let own = (place.name == value
                && place.cells.iter().any(|cell| !cell.column.is_empty()))
            .then_some(&place.label);
            cell.map(|cell| &cell.column).or(own).filter(|label| !label.is_empty()).cloned()
        })
    }

    /// Whether some step so far finds its target or its page by that value.
    pub(crate) fn picks_a_record(&self, name: &str) -> bool {
        let steps = self.routine.steps.iter().chain(self.taken.iter().map(|taken| &taken.step));
        let (name, _) = template::split(name);
        steps.flat_map(|step| step.needs()).any(|(own, usage)| own == name && usage != Use::Input)
    }

    pub(crate) fn set_value(&mut self, name: &str, value: String) {
        let parameters = self.routine.parameters.iter_mut();
        parameters.filter(|own| own.name == name).for_each(|own| own.default = Some(value.clone()));
        self.values
            .iter_mut()
            .filter(|(own, _)| own == name)
            .for_each(|own| own.1.clone_from(&value));
    }

    pub(crate) fn name_of(&self, value: &str) -> Option<String> {
        let same = self.values.iter().find(|(_, own)| own.to_lowercase() == value.to_lowercase());
        same.filter(|_| is_distinctive(value)).map(|(name, _)| name.clone())
    }

    /// Those that may be looked for in other texts, the longest first.
    pub(crate) fn chosen_values(&self) -> Values {
        let mut values = self.routine.without_secrets(&self.values);
        values.extend(self.file_parts(Part::FileName));
        values.retain(|(_, value)| is_distinctive(value));
        values.sort_by_key(|(_, value)| std::cmp::Reverse(value.len()));
        values
    }

    /// That part of each file that has been uploaded so far, under the name that stands for it.
    fn file_parts(&self, part: Part) -> Values {
        let uploads = self.taken.iter().filter_map(|taken| match &taken.step.act {
            Act::Upload { files, .. } => Some(files),
            _ => None,
        });
        let named = |name: String| {
            let path = value_of(&self.values, &name)?;
            Some((name + part.suffix(), part.of(&path))).filter(|(_, own)| *own != path)
        };
        uploads.flatten().flat_map(|file| template::names(file)).filter_map(named).collect()
    }

    /// The names that a site makes of the user's values of several words, as for a page's address.
    fn slugs(&self) -> Values {
        let values = self.routine.without_secrets(&self.values);
        let forms =
            values.iter().filter(|(_, value)| value.contains(' ')).flat_map(|(name, value)| {
                [Part::Slug, Part::Snake]
                    .map(|part| (format!("{name}{}", part.suffix()), part.of(value)))
            });
        forms.filter(|(_, form)| form.contains(['-', '_'])).collect()
    }

    /// What stands for a whole name or cell: a value, or a file as a site lists it.
    pub(crate) fn known_as(&self, text: &str) -> Option<String> {
        let mut files =
            [Part::FileName, Part::FileStem].into_iter().flat_map(|part| self.file_parts(part));
        self.name_of(text).or_else(|| Some(files.find(|(_, own)| own == text)?.0))
    }

    pub(crate) fn free_name(&self, label: &str) -> String {
        let stem = stem_of(label);
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let is_free = |name: &String| {
            self.routine.free_name(name) == *name && self.values.iter().all(|(own, _)| own != name)
        };
        [stem.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
    }

    pub(crate) fn parameter_for(&mut self, label: &str, value: &str) -> String {
        // In a repair, a step that is done again takes the parameter that it had.
        let stem = stem_of(label);
        let is_unused = |name: &str| {
            self.taken
                .iter()
                .map(|taken| &taken.step)
                .chain(&self.routine.steps)
                .all(|step| step.needs().iter().all(|(own, _)| own != name))
        };
        let again = self
            .values
            .iter()
            .filter(|(name, own)| own == value && is_unused(name))
            .max_by_key(|(name, _)| *name == stem);
        let secret = looks_secret(value) || value.contains(MASK) || names_secret(label);
        if let Some(name) = self.name_of(value).or(again.map(|(name, _)| name.clone())) {
            let same = self.routine.parameters.iter_mut().find(|own| own.name == name);
            if let Some(parameter) = same.filter(|_| secret) {
                (parameter.secret, parameter.default) = (true, None);
            }
            return name;
        }
        let name = self.free_name(label);
        self.routine.parameters.push(Parameter {
            name: name.clone(),
            default: (!secret).then(|| value.into()),
            secret,
        });
        self.values.push((name.clone(), value.into()));
        name
    }

    pub(crate) fn find_parameters(&mut self) {
        let mut index = 0;
        while index < self.taken.len() {
            let mut step = self.taken[index].step.clone();
            let places = self.taken[index].places.clone();
            let mut doubts = Vec::new();
            let mut before = index.checked_sub(1).map(|before| self.taken[before].step.act.clone());
            let follows_field =
                before.iter_mut().flat_map(Act::targets_mut).any(|target| target.takes_text());
            let is_loop = matches!(step.each, Some(Each::Row { .. }));
            for (target, place) in step.act.targets_mut().into_iter().zip(&places) {
                doubts.extend(self.describe(target, place, follows_field, is_loop));
            }
            // "Move to Trash" in a list of actions is what the routine does, and no value.
            let is_command = match &step.act {
                Act::Type { into, text, .. } if into.role == "combobox" => {
                    let (said, is_grave) =
                        (self.request.says(text), Consequence::named_by(text).is_some());
                    let is_listed = places.iter().any(|place| place.is_command);
                    is_listed && (is_grave || said != Said::Exactly) || is_grave && said == Said::No
                }
                _ => false,
            };
            match &mut step.act {
                Act::Open { address, .. } => *address = self.vary_address(&plain(address)),
                Act::Type { into, text, enter, .. }
                    if !text.is_empty() && !into.is_toggle() && !is_command =>
                {
                    let label = if into.name.is_empty() {
                        let place = places.first().cloned().unwrap_or_default();
                        let beside = place.cells.into_iter().map(|cell| cell.text);
                        let mut labels = beside.chain([place.field]);
                        labels.find(|label| !label.is_empty()).unwrap_or("text".into())
                    } else {
                        plain(&into.name)
                    };
                    if into.role == "combobox"
                        && let Some(named) = self.request.name_for_option(&plain(text))
                    {
                        *text = literal(&named);
                    }
                    let is_search = *enter || into.role == "searchbox";
                    let label = self.column_of(&plain(text)).filter(|_| is_search).unwrap_or(label);
                    doubts.extend(self.vary_input(text, &label, &mut index));
                }
                Act::Answer { text: Some(text), says, .. } => {
                    let label = if names_secret(says) { "secret answer" } else { "answer" };
                    doubts.extend(self.vary_input(text, label, &mut index))
                }
                Act::Upload { files, .. } => files.iter_mut().for_each(|file| {
                    *file = placeholder(&self.parameter_for("file", &plain(file)))
                }),
                _ => {}
            }
            if step.judgement.is_empty() {
                step.judgement = doubts.into_iter().next().unwrap_or_default();
            }
            self.taken[index].step = step;
            for value in std::mem::take(&mut self.taken[index].kept) {
                self.read_before(index + 1, &value, true);
            }
            index += 1;
        }
    }

    /// `index` is that of the step, and moves on if a reading is put before it.
    fn vary_input(&mut self, text: &mut String, label: &str, index: &mut usize) -> Option<String> {
        let value = plain(text);
        let is_said =
            |text: &str| has_words(&self.request.whole, text) || self.name_of(text).is_some();
        let slug = self.slugs().into_iter().find(|(_, slug)| *slug == value);
        let slug = slug.filter(|_| !self.request.whole.contains(&value));
        let is_given = slug.is_none() && (is_said(&value) || items_of(&value).all(is_said));
        // The marks of a search's own syntax are no part of the value.
        let core = unquoted(value.trim());
        if core != value && is_said(core) {
            *text = abstract_value(&literal(&value), core, &self.parameter_for(label, core));
            return None;
        }
        if !is_given && let Some(name) = self.read_before(*index, &value, false) {
            *index += 1;
            *text = placeholder(&name);
            return None;
        } else if let Some((name, _)) = slug {
            *text = placeholder(&name);
            return None;
        }
        let may_be_secret = looks_secret(&value) || value.contains(MASK) || names_secret(label);
        if !may_be_secret && let Some(marked_up) = self.vary_lines(&value, label) {
            *text = marked_up;
            return None;
        }
        if !is_given
            && !may_be_secret
            && let Some(composed) = self.vary_parts(&value, label)
        {
            *text = composed;
            return Some("The model wrote this text round your values. A run types the same words, with its own values.".into());
        }
        *text = placeholder(&self.parameter_for(label, &value));
        (!is_given).then(|| "The model came up with this value, which is not in your request. A run types the one that it is given.".into())
    }

    /// For a text whose every line is the user's, to which the model has added only marks.
    fn vary_lines(&mut self, text: &str, label: &str) -> Option<String> {
        let is_written = |line: &&str| line.contains(char::is_alphanumeric);
        let lines = || text.lines().filter(is_written);
        let cores: Vec<&str> =
            lines().map(|line| self.request.core_of(line)).collect::<Option<_>>()?;
        if lines().zip(&cores).all(|(line, core)| line.trim() == *core) {
            return None;
        }
        let varied = text.split('\n').map(|line| {
            match self.request.core_of(line).filter(|_| is_written(&line)) {
                Some(core) => {
                    abstract_value(&literal(line), core, &self.parameter_for(label, core))
                }
                None => literal(line),
            }
        });
        Some(varied.collect::<Vec<_>>().join("\n"))
    }

    /// Puts names for the user's values in a text that the model composed, if it has any.
    fn vary_parts(&mut self, text: &str, label: &str) -> Option<String> {
        for line in text.lines() {
            let cells: Vec<&str> =
                line.split(['|', ',', ';', ':', '\t', '[', ']']).map(str::trim).collect();
            // In a row of values, one in small letters is a value too. A word before a colon is a key.
            let is_value = |cell: &&str| {
                cells.len() > 2
                    && self.request.says(cell) == Said::Exactly
                    && !line.contains(&format!("{cell}:"))
            };
            let parts = self
                .request
                .part_of(line.trim())
                .into_iter()
                .chain(cells.iter().copied().filter(is_value));
            let mut parts: Vec<&str> = parts.collect();
            parts.sort_by_key(|part| line.find(part));
            for part in parts {
                let is_known = self.values.iter().any(|(_, value)| has_words(value, part));
                // Of a number that stands twice, only one may be the user's.
                if !is_known && text.matches(part).count() == 1 {
                    let key = line
                        .split_once(part)
                        .and_then(|(key, _)| key.trim().strip_suffix([':', '=']));
                    let said = self.request.label_before(part).map(String::from);
                    self.parameter_for(key.or(said.as_deref()).unwrap_or(label), part);
                }
            }
        }
        let mut values = self.routine.without_secrets(&self.values);
        values.retain(|(_, value)| {
            is_distinctive(value) || value.len() > 2 && text.matches(value).count() == 1
        });
        values.sort_by_key(|(_, value)| std::cmp::Reverse(value.len()));
        let put_in =
            |text: String, (name, value): &(String, String)| abstract_value(&text, value, name);
        Some(values.iter().fold(literal(text), put_in)).filter(|it| *it != literal(text))
    }

    fn vary_address(&mut self, address: &str) -> String {
        let (address, fragment) = address.split_at(address.find('#').unwrap_or(address.len()));
        let (path, query) = address.split_once('?').unwrap_or((address, ""));
        let path = self.vary_path(path);
        let query = self.vary_pairs(query, address);
        let query = if query.is_empty() { query } else { format!("?{query}") };
        // Sign-in links and single-page apps put their values after the `#`.
        let start = fragment.find('?').map_or(fragment.len().min(1), |mark| mark + 1);
        let (route, pairs) = fragment.split_at(start);
        format!("{path}{query}{}{}", template::literal(route), self.vary_pairs(pairs, address))
    }

    /// The name for a record's number that the user gave, however short.
    fn name_for_number(&mut self, label: &str, text: &str) -> Option<String> {
        if !text.contains(|c: char| c.is_ascii_digit()) || self.request.says(text) != Said::Exactly
        {
            return None;
        }
        let known = self.values.iter().find(|(_, own)| own == text).map(|(name, _)| name.clone());
        Some(known.unwrap_or_else(|| self.parameter_for(label, text)))
    }

    fn vary_path(&mut self, path: &str) -> String {
        const SITE_PARTS: usize = 3;
        let parts: Vec<&str> = path.split('/').collect();
        let varied = parts.iter().enumerate().map(|(at, part)| {
            let label = if at > SITE_PARTS { parts[at - 1] } else { "number" };
            let name = (at >= SITE_PARTS).then(|| self.name_for_number(label, part)).flatten();
            name.map_or_else(|| literal(part), |name| placeholder(&name))
        });
        varied.collect::<Vec<_>>().join("/")
    }

    fn vary_pairs(&mut self, query: &str, address: &str) -> String {
        let mut pairs = Vec::new();
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            let (key, value) = form_urlencoded::parse(pair.as_bytes()).next().unwrap_or_default();
            let is_secret = looks_secret(&value)
                || names_secret(&key)
                || words_of(&key).iter().any(|word| SECRET_KEYS.contains(&word.as_str()));
            // One that the user gave only inside an address is part of that address.
            let is_chosen = is_distinctive(&value)
                && has_words(&self.request.whole.replace(address, ""), &value)
                || self.name_of(&value).is_some();
            pairs.push(
                match pair.split_once('=').filter(|_| !value.is_empty() && (is_secret || is_chosen))
                {
                    Some((written, _)) => {
                        let label = if is_secret {
                            format!("{key} secret")
                        } else if key.len() == 1 {
                            "query".into()
                        } else {
                            key.into()
                        };
                        format!(
                            "{}={}",
                            template::literal(written),
                            placeholder(&self.parameter_for(&label, &value))
                        )
                    }
                    None => match pair.split_once('=').zip(self.name_for_number(&key, &value)) {
                        Some(((written, _), name)) => {
                            format!("{}={}", literal(written), placeholder(&name))
                        }
                        None => literal(pair),
                    },
                },
            );
        }
        pairs.join("&")
    }

    /// A value that varies does so wherever it stands: in "Delete Bob", a dialog or an address.
    pub(crate) fn spread_values(&mut self) {
        let secrets = self.values.iter().filter(|(name, _)| {
            self.routine.parameter(name).is_some_and(|parameter| parameter.secret)
        });
        let values: Values =
            secrets.cloned().chain(self.chosen_values()).chain(self.slugs()).collect();
        let mut unread: Vec<String> = self
            .taken
            .iter()
            .filter_map(|taken| {
                if let Act::Read(reading) = &taken.step.act {
                    Some(reading.name.clone())
                } else {
                    None
                }
            })
            .collect();
        for taken in &mut self.taken {
            let own_input = if let Act::Type { text, .. } = &taken.step.act {
                template::names(text)
            } else {
                Vec::new()
            };
            for slot in taken.step.templates().filter(|slot| {
                slot.usage != Use::Input
                    && !["expect.address", "expect.says"].contains(&slot.key.as_str())
            }) {
                let is_own_label =
                    |name: &String| own_input.contains(name) && slot.usage == Use::Identity;
                for (name, value) in values.iter().filter(|(name, _)| {
                    unread.iter().all(|it| it != template::split(name).0) && !is_own_label(name)
                }) {
                    *slot.text = match slot.usage {
                        Use::Address => in_path(slot.text, &encoded(value), name),
                        _ => abstract_value(slot.text, value, name),
                    };
                }
            }
            if let Act::Read(reading) = &taken.step.act {
                unread.retain(|name| *name != reading.name);
            }
        }
    }
}

/// Only a whole segment of the path, and never the site.
fn in_path(address: &str, value: &str, name: &str) -> String {
    let (path, rest) = address.split_at(address.find(['?', '#']).unwrap_or(address.len()));
    let segments = path.split('/').enumerate().map(|(index, segment)| {
        if (index > 2 || path.starts_with('/')) && segment == value {
            placeholder(name)
        } else {
            segment.into()
        }
    });
    segments.collect::<Vec<_>>().join("/") + rest
}
