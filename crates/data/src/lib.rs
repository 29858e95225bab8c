//! `duckdb.*`: tables and charts from the workspace's data files.
//!
//! DuckDB runs as a child process, once for each statement. A model's SQL runs only in safe mode,
//! on a database that is opened read-only. Reins reads CSV and spreadsheets itself first, so that
//! DuckDB never has to guess.

mod chart;
mod engine;
mod export;
mod files;
#[doc(hidden)]
pub mod fuzz;
pub mod install;
mod json;
mod load;
mod store;
mod tools;

pub use chart::Chart;
pub use export::to_csv;
pub use store::{Store, charts_in};
pub use tools::tools;

pub const FAMILY: &str = "duckdb";
