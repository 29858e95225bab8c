//! An isolated browser that starts while the model thinks, and that its first call takes over.

use std::{sync::Arc, time::Duration};

use crate::{Browser, driver::Driver, kind::BrowserKind};

/// A model that has answered by now is not one that anybody waits for.
const HEAD_START: Duration = Duration::from_millis(250);

impl Browser {
    /// Does the `work` with a spare browser at hand, which ends with it if no call has taken it.
    pub async fn with_spare<T>(&self, work: impl Future<Output = T>) -> T {
        let start = async {
            tokio::time::sleep(HEAD_START).await;
            let mut spare = self.spare.lock().await;
            *spare = self.start_spare().await;
            drop(spare);
            std::future::pending().await
        };
        let done = tokio::select! { done = work => done, never = start => never };
        if let Some(unused) = self.spare.lock().await.take() {
            unused.end().await;
        }
        done
    }

    /// It shows no window, takes no profile's lock, and leaves a place for a browser that is needed.
    /// If it fails, the call that needs one tries again and tells why.
    async fn start_spare(&self) -> Option<Arc<Driver>> {
        let judged = self.judge_usual().ok().filter(|_| self.current().is_none())?;
        let BrowserKind::Isolated { headed, profile: None } = judged.kind else { return None };
        let most = self.surroundings.settings().ok()?.caps.sessions;
        if !self.surroundings.pool.has_two_free_slots(most) {
            return None;
        }
        let driver = Driver::start(&self.surroundings, &judged).await.ok()?;
        driver.state().is_spare = true;
        if !headed {
            driver.open_tab().await.ok()?;
        }
        Some(driver)
    }
}
