//! One session: its gate, its runs and its subagents.
//!
//! [`Permissions`] say what it may do, [`Approvals`] ask the user, and the [`ViewFeed`] shows it. It
//! knows nothing of the window or of the supervisor.

mod approvals;
mod attachments;
mod audience;
mod conversation;
mod feed;
mod happenings;
mod hold;
mod launch;
mod models;
mod news;
mod permissions;
mod queue;
mod recovery;
mod run;
mod services;
mod session;
pub mod shown;
pub mod subagents;
mod toolbox;
mod transcript;
mod undo;

pub use approvals::Approvals;
pub use attachments::check_attachments;
pub use conversation::MAX_MESSAGE_BYTES;
pub use feed::{Sink, ViewFeed};
pub use hold::Hold;
pub use launch::{Caller, Launch, Scheduled};
pub use permissions::{Permissions, Switch};
pub use run::Run;
pub use services::Services;
pub use session::{Family, Session};
pub use toolbox::Toolbox;
pub use transcript::Transcript;
