//! Putting a value into a field, and reading back what it really holds.

use reins_tool::{quote, shorten};
use serde::Deserialize;
use serde_json::json;

use super::{Button, Chord};
use crate::{Fault, Result, Visit, connect::Reply, names::defuse, page::Element, state::Document};

const MAX_TEXT_CHARS: usize = 20_000;

#[derive(Clone)]
pub(crate) struct Edit {
    pub element: Element,
    pub text: String,
    pub append: bool,
}

#[derive(Deserialize)]
#[serde(tag = "method", rename_all = "camelCase")]
enum Plan {
    Insert,
    Keys,
    Set,
    Toggle,
    Click,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Held {
    value: String,
    as_asked: bool,
}

/// Refuses before any card is shown what would be refused after it.
pub(crate) fn check_edit(element: &Element, text: &str) -> Result<()> {
    if element.facts.password {
        return Err(Fault::refused(format!(
            "{} is a password field, and Reins never enters passwords. Ask the user to sign in.",
            element.line()
        )));
    }
    if text.chars().count() > MAX_TEXT_CHARS {
        return Err(Fault::refused(format!(
            "The text is over {MAX_TEXT_CHARS} characters. Enter it in parts with `append`."
        )));
    }
    Ok(())
}

impl Held {
    /// `holds "12345"`, and a warning if that is not what was asked for.
    pub fn sentence(&self) -> String {
        let differs = if self.as_asked { "" } else { ", which is not the text as given" };
        format!("holds {}{differs}", quote(&defuse(&shorten(&self.value, 300))))
    }

    /// As asked, give or take the punctuation and capitals that a mask adds.
    pub fn amounts_to(&self, text: &str) -> bool {
        let gist = |text: &str| {
            text.chars()
                .filter(|c| c.is_alphanumeric())
                .flat_map(char::to_lowercase)
                .collect::<String>()
        };
        // In a number, a lost point or sign is another number.
        let lost_a_mark = ['.', ',', '-'].iter().any(|mark| {
            text.trim().replace(',', ".").parse::<f64>().is_ok()
                && text.contains(*mark)
                && !self.value.contains(*mark)
        });
        self.as_asked || gist(&self.value) == gist(text) && !lost_a_mark
    }
}

impl Visit {
    /// Returns the field that got the text, which is another element if this one handed the focus on.
    pub async fn edit(&self, edit: &Edit) -> Result<Element> {
        match self.plan(edit).await? {
            Plan::Click => {
                self.click(&edit.element, Button::Left, 1).await?;
                self.let_page_react(&edit.element.document).await?;
                let edit = Edit { element: self.focused().await?, ..edit.clone() };
                check_edit(&edit.element, &edit.text)?;
                match edit.element.site == *self.approved.as_ref().unwrap_or(&edit.element.site) {
                    true => self.enter(&edit, self.plan(&edit).await?).await,
                    false => Err(Fault::failed(
                        "The click moved the focus to a frame of another site, so nothing was typed.",
                    )),
                }
            }
            plan => self.enter(edit, plan).await,
        }
    }

    pub async fn read_back(&self, field: &Element) -> Result<Held> {
        self.ask(&field.document, "readBack", json!({ "id": field.id })).await
    }

    async fn plan(&self, Edit { element, text, append }: &Edit) -> Result<Plan> {
        let request = json!({ "id": element.id, "text": text, "append": append, "timeoutMs": self.page_patience() });
        let planned = self.ask(&element.document, "edit", request).await;
        // The script sets some kinds of field itself, and only a refusal shows that it did not.
        if !matches!(planned, Err(Fault::Told(_)) | Ok(Plan::Click | Plan::Toggle)) {
            self.begin_effect();
        }
        match planned {
            Err(Fault::Dialog(_)) if element.facts.role == "combobox" => Ok(Plan::Set),
            planned => planned,
        }
    }

    async fn enter(&self, Edit { element, text, append }: &Edit, plan: Plan) -> Result<Element> {
        match plan {
            Plan::Set => {}
            Plan::Toggle => self.click(element, Button::Left, 1).await?,
            Plan::Click => {
                return Err(Fault::failed(
                    "The target is not a field, and clicking it put the focus in none. Use the ref of a textbox.",
                ));
            }
            Plan::Insert | Plan::Keys if text.is_empty() && *append => {
                self.ask::<serde::de::IgnoredAny>(&element.document, "disarm", ()).await?;
            }
            Plan::Insert | Plan::Keys => {
                let last =
                    self.send_text(&element.document, text, matches!(plan, Plan::Keys)).await?;
                self.delivered(&element.document, last).await?;
            }
        }
        Ok(element.clone())
    }

    /// Returns the reply to the last event. A line break never goes as a key: Enter could submit.
    async fn send_text(&self, document: &Document, text: &str, key_by_key: bool) -> Result<Reply> {
        let is_key = |c: char| !c.is_control() && c.len_utf16() == 1;
        let Some(last) = text.chars().next_back() else {
            return Ok(self.press(document, &"Delete".parse()?));
        };
        if !key_by_key {
            let inserted = self.insert(document, text);
            // For pages that listen to `keyup` alone.
            return Ok(if is_key(last) {
                self.release(document, &Chord::of_char(last))
            } else {
                inserted
            });
        }
        let send = |c: char| {
            if is_key(c) {
                self.press(document, &Chord::of_char(c))
            } else {
                self.insert(document, &c.to_string())
            }
        };
        for character in text[..text.len() - last.len_utf8()].chars() {
            // A mask moves the caret or the focus after each key, and the next must come after that.
            self.reply(send(character), Some(document)).await?;
        }
        Ok(send(last))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formatting_is_the_same_value_and_truncation_is_not() {
        let same = |text: &str, value: &str| {
            Held { value: value.into(), as_asked: false }.amounts_to(text)
        };
        assert!(
            same("5551234567", "(555) 123-4567")
                && same("sw1a1aa", "SW1A 1AA")
                && same("1234.50", "1,234.50")
        );
        assert!(
            !same("123456", "12345")
                && !same("12.50", "1250")
                && !same("-5", "5")
                && !same("12,50", "1250")
        );
    }
}
