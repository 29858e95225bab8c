use std::{process::ExitCode, sync::Arc};

use reins_protocol::{Item, SessionSummary};
use reins_runtime::{Core, SessionExport};
use serde_json::json;

use crate::{
    Result,
    arguments::{Sessions, SessionsAction},
    event::Event,
    output,
};

pub async fn sessions(core: &Arc<Core>, Sessions { action, json }: Sessions) -> Result {
    match action {
        SessionsAction::List if json => output::json(&core.sessions().await?),
        SessionsAction::List => match core.sessions().await?.as_slice() {
            [] => output::plain("There are no sessions yet.\n"),
            sessions => output::plain(&sessions.iter().map(list_line).collect::<String>()),
        },
        SessionsAction::Show { id } | SessionsAction::Export { id } if json => {
            let SessionExport { summary, items } = core.export_session(&id).await?;
            let mut session = json!(summary);
            session["items"] = json!(items.into_iter().map(Event::from).collect::<Vec<_>>());
            output::json(&session);
        }
        SessionsAction::Show { id } => output::plain(&transcript(&core.export_session(&id).await?)),
        SessionsAction::Export { id } => output::plain(&markdown(&core.export_session(&id).await?)),
        SessionsAction::Delete { id } => {
            core.delete_session(&id).await?;
            if json {
                output::json(&json!({ "deleted": id }))
            } else {
                output::plain(&format!("Deleted {id}.\n"))
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn list_line(session: &SessionSummary) -> String {
    let time = jiff::Timestamp::from_millisecond(session.updated_at)
        .unwrap_or_default()
        .to_zoned_datetime(jiff::tz::TimeZone::system());
    format!(
        "{}  {:8}  {}  {}\n",
        session.id,
        output::session_status(session.status),
        time.strftime("%Y-%m-%d %H:%M"),
        session.title
    )
}

fn transcript(session: &SessionExport) -> String {
    let entry = |item: &Item| match item {
        Item::User { text, .. } => format!("\n> {}\n\n", text.replace('\n', "\n> ")),
        Item::Assistant { text, .. } => format!("{text}\n"),
        Item::Action(action) => output::action_lines(action),
        Item::Notice { text, .. } => format!("({text})\n"),
    };
    list_line(&session.summary) + &session.items.iter().map(entry).collect::<String>()
}

/// Everything that a person, a page or a model wrote goes in code blocks, so that a Markdown
/// viewer runs no HTML from it and fetches no image.
fn markdown(session: &SessionExport) -> String {
    let entry = |item: &Item| match item {
        Item::User { text, .. } => format!("## You\n\n{}", code_block(text)),
        Item::Assistant { text, .. } => format!("## Reins\n\n{}", code_block(text)),
        Item::Notice { text, .. } => format!("### Notice\n\n{}", code_block(text)),
        Item::Action(action) => {
            let call =
                code_block(&format!("{}\n{} {}", action.title, action.tool, action.arguments));
            let result = action.result.as_deref().map(code_block).unwrap_or_default();
            format!("### Action: {}\n\n{call}{result}", output::action_status(action.status))
        }
    };
    format!(
        "# Session {}\n\n{}",
        session.summary.id,
        session.items.iter().map(entry).collect::<String>()
    )
}

fn code_block(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}text\n{text}\n{fence}\n\n")
}
