//! The desktop tool family.
//!
//! It decides where input may go and when, and reaches the system only through [`Machine`]. That
//! keeps the libraries for capture and input out of the command line, which has no such tools.

mod act;
mod aim;
mod apps;
mod changes;
mod chord;
mod computer;
mod consequence;
mod geometry;
mod gesture;
mod input;
mod label;
mod likeness;
mod look;
mod machine;
mod menus;
mod outline;
mod picture;
mod read_back;
pub mod readiness;
mod refs;
mod seen;
mod shared;
mod sight;
mod tools;
mod trial;
mod unchanged;

pub use chord::{Chord, Key, Modifier};
pub use computer::{Computer, Rules};
pub use geometry::{Area, Point};
pub use machine::*;
pub use shared::Desktop;
pub use tools::tools;

pub const FAMILY: &str = "computer";

/// Looking at every app at once is granted as if this were one.
pub const WHOLE_SCREEN: &str = "The screen";
