//! Hearing the take-back key when its registered shortcut cannot.
//!
//! That shortcut is deaf while a menu holds the keyboard, and is polled only twenty times a second.
//! Raw events always arrive. Only which keys are down just now is kept.

use std::{
    collections::HashSet,
    sync::{Arc, Weak},
};

use reins_desktop::Chord;
use x11rb::{
    connection::Connection,
    protocol::{
        Event,
        xinput::{self, ConnectionExt as _, XIEventMask},
        xproto::{ConnectionExt as _, Keycode},
    },
};

use super::{Answer, Server, layout::Layout};
use crate::system::symbols::symbol_for;

/// It listens until it is dropped.
pub struct KeyWatch {
    _alive: Arc<()>,
}

impl KeyWatch {
    pub fn start(chord: &Chord, pressed: impl Fn() + Send + 'static) -> Result<Self, String> {
        let server = Server::connect().map_err(|error| error.to_string())?;
        let wanted = subscribe(&server).and_then(|()| keys_for(&server, chord));
        let wanted =
            wanted.map_err(|error| format!("the X server does not report keys ({error})"))?;
        if wanted.iter().any(Vec::is_empty) {
            return Err("this keyboard layout does not have that key".into());
        }
        let alive = Arc::new(());
        let chord = chord.clone();
        let watch = Arc::downgrade(&alive);
        std::thread::spawn(move || listen(&server, &chord, wanted, &watch, pressed));
        Ok(Self { _alive: alive })
    }
}

fn subscribe(server: &Server) -> Answer<()> {
    // From 2.1, raw events are sent during a grab too.
    server.connection.xinput_xi_query_version(2, 2)?.reply()?;
    let mask = vec![XIEventMask::RAW_KEY_PRESS | XIEventMask::RAW_KEY_RELEASE];
    server
        .connection
        .xinput_xi_select_events(
            server.root,
            &[xinput::EventMask { deviceid: xinput::Device::ALL_MASTER.into(), mask }],
        )?
        .check()
}

/// The keys that can stand for each part of the chord, its own key first.
fn keys_for(server: &Server, chord: &Chord) -> Answer<Vec<Vec<Keycode>>> {
    let layout = Layout::read(server)?;
    let modifiers = chord.modifiers.iter().map(|modifier| layout.keys_of(*modifier));
    Ok([layout.keys_with(symbol_for(chord.key))].into_iter().chain(modifiers).collect())
}

fn listen(
    server: &Server,
    chord: &Chord,
    mut wanted: Vec<Vec<Keycode>>,
    watch: &Weak<()>,
    pressed: impl Fn(),
) -> Answer<()> {
    let mut down = HashSet::new();
    loop {
        match server.connection.wait_for_event()? {
            _ if watch.strong_count() == 0 => return Ok(()),
            Event::XinputRawKeyRelease(event) => drop(down.remove(&(event.detail as Keycode))),
            Event::XinputRawKeyPress(event) => {
                let code = event.detail as Keycode;
                down.insert(code);
                if !wanted[1..].iter().all(|keys| keys.iter().any(|key| down.contains(key))) {
                    continue;
                }
                // The layout may have changed since the last time.
                let now = keys_for(server, chord)?;
                if now.iter().all(|keys| !keys.is_empty()) {
                    wanted = now;
                }
                if wanted[0].contains(&code) {
                    pressed();
                }
                // A release is lost when the user switches to another console.
                let keymap = server.connection.query_keymap()?.reply()?.keys;
                if !wanted[1..].iter().any(|keys| keys.contains(&code)) {
                    down.retain(|key| keymap[usize::from(key / 8)] & (1 << (key % 8)) != 0);
                }
            }
            _ => {}
        }
    }
}
