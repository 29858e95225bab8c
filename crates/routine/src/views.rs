//! Routines and their results as the app and the command line show them.

use reins_journal::{Batch, BatchRow, RunResult, RunState};
use reins_protocol::{
    BatchResults, NamedValue, ParameterView, RoutineDraft, RoutineResult, RoutineState,
    RoutineSummary, RowCounts, RowResult, StepField, StepView,
};

use crate::{
    Result, Routine,
    file::Parameter,
    step::{Act, Step},
};

impl Routine {
    pub fn view(&self) -> RoutineDraft {
        RoutineDraft {
            file: self.to_text(),
            parameters: self.parameter_views(),
            steps: (1..).zip(&self.steps).map(step_view).collect(),
            profile: self.profile.clone(),
            problems: self.problems().into_iter().map(|problem| problem.text).collect(),
        }
    }

    pub fn summary(name: String, loaded: Result<&Self>) -> RoutineSummary {
        let blank = Self::default();
        let routine = loaded.clone().unwrap_or(&blank);
        RoutineSummary {
            name,
            steps: routine.steps.len(),
            sites: routine.sites().iter().map(|site| site.short()).collect(),
            profile: routine.profile.clone(),
            parameters: routine.parameter_views(),
            error: loaded.err(),
            rows: None,
        }
    }

    fn parameter_views(&self) -> Vec<ParameterView> {
        self.parameters
            .iter()
            .cloned()
            .map(|Parameter { name, default, secret }| ParameterView { name, default, secret })
            .collect()
    }
}

fn step_view((number, step): (usize, &Step)) -> StepView {
    let shown = step.filled(|_| None);
    let mut edited = step.clone();
    let fields = edited.open_for_editing().into_iter().map(|slot| StepField {
        key: slot.key,
        label: slot.label,
        value: slot.text.clone(),
    });
    let words = match &step.act {
        Act::Read(reading) => Some(StepField {
            key: "words".into(),
            label: "Words to take (needed if there is no colon)".into(),
            value: reading.words.map(|words| words.to_string()).unwrap_or_default(),
        }),
        _ => None,
    };
    StepView {
        sentence: shown.sentence(number),
        check: shown.expect.words(),
        judgement: Some(step.judgement.clone()).filter(|why| !why.is_empty()),
        optional: (!step.act.clone().targets_mut().is_empty()).then_some(step.optional),
        manual: matches!(step.act, Act::Manual { .. }),
        fields: fields.chain(words).collect(),
    }
}

pub fn result_view(result: &RunResult) -> RoutineResult {
    RoutineResult {
        state: match result.state {
            RunState::Waiting => RoutineState::Waiting,
            RunState::Running => RoutineState::Running,
            RunState::Done => RoutineState::Done,
            RunState::Stopped => RoutineState::Stopped,
            RunState::Partial => RoutineState::Partial,
            RunState::Unknown => RoutineState::Unknown,
        },
        steps: result.steps,
        steps_done: result.steps_done,
        reason: result.reason.clone(),
        drifted: result.drifted,
        outputs: NamedValue::all(&result.outputs),
        downloads: result.downloads.clone(),
    }
}

pub fn row_view(row: &BatchRow) -> RowResult {
    RowResult {
        line: row.line,
        values: NamedValue::all(&row.cells),
        result: result_view(&row.result),
    }
}

/// `batches` has the latest first.
pub fn results_view(batches: &[Batch]) -> Option<BatchResults> {
    let view = |Batch { source, given, rows }: &Batch| BatchResults {
        path: source.clone(),
        values: NamedValue::all(given),
        rows: rows.iter().map(row_view).collect(),
        earlier: Vec::new(),
    };
    let (latest, earlier) = batches.split_first()?;
    Some(BatchResults { earlier: earlier.iter().map(view).collect(), ..view(latest) })
}

pub fn counts_view(states: impl IntoIterator<Item = (RunState, u32)>, live: bool) -> RowCounts {
    let mut counts = RowCounts { live, ..RowCounts::default() };
    for (state, count) in states {
        counts.total += count;
        *match state {
            RunState::Waiting | RunState::Running => &mut counts.waiting,
            RunState::Done => &mut counts.done,
            RunState::Stopped => &mut counts.stopped,
            RunState::Partial => &mut counts.partial,
            RunState::Unknown => &mut counts.unknown,
        } += count;
    }
    counts
}

/// A row for each of every batch's, with a column for each parameter and each output.
pub fn results_table(latest: &BatchResults) -> Vec<Vec<String>> {
    let batches = [latest].into_iter().chain(&latest.earlier);
    let rows: Vec<(&BatchResults, &RowResult)> =
        batches.flat_map(|batch| batch.rows.iter().map(move |row| (batch, row))).collect();
    let has_several = !latest.earlier.is_empty();
    let named = |row: &RowResult| [row.values.clone(), row.result.outputs.clone()].concat();
    let mut names: Vec<String> = Vec::new();
    for NamedValue { name, .. } in rows.iter().flat_map(|(_, row)| named(row)) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let header = [
        vec!["Line".to_owned()],
        names.clone(),
        ["Run result", "Run reason", "Run downloads"].map(Into::into).into(),
        ["Run file", "Run values"].map(Into::into).into_iter().filter(|_| has_several).collect(),
    ]
    .concat();
    let cells = |(batch, row): &(&BatchResults, &RowResult)| {
        let own = named(row);
        let result = &row.result;
        let values = names.iter().map(|name| {
            own.iter()
                .find(|value| value.name == *name)
                .map(|value| value.value.clone())
                .unwrap_or_default()
        });
        let ending =
            [result.state.words().into(), result.reason.clone(), result.downloads.join(", ")];
        let given = batch.values.iter().map(|given| format!("{}={}", given.name, given.value));
        let file = [batch.path.clone(), given.collect::<Vec<_>>().join(", ")];
        let file = file.into_iter().filter(|_| has_several);
        [row.line.to_string()].into_iter().chain(values).chain(ending).chain(file).collect()
    };
    [header].into_iter().chain(rows.iter().map(cells)).collect()
}
