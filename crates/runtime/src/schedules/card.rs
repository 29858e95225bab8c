//! A schedule in words: the card that approves it, and its line in a list.

use std::collections::BTreeSet;

use reins_host::Result;
use reins_policy::{Allowance, Tier};
use reins_protocol::{Detail, ScheduleCard, ScheduledTask, Trigger};
use reins_routine::{Routine, values::value_of};
use reins_schedule::dates;
use reins_tool::{counted, shorten};
use sha2::{Digest, Sha256};

use super::{
    candidate::Candidate,
    stored::{Terms, now, parse_all},
};

pub(super) fn card(candidate: &Candidate) -> Result<ScheduleCard> {
    let Candidate { terms, routine, values, present, waiting, .. } = candidate;
    let mut details = Vec::new();
    let mut add = |label: &str, value: String| {
        details.extend((!value.is_empty()).then(|| Detail { label: label.into(), value }))
    };
    add("When", when(terms));
    if let Some(timetable) = terms.timetable()? {
        let shown = |time| timetable.local(time).strftime("%a %-d %b %Y, %H:%M %Z").to_string();
        add("Next", timetable.times_after(now()).take(3).map(shown).collect::<Vec<_>>().join("\n"));
        let choice = if terms.catches_up() { "It runs once" } else { "It waits for the next" };
        add("After missed times", choice.into());
    }
    if let Trigger::Folder { max_rows, .. } = terms.setup.trigger {
        add(
            "Rows",
            format!(
                "At most {max_rows} in a file. Whoever can put a file there chooses their values"
            ),
        );
    }
    if !present.is_empty() {
        add("Left alone", format!("The {} there now", counted(present.len(), "file")));
    } else if *waiting > 0 {
        add("To be run", format!("{} that came meanwhile", counted(*waiting, "file")));
    }
    add("Browser", "An isolated one with no window, even while the browser is switched off".into());
    add("Profile", terms.profile.clone().unwrap_or_default());
    add("Workspace", terms.setup.workspace.clone().unwrap_or_default());
    add("Private hosts", terms.setup.allowed_hosts.join(", "));
    if let ScheduledTask::Request { text, max_spend, .. } = &terms.setup.task {
        add("Request", text.clone());
        add("It may", leave(terms)?);
        add(
            "Besides",
            format!(
                "What the {} mode and your “always” grants allow. The rest asks you",
                terms.mode
            ),
        );
        add("Spending", format!("It stops once a run has cost ${max_spend:.2}"));
    }
    if let Some(routine) = routine {
        add(if routine.sites().len() == 1 { "Site" } else { "Sites" }, sites(routine));
        let consequences: BTreeSet<_> =
            candidate.calls().iter().filter_map(|it| it.consequence).collect();
        add("It may", consequences.iter().map(|it| it.verb()).collect::<Vec<_>>().join(", "));
        let dated = terms.values().iter().filter(|it| dates::is_in(&it.value));
        add(
            "Dates",
            dated.map(|it| format!("{}: {}", it.name, it.value)).collect::<Vec<_>>().join("\n"),
        );
        for (number, step) in (1..).zip(&routine.steps) {
            add(
                &format!("Step {number}"),
                step.filled(|name| value_of(values, name)).sentence(number),
            );
        }
    }
    Ok(ScheduleCard {
        title: match terms.routine_name() {
            Some(name) => format!("Run the routine “{name}” by itself"),
            None => "Send this request to the model by itself".into(),
        },
        digest: format!("{:x}", Sha256::digest(serde_json::to_string(terms)?)),
        setup: terms.setup.clone(),
        details,
    })
}

pub(super) fn when(terms: &Terms) -> String {
    match &terms.setup.trigger {
        Trigger::Folder { path, .. } => format!("For each file that arrives in {path}"),
        Trigger::Times { cron, zone, .. } => {
            let words = terms.timetable().ok().flatten().map_or(cron.clone(), |it| it.words());
            let elsewhere = zone.as_ref().filter(|_| *zone != reins_schedule::system_zone());
            words + &elsewhere.map(|zone| format!(" ({zone})")).unwrap_or_default()
        }
    }
}

pub(super) fn covers(terms: &Terms) -> String {
    match &terms.setup.task {
        ScheduledTask::Routine { name, .. } => {
            let routine = terms.routine.as_deref().and_then(|text| Routine::parse(text).ok());
            format!("The routine “{name}” on {}", routine.as_ref().map(sites).unwrap_or_default())
        }
        ScheduledTask::Request { text, .. } => {
            let leave = leave(terms).unwrap_or_default().replace('\n', ". ");
            let stop = if leave.is_empty() { "" } else { ". " };
            format!("The request “{}”{stop}{leave}", shorten(&text.replace('\n', " "), 80))
        }
    }
}

fn sites(routine: &Routine) -> String {
    routine.sites().iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

/// A line for each thing that a request may do.
fn leave(terms: &Terms) -> Result<String> {
    let ScheduledTask::Request { allow, allows_consequences, .. } = &terms.setup.task else {
        return Ok(String::new());
    };
    let line = |allowance: &Allowance| {
        let sites: Vec<String> = allowance.sites().iter().map(ToString::to_string).collect();
        let place = if sites.is_empty() { "any site".into() } else { sites.join(" and ") };
        match allowance.tier() {
            Tier::Edit => "Change files in the workspace".into(),
            Tier::Control if *allows_consequences => {
                format!("Act on {place}, and pay, send, publish, delete or run scripts there")
            }
            Tier::Control => format!("Act on {place}, but not pay, send, publish or delete"),
            Tier::Navigation => format!("Open and read {place}"),
            _ => format!("Read {place}"),
        }
    };
    Ok(parse_all(allow)?.iter().map(line).collect::<Vec<String>>().join("\n"))
}
