//! Schedules: work that the user approves once, and that then runs while nobody watches.
//!
//! Any process can change a schedule. One at a time runs them all, and hears of a change by a file.

mod approval;
mod candidate;
mod card;
mod commands;
mod conclusion;
mod run;
mod scheduler;
mod stored;
mod views;
mod watch;

pub use scheduler::{Scheduler, Span};
