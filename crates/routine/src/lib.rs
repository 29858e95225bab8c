//! A routine: a browser task that worked, as steps. This is its file, and the user's view of it.
//!
//! `reins-draft` makes one from a session, and `reins-replay` runs it.

pub mod calls;
mod edit;
pub mod file;
#[doc(hidden)]
pub mod fuzz;
pub mod pattern;
mod reading;
pub mod seen;
pub mod slots;
pub mod step;
pub mod store;
pub mod template;
pub mod values;
pub mod views;
mod words;
pub mod writes;

pub use edit::edit;
pub use file::Routine;
pub use store::Store;

/// An error is a message for the user.
pub type Result<T, E = String> = std::result::Result<T, E>;
