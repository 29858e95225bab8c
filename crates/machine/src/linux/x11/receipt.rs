//! Knowing that an app has handled our keys: it answers a ping only after the events before it.

use std::{
    sync::atomic::{AtomicU32, Ordering},
    time::{Duration, Instant},
};

use x11rb::{
    connection::Connection,
    protocol::{
        Event,
        xproto::{self, ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt, EventMask},
    },
};

use super::{Answer, Server};

/// For an app that answers no pings.
const GUESS: Duration = Duration::from_millis(10);
const GUESS_FOR_LENT_KEYS: Duration = Duration::from_millis(250);

/// Chromium hears of a changed key on a second connection, which it reads only between bursts of
/// events on the first. So it is asked again, after time to fall idle.
const ROUNDS_FOR_LENT_KEYS: u8 = 3;
const BETWEEN_ROUNDS: Duration = Duration::from_millis(20);

#[derive(Default)]
pub(super) struct Receipt {
    answers: u8,
    stage: Stage,
}

#[derive(Default)]
enum Stage {
    #[default]
    Unasked,
    Asked {
        window: xproto::Window,
        serial: u32,
    },
    Answered(Instant),
    Guessed(Instant),
}

impl Receipt {
    pub fn poll(&mut self, server: &Server, has_lent_keys: bool) -> Answer<bool> {
        let Server { connection, atoms, .. } = server;
        let (rounds, guess) =
            if has_lent_keys { (ROUNDS_FOR_LENT_KEYS, GUESS_FOR_LENT_KEYS) } else { (1, GUESS) };
        match self.stage {
            _ if self.answers >= rounds => {}
            // An error means that the window has closed.
            Stage::Unasked => {
                self.stage = ping(server).ok().flatten().unwrap_or(Stage::Guessed(Instant::now()))
            }
            Stage::Asked { window, serial } => {
                let mut is_answered = connection.get_geometry(window)?.reply().is_err();
                while let Some(event) = connection.poll_for_event()? {
                    is_answered |= matches!(event, Event::ClientMessage(answer) if answer.data.as_data32()[..2] == [atoms._NET_WM_PING, serial]);
                }
                if is_answered {
                    *self =
                        Self { answers: self.answers + 1, stage: Stage::Answered(Instant::now()) };
                }
            }
            Stage::Answered(time) if time.elapsed() >= BETWEEN_ROUNDS => {
                self.stage = Stage::Unasked
            }
            Stage::Guessed(time) if time.elapsed() >= guess => self.answers = rounds,
            _ => {}
        }
        Ok(self.answers >= rounds)
    }
}

fn ping(server: &Server) -> Answer<Option<Stage>> {
    static SERIAL: AtomicU32 = AtomicU32::new(1);
    let Server { connection, atoms, root } = server;
    let Some(window) = server.focused_client()? else { return Ok(None) };
    if !server.numbers(window, atoms.WM_PROTOCOLS)?.contains(&atoms._NET_WM_PING) {
        return Ok(None);
    }
    connection.change_window_attributes(
        *root,
        &ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY),
    )?;
    let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
    let ping = ClientMessageEvent::new(
        32,
        window,
        atoms.WM_PROTOCOLS,
        [atoms._NET_WM_PING, serial, window, 0, 0],
    );
    connection.send_event(false, window, EventMask::NO_EVENT, ping)?.check()?;
    Ok(Some(Stage::Asked { window, serial }))
}
