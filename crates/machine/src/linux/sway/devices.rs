//! A keyboard and a mouse of Reins's own, through the wlroots protocols.

use std::{io::Write, os::fd::AsFd, time::Instant};

use reins_desktop::{Area, Button, Key, Modifier, Point, Result};
use wayland_client::{
    Connection, Dispatch, EventQueue, QueueHandle, delegate_noop,
    globals::{GlobalListContents, registry_queue_init},
    protocol::{
        wl_pointer::{Axis, AxisSource, ButtonState},
        wl_registry::{self, WlRegistry},
        wl_seat::WlSeat,
    },
};
use wayland_protocols_misc::zwp_virtual_keyboard_v1::client::{
    zwp_virtual_keyboard_manager_v1::ZwpVirtualKeyboardManagerV1 as KeyboardManager,
    zwp_virtual_keyboard_v1::ZwpVirtualKeyboardV1 as Keyboard,
};
use wayland_protocols_wlr::virtual_pointer::v1::client::{
    zwlr_virtual_pointer_manager_v1::ZwlrVirtualPointerManagerV1 as PointerManager,
    zwlr_virtual_pointer_v1::ZwlrVirtualPointerV1 as Pointer,
};

use super::keymap::{self, Keymap};
use crate::{fault::fault, system::symbols::code_for};

const XKB_FORMAT: u32 = 1;
const WHEEL_STEP: f64 = 15.0;

/// None of these objects has anything to tell.
struct Deaf;

impl Dispatch<WlRegistry, GlobalListContents> for Deaf {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}
delegate_noop!(Deaf: ignore WlSeat);
delegate_noop!(Deaf: KeyboardManager);
delegate_noop!(Deaf: Keyboard);
delegate_noop!(Deaf: PointerManager);
delegate_noop!(Deaf: Pointer);

/// They stay plugged in between actions, since an app closes its menu when a device goes.
pub(super) struct Devices {
    queue: EventQueue<Deaf>,
    keyboard: Keyboard,
    pointer: Pointer,
    keymap: Keymap,
    modifiers: u32,
    started: Instant,
}

impl Devices {
    pub fn plug_in() -> Result<Self> {
        let connection = Connection::connect_to_env().map_err(fault)?;
        let (globals, queue) = registry_queue_init::<Deaf>(&connection).map_err(fault)?;
        let handle = &queue.handle();
        let lacking = |_| fault("the compositor offers no virtual keyboard and mouse");
        let seat: WlSeat = globals.bind(handle, 1..=1, ()).map_err(lacking)?;
        let keyboards: KeyboardManager = globals.bind(handle, 1..=1, ()).map_err(lacking)?;
        let pointers: PointerManager = globals.bind(handle, 1..=1, ()).map_err(lacking)?;
        let mut devices = Self {
            keyboard: keyboards.create_virtual_keyboard(&seat, handle, ()),
            pointer: pointers.create_virtual_pointer(Some(&seat), handle, ()),
            queue,
            keymap: Keymap::default(),
            modifiers: 0,
            started: Instant::now(),
        };
        devices.send_keymap().map(|()| devices)
    }

    fn time(&self) -> u32 {
        self.started.elapsed().as_millis() as u32
    }

    /// Returns once the compositor has handled all that was sent.
    fn flush(&mut self) -> Result<()> {
        self.queue.roundtrip(&mut Deaf).map(drop).map_err(fault)
    }

    pub fn send_keymap(&mut self) -> Result<()> {
        let text = self.keymap.text();
        let mut file = tempfile::tempfile().map_err(fault)?;
        file.write_all(text.as_bytes()).map_err(fault)?;
        self.keyboard.keymap(XKB_FORMAT, file.as_fd(), text.len() as u32);
        self.keyboard.modifiers(self.modifiers, 0, 0, 0);
        self.flush()
    }

    /// `whole` is what all the displays cover together.
    pub fn move_to(&mut self, point: Point, whole: Area) -> Result<()> {
        // To the middle of the pixel, so that rounding at a scale stays inside it.
        let along = |at: i32, start: i32| at.abs_diff(start) * 2 + 1;
        self.pointer.motion_absolute(
            self.time(),
            along(point.x, whole.x),
            along(point.y, whole.y),
            whole.width * 2,
            whole.height * 2,
        );
        self.pointer.frame();
        self.flush()
    }

    pub fn button(&mut self, button: Button, down: bool) -> Result<()> {
        let code = code_for(button);
        self.pointer.button(
            self.time(),
            code,
            if down { ButtonState::Pressed } else { ButtonState::Released },
        );
        self.pointer.frame();
        self.flush()
    }

    pub fn scroll(&mut self, dx: i32, dy: i32) -> Result<()> {
        for (axis, steps) in [(Axis::HorizontalScroll, dx), (Axis::VerticalScroll, dy)] {
            if steps != 0 {
                self.pointer.axis_discrete(self.time(), axis, f64::from(steps) * WHEEL_STEP, steps);
                self.pointer.axis_source(AxisSource::Wheel);
                self.pointer.frame();
            }
        }
        self.flush()
    }

    fn queue_modifier(&mut self, (code, bit): (u32, u32), down: bool) {
        self.modifiers = if down { self.modifiers | bit } else { self.modifiers & !bit };
        self.keyboard.key(self.time(), code, down.into());
        self.keyboard.modifiers(self.modifiers, 0, 0, 0);
    }

    pub fn modifier(&mut self, modifier: Modifier, down: bool) -> Result<()> {
        self.queue_modifier(keymap::modifier(modifier), down);
        self.flush()
    }

    /// Down and up in one message, so that no failure leaves it down. `upcoming` are the characters to come.
    pub fn tap(&mut self, key: Key, upcoming: &str) -> Result<()> {
        if let (Key::Character(character), None) = (key, self.keymap.stroke(key)) {
            self.keymap.lend([character].into_iter().chain(upcoming.chars()));
            self.send_keymap()?;
        }
        let (code, level) =
            self.keymap.stroke(key).ok_or_else(|| fault("no key gives that character"))?;
        let added = level.filter(|(_, bit)| self.modifiers & bit == 0);
        added.into_iter().for_each(|modifier| self.queue_modifier(modifier, true));
        [1, 0].into_iter().for_each(|state| self.keyboard.key(self.time(), code, state));
        added.into_iter().for_each(|modifier| self.queue_modifier(modifier, false));
        self.flush()
    }

    pub fn press(&mut self, chord: &reins_desktop::Chord) -> Result<()> {
        let modifiers = || chord.modifiers.iter().copied().map(keymap::modifier);
        modifiers().for_each(|modifier| self.queue_modifier(modifier, true));
        let tapped = self.tap(chord.key, "");
        modifiers().rev().for_each(|modifier| self.queue_modifier(modifier, false));
        tapped.and(self.flush())
    }
}
