//! `local.*`: the files of the workspace, and no others.
//!
//! A path is resolved once, and every read and write then goes through a handle on the workspace,
//! so a link that is swapped in afterwards leads nowhere.

mod change;
mod file;
#[doc(hidden)]
pub mod fuzz;
mod history;
mod links;
mod moves;
mod originals;
mod text;
mod tidy;
mod tools;
mod walk;

pub use change::Files;
pub use history::{History, Scope, Undone};
pub use originals::SavedBack;
pub use tools::tools;

pub const FAMILY: &str = "local";
