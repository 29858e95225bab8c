use std::fmt;

use reins_host::WorkspaceError;
use reins_page::{Dialog, Done, Observation, Report, Trouble, TroubleKind};
use reins_tool::{ErrorKind, ToolError};

/// Why a step did not go through. Some of these are no error to a caller that expects them: a
/// click that leaves its document `Gone` has simply navigated.
#[derive(Debug, Clone)]
pub(crate) enum Fault {
    NoPage,
    TabClosed,
    Crashed,
    Disconnected,
    BrowserChanged,
    Dialog(Dialog),
    Gone,
    Navigating,
    Unresponsive,
    Protocol(String),
    Told(ToolError),
}

impl Fault {
    pub fn refused(cause: impl Into<String>) -> Self {
        ToolError::refused(cause).into()
    }

    pub fn failed(cause: impl Into<String>) -> Self {
        ToolError::failed(cause).into()
    }

    pub fn told(kind: ErrorKind, report: impl Into<Report>) -> Self {
        ToolError { kind, ..ToolError::refused("") }.telling(report.into()).into()
    }

    /// With what a model could try, which a person is not shown.
    pub fn advise(self, advice: impl Into<String>) -> Self {
        self.retold(|report| report.trouble.get_or_insert_default().advice = advice.into())
    }

    /// The same fault, told after what had been done by then.
    pub fn after(self, done: impl IntoIterator<Item = Done>) -> Self {
        self.retold(|report| drop(report.done.splice(..0, done)))
    }

    /// The same fault, with what was seen meanwhile.
    pub fn seeing(self, seen: Observation) -> Self {
        self.retold(|report| report.seen.extend(seen))
    }

    pub fn retold(self, change: impl FnOnce(&mut Report)) -> Self {
        let mut report = self.report();
        change(&mut report);
        ToolError::from(self).telling(report).into()
    }

    /// The page moved on, which is what some actions are for.
    pub fn is_page_moving_on(&self) -> bool {
        matches!(self, Self::Gone | Self::Navigating | Self::Dialog(_) | Self::TabClosed)
    }

    pub fn report(&self) -> Report {
        let (cause, advice) = match self {
            Self::Told(ToolError { report: Some(report), .. }) => return (**report).clone(),
            Self::Told(error) => (error.message.as_str(), ""),
            Self::Dialog(dialog) => {
                return Observation { dialog: Some(dialog.clone()), ..Default::default() }.into();
            }
            Self::Gone => {
                let trouble = Trouble::new(
                    "The page changed, so the target is stale.",
                    "Read it again with browser_get_content.",
                );
                return Trouble { kind: TroubleKind::Stale, ..trouble }.into();
            }
            Self::Protocol(cause) => {
                let cause = format!("The browser could not do that: {cause}.");
                return Trouble::new(cause, "Read the page again, or try another way.").into();
            }
            Self::NoPage => ("No page is open.", "Open one with browser_navigate."),
            Self::TabClosed => (
                "The tab has been closed.",
                "Select another with browser_tabs, or open a page with browser_navigate.",
            ),
            Self::Crashed => ("The tab has crashed.", "Load the page again with browser_navigate."),
            Self::Disconnected => {
                ("The connection to the browser was lost.", "browser_navigate starts it again.")
            }
            Self::BrowserChanged => (
                "The browser to use has changed, or the user turned it off, so nothing was done.",
                "Call again.",
            ),
            Self::Navigating => (
                "The tab is still loading a page.",
                "Wait with browser_wait_for, or navigate elsewhere.",
            ),
            Self::Unresponsive => (
                "The page is not responding.",
                "Try again with a longer timeoutMs, or load it afresh with browser_navigate.",
            ),
        };
        Trouble::new(cause, advice).into()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.report().fmt(f)
    }
}

impl From<Fault> for ToolError {
    fn from(fault: Fault) -> Self {
        let kind = match fault {
            Fault::Told(error) => return error,
            Fault::NoPage | Fault::BrowserChanged | Fault::Dialog(_) => ErrorKind::Refused,
            _ => ErrorKind::Lost,
        };
        Self { kind, ..Self::refused("") }.telling(fault.report())
    }
}

impl From<ToolError> for Fault {
    fn from(error: ToolError) -> Self {
        Self::Told(error)
    }
}

impl From<WorkspaceError> for Fault {
    fn from(error: WorkspaceError) -> Self {
        Self::refused(error.to_string())
    }
}

pub(crate) type Result<T, E = Fault> = std::result::Result<T, E>;
