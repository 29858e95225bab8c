//! The append-only record of every session, in one SQLite file.
//!
//! An append returns only once the record is on disk. A session has one writer, the holder of its
//! [`SessionLog`], which an OS lock enforces across processes.

mod artifacts;
mod batch;
mod database;
mod delete;
mod digest;
mod drafts;
mod error;
mod grants;
mod images;
mod info;
mod lock;
mod log;
mod occurrences;
mod open;
mod pace;
mod packed;
mod pending;
mod read;
mod record;
mod routine;
mod schedules;
mod search;
mod sessions;
#[cfg(test)]
mod tests;

use reins_host::new_id;

pub use artifacts::SavedFile;
pub use batch::{Batch, BatchLog, BatchRow, PastRow};
pub use database::Journal;
use database::now;
pub use digest::{Digest, Spent};
pub use drafts::StoredDraft;
pub use error::JournalError;
use error::Result;
pub use grants::StoredGrant;
pub use info::{SessionInfo, SessionStatus};
pub use log::SessionLog;
pub use occurrences::{
    NewOccurrence, Occurrence, OccurrenceLog, OccurrenceReport, OccurrenceState,
};
pub use pending::Pending;
pub use record::*;
pub use routine::*;
pub use schedules::{ScheduleChange, StoredSchedule};
pub use search::Hit;
pub use sessions::Stored;
