//! Ends a browser that Reins started once it is too old, idle for too long, or too large.

use std::{
    sync::{Arc, Weak},
    time::Duration,
};

use async_trait::async_trait;
use tokio::time::Instant;

use crate::{
    Caps, Happening, ProfileName, Result,
    driver::Driver,
    kind::JudgedBrowser,
    locked,
    pool::Evictable,
    state::{Download, Stance},
    surroundings::Surroundings,
};

const CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// How long a routine's row may hold the lifetime cap off.
const LONGEST_DEFERRAL_SECS: u32 = 600;
const MEGABYTE: u64 = 1 << 20;

/// A call, an open card or a hand-over. While one exists the browser is not idle.
pub(crate) struct InUse(Arc<Driver>);

impl Drop for InUse {
    fn drop(&mut self) {
        let mut usage = locked(&self.0.usage);
        (usage.users, usage.last) = (usage.users - 1, Instant::now());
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

    /// Connects, and holds a browser that Reins starts to its caps.
    pub async fn start(
        surroundings: &Arc<Surroundings>,
        judged: &JudgedBrowser,
    ) -> Result<Arc<Self>> {
        let driver = Self::connect(surroundings, judged).await?;
        if let Some(process_id) = driver.process_id {
            surroundings.pool.add(driver.clone());
            tokio::spawn(watch(Arc::downgrade(&driver), process_id, surroundings.settings()?.caps));
        }
        Ok(driver)
    }

    pub fn old_age(&self, caps: Caps, grace: u32) -> Option<String> {
        let age = locked(&self.usage).started.elapsed().as_secs();
        let most = caps.lifetime_secs;
        (age >= u64::from(most) + u64::from(grace))
            .then(|| format!("it reached tools.browser.maxLifetimeSecs, which is {most}"))
    }
}

#[async_trait]
impl Evictable for Driver {
    fn spare_since(&self) -> Option<Instant> {
        let is_driving = self.state().is_driving();
        self.idle_since().filter(|_| !is_driving)
    }

    fn has_profile(&self, name: &ProfileName) -> bool {
        self.kind.profile() == Some(name)
    }

    async fn end_at_cap(&self, reason: String) {
        let sentence = format!("The browser was ended because {reason}.");
        tracing::info!(reason, "a cap ended a browser");
        if !self.state().is_spare {
            self.surroundings.tell(Happening::Notice(sentence.clone()));
        }
        self.watched.change(|state| (state.ending, state.lost) = (Some(sentence), true));
        self.end().await;
    }
}

async fn watch(driver: Weak<Driver>, process_id: u32, mut caps: Caps) {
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
        let is_deferred = Arc::strong_count(&driver.surroundings.errand) > 1;
        let grace = if is_deferred { LONGEST_DEFERRAL_SECS } else { 0 };
        let reason = if megabytes > caps.memory_mb.into() {
            format!("it used {megabytes} MB, and tools.browser.maxMemoryMb is {}", caps.memory_mb)
        } else if let Some(reason) = driver.old_age(caps, grace) {
            reason
        } else if driver.idle_since().is_some_and(|since| is_over(since, caps.idle_secs)) {
            format!("it was idle for tools.browser.maxIdleSecs, which is {}", caps.idle_secs)
        } else {
            continue;
        };
        return driver.end_at_cap(reason).await;
    }
}
