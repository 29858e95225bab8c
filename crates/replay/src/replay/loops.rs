//! Steps that are left out, or taken more than once.

use std::ops::Range;

use reins_page::TroubleKind;
use reins_routine::{
    calls::Aim,
    seen::Seen,
    step::Each,
    values::{items_of, value_of},
};
use serde_json::{Value, json};

use super::{EarlyEnd, PAGE_LOAD_MS, Replay};

const MOST_ROWS: usize = 1000;
const MOST_PAGES: usize = 200;
const LOOK_MS: u64 = 300;

impl Replay<'_> {
    pub(super) async fn take_all(&mut self) -> Result<(), EarlyEnd> {
        let steps = &self.job.routine.steps;
        let mut index = 0;
        while index < steps.len() {
            match &steps[index].each {
                Some(Each::Row { steps, together }) => {
                    self.for_each_row(index..index + steps, *together).await?;
                    index += steps;
                }
                _ => {
                    self.take_as_due(index).await?;
                    index += 1;
                }
            }
        }
        Ok(())
    }

    async fn take_as_due(&mut self, index: usize) -> Result<(), EarlyEnd> {
        let step = &self.job.routine.steps[index];
        if step.optional && !self.is_due(index).await? {
            self.skipped = Some(index);
            return Ok(());
        }
        let Some(Each::Item(name)) = &step.each else { return self.take_past_dialog(index).await };
        let list = value_of(&self.values, name).unwrap_or_default();
        for item in items_of(&list) {
            self.values.insert(0, (name.clone(), item.into()));
            self.take_past_dialog(index).await?;
            self.values.remove(0);
        }
        Ok(())
    }

    /// What an optional step closes may come only after the page behind it.
    async fn take_past_dialog(&mut self, index: usize) -> Result<(), EarlyEnd> {
        match (self.take(index, None).await, self.skipped) {
            (Err(EarlyEnd::Drift(cause)), Some(skipped))
                if self.trouble == Some(TroubleKind::Covered)
                    && self.result.steps_done == index =>
            {
                self.skipped = None;
                if !self.is_there(self.sought(skipped, None), LOOK_MS).await? {
                    return Err(EarlyEnd::Drift(cause));
                }
                self.take(skipped, None).await?;
                self.take(index, None).await.map(drop)
            }
            (taken, _) => taken.map(drop),
        }
    }

    fn sought(&self, index: usize, except: Option<&[String]>) -> Option<Value> {
        let aim = Aim { except, ..self.aim(index) };
        Some(aim.at(self.step(index).act.targets_mut().first()?))
    }

    /// Whether text that is added to the step's field would begin a line.
    pub(super) async fn ends_line(&mut self, index: usize) -> Result<bool, EarlyEnd> {
        let Some(mut find) = self.sought(index, None) else { return Ok(true) };
        self.look("browser.wait_for", json!({ "find": find })).await?;
        find["endsLine"] = true.into();
        self.is_there(Some(find), self.wait_ms()).await
    }

    /// It waits no longer than until the page has come to rest.
    async fn is_there(
        &mut self,
        sought: Option<Value>,
        patience_ms: u64,
    ) -> Result<bool, EarlyEnd> {
        let Some(mut find) = sought else { return Ok(true) };
        find["orNone"] = true.into();
        match self.look("browser.wait_for", json!({ "find": find, "timeoutMs": patience_ms })).await
        {
            Ok(_) => Ok(true),
            Err(EarlyEnd::Drift(_))
                if self.trouble == Some(TroubleKind::Absent) || patience_ms == LOOK_MS =>
            {
                Ok(false)
            }
            Err(end) => Err(end),
        }
    }

    /// Whether its target comes before that of the next step which is not optional.
    async fn is_due(&mut self, index: usize) -> Result<bool, EarlyEnd> {
        let steps = &self.job.routine.steps;
        let next = (index + 1..steps.len()).find(|next| !steps[*next].optional);
        self.at = index;
        for _ in 0..self.wait_ms() / LOOK_MS {
            if self.is_there(self.sought(index, None), LOOK_MS).await? {
                return Ok(true);
            } else if self
                .is_there(next.and_then(|next| self.sought(next, Some(&[]))), LOOK_MS)
                .await?
            {
                break;
            }
            self.look("browser.wait_for", json!({ "news": true, "timeoutMs": LOOK_MS })).await?;
        }
        Ok(false)
    }

    /// With `together`, the first step is taken for all of a page's rows before the rest are taken once.
    async fn for_each_row(&mut self, steps: Range<usize>, together: bool) -> Result<(), EarlyEnd> {
        let first = steps.start;
        let mut done = Vec::new();
        let mut pages = 0;
        loop {
            self.at = first;
            let is_there = self.is_there(self.sought(first, Some(&done)), self.wait_ms()).await?;
            if !is_there && pages < MOST_PAGES && self.turn_page().await? {
                pages += 1;
                continue;
            } else if !is_there && !done.is_empty() && pages < MOST_PAGES {
                return Ok(());
            }
            let list = self.address.clone();
            loop {
                if done.len() == MOST_ROWS || pages == MOST_PAGES {
                    return Err(EarlyEnd::Drift(format!(
                        "It stops after {MOST_ROWS} rows or {MOST_PAGES} pages."
                    )));
                }
                let key = self.take(first, Some(&done)).await?;
                done.push(key);
                if !together
                    || !self.is_there(self.sought(first, Some(&done)), self.wait_ms()).await?
                {
                    break;
                }
            }
            for index in steps.clone().skip(1) {
                self.take_as_due(index).await?;
            }
            let path =
                |address: &Option<url::Url>| address.as_ref().map(|url| url.path().to_owned());
            if let Some(url) = list.as_ref().filter(|_| path(&list) != path(&self.address)) {
                let back = json!({ "url": url.as_str(), "timeoutMs": PAGE_LOAD_MS });
                self.go_to_list("browser.navigate", back).await?;
            }
        }
    }

    async fn turn_page(&mut self) -> Result<bool, EarlyEnd> {
        let mut find = self.sought(self.at, None).unwrap_or_default();
        find = json!({
            "role": "link", "name": "", "nextPage": true,
            "site": find["site"], "frame": find["frame"], "anyFrame": find["anyFrame"] == true,
        });
        if !self.is_there(Some(find.clone()), self.wait_ms()).await? {
            return Ok(false);
        }
        self.mandate.consequences.clear();
        Ok(self.go_to_list("browser.click", json!({ "find": find })).await?.shows_reaction())
    }

    /// A page that did not come has no rows either, and must not pass for the end of the list.
    async fn go_to_list(&mut self, tool: &str, arguments: Value) -> Result<Seen, EarlyEnd> {
        let step = self.step(self.at);
        let site = self.sites[self.at].clone();
        let seen = self.look(tool, arguments).await?;
        let seen = self.await_answer(&step, seen, &site).await?;
        if let Some(request) = seen.failure_on(&site) {
            return Err(EarlyEnd::Drift(format!(
                "The list could not be read to its end: {request}"
            )));
        }
        Ok(seen)
    }
}
