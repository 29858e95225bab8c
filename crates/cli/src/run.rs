use std::{
    process::ExitCode,
    sync::{Arc, OnceLock},
};

use reins_protocol::{ActionStatus, Item, NoticeLevel, Update};
use reins_runtime::{Core, RunEnd, Session};

use crate::{Result, arguments::Run, event::Event, interruption, output};

pub async fn run(core: &Arc<Core>, Run { task, json, browser, resume, grants }: Run) -> Result {
    let interrupted = interruption()?;
    let launch = grants.launch(browser);
    let session = match resume {
        Some(id) => Session::open(core, launch, &id).await?,
        None => Session::create(core, launch).await?,
    };
    let before = session.view();
    let printer = Printer { json, session_id: before.id, introduced: OnceLock::new() };
    session.watch(Arc::new(move |update| printer.print(update)));

    session.send(&task).await?;
    tokio::select! {
        _ = session.ending() => {}
        () = interrupted => {}
    }
    session.close().await;

    let ending = session.ending().await.ok_or("The run ended without saying how.")?;
    if json {
        let status = match ending.end {
            RunEnd::Done => "done",
            RunEnd::Stopped => "stopped",
            RunEnd::Paused | RunEnd::Failed | RunEnd::Orphaned => "failed",
        };
        let after = session.view();
        output::json(&Event::End {
            status,
            input_tokens: after.input_tokens - before.input_tokens,
            output_tokens: after.output_tokens - before.output_tokens,
        });
    }
    match ending.end {
        RunEnd::Done => Ok(ExitCode::SUCCESS),
        _ => ending.message.map_or(Ok(ExitCode::FAILURE), |message| Err(message.into())),
    }
}

struct Printer {
    json: bool,
    session_id: String,
    introduced: OnceLock<()>,
}

impl Printer {
    fn print(&self, update: Update) {
        match update {
            Update::Text { text, .. } if self.json => output::json(&Event::Text { text }),
            Update::Text { text, .. } => output::plain(&text),
            Update::Item { item, .. } => {
                // Not before, since a new session is in the journal only from its first message.
                self.introduced.get_or_init(|| self.introduce());
                self.print_item(*item);
            }
            _ => {}
        }
    }

    fn introduce(&self) {
        match self.json {
            true => output::json(&Event::Session { session_id: self.session_id.clone() }),
            false => output::complain("session", &self.session_id),
        }
    }

    fn print_item(&self, item: Item) {
        match item {
            Item::Assistant { streaming: true, .. } => {}
            item if self.json => output::json(&Event::from(item)),
            Item::Assistant { .. } => output::plain("\n"),
            Item::Action(action) if action.status != ActionStatus::Running => {
                output::plain(&output::action_lines(&action))
            }
            Item::Notice { level: NoticeLevel::Info, text } => output::complain("note", &text),
            _ => {}
        }
    }
}
