//! `reins routine record`, up to the point where its session can be saved.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use reins_browser::Venue;
use reins_host::{Result, locked};
use reins_journal::RunEnd;
use reins_protocol::{ActionStatus, Attaching, Item, NoticeLevel, Update};
use reins_runtime::{Supervisor, runs::Recording};
use reins_session::Launch;

use crate::{arguments::RoutineRecord, output, signals::interruption};

/// Returns the session's id.
pub async fn record(supervisor: &Arc<Supervisor>, record: RoutineRecord) -> Result<String> {
    let interrupted = interruption()?;
    supervisor.services.routines.check_free(&record.name, record.replace)?;
    let venue = match record.cdp {
        Some(address) => Venue::Endpoint(address.0),
        None if record.chrome => Venue::Chrome,
        None => supervisor.isolated_venue(record.profile)?,
    };
    let run = Recording::new(&record.url, venue)?;
    let session =
        supervisor.create(Launch { allowed_hosts: record.allow_host, ..Launch::default() });
    let progress = Progress::default();
    session.feed.watch(Some(Arc::new(move |update| progress.print(update))));
    session.start(Some(run.title()), run).await?;
    // After a kill, `reins routine save` takes it.
    output::complain("session", session.id());
    output::complain("note", "Do the task once. Then press Stop, close the tab, or press Ctrl+C.");
    tokio::select! {
        () = session.settled() => {}
        () = interrupted => session.stop(),
    }
    session.close().await;
    let ending = session.outcome().await.ok_or("The recording ended without saying how.")?;
    match ending.end {
        RunEnd::Done => Ok(session.id().into()),
        _ => Err(ending
            .message
            .unwrap_or("It was stopped before the page had opened.".into())
            .into()),
    }
}

/// On standard error, since the routine is the output.
#[derive(Default)]
struct Progress {
    /// What was last said of each item, or with no index of the session. Both are sent again and again.
    said: Mutex<HashMap<Option<usize>, (&'static str, String)>>,
}

impl Progress {
    fn print(&self, update: Update) {
        let (index, line) = match update {
            Update::Item { index, item } => (Some(index), line_for(*item)),
            Update::Session { session } => {
                (None, session.attaching.map(|stage| ("note", advice(stage).into())))
            }
            _ => return,
        };
        if let Some(line) = line
            && locked(&self.said).insert(index, line.clone()).as_ref() != Some(&line)
        {
            output::complain(line.0, &line.1);
        }
    }
}

fn line_for(item: Item) -> Option<(&'static str, String)> {
    Some(match item {
        Item::Action(step) if step.is_undone => ("removed", step.title),
        Item::Action(step) if step.status == ActionStatus::Done => ("step", step.title),
        Item::Action(step) => ("warning", format!("{}. {}", step.title, step.note?)),
        Item::Notice { text, level: NoticeLevel::Info } => ("note", text),
        _ => return None,
    })
}

fn advice(stage: Attaching) -> &'static str {
    match stage {
        Attaching::Debugging => "Turn on remote debugging at chrome://inspect/#remote-debugging.",
        Attaching::Consent => "Press Allow in your browser.",
    }
}
