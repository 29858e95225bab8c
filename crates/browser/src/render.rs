//! A page's HTML once its scripts have run, from a browser that is used for nothing else.

use std::{sync::Arc, time::Duration};

use reins_protocol::BrowserMode;
use reins_tool::{Permit, ToolError};
use url::Url;

use crate::{
    Browser, Context, Fault, Happening, Result, Settings, act::Opening, surroundings::Surroundings,
};

const TIME_LIMIT: Duration = Duration::from_secs(15);

impl Browser {
    /// Returns where the page landed, its HTTP status, and what a person would see of it as HTML.
    pub async fn render(
        &self,
        url: Url,
        permit: Permit,
    ) -> Result<(Url, Option<u64>, String), ToolError> {
        let browser = self.apart(BrowserMode::Headless);
        let rendered = browser.markup(url, permit).await;
        browser.release().await;
        Ok(rendered.map_err(|fault| match fault {
            Fault::Dialog(_) => {
                Fault::failed("The page opens a dialog.").advise("Open it with browser_navigate.")
            }
            Fault::Unresponsive | Fault::Navigating => {
                Fault::failed("The page did not load in time.").advise("Fetch it without `render`.")
            }
            fault => fault,
        })?)
    }

    /// Another browser under the same rules, which keeps nothing and tells the session nothing.
    pub(crate) fn apart(&self, mode: BrowserMode) -> Self {
        let context = self.context_with(move |usual| Settings { mode, profile: None, ..usual });
        let surroundings =
            Surroundings::new(Context { watcher: Arc::new(|_: Happening| ()), ..context });
        Self::within(Surroundings { takes_downloads: false, ..surroundings })
    }

    async fn markup(&self, url: Url, permit: Permit) -> Result<(Url, Option<u64>, String)> {
        let opening = Opening {
            judged: self.judge_usual()?,
            url,
            new_tab: false,
            timeout: TIME_LIMIT,
            title: String::new(),
        };
        let (call, _) = self.open(opening, permit).await?;
        let document = call.showable_page().await.map_err(|fault| match fault {
            Fault::NoPage => Fault::failed("That address is a download, not a page."),
            fault => fault,
        })?;
        let html = call.ask(&document, "markup", ()).await?;
        let (url, status) = call.with_tab(|tab| {
            let request = tab.traffic.of_this_page().find(|request| request.kind == "Document");
            (tab.url().parse(), request.and_then(|request| request.status))
        })?;
        Ok((url.map_err(|_| Fault::Gone)?, status, html))
    }
}
