//! The tool families of one session.

use std::sync::Arc;

use reins_browser::{Browser, Settings, Source};
use reins_gate::Rights;
use reins_host::env_var;
use reins_journal::Record;
use reins_tool::AnyTool;

use super::Oversight;
use crate::{
    Launch,
    config::{BrowserConfig, BrowserMode},
};

pub(crate) struct Toolbox {
    pub rights: Arc<Rights>,
    browser: Browser,
}

impl Toolbox {
    pub fn new(oversight: &Arc<Oversight>, records: &[Record]) -> Self {
        let core = &oversight.core;
        let rights = Arc::new(Rights::new(oversight.clone(), core.journal.clone()));
        let browser = Browser::new(
            core.workspace.clone(),
            rights.clone(),
            browser_settings(oversight.clone()),
        );
        for record in records {
            rights.learn(record);
            if let Record::Outcome(outcome) = record {
                browser.avoid_names_in(&outcome.text);
            }
        }
        Self { rights, browser }
    }

    pub fn tools(&self) -> Vec<AnyTool> {
        self.browser.tools()
    }

    /// Ends whatever the tools started. They start it again when next used.
    pub async fn release(&self) {
        self.browser.release().await;
    }
}

fn browser_settings(
    oversight: Arc<Oversight>,
) -> impl Fn() -> Result<Settings, String> + Send + Sync {
    move || {
        let config = oversight.core.config.current().map_err(|error| error.to_string())?;
        let launch = &oversight.launch;
        let source = match &launch.cdp {
            Some(endpoint) => Source::Endpoint(endpoint.clone()),
            None => Source::Isolated {
                program: chosen_program(&config.browser),
                headed: is_headed(&config.browser, launch),
            },
        };
        Ok(Settings {
            source,
            strict: config.browser.strict,
            allowed_hosts: [&config.allowed_hosts[..], &launch.allowed_hosts[..]].concat(),
        })
    }
}

pub(crate) fn chosen_program(config: &BrowserConfig) -> Option<String> {
    env_var("REINS_BROWSER_EXECUTABLE")
        .or_else(|| env_var("ROLIT_BROWSER_EXECUTABLE"))
        .or(config.executable.clone())
}

pub(crate) fn is_headed(config: &BrowserConfig, launch: &Launch) -> bool {
    match config.mode {
        BrowserMode::Chrome => launch.interactive,
        BrowserMode::Headed => true,
        BrowserMode::Headless => false,
    }
}
