//! Whether the site took a step.

use std::time::{Duration, Instant};

use reins_page::{ListEnd, Progress, Request};
use reins_policy::Site;
use reins_routine::{
    pattern,
    seen::Seen,
    slots::Use,
    step::{Act, Expect, Step},
    writes::{is_unanswered, scope_of},
};
use reins_tool::{quote, shorten};
use serde_json::json;

use super::{EarlyEnd, Replay};

const DOWNLOAD_MS: u64 = 120_000;
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const NO_ANSWER: &str = "The site has not answered.";
const SIGN_IN: &str = "A sign-in page is in the way: the page asks for a password.";
const NO_SIGN: &str =
    "The page sent nothing and showed nothing, so nothing tells whether it worked.";

fn says(text: &str) -> String {
    format!("The page says “{}”.", shorten(text.trim_end_matches('.'), 200))
}

impl Replay<'_> {
    /// Adds what the site's answers brought, where the step's own call ended before they came.
    pub(super) async fn await_answer(
        &mut self,
        step: &Step,
        seen: Seen,
        site: &Site,
    ) -> Result<Seen, EarlyEnd> {
        let awaits_write =
            seen.awaits_write(site) || seen.awaits_page() && self.job.routine.may_write(self.at);
        let all = !step.expect.busy && !self.job.routine.is_first_version();
        if seen.has_dialog() || !(awaits_write || all && seen.awaits_anything(site)) {
            return Ok(seen);
        }
        let wait = json!({ "answeredBy": scope_of(site), "allRequests": all && !awaits_write });
        match self.look("browser.wait_for", wait).await {
            Ok(later) if later.was_found() || later.has_dialog() || !awaits_write => {
                Ok(seen.followed_by(later))
            }
            Err(end) if !awaits_write || matches!(end, EarlyEnd::Journal(_)) => Err(end),
            _ => {
                self.count_change().await?;
                Err(EarlyEnd::Unknown(NO_ANSWER.into()))
            }
        }
    }

    /// Counts a change that the routine did not lead one to expect of this step.
    pub(super) async fn note_changes(&mut self, seen: &Seen, site: &Site) -> Result<(), EarlyEnd> {
        let step = &self.job.routine.steps[self.at];
        // An address that is made of the values, and answers like a form, has done something with them.
        let opened_a_deed = matches!(&self.step(self.at).act, Act::Open { address, .. }
            if step.needs().iter().any(|(_, usage)| *usage == Use::Address)
                && step.expect.writes.is_none()
                && (seen.announced().next().is_some() || seen.was_sent_on_from(address)));
        let has_written = seen.writes_on_the_way(site).any(|write| !write.background);
        if (has_written || opened_a_deed) && !self.job.routine.may_write(self.at) {
            self.count_change().await?;
        }
        Ok(())
    }

    /// A site that says to come back later has not acted on the request.
    pub(super) fn forget_if_turned_away(&mut self, seen: &Seen, site: &Site) {
        let is_turned_away = seen.writes(site).next().is_some()
            && seen.writes(site).all(|write| write.has_failed() && write.retry_after.is_some());
        if is_turned_away {
            self.changes = self.changes_before;
        }
    }

    /// Chromium may have sent such a write more than once.
    pub(super) fn check_answered(&self, seen: &Seen, site: &Site) -> Result<(), EarlyEnd> {
        match seen.writes(site).find(|write| !write.background && is_unanswered(write)) {
            Some(write) => Err(EarlyEnd::Unknown(format!("A request got no answer: {write}"))),
            None => Ok(()),
        }
    }

    /// The texts that an announcement may quote.
    fn data(&self) -> Vec<&str> {
        let values = self.values.iter().map(|(_, value)| value.as_str());
        values.chain(self.row_texts.iter().map(String::as_str)).collect()
    }

    /// What the step brought that it did not bring when it was recorded.
    fn news<'s>(&self, expect: &Expect, lines: impl Iterator<Item = &'s str>) -> Option<&'s str> {
        let data = self.data();
        let known = expect.ignores.iter().chain([&expect.says]);
        lines.into_iter().find(|line| {
            !known.clone().any(|pattern| pattern::matches(pattern, line, &data))
                && !self.heard.iter().any(|earlier| pattern::is_like(earlier, line))
                && (expect.text.is_empty() || !reins_tool::has_words(line, &expect.text))
        })
    }

    /// Why a step is not done, whatever else the page shows.
    fn objection(&self, step: &Step, seen: &Seen, site: &Site) -> Option<String> {
        let Expect { text, download, writes, .. } = &step.expect;
        let is_last = self.result.steps_done == self.result.steps;
        let is_unchecked_end = is_last && text.is_empty() && !download;
        let is_its_own = |request: &&Request| {
            !request.background
                || writes.as_ref().is_none_or(|writes| writes.iter().any(|own| own.is(request)))
        };
        let is_fault = |page: &&Request| page.status.is_some_and(|status| status >= 429);
        let failed = (seen.writes(site).filter(|write| write.has_failed()).find(is_its_own))
            .or(seen.failed_page().filter(|page| is_unchecked_end || is_fault(page)));
        if let Some(request) = failed {
            return Some(format!("A request to the site failed: {request}"));
        } else if !step.act.may_change_site() && step.expect.says.is_empty() {
            return None;
        } else if let Some(objection) = seen.invalid_field() {
            return Some(format!("The browser did not send the form. {objection}"));
        }
        let submits = self.job.routine.may_write(self.at) && !step.act.only_types();
        let data = self.data();
        let is_its_answer = |line: &str| pattern::matches(&step.expect.says, line, &data);
        // A heading proves less than an announcement, and does not outweigh one.
        let is_only_shown = seen.texts().any(is_its_answer) && !seen.announced().any(is_its_answer);
        let is_silent = step.expect.says.is_empty() && writes.iter().flatten().next().is_some()
            || is_only_shown;
        let unexpected = (self.news(&step.expect, seen.errors()).filter(|_| submits))
            .or_else(|| self.news(&step.expect, seen.announced()).filter(|_| is_silent))
            .or_else(|| seen.denial_of(text));
        unexpected.map(says)
    }

    /// Whether the step has led to a password field where the recording had none.
    fn meets_sign_in(&self, step: &Step, seen: &Seen) -> bool {
        let Expect { address, text, download, writes, password, .. } = &step.expect;
        let is_unchecked_end =
            self.result.steps_done == self.result.steps && text.is_empty() && !download;
        let submits = self.job.routine.may_write(self.at) && !step.act.only_types();
        let may_change = step.act.may_change_site() || !step.expect.says.is_empty();
        let is_elsewhere =
            seen.address().is_some_and(|url| !url.path().starts_with(address.as_str()));
        let expects_password =
            step.act.clone().targets_mut().iter().any(|target| target.beside_password);
        let should_be_in = may_change
            && (is_unchecked_end && address.is_empty() || submits && writes.is_some())
            && !expects_password;
        seen.asks_password() && !password && (should_be_in || is_elsewhere)
    }

    /// What the recording showed to follow the step, and has not followed yet.
    fn missing(&self, expect: &Expect, seen: &Seen, site: &Site) -> Option<String> {
        let data = self.data();
        let is_answer = |line: &str| pattern::matches(&expect.says, line, &data);
        let is_said = expect.says.is_empty()
            || seen.texts().any(is_answer)
            || seen.captions().any(|line| is_answer(&line));
        let mut writes = expect.writes.iter().flatten();
        let unsent = writes.find(|own| !seen.writes(site).any(|write| own.recurs_in(write)));
        let cause = match unsent {
            Some(own) if seen.writes(site).any(|write| own.is(write)) => {
                format!("The site did not answer {own} as it did when the step was recorded.")
            }
            Some(own) => format!("The page did not send {own}."),
            None if is_said => return None,
            None => format!(
                "The page did not say “{}”.",
                shorten(expect.says.trim_end_matches('.'), 200)
            ),
        };
        let instead = self.news(expect, seen.announced()).map(says);
        Some([cause].into_iter().chain(instead).collect::<Vec<_>>().join(" "))
    }

    /// Waits until the step's writes and its announcement have recurred.
    async fn await_evidence(
        &mut self,
        step: &Step,
        mut seen: Seen,
        site: &Site,
    ) -> Result<Seen, EarlyEnd> {
        let end = Instant::now() + Duration::from_millis(self.wait_ms());
        let mut pause = FIRST_PAUSE;
        // A field is read back, a dialog's answer closes it, and a later check can stand for a sign.
        let routine = &self.job.routine;
        let later = self.at + 1;
        let needs_a_sign = routine.unproven_submit() == Some(self.at)
            && !step.act.only_types()
            && !matches!(step.act, Act::Answer { .. })
            && step.expect.address.is_empty()
            && !routine.steps[later..].iter().any(|step| matches!(step.act, Act::Wait { .. }));
        loop {
            self.check_answered(&seen, site)?;
            if let Some(cause) = self.objection(step, &seen, site) {
                self.forget_if_turned_away(&seen, site);
                return Err(EarlyEnd::Drift(cause));
            } else if self.meets_sign_in(step, &seen) {
                return Err(EarlyEnd::SignedOut(SIGN_IN.into()));
            }
            let is_unheard = needs_a_sign && !seen.shows_reaction();
            let missing = self.missing(&step.expect, &seen, site);
            let Some(cause) = missing.or(is_unheard.then(|| NO_SIGN.into())) else {
                return Ok(seen);
            };
            let left = end.saturating_duration_since(Instant::now());
            if left.is_zero() || seen.has_dialog() {
                return Err(match seen.awaits_write(site) {
                    true => EarlyEnd::Unknown(NO_ANSWER.into()),
                    false if is_unheard => EarlyEnd::Unknown(cause),
                    false => EarlyEnd::Drift(cause),
                });
            }
            let wait =
                json!({ "news": true, "timeoutMs": pause.min(left).max(FIRST_PAUSE).as_millis() });
            seen = seen.followed_by(self.look("browser.wait_for", wait).await?);
            pause *= 2;
        }
    }

    pub(super) async fn check(
        &mut self,
        step: &Step,
        seen: Seen,
        site: &Site,
    ) -> Result<(), EarlyEnd> {
        self.note_changes(&seen, site).await?;
        let mut seen = self.await_evidence(step, seen, site).await?;
        let Expect { address, text, download, .. } = &step.expect;
        if !text.is_empty() && !seen.shows(text) {
            let later = self.look("browser.wait_for", json!({ "text": text })).await?;
            seen = self.await_evidence(step, seen.followed_by(later), site).await?;
            if !seen.shows(text) {
                self.find_text(text).await?;
            }
        }
        // An error that a step brought on is still an error when the next step meets it again.
        let is_standing = |line: &&str| seen.is_new_page() || seen.errors().all(|it| it != *line);
        self.heard.extend(seen.announced().filter(is_standing).map(String::from));
        let is_there = |now: &Option<url::Url>| {
            now.as_ref().is_some_and(|url| url.path().starts_with(address.as_str()))
        };
        if !address.is_empty() && !is_there(&self.address) {
            self.look("browser.wait_for", json!({ "url": address })).await?;
            self.look("browser.get_content", json!({ "maxChars": 200, "maxElements": 5 })).await?;
            if !is_there(&self.address) {
                let now = self.address.as_ref().map_or("another", url::Url::path);
                return Err(EarlyEnd::Drift(format!(
                    "The page should be under {address}, and is {now}. A sign-in page may be in the way."
                )));
            }
        }
        if let Some(list) = seen.report.extraction() {
            self.result.downloads.push(list.path.clone());
            let has_limit = matches!(step.act, Act::Extract { pages: Some(_), .. });
            if !(list.end == ListEnd::Reached
                || has_limit && !matches!(list.end, ListEnd::Broken(_)))
            {
                return Err(EarlyEnd::Drift(list.sentence()));
            }
        }
        if *download && seen.downloads().next().is_none() {
            return Err(EarlyEnd::Drift("No download began.".into()));
        }
        for begun in seen.downloads() {
            let wait = json!({ "action": "wait", "id": format!("d{}", begun.number), "timeoutMs": DOWNLOAD_MS });
            let ended = if begun.progress.is_running() {
                self.look("browser.downloads", wait).await?
            } else {
                seen.clone()
            };
            let ended = ended.downloads().rfind(|own| own.number == begun.number).unwrap_or(begun);
            self.result.downloads.push(match &ended.progress {
                Progress::Saved { path, .. } => path.clone(),
                Progress::LeftWithBrowser => quote(&ended.name),
                _ => return Err(EarlyEnd::Drift(ended.sentence())),
            });
        }
        Ok(())
    }

    pub(super) async fn wait_for_text(&mut self, text: &str) -> Result<(), EarlyEnd> {
        match self.look("browser.wait_for", json!({ "text": text })).await?.shows(text) {
            true => Ok(()),
            false => self.find_text(text).await,
        }
    }

    async fn find_text(&mut self, text: &str) -> Result<(), EarlyEnd> {
        let query = json!({ "query": shorten(text, 500) });
        if self.look("browser.get_content", query).await?.shows(text) {
            return Ok(());
        }
        Err(EarlyEnd::Drift(format!("The page does not show “{}”.", shorten(text, 200))))
    }
}
