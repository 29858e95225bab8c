//! The user's changes to a draft.

use reins_protocol::{NewStep, RoutineDraft, RoutineEdit};

use crate::{
    Result, Routine,
    file::Parameter,
    slots::{Slot, Use, encoded},
    step::{Act, Each, Reading, RowRule, Step, Target},
    template,
};

pub fn edit(file: &str, edit: RoutineEdit) -> Result<RoutineDraft> {
    let mut routine = Routine::parse_draft(file)?;
    // A step that moves or goes must not take its neighbours to another site.
    for (site, step) in routine.step_sites().into_iter().zip(&mut routine.steps) {
        step.site = site.map_or(step.site.clone(), |site| site.to_string());
    }
    if let RoutineEdit::SetField { step, key, value } = &edit
        && key == "address"
        && let Ok((_, site)) = reins_tool::parse_url(value)
    {
        follow_to_site(routine.steps.iter_mut().skip(*step), &site.to_string());
    }
    routine.apply(edit)?;
    routine.tidy();
    Ok(routine.view())
}

/// The steps on an opened page go with it when its address is changed.
fn follow_to_site<'a>(mut steps: impl Iterator<Item = &'a mut Step>, site: &str) {
    let Some(opening) = steps.next() else { return };
    let on_its_page =
        |step: &&mut Step| step.site == opening.site && !matches!(step.act, Act::Open { .. });
    steps.take_while(on_its_page).for_each(|step| step.site = site.into());
}

impl Step {
    /// Gives each target that has no row a blank rule, so that the user can fill it in.
    pub fn open_for_editing(&mut self) -> Vec<Slot<'_>> {
        for target in self.act.targets_mut().into_iter().filter(|target| target.row.is_empty()) {
            target.row.push(RowRule { has: Some(String::new()), ..RowRule::default() });
        }
        self.slots()
    }
}

impl Routine {
    fn apply(&mut self, edit: RoutineEdit) -> Result<()> {
        match edit {
            RoutineEdit::SetField { step, key, value } => self.set_field(step, &key, value)?,
            RoutineEdit::RemoveStep { step } => {
                self.step_mut(step)?;
                self.resize_loop_round(step, -1);
                self.steps.remove(step);
            }
            RoutineEdit::SetOptional { step, optional } => self.step_mut(step)?.optional = optional,
            RoutineEdit::MoveStep { step, to } => {
                self.step_mut(step.max(to))?;
                let moved = self.steps.remove(step);
                self.steps.insert(to, moved);
            }
            RoutineEdit::AddStep { step, kind } => {
                let target = |role: &str| Target { role: role.into(), ..Target::default() };
                let act = match kind {
                    NewStep::Open => Act::Open { address: String::new(), new_tab: false },
                    NewStep::Click => Act::Click {
                        on: target("button"),
                        how: Default::default(),
                        modifiers: Vec::new(),
                        hold_ms: 0,
                    },
                    NewStep::Type => Act::Type {
                        into: target("textbox"),
                        text: String::new(),
                        place: Default::default(),
                        enter: false,
                    },
                    NewStep::Read => {
                        Act::Read(Reading { name: self.free_name("value"), ..Reading::default() })
                    }
                    NewStep::Wait => Act::Wait { text: String::new() },
                };
                self.resize_loop_round(step, 1);
                self.steps.insert(step.saturating_add(1).min(self.steps.len()), act.into());
            }
            RoutineEdit::AcceptStep { step } => self.step_mut(step)?.judgement.clear(),
            RoutineEdit::RenameParameter { name, to } => {
                let to = self.new_name(&to, &name)?;
                self.parameter_mut(&name)?.name = to.clone();
                self.replace_name(&name, |_| template::placeholder(&to));
                let lists = self
                    .steps
                    .iter_mut()
                    .filter(|step| step.each == Some(Each::Item(name.clone())));
                lists.for_each(|step| step.each = Some(Each::Item(to.clone())));
            }
            RoutineEdit::SetDefault { name, value } => {
                let parameter = self.parameter_mut(&name)?;
                parameter.default = value.filter(|_| !parameter.secret);
            }
            RoutineEdit::SetSecret { name, secret } => {
                let parameter = self.parameter_mut(&name)?;
                parameter.secret = secret;
                parameter.default.take_if(|_| secret);
            }
            RoutineEdit::FixParameter { name } => {
                if self.steps.iter().any(|step| step.each == Some(Each::Item(name.clone()))) {
                    return Err(
                        "A list stays a parameter. A run that gives none takes its default.".into(),
                    );
                }
                let value = self
                    .parameter_mut(&name)?
                    .default
                    .clone()
                    .ok_or("It has no default to write into the steps.")?;
                self.replace_name(&name, |usage| {
                    if usage == Use::Address { encoded(&value) } else { template::literal(&value) }
                });
            }
        }
        Ok(())
    }

    fn resize_loop_round(&mut self, index: usize, by: isize) {
        for (start, step) in self.steps.iter_mut().enumerate() {
            if let Some(Each::Row { steps, .. }) = &mut step.each
                && (start..start + *steps).contains(&index)
            {
                *steps = steps.saturating_add_signed(by);
            }
        }
    }

    fn set_field(&mut self, step: usize, key: &str, mut value: String) -> Result<()> {
        if let Act::Read(reading) = &mut self.step_mut(step)?.act
            && key == "words"
        {
            reading.words = match (value.trim(), value.trim().parse::<usize>()) {
                ("", _) => None,
                (_, Ok(words)) if words > 0 => Some(words),
                _ => return Err("Give a whole number from 1, or nothing for all the words.".into()),
            };
            return Ok(());
        }
        if let Act::Read(Reading { name, .. }) = self.step_mut(step)?.act.clone()
            && key == "as"
        {
            value = self.new_name(&value, &name)?;
            self.replace_name(&name, |_| template::placeholder(&value));
        }
        let slot = self.step_mut(step)?.open_for_editing().into_iter().find(|slot| slot.key == key);
        *slot.ok_or("That step has no such field.")?.text = value;
        for (name, _) in self.steps[step].needs() {
            if self.parameter(&name).is_none() && !self.reads(&name) {
                self.parameters.push(Parameter { name, ..Parameter::default() });
            }
        }
        Ok(())
    }

    /// Leaves out blank rules, unused parameters, and sites that go without saying.
    pub fn tidy(&mut self) {
        let sites = self.step_sites();
        for (index, step) in self.steps.iter_mut().enumerate() {
            for target in step.act.targets_mut() {
                target.row.retain(|rule| {
                    rule.is.iter().chain(&rule.has).any(|text| !text.trim().is_empty())
                });
            }
            if matches!(step.act, Act::Open { .. })
                || index > 0 && sites[index].is_some() && sites[index] == sites[index - 1]
            {
                step.site.clear();
            }
        }
        self.drop_unused_parameters();
    }

    fn is_taken(&self, name: &str) -> bool {
        self.reads(name)
            || self
                .parameters
                .iter()
                .any(|other| crate::file::gist(&other.name) == crate::file::gist(name))
    }

    pub fn free_name(&self, stem: &str) -> String {
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        [stem.to_owned()]
            .into_iter()
            .chain(numbered)
            .find(|name| !self.is_taken(name))
            .unwrap_or_default()
    }

    fn new_name(&self, typed: &str, old: &str) -> Result<String> {
        let name =
            typed.split([' ', '-']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
        if !template::is_name(&name) {
            Err("A name has 1 to 40 letters, digits and underscores.".into())
        } else if crate::file::gist(&name) != crate::file::gist(old) && self.is_taken(&name) {
            Err(format!("The name “{name}” is taken."))
        } else {
            Ok(name)
        }
    }

    fn replace_name(&mut self, name: &str, with: impl Fn(Use) -> String) {
        for slot in self.steps.iter_mut().flat_map(Step::templates) {
            *slot.text = template::replace_name(slot.text, name, &with(slot.usage));
        }
    }

    fn step_mut(&mut self, index: usize) -> Result<&mut Step> {
        self.steps.get_mut(index).ok_or_else(|| "There is no such step.".into())
    }

    fn parameter_mut(&mut self, name: &str) -> Result<&mut Parameter> {
        let found = self.parameters.iter_mut().find(|parameter| parameter.name == name);
        found.ok_or_else(|| format!("There is no parameter “{name}”."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::file::tests::SAMPLE;

    fn set(step: usize, key: &str, value: &str) -> RoutineDraft {
        edit(SAMPLE, RoutineEdit::SetField { step, key: key.into(), value: value.into() }).unwrap()
    }

    #[test]
    fn names_follow_an_edit_through_every_step() {
        let renamed = edit(
            SAMPLE,
            RoutineEdit::RenameParameter { name: "customer".into(), to: "the client".into() },
        )
        .unwrap();
        assert_eq!(renamed.file, SAMPLE.replace("customer", "the_client"));
        assert_eq!(set(3, "as", "sum").file, SAMPLE.replace("total", "sum"));
        let fixed = edit(SAMPLE, RoutineEdit::FixParameter { name: "customer".into() }).unwrap();
        assert_eq!(fixed.steps[13].sentence, "Accept the dialog that says “Pay Bob”");
        assert!(!fixed.file.contains("customer"));
        assert_eq!(set(1, "text", "{{query}}").parameters.last().unwrap().name, "query");
    }

    #[test]
    fn steps_stay_on_their_site_and_problems_are_listed() {
        let sites = |draft: RoutineDraft| {
            Routine::parse(&draft.file)
                .unwrap()
                .step_sites()
                .into_iter()
                .map(|site| site.unwrap().short())
                .collect::<Vec<_>>()
        };
        assert_eq!(
            sites(edit(SAMPLE, RoutineEdit::RemoveStep { step: 5 }).unwrap())[4..6],
            ["billing.example", "bank.example"]
        );
        assert_eq!(
            sites(set(0, "address", "https://test.example/"))[4..6],
            ["test.example", "bank.example"]
        );
        let unread = edit(SAMPLE, RoutineEdit::RemoveStep { step: 3 }).unwrap();
        assert_eq!(
            unread.problems,
            ["Step 5: “total” is neither a parameter nor read in an earlier step."]
        );
        assert!(edit(SAMPLE, RoutineEdit::MoveStep { step: 1, to: 99 }).is_err());
    }
}
