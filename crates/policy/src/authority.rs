use std::collections::BTreeSet;

use crate::{BlockList, Consequence, Facts, Level, Mode, ParseError, Place, Site, Tier};

/// How near the user is to a run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Attendance {
    /// Nobody will answer, as for a script or an MCP client.
    #[default]
    Absent,
    /// The user will answer a card some time, and is not watching the run.
    Reachable,
    /// The user is at the window.
    Present,
}

impl Attendance {
    pub fn can_answer(self) -> bool {
        self != Self::Absent
    }

    pub fn is_watching(self) -> bool {
        self == Self::Present
    }
}

/// Everything that the user has allowed or forbidden one session, at one moment.
#[derive(Debug, Clone, Default)]
pub struct Authority {
    pub mode: Mode,
    pub attendance: Attendance,
    pub session_auto: bool,
    /// A subagent's level.
    pub ceiling: Option<Level>,
    pub grants: Vec<Grant>,
    pub allowances: Vec<Allowance>,
    /// Present for a step of a routine whose run the user approved.
    pub mandate: Option<Mandate>,
    pub blocks: BlockList,
    /// Present once the guard is on and the session has read private content.
    pub new_site_guard: Option<NewSiteGuard>,
}

/// Leave given on an approval card.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Grant {
    pub place: Place,
    pub scope: GrantScope,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GrantScope {
    Tier(Tier),
    /// Running scripts, which no tier's grant covers.
    Scripts,
}

impl Grant {
    /// The narrowest grant that covers the call, if a grant can.
    pub(crate) fn for_call(facts: &Facts) -> Option<Self> {
        let tier = if facts.only_reads { Tier::Read } else { facts.tier };
        let scope = if facts.runs_script { GrantScope::Scripts } else { GrantScope::Tier(tier) };
        let grantable = facts.consequence.is_none() && !facts.tier.is_irreversible();
        grantable.then_some(Self { place: facts.place.clone()?, scope })
    }

    /// For a grant to open a site or read an app: the one that allows acting there too.
    pub fn with_acting(&self) -> Option<Self> {
        let tier = match (&self.place, self.scope) {
            (Place::Site(_), GrantScope::Tier(Tier::Navigation)) => Tier::Control,
            (Place::App(_), GrantScope::Tier(Tier::Read)) => Tier::Desktop,
            _ => return None,
        };
        Some(Self { place: self.place.clone(), scope: GrantScope::Tier(tier) })
    }

    pub(crate) fn covers(&self, facts: &Facts) -> bool {
        Self::for_call(facts).is_some_and(|needed| {
            let is_same_place = match (&needed.place, &self.place) {
                // A menu entry and its windows do not agree on capitals.
                (Place::App(needed), Place::App(held)) => needed.eq_ignore_ascii_case(held),
                (needed, held) => needed == held,
            };
            is_same_place
                && match (self.scope, needed.scope) {
                    (GrantScope::Tier(held), GrantScope::Tier(needed)) => held.includes(needed),
                    (held, needed) => held == needed,
                }
        })
    }
}

/// What the card for a whole routine showed that one of its steps would do.
#[derive(Debug, Clone)]
pub struct Mandate {
    pub sites: Vec<Site>,
    pub consequences: Vec<Consequence>,
    /// It was given once for a schedule, and so holds while nobody is there.
    pub is_standing: bool,
}

impl Mandate {
    pub(crate) fn covers(&self, facts: &Facts) -> bool {
        Tier::Control.includes(facts.tier)
            && !facts.runs_script
            && facts.site().map_or(facts.tier.only_looks(), |site| self.sites.contains(site))
            && facts.consequence.is_none_or(|consequence| self.consequences.contains(&consequence))
    }
}

/// Leave given to a script with `--allow TIER[@SITE]`, or to a scheduled request.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Allowance {
    pub(crate) tier: Tier,
    sites: Vec<Site>,
    pub(crate) is_scheduled: bool,
    /// It covers scripts, and controls that pay, send, publish or delete.
    covers_consequences: bool,
}

impl Allowance {
    /// The same leave, as a schedule's approval gives it.
    pub fn for_schedule(self, covers_consequences: bool) -> Self {
        Self { is_scheduled: true, covers_consequences, ..self }
    }

    pub fn tier(&self) -> Tier {
        self.tier
    }

    /// Empty means every site.
    pub fn sites(&self) -> &[Site] {
        &self.sites
    }

    pub(crate) fn is_possible_for(tier: Tier) -> bool {
        matches!(tier, Tier::Command | Tier::Edit | Tier::Navigation | Tier::Control)
    }

    pub(crate) fn reaches(&self, facts: &Facts) -> bool {
        !facts.users_chrome
            && (self.covers_consequences || facts.consequence.is_none() && !facts.runs_script)
            && (self.sites.is_empty() || facts.site().is_some_and(|site| self.sites.contains(site)))
    }
}

impl std::str::FromStr for Allowance {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (name, site) =
            text.split_once('@').map_or((text, None), |(tier, site)| (tier, Some(site)));
        let tier =
            name.parse().ok().filter(|tier| Self::is_possible_for(*tier)).ok_or_else(|| {
                ParseError(format!(
                    "{name:?} cannot be allowed; use command, edit, navigation or control"
                ))
            })?;
        let sites = match site {
            None => Vec::new(),
            Some(_) if tier == Tier::Edit => {
                return Err(ParseError("edit is for workspace files and takes no site".into()));
            }
            Some(site) if site.contains("://") => vec![site.parse()?],
            Some(host) => {
                vec![format!("https://{host}").parse()?, format!("http://{host}").parse()?]
            }
        };
        Ok(Self { tier, sites, is_scheduled: false, covers_consequences: true })
    }
}

#[derive(Debug, Clone, Default)]
pub struct NewSiteGuard {
    /// Hosts that the user named, or approved a call on.
    pub known_hosts: BTreeSet<String>,
}

impl NewSiteGuard {
    pub(crate) fn knows(&self, site: &Site) -> bool {
        let bare = site.host().strip_prefix("www.").unwrap_or(site.host());
        self.known_hosts.contains(site.host()) || self.known_hosts.contains(bare)
    }
}
