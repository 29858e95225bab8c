//! A script's pending action, taken through the gate again now that a person can answer its card.

use std::sync::Arc;

use async_trait::async_trait;
use reins_agent::{Ending, errand_note};
use reins_gate::CallRequest;
use reins_host::Result;
use reins_journal::{JournalError, Pending, Record, Refusal, RunEnd, Status};
use reins_session::{Run, Session};
use tokio_util::sync::CancellationToken;

pub struct Review(pub Pending);

#[async_trait]
impl Run for Review {
    async fn work(&mut self, session: &Arc<Session>, stop: &CancellationToken) -> Result<Ending> {
        let Pending { id, call, .. } = &self.0;
        session.services.extensions.start_mcp_servers(&session.permissions.workplace, true);
        let request = CallRequest {
            id: id.clone(),
            name: call.tool.clone(),
            arguments: call.arguments.clone(),
        };
        let outcome = session.gate.call(request, stop).await?;
        let text = errand_note(&format!("{}\n{}", outcome.call.title, outcome.text));
        session.log.append(Record::Note { text }).await?;
        Ok(match outcome.status {
            _ if stop.is_cancelled() => RunEnd::Stopped.into(),
            Status::Denied if outcome.refusal == Some(Refusal::Declined) => {
                match session.log.journal().dismiss_pending(id).await {
                    Ok(()) | Err(JournalError::NotPending) => RunEnd::Done.into(),
                    Err(error) => Ending::failed(error),
                }
            }
            Status::Denied | Status::NotStarted => Ending {
                end: RunEnd::Done,
                message: Some("It did not run, and is still in the inbox.".into()),
            },
            _ => RunEnd::Done.into(),
        })
    }
}
