//! What every session shares: one keyboard and mouse, which a person needs too.

use std::{
    fs::{File, TryLockError},
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use reins_host::{Home, env_var};
use reins_tool::{ToolError, refuse};
use tokio::sync::watch;

use crate::{Machine, Result};

/// How long input that has been sent may take to have its effect on one of Reins's own controls.
const ECHO: Duration = Duration::from_millis(400);

pub struct Desktop {
    pub(crate) machine: Arc<dyn Machine>,
    turns: watch::Sender<Turns>,
    halts: AtomicU64,
    driving: watch::Sender<Option<String>>,
}

#[derive(Default)]
struct Turns {
    cards: usize,
    is_sending: bool,
    last_sent: Option<Instant>,
}

impl Turns {
    fn echo_left(&self) -> Duration {
        self.last_sent.map_or(Duration::ZERO, |sent| ECHO.saturating_sub(sent.elapsed()))
    }
}

impl Desktop {
    pub fn new(machine: Arc<dyn Machine>) -> Arc<Self> {
        Arc::new(Self {
            machine,
            turns: Default::default(),
            halts: AtomicU64::new(0),
            driving: Default::default(),
        })
    }

    /// Stops the input that is being sent, before its next event. It waits for nothing.
    pub fn halt(&self) {
        self.halts.fetch_add(1, Ordering::SeqCst);
    }

    /// Whether a click or a key that arrives now could be Reins's own.
    pub fn may_be_own_input(&self) -> bool {
        let turns = self.turns.borrow();
        turns.is_sending || !turns.echo_left().is_zero()
    }

    /// The latest action of the run that holds the desktop.
    pub fn driving(&self) -> watch::Receiver<Option<String>> {
        self.driving.subscribe()
    }

    /// Waits for a gap between actions. No input is sent while the result is held.
    pub async fn make_way_for_card(self: &Arc<Self>) -> impl Send + use<> {
        self.turns.send_modify(|turns| turns.cards += 1);
        let way = Release(self.clone(), |turns| turns.cards -= 1);
        let echo = self
            .turns
            .subscribe()
            .wait_for(|turns| !turns.is_sending)
            .await
            .map(|turns| turns.echo_left());
        tokio::time::sleep(echo.unwrap_or_default()).await;
        way
    }

    /// Input may be sent while the result is held. If a card is showing, this waits for its answer
    /// and then refuses, since the call's own checks are as old as that card by then.
    pub(crate) async fn turn_to_send(self: &Arc<Self>) -> Result<impl Send + use<>> {
        // A call that was stopped may still be letting go of its keys.
        let _ = self.turns.subscribe().wait_for(|turns| !turns.is_sending).await;
        if !self.turns.send_if_modified(|turns| {
            turns.cards == 0 && !std::mem::replace(&mut turns.is_sending, true)
        }) {
            let _ = self.turns.subscribe().wait_for(|turns| turns.cards == 0).await;
            refuse!(
                "Nothing was sent, because another run's card was showing. It is gone now: make the call again."
            );
        }
        Ok(Release(self.clone(), |turns| {
            (turns.is_sending, turns.last_sent) = (false, Some(Instant::now()))
        }))
    }

    /// Halts, and waits a while for held keys to be released and the keyboard to be restored.
    pub async fn close(&self) {
        const PATIENCE: Duration = Duration::from_secs(3);
        self.halt();
        let _ = tokio::time::timeout(
            PATIENCE,
            self.turns.subscribe().wait_for(|turns| !turns.is_sending),
        )
        .await;
    }

    pub(crate) fn leash(self: &Arc<Self>) -> Leash {
        Leash {
            desktop: self.clone(),
            halts: self.halts.load(Ordering::SeqCst),
            dropped: Arc::default(),
        }
    }

    pub(crate) fn announce(&self, action: Option<&str>) {
        self.driving.send_replace(action.map(Into::into));
    }

    pub(crate) fn take(self: &Arc<Self>) -> Result<Holding> {
        let unusable = |error: std::io::Error| {
            ToolError::refused(format!("The desktop's lock cannot be used: {error}."))
        };
        let lock = lock_file().and_then(File::create).map_err(unusable)?;
        match lock.try_lock() {
            Ok(()) => Ok(Holding { desktop: self.clone(), _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(ToolError::refused(
                "Another run is using the desktop. Try again when it has ended.",
            )),
            Err(TryLockError::Error(error)) => Err(unusable(error)),
        }
    }
}

/// Outside `REINS_HOME`, since processes with different homes share the desktop all the same.
fn lock_file() -> std::io::Result<PathBuf> {
    let folder = match env_var("XDG_RUNTIME_DIR") {
        Some(folder) => folder.into(),
        None if cfg!(target_os = "linux") => Home::user_dir()?,
        // It is the user's own on these systems.
        None => std::env::temp_dir(),
    };
    Ok(folder.join(".reins-desktop.lock"))
}

struct Release(Arc<Desktop>, fn(&mut Turns));

impl Drop for Release {
    fn drop(&mut self) {
        self.0.turns.send_modify(self.1);
    }
}

pub(crate) struct Holding {
    desktop: Arc<Desktop>,
    _lock: File,
}

impl Drop for Holding {
    fn drop(&mut self) {
        self.desktop.announce(None);
    }
}

/// Tells the thread that sends input when to stop: at a halt, or once any copy is dropped, which
/// is what Stop does to a call.
#[derive(Clone)]
pub(crate) struct Leash {
    desktop: Arc<Desktop>,
    halts: u64,
    dropped: Arc<AtomicBool>,
}

impl Leash {
    pub fn check(&self) -> Result<()> {
        match self.dropped.load(Ordering::SeqCst)
            || self.desktop.halts.load(Ordering::SeqCst) != self.halts
        {
            true => Err(ToolError::lost("The user stopped this.")),
            false => Ok(()),
        }
    }

    pub fn pause(&self, time: Duration) -> Result<()> {
        const STEP: Duration = Duration::from_millis(5);
        let end = Instant::now() + time;
        while let Some(left) = end.checked_duration_since(Instant::now()) {
            self.check()?;
            std::thread::sleep(left.min(STEP));
        }
        self.check()
    }

    /// Returns whether `condition` came true in time.
    pub fn wait(
        &self,
        limit: Duration,
        mut condition: impl FnMut() -> Result<bool>,
    ) -> Result<bool> {
        let end = Instant::now() + limit;
        while !condition()? {
            if Instant::now() > end {
                return Ok(false);
            }
            self.pause(Duration::from_millis(1))?;
        }
        self.check().map(|()| true)
    }
}

impl Drop for Leash {
    fn drop(&mut self) {
        self.dropped.store(true, Ordering::SeqCst);
    }
}
