//! Finding or starting a browser, and speaking its protocol.

mod cdp;
mod endpoint;
mod isolated;
mod no_delay;
mod program;

pub(crate) use cdp::{Cdp, Event, Reply};
pub(crate) use endpoint::{is_users_chrome, socket_address};
pub(crate) use isolated::start_isolated;
pub use program::find_program;
