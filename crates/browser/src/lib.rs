//! The browser tool family.
//!
//! From the bottom up: `connect` finds or starts a browser and speaks its protocol; `state` folds
//! the browser's events; `page` reads frames and resolves targets, through the TypeScript in
//! `page/`; `act` sends input, waits for what it caused and reports; `tools` has one file a tool.
//!
//! No call waits without a deadline, and a dialog is state, never a hang.

mod act;
mod browser;
mod caps;
mod connect;
mod document;
mod driver;
mod extract;
mod fault;
#[doc(hidden)]
pub mod fuzz;
mod isolated;
mod kind;
mod lock;
mod names;
mod page;
mod pool;
mod profiles;
mod record;
mod render;
mod settings;
mod spare;
mod state;
mod step;
mod surroundings;
mod tab_call;
mod tools;
mod viewport;
mod watching;

use fault::{Fault, Result};
use reins_host::locked;
use tab_call::TabCall;

pub use browser::Browser;
pub use connect::{Chrome, find_program, variable};
pub use pool::BrowserPool;
pub use record::{Recorded, RecordedStep, Recorder, Venue};
pub use settings::*;
pub use state::DOWNLOADS;
pub use surroundings::ARTIFACTS;
pub use surroundings::Context;
pub use tools::{COST, all as tools};
pub use watching::TabStatus;

pub const FAMILY: &str = "browser";
