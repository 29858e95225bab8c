use std::{process::ExitCode, sync::Arc};

use reins_host::Result;
use reins_protocol::{EarlierRows, Event, RoutineDraft, RoutineEdit, RoutineResult, RowResult};
use reins_replay::{Progress, Rows, Tabs};
use reins_runtime::{Proposal, Supervisor, runs};
use serde_json::json;

use crate::{
    arguments::{Routine, RoutineAction, RoutineRun},
    output,
    run::{print_updates, see_through},
    signals::interruption,
};

pub async fn routine(
    supervisor: &Arc<Supervisor>,
    Routine { action, json }: Routine,
) -> Result<ExitCode> {
    match action {
        RoutineAction::List => match supervisor.routines().await? {
            routines if json => output::json(&routines),
            routines if routines.is_empty() => output::plain(
                "There are no routines yet. Record one with: reins routine record NAME URL\n",
            ),
            routines => routines
                .iter()
                .for_each(|routine| output::plain(&(reins_replay::line(routine) + "\n"))),
        },
        RoutineAction::Save { session, name, replace, rename } => {
            let mut proposal = supervisor.draft_routine(&session).await?;
            for (name, to) in rename {
                proposal.draft = reins_routine::edit(
                    &proposal.draft.file,
                    RoutineEdit::RenameParameter { name, to },
                )?;
            }
            supervisor.save_routine(&name, &proposal.draft.file, replace)?;
            show(&name, proposal, json);
        }
        RoutineAction::Record(record) => {
            let (name, replace) = (record.name.clone(), record.replace);
            let session = crate::record::record(supervisor, *record).await?;
            let proposal = supervisor.draft_routine(&session).await?;
            supervisor.save_routine(&name, &proposal.draft.file, replace)?;
            show(&name, proposal, json);
        }
        RoutineAction::Show { name } => show(&name, supervisor.open_routine(&name)?, json),
        RoutineAction::Run(run) => return self::run(supervisor, *run, json).await,
        RoutineAction::Schedule(arguments) => {
            crate::schedule::schedule_routine(supervisor, *arguments, json).await?
        }
        RoutineAction::Results { name, output: Some(file) } => {
            supervisor.export_routine_results(&name, file.clone()).await?;
            output::confirm("Wrote", &file.to_string_lossy(), json);
        }
        RoutineAction::Results { name, output: None } => {
            match supervisor.routine_results(&name).await? {
                results if json => output::json(&results),
                results => {
                    output::plain(&String::from_utf8_lossy(&reins_runtime::results_csv(&results)))
                }
            }
        }
        RoutineAction::Delete { name } => {
            supervisor.delete_routine(&name).await?;
            output::confirm("Deleted", &name, json);
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn show(name: &str, Proposal { draft, notes, .. }: Proposal, json: bool) {
    let RoutineDraft { parameters, steps, profile, problems, .. } = draft;
    if json {
        let steps: Vec<_> = steps.iter().map(|step| json!({ "sentence": step.sentence, "check": step.check, "judgement": step.judgement })).collect();
        return output::json(
            &json!({ "name": name, "profile": profile, "parameters": parameters, "steps": steps, "notes": notes, "problems": problems }),
        );
    }
    let profile = profile.map(|name| format!(", in the profile “{name}”")).unwrap_or_default();
    let mut lines = vec![format!("Routine “{name}”{profile}")];
    lines.extend(parameters.into_iter().map(|parameter| {
        let blank =
            if parameter.secret { "secret, given at each run" } else { "given at each run" };
        format!(
            "  {}: {}",
            parameter.name,
            parameter.default.map_or(blank.into(), |default| format!("“{default}”"))
        )
    }));
    for (number, step) in (1..).zip(steps) {
        lines.push(format!("{number}. {}", step.sentence));
        lines.extend(step.check.map(|check| format!("     {check}")));
        lines.extend(step.judgement.map(|why| format!("     Review: {why}")));
    }
    output::plain(&(lines.join("\n") + "\n"));
    notes.iter().for_each(|note| output::complain("note", note));
    problems.iter().for_each(|problem| output::complain("warning", problem));
}

async fn run(
    supervisor: &Arc<Supervisor>,
    RoutineRun { name, param, csv, resume, again, redo, allow_empty, dry_run, grants }: RoutineRun,
    json: bool,
) -> Result<ExitCode> {
    let interrupted = interruption()?;
    let earlier = again.then_some(EarlierRows::Repeat).or(resume.then_some(EarlierRows::Skip));
    let rows =
        csv.map(|file| Rows { file, earlier, redo, allows_empty: allow_empty, ..Rows::default() });
    let is_batch = rows.is_some();
    let mut job = supervisor.routine_job(&name, &param, rows).await?;
    (job.is_dry, job.tabs) = (dry_run, Tabs::Close);
    job.notes().iter().for_each(|note| output::complain("note", note));
    job.observer = Box::new(move |progress| print_progress(progress, json));
    let session = supervisor.create(grants.launch(true));
    print_updates(&session, json, !is_batch);
    let run = runs::RoutineRun::new(job, &session.permissions)?;
    session.start(Some(run.title()), run).await?;
    see_through(&session, json, interrupted).await
}

fn print_progress(progress: Progress, json: bool) {
    match progress {
        Progress::Row { row, is_skipped, .. } if json => {
            output::json(&Event::Row { row, skipped: is_skipped })
        }
        Progress::Rows(counts) if json => output::json(&Event::Rows(counts)),
        Progress::Ended(result) if json => output::json(&Event::Routine(result)),
        Progress::Row { row: RowResult { line, result, .. }, is_skipped, number, of } => {
            let earlier = if is_skipped { " earlier, and not run again" } else { "" };
            let reason = Some(&result.reason)
                .filter(|reason| !reason.is_empty())
                .map(|reason| format!("    {reason}\n"));
            output::plain(&format!(
                "[{number}/{of}] line {line}: {}{earlier}\n{}{}",
                result.state.words(),
                reason.unwrap_or_default(),
                outputs(&result, "    ")
            ));
        }
        Progress::Ended(result) => output::plain(&outputs(&result, "")),
        Progress::Rows(_) => {}
    }
}

fn outputs(RoutineResult { outputs, downloads, .. }: &RoutineResult, indent: &str) -> String {
    let read = outputs.iter().map(|output| format!("{indent}{}: {}\n", output.name, output.value));
    read.chain(downloads.iter().map(|path| format!("{indent}Downloaded {path}\n"))).collect()
}
