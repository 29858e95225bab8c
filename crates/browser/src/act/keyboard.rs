use std::str::FromStr;

use chromiumoxide::{
    cdp::browser_protocol::input::{
        DispatchKeyEventParams, DispatchKeyEventType as Kind, InsertTextParams,
    },
    keys::USKEYBOARD_LAYOUT,
};

use crate::{Fault, TabCall, connect::Reply, document::Document, page::Element};

const ALT: i64 = 1;
const CONTROL: i64 = 2;
const META: i64 = 4;
const SHIFT: i64 = 8;

#[derive(Debug, Clone, PartialEq)]
struct Key {
    name: String,
    code: &'static str,
    virtual_code: i64,
    text: Option<String>,
}

impl Key {
    fn of_char(character: char) -> Self {
        let name = character.to_string();
        let known = USKEYBOARD_LAYOUT
            .iter()
            .filter(|known| known.key == name)
            .min_by_key(|known| known.code.starts_with("Numpad"));
        Self {
            text: Some(name.clone()),
            name,
            code: known.map_or("", |known| known.code),
            virtual_code: known.map_or(0, |known| known.key_code),
        }
    }

    fn named(name: &str) -> Option<Self> {
        if let Ok(character) = name.parse::<char>()
            && !character.is_control()
        {
            return Some(Self::of_char(character));
        }
        let name = match name.to_lowercase().as_str() {
            "space" | "spacebar" => return Some(Self::of_char(' ')),
            "esc" => "Escape".into(),
            "return" => "Enter".into(),
            "del" => "Delete".into(),
            "ctrl" => "Control".into(),
            "cmd" | "command" | "super" | "win" => "Meta".into(),
            "option" => "Alt".into(),
            "controlormeta" => if cfg!(target_os = "macos") { "Meta" } else { "Control" }.into(),
            arrow @ ("up" | "down" | "left" | "right") => format!("Arrow{arrow}"),
            other => other.into(),
        };
        let known = USKEYBOARD_LAYOUT
            .iter()
            .filter(|known| known.key.len() > 1 && known.key.eq_ignore_ascii_case(&name));
        let known = known.min_by_key(|known| known.code.starts_with("Numpad"))?;
        Some(Self {
            name: known.key.into(),
            code: known.code,
            virtual_code: known.key_code,
            text: (known.key == "Enter").then(|| "\r".into()),
        })
    }

    fn modifier_bit(&self) -> i64 {
        match self.name.as_str() {
            "Alt" => ALT,
            "Control" => CONTROL,
            "Meta" => META,
            "Shift" => SHIFT,
            _ => 0,
        }
    }

    fn event(&self, kind: Kind, modifiers: i64) -> DispatchKeyEventParams {
        DispatchKeyEventParams {
            modifiers: Some(modifiers),
            key: Some(self.name.clone()),
            code: Some(self.code.into()),
            windows_virtual_key_code: Some(self.virtual_code),
            ..DispatchKeyEventParams::new(kind)
        }
    }
}

/// Keys that stay down round another key or a click.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Modifiers(Vec<Key>);

impl Modifiers {
    pub fn named<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        const MOST: usize = 4;
        let keys = names
            .into_iter()
            .map(|name| Key::named(name.trim()).filter(|key| key.modifier_bit() != 0));
        keys.collect::<Option<Vec<Key>>>().filter(|keys| keys.len() <= MOST).map(Self)
    }

    pub fn names(&self) -> Vec<String> {
        self.0.iter().map(|key| key.name.clone()).collect()
    }

    pub fn bits(&self) -> i64 {
        self.0.iter().fold(0, |bits, key| bits | key.modifier_bit())
    }

    pub(super) fn down(&self) -> Vec<DispatchKeyEventParams> {
        let mut bits = 0;
        let press = |key: &Key| {
            bits |= key.modifier_bit();
            key.event(Kind::RawKeyDown, bits)
        };
        self.0.iter().map(press).collect()
    }

    pub(super) fn up(&self) -> Vec<DispatchKeyEventParams> {
        let mut bits = self.bits();
        let release = |key: &Key| {
            bits &= !key.modifier_bit();
            key.event(Kind::KeyUp, bits)
        };
        self.0.iter().rev().map(release).collect()
    }
}

/// One key, with the modifiers held round it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Chord {
    held: Modifiers,
    key: Key,
}

impl FromStr for Chord {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        let (held, key) =
            match text.strip_suffix("++").map(|held| (held, "+")).or(text.rsplit_once('+')) {
                Some((held, key)) if text != "+" => (Modifiers::named(held.split('+')), key.trim()),
                _ => (Some(Modifiers::default()), text),
            };
        let (held, mut key) = held.zip(Key::named(key)).ok_or_else(|| {
            Fault::refused(format!(
                "{} is not a key. Write one key or chord, such as Enter, ArrowDown, a or Control+a; for text use browser_type.",
                reins_tool::quote(&reins_tool::shorten(text, 40))
            ))
        })?;
        if let Ok(letter) = key.name.parse::<char>()
            && held.bits() != 0
        {
            let shifted = held.bits() & SHIFT != 0;
            key = Key::of_char(if shifted {
                letter.to_ascii_uppercase()
            } else {
                letter.to_ascii_lowercase()
            });
        }
        Ok(Self { held, key })
    }
}

impl Chord {
    pub fn of_char(character: char) -> Self {
        Self { held: Modifiers::default(), key: Key::of_char(character) }
    }

    pub fn key_name(&self) -> &str {
        &self.key.name
    }

    /// Whether it can put text into a field, by typing or by pasting.
    pub fn enters_text(&self) -> bool {
        self.key.name.chars().count() == 1 || self.key.name == "Insert"
    }

    fn events(&self) -> Vec<DispatchKeyEventParams> {
        let mut events = self.held.down();
        let modifiers = self.held.bits();
        let text = self.key.text.clone().filter(|_| modifiers & !SHIFT == 0);
        let down = self
            .key
            .event(if text.is_some() { Kind::KeyDown } else { Kind::RawKeyDown }, modifiers);
        events.push(DispatchKeyEventParams {
            text,
            commands: self.editing_command(modifiers).map(|command| vec![command.into()]),
            ..down
        });
        events.push(self.key.event(Kind::KeyUp, modifiers));
        events.extend(self.held.up());
        events
    }

    /// On macOS these shortcuts are the menu's work, which a synthetic key never reaches.
    fn editing_command(&self, modifiers: i64) -> Option<&'static str> {
        let commands = [
            ("a", "selectAll"),
            ("c", "copy"),
            ("x", "cut"),
            ("v", "paste"),
            ("z", "undo"),
            ("Z", "redo"),
        ];
        let is_shortcut = cfg!(target_os = "macos") && matches!(modifiers & !SHIFT, META | CONTROL);
        commands
            .into_iter()
            .find(|(key, _)| is_shortcut && self.key.name == *key)
            .map(|(_, command)| command)
    }
}

impl TabCall {
    /// Sends every event at once, so that Stop cannot leave a key down. Returns the last reply.
    pub fn press(&self, document: &Document, chord: &Chord) -> Reply {
        self.begin_effect();
        let replies: Vec<Reply> = chord
            .events()
            .into_iter()
            .map(|event| self.driver.input(&document.session, event))
            .collect();
        replies.into_iter().next_back().expect("a key goes down and up")
    }

    /// Focuses the element and presses the chord there, under the page's guard.
    pub async fn press_on(&self, element: &Element, chord: &Chord) -> crate::Result<()> {
        self.ask::<()>(
            &element.document,
            "focus",
            serde_json::json!({ "id": element.id, "timeoutMs": self.page_patience() }),
        )
        .await?;
        self.delivered(&element.document, self.press(&element.document, chord)).await
    }

    pub fn release(&self, document: &Document, chord: &Chord) -> Reply {
        self.driver.input(&document.session, chord.key.event(Kind::KeyUp, 0))
    }

    pub fn insert(&self, document: &Document, text: &str) -> Reply {
        self.begin_effect();
        self.driver.cdp.send(&document.session, InsertTextParams::new(text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn events(chord: &str) -> String {
        let show = |event: DispatchKeyEventParams| {
            let direction = if event.r#type == Kind::KeyUp { '↑' } else { '↓' };
            format!(
                "{direction}{}:{}{}",
                event.code.unwrap(),
                event.modifiers.unwrap(),
                event.text.map(|text| format!("={text:?}")).unwrap_or_default()
            )
        };
        chord.parse::<Chord>().unwrap().events().into_iter().map(show).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_chord_is_pressed_as_a_person_would() {
        assert_eq!(events("return"), r#"↓Enter:0="\r" ↑Enter:0"#);
        assert_eq!(events("Ctrl+A"), "↓ControlLeft:2 ↓KeyA:2 ↑KeyA:2 ↑ControlLeft:0");
        assert_eq!(events("Shift+a"), r#"↓ShiftLeft:8 ↓KeyA:8="A" ↑KeyA:8 ↑ShiftLeft:0"#);
        assert_eq!(events("Control++"), "↓ControlLeft:2 ↓NumpadAdd:2 ↑NumpadAdd:2 ↑ControlLeft:0");
        assert_eq!(events("down"), "↓ArrowDown:0 ↑ArrowDown:0");
        assert_eq!(events("é"), r#"↓:0="é" ↑:0"#);
        for text in ["", "hello", "a+b", "Control+", "\n"] {
            assert!(text.parse::<Chord>().is_err(), "{text:?}");
        }
    }
}
