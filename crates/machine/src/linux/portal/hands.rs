//! Input through the portal.

use std::{sync::Arc, time::Duration};

use reins_desktop::{Button, Chord, Hands, Key, Modifier, Point, Result};

use super::{
    own_windows,
    session::{Options, Session},
    typist::{Entry, Typist},
};
use crate::{
    fault::fault,
    hands::note,
    system::{atspi::Tree, symbols::symbol_for},
};

/// The portal answers before the app has the key.
const DELIVERY: Duration = Duration::from_millis(10);

pub(super) struct PortalHands {
    pub session: Arc<Session>,
    pub tree: Arc<Tree>,
    /// Of each stream.
    pub scales: Vec<f64>,
    /// Where the pointer was last sent.
    pub last: Option<Point>,
    pub buttons: Vec<Button>,
    pub modifiers: Vec<Modifier>,
    pub typist: Typist,
}

impl PortalHands {
    fn key(&self, key: Key, down: bool) -> Result<()> {
        let arguments =
            (&self.session.handle, Options::new(), symbol_for(key) as i32, u32::from(down));
        self.session.notify("NotifyKeyboardKeysym", &arguments)
    }

    fn tap(&self, key: Key) -> Result<()> {
        self.key(key, true).and(self.key(key, false))
    }
}

impl Hands for PortalHands {
    fn pointer(&mut self) -> Result<Point> {
        Err(fault("Wayland does not tell where the pointer is"))
    }

    fn move_to(&mut self, point: Point) -> Result<()> {
        let mut streams = self.session.streams.iter().zip(&self.scales);
        let (stream, scale) = streams
            .find(|(it, _)| it.area.contains(point))
            .ok_or_else(|| fault("that point is on no shared display"))?;
        let session = &self.session;
        let move_within = |x: i32, y: i32| {
            let arguments =
                (&session.handle, Options::new(), stream.node, f64::from(x), f64::from(y));
            session.notify("NotifyPointerMotionAbsolute", &arguments)
        };
        let last = self.last.replace(point).filter(|_| !self.buttons.is_empty());
        if *scale == 1.0 {
            return move_within(point.x - stream.area.x, point.y - stream.area.y);
        }
        // On a scaled display, desktops differ on the unit of a place, and agree on its corner and on distances.
        let corner = Point { x: stream.area.x, y: stream.area.y };
        let from = last.map_or_else(|| move_within(0, 0).map(|()| corner), Ok)?;
        let arguments = (
            &session.handle,
            Options::new(),
            f64::from(point.x - from.x),
            f64::from(point.y - from.y),
        );
        session.notify("NotifyPointerMotion", &arguments)
    }

    fn button(&mut self, button: Button, down: bool) -> Result<()> {
        note(&mut self.buttons, button, down);
        self.typist.note_input();
        let code = crate::system::symbols::code_for(button) as i32;
        self.session.notify(
            "NotifyPointerButton",
            &(&self.session.handle, Options::new(), code, u32::from(down)),
        )
    }

    fn scroll(&mut self, dx: i32, dy: i32) -> Result<()> {
        let mut turns = [(1u32, dx), (0, dy)].into_iter().filter(|(_, steps)| *steps != 0);
        turns.try_for_each(|(axis, steps)| {
            self.session.notify(
                "NotifyPointerAxisDiscrete",
                &(&self.session.handle, Options::new(), axis, steps),
            )
        })
    }

    fn modifier(&mut self, modifier: Modifier, down: bool) -> Result<()> {
        note(&mut self.modifiers, modifier, down);
        self.key(Key::Modifier(modifier), down)
    }

    fn press(&mut self, chord: &Chord) -> Result<()> {
        chord.modifiers.iter().try_for_each(|modifier| self.modifier(*modifier, true))?;
        self.tap(chord.key)?;
        self.typist.note_input();
        chord.modifiers.iter().rev().try_for_each(|modifier| self.modifier(*modifier, false))
    }

    fn type_some(&mut self, text: &str) -> Result<usize> {
        match self.typist.enter(&self.tree, text)? {
            Entry::Inserted(bytes) => Ok(bytes),
            Entry::NotYet => Ok(0),
            Entry::ByKey(character) => {
                self.tap(Key::Character(character)).map(|()| character.len_utf8())
            }
        }
    }

    fn has_caught_up(&mut self) -> Result<bool> {
        std::thread::sleep(DELIVERY);
        let active = self.tree.active_window();
        Ok(active.and_then(|window| window.process).is_none_or(|it| self.tree.answers(it)))
    }

    /// The portal does not tell.
    fn is_crowded(&mut self) -> Result<bool> {
        Ok(false)
    }

    fn is_over_reins(&mut self) -> bool {
        own_windows::have_pointer()
    }
}

impl Drop for PortalHands {
    fn drop(&mut self) {
        for button in self.buttons.clone() {
            let _ = self.button(button, false);
        }
        for modifier in self.modifiers.clone() {
            let _ = self.modifier(modifier, false);
        }
    }
}
