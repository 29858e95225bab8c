//! A session as its agent sees it: where text and delays are shown, and what has been used up.

use std::{
    sync::{Arc, atomic::Ordering},
    time::{Duration, UNIX_EPOCH},
};

use reins_agent::{Audience, Situation};
use reins_journal::Spent;
use reins_protocol::Delay;

use crate::{Toolbox, ViewFeed};

pub(crate) struct SessionAudience {
    pub feed: Arc<ViewFeed>,
    pub toolbox: Arc<Toolbox>,
    /// The feed that counts the spending: a subagent's parent's, or its own.
    pub payer: Arc<ViewFeed>,
}

impl Audience for SessionAudience {
    fn requesting(&self) {
        self.toolbox.model_requests.fetch_add(1, Ordering::Relaxed);
    }

    fn text(&self, delta: &str) {
        if self.feed.is_delayed() {
            self.busy_with(None);
        }
        self.feed.change(|state| state.transcript.stream(delta));
    }

    fn retrying(&self, cause: &str, delay: Duration) {
        let text = reins_host::redact::tokens(cause);
        let due = UNIX_EPOCH.elapsed().unwrap_or_default() + delay;
        // The window counts down by itself, and shows the notice only afterwards.
        let notice = match self.feed.permissions.launch.attendance.is_watching() {
            true => format!("{text}. That held up the reply."),
            false => format!("{text}. Trying again in {:.1} s.", delay.as_secs_f64()),
        };
        self.feed.change(|state| {
            state.transcript.retract_reply(&notice);
            state.delay = Some(Delay { text, retry_at: due.as_millis().try_into().ok() });
        });
    }

    fn busy_with(&self, work: Option<&str>) {
        self.feed.show_work(work);
    }

    fn waited(&self) -> Duration {
        self.toolbox.approvals.waited()
    }

    fn spent(&self) -> Spent {
        self.payer.read(|transcript| transcript.spent().since(transcript.spent_at_go_ahead))
    }

    fn situation(&self) -> Situation {
        let permissions = &self.feed.permissions;
        Situation {
            mode: permissions.mode(),
            attendance: permissions.launch.attendance,
            level: permissions.level(),
            workspace: permissions.workplace.name(),
        }
    }
}
