//! Putting a value into a field, and reading back what it really holds.

use reins_tool::{defuse, quote, shorten};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Button, Chord};
use crate::{Fault, Result, Visit, connect::Reply, page::Element, state::Document};

const MAX_TEXT_CHARS: usize = 20_000;

#[derive(Clone)]
pub(crate) struct Edit {
    pub element: Element,
    pub text: String,
    pub place: Place,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Place {
    Replace,
    Append,
    /// Over the selection.
    Caret,
}

#[derive(Deserialize)]
#[serde(tag = "method", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Plan {
    Insert,
    Keys,
    Set,
    Toggle,
    Click { handed_on: bool },
}

/// Marks the call as having had an effect when it is dropped, by Stop too, unless it is emptied first.
struct PossibleEffect<'a>(Option<&'a Visit>);

impl Drop for PossibleEffect<'_> {
    fn drop(&mut self) {
        self.0.inspect(|visit| visit.begin_effect());
    }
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
        let is_number = text.trim().replace(',', ".").parse::<f64>().is_ok();
        // In a number, a point or sign that comes, goes or moves makes another number.
        let lost_a_mark =
            ['.', ',', '-'].iter().any(|mark| text.contains(*mark) && !self.value.contains(*mark));
        let is_another_number = is_number && lost_a_mark || cents(text) != cents(&self.value);
        self.as_asked || gist(&self.value) == gist(text) && !is_another_number
    }
}

/// The one or two digits after a decimal mark. A mark that comes again only groups digits.
fn cents(text: &str) -> Option<&str> {
    let number = text.trim_end_matches(|c: char| !c.is_ascii_digit());
    let (whole, last) = number.split_at(number.rfind(['.', ','])?);
    let (mark, digits) = last.split_at(1);
    (digits.len() <= 2 && digits.bytes().all(|byte| byte.is_ascii_digit()) && !whole.contains(mark))
        .then_some(digits)
}

impl Visit {
    /// Returns the field that got the text, which is another element if this one handed the focus on.
    pub async fn edit(&self, edit: &Edit) -> Result<Element> {
        match self.plan(edit).await? {
            Plan::Click { handed_on } => {
                let element = self.field_behind(&edit.element, handed_on).await?;
                check_edit(&element, &edit.text)?;
                let edit = Edit { element, ..edit.clone() };
                self.enter(&edit, self.plan(&edit).await?).await
            }
            plan => self.enter(edit, plan).await,
        }
    }

    /// Clicks something that is not a field, and returns what that gave the focus to.
    async fn field_behind(&self, element: &Element, handed_on: bool) -> Result<Element> {
        let before = if handed_on { None } else { self.focused().await.ok() };
        self.click(element, Button::Left, 1).await?;
        self.let_page_react(&element.document).await?;
        let field = self.focused().await?;
        if field.site != element.site {
            return Err(Fault::failed(
                "The click moved the focus to a frame of another site, so nothing was typed.",
            ));
        }
        if field.takes_text()
            && before.is_some_and(|before| before.number == field.number)
            && !self.surrounds_focus(element).await?
        {
            return Err(Fault::failed(format!(
                "The target is not a field, and clicking it left the focus in {}. Nothing was typed. Use the ref of the field you mean.",
                field.line()
            )));
        }
        Ok(field)
    }

    pub async fn read_back(&self, field: &Element) -> Result<Held> {
        self.ask(&field.document, "readBack", json!({ "id": field.id })).await
    }

    async fn plan(&self, Edit { element, text, place }: &Edit) -> Result<Plan> {
        let request = json!({ "id": element.id, "text": text, "place": place, "timeoutMs": self.page_patience() });
        // The script sets some kinds of field itself, and only its answer shows that it did not.
        let mut effect = PossibleEffect(Some(self));
        let planned = self.ask(&element.document, "edit", request).await;
        effect.0.take_if(|_| {
            matches!(planned, Err(Fault::Told(_)) | Ok(Plan::Click { .. } | Plan::Toggle))
        });
        match planned {
            Err(Fault::Dialog(_)) if element.facts.role == "combobox" => Ok(Plan::Set),
            planned => planned,
        }
    }

    async fn enter(&self, Edit { element, text, place }: &Edit, plan: Plan) -> Result<Element> {
        match plan {
            Plan::Set => {}
            Plan::Toggle => self.click(element, Button::Left, 1).await?,
            Plan::Click { .. } => {
                return Err(Fault::failed(
                    "The target is not a field, and clicking it put the focus in none. Use the ref of a textbox.",
                ));
            }
            Plan::Insert | Plan::Keys if text.is_empty() && *place == Place::Append => {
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
            self.check_time().map_err(|fault| fault.after("Only part of the text was typed."))?;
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
                && same("0612345678", "06.12.34.56.78")
                && same("1250", "$1,250")
        );
        assert!(
            !same("123456", "12345")
                && !same("12.50", "1250")
                && !same("-5", "5")
                && !same("12,50", "1250")
                && !same("1250", "12.50")
                && !same("1250", "12,50 €")
                && !same("125.0", "12.50")
                && !same("$12.50", "1250")
        );
    }
}
