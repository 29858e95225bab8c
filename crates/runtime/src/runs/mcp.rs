//! The tools without the agent, for a client that brings its own model.

use std::sync::Arc;

use async_trait::async_trait;
use reins_agent::Ending;
use reins_gate::CallRequest;
use reins_host::{Result, new_id};
use reins_journal::{JournalError, Outcome, RunEnd, Status};
use reins_session::{Caller, Launch, Run, Session};
use serde_json::Value;
use tokio::sync::{OnceCell, mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use crate::Supervisor;

/// One session, whose one run begins with the first call.
pub struct McpConnection {
    pub session: Arc<Session>,
    calls: OnceCell<mpsc::UnboundedSender<QueuedCall>>,
    closing: CancellationToken,
}

pub struct ToolResult {
    pub text: String,
    pub png: Option<Vec<u8>>,
    pub is_error: bool,
}

type QueuedCall = (CallRequest, CancellationToken, oneshot::Sender<Result<Outcome, JournalError>>);

struct ClientCalls(mpsc::UnboundedReceiver<QueuedCall>);

impl McpConnection {
    pub fn new(supervisor: &Arc<Supervisor>, launch: Launch) -> Self {
        let session = supervisor.create(Launch { caller: Caller::McpClient, ..launch });
        Self { session, calls: OnceCell::new(), closing: CancellationToken::new() }
    }

    /// Dropping the future stops the call, which still gets its outcome in the journal.
    pub async fn call(&self, name: String, arguments: Value) -> Result<ToolResult> {
        let session = &self.session;
        // The tab that had the Resume button may be closed, and closing it is no leave to go on.
        if session.permissions.follow_resume() {
            session.toolbox.browser.end_run();
        }
        let start = async || {
            let (calls, queue) = mpsc::unbounded_channel();
            let session = session.clone();
            // A task of its own, so that a cancelled call cannot leave the run half begun.
            tokio::spawn(async move { session.start(None, ClientCalls(queue)).await }).await??;
            Result::<_>::Ok(calls)
        };
        let calls = self.calls.get_or_try_init(start).await?;
        let stop = self.closing.child_token();
        let _stop_if_dropped = stop.clone().drop_guard();
        session.permissions.stop_on_take_back(&stop);
        let (reply, outcome) = oneshot::channel();
        let _ = calls.send((CallRequest { id: new_id(), name, arguments }, stop, reply));
        let outcome = outcome.await.map_err(|_| "The connection has been closed.")??;
        let png = match outcome.image {
            Some(picture) => Some(session.log.journal().image(&picture.image).await?),
            None => None,
        };
        Ok(ToolResult { text: outcome.text, png, is_error: outcome.status != Status::Done })
    }

    pub async fn close(&self) -> Result<()> {
        self.closing.cancel();
        self.session.close().await;
        let failure = self.session.ending().await.filter(|ending| ending.end == RunEnd::Failed);
        failure.and_then(|ending| ending.message).map_or(Ok(()), |cause| Err(cause.into()))
    }
}

#[async_trait]
impl Run for ClientCalls {
    async fn work(&mut self, session: &Arc<Session>, stop: &CancellationToken) -> Result<Ending> {
        let mut holds = session.services.hold.applied.subscribe();
        loop {
            tokio::select! {
                biased;
                // A tab stays locked between calls, and the end of this run is too far off to free it.
                _ = holds.changed() => session.toolbox.browser.end_run(),
                Some((request, stop, reply)) = self.0.recv() => {
                    let _ = reply.send(session.gate.call(request, &stop).await);
                }
                () = stop.cancelled() => return Ok(RunEnd::Done.into()),
            }
        }
    }

    fn outlasts_take_back(&self) -> bool {
        true
    }
}
