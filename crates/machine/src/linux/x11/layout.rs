//! Which key, with which modifiers, gives each symbol in the layout that is active.

use std::collections::HashMap;

use reins_desktop::{Key, Modifier};
use x11rb::{
    connection::RequestConnection,
    protocol::{
        xkb::{self, ConnectionExt as _, GetMapRequest, KeySymMap, KeyType, MapPart},
        xproto::{ConnectionExt as _, Keycode, ModMask},
    },
};
use xkeysym::key as sym;

use super::{Answer, Server};
use crate::system::symbols::symbol_for;

pub(super) const KEYBOARD: xkb::DeviceSpec = 0x100;

#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub code: Keycode,
    pub shift: bool,
    pub alt_gr: bool,
}

pub(super) struct Layout {
    strokes: HashMap<u32, Stroke>,
    /// Keys with no symbol, which can be lent one.
    pub spare: Vec<Keycode>,
    /// The keys of each of the eight modifier bits.
    modifier_keys: Vec<Vec<Keycode>>,
    keys: Vec<(Keycode, KeySymMap)>,
}

impl Layout {
    /// As it is with Caps Lock off.
    pub fn read(server: &Server) -> Answer<Self> {
        let connection = &server.connection;
        connection.xkb_use_extension(1, 0)?.reply()?;
        let state = connection.xkb_get_state(KEYBOARD)?.reply()?;
        let full = MapPart::KEY_TYPES | MapPart::KEY_SYMS;
        let request = GetMapRequest { device_spec: KEYBOARD, full, ..GetMapRequest::default() };
        let map = connection.send_trait_request_with_reply(request)?.reply()?;
        let types = map.map.types_rtrn.unwrap_or_default();
        let keys: Vec<_> =
            (map.first_key_sym..=u8::MAX).zip(map.map.syms_rtrn.unwrap_or_default()).collect();
        let modifiers = connection.get_modifier_mapping()?.reply()?;
        let modifier_keys = modifiers
            .keycodes
            .chunks(usize::from(modifiers.keycodes_per_modifier()).max(1))
            .map(Vec::from)
            .collect();
        // Keycode 8 is no key at all to Chromium.
        let spare = keys
            .iter()
            .filter(|(code, key)| *code > 8 && key.syms.iter().all(|symbol| *symbol == 0));
        let mut layout = Self {
            strokes: HashMap::new(),
            spare: spare.map(|(code, _)| *code).collect(),
            modifier_keys,
            keys,
        };

        let locked = state.locked_mods.bits() & !ModMask::LOCK.bits();
        for (shift, alt_gr) in [(false, false), (true, false), (false, true), (true, true)] {
            let level_three =
                layout.stroke(sym::ISO_Level3_Shift).and_then(|stroke| layout.bit_of(stroke.code));
            let Some(extra) = (if alt_gr { level_three } else { Some(0) }) else { break };
            let held = locked | extra | if shift { ModMask::SHIFT.bits() } else { 0 };
            for (code, key) in &layout.keys {
                if let Some(symbol) = symbol_of(key, &types, state.group.into(), held) {
                    layout.strokes.entry(symbol).or_insert(Stroke { code: *code, shift, alt_gr });
                }
            }
        }
        Ok(layout)
    }

    pub fn stroke(&self, symbol: u32) -> Option<Stroke> {
        self.strokes.get(&symbol).copied()
    }

    /// Every key that has the symbol in any layout.
    pub fn keys_with(&self, symbol: u32) -> Vec<Keycode> {
        let keys = self.keys.iter().filter(|(_, key)| key.syms.contains(&symbol));
        keys.map(|(code, _)| *code).collect()
    }

    /// Where a Latin letter's shortcut is pressed under a layout that lacks the letter: apps go by
    /// the key's place.
    pub fn place_of(&self, letter: char) -> Option<Keycode> {
        const US_ROWS: [(Keycode, &str); 3] =
            [(24, "qwertyuiop"), (38, "asdfghjkl"), (52, "zxcvbnm")];
        let mut keys = US_ROWS.into_iter().flat_map(|(first, row)| (first..).zip(row.chars()));
        let (on_us, _) = keys.find(|(_, other)| *other == letter)?;
        Some(self.keys_with(letter.into()).first().copied().unwrap_or(on_us))
    }

    /// Both its left and its right key.
    pub fn keys_of(&self, modifier: Modifier) -> Vec<Keycode> {
        let left = self.stroke(symbol_for(Key::Modifier(modifier))).map(|stroke| stroke.code);
        let has_it = |keys: &&Vec<Keycode>| left.is_some_and(|left| keys.contains(&left));
        self.modifier_keys.iter().find(has_it).cloned().unwrap_or_default()
    }

    fn bit_of(&self, code: Keycode) -> Option<u16> {
        self.modifier_keys.iter().position(|keys| keys.contains(&code)).map(|index| 1 << index)
    }
}

fn symbol_of(key: &KeySymMap, types: &[KeyType], group: u8, held: u16) -> Option<u32> {
    let group = usize::from(group.checked_rem(key.group_info & 0x0f)?);
    let kind = types.get(usize::from(*key.kt_index.get(group)?))?;
    let held = held & kind.mods_mask.bits();
    let entry = kind.map.iter().find(|entry| entry.active && entry.mods_mask.bits() == held);
    let level = entry.map_or(0, |entry| entry.level.into());
    key.syms.get(group * usize::from(key.width) + level).copied().filter(|symbol| *symbol != 0)
}
