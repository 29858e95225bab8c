//! Recording what the user does in a tab, as the acts and reports that a model's calls have.
//!
//! `window` opens the tab. `recorder` takes in what the pages and the browser say, `steps` keeps
//! the list, `signing_in` leaves that out of it, and `reports` gives each step what came of it.

mod history;
mod recorder;
mod reports;
mod signing_in;
mod steps;
mod window;

pub use recorder::{Recorded, Recorder};
pub use steps::RecordedStep;
pub use window::Venue;
