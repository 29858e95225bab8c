//! `lsp.*`: what language servers know of the workspace's code.
//!
//! A server starts on first use, only in a trusted workspace, since it may run build scripts.

pub mod catalog;
mod client;
mod documents;
mod framing;
mod pool;
mod position;
mod question;
mod report;
mod tools;

use std::{path::PathBuf, sync::Arc};

pub use pool::{Languages, Running};
pub use tools::tools;

pub const FAMILY: &str = "lsp";

#[derive(Debug, Clone, Default, PartialEq)]
pub struct ServerConfig {
    pub name: String,
    pub program: PathBuf,
    pub args: Vec<String>,
    /// Without their dots.
    pub extensions: Vec<String>,
    /// Absent where it follows from the extension.
    pub language_id: Option<String>,
    pub initialization_options: serde_json::Value,
}

/// The servers that may be used just now, or why none may.
pub type Settings = Arc<dyn Fn() -> Result<Vec<ServerConfig>, String> + Send + Sync>;
