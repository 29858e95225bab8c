//! A window that the user works in, to sign in or to be recorded.
//!
//! It is another browser than the session's, so what it is allowed never passes to a model.

use std::{sync::Arc, time::Duration};

use chromiumoxide::cdp::browser_protocol::page::BringToFrontParams;
use reins_page::Report;
use reins_policy::Site;
use reins_protocol::BrowserMode;
use reins_tool::{SiteRules, ToolError, parse_url};
use tokio::time::Instant;
use url::Url;

use crate::{
    Browser, Context, ProfileName, Result, Settings, TabCall, act::Destination,
    surroundings::Surroundings,
};

const LOAD_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub enum Venue {
    /// An isolated window, with a throw-away profile if none is named.
    Isolated(Option<ProfileName>),
    Chrome,
    Endpoint(Url),
}

/// The user goes where they like, so every site that is not blocked may be read.
struct UsersRules(Arc<dyn SiteRules>);

impl SiteRules for UsersRules {
    fn is_blocked(&self, site: &Site) -> bool {
        self.0.is_blocked(site)
    }

    fn may_read(&self, site: &Site, _: bool) -> bool {
        !self.is_blocked(site)
    }

    fn is_new(&self, _: &Site, _: bool) -> bool {
        false
    }
}

/// For a person, who has no use for advice on tools.
pub(super) fn plainly(fault: crate::Fault) -> ToolError {
    ToolError::refused(fault.report().note().unwrap_or_default())
}

impl Browser {
    /// The user named the address, so its host is allowed even if it is a private one.
    pub(super) fn for_user(&self, venue: Venue, url: &Url, is_for_recording: bool) -> Self {
        let named = &url[url::Position::BeforeHost..url::Position::AfterPort];
        let host = named.parse().ok();
        let context = self.context_with(move |mut settings: Settings| {
            settings.allowed_hosts.extend(host.clone());
            match venue.clone() {
                Venue::Isolated(profile) => {
                    Settings { mode: BrowserMode::Headed, profile, ..settings }
                }
                Venue::Chrome => Settings { mode: BrowserMode::Chrome, ..settings },
                Venue::Endpoint(endpoint) => {
                    Settings { mode: BrowserMode::Cdp, endpoint: Some(endpoint), ..settings }
                }
            }
        });
        let rules = Arc::new(UsersRules(context.rules.clone()));
        let surroundings = Surroundings::new(Context { rules, ..context });
        Self::within(Surroundings { is_for_recording, ..surroundings })
    }

    /// A blank tab in front, for that address.
    pub(super) async fn users_tab(&self, url: &Url) -> Result<TabCall> {
        self.surroundings.admit(url).await?;
        let driver = self.started(&self.judge_usual()?).await?;
        if !driver.visible {
            return Err(crate::Fault::refused("That browser has no window to work in."));
        }
        let tab = driver.open_tab().await?;
        let call = TabCall::new(driver, tab, LOAD_TIMEOUT);
        call.send_to_tab(BringToFrontParams::default()).await?;
        Ok(call)
    }

    /// Opens a window of that profile, and returns once the user has closed it or `stop` has come.
    pub async fn sign_in(
        &self,
        profile: ProfileName,
        address: &str,
        stop: impl Future<Output = ()>,
    ) -> Result<Site, ToolError> {
        let (url, site) = parse_url(address)?;
        let browser = self.for_user(Venue::Isolated(Some(profile.clone())), &url, false);
        let _deferral = browser.defer_lifetime_cap();
        let until_closed = async {
            let call = browser.users_tab(&url).await?;
            call.open_for_user(url).await?;
            self.surroundings.pool.note_sign_in(&profile, &site);
            let watched = &call.driver.watched;
            let is_closed = |state: &mut crate::state::State| {
                (state.lost || state.tabs.is_empty()).then_some(())
            };
            while watched.until(Instant::now() + LOAD_TIMEOUT, is_closed).await.is_none() {}
            Ok(())
        };
        let ended = tokio::select! { ended = until_closed => ended, () = stop => Ok(()) };
        browser.release().await;
        ended.map(|()| site).map_err(plainly)
    }
}

impl TabCall {
    /// A page that is slow, that has the browser ask for a password or that is closed at once is no failure here.
    pub(super) async fn open_for_user(&self, url: Url) -> Result<Report> {
        let opened = self.go(Destination::Url(url)).await;
        let is_slow = self.remaining() < LOAD_TIMEOUT / 10;
        let goes_on = self.with_tab(|tab| tab.signals.needs_sign_in || is_slow);
        if goes_on.unwrap_or(true) { Ok(opened.unwrap_or_default()) } else { opened }
    }
}
