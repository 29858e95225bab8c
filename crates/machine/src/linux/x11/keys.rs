//! Typing with the keys of the user's own layout.
//!
//! enigo's own typing gives each shifted character to a spare key, and takes it back before a busy
//! app has looked it up. Here only a symbol that the layout lacks borrows a key, and it keeps the
//! key until the app has shown that it is done.

use std::{
    collections::{HashMap, HashSet},
    time::{Duration, Instant},
};

use enigo::Enigo;
use reins_desktop::{Chord, Key, Modifier, Result};
use x11rb::{
    protocol::{
        xkb::ConnectionExt as _,
        xproto::{ConnectionExt as _, KEY_PRESS_EVENT, KEY_RELEASE_EVENT, Keycode, ModMask},
        xtest::ConnectionExt as _,
    },
    wrapper::ConnectionExt as _,
};

use super::{
    Answer, Server,
    layout::{KEYBOARD, Layout, Stroke},
    receipt::Receipt,
};
use crate::{fault::fault, system::symbols::symbol_for};

const SETTLE_TIME: Duration = Duration::from_secs(1);

pub(crate) struct Keys {
    server: Server,
    /// Read at the first key.
    layout: Option<Layout>,
    lent: HashMap<u32, Keycode>,
    touched: HashSet<Keycode>,
    /// A lent key has been pressed, or keys have been lent anew, since the app last caught up.
    is_unsettled: bool,
    receipt: Receipt,
    caps_lock_was_on: bool,
}

impl Keys {
    pub fn new() -> Result<Self> {
        let server = Server::connect()?;
        server.connection.xkb_use_extension(1, 0).map_err(fault)?.reply().map_err(fault)?;
        Ok(Self {
            server,
            layout: None,
            lent: HashMap::new(),
            touched: HashSet::new(),
            is_unsettled: false,
            receipt: Receipt::default(),
            caps_lock_was_on: false,
        })
    }

    pub fn modifier(&mut self, _: &mut Enigo, modifier: Modifier, down: bool) -> Result<()> {
        let stroke = self.layout()?.stroke(symbol_for(Key::Modifier(modifier)));
        let stroke =
            stroke.ok_or_else(|| fault(format!("the keyboard has no {modifier:?} key")))?;
        self.send([(stroke.code, down)])
    }

    pub fn tap(&mut self, _: &mut Enigo, chord: &Chord) -> Result<()> {
        let key = chord.key;
        let layout = self.layout()?;
        if let Key::Character(letter) = key
            && chord.is_command()
            && layout.stroke(symbol_for(key)).is_none()
            && let Some(code) = layout.place_of(letter)
        {
            return self.send(click(code));
        }
        while !self.strike(symbol_for(key), "")? {
            self.settle()?;
        }
        Ok(())
    }

    pub fn type_char(&mut self, _: &mut Enigo, character: char, upcoming: &str) -> Result<bool> {
        self.strike(symbol_for(Key::Character(character)), upcoming)
    }

    pub fn has_caught_up(&mut self) -> Result<bool> {
        let has = self.receipt.poll(&self.server, self.is_unsettled).map_err(fault)?;
        self.is_unsettled &= !has;
        Ok(has)
    }

    /// For when there is nobody to keep waiting, so it gives up soon.
    fn settle(&mut self) -> Result<()> {
        let end = Instant::now() + SETTLE_TIME;
        while self.is_unsettled && Instant::now() < end && !self.has_caught_up()? {
            std::thread::sleep(Duration::from_millis(2));
        }
        self.is_unsettled = false;
        Ok(())
    }

    pub fn is_crowded(&mut self) -> Result<bool> {
        Ok(self
            .server
            .connection
            .xkb_get_state(KEYBOARD)
            .map_err(fault)?
            .reply()
            .map_err(fault)?
            .base_mods
            .bits()
            != 0)
    }

    fn layout(&mut self) -> Result<&Layout> {
        if self.layout.is_none() {
            // The server takes on the layout of whichever keyboard was last used, and ours may differ.
            let shift = Layout::read(&self.server)
                .map_err(fault)?
                .stroke(symbol_for(Key::Modifier(Modifier::Shift)));
            self.send(shift.into_iter().flat_map(|shift| click(shift.code)))?;
            self.caps_lock_was_on = self.set_caps_lock(false).map_err(fault)?;
            self.layout = Some(Layout::read(&self.server).map_err(fault)?);
        }
        Ok(self.layout.as_ref().expect("it was just read"))
    }

    fn strike(&mut self, symbol: u32, upcoming: &str) -> Result<bool> {
        let layout = self.layout()?;
        let [shift, alt_gr] = [xkeysym::key::Shift_L, xkeysym::key::ISO_Level3_Shift]
            .map(|symbol| layout.stroke(symbol));
        let stroke = match (layout.stroke(symbol), self.lent.get(&symbol)) {
            (Some(stroke), _) => stroke,
            (None, Some(code)) => {
                self.is_unsettled = true;
                Stroke { code: *code, shift: false, alt_gr: false }
            }
            (None, None) if self.is_unsettled => return Ok(false),
            (None, None) => return self.lend(symbol, upcoming).map(|()| false),
        };
        let held = [shift.filter(|_| stroke.shift), alt_gr.filter(|_| stroke.alt_gr)]
            .into_iter()
            .flatten();
        let presses = held.clone().map(|key| (key.code, true));
        let releases = held.rev().map(|key| (key.code, false));
        self.send(presses.chain(click(stroke.code)).chain(releases)).map(|()| true)
    }

    /// Each key, and whether it goes down. enigo would make two round trips for every one.
    fn send(&mut self, events: impl IntoIterator<Item = (Keycode, bool)>) -> Result<()> {
        let Server { connection, root, .. } = &self.server;
        for (code, down) in events {
            let kind = if down { KEY_PRESS_EVENT } else { KEY_RELEASE_EVENT };
            connection
                .xtest_fake_input(kind, code, x11rb::CURRENT_TIME, *root, 0, 0, 0)
                .map_err(fault)?;
        }
        self.receipt = Receipt::default();
        connection.sync().map_err(fault)
    }

    /// Gives the spare keys to the next symbols that need one, since each lending costs a wait.
    fn lend(&mut self, first: u32, upcoming: &str) -> Result<()> {
        let layout = self.layout.as_ref().filter(|layout| !layout.spare.is_empty());
        let layout = layout.ok_or_else(|| {
            fault("the keyboard has no spare key for a character that its layout lacks")
        })?;
        let mut seen = HashSet::new();
        let symbols = [first]
            .into_iter()
            .chain(upcoming.chars().map(|character| symbol_for(Key::Character(character))));
        let lacking =
            symbols.filter(|symbol| layout.stroke(*symbol).is_none() && seen.insert(*symbol));
        for (code, symbol) in layout.spare.iter().copied().zip(lacking) {
            self.bind(code, symbol).map_err(fault)?;
            self.lent.retain(|_, other| *other != code);
            self.lent.insert(symbol, code);
            self.touched.insert(code);
        }
        (self.is_unsettled, self.receipt) = (true, Receipt::default());
        Ok(())
    }

    /// At both levels, or the server would give the first level a capital's small letter.
    fn bind(&self, code: Keycode, symbol: u32) -> Answer<()> {
        self.server.connection.change_keyboard_mapping(1, code, 2, &[symbol; 2])?.check()
    }

    /// Returns whether it was on.
    fn set_caps_lock(&self, on: bool) -> Answer<bool> {
        let connection = &self.server.connection;
        let none = ModMask::default();
        let was_on =
            connection.xkb_get_state(KEYBOARD)?.reply()?.locked_mods.contains(ModMask::LOCK);
        let locks = if on { ModMask::LOCK } else { none };
        connection
            .xkb_latch_lock_state(
                KEYBOARD,
                ModMask::LOCK,
                locks,
                false,
                0u8.into(),
                none,
                false,
                0,
            )?
            .check()?;
        Ok(was_on)
    }
}

fn click(code: Keycode) -> [(Keycode, bool); 2] {
    [(code, true), (code, false)]
}

impl Drop for Keys {
    fn drop(&mut self) {
        let _ = self.settle();
        for code in &self.touched {
            let _ = self.bind(*code, x11rb::NO_SYMBOL);
        }
        if self.caps_lock_was_on {
            let _ = self.set_caps_lock(true);
        }
    }
}
