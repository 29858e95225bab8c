//! What a recording of the user has in place of a request: the values that they typed or chose.

use std::collections::BTreeMap;

use reins_journal::{Outcome, Record};
use reins_page::{Among, Whereabouts};
use reins_policy::Consequence;
use reins_routine::{
    step::{Act, TextPlace},
    template,
};
use reins_tool::has_words;

use crate::{
    Taken,
    targets::{is_navigation, rivals_of},
};

/// A model's calls, and then the user's steps as they last stood.
pub(crate) fn outcomes(records: &[Record]) -> Vec<&Outcome> {
    let mut steps = BTreeMap::new();
    let mut calls = Vec::new();
    for record in records {
        match record {
            Record::Outcome(outcome) => calls.push(outcome),
            Record::Recorded { number, removed: true, .. } => drop(steps.remove(number)),
            Record::Recorded { number, step, .. } => drop(steps.insert(number, &**step)),
            _ => {}
        }
    }
    // What ran in the session afterwards, such as a trial of the routine, is no part of a recording.
    if steps.is_empty() { calls } else { steps.into_values().collect() }
}

/// A person clicks a field before typing, and searches a list before choosing. A step does both.
pub(crate) fn tidy(taken: &mut Vec<Taken>) {
    for index in (0..taken.len()).rev() {
        let acts: Vec<&Act> = taken[index..].iter().take(3).map(|it| &it.step.act).collect();
        let is_quiet =
            |count: usize| taken[index..index + count].iter().all(|it| it.own_writes().is_empty());
        match acts[..] {
            _ if is_overruled(&taken[index..]) => drop(taken.remove(index)),
            [Act::Click { on, .. }, Act::Type { into, .. }, ..]
                if on == into && matches!(&*on.role, "textbox" | "searchbox") && is_quiet(1) =>
            {
                let Taken { result, later, kept, .. } = taken.remove(index);
                if let Some(before) = taken[..index].last_mut() {
                    before.later.extend([result].into_iter().chain(later));
                    before.kept.extend(kept);
                }
            }
            [
                Act::Click { on: list, .. },
                Act::Type { into: search, .. },
                Act::Click { on: option, .. },
            ] if list.role == "combobox"
                && search.name.is_empty()
                && option.role == "option"
                && is_quiet(2) =>
            {
                let (into, text) = (list.clone(), option.name.clone());
                let chosen = taken.drain(index + 1..index + 3).next_back();
                taken[index].step.act =
                    Act::Type { into, text, place: TextPlace::Option, enter: false };
                taken[index].result = chosen.map(|chosen| chosen.result).unwrap_or_default();
            }
            _ => {}
        }
    }
}

/// Whether the first chose a radio button, and another of its group was chosen before anything was sent.
fn is_overruled(taken: &[Taken]) -> bool {
    let group = |taken: &Taken| {
        let place = taken.places.first().filter(|place| place.role == "radio")?;
        let name = if place.field.is_empty() { &place.label } else { &place.field };
        let row = (place.among == Among::Twins).then(|| place.key.clone());
        (!name.is_empty()).then(|| (name.clone(), row))
    };
    let is_unsent = |it: &&Taken| it.own_writes().is_empty() && !it.result.is_new_page();
    let mut unsent = taken.iter().take_while(is_unsent).map(group);
    unsent.next().flatten().is_some_and(|first| unsent.flatten().any(|later| later == first))
}

/// Each in quotation marks, as a request would name it.
pub(crate) fn request_of(taken: &[Taken]) -> String {
    let mut values: Vec<String> = Vec::new();
    let plain = |text: &str| template::fill(text, |_| None).trim().to_owned();
    for (index, Taken { step, places, .. }) in taken.iter().enumerate() {
        match &step.act {
            Act::Type { into, text, .. }
                if !into.is_toggle() && !places.iter().any(|it| it.is_command) =>
            {
                let is_order = into.role == "combobox" && Consequence::named_by(text).is_some();
                values.extend((!is_order).then(|| plain(text)))
            }
            Act::Answer { text: Some(text), .. } => values.push(plain(text)),
            _ => {}
        }
        // Pointing only brings out the control that the next step uses.
        let is_hover = |taken: &Taken| matches!(taken.step.act, Act::Hover { .. });
        let was_hidden = taken[..index].last().is_some_and(is_hover);
        for place in places.iter().filter(|_| !is_hover(&taken[index])) {
            values.extend(choice_at(place, &values, was_hidden));
        }
    }
    values.retain(|value| !value.is_empty());
    values.iter().map(|value| format!("“{value}”\n")).collect()
}

/// What the user picked from among like things by acting on that target, unless an earlier value did.
fn choice_at(place: &Whereabouts, earlier: &[String], was_hidden: bool) -> Option<String> {
    let name = if place.stem.is_empty() { &place.name } else { &place.stem };
    let is_command = Consequence::named_by(name).is_some();
    let is_entry = place.is_choice
        && (!place.list.is_empty()
            || matches!(&*place.role, "option" | "radio" | "menuitemradio" | "menuitemcheckbox"));
    let twins: usize = rivals_of(place).iter().filter(|it| it.name).map(|it| it.count).sum();
    let has_twins = twins > 0;
    if is_entry && !(has_twins && place.list.is_empty()) {
        return (!is_command && !is_navigation(place)).then(|| name.clone());
    }
    let texts = || place.cells.iter().map(|cell| &cell.text);
    let is_known = |text: &String| earlier.iter().any(|it| it.len() > 2 && has_words(text, it));
    if place.in_menu || is_known(name) || texts().any(is_known) {
        return None;
    }
    let is_in_list = matches!(place.among, Among::Twins | Among::List);
    let named = texts()
        .filter(|text| is_in_list && text.len() > 2 && *text != name && has_words(name, text));
    let quoted =
        name.split_once('“').and_then(|(_, rest)| Some(rest.rsplit_once('”')?.0.to_owned()));
    let record = quoted.or(named.max_by_key(|text| text.len()).cloned());
    let is_record =
        place.role == "link" && is_in_list && !is_navigation(place) && !place.leads_to.is_empty();
    let has_headers = place.cells.iter().any(|cell| !cell.column.is_empty());
    let is_rows_command = match &*place.role {
        // A link beside nothing but a title leads to a part of the site.
        _ if has_twins && is_navigation(place) => was_hidden || texts().count() > 2,
        // One namesake may just be the button that opened this one's panel.
        _ if has_twins => twins > 1 || has_headers || was_hidden || texts().count() > 1,
        "button" => is_in_list && (was_hidden || has_headers),
        _ => is_in_list && was_hidden,
    };
    match record {
        Some(_) => record,
        None if is_rows_command => row_key(place),
        None => {
            let is_one_of_many = place.is_choice && (is_record || place.role == "checkbox");
            (is_one_of_many && !place.is_next_page && !is_command).then(|| name.clone())
        }
    }
}

/// The first cell that no other row has, and words rather than a number.
fn row_key(place: &Whereabouts) -> Option<String> {
    let rivals = rivals_of(place);
    let own = (place.cells.iter().enumerate())
        .filter(|(at, cell)| {
            !cell.text.is_empty() && rivals.iter().all(|it| !it.cells.contains(at))
        })
        .map(|(_, cell)| &cell.text);
    own.min_by_key(|text| !text.contains(char::is_alphabetic)).cloned()
}
