//! PDF and Office files. Anyone may have written one, so it is parsed only in a worker process,
//! under caps on time and memory. Nothing in a document is fetched or run.
//!
//! The functions here block until the worker has answered.

mod document;
mod excerpt;
#[doc(hidden)]
pub mod fuzz;
mod kind;
mod office;
mod package;
mod requests;
mod section;
mod workbook;
mod worker;

pub use excerpt::{Excerpt, Piece, Position, Wanted};
pub use kind::{Kind, has_signature, is_document};
pub use reins_compose::{Format, Result, is_as_written};
pub use requests::{
    edit_sheet, picture, read, serve_if_worker, sheet_as_text, sheets, write, write_rows,
};
pub use section::Label;
pub use workbook::{CellValue, Edit, Edited, Sheet};

/// The largest document that is read.
pub const MAX_MEGABYTES: u64 = 100;
