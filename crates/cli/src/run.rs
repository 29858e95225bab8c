use std::{
    process::ExitCode,
    sync::{Arc, OnceLock},
};

use reins_host::Result;
use reins_journal::RunEnd;
use reins_protocol::{ActionStatus, ActionView, Event, Item, NoticeLevel, Update};
use reins_runtime::Supervisor;
use reins_session::{Session, Sink};

use crate::{arguments::Run, output, signals::interruption};

pub async fn run(
    supervisor: &Arc<Supervisor>,
    Run { task, json, browser, resume, grants }: Run,
) -> Result<ExitCode> {
    let interrupted = interruption()?;
    let launch = grants.launch(browser);
    let session = match &resume {
        Some(id) => supervisor.open(launch, id).await?,
        None => supervisor.create(launch),
    };
    print_updates(&session, json, true);
    let id = resume.as_deref().unwrap_or(session.id());
    match task {
        Some(task) => session.resume_with(id, &task).await?,
        None => supervisor.resume(&session, id).await?,
    }
    see_through(&session, json, interrupted).await
}

/// Without `--json`, actions are left out unless `with_actions` is set.
pub fn print_updates(session: &Arc<Session>, json: bool, with_actions: bool) {
    let printer = Printer {
        json,
        with_actions,
        session_id: session.id().into(),
        introduced: OnceLock::new(),
    };
    let sink: Sink = Arc::new(move |update| printer.print(update));
    session.feed.watch(Some(sink.clone()));
    session.watch_subagents(sink);
}

pub async fn see_through(
    session: &Session,
    json: bool,
    interrupted: impl Future<Output = ()>,
) -> Result<ExitCode> {
    tokio::select! {
        () = session.settled() => {}
        () = interrupted => session.stop(),
    }
    session.close().await;

    let ending = session.outcome().await.ok_or("The run ended without saying how.")?;
    if json {
        let status = match ending.end {
            RunEnd::Done => "done",
            RunEnd::Stopped => "stopped",
            _ => "failed",
        };
        output::json(&Event::End {
            status,
            paused: ending.end == RunEnd::Paused,
            usage: session.usage_since_opened(),
        });
    }
    match ending.end {
        RunEnd::Done => Ok(ExitCode::SUCCESS),
        _ => ending.message.map_or(Ok(ExitCode::FAILURE), |message| Err(message.into())),
    }
}

struct Printer {
    json: bool,
    with_actions: bool,
    session_id: String,
    introduced: OnceLock<()>,
}

impl Printer {
    fn print(&self, update: Update) {
        let is_news = |update: &Update| matches!(update, Update::Text { .. } | Update::Item { .. });
        // Not before, since a new session is in the journal only from its first message.
        if is_news(&update) || matches!(&update, Update::Subagent { update, .. } if is_news(update))
        {
            self.introduced.get_or_init(|| self.introduce());
        }
        match update {
            Update::Text { text, .. } if self.json => output::json(&Event::Text { text }),
            Update::Text { text, .. } => output::plain(&text),
            Update::Item { item, .. } => self.print_item(*item),
            Update::Subagent { id, update } => {
                if let Update::Item { item, .. } = *update
                    && let Item::Action(action) = *item
                {
                    self.print_subagents_action(id, *action);
                }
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

    fn print_subagents_action(&self, subagent_id: String, action: ActionView) {
        if self.json {
            output::json(&Event::SubagentAction { subagent_id, action: action.into() });
        } else if action.status != ActionStatus::Running {
            output::plain(&format!("(subagent {subagent_id}) {}", output::action_lines(&action)));
        }
    }

    fn print_item(&self, item: Item) {
        match item {
            Item::Assistant { streaming: true, .. } => {}
            item if self.json => output::json(&Event::from(item)),
            Item::Assistant { .. } => output::plain("\n"),
            Item::Action(action) if self.with_actions && action.status != ActionStatus::Running => {
                output::plain(&output::action_lines(&action))
            }
            Item::Subagent { name, news, text, .. } => {
                output::plain(&output::subagent_lines(&name, news, &text))
            }
            Item::Notice { level: NoticeLevel::Info, text } => output::complain("note", &text),
            _ => {}
        }
    }
}
