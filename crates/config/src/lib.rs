//! Reading, merging and saving settings, and whether a workspace is trusted.
//!
//! A broken config is an error and never a laxer config, and a workspace's can only tighten the user's.

mod agent;
mod browser;
mod config;
mod file;
#[doc(hidden)]
pub mod fuzz;
mod model;
mod preferences;
pub mod servers;
mod store;
mod subagents;
#[cfg(test)]
mod tests;
pub mod text;
mod trust;
mod workplace;

pub use browser::BrowserConfig;
pub use config::{Config, default_shortcut};
pub use jsonc_parser::cst::CstInputValue as ConfigValue;
pub use model::{ModelChoice, USUAL_KEYS, key_variables, parse_headers};
pub use preferences::preferences;
pub use store::ConfigStore;
pub use subagents::SubagentConfig;
pub use trust::TrustStore;
pub use workplace::Workplace;
