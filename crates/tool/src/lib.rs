//! What a tool is.
//!
//! A tool never asks for approval, so it cannot forget to. [`Tool::prepare`] resolves the
//! arguments into an owned [`Action`] and the facts about it; the gate decides, and only the gate
//! can hand the action the [`Permit`] that it needs to run.

mod action;
mod address;
mod catalog;
mod erased;
mod output;
mod picture;
mod schema;

pub use action::{Action, Permit, Prepared, Summary};
pub use address::parse_url;
pub use catalog::{Catalog, ToolSource};
pub use erased::{AnyTool, ParsedCall, Spec, wire_name};
pub use output::{ErrorKind, Image, Output, Picture, ToolError};
pub use picture::read_picture;
pub use reins_page::{counted, has_words, quote, shorten, words_of};
pub use reins_protocol::{Detail, Rect};

use reins_policy::{Site, Tier};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

pub trait Tool: Send + Sync + 'static {
    /// The argument struct and its doc comments are the schema that a model sees.
    type Args: DeserializeOwned + JsonSchema + Send + 'static;

    /// Dotted: `browser.click`.
    const NAME: &'static str;
    /// What a call is called until its target is known: "Click an element".
    const TITLE: &'static str;
    const DESCRIPTION: &'static str;
    const TIER: Tier;
    /// Loaded whenever any tool of its family is.
    const CORE: bool = false;
    /// Of no use to a model that takes no pictures.
    const ONLY_PICTURES: bool = false;
    /// A search with any of these words ranks it first: it is the lightest tool for that job.
    const FIRST_FOR: &'static str = "";

    /// For a tool whose tier is not the same with all arguments.
    fn tier(_args: &Self::Args) -> Tier {
        Self::TIER
    }

    /// Resolves the target without changing it.
    fn prepare(&self, args: Self::Args)
    -> impl Future<Output = Result<Prepared, ToolError>> + Send;
}

/// Policy for sites that turn up while an action runs: a redirect, a frame, a popup.
pub trait SiteRules: Send + Sync {
    fn is_blocked(&self, site: &Site) -> bool;
    /// Whether the site could be read without asking.
    fn may_read(&self, site: &Site, users_chrome: bool) -> bool;

    /// Whether the new-site guard would ask before the model's text goes to the site.
    fn is_new(&self, site: &Site, users_chrome: bool) -> bool;
}

/// For work that waits on the disk or takes long, which must not hold up Stop.
pub async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, ToolError> + Send + 'static,
) -> Result<T, ToolError> {
    let done = tokio::task::spawn_blocking(work).await;
    done.unwrap_or_else(|panic| std::panic::resume_unwind(panic.into_panic()))
}
