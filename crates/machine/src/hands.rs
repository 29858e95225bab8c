//! The mouse, and what must be let go of afterwards.

use std::ops::{Deref, DerefMut};

use enigo::{Axis, Coordinate, Direction, Enigo, Mouse, Settings};
use reins_desktop::{Button, Chord, Hands, Modifier, Point, Result};

use crate::{fault::fault, system::Keys};

pub(crate) struct EnigoHands {
    enigo: Lingering,
    keys: Keys,
    buttons: Vec<Button>,
    modifiers: Vec<Modifier>,
}

fn connect() -> Result<Enigo> {
    Enigo::new(&Settings {
        linux_delay: 0,
        open_prompt_to_get_permissions: false,
        ..Settings::default()
    })
    .map_err(fault)
}

pub(crate) fn direction(down: bool) -> Direction {
    if down { Direction::Press } else { Direction::Release }
}

impl EnigoHands {
    pub fn new() -> Result<Self> {
        Ok(Self {
            enigo: Lingering(Some(connect()?)),
            keys: Keys::new()?,
            buttons: Vec::new(),
            modifiers: Vec::new(),
        })
    }
}

pub(crate) fn note<T: PartialEq>(held: &mut Vec<T>, one: T, down: bool) {
    held.retain(|other| *other != one);
    held.extend(down.then_some(one));
}

impl Hands for EnigoHands {
    fn pointer(&mut self) -> Result<Point> {
        self.enigo.location().map(|(x, y)| Point { x, y }).map_err(fault)
    }

    fn move_to(&mut self, Point { x, y }: Point) -> Result<()> {
        self.enigo.move_mouse(x, y, Coordinate::Abs).map_err(fault)
    }

    fn button(&mut self, button: Button, down: bool) -> Result<()> {
        note(&mut self.buttons, button, down);
        let button = match button {
            Button::Left => enigo::Button::Left,
            Button::Right => enigo::Button::Right,
            Button::Middle => enigo::Button::Middle,
        };
        self.enigo.button(button, direction(down)).map_err(fault)
    }

    fn scroll(&mut self, dx: i32, dy: i32) -> Result<()> {
        let mut turns = [(dx, Axis::Horizontal), (dy, Axis::Vertical)]
            .into_iter()
            .filter(|(steps, _)| *steps != 0);
        turns.try_for_each(|(steps, axis)| self.enigo.scroll(steps, axis).map_err(fault))
    }

    fn modifier(&mut self, modifier: Modifier, down: bool) -> Result<()> {
        note(&mut self.modifiers, modifier, down);
        self.keys.modifier(&mut self.enigo, modifier, down)
    }

    fn press(&mut self, chord: &Chord) -> Result<()> {
        chord.modifiers.iter().try_for_each(|modifier| self.modifier(*modifier, true))?;
        self.keys.tap(&mut self.enigo, chord)?;
        chord.modifiers.iter().rev().try_for_each(|modifier| self.modifier(*modifier, false))
    }

    fn type_some(&mut self, text: &str) -> Result<usize> {
        let Some(first) = text.chars().next() else { return Ok(0) };
        let is_typed = self.keys.type_char(&mut self.enigo, first, text)?;
        Ok(if is_typed { first.len_utf8() } else { 0 })
    }

    fn has_caught_up(&mut self) -> Result<bool> {
        self.keys.has_caught_up()
    }

    fn is_crowded(&mut self) -> Result<bool> {
        self.keys.is_crowded()
    }
}

impl Drop for EnigoHands {
    fn drop(&mut self) {
        for button in self.buttons.clone() {
            let _ = self.button(button, false);
        }
        for modifier in self.modifiers.clone() {
            let _ = self.modifier(modifier, false);
        }
    }
}

/// On macOS, dropping it sleeps 20 ms for each event that it sent, which nobody should wait for.
struct Lingering(Option<Enigo>);

impl Deref for Lingering {
    type Target = Enigo;

    fn deref(&self) -> &Enigo {
        self.0.as_ref().expect("it is taken only when dropped")
    }
}

impl DerefMut for Lingering {
    fn deref_mut(&mut self) -> &mut Enigo {
        self.0.as_mut().expect("it is taken only when dropped")
    }
}

impl Drop for Lingering {
    fn drop(&mut self) {
        let enigo = self.0.take();
        std::thread::spawn(move || drop(enigo));
    }
}
