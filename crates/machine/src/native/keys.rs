//! The keyboard on macOS and Windows, which take text as text whatever the layout.

use std::time::Duration;

use enigo::{Direction, Enigo, Key as Native, Keyboard};
use reins_desktop::{Chord, Key, Modifier, Result};

use super::os;
use crate::{fault::fault, hands::direction};

/// Neither system tells when an app has handled a key, so keys are paced instead.
const PACE: Duration = Duration::from_millis(1);

pub(crate) struct Keys;

impl Keys {
    pub fn new() -> Result<Self> {
        Ok(Self)
    }

    pub fn modifier(&mut self, enigo: &mut Enigo, modifier: Modifier, down: bool) -> Result<()> {
        enigo.key(native(Key::Modifier(modifier)), direction(down)).map_err(fault)
    }

    pub fn tap(&mut self, enigo: &mut Enigo, chord: &Chord) -> Result<()> {
        match chord.key {
            Key::Character(character) if chord.modifiers.is_empty() => {
                self.type_char(enigo, character, "").map(drop)
            }
            Key::Character(character) => os::tap_character(enigo, character),
            key => enigo.key(native(key), Direction::Click).map_err(fault),
        }
    }

    pub fn type_char(
        &mut self,
        enigo: &mut Enigo,
        character: char,
        _upcoming: &str,
    ) -> Result<bool> {
        match character {
            '\n' => enigo.key(Native::Return, Direction::Click),
            '\t' => enigo.key(Native::Tab, Direction::Click),
            _ => enigo.text(character.encode_utf8(&mut [0; 4])),
        }
        .map_err(fault)?;
        std::thread::sleep(PACE);
        Ok(true)
    }

    pub fn has_caught_up(&mut self) -> Result<bool> {
        std::thread::sleep(PACE);
        Ok(true)
    }

    pub fn is_crowded(&mut self) -> Result<bool> {
        Ok(os::is_modifier_down())
    }
}

fn native(key: Key) -> Native {
    use Native::{F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12};
    match key {
        Key::Character(character) => Native::Unicode(character),
        Key::Function(number) => {
            [F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12][usize::from(number) - 1]
        }
        Key::Modifier(Modifier::Ctrl) => Native::Control,
        Key::Modifier(Modifier::Alt) => Native::Alt,
        Key::Modifier(Modifier::Shift) => Native::Shift,
        Key::Modifier(Modifier::Meta) => Native::Meta,
        Key::Enter => Native::Return,
        Key::Tab => Native::Tab,
        Key::Space => Native::Space,
        Key::Escape => Native::Escape,
        Key::Backspace => Native::Backspace,
        Key::Delete => Native::Delete,
        Key::Home => Native::Home,
        Key::End => Native::End,
        Key::PageUp => Native::PageUp,
        Key::PageDown => Native::PageDown,
        Key::Left => Native::LeftArrow,
        Key::Right => Native::RightArrow,
        Key::Up => Native::UpArrow,
        Key::Down => Native::DownArrow,
    }
}
