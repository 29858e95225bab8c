//! Text that no key can carry. Chromium takes none beyond U+FFFF from a key, and so no emoji.

use std::time::{Duration, Instant};

use wayland_client::{
    Connection, Dispatch, EventQueue, QueueHandle, delegate_noop,
    globals::{GlobalListContents, registry_queue_init},
    protocol::{wl_registry::WlRegistry, wl_seat::WlSeat},
};
use wayland_protocols_misc::zwp_input_method_v2::client::{
    zwp_input_method_manager_v2::ZwpInputMethodManagerV2 as Manager,
    zwp_input_method_v2::{Event, ZwpInputMethodV2 as Method},
};

/// How long an app may take to ask for text. One with no field under its caret never does.
const ACTIVATION: Duration = Duration::from_secs(1);

#[derive(Default)]
struct Heard {
    is_active: bool,
    /// The user has an input method of their own.
    is_taken: bool,
    serial: u32,
}

impl Dispatch<Method, ()> for Heard {
    fn event(
        heard: &mut Self,
        _: &Method,
        event: Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        match event {
            Event::Activate => heard.is_active = true,
            Event::Deactivate => heard.is_active = false,
            Event::Unavailable => heard.is_taken = true,
            Event::Done => heard.serial += 1,
            _ => {}
        }
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for Heard {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: <WlRegistry as wayland_client::Proxy>::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}
delegate_noop!(Heard: ignore WlSeat);
delegate_noop!(Heard: Manager);

/// The seat's input method, until it is dropped.
pub(super) struct InputMethod {
    queue: EventQueue<Heard>,
    method: Method,
    heard: Heard,
    started: Instant,
}

pub(super) enum Commit {
    Done,
    NotYet,
    Refused,
}

impl InputMethod {
    pub fn start() -> Option<Self> {
        let (globals, queue) = registry_queue_init(&Connection::connect_to_env().ok()?).ok()?;
        let handle = &queue.handle();
        let seat: WlSeat = globals.bind(handle, 1..=1, ()).ok()?;
        let manager: Manager = globals.bind(handle, 1..=1, ()).ok()?;
        let method = manager.get_input_method(&seat, handle, ());
        Some(Self { queue, method, heard: Heard::default(), started: Instant::now() })
    }

    pub fn commit(&mut self, text: &str) -> Commit {
        if self.queue.roundtrip(&mut self.heard).is_err() || self.heard.is_taken {
            return Commit::Refused;
        } else if !self.heard.is_active {
            return if self.started.elapsed() < ACTIVATION {
                Commit::NotYet
            } else {
                Commit::Refused
            };
        }
        self.method.commit_string(text.into());
        self.method.commit(self.heard.serial);
        let _ = self.queue.roundtrip(&mut self.heard);
        Commit::Done
    }
}
