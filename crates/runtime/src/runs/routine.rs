//! A routine that the user starts.

use std::sync::{Arc, atomic::Ordering};

use async_trait::async_trait;
use reins_agent::{Ending, errand_note};
use reins_gate::unfence;
use reins_host::{Error, Result};
use reins_journal::{Record, RunEnd, Status};
use reins_replay::{Job, Tabs};
use reins_session::{Permissions, Run, Session};
use tokio_util::sync::CancellationToken;

use crate::families::stage_of;

pub struct RoutineRun(Arc<Job>);

impl RoutineRun {
    /// `permissions` are those of the session that it will run in.
    pub fn new(mut job: Job, permissions: &Permissions) -> Result<Self> {
        permissions.launch.profile.iter().for_each(|name| job.use_profile(name.to_string()));
        permissions.services.hold.check()?;
        match permissions.has_browser() {
            true => Ok(Self(Arc::new(job))),
            false => Err(Error::new(
                "A routine needs the browser, which is off. Turn it on with /browser on.",
            )),
        }
    }

    pub fn title(&self) -> String {
        format!("Run {}", self.0.label())
    }
}

#[async_trait]
impl Run for RoutineRun {
    async fn work(&mut self, session: &Arc<Session>, stop: &CancellationToken) -> Result<Ending> {
        let outcome = self.0.clone().submit(stage_of(session), stop).await?;
        // Its tabs are closed, and the next run may be another process's.
        if outcome.status == Status::Done && self.0.tabs != Tabs::Stay {
            session.toolbox.browser.let_go_of_profile().await;
        }
        let report = unfence(&outcome.text);
        let text = errand_note(&format!("{}\n{report}", outcome.call.title));
        session.log.append(Record::Note { text }).await?;
        let headline = report.lines().next().unwrap_or_default();
        let ending = |end, message: &str| Ending { end, message: Some(message.into()) };
        // A script goes by the exit code, which must say that some row is not done.
        let went_well = self.0.went_well.load(Ordering::Relaxed)
            && session.permissions.launch.attendance.is_watching();
        Ok(match outcome.status {
            Status::Done => ending(RunEnd::Done, headline),
            Status::Failed | Status::Unknown if stop.is_cancelled() => {
                ending(RunEnd::Stopped, headline)
            }
            Status::Failed if went_well || session.gate.is_interrupted() => {
                ending(RunEnd::Done, headline)
            }
            _ if stop.is_cancelled() => RunEnd::Stopped.into(),
            Status::Denied if outcome.refusal.is_some() => {
                ending(RunEnd::Done, "The routine was not run.")
            }
            Status::Denied => {
                let rule = outcome.call.rule.unwrap_or_default();
                Ending::failed(format!("The routine was not run. {rule}"))
            }
            _ => Ending::failed(headline),
        })
    }
}
