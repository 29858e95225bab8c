//! What the fields round a control hold: the values that a card for it must show.

use reins_tool::Rect;
use serde::Deserialize;
use serde_json::json;

use super::Element;
use crate::{Fault, Result, TabCall, document::Id};

#[derive(Deserialize)]
struct Values {
    values: Vec<(String, String)>,
    more: usize,
    extent: Rect,
}

pub(crate) struct Held {
    /// The control that would send them.
    pub sender: Element,
    /// The fields that the call itself sets.
    except: Vec<Id>,
    found: Values,
}

impl Held {
    pub async fn read(call: &TabCall, sender: &Element, set: &[Element]) -> Result<Self> {
        let beside = set.iter().filter(|field| field.document.serial == sender.document.serial);
        let except: Vec<Id> = beside.map(|field| field.id).collect();
        Ok(Self { found: ask(call, sender, &except).await?, sender: sender.clone(), except })
    }

    /// Of the fields and the control, from the control's corner.
    pub fn extent(&self) -> Rect {
        self.found.extent
    }

    pub fn is_any_in(&self, text: &str) -> bool {
        self.found.values.iter().any(|(_, value)| text.contains(value))
    }

    /// A label and the lines under it.
    pub fn detail(&self) -> Option<(&'static str, String)> {
        let Values { values, more, .. } = &self.found;
        let lines = values.iter().map(|(name, value)| match name.as_str() {
            "" => value.clone(),
            name => format!("{}: {value}", name.trim_end_matches(':')),
        });
        let lines: Vec<String> =
            lines.chain((*more > 0).then(|| format!("and {more} more"))).collect();
        let label = if self.except.is_empty() { "The form holds" } else { "The form also holds" };
        (!lines.is_empty()).then(|| (label, lines.join("\n")))
    }

    /// Refuses if a value has changed since it was read.
    pub async fn confirm(&self, call: &TabCall) -> Result<()> {
        let now = ask(call, &self.sender, &self.except).await?;
        let is_same = now.values == self.found.values && now.more == self.found.more;
        if is_same { Ok(()) } else { Err(Fault::Gone) }
    }
}

async fn ask(call: &TabCall, sender: &Element, except: &[Id]) -> Result<Values> {
    call.ask(&sender.document, "held", json!({ "id": sender.id, "except": except })).await
}
