//! Gathering what an action caused into its report.

use std::sync::Arc;

use reins_page::{
    Changes, Done, Node, Observation, Pending, Report, Restyled, Trouble, TroubleKind,
};
use reins_tool::{ErrorKind, Permit, ToolError};
use serde_json::json;

use super::Cause;
use crate::{
    Fault, Result, TabCall,
    document::Document,
    page::{self, Read, node_of, present},
};

const FRAMES_FOLLOWED: usize = 10;

fn noticing(notice: String) -> Observation {
    Observation { notices: vec![notice], ..Observation::default() }
}

/// A failure that came after the action itself had been done.
pub(crate) fn failed_afterwards(report: Report, trouble: Trouble) -> Fault {
    let trouble = Some(Trouble { kind: TroubleKind::Afterwards, ..trouble });
    Fault::told(ErrorKind::Failed, Report { trouble, ..report })
}

impl TabCall {
    /// Waits for what the action caused, and reports it after what was done.
    pub async fn conclude(&self, cause: Cause, done: impl Into<Vec<Done>>) -> Result<Report> {
        let settled = self.settle(&cause).await;
        let report = self.report(done.into(), settled).await?;
        let mut downloads = report.seen.downloads.iter();
        match downloads.any(|own| own.number > cause.downloads && own.progress.has_failed()) {
            true => Err(failed_afterwards(report, Trouble::new("The download failed.", ""))),
            false => Ok(report),
        }
    }

    /// Ends an action that has done its own settling.
    pub async fn report(&self, done: Vec<Done>, settled: Result<Vec<Pending>>) -> Result<Report> {
        self.tell(done, self.after_action(settled).await).await
    }

    /// What an action changed, and what it left pending.
    pub async fn after_action(&self, settled: Result<Vec<Pending>>) -> Result<Observation> {
        if self.driver.surroundings.settings().is_ok_and(|settings| settings.strict) {
            self.names().void_refs();
        }
        self.with_changes(settled).await
    }

    pub async fn with_changes(&self, settled: Result<Vec<Pending>>) -> Result<Observation> {
        let pending = settled?;
        if self.with_tab(|tab| tab.load.provisional).unwrap_or_default() {
            return Ok(Observation { pending, ..Observation::default() });
        }
        Ok(Observation { pending, ..self.changes().await? })
    }

    /// What `done` holds has happened by now, so nothing that went wrong since may hide it.
    pub async fn tell(&self, done: Vec<Done>, seen: Result<Observation>) -> Result<Report> {
        let (mut seen, fault) = match seen {
            Ok(seen) => (seen, None),
            Err(Fault::TabClosed) => {
                (noticing("The tab closed. Select another with browser_tabs.".into()), None)
            }
            Err(fault @ Fault::Dialog(_)) => (fault.report().seen, None),
            Err(Fault::NoPage) if matches!(done[..], [Done::OpenedDownload]) => Default::default(),
            Err(fault) if fault.is_page_moving_on() => (noticing(fault.to_string()), None),
            Err(fault) => (Observation::default(), Some(fault)),
        };
        let refusal = self.with_tab(|tab| tab.refusal.take()).ok().flatten();
        seen.extend(self.news().await);
        let Some(fault) = refusal.map(Fault::Told).or(fault) else {
            return Ok(Report { done, trouble: None, seen });
        };
        let has_acted = self.permit.as_ref().is_some_and(Permit::effect_began) && !done.is_empty();
        let fault = fault.after(done).seeing(seen).retold(|report| {
            if let Some(trouble) = report.trouble.as_mut().filter(|_| has_acted) {
                trouble.kind = TroubleKind::Afterwards;
            }
        });
        Err(ToolError { kind: ErrorKind::Failed, ..fault.into() }.into())
    }

    /// What differs from what the caller was last shown; a first read, if it is another page.
    pub async fn changes(&self) -> Result<Observation> {
        match self.changes_now().await {
            // A page that redirects itself does so just as it is being read.
            Err(Fault::Gone) if self.wait_for_load().await? => self.changes_now().await,
            changes => changes,
        }
    }

    async fn changes_now(&self) -> Result<Observation> {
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
        let mut seen = Observation::default();
        match (is_shown, self.may_show(&site)) {
            (false, true) => return self.read_page(&main, Read::default()).await,
            (false, false) => {
                return Ok(noticing(format!(
                    "The tab is now on {site}, which this call was not approved for. Read it with browser_get_content."
                )));
            }
            (true, true) => {
                if moved {
                    seen.page = Some(self.page(&main).await?);
                }
                seen.changes.push(self.frame_changes(&main).await?);
            }
            (true, false) => {}
        }
        for (is_shown, document) in frames {
            let Ok(site) = self.admit(&document.frame).await else { continue };
            let hurried = Self { deadline: self.within(self.remaining() / 3), ..self.clone() };
            let inner = match is_shown {
                _ if !self.may_show(&site) => continue,
                true => hurried.frame_changes(&document).await,
                false => (hurried.read(&document, Read::default(), 1).await)
                    .map(|added| Changes { added, ..Changes::default() }),
            };
            seen.changes.extend(inner.map(|inner| Changes { frame: Some(site.short()), ..inner }));
        }
        seen.changes.retain(|changes| !changes.is_empty());
        Ok(seen)
    }

    async fn frame_changes(&self, document: &Arc<Document>) -> Result<Changes> {
        let read = Read::default();
        let page::Changes { changed, added, reordered, removed, restyled, truncated } =
            self.look(document, "changes", present(json!(read))).await?;
        let restyled = restyled.into_iter().filter_map(|page::Restyled { line, gained, lost }| {
            let Node::Element(element) = self.node(document, line) else { return None };
            Some(Restyled { element, gained, lost })
        });
        Ok(Changes {
            frame: None,
            changed: self.nodes(document, changed),
            restyled: restyled.collect(),
            reordered: self.nodes(document, reordered),
            removed: removed.into_iter().map(|line| node_of(line, |_| None)).collect(),
            added: self.nodes_with_frames(document, added, &read, 0).await?,
            truncated,
        })
    }
}
