use std::fmt;

use crate::{AlwaysAsk, Consequence, Mode, Place, Site, Tier};

/// The reason for a decision. It displays as a sentence for the user and the model.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Rule {
    Blocked(Place),
    PlanOnly(Tier),
    NeverUnattended(Tier),
    AboveCeiling(Tier),
    Irreversible(Tier),
    Deferred(Tier),
    AlwaysAsk(AlwaysAsk),
    NewSite(Site),
    Granted(Place),
    Allowed(Tier),
    Mandated,
    Scheduled,
    ModeAllows(Mode, Tier),
    SessionAuto,
    NeedsAllowance { tier: Tier, site: Option<Site>, users_chrome: bool },
    Consequential(Consequence),
    ModeAsks(Mode, Tier),
}

impl Tier {
    /// What the tier lets the agent do, as in "asks before …".
    pub fn doing(self) -> &'static str {
        match self {
            Self::Read => "reading",
            Self::Command => "looking at pages",
            Self::Edit => "changing files",
            Self::Navigation => "opening pages",
            Self::Control => "acting on pages",
            Self::Desktop => "using the desktop",
            Self::Mcp => "calling MCP tools",
            Self::Publish => "publishing",
            Self::Send => "sending",
            Self::Spend => "spending",
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blocked(place) => write!(f, "{place} is on the block list."),
            Self::PlanOnly(tier) => {
                write!(f, "The plan-only mode does not allow {}.", tier.doing())
            }
            Self::NeverUnattended(tier) => {
                write!(f, "Only a session in the app can allow {}.", tier.doing())
            }
            Self::AboveCeiling(tier) => {
                write!(f, "This subagent's level does not allow {}.", tier.doing())
            }
            Self::Irreversible(tier) => write!(f, "Reins always asks before {}.", tier.doing()),
            Self::Deferred(tier) => write!(
                f,
                "A person must approve {}, so it is kept as a pending action.",
                tier.doing()
            ),
            Self::AlwaysAsk(reason) => write!(
                f,
                "A person must approve {}, in every mode.",
                match reason {
                    AlwaysAsk::AttachingToChrome =>
                        "attaching to the browser where they are signed in",
                    AlwaysAsk::UsersOwnTab => "any use of a tab that Reins did not open",
                    AlwaysAsk::SitePermission => "giving a site one of the browser's permissions",
                    AlwaysAsk::ScriptNamingNewSite =>
                        "a script that names a new site once private content has been read",
                    AlwaysAsk::AttachingToBrowser => "attaching to a running browser",
                    AlwaysAsk::FileThatToolsExecute => "a change to a file that tools execute",
                    AlwaysAsk::FileThatStartsSchedule =>
                        "putting a file in a folder that a schedule watches",
                    AlwaysAsk::FileWithOtherNames =>
                        "a change that hard links would carry to other files",
                    AlwaysAsk::ChangeThatCannotBeUndone =>
                        "a change that cannot be undone, since no copy of the file can be kept",
                    AlwaysAsk::ChangedTool =>
                        "a tool that its server has changed since it was last approved",
                    AlwaysAsk::SensitiveApp =>
                        "any use of a terminal, a password manager or a system prompt",
                    AlwaysAsk::BrowserWithBlockedSites =>
                        "desktop input to a browser while any site is blocked",
                    AlwaysAsk::BrowserThatMayPrompt =>
                        "desktop input to a browser while remote debugging is on",
                    AlwaysAsk::SystemKey => "a key that the system takes for itself",
                    AlwaysAsk::SystemSurface =>
                        "input to a panel, or to a place whose app is not known",
                    AlwaysAsk::PayingInUsersChrome => "a payment in their own Chrome",
                }
            ),
            Self::NewSite(site) => write!(
                f,
                "This session has read private content, and {site} was neither named nor granted."
            ),
            Self::Granted(place) => write!(f, "You allowed this on {place}."),
            Self::Mandated => f.write_str("You approved this run of the routine."),
            Self::Scheduled => f.write_str("You approved this with the schedule."),
            Self::Allowed(tier) => write!(f, "Allowed by --allow {tier}."),
            Self::ModeAllows(mode, tier) => write!(f, "The {mode} mode allows {}.", tier.doing()),
            Self::SessionAuto => f.write_str("Session Auto is on."),
            Self::NeedsAllowance { tier, users_chrome: true, .. } => {
                write!(
                    f,
                    "Nobody is here to approve {}, and --allow never applies to the user's own Chrome.",
                    tier.doing()
                )
            }
            Self::NeedsAllowance { tier, site, .. } => {
                let site = site.as_ref().map(|site| format!("@{site}")).unwrap_or_default();
                write!(
                    f,
                    "Nobody is here to approve {}. The user can start Reins with --allow {tier}{site} (not in plan-only mode).",
                    tier.doing()
                )
            }
            Self::Consequential(consequence) => {
                write!(
                    f,
                    "This control may {} something, which no grant covers.",
                    consequence.verb()
                )
            }
            Self::ModeAsks(mode, tier) => {
                write!(f, "The {mode} mode asks before {}.", tier.doing())
            }
        }
    }
}
