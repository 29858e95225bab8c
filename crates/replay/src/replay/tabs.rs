//! The tabs that a run opens, moves between and closes.

use reins_journal::{JournalError, RunState};
use reins_routine::{
    seen::{LEAVING, Seen},
    step::Tab,
};
use serde_json::json;

use super::{EarlyEnd, Replay};

#[derive(Default)]
pub(super) struct Tabs {
    pub opened: Vec<u64>,
    pub visited: Vec<u64>,
    left: Vec<u64>,
}

impl Replay<'_> {
    pub fn closes_tabs(&self) -> bool {
        self.job.tabs == crate::Tabs::Close
            || self.job.tabs == crate::Tabs::StayAfterTrouble && self.went_well()
    }

    /// So that the next row meets neither this one's tabs nor its half-filled form.
    pub async fn clear_up(&mut self, whatever_came: bool) -> Result<(), JournalError> {
        let is_tidy = self.result.state == RunState::Done && self.tabs.opened.is_empty();
        if is_tidy && !whatever_came || self.permit.stop.is_cancelled() {
            return Ok(());
        }
        let selected =
            Seen::of(&self.send("browser.tabs", json!({ "action": "list" })).await?).selected_tab();
        let mut tabs: Vec<u64> =
            [&self.tabs.opened[..], &self.tabs.left[..], selected.as_slice()].concat();
        tabs.sort_unstable();
        tabs.dedup();
        self.mandate.consequences.clear();
        for tab in tabs {
            let close = json!({ "action": "close", "tab": format!("t{tab}") });
            let mut objection = Seen::of(&self.send("browser.tabs", close.clone()).await?);
            if objection.has_dialog() && !objection.asks_to_stay() {
                self.send("browser.dialog", json!({ "action": "dismiss" })).await?;
                objection = Seen::of(&self.send("browser.tabs", close).await?);
            }
            if objection.asks_to_stay() {
                self.send("browser.dialog", json!({ "action": "accept", "says": LEAVING })).await?;
            }
        }
        Ok(())
    }

    pub(super) async fn leave_tab(&mut self) -> Result<(), EarlyEnd> {
        let selected = self.look("browser.tabs", json!({ "action": "list" })).await?.selected_tab();
        self.tabs.left.extend(selected);
        Ok(())
    }

    pub(super) async fn switch_tab(&mut self, which: Tab) -> Result<Seen, EarlyEnd> {
        let unvisited: Vec<u64> = self
            .tabs
            .opened
            .iter()
            .copied()
            .filter(|tab| !self.tabs.visited.contains(tab))
            .collect();
        let tab = match (which, &unvisited[..]) {
            (Tab::Previous, _) => self
                .tabs
                .left
                .pop()
                .ok_or_else(|| EarlyEnd::Drift("There is no tab before.".into()))?,
            (Tab::New, [only]) => self.leave_tab().await.map(|()| *only)?,
            (Tab::New, tabs) => {
                return Err(EarlyEnd::Drift(format!(
                    "{} new tabs opened, and a step needs exactly one.",
                    tabs.len()
                )));
            }
        };
        self.tabs.visited.push(tab);
        self.look("browser.tabs", json!({ "action": "select", "tab": format!("t{tab}") })).await
    }
}
