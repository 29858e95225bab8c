//! The values of one run.

use reins_host::redact::MASK;
use reins_tool::shorten;

use crate::{
    Result, Routine,
    file::gist,
    slots::{Use, encoded},
    step::{Each, Step},
};

const MAX_VALUE_CHARS: usize = 20_000;

/// By the names that the routine uses.
pub type Values = Vec<(String, String)>;

pub fn value_of(values: &Values, name: &str) -> Option<String> {
    values.iter().find(|(own, _)| own == name).map(|(_, value)| value.clone())
}

/// The items of a list parameter.
pub fn items_of(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', ';', '\n']).map(str::trim).filter(|item| !item.is_empty())
}

impl Routine {
    /// Takes names in whatever capitals and punctuation they were typed.
    pub fn match_names(&self, given: &[(String, String)]) -> Result<Values> {
        let mut values = Values::new();
        for (name, value) in given {
            let Some(parameter) =
                self.parameters.iter().find(|parameter| gist(&parameter.name) == gist(name))
            else {
                return Err(format!(
                    "It has no parameter “{}”. {}",
                    shorten(name, 60),
                    self.list_parameters()
                ));
            };
            if value_of(&values, &parameter.name).is_some() {
                return Err(format!("The parameter “{}” is given twice.", parameter.name));
            }
            values.push((parameter.name.clone(), value.clone()));
        }
        Ok(values)
    }

    pub fn list_parameters(&self) -> String {
        let names: Vec<&str> =
            self.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
        if names.is_empty() {
            "It takes none.".into()
        } else {
            format!("Its parameters are: {}.", names.join(", "))
        }
    }

    /// Returns what completes given values with the defaults, and refuses any that a step could not use.
    pub fn completer(&self) -> impl Fn(&Values) -> Result<Values> {
        let needs: Vec<_> = self.steps.iter().map(Step::needs).collect();
        move |given| {
            let complete = self.parameters.iter().map(|parameter| {
                let name = &parameter.name;
                let step_using = |uses: &[Use]| {
                    needs
                        .iter()
                        .position(|needs| {
                            needs.iter().any(|(own, usage)| own == name && uses.contains(usage))
                        })
                        .map(|index| index + 1)
                };
                let value = value_of(given, name).or(parameter.default.clone());
                let value = value.ok_or_else(|| {
                    format!("The parameter “{name}” has no default, and no value was given for it.")
                })?;
                if value.chars().count() > MAX_VALUE_CHARS {
                    return Err(format!(
                        "The value of “{name}” is over {MAX_VALUE_CHARS} characters."
                    ));
                }
                // In a path, dots alone would lead to another page.
                let is_list =
                    self.steps.iter().any(|step| step.each == Some(Each::Item(name.clone())));
                match step_using(&[Use::Identity, Use::Address])
                    .filter(|_| !is_list)
                    .filter(|_| value.trim().chars().all(|c| c == '.'))
                {
                    Some(step) => Err(format!(
                        "“{name}” is empty, and step {step} needs it to find its target."
                    )),
                    None => Ok((name.clone(), value)),
                }
            });
            complete.collect()
        }
    }

    pub fn is_secret(&self, name: &str) -> bool {
        self.parameter(name).is_some_and(|parameter| parameter.secret)
    }

    pub fn masked(&self, values: &Values) -> Values {
        values
            .iter()
            .map(|(name, value)| {
                (name.clone(), if self.is_secret(name) { MASK.into() } else { value.clone() })
            })
            .collect()
    }

    pub fn without_secrets(&self, values: &Values) -> Values {
        values.iter().filter(|(name, _)| !self.is_secret(name)).cloned().collect()
    }

    /// In each form that a call may hold them.
    pub fn secrets(&self, values: &Values) -> Vec<String> {
        values
            .iter()
            .filter(|(name, _)| self.is_secret(name))
            .flat_map(|(_, value)| [value.clone(), encoded(value)])
            .collect()
    }
}
