//! From a session's records to a routine, with no model.
//!
//! `recorded` lists what was done, as steps with literal texts. `targets` and `parameters` decide
//! which of those texts vary, `loops` what repeats, `outputs` what to read, and `evidence` what must
//! follow each step. Where the user showed the task, `demonstration` finds their values.

mod additions;
mod demonstration;
mod drafting;
mod evidence;
mod loops;
mod names;
mod outputs;
mod parameters;
mod recorded;
mod request;
mod targets;
mod writes;

use drafting::{Drafting, Taken};
use reins_journal::{Block, Record, RoutineRun};
use reins_routine::{
    Result, Routine,
    file::MAX_STEPS,
    step::{Act, Each, Step},
    values::Values,
};
use reins_tool::counted;

const NO_EVIDENCE: &str =
    "The page sent nothing and said nothing that shows whether this worked. Add a check.";

pub use outputs::can_read;

pub struct Draft {
    pub routine: Routine,
    /// The name of the routine that it repairs.
    pub repairs: Option<String>,
    /// What was left out, and what a run could not do or prove.
    pub notes: Vec<String>,
}

pub fn draft(records: &[Record]) -> Result<Draft> {
    let last_run = records.iter().enumerate().rev().find_map(|(index, record)| match record {
        Record::RoutineEnded(run) => Some((index, &**run)),
        _ => None,
    });
    let is_shown = records.iter().any(|record| matches!(record, Record::Recorded { .. }));
    let drifted = last_run.filter(|(_, run)| run.result.drifted && !is_shown);
    let (mut routine, values) =
        drifted.map(|(_, run)| part_done(run)).transpose()?.unwrap_or_default();
    let (mut taken, mut notes) = recorded::steps(
        &records[drifted.map_or(0, |(index, _)| index)..],
        routine.steps.is_empty(),
    );
    if taken.iter().all(|taken| matches!(taken.step.act, Act::Manual { .. })) {
        return Err(match drifted {
            Some(_) => "Nothing has been done on a page since the routine stopped, so there is no repair to propose.",
            None => "Nothing was done in a browser in this session, so it has no steps to save.",
        }.into());
    } else if taken.len() > MAX_STEPS {
        return Err(format!(
            "This session took {}, and a routine has at most {MAX_STEPS}.",
            counted(taken.len(), "step")
        ));
    }
    if is_shown {
        demonstration::tidy(&mut taken);
    }
    let said = records.iter().filter_map(|record| {
        if let Record::User { text, .. } = record { Some(text.as_str()) } else { None }
    });
    let said = said.chain(values.iter().map(|(_, value)| value.as_str()));
    let request = match is_shown {
        true => demonstration::request_of(&taken),
        false => said.collect::<Vec<_>>().join("\n"),
    };
    let pages = taken.iter().flat_map(Taken::all_seen).flat_map(|seen| &seen.report.seen.page);
    routine.profile = pages.filter_map(|page| page.profile.clone()).next_back().or(routine.profile);
    let answer = records.iter().rev().find_map(|record| {
        if let Record::Reply { blocks, .. } = record { Some(Block::text_of(blocks)) } else { None }
    });

    let request = request::Request::new(request);
    let mut drafting = Drafting { routine, taken, request, values, items: Vec::new(), is_shown };
    if !is_shown {
        drafting.keep_what_fields_hold();
    }
    drafting.fold_rows();
    drafting.find_parameters();
    drafting.fold_items();
    drafting.find_outputs(&answer.filter(|_| !is_shown).unwrap_or_default());
    drafting.mark_optional();
    drafting.add_evidence();
    drafting.spread_values();
    drafting.point_at_rows();
    let mut routine = drafting.finish();
    notes.extend(warnings(&mut routine));
    Ok(Draft { routine, repairs: drifted.map(|(_, run)| run.name.clone()), notes })
}

/// Marks a last change that has no evidence, and names each step that a run cannot get past.
fn warnings(routine: &mut Routine) -> Vec<String> {
    let submit = routine.unproven_submit();
    let mut warnings = Vec::new();
    let yields = |(index, step): (usize, &Step)| {
        matches!(step.act, Act::Read(_) | Act::Extract { .. })
            || step.expect.download
            || routine.may_write(index)
    };
    if !routine.steps.iter().enumerate().any(yields) {
        warnings.push("It changes nothing and keeps no value. Add a step that reads one.".into());
    }
    for (index, step) in routine.steps.iter_mut().enumerate() {
        if matches!(step.act, Act::Manual { .. }) || step.judgement == targets::CANNOT_BE_TOLD {
            warnings.push(format!("It cannot run as it is: a run stops at step {}.", index + 1));
        } else if Some(index) == submit {
            warnings
                .push(format!("Step {} has no evidence that it worked. Add a check.", index + 1));
            step.judgement = NO_EVIDENCE.into();
        }
    }
    warnings
}

/// The steps that still worked, and the values that they had.
fn part_done(RoutineRun { file, values, result, .. }: &RoutineRun) -> Result<(Routine, Values)> {
    let mut routine = Routine::parse(file)?;
    routine.steps.truncate(result.steps_done);
    if let Some(last) = routine
        .steps
        .last_mut()
        .filter(|_| result.reason.starts_with(&format!("Step {} ", result.steps_done)))
    {
        last.expect = Default::default();
        last.judgement =
            "What used to follow this step no longer did, so that check is gone.".into();
    }
    Ok((routine, [values.clone(), result.outputs.clone()].concat()))
}

impl Drafting {
    /// The last step of a kind that can change a site.
    fn last_change(&self) -> Option<usize> {
        self.taken.iter().rposition(|taken| taken.step.act.may_change_site())
    }

    fn finish(mut self) -> Routine {
        let is_open = |taken: &Taken| {
            matches!(taken.step.act, Act::Open { new_tab: false, .. })
                && !taken.step.expect.download
        };
        let mut loop_end = 0;
        let only_looked = |taken: &Taken| {
            taken.step.expect.writes.as_ref().map_or(!taken.is_observed, Vec::is_empty)
                && taken.step.needs().is_empty()
        };
        let mut taken = self.taken.into_iter().enumerate().peekable();
        while let Some((index, this)) = taken.next() {
            if let Some(Each::Row { steps, .. }) = this.step.each {
                loop_end = index + steps;
            }
            let is_detour = is_open(&this) && only_looked(&this) && index >= loop_end;
            if !(is_detour && taken.peek().is_some_and(|(_, next)| is_open(next))) {
                self.routine.steps.push(this.step);
            }
        }
        self.routine.tidy();
        self.routine
    }
}
