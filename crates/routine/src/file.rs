//! A routine's file: reading it, writing it, and what makes it fit to run.

use jsonc_parser::{ParseOptions, ast, common::Ranged};
use reins_host::redact;
use reins_policy::{Consequence, Site};
use reins_tool::{parse_url, shorten};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::json;

use crate::{
    Result,
    slots::Use,
    step::{Act, Each, Step, TextPlace},
    template,
    writes::is_default,
};

const FORMAT: &str = "reins-routine";
const VERSION: u64 = 2;
pub const MAX_BYTES: usize = 1 << 20;
pub const MAX_STEPS: usize = 200;
const MAX_PARAMETERS: usize = 100;
const USUAL_WAIT_SECONDS: u64 = 10;

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Routine {
    format: String,
    version: u64,
    /// How long a step waits for its target, and for what must follow.
    #[serde(default = "usual_wait")]
    pub wait_seconds: u64,
    /// The browser profile that it runs in.
    #[serde(default)]
    pub profile: Option<String>,
    #[serde(default)]
    pub parameters: Vec<Parameter>,
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub default: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub secret: bool,
}

/// What every version of the format has.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Heading {
    format: String,
    version: u64,
}

pub struct Problem {
    /// A key at the top of the file, and for a list, the place in it.
    at: (&'static str, usize),
    pub text: String,
}

fn usual_wait() -> u64 {
    USUAL_WAIT_SECONDS
}

fn options() -> ParseOptions {
    ParseOptions { allow_missing_commas: false, ..ParseOptions::default() }
}

fn deserialize<T: DeserializeOwned>(text: &str) -> Result<T> {
    jsonc_parser::parse_to_serde_value(text, &options()).map_err(|error| {
        // The parser lets a text run on over lines, and so fails far below the slip.
        match text.lines().take(error.line_display()).position(leaves_quote_open) {
            Some(index) => format!("It is damaged at line {}: a quote is not closed.", index + 1),
            None => format!(
                "It is damaged at line {}: {}.",
                error.line_display(),
                shorten(&error.kind().to_string(), 300)
            ),
        }
    })
}

fn leaves_quote_open(line: &str) -> bool {
    let mut chars = line.chars();
    let mut is_open = false;
    while let Some(c) = chars.next() {
        match c {
            '"' => is_open = !is_open,
            '\\' => _ = chars.next(),
            '/' if !is_open => break,
            _ => {}
        }
    }
    is_open
}

fn line_of(text: &str, (key, index): (&str, usize)) -> usize {
    let start = || {
        let root = jsonc_parser::parse_to_ast(text, &Default::default(), &options()).ok()?.value?;
        let value = &root.as_object()?.get(key)?.value;
        let item =
            if let ast::Value::Array(list) = value { list.elements.get(index) } else { None };
        Some(item.unwrap_or(value).start())
    };
    text[..start().unwrap_or(0)].matches('\n').count() + 1
}

impl Default for Routine {
    fn default() -> Self {
        Self {
            format: FORMAT.into(),
            version: VERSION,
            wait_seconds: USUAL_WAIT_SECONDS,
            profile: None,
            parameters: Vec::new(),
            steps: Vec::new(),
        }
    }
}

impl Routine {
    /// One that is fit to run.
    pub fn parse(text: &str) -> Result<Self> {
        let routine = Self::parse_draft(text)?;
        match routine.problems().first() {
            Some(problem) => {
                Err(format!("At line {}: {}", line_of(text, problem.at), problem.text))
            }
            None => Ok(routine),
        }
    }

    /// One that may still have problems.
    pub fn parse_draft(text: &str) -> Result<Self> {
        if text.len() > MAX_BYTES {
            return Err("It is larger than 1 MB.".into());
        }
        match deserialize::<Option<Heading>>(text)?.unwrap_or_default() {
            Heading { format, .. } if format != FORMAT => Err(format!(
                "It is not a routine: line 1 should begin an object with \"format\": \"{FORMAT}\"."
            )),
            Heading { version: 1..=VERSION, .. } => deserialize(text),
            Heading { version, .. } => Err(format!(
                "Line {} gives version {version}, and this Reins reads up to version {VERSION}.{}",
                line_of(text, ("version", 0)),
                if version > VERSION { " It is from a newer Reins. Update to use it." } else { "" }
            )),
        }
    }

    /// A line for each parameter and each step.
    pub fn to_text(&self) -> String {
        fn list<T: Serialize>(items: &[T]) -> String {
            let lines: Vec<String> =
                items.iter().map(|item| format!("\n    {}", json!(item))).collect();
            format!("[{}{}]", lines.join(","), if items.is_empty() { "" } else { "\n  " })
        }
        format!(
            "{{\n  \"format\": \"{FORMAT}\",\n  \"version\": {},\n  \"waitSeconds\": {},{}\n  \"parameters\": {},\n  \"steps\": {}\n}}\n",
            self.version,
            self.wait_seconds,
            self.profile
                .as_ref()
                .map(|name| format!("\n  \"profile\": {},", json!(name)))
                .unwrap_or_default(),
            list(&self.parameters),
            list(&self.steps)
        )
    }

    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.parameters.iter().find(|parameter| parameter.name == name)
    }

    /// Its targets name no frames, and its steps hold nothing of what they did when recorded.
    pub fn is_first_version(&self) -> bool {
        self.version == 1
    }

    /// Whether that step can change the site, as far as can be told before it is taken.
    pub fn may_write(&self, index: usize) -> bool {
        let step @ Step { act, expect, .. } = &self.steps[index];
        if step.consequence().is_some() || !expect.says.is_empty() {
            return true;
        }
        match (&expect.writes, act) {
            (Some(writes), _) => !writes.is_empty(),
            (None, Act::Type { place: TextPlace::Replace, enter: false, .. }) => {
                !self.is_first_version()
            }
            // Where a routine only opens addresses, opening one is how it changes things.
            (None, Act::Open { address, .. }) => {
                !expect.text.is_empty()
                    || names_a_deed(address)
                    || !self.steps.iter().any(|step| step.act.may_change_site())
            }
            (None, act) => act.may_change_site(),
        }
    }

    /// Its last change, if nothing in the file would show whether that worked.
    pub fn unproven_submit(&self) -> Option<usize> {
        let submit = (0..self.steps.len()).rfind(|index| self.may_write(*index))?;
        let Step { act, expect, .. } = &self.steps[submit];
        (act.may_change_site() && expect.proves_nothing()).then_some(submit)
    }

    /// Why it opens and yet cannot be run.
    pub fn obstacle(&self) -> Option<String> {
        let is_vague = |step: &Step| step.act.clone().targets_mut().iter().any(|it| it.is_vague());
        self.steps.iter().position(is_vague).map(|index| {
            format!(
                "Step {} has only a role to go by, which could be another control's. Give it a name, a row or a section.",
                index + 1
            )
        })
    }

    pub fn reads(&self, name: &str) -> bool {
        self.steps
            .iter()
            .any(|step| matches!(&step.act, Act::Read(reading) if reading.name == name))
    }

    /// Of each step. None is missing in a routine that has no problems.
    pub fn step_sites(&self) -> Vec<Option<Site>> {
        let next = |last: &mut Option<Site>, step: &Step| {
            match &step.act {
                Act::Open { address, .. } => *last = site_of(address).ok(),
                _ if step.site.is_empty() => {}
                _ => *last = step.site.parse().ok(),
            }
            Some(last.clone())
        };
        self.steps.iter().scan(None, next).collect()
    }

    pub fn sites(&self) -> Vec<Site> {
        let mut sites = Vec::new();
        for site in self.step_sites().into_iter().flatten() {
            if !sites.contains(&site) {
                sites.push(site);
            }
        }
        sites
    }

    pub fn drop_unused_parameters(&mut self) {
        let needed: Vec<_> = self.steps.iter().flat_map(Step::needs).collect();
        self.parameters.retain(|parameter| needed.iter().any(|(name, _)| *name == parameter.name));
    }

    pub fn problems(&self) -> Vec<Problem> {
        let of_whole = |key, text: String| vec![Problem { at: (key, usize::MAX), text }];
        if self.steps.len() > MAX_STEPS {
            return of_whole("steps", format!("A routine has at most {MAX_STEPS} steps."));
        } else if self.parameters.len() > MAX_PARAMETERS {
            return of_whole(
                "parameters",
                format!("A routine has at most {MAX_PARAMETERS} parameters."),
            );
        } else if !(1..=120).contains(&self.wait_seconds) {
            return of_whole("waitSeconds", "waitSeconds must be from 1 to 120.".into());
        } else if !matches!(self.steps.first(), Some(Step { act: Act::Open { .. }, .. })) {
            return of_whole("steps", "The first step must open a page.".into());
        }
        let mut problems = Vec::new();
        let mut known = Vec::new();
        for (index, parameter) in self.parameters.iter().enumerate() {
            if let Err(cause) = check_parameter(parameter, &known) {
                problems.push(Problem {
                    at: ("parameters", index),
                    text: format!("The parameter “{}” {cause}.", shorten(&parameter.name, 50)),
                });
            }
            known.push(&parameter.name);
        }
        for (index, step) in self.steps.iter().enumerate() {
            if let Err(cause) = check_step(step, &known).and_then(|()| self.check_each(index)) {
                problems.push(Problem {
                    at: ("steps", index),
                    text: format!("Step {}: {cause}", index + 1),
                });
            }
            if let Act::Read(reading) = &step.act {
                known.push(&reading.name);
            }
        }
        problems
    }

    fn check_each(&self, index: usize) -> Result<()> {
        let mut step = self.steps[index].clone();
        let has_target = !step.act.targets_mut().is_empty();
        let is_loop = |step: &Step| matches!(step.each, Some(Each::Row { .. }));
        Err(match &step.each {
            _ if !step.may.is_empty() && Consequence::of_verb(&step.may).is_none() => {
                "\"may\" is pay, delete, send or publish."
            }
            _ if step.optional && !has_target => "Only a step with a target can be optional.",
            Some(Each::Item(name)) if self.parameter(name).is_none() => {
                "The list that it goes through is not a parameter."
            }
            Some(Each::Row { .. }) if !has_target => {
                "A loop over rows begins with a step that has a target."
            }
            Some(Each::Row { steps, .. }) => match self.steps[index..].get(1..*steps) {
                None => "Its loop must hold from one step up to all that are left.",
                Some(rest) if rest.iter().any(is_loop) => "A loop over rows cannot hold another.",
                Some(_) => return Ok(()),
            },
            _ => return Ok(()),
        }
        .into())
    }
}

/// Whether the address says that opening it pays, sends or deletes.
pub fn names_a_deed(address: &str) -> bool {
    let rest = address.splitn(4, '/').nth(3).unwrap_or_default();
    let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
    let actions = query.split('&').filter_map(|pair| pair.strip_prefix("action="));
    // A page such as /checkout or /post only shows a form, unless it is told what to act on.
    let mut words = actions.chain(path.split('/').filter(|_| rest.contains("{{")));
    words.any(|word| Consequence::named_by(word).is_some_and(|kind| kind != Consequence::Publishes))
}

/// Names are the same to a CSV file's header if they differ only in capitals and punctuation.
pub fn gist(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub fn looks_secret(text: &str) -> bool {
    redact::tokens(text) != text
}

/// No value may change it, since a run is approved for its sites.
fn site_of(address: &str) -> Result<Site> {
    let with = |value: &str| {
        parse_url(&template::fill(address, |_| Some(value.into())))
            .map(|(_, site)| site)
            .map_err(|error| error.message)
    };
    let site = with("a")?;
    if site == with("b")? {
        Ok(site)
    } else {
        Err("The site in an address cannot be a parameter.".into())
    }
}

fn check_parameter(
    Parameter { name, default, secret }: &Parameter,
    earlier: &[&String],
) -> Result<(), &'static str> {
    Err(match default {
        _ if !template::is_name(name) || gist(name).is_empty() => {
            "needs a name of 1 to 40 letters, digits and underscores"
        }
        _ if earlier.iter().any(|other| gist(other) == gist(name)) => "has the name of another",
        Some(_) if *secret => "is secret, so it cannot have a default",
        Some(default) if looks_secret(default) => {
            "has a key or token as its default. Make it secret"
        }
        _ => return Ok(()),
    })
}

fn check_step(step: &Step, known: &[&String]) -> Result<()> {
    if let Some((name, _)) = step.needs().iter().find(|(name, _)| !known.contains(&name)) {
        return Err(format!("“{name}” is neither a parameter nor read in an earlier step."));
    }
    if !step.site.is_empty() {
        step.site.parse::<Site>().map_err(|error| format!("{error}."))?;
    }
    let mut step = step.clone();
    for slot in step.slots() {
        let may_be_blank =
            matches!(slot.usage, Use::Input | Use::Check) || slot.key.ends_with(".name");
        if slot.text.trim().is_empty() && !may_be_blank {
            return Err(format!("“{}” is empty.", slot.label));
        } else if looks_secret(slot.text)
            && (slot.usage != Use::Address || template::names(slot.text).is_empty())
        {
            return Err("It holds a key or token. Put a secret parameter in its place.".into());
        }
    }
    let only_points = matches!(step.act, Act::Hover { .. });
    let is_role = |role: &str| {
        role.chars().all(|c| c.is_ascii_lowercase() || c == '-')
            && (only_points || role != crate::step::ANY_ROLE)
    };
    if let Some(target) = step.act.targets_mut().into_iter().find(|target| !is_role(&target.role)) {
        return Err(format!(
            "“{}” is not a role. Write it in small letters, such as button or textbox.",
            shorten(&target.role, 40)
        ));
    }
    let mut rules = step.act.targets_mut().into_iter().flat_map(|target| &target.row);
    if rules.any(|rule| rule.is.is_some() == rule.has.is_some() || rule.position == Some(0)) {
        return Err(
            "Each rule for a row needs either \"is\" or \"has\", and positions count from 1."
                .into(),
        );
    }
    match &step.act {
        Act::Open { address, .. } => site_of(address).map(drop),
        Act::Read(reading)
            if !template::is_name(&reading.name) || known.contains(&&reading.name) =>
        {
            Err("What it reads needs a name of its own, of letters, digits and underscores.".into())
        }
        Act::Upload { files, .. } if files.is_empty() => Err("It names no file.".into()),
        _ => Ok(()),
    }
}

#[cfg(test)]
pub mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    pub const SAMPLE: &str = include_str!("../../../tests/fixtures/stored/routine-v1.json");

    #[test]
    fn a_file_of_each_version_is_written_as_it_was_read() {
        for text in [SAMPLE, include_str!("../../../tests/fixtures/stored/routine-v2.json")] {
            assert_eq!(Routine::parse(text).unwrap().to_text(), text);
        }
    }

    #[test]
    fn a_bad_file_is_refused_with_its_line() {
        for (old, new, said) in [
            ("\"version\": 1", "\"version\": 3, \"more\": []", "Line 3 gives version 3"),
            ("reins-routine", "other", "not a routine"),
            ("\"enter\":true", "\"entre\":true", "line 13: unknown field `entre`"),
            (
                "\"is\":\"{{customer}}\"",
                "\"is\":\"{{client}}\"",
                "line 14: Step 3: “client” is neither",
            ),
            (
                "\"is\":\"{{customer}}\"",
                "\"is\":\" \"",
                "line 14: Step 3: “In the row where Customer is” is empty",
            ),
            (
                "https://billing.example/invoices",
                "https://{{customer}}.example/",
                "line 12: Step 1: The site in an address",
            ),
            ("https://billing.example/invoices", "file:///etc/passwd", "only http and https"),
            (
                "\"secret\":true",
                "\"secret\":true,\"default\":\"1\"",
                "line 9: The parameter “code” is secret",
            ),
            (
                "\"Bob\"",
                "\"ghp_0123456789012345678901234567890123\"",
                "line 6: The parameter “customer” has a key",
            ),
            ("\"waitSeconds\": 10", "\"waitSeconds\": 0", "line 4: waitSeconds"),
        ] {
            let error = Routine::parse(&SAMPLE.replacen(old, new, 1)).unwrap_err();
            assert!(error.contains(said), "{error}");
        }
        assert!(Routine::parse(&"[".repeat(100_000)).is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_cut_file_is_never_taken_for_a_shorter_routine(end in 0..SAMPLE.trim_end().len()) {
            let error = Routine::parse(&SAMPLE[..SAMPLE.floor_char_boundary(end)]).unwrap_err();
            prop_assert!(error.contains("line"), "{}", error);
        }
    }
}
