//! The one connection to the user's own browser.

use std::{
    sync::{
        Arc, Mutex, Weak,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use reins_protocol::{Attaching, ChromeState};
use tokio::time::{Instant, sleep, timeout};

use super::{
    Link,
    discovery::{Announcement, Chrome, OLDEST_VERSION, find_chrome},
    endpoint::{self, CONSENT_TIMEOUT, Failure},
};
use crate::{Fault, Result, locked};

const SET_UP_TIMEOUT: Duration = Duration::from_secs(60);
const LOOK_INTERVAL: Duration = Duration::from_millis(250);
const ALTERNATIVE: &str = "An isolated browser (browser_session) needs no set-up.";

#[derive(Default)]
pub(crate) struct Attachment {
    /// It closes when the last session lets go.
    link: Mutex<Weak<Link>>,
    one_at_a_time: tokio::sync::Mutex<()>,
    awaits_consent: AtomicBool,
}

/// Says what the user is waited for, until it is dropped, by Stop too.
struct Waiting<'a> {
    attachment: &'a Attachment,
    tell: &'a (dyn Fn(Option<Attaching>) + Sync),
}

impl Waiting<'_> {
    fn set(&self, stage: Option<Attaching>) {
        self.attachment.awaits_consent.store(stage == Some(Attaching::Consent), Ordering::Relaxed);
        (self.tell)(stage);
    }
}

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        self.set(None);
    }
}

impl Attachment {
    pub fn status(&self) -> Chrome {
        let mut chrome = find_chrome();
        if self.open_link().is_some() {
            chrome.presence = ChromeState::Connected;
        } else if self.awaits_consent.load(Ordering::Relaxed) {
            chrome.presence = ChromeState::AwaitingConsent;
        }
        chrome
    }

    fn open_link(&self) -> Option<Arc<Link>> {
        locked(&self.link).upgrade().filter(|link| link.is_open())
    }

    pub async fn link(&self, tell: &(dyn Fn(Option<Attaching>) + Sync)) -> Result<Arc<Link>> {
        let _one_prompt = self.one_at_a_time.lock().await;
        if let Some(link) = self.open_link() {
            return Ok(link);
        }
        let waiting = Waiting { attachment: self, tell };
        let deadline = Instant::now() + SET_UP_TIMEOUT;
        let mut stale = None;
        loop {
            let chrome = find_chrome();
            match chrome.announcement.clone().filter(|found| Some(found) != stale.as_ref()) {
                Some(announcement) => {
                    waiting.set(Some(Attaching::Consent));
                    if let Some(link) = connect(&chrome, &announcement).await? {
                        let link = Arc::new(link);
                        *locked(&self.link) = Arc::downgrade(&link);
                        return Ok(link);
                    }
                    stale = Some(announcement);
                }
                None if chrome.presence >= ChromeState::DebuggingOff
                    && Instant::now() < deadline =>
                {
                    waiting.set(Some(Attaching::Debugging));
                    sleep(LOOK_INTERVAL).await;
                }
                None => return Err(Fault::refused(not_ready(&chrome))),
            }
        }
    }
}

/// Returns nothing if the port is some other program's by now.
async fn connect(
    chrome: &Chrome,
    Announcement { port, path, .. }: &Announcement,
) -> Result<Option<Link>> {
    let address = match path {
        Some(path) => format!("ws://127.0.0.1:{port}{path}"),
        None => format!("http://127.0.0.1:{port}"),
    };
    let Ok(address) = address.parse() else { return Ok(None) };
    let name = chrome.name;
    match timeout(CONSENT_TIMEOUT, endpoint::open(&address)).await {
        Ok(Ok(link)) => Ok(Some(link)),
        Ok(Err(Failure::Other(_))) => Ok(None),
        Ok(Err(Failure::Declined)) => Err(Fault::refused(format!(
            "{name} refused the connection, because Cancel was pressed in its prompt. Trying again is for the user to ask."
        ))),
        Err(_) => Err(Fault::refused(format!(
            "{name}'s prompt to allow remote debugging was not answered in {} s.  Trying again is for the user to ask.",
            CONSENT_TIMEOUT.as_secs()
        ))),
    }
}

fn not_ready(chrome @ Chrome { name, presence, version, settings_address, .. }: &Chrome) -> String {
    let cause = match presence {
        ChromeState::Missing => "No everyday Chrome, Chromium, Edge or Brave was found. REINS_BROWSER_USER_DATA_DIR can name its data folder.".into(),
        ChromeState::TooOld => format!("{name} is version {version}, and must be updated to {OLDEST_VERSION} or later."),
        ChromeState::Closed => format!("{name} is not running. It must be open, with remote debugging turned on at {settings_address}."),
        ChromeState::Unreadable => chrome.how_to_allow(),
        _ => format!(
            "Remote debugging was not turned on at {settings_address} within {} s.",
            SET_UP_TIMEOUT.as_secs()
        ),
    };
    format!("{cause} {ALTERNATIVE}")
}
