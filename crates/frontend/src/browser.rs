//! The browser's settings, and what the user does with a session's tab.

use reins_browser::{DebuggingAddress, ProfileName};
use reins_config::{BrowserConfig, ConfigValue};
use reins_host::{Error, Result, bail};
use reins_protocol::{BrowserMode, BrowserView, ChromeView, LiveTab, Reply};
use reins_session::Launch;

use crate::App;

pub(crate) fn profile_named(name: &str) -> Result<ProfileName> {
    name.trim().parse().map_err(|cause| Error::new(format!("That name cannot be used: {cause}.")))
}

impl App {
    pub(crate) fn browser_view(&self, config: &BrowserConfig) -> BrowserView {
        let program = reins_browser::find_program(config.program().as_deref());
        let chrome = self.services.browsers.chrome();
        BrowserView {
            enabled: config.enabled,
            mode: config.mode,
            program: program.as_ref().ok().map(|path| path.display().to_string()),
            problem: program.err(),
            chrome: ChromeView {
                name: chrome.name.into(),
                state: chrome.presence,
                settings_address: chrome.settings_address,
            },
            cdp_origin: config.cdp_url.as_ref().map(|url| url.origin().ascii_serialization()),
            keep_artifacts_days: config.keep_artifacts_days,
            profiles: self.services.browsers.profiles(),
        }
    }

    pub(crate) fn set_browser(&self, enabled: bool, mode: BrowserMode) -> Result<()> {
        let name = format!("{mode:?}").to_lowercase();
        if enabled
            && mode == BrowserMode::Cdp
            && self.workplace().config.current()?.browser.cdp_url.is_none()
        {
            bail!("Save a debugging address first.");
        }
        self.workplace().config.edit(|config| {
            let changed_mode =
                (config.browser.mode != mode).then_some(("tools.browser.mode", name.into()));
            [("tools.browser.enabled", enabled.into())].into_iter().chain(changed_mode).collect()
        })?;
        self.apply_browser_settings(enabled);
        match enabled && !self.workplace().config.current()?.browser.enabled {
            true => Err(Error::new("This workspace's own config keeps the browser off.")),
            false => Ok(()),
        }
    }

    pub(crate) async fn set_cdp_address(&self, address: &str) -> Result<()> {
        let value = match address.trim() {
            "" => ConfigValue::Null,
            address => {
                let DebuggingAddress(url) = address
                    .parse()
                    .map_err(|cause| format!("That is not a debugging address: {cause}."))?;
                let secrets = reins_host::Secrets { scope: &url.origin().ascii_serialization() };
                let marked = secrets.put_away_in(url.as_str(), reins_host::new_id).await;
                let marked = marked.map_err(|error| {
                    format!(
                        "The address holds a key, and there is no keychain to keep it in ({}). Give the address to a script with --cdp instead.",
                        error.0
                    )
                })?;
                marked.as_str().into()
            }
        };
        self.workplace().config.edit(|_| vec![("tools.browser.cdpUrl", value)])?;
        self.apply_browser_settings(true);
        Ok(())
    }

    fn apply_browser_settings(&self, enabled: bool) {
        for session in self.supervisor.sessions() {
            let browser = session.toolbox.browser.clone();
            tokio::spawn(async move {
                if enabled { browser.follow_settings().await } else { browser.release().await }
            });
        }
    }

    pub(crate) async fn test_browser(&self, mode: BrowserMode) -> Result<Reply> {
        let toolbox = self.supervisor.sample_session(Launch::attended()).toolbox.clone();
        Ok(Reply::BrowserTested { product: toolbox.browser.test(mode).await? })
    }

    pub(crate) fn look_at_tab(&self, session_id: &str) -> Result<Reply> {
        let tab =
            self.supervisor.session(session_id)?.toolbox.browser.tab_status().map(|tab| LiveTab {
                title: tab.title,
                url: tab.url,
                mode: tab.mode,
                visible: tab.visible,
                locked: tab.locked,
            });
        Ok(Reply::Tab { tab })
    }

    pub(crate) async fn set_artifact_clean_up(&self, days: Option<u32>) -> Result<()> {
        self.workplace().config.edit(|_| {
            vec![("tools.browser.keepArtifactsDays", days.map_or(ConfigValue::Null, Into::into))]
        })?;
        self.artifacts().clean_up().await
    }
}
