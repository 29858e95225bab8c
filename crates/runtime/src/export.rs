//! A whole session with its subagents, as Markdown or JSON.

use std::sync::Arc;

use reins_host::Result;
use reins_journal::{JournalError, SessionStatus};
use reins_protocol::{Event, Item, SessionSummary, Usage};
use reins_session::{Launch, Transcript, shown::shown_usage};
use serde_json::{Value, json};

use crate::{Supervisor, library::summary};

pub struct SessionExport {
    pub summary: SessionSummary,
    pub items: Vec<Item>,
    /// Its subagents' included.
    pub usage: Usage,
    pub subagents: Vec<SessionExport>,
}

impl Supervisor {
    pub async fn export_session(self: &Arc<Self>, id: &str) -> Result<SessionExport> {
        let subagents = self.services.journal.subagents(id).await?;
        let mut runs = subagents.iter().map(|subagent| subagent.info.status).collect::<Vec<_>>();
        runs.push(self.services.journal.session(id).await?.status);
        if runs.contains(&SessionStatus::Orphaned) {
            // Opening it is what marks an interrupted action as unknown, and a holder has done that.
            match self.services.journal.take_session(&self.root_of(id).await?).await {
                Err(JournalError::InUse(_)) => {}
                log => self.close(&self.take(Launch::default(), log?).await?).await,
            }
        }
        let mut export = self.export_alone(id).await?;
        for subagent in subagents {
            export.subagents.push(self.export_alone(&subagent.info.id).await?);
        }
        Ok(export)
    }

    async fn export_alone(&self, id: &str) -> Result<SessionExport> {
        let stored = self.services.journal.stored(id).await?;
        let transcript = Transcript::since(&self.services.journal, &stored, 0).await?;
        let summary = summary(stored.info);
        let usage = shown_usage(transcript.spent());
        Ok(SessionExport { summary, usage, items: transcript.into_items(), subagents: Vec::new() })
    }
}

impl SessionExport {
    pub fn into_json(self) -> Value {
        let mut session = json!(self.summary);
        session["usage"] = json!(self.usage);
        session["items"] = json!(self.items.into_iter().map(Event::from).collect::<Vec<_>>());
        session["subagents"] = self.subagents.into_iter().map(Self::into_json).collect();
        session
    }

    /// Everything that a person, a page or a model wrote goes in code blocks, so that a Markdown
    /// viewer runs no HTML from it and fetches no image.
    pub fn markdown(&self) -> String {
        let is_subagent = self.summary.parent_id.is_some();
        let (kind, asker) =
            if is_subagent { ("Subagent", "Goal or message") } else { ("Session", "You") };
        let optional = |text: &Option<String>| text.as_deref().map(code_block).unwrap_or_default();
        let entry = |item: &Item| match item {
            Item::User { text, attachments, .. } => {
                let files = (!attachments.is_empty())
                    .then(|| format!("Attached: {}", attachments.join(", ")));
                format!("## {asker}\n\n{}{}", code_block(text), optional(&files))
            }
            Item::Assistant { text, .. } => format!("## Reins\n\n{}", code_block(text)),
            Item::Notice { text, .. } => format!("### Notice\n\n{}", code_block(text)),
            Item::Subagent { id, name, news, text } => {
                format!("### {name} ({id}) {}\n\n{}", news.verb(), code_block(text))
            }
            Item::Action(action) => {
                let call =
                    code_block(&format!("{}\n{} {}", action.title, action.tool, action.arguments));
                let diff = optional(&action.diff);
                let result = optional(&action.result);
                format!("### Action: {}\n\n{call}{diff}{result}", action.status.words())
            }
        };
        let heading =
            format!("# {kind} {}\n\n{}", self.summary.id, code_block(&self.summary.title));
        let entries = self.items.iter().map(entry).chain(self.subagents.iter().map(Self::markdown));
        heading + &entries.collect::<String>()
    }
}

fn code_block(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}text\n{text}\n{fence}\n\n")
}
