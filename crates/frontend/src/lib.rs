//! Everything behind the app's window: commands in, view updates out. It is a client of the supervisor,
//! and owns no run.

mod app;
mod artifacts;
mod browser;
mod commands;
mod desktop;
mod drafts;
mod extensions;
mod library;
mod login_item;
mod model;
mod refresh;
mod routines;
mod runs;
mod schedules;
mod settings;
mod shown;
mod status;
mod tour;
mod workspace;

pub use app::{App, ShortcutKeeper};
pub use login_item::HIDDEN;
