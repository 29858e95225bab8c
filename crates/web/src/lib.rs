//! `web.fetch`, the lightest way to read a page: guarded requests, and no browser.

mod charset;
mod document;
mod download;
mod fetch;
mod figures;
#[doc(hidden)]
pub mod fuzz;
mod lists;
mod markdown;
mod recent;
mod simplify;
mod styles;
mod tables;

use std::sync::Arc;

use document::Document;
pub use download::Outside;
use reins_tool::{AnyTool, SiteRules};

pub const FAMILY: &str = "web";

/// One session's web tools.
pub fn tools(outside: Arc<dyn Outside>, rules: Arc<dyn SiteRules>) -> Vec<AnyTool> {
    vec![AnyTool::new(fetch::Fetch { outside, rules, recent: Arc::default() })]
}
