use async_trait::async_trait;
use reins_journal::Call;
use reins_policy::{AlwaysAsk, Authority};
use reins_tool::Detail;

/// What a session may do.
pub trait Authoriser: Send + Sync {
    /// The settings at this moment, less grants, which [`crate::Rights`] adds. `new_site_guard`
    /// is present if the guard is switched on. An error denies the call.
    fn authority(&self) -> Result<Authority, String>;

    /// Why a family of tools is switched off, if it is.
    fn switched_off(&self, family: &str) -> Option<String>;
}

/// Whoever is asked when policy says to ask.
#[async_trait]
pub trait Approver: Send + Sync {
    /// Whether the user has sent a message that no model has read yet.
    fn is_interrupted(&self) -> bool {
        false
    }

    /// Shows a card until it is answered or the future is dropped.
    async fn ask(&self, request: ApprovalRequest) -> Answer;
}

pub struct ApprovalRequest {
    pub call: Call,
    /// The call's title without its place.
    pub title: String,
    pub details: Vec<Detail>,
    /// Whether a grant is on offer.
    pub grantable: bool,
    /// Whether that grant can be widened to acting in its place.
    pub offers_acting: bool,
    pub always_ask: Option<AlwaysAsk>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Answer {
    Once,
    Grant {
        /// False for this session only.
        always: bool,
        acting: bool,
    },
    Deny {
        note: Option<String>,
    },
    /// The user has sent a message that the caller has yet to read.
    Withdrawn,
}
