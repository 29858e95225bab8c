use std::{process::ExitCode, sync::Arc};

use reins_host::Result;
use reins_protocol::{Item, SessionSummary, UndoScope, Undone};
use reins_runtime::{SessionExport, Supervisor};
use reins_session::Launch;

use crate::{
    arguments::{Sessions, SessionsAction},
    output::{self, confirm},
};

pub async fn sessions(
    supervisor: &Arc<Supervisor>,
    Sessions { action, json }: Sessions,
) -> Result<ExitCode> {
    match action {
        SessionsAction::List if json => output::json(&supervisor.stored_sessions().await?),
        SessionsAction::List => match supervisor.stored_sessions().await?.as_slice() {
            [] => output::plain("There are no sessions yet.\n"),
            sessions => output::plain(&sessions.iter().map(list_line).collect::<String>()),
        },
        SessionsAction::Show { id } | SessionsAction::Export { id } if json => {
            output::json(&supervisor.export_session(&id).await?.into_json())
        }
        SessionsAction::Show { id } => {
            output::plain(&transcript(&supervisor.export_session(&id).await?))
        }
        SessionsAction::Export { id } => {
            output::plain(&supervisor.export_session(&id).await?.markdown())
        }
        SessionsAction::Search { words } => match supervisor
            .search_sessions(&words.join(" "))
            .await?
        {
            hits if json => output::json(&hits),
            hits if hits.is_empty() => output::plain("No session has those words.\n"),
            hits => hits.iter().for_each(|hit| {
                output::plain(&format!("{}    {}\n", list_line(&hit.session), hit.excerpt.concat()))
            }),
        },
        SessionsAction::Rename { id, title } => {
            supervisor.rename_session(&id, &title).await?;
            confirm("Renamed", &id, json);
        }
        SessionsAction::Discard { id } => {
            let session = supervisor.open(Launch::default(), &id).await?;
            session.discard(&id).await?;
            confirm("Discarded", &id, json);
        }
        SessionsAction::Undo { id, last, overwrite } => {
            let session = supervisor.open(Launch::default(), &id).await?;
            let scope = if last { UndoScope::Last } else { UndoScope::All };
            return Ok(tell_undone(&session.undo(scope, move |_| overwrite).await?, json));
        }
        SessionsAction::Delete { id } => {
            supervisor.delete_session(&id).await?;
            confirm("Deleted", &id, json);
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn tell_undone(undone: &Undone, json: bool) -> ExitCode {
    let Undone { restored, changed_since, failures } = undone;
    let lines = (restored.iter().map(|path| format!("Put back {path}.\n")))
        .chain(changed_since.iter().map(|path| {
            format!("Left {path} alone, as it has changed since. --overwrite puts it back too.\n")
        }))
        .chain(failures.iter().map(|cause| format!("{cause}\n")));
    match json {
        true => output::json(undone),
        false if restored.len() + changed_since.len() + failures.len() == 0 => {
            output::plain("The files are already as they were.\n")
        }
        false => output::plain(&lines.collect::<String>()),
    }
    ExitCode::from(u8::from(changed_since.len() + failures.len() > 0))
}

fn list_line(session: &SessionSummary) -> String {
    let time = jiff::Timestamp::from_millisecond(session.updated_at)
        .unwrap_or_default()
        .to_zoned_datetime(jiff::tz::TimeZone::system());
    format!(
        "{}  {:8}  {}  {}{}\n",
        session.id,
        output::session_status(session.status),
        time.strftime("%Y-%m-%d %H:%M"),
        session.title,
        session
            .parent_id
            .as_ref()
            .map(|parent| format!(" (subagent of {parent})"))
            .unwrap_or_default()
    )
}

fn transcript(session: &SessionExport) -> String {
    let entry = |item: &Item| match item {
        Item::User { text, attachments, .. } => {
            let files: String =
                attachments.iter().map(|path| format!("> (attached {path})\n")).collect();
            format!("\n> {}\n{files}\n", text.replace('\n', "\n> "))
        }
        Item::Assistant { text, .. } => format!("{text}\n"),
        Item::Action(action) => output::action_lines(action),
        Item::Notice { text, .. } => format!("({text})\n"),
        Item::Subagent { name, news, text, .. } => output::subagent_lines(name, *news, text),
    };
    list_line(&session.summary) + &session.items.iter().map(entry).collect::<String>()
}
