use reins_browser::ProfileName;
use reins_net::AllowedHost;
use reins_policy::{Allowance, Attendance, Mode};

/// Who makes a session's calls, which settles the tools that it has.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Caller {
    #[default]
    Agent,
    Subagent,
    McpClient,
}

/// How a session was started, and what its starter allowed beyond the config.
#[derive(Debug, Clone, Default)]
pub struct Launch {
    pub attendance: Attendance,
    pub caller: Caller,
    pub mode: Option<Mode>,
    /// Turns the browser on, whatever the config says.
    pub browser: bool,
    /// Has the browser be an isolated window with a throw-away profile, whatever the config says.
    pub practice: bool,
    /// Has the browser be an isolated one with this profile.
    pub profile: Option<ProfileName>,
    pub allowances: Vec<Allowance>,
    pub allowed_hosts: Vec<AllowedHost>,
    /// A running browser to drive instead of starting one.
    pub cdp: Option<url::Url>,
    pub schedule: Option<Scheduled>,
}

/// What a schedule's approval holds its session to, however the settings are raised afterwards.
#[derive(Debug, Clone)]
pub struct Scheduled {
    pub name: String,
    pub highest_mode: Mode,
    /// In dollars.
    pub max_spend: Option<f64>,
}

impl Launch {
    pub fn attended() -> Self {
        Self { attendance: Attendance::Present, ..Self::default() }
    }
}
