//! Running a routine with no model, once or for each row of a file.
//!
//! A [`Job`] is one approved run. It is itself an action in the gate, and `replay` takes each of its
//! steps through the gate again.

mod action;
mod batch;
#[doc(hidden)]
pub mod fuzz;
mod identity;
mod job;
mod plan;
mod replay;
mod rows;
mod tools;

pub use job::{Job, Progress, SessionBrowser, SignIn, Stage, Tabs};
pub use plan::{Archive, Rows};
pub use tools::{line, tools};

pub const FAMILY: &str = "routine";
