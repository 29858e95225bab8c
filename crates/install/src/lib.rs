//! An installation that goes on in the background, one at a time, and can be cancelled.

use std::{
    path::Path,
    sync::{Arc, Mutex},
};

use reins_host::{Result, bail, locked};
use reins_net::download::Published;
use reins_protocol::{JobView, SetUpProgress};
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

#[derive(Clone, Default)]
enum State {
    #[default]
    Idle,
    Running {
        subject: String,
        progress: SetUpProgress,
        cancel: CancellationToken,
    },
    Failed(String),
}

pub struct Installation(Reporter);

#[derive(Clone)]
pub struct Reporter {
    state: Arc<Mutex<State>>,
    changed: Arc<Notify>,
}

impl Installation {
    pub fn new(changed: Arc<Notify>) -> Self {
        Self(Reporter { state: Arc::default(), changed })
    }

    pub fn start<Work>(&self, subject: &str, work: impl FnOnce(Reporter) -> Work) -> Result<()>
    where
        Work: Future<Output = Result<()>> + Send + 'static,
    {
        let reporter = self.0.clone();
        let cancel = CancellationToken::new();
        let mut state = locked(&self.0.state);
        if matches!(*state, State::Running { .. }) {
            bail!("Another set-up is under way. Wait for it, or cancel it.");
        }
        let progress = SetUpProgress { step: "Starting".into(), ..SetUpProgress::default() };
        *state = State::Running { subject: subject.into(), progress, cancel: cancel.clone() };
        let work = work(reporter.clone());
        tokio::spawn(async move {
            let failure = cancel.run_until_cancelled(work).await.and_then(Result::err);
            *locked(&reporter.state) =
                failure.map_or(State::Idle, |error| State::Failed(error.to_string()));
            reporter.changed.notify_one();
        });
        Ok(())
    }

    pub fn view(&self) -> JobView {
        match locked(&self.0.state).clone() {
            State::Idle => JobView::Idle,
            State::Running { subject, progress, .. } => JobView::Running { subject, progress },
            State::Failed(error) => JobView::Failed { error },
        }
    }

    pub fn cancel(&self) {
        if let State::Running { cancel, .. } = locked(&self.0.state).clone() {
            cancel.cancel();
        }
    }
}

impl Reporter {
    pub fn step(&self, step: impl Into<String>) {
        self.update(|progress| {
            *progress = SetUpProgress { step: step.into(), ..SetUpProgress::default() }
        });
    }

    pub fn detail(&self, line: String) {
        self.update(|progress| progress.detail = line);
    }

    pub async fn download(&self, name: &str, file: &Published, path: &Path) -> Result<()> {
        let show = |done: u64| match done < file.bytes {
            true => self.update(|progress| {
                (progress.done_bytes, progress.total_bytes) = (done, file.bytes)
            }),
            false => self.step(format!("Checking {name}")),
        };
        self.step(format!("Downloading {name}"));
        Ok(file.download(path, show).await?)
    }

    fn update(&self, change: impl FnOnce(&mut SetUpProgress)) {
        if let State::Running { progress, .. } = &mut *locked(&self.state) {
            change(progress);
        }
        self.changed.notify_one();
    }
}
