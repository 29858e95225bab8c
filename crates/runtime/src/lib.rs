//! The supervisor, which owns a process's sessions, their runs, the browsers and take-back.
//!
//! The window, the command line and `reins serve` are its clients. A run needs none of them to go on.

mod doctor;
mod export;
mod families;
#[doc(hidden)]
pub mod fuzz;
mod library;
mod logging;
mod profiles;
#[cfg(test)]
mod reference;
mod routines;
pub mod runs;
mod schedules;
mod supervisor;
mod trial;

pub use doctor::{Fact, examine, examine_model};
pub use export::SessionExport;
pub use routines::{Proposal, results_csv};
pub use schedules::{Scheduler, Span};
pub use supervisor::Supervisor;
pub use trial::Trial;
