//! A routine with its values: what one card approves. It holds its own copy of the steps and the
//! rows, so nothing that changes on disk afterwards can change what runs.

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use async_trait::async_trait;
use reins_gate::Gate;
use reins_journal::{BatchLog, OccurrenceLog};
use reins_policy::Mandate;
use reins_protocol::{EarlierRows, RoutineResult, RowCounts, RowResult, RowsPreview};
use reins_routine::{
    Result, Routine,
    values::{Values, value_of},
};
use reins_tool::{ToolError, counted};
use tokio_util::sync::CancellationToken;

use crate::{Archive, Rows, plan::RowPlan};

/// The session that a job runs in.
#[derive(Clone)]
pub struct Stage {
    pub gate: Arc<Gate>,
    pub users_chrome: bool,
    pub browser: Arc<dyn SessionBrowser>,
}

/// What a job needs of the browser besides its tools.
#[async_trait]
pub trait SessionBrowser: Send + Sync {
    /// Holds off the cap on its life, which must not fall in the middle of a row, while the value lives.
    fn defer(&self) -> Arc<()>;
    async fn end_if_old(&self);
    fn use_profile(&self, name: &str) -> Result<(), ToolError>;
    /// Hands the tab to the user, if one is there, and waits for it.
    async fn ask_to_sign_in(&self) -> SignIn;
}

#[derive(PartialEq)]
pub enum SignIn {
    /// The user has handed the tab back, or the browser now has a window to hand over.
    TryAgain,
    NobodyThere,
    /// The user sent a message, or the tab could not be handed over.
    NotDone,
}

/// What becomes of a run's tabs when it ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Tabs {
    Stay,
    /// So that a person can look, or a model finish the task.
    StayAfterTrouble,
    Close,
}

pub enum Progress {
    /// `number` counts from 1.
    Row { row: RowResult, is_skipped: bool, number: usize, of: usize },
    /// The last of a batch.
    Rows(RowCounts),
    /// The end of a single run.
    Ended(RoutineResult),
}

pub struct Job {
    pub name: String,
    pub(crate) routine: Routine,
    /// For a batch, only those that are the same for every row.
    pub(crate) values: Values,
    pub(crate) batch: Option<(RowPlan, BatchLog)>,
    /// A pause before each step, for a run that is there to be watched.
    pub pace: Duration,
    /// It goes no further than the first step that may change something.
    pub is_dry: bool,
    pub tabs: Tabs,
    /// Set by a batch whose own rows were done, though some of an earlier run's are not.
    pub went_well: AtomicBool,
    pub observer: Box<dyn Fn(Progress) + Send + Sync>,
    /// Present for a run that has a schedule's approval in place of a card.
    pub occurrence: Option<OccurrenceLog>,
    /// Ends a batch after the row that is being run.
    pub wind_down: CancellationToken,
}

impl Job {
    pub fn once(name: &str, routine: Routine, given: &[(String, String)]) -> Result<Self> {
        let values = routine.match_names(given).and_then(|given| routine.completer()(&given));
        let values = routine.obstacle().map_or(values, Err);
        let values =
            values.map_err(|cause| format!("The routine “{name}” was not run. {cause}"))?;
        Ok(Self::new(name, routine, values, None))
    }

    pub async fn for_rows(
        name: &str,
        routine: Routine,
        given: &[(String, String)],
        rows: Rows,
        archive: Archive<'_>,
    ) -> Result<Self> {
        routine.obstacle().map_or(Ok(()), Err)?;
        let given = routine.match_names(given)?;
        let log = archive.journal.take_batch(name).await.map_err(|error| error.to_string())?;
        let mut plan = RowPlan::read(name, &routine, &given, &rows, archive).await?;
        plan.check_lines(&rows.redo)?;
        let is_resumed = rows.earlier == Some(EarlierRows::Skip) || !rows.redo.is_empty();
        if is_resumed && (!rows.may_be_new || plan.has_been_run()) {
            plan.check_resumable()?;
        }
        if rows.may_be_new {
            plan.check_given_are_unchanged()?;
        }
        plan.choose(rows.earlier, &rows.redo)?;
        Ok(Self::new(name, routine, given, Some((plan, log))))
    }

    pub async fn preview_rows(
        name: &str,
        routine: &Routine,
        given: &[(String, String)],
        rows: Rows,
        archive: Archive<'_>,
    ) -> Result<RowsPreview> {
        Ok(RowPlan::read(name, routine, &routine.match_names(given)?, &rows, archive)
            .await?
            .preview())
    }

    fn new(
        name: &str,
        routine: Routine,
        values: Values,
        batch: Option<(RowPlan, BatchLog)>,
    ) -> Self {
        Self {
            name: name.into(),
            routine,
            values,
            batch,
            pace: Duration::ZERO,
            is_dry: false,
            tabs: Tabs::Stay,
            went_well: AtomicBool::default(),
            observer: Box::new(drop),
            occurrence: None,
            wind_down: CancellationToken::new(),
        }
    }

    /// What a schedule's card showed. No row's value has a part in it.
    pub(crate) fn standing_mandate(&self) -> Option<Mandate> {
        self.occurrence.as_ref()?;
        let sites = self.routine.sites();
        let steps = self.routine.steps.iter();
        let filled = steps.map(|step| step.filled(|name| value_of(&self.values, name)));
        let consequences = filled.flat_map(|step| step.approved_consequences()).collect();
        Some(Mandate { sites, consequences, is_standing: true })
    }

    /// How many rows it has to run.
    pub fn rows_left(&self) -> usize {
        self.batch.as_ref().map_or(0, |(plan, _)| plan.waiting().count())
    }

    /// The lines that are skipped as begun before, and might be new.
    pub fn doubtful_lines(&self) -> &[u32] {
        self.batch.as_ref().map_or(&[], |(plan, _)| &plan.doubtful)
    }

    pub fn profile(&self) -> Option<&str> {
        self.routine.profile.as_deref()
    }

    /// In place of the one that the routine remembers.
    pub fn use_profile(&mut self, name: String) {
        self.routine.profile = Some(name);
    }

    pub fn notes(&self) -> &[String] {
        self.batch.as_ref().map_or(&[], |(plan, _)| &plan.notes)
    }

    /// "the routine “Pay” for 3 rows".
    pub fn label(&self) -> String {
        let rows = self
            .batch
            .as_ref()
            .map(|(plan, _)| format!(" for {}", counted(plan.waiting().count(), "row")));
        let dry = if self.is_dry { ", up to its first change" } else { "" };
        format!("the routine “{}”{}{dry}", self.name, rows.unwrap_or_default())
    }

    pub(crate) fn shown_values(&self) -> Values {
        self.routine.masked(&self.values)
    }
}
