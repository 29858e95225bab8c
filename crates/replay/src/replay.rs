//! One run through a routine's steps, each a call through the gate.

mod checks;
mod loops;
mod read;
mod tabs;

use std::time::Duration;

use reins_gate::{CallRequest, Terms};
use reins_journal::{BatchLog, JournalError, Outcome, RunResult, RunState, Status};
use reins_page::TroubleKind;
use reins_policy::{Mandate, Site};
use reins_routine::{
    calls::Aim,
    seen::{Seen, cause_of},
    slots::Use,
    step::{Act, Step, TextPlace},
    values::{Values, value_of},
};
use reins_tool::{Permit, shorten};
use serde_json::{Value, json};

use crate::{Job, SignIn, Stage};

const PAGE_LOAD_MS: u64 = 30_000;
/// How often a target is sought anew when the page redraws it between finding and acting.
const MOST_REDRAWS: usize = 3;
/// How often a run begins again for a site that asks it to come back later, or to sign in.
const MOST_RETURNS: usize = 3;
const LONGEST_REST: Duration = Duration::from_secs(300);
const STOPPED: &str = "The run was stopped.";

enum EarlyEnd {
    /// The page is not as the routine expects.
    Drift(String),
    SignedOut(String),
    /// By the user or a rule, which another row would meet too.
    Refused(String),
    Unknown(String),
    /// A dry run has come to the first change.
    Rehearsed,
    Journal(JournalError),
}

impl From<JournalError> for EarlyEnd {
    fn from(error: JournalError) -> Self {
        Self::Journal(error)
    }
}

pub(crate) struct Replay<'a> {
    job: &'a Job,
    stage: &'a Stage,
    permit: &'a Permit,
    values: Values,
    /// For a row: where to note that it has begun to change things.
    row: Option<(&'a BatchLog, &'a str)>,
    sites: Vec<Site>,
    mandate: Mandate,
    pub result: RunResult,
    /// The step that is being taken.
    at: usize,
    /// How many steps may have changed the site.
    changes: usize,
    /// How many had when this step began.
    changes_before: usize,
    is_marked: bool,
    pub was_refused: bool,
    /// It ended at a page that asks the user to sign in.
    pub is_signed_out: bool,
    is_rehearsed: bool,
    /// How long the site has asked to be left alone.
    retry_after: Option<Duration>,
    /// The latest result that gave the page's address.
    address: Option<url::Url>,
    /// What the pages announced before this step.
    heard: Vec<String>,
    /// The texts of the rows that were acted on.
    row_texts: Vec<String>,
    /// The latest optional step that was left out.
    skipped: Option<usize>,
    /// The trouble of the latest call.
    trouble: Option<TroubleKind>,
    tabs: tabs::Tabs,
}

impl<'a> Replay<'a> {
    pub fn new(
        job: &'a Job,
        stage: &'a Stage,
        permit: &'a Permit,
        values: Values,
        row: Option<(&'a BatchLog, &'a str)>,
    ) -> Self {
        Self {
            job,
            stage,
            permit,
            values,
            row,
            sites: job.routine.step_sites().into_iter().flatten().collect(),
            mandate: Mandate {
                sites: job.routine.sites(),
                consequences: Vec::new(),
                is_standing: job.occurrence.is_some(),
            },
            result: RunResult { steps: job.routine.steps.len(), ..RunResult::default() },
            at: 0,
            changes: 0,
            changes_before: 0,
            is_marked: false,
            was_refused: false,
            is_signed_out: false,
            is_rehearsed: false,
            retry_after: None,
            address: None,
            heard: Vec::new(),
            row_texts: Vec::new(),
            skipped: None,
            trouble: None,
            tabs: tabs::Tabs::default(),
        }
    }

    pub fn went_well(&self) -> bool {
        self.result.state == RunState::Done || self.is_rehearsed
    }

    pub async fn run(&mut self) -> Result<(), JournalError> {
        let given = self.values.clone();
        for _ in 0..MOST_RETURNS {
            self.attempt().await?;
            if self.went_well() || self.result.was_begun() || self.was_refused {
                return Ok(());
            }
            self.mark(RunState::Stopped).await?;
            let may_return = self.retry_after.is_some_and(|time| time <= LONGEST_REST);
            if !(may_return || self.is_signed_out && self.await_sign_in().await) {
                return Ok(());
            }
            // The tab that the user signed in with may be all that holds the sign-in.
            if may_return {
                self.clear_up(true).await?;
            }
            self.rest().await;
            *self = Self::new(self.job, self.stage, self.permit, given.clone(), self.row);
        }
        self.attempt().await
    }

    /// Returns whether to begin again.
    async fn await_sign_in(&mut self) -> bool {
        let asked = self.permit.stop.run_until_cancelled(self.stage.browser.ask_to_sign_in()).await;
        if asked == Some(SignIn::NobodyThere) {
            let site = &self.sites[0];
            let advice = match self.job.profile() {
                Some(name) => format!(" Sign in with: reins login {site} --profile {name}"),
                None => format!(
                    " Sign in with `reins login {site} --profile NAME`, and run it with that profile."
                ),
            };
            self.result.reason += &advice;
        }
        asked == Some(SignIn::TryAgain)
    }

    /// For as long as the site has asked.
    pub async fn rest(&mut self) {
        if let Some(time) = self.retry_after.take() {
            self.permit.stop.run_until_cancelled(tokio::time::sleep(time.min(LONGEST_REST))).await;
        }
    }

    async fn attempt(&mut self) -> Result<(), JournalError> {
        let routine = &self.job.routine;
        let Err(end) = self.take_all().await else {
            (self.result.state, self.result.steps_done) = (RunState::Done, routine.steps.len());
            return Ok(());
        };
        self.result.state = if self.changes > 0 { RunState::Partial } else { RunState::Stopped };
        let mut how = match self.result.steps_done > self.at {
            true => "was done, but what should follow did not",
            false => "was not done",
        };
        let cause = match end {
            EarlyEnd::Journal(error) => return Err(error),
            EarlyEnd::Drift(cause) => {
                self.result.drifted = true;
                cause
            }
            EarlyEnd::SignedOut(cause) => {
                (self.result.drifted, self.is_signed_out) = (true, true);
                cause
            }
            EarlyEnd::Refused(cause) => {
                self.was_refused = true;
                cause
            }
            EarlyEnd::Unknown(cause) => {
                (self.result.state, how) = (RunState::Unknown, "may or may not have been done");
                cause
            }
            EarlyEnd::Rehearsed if self.changes > 0 => {
                "An earlier step sent something, which it did not when it was recorded.".into()
            }
            EarlyEnd::Rehearsed => {
                (self.is_rehearsed, how) = (true, "would come next");
                "A dry run ends before the first change.".into()
            }
        };
        let masked = routine.masked(&self.values);
        let step = routine.steps[self.at].filled(|name| value_of(&masked, name));
        self.result.reason = self.terms().hide(&format!(
            "Step {} {how}: {}. {cause}",
            self.at + 1,
            shorten(&step.act.to_string(), 300)
        ));
        Ok(())
    }

    /// The step with its values.
    fn step(&self, index: usize) -> Step {
        self.job.routine.steps[index].filled(|name| value_of(&self.values, name))
    }

    /// Where the writes of the step that is being taken go.
    fn written_site(&self) -> Site {
        let other = self.job.routine.steps[self.at].other_written_site();
        other.unwrap_or_else(|| self.sites[self.at].clone())
    }

    fn aim(&self, index: usize) -> Aim<'_> {
        Aim {
            site: &self.sites[index],
            any_frame: self.job.routine.is_first_version(),
            except: None,
        }
    }

    /// `except` is given for a step that takes any row but those. Returns the key of its row.
    async fn take(&mut self, index: usize, except: Option<&[String]>) -> Result<String, EarlyEnd> {
        let routine = &self.job.routine;
        let stop = &self.permit.stop;
        (self.at, self.result.steps_done, self.changes_before) = (index, index, self.changes);
        if index > 0 && !self.job.pace.is_zero() {
            stop.run_until_cancelled(tokio::time::sleep(self.job.pace)).await;
        }
        if stop.is_cancelled() {
            return Err(EarlyEnd::Refused(STOPPED.into()));
        }
        let step = &routine.steps[index];
        let is_blank = |name: &str| {
            value_of(&self.values, name).is_none_or(|value| value.trim_matches('.').is_empty())
        };
        if let Some((name, _)) =
            step.needs().iter().find(|(name, usage)| *usage == Use::Address && is_blank(name))
        {
            return Err(EarlyEnd::Drift(format!("“{name}” is empty.")));
        }
        // The card showed no value that the page supplies, so none can widen what it covers.
        // A schedule's card showed no row either.
        let shown = if self.mandate.is_standing { &self.job.values } else { &self.values };
        let approved = step.filled(|name| routine.parameter(name).and(value_of(shown, name)));
        self.mandate.consequences = approved.approved_consequences();
        let mut step = self.step(index);
        if let Act::Type { text, place: TextPlace::Line, .. } = &mut step.act
            && !self.ends_line(index).await?
        {
            text.insert(0, '\n');
        }
        let site = self.sites[index].clone();
        let mut key = String::new();
        let seen = match (&step.act, step.call(&Aim { except, ..self.aim(index) })) {
            (_, Some((tool, arguments))) => {
                let outcome = self.act(&step, tool, arguments).await?;
                for place in outcome.call.targets.iter().flat_map(|target| &target.whereabouts) {
                    self.row_texts.extend(place.cells.iter().map(|cell| cell.text.clone()));
                    self.row_texts.push(place.name.clone());
                    key.clone_from(&place.key);
                }
                Seen::of(&outcome)
            }
            (Act::SwitchTab(tab), _) => self.switch_tab(*tab).await?,
            (Act::Wait { text }, _) => self.wait_for_text(text).await.map(|()| Seen::default())?,
            (Act::Read(reading), _) => self.read(reading, &site).await.map(|()| Seen::default())?,
            _ => return Err(EarlyEnd::Drift("It needs you, or a model.".into())),
        };
        let site = self.written_site();
        let seen = self.await_answer(&step, seen, &site).await?;
        self.result.steps_done = index + 1;
        let answers =
            matches!(routine.steps.get(index + 1), Some(Step { act: Act::Answer { .. }, .. }));
        match seen.has_dialog() {
            true if answers => self.note_changes(&seen, &site).await?,
            true => {
                self.note_changes(&seen, &site).await?;
                return Err(EarlyEnd::Drift(
                    "The page opened a dialog, which has not been answered.".into(),
                ));
            }
            false => self.check(&step, seen, &site).await?,
        }
        Ok(key)
    }

    async fn mark(&mut self, state: RunState) -> Result<(), JournalError> {
        let is_running = state == RunState::Running;
        if std::mem::replace(&mut self.is_marked, is_running) == is_running {
            return Ok(());
        }
        let result = RunResult { state, ..self.result.clone() };
        match (self.row, &self.job.occurrence) {
            (Some((log, key)), _) => log.set(key, &result).await,
            (None, Some(log)) => log.set(&result).await,
            (None, None) => Ok(()),
        }
    }

    async fn count_change(&mut self) -> Result<(), JournalError> {
        self.changes += 1;
        self.permit.begin_effect();
        self.mark(RunState::Running).await
    }

    async fn act(
        &mut self,
        step: &Step,
        tool: &str,
        mut arguments: Value,
    ) -> Result<Outcome, EarlyEnd> {
        let may_write = self.job.routine.may_write(self.at);
        // The row is marked only once the target is there, so a kill during the wait leaves it to be run.
        let ends_dry_run = self.job.is_dry && (may_write || self.is_unproven());
        let is_tracked = self.row.is_some() || self.job.occurrence.is_some();
        if ends_dry_run || may_write && is_tracked && !self.is_marked {
            if let Some(find) = arguments.get("find").filter(|find| !find.is_null()) {
                self.look("browser.wait_for", json!({ "find": find })).await?;
            }
            if self.job.is_dry {
                return Err(EarlyEnd::Rehearsed);
            }
            self.mark(RunState::Running).await?;
        }
        if let Act::Open { new_tab, .. } = step.act {
            arguments["timeoutMs"] = PAGE_LOAD_MS.max(self.wait_ms()).into();
            if new_tab && self.at > 0 {
                self.leave_tab().await?;
            }
        }
        let mut outcome = self.send(tool, arguments.clone()).await?;
        // The row before may have left a page that objects to being left.
        if self.at == 0 && !may_write && Seen::of(&outcome).is_held_by_earlier_page() {
            self.clear_up(true).await?;
            outcome = self.send(tool, arguments.clone()).await?;
        }
        for _ in 0..MOST_REDRAWS {
            // The page's guard holds a click back whole, but typing may have begun.
            let had_no_effect = outcome.status == Status::NotStarted
                || outcome.status == Status::Failed && tool == "browser.click";
            if !had_no_effect || !Seen::of(&outcome).target_was_redrawn() {
                break;
            }
            outcome = self.send(tool, arguments.clone()).await?;
        }
        if !may_write && outcome.status == Status::Done && step.needs_reaction() {
            outcome = self.insist(outcome, tool, arguments).await?;
        }
        let seen = Seen::of(&outcome);
        if matches!(step.act, Act::Open { .. }) {
            self.tabs.visited.extend(seen.new_tabs());
        }
        if may_write && matches!(outcome.status, Status::Done | Status::Failed | Status::Unknown) {
            self.count_change().await?;
        }
        match outcome.status {
            Status::Unknown if may_write => return Err(EarlyEnd::Unknown(cause_of(&outcome))),
            Status::Failed if seen.acted_anyway() => self.result.steps_done = self.at + 1,
            _ => {}
        }
        if outcome.status != Status::Done {
            let site = self.written_site();
            self.note_changes(&seen, &site).await?;
            self.check_answered(&seen, &site)?;
            self.forget_if_turned_away(&seen, &site);
        }
        self.judge(&outcome).map(|_| outcome)
    }

    /// No recording has shown that the step changes nothing.
    fn is_unproven(&self) -> bool {
        let step = &self.job.routine.steps[self.at];
        let is_made_of_values = step.needs().iter().any(|(_, usage)| *usage == Use::Address);
        step.expect.writes.is_none() && (step.act.may_change_site() || is_made_of_values)
    }

    /// A page may draw a control before its script is ready for it.
    async fn insist(
        &mut self,
        mut outcome: Outcome,
        tool: &str,
        arguments: Value,
    ) -> Result<Outcome, EarlyEnd> {
        let mut waited = 0;
        let mut pause = 250;
        while outcome.status == Status::Done && !Seen::of(&outcome).shows_reaction() {
            let later =
                self.send("browser.wait_for", json!({ "news": true, "timeoutMs": pause })).await?;
            if self.judge(&later)?.shows_reaction() {
                return Ok(Outcome { report: later.report, ..outcome });
            }
            (waited, pause) = (waited + pause, pause * 2);
            // The next step may still find the page as it needs it, and says so if not.
            if waited > self.wait_ms() / 4 {
                break;
            }
            outcome = self.send(tool, arguments.clone()).await?;
        }
        Ok(outcome)
    }

    /// A call that changes nothing on the site.
    async fn look(&mut self, tool: &str, arguments: Value) -> Result<Seen, EarlyEnd> {
        let outcome = self.send(tool, arguments).await?;
        self.judge(&outcome)
    }

    fn judge(&self, outcome: &Outcome) -> Result<Seen, EarlyEnd> {
        match outcome.status {
            Status::Done => Ok(Seen::of(outcome)),
            _ if self.permit.stop.is_cancelled() => Err(EarlyEnd::Refused(STOPPED.into())),
            Status::Denied | Status::Pending => {
                Err(EarlyEnd::Refused(outcome.call.rule.clone().unwrap_or_default()))
            }
            _ if outcome.refused_host.is_some() => Err(EarlyEnd::Refused(cause_of(outcome))),
            _ if Seen::of(outcome).is_signed_out() => Err(EarlyEnd::SignedOut(cause_of(outcome))),
            _ => Err(EarlyEnd::Drift(cause_of(outcome))),
        }
    }

    async fn send(&mut self, tool: &str, mut arguments: Value) -> Result<Outcome, JournalError> {
        if let Some(members) = arguments.as_object_mut() {
            members.retain(|_, value| !value.is_null());
            members.entry("timeoutMs").or_insert(self.wait_ms().into());
        }
        let request = CallRequest { id: reins_host::new_id(), name: tool.into(), arguments };
        let outcome = self.stage.gate.call_within(self.permit, request, self.terms()).await?;
        let seen = Seen::of(&outcome);
        self.address = seen.address().or(self.address.take());
        self.trouble = seen.report.trouble.as_ref().map(|trouble| trouble.kind);
        self.retry_after = seen.retry_after(&self.written_site()).or(self.retry_after);
        self.tabs.opened.extend(seen.new_tabs());
        Ok(outcome)
    }

    fn terms(&self) -> Terms {
        Terms {
            mandate: Some(self.mandate.clone()),
            secrets: self.job.routine.secrets(&self.values),
        }
    }

    fn wait_ms(&self) -> u64 {
        self.job.routine.wait_seconds * 1000
    }
}
