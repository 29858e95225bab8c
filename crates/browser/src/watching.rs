//! What the user does with a session's browser: watching it, taking it over, and testing it.

use std::{sync::Arc, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use chromiumoxide::cdp::browser_protocol::page::{
    BringToFrontParams, CaptureScreenshotFormat, CaptureScreenshotParams,
};
use reins_policy::Site;
use reins_protocol::BrowserMode;
use reins_tool::{ToolError, refuse, shorten};

use crate::{Browser, Fault, ProfileName, driver::Driver, kind::Choice, locked, state::Tab};

const PICTURE_TIMEOUT: Duration = Duration::from_secs(2);
const PICTURE_QUALITY: i64 = 70;

pub struct TabStatus {
    pub title: String,
    pub url: String,
    pub mode: BrowserMode,
    pub visible: bool,
    pub locked: bool,
}

impl Browser {
    pub fn tab_status(&self) -> Option<TabStatus> {
        let (driver, (title, url)) =
            self.with_current_tab(|tab| (shorten(&tab.title, 200), shorten(tab.url(), 2000)))?;
        let locked = driver.visible && driver.state().is_driving();
        Some(TabStatus { title, url, mode: driver.kind.mode(), visible: driver.visible, locked })
    }

    /// A JPEG of the current tab, for the user's eyes only. It does not count as use of the browser.
    pub async fn picture(&self) -> Option<Vec<u8>> {
        let (driver, session) =
            self.with_current_tab(|tab| tab.dialog.is_none().then(|| tab.session.clone()))?;
        let _one_at_a_time = driver.capturing.try_lock().ok()?;
        let jpeg = CaptureScreenshotParams {
            format: Some(CaptureScreenshotFormat::Jpeg),
            quality: Some(PICTURE_QUALITY),
            ..Default::default()
        };
        let shot = tokio::time::timeout(PICTURE_TIMEOUT, driver.cdp.send(&session?, jpeg))
            .await
            .ok()?
            .ok()?;
        BASE64_STANDARD.decode(shot["data"].as_str()?).ok()
    }

    pub fn show_tab(&self) -> Result<(), ToolError> {
        let (driver, session) = self
            .with_current_tab(|tab| tab.session.clone())
            .ok_or(ToolError::refused("The tab is no longer open."))?;
        driver.cdp.post(&session, BringToFrontParams::default());
        Ok(())
    }

    /// Keeps the browser from counting as idle, for as long as the result is held.
    pub fn keep(&self) -> impl Send + use<> {
        self.current().map(|driver| driver.in_use())
    }

    /// Lifts the input lock until the next call, ends a take-back, and gives back a borrowed tab.
    pub fn end_run(&self) {
        let Some(driver) = self.current() else { return };
        drop(driver.unlock());
        driver.state().give_back(&driver.cdp, None);
    }

    /// Unlocks the tab until the next call, and returns its site.
    pub fn hand_over(&self) -> Result<Site, ToolError> {
        let found = self.with_current_tab(|tab| {
            Some((tab.site(&tab.target)?, tab.scripted == Some(tab.main_document()?.serial)))
        });
        let (driver, (site, is_scripted)) =
            found.and_then(|(driver, page)| Some((driver, page?))).ok_or(Fault::NoPage)?;
        if is_scripted {
            refuse!(
                "A script has been run in this page, and could still be watching what is typed. Reload the page, then hand over."
            );
        }
        if !driver.visible {
            refuse!(
                "This browser has no window, so the user cannot take it over. Switch with browser_session to headed or chrome, open the page again, then hand over."
            );
        }
        drop(driver.unlock());
        driver.kind.profile().inspect(|name| self.surroundings.pool.note_sign_in(name, &site));
        Ok(site)
    }

    /// Has later calls use an isolated browser with that profile. A debugging address that was
    /// named for this very run comes first.
    pub fn use_profile(&self, profile: ProfileName) -> Result<(), ToolError> {
        let settings = self.surroundings.settings()?;
        let choice = self.surroundings.choice(&settings);
        let mode = match choice.mode {
            _ if settings.endpoint_is_consented => return Ok(()),
            BrowserMode::Headless => BrowserMode::Headless,
            _ => BrowserMode::Headed,
        };
        *locked(&self.surroundings.choice) =
            Some(Choice { mode, profile: Some(profile), ..choice });
        Ok(())
    }

    /// Has later calls use a window in place of a headless browser. Returns false if it has one.
    pub fn come_into_view(&self) -> Result<bool, ToolError> {
        let choice = self.surroundings.choice(&self.surroundings.settings()?);
        let is_unseen = choice.mode == BrowserMode::Headless;
        if is_unseen {
            *locked(&self.surroundings.choice) =
                Some(Choice { mode: BrowserMode::Headed, ..choice });
        }
        Ok(is_unseen)
    }

    /// Ends the browser if it has a named profile, which only one browser can use at a time.
    pub async fn let_go_of_profile(&self) {
        if self.current().is_some_and(|driver| driver.kind.profile().is_some()) {
            self.release().await;
        }
    }

    /// Starts or attaches to that kind of browser, at the user's own request. Returns its version.
    pub async fn test(&self, mode: BrowserMode) -> Result<String, ToolError> {
        let browser = self.apart(mode);
        let product =
            async { browser.started(&browser.judge_usual()?).await?.product().await }.await;
        browser.release().await;
        Ok(product?)
    }

    fn with_current_tab<T>(&self, look: impl FnOnce(&mut Tab) -> T) -> Option<(Arc<Driver>, T)> {
        let driver = self.current()?;
        let mut state = driver.state();
        let seen = state.current_tab().and_then(|number| state.tab(number).map(look)).ok()?;
        drop(state);
        Some((driver, seen))
    }
}
