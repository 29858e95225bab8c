//! What a session did to pages, without what failed or only looked.

use reins_journal::{Outcome, Record, Status};
use reins_page::{Click, ClickKind, Edit, History, ListEnd, Standing, Whereabouts};
use reins_policy::Tier;
use reins_routine::{
    pattern,
    seen::Seen,
    step::{Act, RowRule, Step, Tab, Target, TextPlace},
    template::literal,
    writes::redirected,
};
use reins_tool::{counted, parse_url};
use serde_json::Value;

use crate::Taken;

const LIST: &str = "downloads/list.csv";
pub(crate) const TO_START: &str =
    if cfg!(target_os = "macos") { "Meta+ArrowUp" } else { "Control+Home" };

#[derive(Default)]
struct Recording {
    taken: Vec<Taken>,
    failed: usize,
    looked: usize,
    notes: Vec<String>,
    /// The latest result that gave an address.
    page: Seen,
    /// The latest result that told of a dialog.
    dialog: String,
    unvisited_tabs: Vec<u64>,
    downloads: Vec<usize>,
}

/// With notes on what was left out.
pub(crate) fn steps(records: &[Record], must_open: bool) -> (Vec<Taken>, Vec<String>) {
    let mut recording = Recording::default();
    for outcome in crate::demonstration::outcomes(records) {
        recording.add(outcome, must_open);
    }
    let Recording { mut taken, mut failed, looked, mut notes, .. } = recording;
    failed += drop_rejected_submits(&mut taken);
    drop_retyped(&mut taken);
    notes.extend(
        (failed > 0).then(|| format!("Left out {} that failed.", counted(failed, "action"))),
    );
    notes.extend(
        (looked > 0).then(|| format!("Left out {} that only looked.", counted(looked, "action"))),
    );
    (taken, notes)
}

/// A model may write any scalar as a string.
fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn list_of(value: &Value) -> Vec<Value> {
    let parsed = value.as_str().and_then(|text| text.parse::<Value>().ok());
    parsed.as_ref().unwrap_or(value).as_array().cloned().unwrap_or_default()
}

impl Recording {
    fn add(&mut self, outcome: &Outcome, must_open: bool) {
        let call = &outcome.call;
        // Each of its steps has an outcome of its own.
        if call.tool == "browser.batch" {
            return;
        }
        let seen = Seen::of(outcome);
        if let Some((reins_page::Act::Keep { value }, last)) =
            call.act.as_ref().zip(self.taken.last_mut())
        {
            last.kept.extend((outcome.status == Status::Done).then(|| value.clone()));
            return last.later.push(seen);
        }
        let tier = call.tier.as_deref().and_then(|tier| tier.parse::<Tier>().ok());
        let only_looks = tier.is_none_or(Tier::only_looks);
        let acts = if only_looks || call.tool.starts_with("routine.") {
            Vec::new()
        } else {
            self.acts_of(outcome, &seen)
        };
        match (acts.len(), outcome.status) {
            _ if call.tool == "agent.ask_user" => self.notes.push("Left out a question to you. If you did something on the page then, do it before each run.".into()),
            (0, Status::Unknown) => self.notes.push(format!("Left out an action whose outcome is unknown: {}.", call.title)),
            (0, Status::Done) => self.looked += usize::from(call.tool.starts_with("browser.")),
            (0, _) => self.failed += usize::from(call.tool.starts_with("browser.")),
            _ => {}
        }
        if let Some(last) = self.taken.last_mut().filter(|_| {
            acts.is_empty() && outcome.status == Status::Done && call.tool.starts_with("browser.")
        }) {
            last.later.push(seen.clone());
            if call.tool == "browser.wait_for"
                && seen.was_found()
                && text_of(&call.arguments["state"]) != "hidden"
            {
                last.awaited =
                    Some(text_of(&call.arguments["text"])).filter(|text| !text.is_empty());
            }
        }
        let count = acts.len();
        // Typing before a field's text takes two steps on the one target.
        let mut places = call.targets.iter().cycle();
        for (index, mut act) in acts.into_iter().enumerate() {
            if must_open && self.taken.is_empty() && !matches!(act, Act::Open { .. }) {
                // It began in a tab that was already open.
                let Some(address) = self.page.address() else { continue };
                let open =
                    Step::from(Act::Open { address: literal(address.as_str()), new_tab: false });
                self.taken.push(Taken {
                    result: self.page.clone(),
                    is_observed: true,
                    ..open.into()
                });
            }
            let own: Vec<_> = places.by_ref().take(act.targets_mut().len()).collect();
            let mut taken =
                Taken::from(Step { site: call.place.clone().unwrap_or_default(), ..act.into() });
            taken.places = own
                .iter()
                .map(|target| target.whereabouts.clone().unwrap_or_else(|| from_row(target)))
                .collect();
            taken.step.judgement = doubt(outcome, &taken.step.act).unwrap_or_default().into();
            if matches!(taken.step.act, Act::Manual { .. }) {
                taken.step.site.clear();
            }
            taken.is_observed = outcome.report.is_some();
            if index + 1 == count {
                taken.result = seen.clone();
                let may = call.consequence.clone().unwrap_or_default();
                if taken.step.act.consequence().is_none_or(|own| own.verb() != may) {
                    taken.step.may = may;
                }
            }
            self.taken.push(taken);
        }
        self.follow(seen);
    }

    fn follow(&mut self, seen: Seen) {
        for download in seen.downloads() {
            if self.downloads.contains(&download.number) {
                continue;
            }
            self.downloads.push(download.number);
            let may_start = |step: &&mut Step| {
                matches!(step.act, Act::Click { .. } | Act::Open { .. } | Act::Answer { .. })
                    || step.act.sends_form()
            };
            let cause = self.taken.iter_mut().map(|taken| &mut taken.step).rfind(may_start);
            cause.into_iter().for_each(|step| step.expect.download = true);
        }
        self.unvisited_tabs.extend(seen.tabs(Standing::New));
        self.dialog = seen.dialog_message().unwrap_or(std::mem::take(&mut self.dialog));
        if seen.address().is_some() {
            self.page = seen;
        }
    }

    fn acts_of(&mut self, Outcome { call, status, .. }: &Outcome, seen: &Seen) -> Vec<Act> {
        let is_done = *status == Status::Done || *status == Status::Failed && seen.acted_anyway();
        let text = |key: &str| text_of(&call.arguments[key]);
        let number = |key: &str| text_of(&call.arguments[key]).parse::<f64>().unwrap_or_default();
        let is_box = (call.targets.first().and_then(|target| target.whereabouts.as_ref()))
            .is_some_and(|place| matches!(place.role.as_str(), "checkbox" | "switch" | "radio"));
        let target = |index: usize| {
            let target = call.targets.get(index)?;
            let Whereabouts { role, name, beside_password, is_ticked, .. } =
                target.whereabouts.clone().unwrap_or_else(|| from_row(target));
            let whole_row = (target.whereabouts.is_none() && !target.row.is_empty())
                .then(|| RowRule { has: Some(literal(&target.row)), ..RowRule::default() });
            (role != "document").then(|| Target {
                role,
                name: literal(&name),
                row: whole_row.into_iter().collect(),
                beside_password,
                frame: target.frame.as_ref().map(|frame| frame.name.clone()),
                ticked: (seen.tick_of_clicked())
                    .filter(|now| *now != is_ticked && !is_box)
                    .map(|_| is_ticked),
                ..Target::default()
            })
        };
        let typing = |index, text: String, place, enter| {
            let place = if seen.chose(index) { TextPlace::Option } else { place };
            Some(Act::Type { into: target(index)?, text: literal(&text), place, enter })
        };
        let Click { modifiers, hold_ms, .. } = match &call.act {
            Some(reins_page::Act::Click(click)) => click.clone(),
            _ => Click::default(),
        };
        let click = |index, how| {
            Some(Act::Click { on: target(index)?, how, modifiers: modifiers.clone(), hold_ms })
        };
        let open = |new_tab| {
            Some(Act::Open { address: literal(parse_url(&text("url")).ok()?.0.as_str()), new_tab })
        };
        let set = |text: String| typing(0, text, TextPlace::Replace, false);
        let tool = call.tool.strip_prefix("browser.").unwrap_or_default();
        let act = match (tool, text("action").as_str()) {
            _ if matches!(call.act, Some(reins_page::Act::Other { .. })) => None,
            _ if let Some(reins_page::Act::Collect { list }) = &call.act => {
                Some(Act::Extract { list: list.clone(), path: LIST.into(), pages: None })
            }
            _ if let Some(reins_page::Act::Edit { how: Edit::Prepend, text, enter }) =
                &call.act =>
            {
                let start = Act::Press { key: TO_START.into(), times: None, on: target(0) };
                return [start]
                    .into_iter()
                    .chain(typing(0, text.clone(), TextPlace::Caret, *enter))
                    .collect();
            }
            ("form", _)
                if matches!(call.act, Some(reins_page::Act::Fill { .. }))
                    || text("action") == "fill" =>
            {
                // A fill that stopped has still set some fields, on which later steps rely.
                let fields = list_of(&call.arguments["fields"]);
                let set = seen.fields_set().unwrap_or(if is_done { fields.len() } else { 0 });
                let typed = (0..set).filter_map(|index| {
                    typing(index, text_of(&fields[index]["value"]), TextPlace::Replace, false)
                });
                return typed
                    .chain(click(fields.len(), ClickKind::Single).filter(|_| is_done))
                    .collect();
            }
            ("type", _) if is_done || seen.typed() => {
                let place = if text("append") == "true" {
                    TextPlace::End
                } else if text("atCaret") == "true" {
                    TextPlace::Caret
                } else {
                    TextPlace::Replace
                };
                typing(0, text("text"), place, is_done && text("pressEnter") == "true")
            }
            _ if !is_done => return Vec::new(),
            ("navigate", "back") => Some(Act::Go(History::Back)),
            ("navigate", "forward") => Some(Act::Go(History::Forward)),
            ("navigate", "reload") => Some(Act::Go(History::Reload)),
            ("navigate", _) => open(false),
            ("tabs", "open") => open(!self.taken.is_empty()),
            ("tabs", "select") => {
                let is_new = |tab: &u64| text("tab").trim_start_matches('t') == tab.to_string();
                let was_new = self.unvisited_tabs.extract_if(.., |tab| is_new(tab)).count() > 0;
                Some(Act::SwitchTab(if was_new { Tab::New } else { Tab::Previous }))
            }
            // A second click would undo it, on a day when the box starts out ticked.
            ("click", _)
                if let Some(is_ticked) = seen.tick_of_clicked()
                    && target(0).is_some_and(|it| it.is_toggle() && it.role != "radio") =>
            {
                set(is_ticked.to_string())
            }
            ("click", _) | ("downloads", "capture") => {
                match (&*text("button"), number("clicks") as u8) {
                    ("right", _) => click(0, ClickKind::Right),
                    ("middle", _) => click(0, ClickKind::Middle),
                    (_, 2) => click(0, ClickKind::Double),
                    (_, 3) => click(0, ClickKind::Triple),
                    _ => click(0, ClickKind::Single),
                }
            }
            ("extract", _) if let Some(list) = seen.report.extraction() => Some(Act::Extract {
                list: list.source.clone(),
                path: literal(
                    Some(text("path")).as_ref().filter(|it| !it.is_empty()).unwrap_or(&list.path),
                ),
                pages: match list.end {
                    ListEnd::Reached | ListEnd::Broken(_) => None,
                    _ => Some(list.pages),
                },
            }),
            ("form", action) if action == "check" || !text("checked").is_empty() => {
                let given =
                    ["checked", "value"].map(text).into_iter().find(|value| !value.is_empty());
                set(given.unwrap_or("true".into()))
            }
            ("form", "clear") => set(String::new()),
            ("form", "append") => typing(0, text("value"), TextPlace::End, false),
            ("form", _) => set(text("value")),
            ("press_key", _) => Some(Act::Press {
                key: text("key"),
                times: Some(number("times") as u8).filter(|times| *times > 1),
                on: target(0),
            }),
            ("hover", _) => target(0).map(|on| Act::Hover { on }),
            ("scroll", _) if seen.has_additions() => Some(Act::Scroll {
                on: target(0),
                right: number("dx") as i32,
                down: number("dy") as i32,
            }),
            ("drag", _) if call.targets.len() > 2 => None,
            ("dialog", _) if seen.report.done.contains(&reins_page::Done::Allowed) => None,
            ("drag", _) => target(0).zip(target(1)).map(|(from, to)| Act::Drag { from, to }),
            ("upload", _) => {
                let paths = list_of(&call.arguments["paths"]);
                let files = paths.iter().map(|path| literal(&text_of(path))).collect();
                target(0).map(|to| Act::Upload { to, files })
            }
            ("dialog", action) => Some(Act::Answer {
                says: literal(&self.dialog),
                accept: action == "accept",
                text: Some(literal(&text("text"))).filter(|text| !text.is_empty()),
            }),
            ("scroll" | "tabs" | "downloads" | "session" | "reset", _) => return Vec::new(),
            _ => None,
        };
        vec![act.unwrap_or_else(|| Act::Manual { what: call.title.clone() })]
    }
}

/// For a session that was recorded before targets had whereabouts.
fn from_row(target: &reins_page::Target) -> Whereabouts {
    Whereabouts { role: target.role.clone(), name: target.name.clone(), ..Whereabouts::default() }
}

fn doubt(Outcome { call, status, .. }: &Outcome, act: &Act) -> Option<&'static str> {
    Some(match act {
        Act::Manual { .. } => "Remove this step if the task does not need it.",
        Act::Answer { says, .. } if says.is_empty() => "Give some words that the dialog must say.",
        Act::Press { on: None, .. } => "The key goes wherever the focus is, which is not checked.",
        _ if *status != Status::Done => {
            "It ended in an error, but had an effect that later steps may need."
        }
        _ if !call.arguments["x"].is_null() || !call.arguments["from"]["x"].is_null() => {
            "The model aimed at a point in a picture. A run aims at the middle of what was there."
        }
        _ => return None,
    })
}

/// A form that was sent, turned down, corrected and sent again is sent once.
fn drop_rejected_submits(taken: &mut Vec<Taken>) -> usize {
    let is_rejected = |index: usize| {
        let corrections = taken[index + 1..]
            .iter()
            .take_while(|later| match &later.step.act {
                Act::Type { enter, .. } => !enter,
                Act::Click { on, .. } => on.is_toggle() || on.takes_text() || on.role == "option",
                _ => false,
            })
            .count();
        let is_same = |again: &Taken| match (&taken[index].step.act, &again.step.act) {
            (Act::Click { .. }, Act::Click { .. }) => {
                corrections > 0 && taken[index].step.act == again.step.act
            }
            (Act::Type { into, enter: true, .. }, Act::Type { into: other, enter: true, .. }) => {
                into == other
            }
            _ => false,
        };
        let again = taken.get(index + 1 + corrections).filter(|again| is_same(again));
        again.is_some_and(|again| {
            let typed_before =
                taken[..index].iter().rev().take_while(|it| it.step.act.only_types());
            let mut fields =
                taken[index + 1..=index + corrections].iter().flat_map(|it| &it.places);
            // A form's own button often has the name of the one that opens it.
            let opened_them = fields
                .any(|field| taken[index].result.added(&field.role, &field.name))
                && !taken[index].result.is_new_page()
                && taken[index].result.errors().next().is_none();
            !opened_them
                && was_turned_down(&taken[index], again, corrections >= typed_before.count())
        })
    };
    let rejected: Vec<usize> = (0..taken.len()).filter(|index| is_rejected(*index)).collect();
    rejected.iter().rev().for_each(|index| drop(taken.remove(*index)));
    rejected.len()
}

/// Whether the site answered a submit otherwise than the same submit after it. Where every field
/// `is_retyped`, the two may be two entries, and only a plain refusal counts.
fn was_turned_down(first: &Taken, again: &Taken, is_retyped: bool) -> bool {
    let seen = &first.result;
    let answers = |taken: &Taken| taken.own_writes().iter().map(redirected).collect::<Vec<_>>();
    let is_unsent =
        answers(first).is_empty() && (!answers(again).is_empty() || !seen.shows_reaction());
    let says_otherwise = seen.texts().next().is_some()
        && seen
            .texts()
            .all(|line| again.result.texts().all(|other| !pattern::is_like(line, other)));
    first.is_observed
        && (seen.invalid_field().is_some()
            || seen.errors().next().is_some()
            || is_unsent && !seen.is_new_page()
            || answers(first).contains(&false) && answers(again).contains(&true)
            || says_otherwise && !is_retyped)
}

/// Of the values that one field was given in a row of typing, only the last counts.
fn drop_retyped(taken: &mut Vec<Taken>) {
    let field = |taken: &Taken| match &taken.step.act {
        Act::Type { into, place: TextPlace::Replace, enter: false, .. } => {
            let place = taken.places.first()?;
            let is_alone = place.rivals.as_ref().is_some_and(Vec::is_empty);
            let row = (!is_alone).then(|| {
                (place.cells.clone(), place.section.clone(), place.field.clone(), place.key.clone())
            });
            // What the site has taken cannot be left out.
            taken.own_writes().is_empty().then(|| (into.clone(), row))
        }
        _ => None,
    };
    for index in (0..taken.len()).rev() {
        if field(&taken[index])
            .is_some_and(|own| taken[index + 1..].iter().map_while(field).any(|later| later == own))
        {
            taken.remove(index);
        }
    }
}
