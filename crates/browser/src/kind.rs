//! Which browser a call would use, and whether that takes the user's consent.

use std::fmt;

use reins_policy::{AlwaysAsk, Facts};
use reins_protocol::BrowserMode;
use reins_tool::{Summary, ToolError};
use url::Url;

use crate::{ProfileName, Settings, connect};

#[derive(Clone, PartialEq)]
pub(crate) enum BrowserKind {
    Isolated { headed: bool, profile: Option<ProfileName> },
    Endpoint(Url),
    Chrome,
}

/// What `browser.session` chose.
#[derive(Clone)]
pub(crate) struct Choice {
    /// The user's setting at the time. Once they change it, the choice no longer holds.
    pub under: BrowserMode,
    pub mode: BrowserMode,
    pub profile: Option<ProfileName>,
}

impl Choice {
    pub fn of_user(settings: &Settings) -> Self {
        Self { under: settings.mode, mode: settings.mode, profile: settings.profile.clone() }
    }

    pub fn kind(&self, settings: &Settings) -> Result<BrowserKind, ToolError> {
        if settings.stays_unseen && self.mode != BrowserMode::Headless {
            return Err(ToolError::refused("A scheduled run uses only the headless browser."));
        }
        Ok(match self.mode {
            BrowserMode::Headless | BrowserMode::Headed => BrowserKind::Isolated { headed: self.mode == BrowserMode::Headed, profile: self.profile.clone() },
            BrowserMode::Chrome => BrowserKind::Chrome,
            BrowserMode::Cdp => BrowserKind::Endpoint(settings.endpoint.clone().ok_or_else(|| {
                ToolError::refused("No debugging address is set. The user can set one under Settings, Browser, or with --cdp.")
            })?),
        })
    }
}

impl BrowserKind {
    pub fn mode(&self) -> BrowserMode {
        match self {
            Self::Isolated { headed: false, .. } => BrowserMode::Headless,
            Self::Isolated { headed: true, .. } => BrowserMode::Headed,
            Self::Endpoint(_) => BrowserMode::Cdp,
            Self::Chrome => BrowserMode::Chrome,
        }
    }

    pub fn is_isolated(&self) -> bool {
        matches!(self, Self::Isolated { .. })
    }

    pub fn profile(&self) -> Option<&ProfileName> {
        match self {
            Self::Isolated { profile, .. } => profile.as_ref(),
            _ => None,
        }
    }

    /// Whether it may be signed in somewhere before Reins has done anything in it.
    pub fn has_sign_ins(&self) -> bool {
        !matches!(self, Self::Isolated { profile: None, .. })
    }

    pub fn is_users_chrome(&self) -> bool {
        match self {
            Self::Isolated { .. } => false,
            Self::Endpoint(endpoint) => connect::is_users_chrome(endpoint),
            Self::Chrome => true,
        }
    }

    pub fn consent(&self, settings: &Settings) -> Option<AlwaysAsk> {
        match self {
            Self::Chrome => Some(AlwaysAsk::AttachingToChrome),
            Self::Endpoint(_) if !settings.endpoint_is_consented => {
                Some(AlwaysAsk::AttachingToBrowser)
            }
            _ => None,
        }
    }
}

impl fmt::Display for BrowserKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Isolated { headed, profile } => {
                write!(
                    f,
                    "an isolated {}",
                    if *headed { "browser window" } else { "headless browser" }
                )?;
                profile.iter().try_for_each(|profile| write!(f, " with the profile “{profile}”"))
            }
            // The rest of the address may hold a token.
            Self::Endpoint(endpoint) => {
                write!(f, "the browser at {}", endpoint.origin().ascii_serialization())
            }
            Self::Chrome => f.write_str("your own browser"),
        }
    }
}

/// The browser that a call was judged for. Running it starts no other.
#[derive(Clone)]
pub(crate) struct JudgedBrowser {
    pub kind: BrowserKind,
    pub users_chrome: bool,
    /// What the card asks, if the call attaches to a browser.
    pub consent: Option<AlwaysAsk>,
}

impl JudgedBrowser {
    pub fn facts(&self, facts: Facts) -> Facts {
        Facts {
            users_chrome: self.users_chrome,
            reads_private: facts.reads_private || self.kind.has_sign_ins(),
            always_ask: self.consent.or(facts.always_ask),
            ..facts
        }
    }

    pub fn summary(&self, summary: Summary) -> Summary {
        match self.consent {
            Some(AlwaysAsk::AttachingToChrome) => summary.detail(
                "Attaches to",
                format!(
                    "Your own {}, where you are signed in. Reins works in a new tab and touches no other.",
                    connect::find_chrome().name
                ),
            ),
            Some(_) => summary.detail("Attaches to", self.kind.to_string()),
            None => summary,
        }
    }
}
