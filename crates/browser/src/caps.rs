//! Ends a browser that Reins started once it is too old, idle for too long, or too large.

use std::{
    sync::{Arc, Weak},
    time::Duration,
};

use tokio::time::Instant;

use crate::{
    Caps, Happening, Result,
    driver::Driver,
    locked,
    state::{Download, Stance},
};

const CHECK_INTERVAL: Duration = Duration::from_secs(1);
const MEGABYTE: u64 = 1 << 20;

pub(crate) struct Usage {
    users: usize,
    last: Instant,
}

impl Default for Usage {
    fn default() -> Self {
        Self { users: 0, last: Instant::now() }
    }
}

/// A call, an open card or a hand-over. While one exists the browser is not idle.
pub(crate) struct InUse(Arc<Driver>);

impl Drop for InUse {
    fn drop(&mut self) {
        let mut usage = locked(&self.0.usage);
        *usage = Usage { users: usage.users - 1, last: Instant::now() };
    }
}

impl Driver {
    pub fn in_use(self: &Arc<Self>) -> InUse {
        locked(&self.usage).users += 1;
        InUse(self.clone())
    }

    /// Nothing if it is in use, or already gone.
    pub fn idle_since(&self) -> Option<Instant> {
        let state = self.state();
        let usage = locked(&self.usage);
        let is_busy = usage.users > 0
            || matches!(state.stance, Stance::TakenBack { .. })
            || state.downloads.iter().any(Download::is_running);
        (!is_busy && !state.lost).then_some(usage.last)
    }

    pub fn hold_to_caps(self: &Arc<Self>, process_id: u32) -> Result<()> {
        self.surroundings.fleet.enrol(self);
        tokio::spawn(watch(Arc::downgrade(self), process_id, self.surroundings.settings()?.caps));
        Ok(())
    }

    pub async fn end_at_cap(&self, reason: String) {
        let sentence = format!("The browser was ended because {reason}.");
        tracing::info!(reason, "a cap ended a browser");
        self.surroundings.tell(Happening::Notice(sentence.clone()));
        self.watched.change(|state| (state.ending, state.lost) = (Some(sentence), true));
        self.end().await;
    }
}

async fn watch(driver: Weak<Driver>, process_id: u32, mut caps: Caps) {
    let started = Instant::now();
    loop {
        tokio::time::sleep(CHECK_INTERVAL).await;
        let memory =
            tokio::task::spawn_blocking(move || reins_host::process::tree_memory(process_id)).await;
        let Some(driver) = driver.upgrade() else { return };
        if driver.state().lost {
            // A browser that crashed or was closed must give up its slot and its profile.
            return driver.end().await;
        }
        // A broken config lifts no cap.
        caps = driver.surroundings.settings().map_or(caps, |settings| settings.caps);
        let megabytes = memory.unwrap_or_default() / MEGABYTE;
        let is_over = |since: Instant, seconds: u32| since.elapsed().as_secs() >= seconds.into();
        let reason = if megabytes > caps.memory_mb.into() {
            format!("it used {megabytes} MB, and tools.browser.maxMemoryMb is {}", caps.memory_mb)
        } else if is_over(started, caps.lifetime_secs) {
            format!("it reached tools.browser.maxLifetimeSecs, which is {}", caps.lifetime_secs)
        } else if driver.idle_since().is_some_and(|since| is_over(since, caps.idle_secs)) {
            format!("it was idle for tools.browser.maxIdleSecs, which is {}", caps.idle_secs)
        } else {
            continue;
        };
        return driver.end_at_cap(reason).await;
    }
}
