//! Signing in to a named profile, and forgetting one.

use reins_browser::{ProfileName, Venue};
use reins_host::{Error, Result};
use reins_policy::Site;
use reins_session::Launch;

use crate::Supervisor;

/// Where a recording keeps its sign-ins unless the user names another.
const USUAL_PROFILE: &str = "default";

impl Supervisor {
    /// Returns once the user has closed the window, or `stop` has come.
    pub async fn sign_in(
        &self,
        profile: ProfileName,
        address: &str,
        stop: impl Future<Output = ()>,
    ) -> Result<Site> {
        let browser = self.sample_session(Launch::default()).toolbox.browser.clone();
        browser.sign_in(profile, address, stop).await.map_err(|error| Error::new(error.message))
    }

    pub async fn forget_profile(&self, name: &ProfileName) -> Result<()> {
        let config = self.workplace().config.current().ok();
        let program = config.and_then(|config| config.browser.program());
        let program = reins_browser::find_program(program.as_deref()).ok();
        let forgotten = self.services.browsers.forget_profile(name, program.as_deref()).await;
        forgotten.map_err(|error| Error::new(error.message))
    }

    /// An isolated window to record in.
    pub fn isolated_venue(&self, profile: Option<ProfileName>) -> Result<Venue> {
        let configured = self.workplace().config.current()?.browser.profile.clone();
        Ok(Venue::Isolated(profile.or(configured).or(USUAL_PROFILE.parse().ok())))
    }
}
