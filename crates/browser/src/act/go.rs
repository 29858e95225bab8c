//! Navigating a tab.

use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::page::{
    NavigateParams, NavigateToHistoryEntryParams, ReloadParams,
};
use reins_policy::Site;
use reins_tool::{Permit, shorten};
use url::Url;

use crate::{Browser, Fault, Result, Visit};

const MAX_URL_BYTES: usize = 8192;

#[derive(Clone)]
pub(crate) enum Destination {
    Url(Url),
    HistoryEntry(i64),
    Reload,
}

/// An http or https address, and its site. A bare host means https, unless it is plainly local.
pub(crate) fn parse_url(text: &str) -> Result<(Url, Site)> {
    let text = text.trim();
    let invalid = |cause: &str| {
        Fault::refused(format!(
            "{} cannot be opened: {cause}.",
            reins_tool::quote(&shorten(text, 100))
        ))
    };
    if text.len() > MAX_URL_BYTES {
        return Err(invalid("it is over 8 KB"));
    }
    let has_scheme = text.split_once(':').is_some_and(|(scheme, rest)| {
        !scheme.contains(['/', '.', '[', '?']) && !rest.starts_with(|c: char| c.is_ascii_digit())
    });
    let is_local =
        text.starts_with("localhost") || text.starts_with("127.") || text.starts_with("[::1]");
    let spelled = if has_scheme {
        text.into()
    } else {
        format!("{}://{text}", if is_local { "http" } else { "https" })
    };
    let url = Url::parse(&spelled)
        .map_err(|error| invalid(&format!("{error}; give a full https address")))?;
    let site = Site::of(&url).ok_or_else(|| invalid("only http and https addresses can"))?;
    if text.starts_with('/') {
        return Err(invalid("give a full https address, with its host"));
    }
    if url.password().is_some() {
        return Err(invalid("it holds a password, and Reins never enters passwords"));
    }
    Ok((url, site))
}

impl Browser {
    /// Opens an address, starting the browser or replacing a dead tab if that is what it takes.
    pub(crate) async fn open(
        &self,
        url: Url,
        new_tab: bool,
        timeout: Duration,
        permit: Permit,
    ) -> Result<(Visit, String)> {
        self.surroundings.admit(&url).await?;
        let driver = self.started().await?;
        let current = {
            let state = driver.state();
            state.current.filter(|number| !new_tab && state.tabs.contains_key(number))
        };
        let tab = match current {
            // A frozen page would hold up its own unloading for ever.
            Some(dead) if driver.is_dead(dead).await => {
                permit.begin_effect();
                driver.discard_tab(dead).await?;
                let fresh = driver.open_tab().await?;
                driver.state().notice(format!(
                    "Tab t{dead} had frozen or crashed, so it was closed, and t{fresh} took its place."
                ));
                fresh
            }
            Some(number) => number,
            None => driver.open_tab().await?,
        };
        let visit = Visit {
            approved: Site::of(&url),
            permit: Some(permit),
            ..Visit::new(driver, tab, timeout)
        };
        let text = visit.go(Destination::Url(url)).await?;
        Ok((visit, text))
    }
}

impl Visit {
    pub async fn go(&self, destination: Destination) -> Result<String> {
        let (session, before) = self
            .usable_tab(&mut self.driver.state())
            .map(|tab| (tab.session.clone(), tab.load.count))?;
        let cause = self.cause()?;
        self.begin_effect();
        let cdp = &self.driver.cdp;
        let sent = match &destination {
            Destination::Url(url) => cdp.send(&session, NavigateParams::new(url.as_str())),
            Destination::HistoryEntry(entry) => {
                cdp.send(&session, NavigateToHistoryEntryParams::new(*entry))
            }
            Destination::Reload => cdp.send(&session, ReloadParams::default()),
        };
        let reply = match self.reply(sent, None).await {
            Ok(reply) => reply,
            Err(fault @ Fault::Dialog(_)) => return self.arrival(before, Err(fault)).await,
            Err(Fault::Navigating) => {
                return Err(Fault::failed(
                    "The server has not answered yet, and the tab is still loading. Wait with browser_wait_for and `navigation`, or try again with a longer timeoutMs.",
                ));
            }
            Err(fault) => return Err(fault),
        };
        if reply["isDownload"] == true {
            self.driver
                .watched
                .until(self.within(Duration::from_secs(1)), |state| {
                    (state.downloads.len() > cause.downloads).then_some(())
                })
                .await;
            return self.conclude(cause, "That address is a download.".into()).await;
        }
        if let Some(refusal) = self.with_tab(|tab| tab.refusal.take())? {
            return Err(refusal.into());
        }
        // An error status with an empty body is reported like this, and the page that follows says so.
        if let Some(error) = reply["errorText"].as_str().filter(|error| !error.is_empty()) {
            let status = self.with_tab(|tab| {
                tab.traffic
                    .requests
                    .iter()
                    .rfind(|request| request.id == reply["loaderId"])
                    .and_then(|request| request.status)
            })?;
            let error = error.replace("ERR_SOCKS_CONNECTION_FAILED", "ERR_CONNECTION_FAILED");
            let status = status.map(|status| format!(", HTTP {status}")).unwrap_or_default();
            return Err(Fault::failed(format!(
                "The page could not be loaded ({error}{status}). Check the address, or try again."
            )));
        }
        let arrived = self
            .until(self.within(Duration::MAX), |tab| {
                (tab.load.count > before || tab.refusal.is_some()).then_some(())
            })
            .await;
        let settled = match arrived {
            Ok(_) => self.settle(&cause).await,
            Err(fault) => Err(fault),
        };
        self.arrival(before, settled).await
    }

    /// `before` is the tab's count of loads when the navigation began.
    async fn arrival(&self, before: u64, settled: Result<Vec<String>>) -> Result<String> {
        if let Err(Fault::Dialog(dialog)) = &settled
            && self.with_tab(|tab| tab.load.count == before && tab.asks_to_stay())?
        {
            return Err(Fault::failed(format!("The page has not been left yet. {dialog}")));
        }
        // Whatever was shown of this document before, a navigation's result is a first read.
        self.with_tab(|tab| tab.shown.clear())?;
        self.report(String::new(), settled).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_completed_or_refused() {
        for (given, meant) in [
            (" shop.example/a?b=c:d ", "https://shop.example/a?b=c:d"),
            ("shop.example:8443", "https://shop.example:8443/"),
            ("localhost:3000/x", "http://localhost:3000/x"),
            ("HTTP://Shop.Example", "http://shop.example/"),
        ] {
            assert_eq!(parse_url(given).unwrap().0.as_str(), meant);
        }
        for given in [
            "",
            "/cart",
            "file:///etc/passwd",
            "data:text/html,x",
            "javascript:alert(1)",
            "view-source:https://shop.example",
            "https://a:b@shop.example",
            "two words",
        ] {
            assert!(parse_url(given).is_err(), "{given}");
        }
    }
}
