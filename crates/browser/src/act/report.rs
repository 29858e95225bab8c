//! What an action's result says.

use std::sync::Arc;

use reins_tool::{ErrorKind, Permit, ToolError, shorten};
use serde_json::json;

use super::Cause;
use crate::{
    Fault, Result, Visit,
    page::{Budget, Changes, Read, print},
    state::Document,
};

const MOST_OF_A_KIND: usize = 5;
const FRAMES_FOLLOWED: usize = 10;

impl Visit {
    /// Waits for what the action caused, and tells it under `headline`.
    pub async fn conclude(&self, cause: Cause, headline: String) -> Result<String> {
        let settled = self.settle(&cause).await;
        self.report(headline, settled).await
    }

    /// Ends an action that has done its own settling.
    pub async fn report(&self, headline: String, settled: Result<Vec<String>>) -> Result<String> {
        self.tell(headline, self.after_action(settled).await).await
    }

    /// What an action changed, and what it left pending.
    pub async fn after_action(&self, settled: Result<Vec<String>>) -> Result<Vec<String>> {
        if self.driver.surroundings.settings().is_ok_and(|settings| settings.strict) {
            self.names().void_refs();
        }
        self.with_changes(settled).await
    }

    pub async fn with_changes(&self, settled: Result<Vec<String>>) -> Result<Vec<String>> {
        let pending = settled?;
        if self.with_tab(|tab| tab.load.provisional).unwrap_or_default() {
            return Ok(pending);
        }
        Ok([self.changes().await?, pending].concat())
    }

    /// What `headline` says has happened by now, so nothing that went wrong since may hide it.
    pub async fn tell(&self, headline: String, seen: Result<Vec<String>>) -> Result<String> {
        let (mut lines, trouble) = match seen {
            Ok(lines) => (lines, None),
            Err(Fault::TabClosed) => {
                (vec!["The tab closed. Select another with browser_tabs.".into()], None)
            }
            Err(Fault::Told(refusal)) => (Vec::new(), Some(refusal)),
            Err(fault) if fault.is_page_moving_on() => (vec![fault.to_string()], None),
            Err(fault) => (Vec::new(), Some(ToolError::failed(fault.to_string()))),
        };
        let trouble = self.with_tab(|tab| tab.refusal.take()).ok().flatten().or(trouble);
        lines.splice(..0, trouble.iter().map(|trouble| trouble.message.clone()));
        let has_acted = self.permit.as_ref().is_some_and(Permit::effect_began);
        if trouble.is_some() && has_acted && !headline.is_empty() {
            lines.push("The action itself was done, so do not simply repeat it.".into());
        }
        lines.extend(self.news().await);
        if lines.is_empty() {
            lines.push("Nothing changed.".into());
        }
        let text = [headline]
            .into_iter()
            .filter(|headline| !headline.is_empty())
            .chain(lines)
            .collect::<Vec<_>>()
            .join("\n");
        match trouble {
            Some(trouble) => {
                Err(ToolError { kind: ErrorKind::Failed, message: text, ..trouble }.into())
            }
            None => Ok(text),
        }
    }

    /// What differs from what the caller was last shown; a first read, if it is another page.
    pub async fn changes(&self) -> Result<Vec<String>> {
        match self.changes_now().await {
            // A page that redirects itself does so just as it is being read.
            Err(Fault::Gone) if self.wait_for_load().await? => self.changes_now().await,
            changes => changes,
        }
    }

    async fn changes_now(&self) -> Result<Vec<String>> {
        let main = self.main_document().await?;
        let site = self.admit(&main.frame).await?;
        let (is_shown, moved, frames) = self.with_tab(|tab| {
            let frames = tab.documents().into_iter().skip(1).filter_map(|document| {
                Some((*tab.shown.get(&document.frame)? == document.serial, document))
            });
            (
                tab.shown.get(&main.frame) == Some(&main.serial),
                tab.shown_url != tab.url(),
                frames.take(FRAMES_FOLLOWED).collect::<Vec<_>>(),
            )
        })?;
        let showable = self.may_show(&site);
        let mut lines = match (is_shown, showable) {
            (false, true) => return self.read_page(&main, Read::default()).await,
            (false, false) => {
                return Ok(vec![format!(
                    "The tab is now on {site}, which this call was not approved for. Read it with browser_get_content."
                )]);
            }
            (true, true) if moved => {
                [vec![self.page_line(&main).await?], self.frame_changes(&main).await?].concat()
            }
            (true, true) => self.frame_changes(&main).await?,
            (true, false) => Vec::new(),
        };
        for (is_shown, document) in frames {
            let Ok(site) = self.admit(&document.frame).await else { continue };
            let hurried = Self { deadline: self.within(self.remaining() / 3), ..self.clone() };
            let inner = match is_shown {
                _ if !self.may_show(&site) => continue,
                true => hurried.frame_changes(&document).await,
                false => hurried.read(&document, Read::default(), 1).await,
            };
            if let Some(inner) = inner.ok().filter(|inner| !inner.is_empty()) {
                lines.push(format!("In a frame of {}:", site.short()));
                lines.extend(inner);
            }
        }
        Ok(lines)
    }

    async fn frame_changes(&self, document: &Arc<Document>) -> Result<Vec<String>> {
        let Changes { added, reordered, removed, truncated } =
            self.look(document, "changes", json!(Budget::DEFAULT)).await?;
        let reordered = reordered.iter().map(|line| self.print(document, line)).collect();
        let added = self.print_with_frames(document, &added, &Read::default(), 0).await?;
        let removed: Vec<String> = removed.iter().map(|line| print(line, None)).collect();
        let section = |heading: &str, lines: Vec<String>| {
            (!lines.is_empty()).then(|| heading.to_owned()).into_iter().chain(lines)
        };
        let more = truncated
            .then(|| "More changed than is shown. Read with browser_get_content.".to_owned());
        Ok(section("New:", added)
            .chain(section("In a new order:", reordered))
            .chain(section("Removed:", removed))
            .chain(more)
            .collect())
    }

    /// What has happened round the page since the last result.
    pub async fn news(&self) -> Vec<String> {
        let (mut lines, site, troubles) =
            {
                let mut state = self.driver.state();
                let mut lines = std::mem::take(&mut state.notices);
                for tab in state.tabs.values_mut().filter(|tab| tab.untold) {
                    tab.untold = false;
                    lines.push(format!(
                        "New tab: {}. Select it with browser_tabs.",
                        self.driver.tab_line(tab)
                    ));
                }
                for download in state.downloads.iter_mut().filter(|download| !download.told) {
                    download.told = true;
                    lines.push(download.line());
                }
                let Ok(tab) = state.tab(self.tab) else { return lines };
                lines.extend(tab.take_refusal_notice());
                lines.extend(
                    tab.chooser
                        .take()
                        .map(|_| "That opens a file chooser. Use browser_upload on it.".to_owned()),
                );

                let mut troubles = Vec::new();
                for request in tab.traffic.requests.iter_mut().filter(|request| {
                    request.has_failed() && request.shapes_page() && !request.told
                }) {
                    request.told = true;
                    troubles.push(format!("Failed request: {}", request.line()));
                }
                troubles = at_most(troubles);
                let told = tab.console.errors.len() - std::mem::take(&mut tab.console.untold);
                troubles.extend(at_most(
                    tab.console
                        .errors
                        .iter()
                        .skip(told)
                        .map(|error| format!("Console error: {error}"))
                        .collect(),
                ));
                (lines, tab.site(&tab.target), troubles)
            };
        if !troubles.is_empty() && site.is_some_and(|site| self.may_show(&site)) {
            lines.extend(
                self.without_passwords(troubles.join("\n"))
                    .await
                    .iter()
                    .flat_map(|text| text.lines())
                    .map(|line| shorten(line, 300)),
            );
        }
        lines
    }

    /// Masks whatever the page's password fields hold. The values never leave the page.
    pub async fn without_passwords(&self, mut text: String) -> Result<String> {
        for document in self.admitted_documents().await? {
            match self.ask(&document, "scrub", json!({ "text": text })).await {
                Ok(scrubbed) => text = scrubbed,
                Err(Fault::Gone) => {}
                Err(fault) => return Err(fault),
            }
        }
        Ok(text)
    }
}

fn at_most(mut lines: Vec<String>) -> Vec<String> {
    lines.dedup();
    if let Some(more) = lines.len().checked_sub(MOST_OF_A_KIND).filter(|more| *more > 0) {
        lines.truncate(MOST_OF_A_KIND);
        lines.push(format!("And {more} more, which browser_diagnostics lists."));
    }
    lines
}
