//! What policy is told of a call.

use crate::{Consequence, Place, Site, Tier};

/// What a prepared call would do, as far as policy cares.
#[derive(Debug, Clone)]
pub struct Facts {
    pub tier: Tier,
    pub place: Option<Place>,
    pub runs_script: bool,
    /// It reads an app and sends it no input, so a grant for it covers no more than that.
    pub only_reads: bool,
    /// It can carry text of the model's choosing to the site: a fetch, an address, a script, typing.
    pub carries_text: bool,
    pub consequence: Option<Consequence>,
    /// It happens in the Chrome where the user is signed in.
    pub users_chrome: bool,
    /// Its result is private content, even outside the user's Chrome.
    pub reads_private: bool,
    pub always_ask: Option<AlwaysAsk>,
    /// What raised the tier, to be shown after the rule.
    pub raised_by: Option<&'static str>,
}

impl Facts {
    pub fn new(tier: Tier) -> Self {
        Self {
            tier,
            place: None,
            runs_script: false,
            only_reads: false,
            carries_text: false,
            consequence: None,
            users_chrome: false,
            reads_private: false,
            always_ask: None,
            raised_by: None,
        }
    }

    pub fn private_read() -> Self {
        Self { reads_private: true, ..Self::new(Tier::Read) }
    }

    pub fn site(&self) -> Option<&Site> {
        match &self.place {
            Some(Place::Site(site)) => Some(site),
            _ => None,
        }
    }
}

/// Things that no mode and no grant lets through unasked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AlwaysAsk {
    AttachingToChrome,
    AttachingToBrowser,
    UsersOwnTab,
    SitePermission,
    ScriptNamingNewSite,
    FileThatToolsExecute,
    FileThatStartsSchedule,
    FileWithOtherNames,
    ChangeThatCannotBeUndone,
    ChangedTool,
    SensitiveApp,
    BrowserWithBlockedSites,
    BrowserThatMayPrompt,
    SystemSurface,
    SystemKey,
    PayingInUsersChrome,
}
