use reins_host::WorkspaceError;
use reins_tool::{ErrorKind, ToolError};

/// Why a step did not go through. Some of these are no error to a caller that expects them: a
/// click that leaves its document `Gone` has simply navigated.
#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum Fault {
    #[error("No page is open. Open one with browser_navigate.")]
    NoPage,
    #[error(
        "The tab has been closed. Select another with browser_tabs, or open a page with browser_navigate."
    )]
    TabClosed,
    #[error("The tab has crashed. Load the page again with browser_navigate.")]
    Crashed,
    #[error("The connection to the browser was lost. browser_navigate starts it again.")]
    Disconnected,
    #[error(
        "The browser to use has changed, or the user turned it off, so nothing was done. Call again."
    )]
    BrowserChanged,
    #[error("{0}")]
    Dialog(String),
    #[error("The page changed, so the target is stale. Read it again with browser_get_content.")]
    Gone,
    #[error("The tab is still loading a page. Wait with browser_wait_for, or navigate elsewhere.")]
    Navigating,
    #[error(
        "The page is not responding. Try again with a longer timeoutMs, or load it afresh with browser_navigate."
    )]
    Unresponsive,
    #[error("The browser could not do that: {0}. Read the page again, or try another way.")]
    Protocol(String),
    #[error(transparent)]
    Told(#[from] ToolError),
}

impl Fault {
    pub fn refused(message: impl Into<String>) -> Self {
        ToolError::refused(message).into()
    }

    pub fn failed(message: impl Into<String>) -> Self {
        ToolError::failed(message).into()
    }

    /// The same fault, told after what had been done by then.
    pub fn after(self, so_far: &str) -> Self {
        let error = ToolError::from(self);
        ToolError { message: format!("{so_far}\n{}", error.message), ..error }.into()
    }

    /// The page moved on, which is what some actions are for.
    pub fn is_page_moving_on(&self) -> bool {
        matches!(self, Self::Gone | Self::Navigating | Self::Dialog(_) | Self::TabClosed)
    }
}

impl From<Fault> for ToolError {
    fn from(fault: Fault) -> Self {
        let kind = match fault {
            Fault::Told(error) => return error,
            Fault::NoPage | Fault::BrowserChanged | Fault::Dialog(_) => ErrorKind::Refused,
            _ => ErrorKind::Lost,
        };
        Self { kind, ..Self::refused(fault.to_string()) }
    }
}

impl From<WorkspaceError> for Fault {
    fn from(error: WorkspaceError) -> Self {
        Self::refused(error.to_string())
    }
}
