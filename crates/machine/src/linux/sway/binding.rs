//! A key that sway itself binds, and so hears whichever app or menu has the keyboard.

use std::{io, net::Shutdown, os::unix::net::UnixStream, sync::mpsc, time::Duration};

use reins_desktop::{Chord, Modifier};
use serde::{Deserialize, de::IgnoredAny};

use super::{
    devices::Devices,
    ipc::{Ipc, Message, command},
};
use crate::system::symbols::symbol_for;

const PROOF_TIME: Duration = Duration::from_secs(2);
/// It also works on a locked screen, and in an app that has asked for all keys.
const FLAGS: &str = "--no-warn --locked --inhibited";

#[derive(Deserialize)]
struct Event {
    change: String,
    binding: Option<Bound>,
    /// Only a change of mode has it.
    pango_markup: Option<bool>,
}

#[derive(Deserialize)]
struct Bound {
    command: String,
}

/// It listens until it is dropped.
pub struct Binding {
    keys: String,
    events: UnixStream,
    /// Those that tried it. Without them sway has no layout until the next key, and Chromium crashes at its start.
    devices: Option<Box<Devices>>,
}

fn in_sways_words(chord: &Chord) -> String {
    let modifiers = chord.modifiers.iter().map(|modifier| match modifier {
        Modifier::Ctrl => "Control",
        Modifier::Alt => "Mod1",
        Modifier::Shift => "Shift",
        Modifier::Meta => "Mod4",
    });
    format!(
        "{}{:#x}",
        modifiers.map(|name| format!("{name}+")).collect::<String>(),
        symbol_for(chord.key)
    )
}

impl Binding {
    /// Reins presses the key itself once, and it counts as bound only if that is heard.
    pub fn start(chord: &Chord, pressed: impl Fn() + Send + 'static) -> Result<Self, String> {
        let (heard, proof) = mpsc::sync_channel(1);
        let mut first = Some(heard);
        let listener = move || match first.take() {
            Some(heard) => drop(heard.send(())),
            None => pressed(),
        };
        let mut binding = Self::bind(in_sways_words(chord), listener)
            .map_err(|error| format!("sway refused it ({error})"))?;
        let devices =
            Devices::plug_in().map_err(|_| "sway offers no virtual keyboard to try it with")?;
        binding.devices.insert(devices.into()).press(chord).map_err(|_| "it could not be tried")?;
        proof.recv_timeout(PROOF_TIME).map_err(|_| "sway did not report it when it was tried")?;
        Ok(binding)
    }

    fn bind(keys: String, mut pressed: impl FnMut() + Send + 'static) -> io::Result<Self> {
        let mut ipc = Ipc::connect()?;
        ipc.ask::<IgnoredAny>(Message::Subscribe, r#"["binding", "mode", "workspace"]"#)?;
        ipc.0.set_read_timeout(None)?;
        let mark = format!("nop reins {keys}");
        // By its place too, for a layout that has no such letter.
        let bind =
            format!("bindsym {FLAGS} {keys} {mark}; bindsym {FLAGS} --to-code {keys} {mark}");
        command(&bind)?;
        let binding = Self { keys, events: ipc.0.try_clone()?, devices: None };
        std::thread::spawn(move || {
            while let Ok(event) = ipc.receive::<Event>() {
                match event.binding {
                    Some(bound) if bound.command == mark => pressed(),
                    // Reading the config again forgets it, and each mode has bindings of its own.
                    None if event.change == "reload" || event.pango_markup.is_some() => {
                        drop(command(&bind))
                    }
                    _ => {}
                }
            }
        });
        Ok(binding)
    }
}

impl Drop for Binding {
    fn drop(&mut self) {
        let _ = self.events.shutdown(Shutdown::Both);
        for flag in ["", "--to-code"] {
            let _ = command(&format!("unbindsym {FLAGS} {flag} {}", self.keys));
        }
    }
}
