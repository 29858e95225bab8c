//! Finding or starting a browser, and speaking its protocol.

mod attach;
mod cdp;
mod discovery;
mod endpoint;
mod installs;
mod program;
mod transport;

pub(crate) use attach::Attachment;
pub(crate) use cdp::{Cdp, Event, Link, Listening, Reply};
pub use discovery::Chrome;
pub(crate) use discovery::{debugging_ports, download_folders, find_chrome};
pub(crate) use endpoint::{connect_to, is_users_chrome};
pub use program::find_program;
pub(crate) use program::snap_folder;
pub(crate) use transport::Transport;

/// `REINS_BROWSER_<name>`, or else Rolit's variable.
pub fn variable(name: &str) -> Option<String> {
    ["REINS", "ROLIT"]
        .iter()
        .find_map(|prefix| reins_host::env_var(&format!("{prefix}_BROWSER_{name}")))
}
