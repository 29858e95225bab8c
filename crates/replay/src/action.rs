//! A job as one action in the gate: its card, its run and its report.

use std::{
    collections::BTreeSet,
    sync::{Arc, atomic::Ordering},
};

use async_trait::async_trait;
use reins_journal::{JournalError, Record, RoutineRun, RunResult, RunState};
use reins_policy::{Facts, Tier};
use reins_routine::{
    values::{Values, value_of},
    views::result_view,
};
use reins_tool::{Action, Output, Permit, Prepared, Summary, ToolError, counted, shorten};

use crate::{Job, Progress, Stage, replay::Replay};

const ROWS_ON_CARD: usize = 3;

impl Job {
    /// It is judged by the gravest of its steps.
    pub(crate) async fn prepare(self: Arc<Self>, stage: Stage) -> Result<Prepared, ToolError> {
        let Stage { gate, users_chrome, .. } = stage.clone();
        let users_chrome = users_chrome && self.routine.profile.is_none();
        let steps = self.routine.steps.iter().zip(self.routine.step_sites().into_iter().flatten());
        let mut calls = Vec::new();
        for (step, site) in steps {
            let facts = |values: &Values| {
                step.filled(|name| value_of(values, name)).facts(site.clone(), users_chrome)
            };
            let rows = self.batch.iter().flat_map(|(plan, _)| plan.waiting());
            let rows = rows.filter(|_| step.act.may_change_site()).map(|(_, values)| facts(values));
            let gravest =
                rows.filter(|it| it.consequence.is_some()).min_by_key(|it| it.consequence);
            calls.push(gravest.unwrap_or_else(|| facts(&self.values)));
        }
        // The card names the tier of the first that asks, and control says the most.
        calls.sort_by_key(|facts| facts.tier != Tier::Control);
        let summary = self.summary(&calls);
        let gravest =
            gate.gravest(calls, self.standing_mandate()).await.map_err(ToolError::refused)?;
        let facts = gravest.unwrap_or(Facts::new(Tier::Read));
        Ok(Prepared { facts, summary, action: Box::new(Running { job: self, stage }) })
    }

    fn summary(&self, calls: &[Facts]) -> Summary {
        let values = self.shown_values();
        let sites = self.routine.sites();
        let label = if sites.len() == 1 { "Site" } else { "Sites" };
        let sites: Vec<String> = sites.iter().map(ToString::to_string).collect();
        let mut summary =
            Summary::new(["Run", "Ran"], self.label()).detail(label, sites.join(", "));
        if let Some(profile) = &self.routine.profile {
            summary = summary.detail("Profile", profile);
        }
        let consequences: BTreeSet<_> =
            calls.iter().filter_map(|facts| facts.consequence).collect();
        if !consequences.is_empty() {
            let verbs: Vec<_> = consequences.iter().map(|each| each.verb()).collect();
            summary = summary.detail("It may", verbs.join(", "));
        }
        let mut in_columns = Values::new();
        if let Some((plan, _)) = &self.batch {
            let source = match plan.begun() {
                0 => plan.batch.source.clone(),
                begun => format!("{}, without the {begun} begun before", plan.batch.source),
            };
            summary = summary.detail("Rows of", source);
            for (row, _) in plan.waiting().take(ROWS_ON_CARD) {
                let cells =
                    row.cells.iter().map(|(name, it)| format!("{name}: {}", shorten(it, 80)));
                let cells: Vec<String> = cells.collect();
                summary = summary.detail(format!("Line {}", row.line), cells.join(", "));
                in_columns.clone_from(&row.cells);
            }
        }
        for (index, step) in self.routine.steps.iter().enumerate() {
            let step = step.filled(|name| {
                value_of(&values, name).filter(|_| value_of(&in_columns, name).is_none())
            });
            summary = summary.detail(format!("Step {}", index + 1), step.sentence(index + 1));
        }
        summary
    }

    /// Also returns whether it went well.
    async fn run_once(
        &self,
        stage: &Stage,
        permit: &Permit,
    ) -> Result<(RunResult, bool), JournalError> {
        let mut replay = Replay::new(self, stage, permit, self.values.clone(), None);
        replay.run().await?;
        if let Some(log) = &self.occurrence {
            log.set(&replay.result).await?;
        }
        if replay.closes_tabs() {
            replay.clear_up(true).await?;
        }
        let run = RoutineRun {
            name: self.name.clone(),
            file: self.routine.to_text(),
            values: self.routine.without_secrets(&self.values),
            result: replay.result.clone(),
        };
        stage.gate.log().append(Record::RoutineEnded(Box::new(run))).await?;
        (self.observer)(Progress::Ended(result_view(&replay.result)));
        Ok((replay.result.clone(), replay.went_well()))
    }

    /// Its first line says how the run ended.
    fn report(&self, result: &RunResult) -> String {
        let RunResult { steps_done: done, steps: all, reason, .. } = result;
        let name = &self.name;
        let did = counted(*done, "step");
        let headline = match (result.state, done) {
            (RunState::Done, _) => format!("The routine “{name}” did its {did}."),
            _ if self.is_dry && !result.drifted => {
                format!("A dry run of “{name}” did {did}. {reason}")
            }
            (_, 0) => format!("The routine “{name}” stopped with no step done. {reason}"),
            _ => format!("The routine “{name}” stopped with {done} of {all} steps done. {reason}"),
        };
        let mut lines = vec![headline.replace('\n', " ")];
        let values = [self.shown_values(), result.outputs.clone()].concat();
        let listed = self.routine.steps.iter().filter(|_| result.state != RunState::Done);
        for (index, step) in listed.enumerate() {
            let state = match index.cmp(done) {
                std::cmp::Ordering::Less => "done",
                std::cmp::Ordering::Equal if result.state == RunState::Unknown => "unknown",
                _ => "not done",
            };
            let act = step.filled(|name| value_of(&values, name)).act.to_string();
            lines.push(format!("{}. [{state}] {}", index + 1, shorten(&act, 1000)));
        }
        lines.extend(result.outputs.iter().map(|(name, value)| format!("{name}: {value}")));
        lines.extend(result.downloads.iter().map(|path| format!("Downloaded {path}")));
        lines.join("\n")
    }
}

struct Running {
    job: Arc<Job>,
    stage: Stage,
}

#[async_trait]
impl Action for Running {
    fn ends_by_itself(&self) -> bool {
        true
    }

    async fn run(self: Box<Self>, permit: &Permit) -> Result<Output, ToolError> {
        let job = &self.job;
        let lost = |error: JournalError| ToolError::lost(error.to_string());
        let _deferral = self.stage.browser.defer();
        job.profile().map(|name| self.stage.browser.use_profile(name)).transpose()?;
        if let Some((plan, log)) = &job.batch {
            let ended = plan.run(job, log, &self.stage, permit).await.map_err(lost)?;
            job.went_well.store(ended.went_well, Ordering::Relaxed);
            return match ended.is_all_done {
                true => Ok(ended.report.into()),
                false => Err(ToolError::failed(ended.report)),
            };
        }
        let (result, went_well) = job.run_once(&self.stage, permit).await.map_err(lost)?;
        let report = job.report(&result);
        match result.state {
            _ if went_well => Ok(report.into()),
            RunState::Unknown => Err(ToolError::lost(report)),
            _ => Err(ToolError::failed(report)),
        }
    }
}
