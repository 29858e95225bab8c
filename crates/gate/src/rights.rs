//! A session's authority: its settings, its grants, and what it has seen.

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex, MutexGuard},
};

use reins_host::locked;
use reins_journal::{Journal, JournalError, Record, StoredGrant};
use reins_policy::{
    Authority, Facts, Grant, GrantScope, NewSiteGuard, Place, Rule, Site, Tier, Verdict, decide,
    hosts_named_in,
};
use reins_tool::SiteRules;

use crate::Authoriser;

pub struct Rights {
    pub(crate) authoriser: Arc<dyn Authoriser>,
    journal: Journal,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    session_grants: Vec<Grant>,
    /// As last read from the journal.
    stored_grants: Vec<Grant>,
    read_private: bool,
    known_hosts: BTreeSet<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HeldGrant {
    pub grant: Grant,
    /// False for a grant that ends with the session.
    pub always: bool,
}

impl HeldGrant {
    /// The grants that every session has.
    pub async fn stored(journal: &Journal) -> Result<Vec<Self>, JournalError> {
        Ok(journal
            .grants()
            .await?
            .iter()
            .filter_map(from_stored)
            .map(|grant| Self { grant, always: true })
            .collect())
    }
}

impl Rights {
    pub fn new(authoriser: Arc<dyn Authoriser>, journal: Journal) -> Self {
        Self { authoriser, journal, state: Arc::default() }
    }

    /// A subagent has settings of its own, and shares its parent's grants and what either has read.
    pub fn for_subagent(&self, authoriser: Arc<dyn Authoriser>) -> Self {
        Self { authoriser, journal: self.journal.clone(), state: self.state.clone() }
    }

    pub fn note_private_read(&self) {
        self.state().read_private = true;
    }

    /// Keeps the new-site guard up to date with the user's messages and the session's results.
    pub fn learn(&self, record: &Record) {
        match record {
            Record::User { text, .. } => self.state().known_hosts.extend(hosts_named_in(text)),
            Record::Outcome(outcome) if outcome.private => self.note_private_read(),
            Record::FromSubagent(news) if news.private => self.note_private_read(),
            _ => {}
        }
    }

    pub async fn grants(&self) -> Result<Vec<HeldGrant>, JournalError> {
        let mut grants = HeldGrant::stored(&self.journal).await?;
        grants.extend(
            self.state()
                .session_grants
                .iter()
                .map(|grant| HeldGrant { grant: grant.clone(), always: false }),
        );
        Ok(grants)
    }

    pub async fn revoke(&self, held: &HeldGrant) -> Result<(), JournalError> {
        if held.always {
            return self.journal.remove_grant(&to_stored(&held.grant)).await;
        }
        self.state().session_grants.retain(|grant| *grant != held.grant);
        Ok(())
    }

    pub(crate) async fn grant(&self, held: HeldGrant) -> Result<(), JournalError> {
        if held.always {
            return self.journal.add_grant(&to_stored(&held.grant)).await;
        }
        self.state().session_grants.push(held.grant);
        Ok(())
    }

    pub(crate) fn approved(&self, site: &Site) {
        self.state().known_hosts.insert(site.host().into());
    }

    /// Read afresh for each check, so that lowering authority takes effect at once.
    pub(crate) async fn current(&self) -> Result<Authority, String> {
        if self.authoriser.authority()?.attendance.can_answer() {
            let stored =
                HeldGrant::stored(&self.journal).await.map_err(|error| error.to_string())?;
            self.state().stored_grants = stored.into_iter().map(|held| held.grant).collect();
        }
        self.assemble()
    }

    fn assemble(&self) -> Result<Authority, String> {
        let mut authority = self.authoriser.authority()?;
        let state = self.state();
        authority.grants = [&state.stored_grants[..], &state.session_grants[..]].concat();
        let guarded = state.read_private && authority.new_site_guard.is_some();
        authority.new_site_guard =
            guarded.then(|| NewSiteGuard { known_hosts: state.known_hosts.clone() });
        Ok(authority)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        locked(&self.state)
    }
}

impl SiteRules for Rights {
    fn is_blocked(&self, site: &Site) -> bool {
        self.authoriser
            .authority()
            .map_or(true, |authority| authority.blocks.covers(&Place::Site(site.clone())))
    }

    fn may_read(&self, site: &Site, users_chrome: bool) -> bool {
        let facts = Facts {
            place: Some(Place::Site(site.clone())),
            users_chrome,
            ..Facts::new(Tier::Command)
        };
        self.assemble().is_ok_and(|authority| decide(&facts, &authority).verdict == Verdict::Allow)
    }

    fn is_new(&self, site: &Site, users_chrome: bool) -> bool {
        let facts = Facts {
            place: Some(Place::Site(site.clone())),
            carries_text: true,
            users_chrome,
            ..Facts::new(Tier::Command)
        };
        self.assemble()
            .map_or(true, |authority| matches!(decide(&facts, &authority).rule, Rule::NewSite(_)))
    }
}

fn to_stored(grant: &Grant) -> StoredGrant {
    let kind = match grant.place {
        Place::Site(_) => "site",
        Place::App(_) => "app",
    };
    let scope = match grant.scope {
        GrantScope::Tier(tier) => tier.name(),
        GrantScope::Scripts => "scripts",
    };
    StoredGrant { kind: kind.into(), place: grant.place.to_string(), scope: scope.into() }
}

/// A grant that this version cannot read allows nothing.
fn from_stored(stored: &StoredGrant) -> Option<Grant> {
    let place = match stored.kind.as_str() {
        "site" => Place::Site(stored.place.parse().ok()?),
        "app" => Place::App(stored.place.clone()),
        _ => return None,
    };
    let scope = match stored.scope.as_str() {
        "scripts" => GrantScope::Scripts,
        tier => GrantScope::Tier(tier.parse().ok()?),
    };
    Some(Grant { place, scope })
}
