//! Each text of a step, listed once for editing, checking and filling in alike.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{
    step::{Act, Step, Target},
    template,
};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    /// Values in it are percent-encoded.
    Address,
    /// It says which thing is meant, so a blank value would mean another.
    Identity,
    Input,
    Check,
    /// Not a template.
    Plain,
}

pub struct Slot<'a> {
    pub key: String,
    pub label: String,
    pub usage: Use,
    pub text: &'a mut String,
}

pub fn encoded(value: &str) -> String {
    utf8_percent_encode(value, RESERVED).to_string()
}

fn slot<'a>(key: &str, label: &str, usage: Use, text: &'a mut String) -> Slot<'a> {
    Slot { key: key.into(), label: label.into(), usage, text }
}

fn of_target<'a>(
    key: &str,
    Target { role, name, row, section, list, leads_to, field, .. }: &'a mut Target,
) -> Vec<Slot<'a>> {
    let mut slots = vec![
        slot(&format!("{key}.role"), "Kind of control", Use::Plain, role),
        slot(&format!("{key}.name"), "Its name", Use::Identity, name),
    ];
    for (index, rule) in row.iter_mut().enumerate() {
        let label = rule
            .column
            .as_ref()
            .map_or("In the row of".into(), |column| format!("In the row where {column} is"));
        slots.extend(
            rule.is
                .as_mut()
                .map(|is| slot(&format!("{key}.row.{index}"), &label, Use::Identity, is)),
        );
        slots.extend(rule.has.as_mut().map(|has| {
            slot(&format!("{key}.row.{index}"), "Beside the words", Use::Identity, has)
        }));
    }
    for (part, label, usage, text) in [
        ("section", "In the section", Use::Identity, section),
        ("list", "In the list", Use::Identity, list),
        ("leadsTo", "Leads to", Use::Address, leads_to),
        ("field", "Its name in the page’s code", Use::Plain, field),
    ] {
        slots
            .extend((!text.is_empty()).then(|| slot(&format!("{key}.{part}"), label, usage, text)));
    }
    slots
}

impl Step {
    pub fn slots(&mut self) -> Vec<Slot<'_>> {
        let is_checked = self.act.may_change_site()
            || matches!(self.act, Act::Open { .. } | Act::Go(_) | Act::Answer { .. })
            || self.expect != Default::default();
        let (targets, own): (Vec<&mut Target>, _) = match &mut self.act {
            Act::Open { address, .. } => {
                (vec![], vec![slot("address", "Address", Use::Address, address)])
            }
            Act::Click { on, .. } | Act::Hover { on } => (vec![on], vec![]),
            Act::Type { into, text, .. } => {
                (vec![into], vec![slot("text", "Value", Use::Input, text)])
            }
            Act::Press { key, on, .. } => {
                (on.iter_mut().collect(), vec![slot("key", "Key", Use::Plain, key)])
            }
            Act::Scroll { on, .. } => (on.iter_mut().collect(), vec![]),
            Act::Drag { from, to } => (vec![from, to], vec![]),
            Act::Upload { to, files } => {
                let files = files.iter_mut().enumerate();
                (
                    vec![to],
                    files
                        .map(|(index, file)| {
                            slot(
                                &format!("file.{index}"),
                                "File in the workspace",
                                Use::Identity,
                                file,
                            )
                        })
                        .collect(),
                )
            }
            Act::Answer { says, text, .. } => {
                let text = text.as_mut().map(|text| slot("text", "Answer", Use::Input, text));
                (
                    vec![],
                    [slot("says", "The dialog says", Use::Identity, says)]
                        .into_iter()
                        .chain(text)
                        .collect(),
                )
            }
            Act::Wait { text } => {
                (vec![], vec![slot("text", "Text to wait for", Use::Identity, text)])
            }
            Act::Read(reading) => (
                vec![],
                vec![
                    slot("after", "Text before the value", Use::Identity, &mut reading.after),
                    slot("as", "Call the value", Use::Plain, &mut reading.name),
                ],
            ),
            Act::Extract { list, path, .. } => (
                vec![],
                vec![
                    slot("path", "Save it as", Use::Identity, path),
                    slot("list", "Its selector in the page’s code", Use::Plain, &mut list.selector),
                ],
            ),
            Act::Go(_) | Act::SwitchTab(_) | Act::Manual { .. } => (vec![], vec![]),
        };
        let targets = targets
            .into_iter()
            .zip(["target", "onto"])
            .flat_map(|(target, key)| of_target(key, target));
        let checks = [
            slot("expect.text", "Then the page must show", Use::Check, &mut self.expect.text),
            slot(
                "expect.address",
                "Then its path must begin with",
                Use::Check,
                &mut self.expect.address,
            ),
        ];
        let says = &mut self.expect.says;
        let says = (!says.is_empty()).then(|| {
            slot(
                "expect.says",
                "Then the page must say (* is any number or name)",
                Use::Check,
                says,
            )
        });
        targets.chain(own).chain(says).chain(checks.into_iter().filter(|_| is_checked)).collect()
    }

    pub fn templates(&mut self) -> impl Iterator<Item = Slot<'_>> {
        self.slots().into_iter().filter(|slot| slot.usage != Use::Plain)
    }

    /// Each name that it needs a value for, and what for.
    pub fn needs(&self) -> Vec<(String, Use)> {
        let needs = |slot: Slot| {
            template::names(slot.text)
                .into_iter()
                .map(move |name| (name, slot.usage))
                .collect::<Vec<_>>()
        };
        self.clone().templates().flat_map(needs).collect()
    }

    /// The step with plain text in each slot.
    pub fn filled(&self, value: impl Fn(&str) -> Option<String>) -> Self {
        let mut step = self.clone();
        for Slot { usage, text, .. } in step.templates() {
            *text = template::fill_escaped(text, &value, |value| {
                if usage == Use::Address { encoded(&value) } else { value }
            });
        }
        step
    }
}
