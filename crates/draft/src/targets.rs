//! The smallest description that fitted only a step's target, and which parts of it are the user's.

use reins_page::{Among, Cell, Rival, Whereabouts};
use reins_policy::Consequence;
use reins_routine::{
    file::gist,
    step::{ANY_ROLE, Act, RowRule, Target},
    template::{abstract_value, literal, names, placeholder},
};
use reins_tool::has_words;

use crate::{
    Drafting,
    request::{Said, without_marks},
};

const MOST_RULES: usize = 3;
pub(crate) const CANNOT_BE_TOLD: &str = "Nothing on the page told its target from another, so a run stops here. Give it a row or a section.";

/// A cell with its place among the row's.
pub(crate) type Placed<'a> = (usize, &'a Cell);

/// A session from before pages were compared says only which cells some namesake shared.
pub(crate) fn rivals_of(place: &Whereabouts) -> Vec<Rival> {
    place.rivals.clone().unwrap_or_else(|| {
        let has_double = !place.section.is_empty();
        let shared = place.cells.iter().enumerate().filter(|(_, cell)| cell.shared || has_double);
        let cells = shared.map(|(at, _)| at).collect();
        let rival = Rival {
            name: true,
            cells,
            section: false,
            leads_to: true,
            field: true,
            list: true,
            count: 1,
        };
        (place.among == Among::Twins || has_double).then_some(rival).into_iter().collect()
    })
}

/// A link to a part of the site, and not to a record or a filter.
pub(crate) fn is_navigation(place: &Whereabouts) -> bool {
    !place.leads_to.is_empty()
        && place.list.is_empty()
        && !place.leads_to.contains(|c: char| c.is_ascii_digit() || c == '=')
}

/// Those that are neither the control's own label nor a table's headers.
fn cells_of(place: &Whereabouts) -> Vec<Placed<'_>> {
    let is_label =
        |cell: &Cell| has_words(&place.name, &cell.text) || gist(&cell.text) == gist(&cell.column);
    place.cells.iter().enumerate().filter(|(_, cell)| !is_label(cell)).collect()
}

fn rule(is: String, (at, cell): Placed) -> RowRule {
    let column = Some(cell.column.clone()).filter(|column| !column.is_empty());
    RowRule { is: Some(is), column, position: Some(at + 1), ..RowRule::default() }
}

fn rule_for_words(name: &str, placed: Placed) -> RowRule {
    RowRule {
        is: None,
        has: Some(placeholder(name)),
        position: None,
        ..rule(String::new(), placed)
    }
}

impl Drafting {
    fn chosen(&self, text: &str) -> String {
        match self.is_shown {
            true => format!("Every run takes “{text}”, whatever values it is given."),
            false => format!(
                "The model chose “{text}”, which you did not name. A run takes that one, and does not choose afresh."
            ),
        }
    }

    /// An editor that opens in a row has its boxes' labels among its cells.
    fn labels_a_box(&self, place: &Whereabouts, cell: &Cell) -> bool {
        let mut places = self.taken.iter().flat_map(|taken| &taken.places);
        place.rivals.as_ref().is_some_and(Vec::is_empty)
            && places.any(|other| other.role == "checkbox" && other.name == cell.text)
    }

    /// The cells of its row that hold the user's values.
    pub(crate) fn named_cells<'a>(&self, place: &'a Whereabouts) -> Vec<Placed<'a>> {
        let is_record = matches!(place.among, Among::Twins | Among::List) && !place.in_menu;
        let is_named = |(_, cell): &Placed| match self.request.says(&cell.text) {
            _ if self.labels_a_box(place, cell) => false,
            _ if self.known_as(&cell.text).is_some() => true,
            Said::Exactly => true,
            Said::Loosely => {
                cell.text.contains(' ') || !is_navigation(place) && place.among == Among::Twins
            }
            Said::No => {
                !cell.text.contains(' ')
                    && self.request.says(without_marks(&cell.text)) == Said::Exactly
            }
        };
        let named: Vec<Placed> =
            cells_of(place).into_iter().filter(|_| is_record).filter(is_named).collect();
        // A login such as "liam" is in the request only as a part of "Liam Byrne".
        let is_part = |(_, cell): &Placed| {
            let is_longer = |other: &Cell| other.text.len() > cell.text.len();
            self.known_as(&cell.text).is_none()
                && named
                    .iter()
                    .any(|(_, other)| is_longer(other) && has_words(&other.text, &cell.text))
        };
        named.iter().copied().filter(|cell| !is_part(cell)).collect()
    }

    /// What the rows of a loop have in common, which the user may have named only in part.
    pub(crate) fn condition_cells<'a>(&self, place: &'a Whereabouts) -> Vec<Placed<'a>> {
        let named = self.named_cells(place);
        let is_partly_named = |(at, cell): &Placed| {
            self.request.part_of(&cell.text).is_some()
                && rivals_of(place).iter().any(|rival| rival.cells.contains(at))
        };
        match named.is_empty() && place.among == Among::Twins && !place.in_menu {
            true => cells_of(place).into_iter().filter(is_partly_named).take(1).collect(),
            false => named,
        }
    }

    /// `follows_field` says that the step before was in a field, whose list this may be an option of.
    /// Returns why the choice needed judgement, if it did.
    pub(crate) fn describe(
        &mut self,
        target: &mut Target,
        place: &Whereabouts,
        follows_field: bool,
        is_loop: bool,
    ) -> Option<String> {
        let name_varies = self.vary_name(target, place, follows_field);
        let mut rivals = rivals_of(place);
        if target.name == literal(&place.name) && !name_varies && !place.stem.is_empty() {
            let counted = Target { name: literal(&place.stem), counted: true, ..target.clone() };
            *target = Some(counted)
                .filter(|_| can_tell_from_all(place, &rivals))
                .unwrap_or(target.clone());
        }
        rivals.retain(|rival| rival.name || target.counted);
        if name_varies && !place.list.is_empty() {
            target.list = literal(&place.list);
            rivals.retain(|rival| rival.list);
        }
        // A name that is the user's own value needs a row only to be told from its namesakes.
        if !rivals.is_empty() || !name_varies && !target.takes_text() && !place.is_command {
            let named = if is_loop { self.condition_cells(place) } else { self.named_cells(place) };
            self.add_named_cells(target, place, named, &mut rivals);
        }
        // A link such as "elena", beside Elena Marsh, is called otherwise in another row.
        let is_records_own =
            |cell: &Cell| self.name_of(&cell.text).is_some() && has_words(&cell.text, &place.name);
        if target.role == "link"
            && !name_varies
            && !target.row.is_empty()
            && place.cells.iter().any(is_records_own)
        {
            (target.name, target.wild) = ("*".into(), true);
        }
        if matches!(place.among, Among::Dialog | Among::Text)
            && !target.takes_text()
            && !target.is_toggle()
        {
            self.add_shown_value(target, place);
        }
        if is_loop {
            return None;
        }
        // Where only one was on the page, a role alone would still fit any other that came.
        if target.is_vague() && rivals.is_empty() {
            rivals.push(Rival { name: true, count: 1, ..Rival::default() });
        }
        let doubt = self.tell_apart(target, place, rivals);
        let is_unnamed_choice = !name_varies
            && target.row.is_empty()
            && place.is_choice
            && (target.role == "option" && follows_field
                || !place.list.is_empty()
                || target.role == "link"
                    && !place.in_menu
                    && !is_navigation(place)
                    && !target.counted
                    && place.among == Among::List)
            && self.request.says(&place.name) == Said::No
            && Consequence::named_by(&place.name).is_none();
        doubt.or_else(|| is_unnamed_choice.then(|| self.chosen(&place.name)))
    }

    /// Pointing at a record's own link only brought out its row's controls, so the row is the target.
    pub(crate) fn point_at_rows(&mut self) {
        for index in 1..self.taken.len() {
            let [before, next] = &mut self.taken[index - 1..=index] else { continue };
            let is_same_row =
                before.places.first().zip(next.places.first()).is_some_and(|(a, b)| {
                    let is_value =
                        |cell: &&Cell| self.values.iter().any(|(_, own)| *own == cell.text);
                    !a.key.is_empty() && a.key == b.key
                        || b.cells.iter().any(|cell| has_words(&cell.text, &a.name)) && !a.in_menu
                        || a.cells.iter().filter(is_value).any(|cell| b.cells.contains(cell))
                });
            let (Act::Hover { on }, Some(target)) =
                (&mut before.step.act, next.step.act.targets_mut().into_iter().next())
            else {
                continue;
            };
            if !is_same_row || on.name.contains("{{") {
                continue;
            }
            let named = names(&target.name).into_iter();
            let named =
                named.map(|name| RowRule { has: Some(placeholder(&name)), ..RowRule::default() });
            let row: Vec<RowRule> = target.row.iter().cloned().chain(named).collect();
            if !row.is_empty() {
                *on = Target {
                    role: ANY_ROLE.into(),
                    row,
                    frame: on.frame.take(),
                    ..Target::default()
                };
                before.step.judgement.clear();
            }
        }
    }

    fn add_named_cells(
        &mut self,
        target: &mut Target,
        place: &Whereabouts,
        mut named: Vec<Placed>,
        rivals: &mut Vec<Rival>,
    ) {
        let is_shared = |at: &usize| rivals.iter().any(|rival| rival.cells.contains(at));
        // A first and a last name have a column each, and are one value to the user.
        if let [(at, first), (next, second)] = named[..]
            && let whole = format!("{} {}", first.text, second.text)
            && next == at + 1
            && !first.column.is_empty()
            && [first, second].iter().all(|cell| self.known_as(&cell.text).is_none())
            && !self.is_shown
            && self.request.says(&whole) == Said::Exactly
        {
            let first = rule(placeholder(&self.parameter_for("name", &whole)), (at, first));
            target.row.push(RowRule { through: Some(second.column.clone()), ..first });
            return rivals.retain(|rival| rival.cells.contains(&at) && rival.cells.contains(&next));
        }
        named.sort_by_key(|(at, _)| is_shared(at));
        named.truncate(MOST_RULES);
        let has_key = named.first().is_some_and(|(at, _)| !is_shared(at));
        for (at, cell) in &named {
            // A word that many rows have, such as a status, is a condition and not the choice.
            let is_condition = has_key && is_shared(at) && self.known_as(&cell.text).is_none();
            let label = if cell.column.is_empty() { "row" } else { &cell.column };
            let known = self.known_as(&cell.text);
            // It only repeats what earlier steps picked, in whatever order the page lists that.
            let is_echo = rivals.is_empty()
                && cell.column.is_empty()
                && known.as_ref().is_some_and(|name| self.picks_a_record(name));
            let is = match known {
                _ if is_condition => literal(&cell.text),
                Some(name) => placeholder(&name),
                None => {
                    let is_whole = self.request.says(&cell.text) != Said::No;
                    let value = if is_whole { &cell.text } else { without_marks(&cell.text) };
                    abstract_value(&literal(&cell.text), value, &self.parameter_for(label, value))
                }
            };
            let rule = rule(is, (*at, cell));
            target.row.push(RowRule { position: rule.position.filter(|_| !is_echo), ..rule });
        }
        rivals.retain(|rival| named.iter().all(|(at, _)| rival.cells.contains(at)));
        if named.is_empty() && !place.in_menu && matches!(place.among, Among::Twins | Among::List) {
            self.add_partly_named_cell(target, place, rivals);
        }
    }

    /// Such as "Marta Kos" for Marta, or "Invoice INV-7" for INV-7.
    fn add_partly_named_cell(
        &mut self,
        target: &mut Target,
        place: &Whereabouts,
        rivals: &mut Vec<Rival>,
    ) {
        let known = self.chosen_values();
        for (at, cell) in cells_of(place) {
            let is_box = self.labels_a_box(place, cell);
            let part = self.request.part_of(&cell.text);
            let is_elsewhere =
                is_navigation(place) && part.is_none_or(|part| !has_words(&place.leads_to, part));
            if rivals.iter().any(|it| it.cells.contains(&at)) || is_elsewhere || is_box {
                continue;
            }
            let label = if cell.column.is_empty() { "row" } else { &cell.column };
            if let Some((name, _)) = known.iter().find(|(_, value)| has_words(&cell.text, value)) {
                target.row.push(rule_for_words(name, (at, cell)));
                // Other rows may come to hold those words too.
                if target.is_toggle() && !rivals.is_empty() && rivals.iter().all(|it| !it.field) {
                    target.field = literal(&place.field);
                }
            } else if let Some(part) =
                part.filter(|part| has_words(&place.leads_to, part) && part.contains(' '))
            {
                // The rest of its cell is the page's, such as further links.
                target.row.push(rule_for_words(&self.parameter_for(label, part), (at, cell)));
            } else if part.is_some() && !rivals.is_empty() {
                target
                    .row
                    .push(rule(placeholder(&self.parameter_for(label, &cell.text)), (at, cell)));
            } else {
                continue;
            }
            return rivals.clear();
        }
    }

    /// "Delete Bob?" must not be answered when it asks about Alice.
    fn add_shown_value(&self, target: &mut Target, place: &Whereabouts) {
        let is_shown =
            |value: &str| cells_of(place).iter().any(|(_, cell)| has_words(&cell.text, value));
        let chosen = self.chosen_values().into_iter().filter(|(name, _)| self.picks_a_record(name));
        let shown = chosen.into_iter().find(|(_, value)| is_shown(value));
        target.row.extend(
            shown.map(|(name, _)| RowRule { has: Some(placeholder(&name)), ..RowRule::default() }),
        );
    }

    /// Adds the page's own words until no rival is left.
    fn tell_apart(
        &self,
        target: &mut Target,
        place: &Whereabouts,
        mut rivals: Vec<Rival>,
    ) -> Option<String> {
        let is_steady =
            |text: &str| !text.is_empty() && !text.contains(|c: char| c.is_ascii_digit());
        let is_in_list = place.among == Among::Twins && !is_navigation(place) && !place.in_menu;
        type Part<'a> = (&'a mut String, &'a String, fn(&Rival) -> bool);
        let mut parts: Vec<Part> = vec![
            (&mut target.list, &place.list, |rival| rival.list),
            (&mut target.leads_to, &place.leads_to, |rival| rival.leads_to),
            (&mut target.section, &place.section, |rival| rival.section),
            (&mut target.field, &place.field, |rival| rival.field),
        ];
        if place.name.is_empty() {
            parts.swap(2, 3);
        }
        parts.retain(|(own, text, _)| own.is_empty() && is_steady(text));
        // One that is enough by itself is better than several.
        parts.sort_by_key(|(_, _, shares)| rivals.iter().any(shares));
        for (own, text, shares) in parts {
            if !rivals.iter().all(shares) {
                *own = literal(text);
                rivals.retain(shares);
            }
        }
        let mut cells = cells_of(place);
        let mut first = None;
        while !rivals.is_empty() && target.row.len() < MOST_RULES {
            let left = |at: usize| rivals.iter().filter(|rival| rival.cells.contains(&at)).count();
            cells.retain(|(at, _)| left(*at) < rivals.len());
            let Some(&(at, cell)) =
                cells.iter().min_by_key(|(at, cell)| (left(*at), !is_steady(&cell.text)))
            else {
                break;
            };
            target.row.push(rule(literal(&cell.text), (at, cell)));
            rivals.retain(|rival| rival.cells.contains(&at));
            first.get_or_insert(&cell.text);
        }
        if !rivals.is_empty()
            && target.section.is_empty()
            && rivals.iter().all(|rival| !rival.section)
        {
            target.section = literal(&place.section);
            rivals.retain(|_| place.section.is_empty());
        }
        match rivals.iter().map(|rival| rival.count).sum::<usize>() {
            0 => first.filter(|_| is_in_list).map(|text| self.chosen(text)),
            _ => Some(CANNOT_BE_TOLD.into()),
        }
    }
}

/// Whether the rivals that only the count told from it can be told by something steadier.
fn can_tell_from_all(place: &Whereabouts, rivals: &[Rival]) -> bool {
    let has_steady_address =
        !place.leads_to.is_empty() && !place.leads_to.contains(|c: char| c.is_ascii_digit());
    rivals.iter().all(|rival| rival.name || !rival.section || !rival.leads_to && has_steady_address)
}
