//! Putting a value into a field, and reading back what it really holds.

use reins_page::{Click, Done, Field, Held};
use reins_tool::refuse;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Chord;
use crate::{Fault, Result, TabCall, connect::Reply, document::Document, page::Element};

const MAX_TEXT_CHARS: usize = 20_000;

#[derive(Clone)]
pub(crate) struct Edit {
    pub element: Element,
    pub text: String,
    pub how: reins_page::Edit,
    pub chooses: Chooses,
}

/// Which selects that the page draws are set from the text.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Chooses {
    All,
    /// Text that is typed into a select's own field only narrows its list.
    Fieldless,
    None,
}

#[derive(Deserialize)]
#[serde(tag = "method", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum EditMethod {
    Insert,
    Keys,
    Set,
    Toggle,
    Click { handed_on: bool },
    Choose { is_open: bool },
}

/// Marks the call as having had an effect when it is dropped, by Stop too, unless it is emptied first.
struct PossibleEffect<'a>(Option<&'a TabCall>);

impl Drop for PossibleEffect<'_> {
    fn drop(&mut self) {
        self.0.inspect(|call| call.begin_effect());
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ReadBack {
    #[serde(flatten)]
    held: Held,
    /// All of the text is in the field, or has been moved to a tag beside it.
    is_kept: bool,
    /// A difference in spaces or punctuation is a loss here.
    #[serde(default)]
    is_exact: bool,
}

impl ReadBack {
    fn amounts_to(&self, text: &str) -> bool {
        if self.is_exact { self.held.as_asked } else { amounts_to(&self.held, text) }
    }
}

/// A field, and what it held when it was read back.
pub(crate) struct Entered {
    pub field: Element,
    /// Absent if the field is gone, or shows what it gets in a way that cannot be read.
    read_back: Option<ReadBack>,
    is_gone: bool,
    chose: bool,
}

/// Refuses before any card is shown what would be refused after it.
pub(crate) fn check_edit(element: &Element, text: &str) -> Result<()> {
    if element.facts.password {
        refuse!(
            "{} is a password field, and Reins never enters passwords. Ask the user to sign in.",
            element.mention()
        );
    }
    if text.chars().count() > MAX_TEXT_CHARS {
        return Err(Fault::refused(format!("The text is over {MAX_TEXT_CHARS} characters."))
            .advise("Enter it in parts with `append`."));
    }
    Ok(())
}

impl Entered {
    pub(super) fn new(field: &Element, chose: bool) -> Self {
        Self { field: field.clone(), read_back: None, is_gone: false, chose }
    }

    pub fn tell(&self) -> Field {
        let held = self.read_back.as_ref().map(|read| read.held.clone());
        Field { element: self.field.mention(), held, chose: self.chose }
    }

    /// Whether a form may be sent with it.
    pub fn holds(&self, text: &str) -> bool {
        !self.is_gone && self.read_back.as_ref().is_none_or(|read| read.amounts_to(text))
    }

    /// A field that only added to the text, as a completion or a unit does, has dropped nothing.
    pub fn dropped(&self, text: &str) -> bool {
        self.read_back.as_ref().is_some_and(|read| {
            !read.amounts_to(text) && (!read.is_kept || is_another_number(&read.held.value, text))
        })
    }

    /// For a field that does not hold the text.
    pub fn objection(&self) -> Fault {
        let label = self.field.target.label();
        Fault::failed(match &self.read_back {
            Some(read) => format!("The text was not kept: {label} holds “{}”.", read.held.value),
            None => format!("The text may not have been kept: {label} can no longer be read."),
        })
    }
}

/// As asked, give or take the punctuation and capitals that a mask adds.
fn amounts_to(held: &Held, text: &str) -> bool {
    let gist = |text: &str| {
        text.chars()
            .filter(|c| c.is_alphanumeric())
            .flat_map(char::to_lowercase)
            .collect::<String>()
    };
    // In a number, a point or sign that comes, goes or moves makes another number.
    let lost_a_mark =
        ['.', ',', '-'].iter().any(|mark| text.contains(*mark) && !held.value.contains(*mark));
    let has_moved = number(text).is_some() && lost_a_mark || cents(text) != cents(&held.value);
    held.as_asked || gist(&held.value) == gist(text) && !has_moved
}

fn number(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok()
}

/// A unit round the same number, or zeros after its point, make no other number.
fn is_another_number(value: &str, text: &str) -> bool {
    let held = number(value.trim_matches(|c: char| !c.is_ascii_digit() && c != '-'));
    number(text).zip(held).is_some_and(|(given, held)| given != held)
}

/// The one or two digits after a decimal mark. A mark that comes again only groups digits.
fn cents(text: &str) -> Option<&str> {
    let number = text.trim_end_matches(|c: char| !c.is_ascii_digit());
    let (whole, last) = number.split_at(number.rfind(['.', ','])?);
    let (mark, digits) = last.split_at(1);
    (digits.len() <= 2 && digits.bytes().all(|byte| byte.is_ascii_digit()) && !whole.contains(mark))
        .then_some(digits)
}

impl TabCall {
    /// The field that got the text is another element if this one handed the focus on.
    pub async fn edit(&self, edit: &Edit) -> Result<Entered> {
        let handed_on = match self.plan(edit).await? {
            EditMethod::Click { handed_on } => handed_on,
            plan => return self.enter(edit, plan).await,
        };
        let before = if handed_on { None } else { self.focused().await.ok() };
        self.click(&edit.element, &Click::default()).await?;
        self.let_page_react(&edit.element.document).await?;
        if !handed_on
            && edit.chooses != Chooses::None
            && let Some(chosen) = self.choose_if_listed(edit).await?
        {
            return Ok(chosen);
        }
        let element = self.field_behind(&edit.element, before).await?;
        check_edit(&element, &edit.text)?;
        let edit = Edit { element, chooses: Chooses::None, ..edit.clone() };
        self.enter(&edit, self.plan(&edit).await?).await
    }

    /// What a click on something that is not a field gave the focus to.
    async fn field_behind(&self, element: &Element, before: Option<Element>) -> Result<Element> {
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
                field.mention()
            )));
        }
        Ok(field)
    }

    pub async fn read_back(&self, entered: Entered, text: &str) -> Entered {
        let Entered { field, chose, .. } = &entered;
        let mut read: Result<Option<ReadBack>> =
            self.ask(&field.document, "readBack", json!({ "id": field.id })).await;
        if let Ok(Some(read)) = &mut read {
            // A text that became a tag beside the field has gone where it should.
            read.held.differs =
                !(read.amounts_to(text) || read.is_kept && read.held.value.is_empty());
        }
        // Many selects are drawn anew once they have a value.
        Entered { is_gone: read.is_err() && !chose, read_back: read.unwrap_or_default(), ..entered }
    }

    /// Types into the field that narrows a list of options.
    pub(super) async fn search_in(&self, edit: &Edit) -> Result<()> {
        let request =
            json!({ "id": edit.element.id, "text": edit.text, "timeoutMs": self.page_patience() });
        let plan = self.ask(&edit.element.document, "search", request).await?;
        self.type_in(edit, matches!(plan, EditMethod::Keys)).await
    }

    async fn plan(&self, Edit { element, text, how, chooses }: &Edit) -> Result<EditMethod> {
        let request = json!({ "id": element.id, "text": text, "how": how, "chooses": chooses, "timeoutMs": self.page_patience() });
        // The script sets some kinds of field itself, and only its answer shows that it did not.
        let mut effect = PossibleEffect(Some(self));
        let planned = self.ask(&element.document, "edit", request).await;
        effect.0.take_if(|_| {
            matches!(
                planned,
                Err(Fault::Told(_))
                    | Ok(EditMethod::Click { .. } | EditMethod::Toggle | EditMethod::Choose { .. })
            )
        });
        match planned {
            Err(Fault::Dialog(_)) if element.facts.role == "combobox" => Ok(EditMethod::Set),
            planned => planned,
        }
    }

    async fn enter(&self, edit: &Edit, plan: EditMethod) -> Result<Entered> {
        let Edit { element, text, how, .. } = edit;
        match plan {
            EditMethod::Set => {}
            EditMethod::Choose { is_open } => return self.choose(edit, is_open).await,
            EditMethod::Toggle => self.click(element, &Click::default()).await?,
            EditMethod::Click { .. } => {
                return Err(Fault::failed(
                    "The target is not a field, and clicking it put the focus in none.",
                )
                .advise("Use the ref of a textbox."));
            }
            EditMethod::Insert | EditMethod::Keys
                if text.is_empty() && *how == reins_page::Edit::Append =>
            {
                self.ask::<serde::de::IgnoredAny>(&element.document, "disarm", ()).await?;
            }
            EditMethod::Insert | EditMethod::Keys => {
                self.type_in(edit, matches!(plan, EditMethod::Keys)).await?
            }
        }
        Ok(Entered::new(element, false))
    }

    async fn type_in(&self, Edit { element, text, .. }: &Edit, key_by_key: bool) -> Result<()> {
        let last = self.send_text(&element.document, text, key_by_key).await?;
        self.delivered(&element.document, last).await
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
            self.check_time().map_err(|fault| fault.after([Done::PartOfText]))?;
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
            amounts_to(&Held { value: value.into(), as_asked: false, differs: false }, text)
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
