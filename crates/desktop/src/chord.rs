//! A key with its modifiers, as people write it: `Ctrl+Shift+S`.

use std::{collections::BTreeSet, fmt, str::FromStr};

use reins_tool::{quote, shorten};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chord {
    pub modifiers: BTreeSet<Modifier>,
    pub key: Key,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Modifier {
    Ctrl,
    Alt,
    Shift,
    Meta,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Key {
    Character(char),
    Function(u8),
    /// A modifier by itself, which opens a menu or a launcher.
    Modifier(Modifier),
    Enter,
    Tab,
    Space,
    Escape,
    Backspace,
    Delete,
    Home,
    End,
    PageUp,
    PageDown,
    Left,
    Right,
    Up,
    Down,
}

const NAMED: [(Key, &str); 14] = [
    (Key::Enter, "enter return"),
    (Key::Tab, "tab"),
    (Key::Space, "space"),
    (Key::Escape, "escape esc"),
    (Key::Backspace, "backspace"),
    (Key::Delete, "delete del"),
    (Key::Home, "home"),
    (Key::End, "end"),
    (Key::PageUp, "pageup"),
    (Key::PageDown, "pagedown"),
    (Key::Left, "left arrowleft"),
    (Key::Right, "right arrowright"),
    (Key::Up, "up arrowup"),
    (Key::Down, "down arrowdown"),
];

impl FromStr for Modifier {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Ok(match name.trim().to_lowercase().as_str() {
            "ctrl" | "control" => Self::Ctrl,
            "alt" | "option" => Self::Alt,
            "shift" => Self::Shift,
            "meta" | "cmd" | "command" | "super" | "win" => Self::Meta,
            _ => {
                return Err(format!(
                    "{} is not a modifier; use Ctrl, Alt, Shift or Meta",
                    quote(&shorten(name, 30))
                ));
            }
        })
    }
}

impl FromStr for Key {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let mut characters = name.chars();
        if let (Some(only), None) = (characters.next(), characters.next())
            && !only.is_control()
        {
            return Ok(Self::Character(only));
        }
        let plain = name.to_lowercase().replace(['_', ' '], "");
        let named = NAMED.iter().find(|(_, names)| names.split(' ').any(|known| known == plain));
        let function = plain.strip_prefix('f').and_then(|number| number.parse().ok());
        named
            .map(|(key, _)| *key)
            .or(function.filter(|number| (1..=12).contains(number)).map(Self::Function))
            .or(name.parse().ok().map(Self::Modifier))
            .ok_or_else(|| {
                let known = NAMED.map(|(key, _)| key.to_string()).join(", ");
                format!(
                    "{} is not a key; use one character, F1 to F12, or one of {known}",
                    quote(&shorten(name, 30))
                )
            })
    }
}

impl FromStr for Chord {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        // The last character is part of the key, even if it is a plus.
        let last = text.char_indices().next_back().map_or(0, |(at, _)| at);
        let (modifiers, key) = text.split_at(text[..last].rfind('+').map_or(0, |plus| plus + 1));
        let modifiers: BTreeSet<Modifier> =
            modifiers.split_terminator('+').map(str::parse).collect::<Result<_, _>>()?;
        let key = match key.trim().parse()? {
            // Ctrl+S is how people write it, and they do not mean Shift.
            Key::Character(letter) if !modifiers.is_empty() => {
                Key::Character(letter.to_ascii_lowercase())
            }
            key => key,
        };
        Ok(Self { modifiers, key })
    }
}

impl Chord {
    /// Whether nearly every app has it, as for copying or saving.
    pub fn is_every_apps(&self) -> bool {
        let has_one =
            [Modifier::Ctrl, Modifier::Meta].iter().any(|it| self.modifiers.iter().eq([it]));
        has_one && matches!(self.key, Key::Character('a' | 'c' | 'f' | 's' | 'v' | 'x' | 'z'))
    }

    /// Reads a take-back key, which must not be something that ordinary typing presses.
    pub fn shortcut(text: &str) -> Result<Self, String> {
        let chord: Self = text.parse()?;
        if !chord.is_command() {
            return Err("it needs Ctrl, Alt or Meta, as in Ctrl+Alt+K".into());
        }
        match chord.key {
            Key::Character(other) if !other.is_ascii_alphanumeric() => {
                Err("it must end in a letter, a digit or a named key".into())
            }
            Key::Modifier(_) => Err("it must end in a letter, a digit or a named key".into()),
            _ => Ok(chord),
        }
    }

    /// It has a modifier other than Shift, so it types nothing.
    pub fn is_command(&self) -> bool {
        self.modifiers.iter().any(|modifier| *modifier != Modifier::Shift)
    }

    /// The system takes it, whichever app has the focus, and it may open a launcher or a terminal.
    pub(crate) fn is_the_systems(&self) -> bool {
        let has =
            |modifier| self.modifiers.contains(&modifier) || self.key == Key::Modifier(modifier);
        let switches = matches!(self.key, Key::Tab | Key::Space | Key::Escape);
        if cfg!(target_os = "macos") {
            return switches && has(Modifier::Meta)
                || has(Modifier::Ctrl) && matches!(self.key, Key::Function(_));
        }
        has(Modifier::Meta)
            || has(Modifier::Alt)
                && (has(Modifier::Ctrl) || switches || matches!(self.key, Key::Function(1..=3)))
            || has(Modifier::Ctrl) && self.key == Key::Escape
    }

    /// Further modifiers do not hide a shortcut, since the agent may be holding one.
    pub fn includes(&self, shortcut: &Self) -> bool {
        self.key == shortcut.key && self.modifiers.is_superset(&shortcut.modifiers)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Character(character) => write!(f, "{character}"),
            Self::Function(number) => write!(f, "F{number}"),
            Self::Modifier(modifier) => write!(f, "{modifier:?}"),
            named => write!(f, "{named:?}"),
        }
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.modifiers.iter().try_for_each(|modifier| write!(f, "{modifier:?}+"))?;
        match self.key {
            Key::Character(letter) if !self.modifiers.is_empty() => {
                write!(f, "{}", letter.to_ascii_uppercase())
            }
            key => key.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn chords_are_read_as_people_write_them() {
        for (text, read) in [
            ("control+s", Some("Ctrl+S")),
            (" Shift + CMD + ArrowLeft ", Some("Shift+Meta+Left")),
            ("Ctrl++", Some("Ctrl++")),
            ("+", Some("+")),
            ("A", Some("A")),
            ("Page_Down", Some("PageDown")),
            ("super", Some("Meta")),
            ("alt+f4", Some("Alt+F4")),
            ("F13", None),
            ("Ctrl+", None),
            ("Hyper+a", None),
            ("hello", None),
            ("", None),
        ] {
            assert_eq!(
                text.parse::<Chord>().ok().map(|chord| chord.to_string()).as_deref(),
                read,
                "{text}"
            );
        }
        for unfit in ["K", "Shift+K", "Ctrl+Alt", "Ctrl+é"] {
            assert!(Chord::shortcut(unfit).is_err(), "{unfit}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn what_a_card_shows_reads_back_as_the_same_chord(text in "((ctrl|Alt|shift|cmd| ?)\\+){0,3}(\\PC|f[0-9]{1,2}|esc|alt|\\+)") {
            if let Ok(chord) = text.parse::<Chord>() {
                prop_assert_eq!(chord.to_string().parse::<Chord>(), Ok(chord));
            }
        }
    }
}
