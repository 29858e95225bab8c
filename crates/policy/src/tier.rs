use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::ParseError;

/// How much a call can do. It depends on the call's arguments as well as on its tool.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tier {
    Read,
    Command,
    Edit,
    Navigation,
    Control,
    Desktop,
    Mcp,
    Publish,
    Send,
    Spend,
}

impl Tier {
    pub const ALL: [Self; 10] = [
        Self::Read,
        Self::Command,
        Self::Edit,
        Self::Navigation,
        Self::Control,
        Self::Desktop,
        Self::Mcp,
        Self::Publish,
        Self::Send,
        Self::Spend,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Command => "command",
            Self::Edit => "edit",
            Self::Navigation => "navigation",
            Self::Control => "control",
            Self::Desktop => "desktop",
            Self::Mcp => "mcp",
            Self::Publish => "publish",
            Self::Send => "send",
            Self::Spend => "spend",
        }
    }

    /// Whether leave to use this tier is also leave to use `other`.
    pub fn includes(self, other: Self) -> bool {
        self == other
            || matches!(
                (self, other),
                (Self::Control, Self::Navigation | Self::Command)
                    | (Self::Navigation, Self::Command)
                    | (Self::Desktop, Self::Read)
            )
    }

    /// Whether a call of this tier can be repeated or abandoned without harm.
    pub fn only_looks(self) -> bool {
        matches!(self, Self::Read | Self::Command)
    }

    pub(crate) fn is_irreversible(self) -> bool {
        matches!(self, Self::Publish | Self::Send | Self::Spend)
    }
}

/// Ordered from the least authority to the most.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS,
)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    PlanOnly,
    Cautious,
    #[default]
    Edits,
    Auto,
}

impl Mode {
    pub const ALL: [Self; 4] = [Self::PlanOnly, Self::Cautious, Self::Edits, Self::Auto];

    pub fn name(self) -> &'static str {
        match self {
            Self::PlanOnly => "plan-only",
            Self::Cautious => "cautious",
            Self::Edits => "edits",
            Self::Auto => "auto",
        }
    }

    pub(crate) fn denies(self, tier: Tier) -> bool {
        self == Self::PlanOnly && !matches!(tier, Tier::Read | Tier::Command | Tier::Navigation)
    }

    pub(crate) fn allows(self, tier: Tier) -> bool {
        match tier {
            Tier::Read => true,
            Tier::Command | Tier::Edit => self >= Self::Edits,
            Tier::Navigation | Tier::Control | Tier::Desktop => self == Self::Auto,
            Tier::Mcp | Tier::Publish | Tier::Send | Tier::Spend => false,
        }
    }
}

/// The most that a subagent may ever use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Level {
    C0,
    C1,
    C2,
    C3,
}

impl Level {
    pub const ALL: [Self; 4] = [Self::C0, Self::C1, Self::C2, Self::C3];

    pub fn name(self) -> &'static str {
        ["c0", "c1", "c2", "c3"][self as usize]
    }

    pub fn admits(self, tier: Tier) -> bool {
        match tier {
            Tier::Read => true,
            Tier::Command => self >= Self::C1,
            Tier::Edit => self >= Self::C2,
            Tier::Mcp | Tier::Publish => self >= Self::C3,
            Tier::Navigation | Tier::Control | Tier::Desktop | Tier::Send | Tier::Spend => false,
        }
    }
}

macro_rules! spelled_by_name {
    ($type:ty, $what:literal) => {
        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.name())
            }
        }

        impl FromStr for $type {
            type Err = ParseError;

            fn from_str(text: &str) -> Result<Self, ParseError> {
                Self::ALL.into_iter().find(|known| known.name() == text).ok_or_else(|| {
                    let known = Self::ALL.map(Self::name).join(", ");
                    ParseError(format!("{text:?} is not a {}; use one of {known}", $what))
                })
            }
        }
    };
}

spelled_by_name!(Tier, "tier");
spelled_by_name!(Mode, "mode");
spelled_by_name!(Level, "level");
