//! Decides whether a call runs, asks or is denied.
//!
//! Pure: a call's [`Facts`] and the session's [`Authority`] go in, a [`Decision`] and the
//! [`Rule`] behind it come out. Nothing here reads a clock, a file or the network.

mod authority;
mod consequence;
mod decide;
mod facts;
mod rule;
mod site;
#[cfg(test)]
mod tests;
mod tier;

pub use authority::{Allowance, Attendance, Authority, Grant, GrantScope, Mandate, NewSiteGuard};
pub use consequence::Consequence;
pub use decide::{Decision, Verdict, coarse_denial, decide};
pub use facts::{AlwaysAsk, Facts};
pub use rule::Rule;
pub use site::{BlockList, BlockedSite, Place, Site, hosts_named_in};
pub use tier::{Level, Mode, Tier};

/// Text that does not name a tier, a mode or a site.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(String);
