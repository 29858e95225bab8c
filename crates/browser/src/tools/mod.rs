//! One file a tool. An argument struct and its doc comments are the schema, and every request
//! pays for each word of them.

mod own_tabs;
mod users_tabs;

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::Browser;

/// What each tool says of its place on the ladder.
pub const COST: &str = "Fetch is cheaper.";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);
const LONGEST_TIMEOUT: Duration = Duration::from_secs(120);

reins_tool::tools! { Browser:
    navigate::Navigate,
    get_content::GetContent,
    click::Click,
    type_text::Type,
    screenshot::Screenshot,
    extract::Extract,
    form::Form,
    hover::Hover,
    scroll::Scroll,
    press_key::PressKey,
    drag::Drag,
    upload::Upload,
    dialog::Dialog,
    downloads::Downloads,
    execute_js::ExecuteJs,
    tabs::Tabs,
    wait_for::WaitFor,
    diagnostics::Diagnostics,
    network::Network,
    frames::Frames,
    metrics::Metrics,
    artifacts::Artifacts,
    session::Session,
    reset::Reset,
}

pub fn all(browser: &Browser) -> Vec<reins_tool::AnyTool> {
    tools(browser).into_iter().map(|tool| tool.with_note(COST)).collect()
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
struct Timeout {
    #[serde(rename = "timeoutMs")]
    timeout_ms: Option<u64>,
}

impl Timeout {
    fn get(self) -> Duration {
        self.timeout_ms.map_or(DEFAULT_TIMEOUT, Duration::from_millis).min(LONGEST_TIMEOUT)
    }
}

/// What any action takes.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
struct Common {
    #[serde(default)]
    screenshot: bool,
    #[serde(flatten)]
    timeout: Timeout,
}

#[derive(Deserialize, JsonSchema)]
struct NoArgs {}

/// The lines, or `otherwise` if there are none.
fn listing(lines: Vec<String>, otherwise: &str) -> String {
    if lines.is_empty() { otherwise.into() } else { lines.join("\n") }
}
