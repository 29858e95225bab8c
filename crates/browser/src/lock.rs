//! Keeping the user's input from a tab while Reins drives it. `page/src/lock.ts` does the blocking.

use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

use chromiumoxide::types::Command;
use futures_util::future::join_all;
use serde::Serialize;
use tokio::time::Instant;

use crate::{
    connect::Reply,
    document::{method_call, value},
    driver::Driver,
    state::{Carried, Stance},
};

/// A page frees itself when these stop coming, which is how the lock ends if Reins dies.
const HEARTBEAT: Duration = Duration::from_millis(500);
/// Reins's input is dated this far ahead, which no person's can be. The protocol's own way to
/// ignore input drops Reins's too, and has no other field that reaches every kind of event.
const MARK: Duration = Duration::from_secs(3600);

/// A call that is running. The lock's time starts when it ends.
pub(crate) struct Driving {
    driver: Arc<Driver>,
    lapse: Duration,
}

impl Drop for Driving {
    fn drop(&mut self) {
        if let Stance::Driving { until, .. } = &mut self.driver.state().stance {
            *until = Some(Instant::now() + self.lapse);
        }
    }
}

impl Driver {
    /// Locks the current tab, and shows `action` on its badge.
    pub fn drive(self: &Arc<Self>, action: &str) -> Driving {
        let lapse = match self.visible {
            true => {
                self.surroundings.settings().map(|settings| settings.lock_lapse).unwrap_or_default()
            }
            false => Duration::ZERO,
        };
        let mut state = self.state();
        // Esc can come between the gate's last check and this.
        if !matches!(state.stance, Stance::TakenBack { .. }) {
            state.stance =
                Stance::Driving { action: reins_tool::shorten(action, 100), until: None };
        }
        if self.visible {
            state.tell_pages(&self.cdp);
        }
        Driving { driver: self.clone(), lapse }
    }

    /// Notes whether an action puts the model's own text into the page.
    pub fn note_carried(&self, carried: Option<Carried>) {
        let mut state = self.state();
        let showing = state
            .current
            .and_then(|number| state.tabs.get(&number)?.main_document())
            .map(|document| document.serial);
        let earlier = state
            .carried
            .take()
            .filter(|earlier| earlier.document.is_some() && earlier.document == showing);
        state.carried = carried.or(earlier);
    }

    /// Takes effect whether or not it is awaited, and completes when the pages have heard.
    pub fn unlock(&self) -> impl Future + use<> {
        let mut state = self.state();
        state.stance = Stance::Free;
        join_all(if self.visible { state.tell_pages(&self.cdp) } else { Vec::new() })
    }

    pub fn keep_lock_alive(self: &Arc<Self>) {
        let driver = Arc::downgrade(self);
        tokio::spawn(async move {
            loop {
                tokio::time::sleep(HEARTBEAT).await;
                let Some(driver) = driver.upgrade().filter(|driver| !driver.state().lost) else {
                    return;
                };
                let mut state = driver.state();
                match state.stance {
                    Stance::Free => continue,
                    Stance::Driving { until: Some(until), .. } if until <= Instant::now() => {
                        state.stance = Stance::Free
                    }
                    _ => {}
                }
                state.tell_pages(&driver.cdp);
            }
        });
    }

    /// Calls a method of the overlay, which is drawn in a visible tab's main frame.
    pub fn tell_overlay(&self, tab: u64, method: &str, argument: impl Serialize) -> Option<Reply> {
        let document = self.state().tabs.get(&tab).filter(|tab| tab.held)?.main_document()?;
        Some(
            self.cdp.send(&document.session, method_call(&document, method, vec![value(argument)])),
        )
    }

    /// A mouse or key event that a locked page lets through.
    pub fn input<C: Command>(&self, session: &str, event: C) -> Reply {
        self.cdp.send_changed(session, event, |event| {
            if self.visible {
                event["timestamp"] = (SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default() + MARK)
                    .as_secs_f64()
                    .into();
            }
        })
    }
}
