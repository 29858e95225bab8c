use std::{process::ExitCode, sync::Arc};

use jiff::{Timestamp, tz::TimeZone};
use reins_host::{Result, bail};
use reins_policy::{Allowance, Attendance};
use reins_protocol::{
    Detail, NamedValue, OccurrenceView, ScheduleSetup, ScheduleState, ScheduleView, ScheduledTask,
    Trigger,
};
use reins_runtime::{Scheduler, Span, Supervisor};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use crate::{
    output,
    schedule_arguments::{
        Common, Missed, Request, RoutineSchedule, Schedule, ScheduleAction, Which,
    },
    signals::interruption,
};

pub async fn schedule(
    supervisor: &Arc<Supervisor>,
    Schedule { action, json }: Schedule,
) -> Result<ExitCode> {
    match action {
        ScheduleAction::List => list(supervisor, json).await?,
        ScheduleAction::History { name, limit } => {
            let id = named(supervisor, &name).await?.id;
            match supervisor.schedule_history(id, None, limit).await? {
                history if json => output::json(&history),
                history if history.is_empty() => output::plain("It has not run yet.\n"),
                history => history.iter().for_each(|it| output::plain(&occurrence_lines(it))),
            }
        }
        ScheduleAction::Request(request) => {
            let Request { name, task, cron, max_spend, common } = *request;
            let allow = common.allow.clone();
            let task =
                ScheduledTask::Request { text: task, allow, allows_consequences: true, max_spend };
            add(supervisor, name, times(cron, &common), task, common, json).await?
        }
        ScheduleAction::Approve { name, allow } => {
            let ScheduleView { id, setup, .. } = named(supervisor, &name).await?;
            approve(supervisor, setup, Some(id), allow, json).await?
        }
        ScheduleAction::Pause(Which { name: Some(name), .. }) => {
            supervisor.pause_schedule(named(supervisor, &name).await?.id).await?;
            output::confirm("Paused", &name, json)
        }
        ScheduleAction::Resume(Which { name: Some(name), .. }) => {
            supervisor.resume_schedule(named(supervisor, &name).await?.id).await?;
            output::confirm("Resumed", &name, json);
            warn_if_idle(supervisor)
        }
        ScheduleAction::Pause(_) => {
            supervisor.switch_schedules(false)?;
            output::confirm("Paused", "all schedules", json)
        }
        ScheduleAction::Resume(_) => {
            supervisor.switch_schedules(true)?;
            output::confirm("Resumed", "all schedules", json);
            warn_if_idle(supervisor)
        }
        ScheduleAction::Remove { name } => {
            supervisor.remove_schedule(named(supervisor, &name).await?.id).await?;
            output::confirm("Removed", &name, json)
        }
        ScheduleAction::Run { once } => run(supervisor, once, json).await?,
    }
    Ok(ExitCode::SUCCESS)
}

pub async fn schedule_routine(
    supervisor: &Supervisor,
    arguments: RoutineSchedule,
    json: bool,
) -> Result<()> {
    let RoutineSchedule { routine, cron, watch, max_rows, param, name, common } = arguments;
    let trigger = match watch {
        Some(path) => Trigger::Folder { path, max_rows },
        None => times(cron.unwrap_or_default(), &common),
    };
    let name = name.unwrap_or(routine.clone());
    let task = ScheduledTask::Routine { name: routine, values: NamedValue::all(&param) };
    add(supervisor, name, trigger, task, common, json).await
}

fn times(cron: String, common: &Common) -> Trigger {
    Trigger::Times { cron, zone: None, catches_up: common.missed == Missed::Once }
}

async fn add(
    supervisor: &Supervisor,
    name: String,
    trigger: Trigger,
    task: ScheduledTask,
    common: Common,
    json: bool,
) -> Result<()> {
    let setup = ScheduleSetup {
        name,
        trigger,
        task,
        profile: common.profile.map(|name| name.to_string()),
        workspace: None,
        allowed_hosts: common.allow_host.iter().map(ToString::to_string).collect(),
    };
    let earlier =
        supervisor.schedules().await?.into_iter().find(|it| it.setup.name == setup.name.trim());
    // The same command again approves it again, and any other must not replace it by accident.
    if let Some(earlier) = earlier.as_ref().filter(|_| !common.replace)
        && supervisor.preview_schedule(setup.clone(), Some(earlier.id)).await?.setup
            != earlier.setup
    {
        bail!(
            "There is already another schedule “{}”. Give this one a name of its own, or add --replace.",
            setup.name
        );
    }
    let allowances = common.allow.iter().flat_map(|text| text.parse()).collect();
    approve(supervisor, setup, earlier.map(|earlier| earlier.id), allowances, json).await
}

async fn approve(
    supervisor: &Supervisor,
    setup: ScheduleSetup,
    replaces: Option<u32>,
    allowances: Vec<Allowance>,
    json: bool,
) -> Result<()> {
    let card = supervisor.allow_schedule(setup, replaces, allowances).await?;
    if json {
        output::json(&named(supervisor, &card.setup.name).await?);
    } else {
        output::plain(&format!("Scheduled “{}”: {}\n", card.setup.name, card.title));
        for Detail { label, value } in card.details {
            output::plain(&format!("  {label}: {}\n", value.replace('\n', "\n    ")));
        }
    }
    warn_if_idle(supervisor);
    Ok(())
}

async fn named(supervisor: &Supervisor, name: &str) -> Result<ScheduleView> {
    let found = supervisor.schedules().await?.into_iter().find(|it| it.setup.name == name);
    Ok(found.ok_or_else(|| {
        format!("There is no schedule “{name}”. `reins schedule list` shows them.")
    })?)
}

fn warn_if_held(supervisor: &Supervisor) {
    if let Err(held) = supervisor.services.hold.check() {
        output::complain("note", &held.to_string());
    } else if !supervisor.schedules_are_on() {
        output::complain(
            "note",
            "Schedules are switched off. Switch them on with: reins schedule resume --all",
        );
    }
}

fn warn_if_idle(supervisor: &Supervisor) {
    warn_if_held(supervisor);
    if !supervisor.services.journal.has_scheduler() {
        output::complain(
            "note",
            "Schedules run only while the app or `reins schedule run` does, and neither is running.",
        );
    }
}

async fn list(supervisor: &Supervisor, json: bool) -> Result<()> {
    let schedules = supervisor.schedules().await?;
    if !schedules.is_empty() {
        warn_if_idle(supervisor);
    }
    if json {
        output::json(&schedules);
        return Ok(());
    } else if schedules.is_empty() {
        output::plain(
            "There are no schedules yet. Make one with: reins routine schedule NAME --cron EXPR\n",
        );
    }
    for ScheduleView { setup, when, covers, state, reason, next, last, .. } in schedules {
        let standing = match state {
            ScheduleState::Active => next.first().map(|time| format!("Next: {}", local(*time))),
            ScheduleState::Paused => reason.map(|why| format!("Paused. {why}")),
            ScheduleState::NeedsApproval => reason.map(|why| format!("Needs approval. {why}")),
        };
        let last = last.map(|last| format!("Last: {}", occurrence_lines(&last).trim_end()));
        let lines = [Some(format!("{}: {when}", setup.name)), Some(covers), standing, last];
        output::plain(&(lines.into_iter().flatten().collect::<Vec<_>>().join("\n  ") + "\n"));
    }
    Ok(())
}

async fn run(supervisor: &Arc<Supervisor>, once: bool, json: bool) -> Result<()> {
    let interrupted = interruption()?;
    warn_if_held(supervisor);
    if supervisor.services.journal.has_scheduler() {
        let rest = if once { "" } else { " This one takes over when that ends." };
        output::complain("note", &format!("Another Reins process runs the schedules.{rest}"));
        if once {
            return Ok(());
        }
    }
    let quit = CancellationToken::new();
    let report = move |name: &str, occurrence: OccurrenceView| match json {
        true => output::json(
            &json!({ "type": "occurrence", "schedule": name, "occurrence": occurrence }),
        ),
        false => output::plain(&format!("{name}: {}", occurrence_lines(&occurrence))),
    };
    let scheduler = Scheduler::new(supervisor, Attendance::Absent, quit.clone(), report);
    tokio::spawn(async move {
        interrupted.await;
        quit.cancel();
    });
    scheduler.run(if once { Span::WhatIsDue } else { Span::UntilQuit }).await
}

fn local(time: i64) -> String {
    let time = Timestamp::from_millisecond(time).unwrap_or_default();
    time.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
}

fn occurrence_lines(occurrence: &OccurrenceView) -> String {
    let OccurrenceView { at, until, file, state, summary, outputs, files, .. } = occurrence;
    let until = if until > at { format!(" to {}", local(*until)) } else { String::new() };
    let file = file.as_ref().map(|file| format!(" {file}")).unwrap_or_default();
    let outputs = outputs.iter().map(|output| format!("{}: {}", output.name, output.value));
    let more = summary
        .lines()
        .map(Into::into)
        .chain(outputs)
        .chain(files.iter().map(|it| format!("Saved {it}")));
    let more: String = more.map(|line: String| format!("    {line}\n")).collect();
    format!("{}{until} [{}]{file}\n{more}", local(*at), state.words())
}
