//! sway: capture and input through the wlroots protocols, and the windows through its own socket.

mod binding;
mod devices;
mod input_method;
mod ipc;
mod keymap;
mod layout;

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

pub(super) use binding::Binding;
use devices::Devices;
use input_method::{Commit, InputMethod};
use layout::Container;
use libwayshot_xcap::WayshotConnection;
use reins_desktop::{
    Area, Button, Chord, Display, Hands, Key, Modifier, Pixels, Point, Result, Window,
};
use reins_host::locked;

use super::atspi::Tree;
use crate::{fault::fault, screen::Screen};

/// The compositor ends an app that falls too far behind with its events.
const KEY_GAP: Duration = Duration::from_millis(2);
/// An app takes this long to notice a new keyboard and mouse.
const PLUGGING_IN: Duration = Duration::from_millis(150);

pub(super) struct Sway {
    tree: Arc<Tree>,
    devices: Arc<Mutex<Option<Devices>>>,
}

/// sway would tile a window of that title and give it the focus.
pub(super) fn keep_aside(title: &str, Point { x, y }: Point) {
    let window = format!(r#"[pid={} title="^{title}$"]"#, std::process::id());
    let _ = ipc::command(&format!("no_focus {window}"));
    let _ = ipc::command(&format!(
        r#"for_window {window} "floating enable, sticky enable, move absolute position {x} {y}""#
    ));
}

impl Sway {
    pub fn new(tree: Arc<Tree>) -> Self {
        Self { tree, devices: Arc::default() }
    }
}

fn focused_in(root: &Container) -> Option<Window> {
    root.windows().into_iter().find_map(|(window, is_focused)| is_focused.then_some(window))
}

impl Screen for Sway {
    fn displays(&self) -> Result<Vec<Display>> {
        Ok(Container::root()?.displays())
    }

    fn capture(&self, display: &Display) -> Result<Pixels> {
        Container::unlocked()?;
        let connection = WayshotConnection::new().map_err(fault)?;
        let output = connection.get_all_outputs().iter().find(|output| output.name == display.name);
        let output = output.ok_or_else(|| fault("that display is gone"))?;
        let image = connection
            .screenshot_outputs(std::slice::from_ref(output), false)
            .map_err(fault)?
            .into_rgba8();
        Ok(Pixels { width: image.width(), height: image.height(), rgba: image.into_raw() })
    }

    fn windows(&self) -> Result<Vec<Window>> {
        Ok(Container::unlocked()?.windows().into_iter().map(|(window, _)| window).collect())
    }

    fn hides_menus(&self) -> bool {
        true
    }

    fn may_show_pointer(&self) -> bool {
        true
    }

    fn would_hit(&self, _: Point, _: &Window) -> bool {
        true
    }

    fn focused(&self) -> Result<Option<Window>> {
        Ok(focused_in(&Container::unlocked()?))
    }

    fn focus(&self, window: &Window) -> Result<()> {
        ipc::command(&format!("[con_id={}] focus", window.id)).map_err(fault)
    }

    fn hands(&self) -> Result<Box<dyn Hands>> {
        let mut devices = locked(&self.devices);
        // sway gives every keyboard the user's layout whenever that is set, or its config is read again.
        devices.take_if(|devices| devices.send_keymap().is_err());
        if devices.is_none() {
            *devices = Some(Devices::plug_in()?);
            std::thread::sleep(PLUGGING_IN);
        }
        Ok(Box::new(SwayHands {
            devices: self.devices.clone(),
            tree: self.tree.clone(),
            whole: Container::root()?.area(),
            buttons: Vec::new(),
            modifiers: Vec::new(),
            input_method: None,
        }))
    }

    fn prove_input(&self) -> Option<Result<()>> {
        let unused = Chord {
            modifiers: [Modifier::Ctrl, Modifier::Alt, Modifier::Meta].into(),
            key: Key::Character('='),
        };
        Some(Binding::start(&unused, || ()).map(drop).map_err(fault))
    }
}

struct SwayHands {
    devices: Arc<Mutex<Option<Devices>>>,
    tree: Arc<Tree>,
    whole: Area,
    buttons: Vec<Button>,
    modifiers: Vec<Modifier>,
    input_method: Option<InputMethod>,
}

impl SwayHands {
    /// After a failure they are unplugged, and the compositor lets go of whatever they held.
    fn send(&self, events: impl FnOnce(&mut Devices) -> Result<()>) -> Result<()> {
        let mut devices = locked(&self.devices);
        let sent = devices
            .as_mut()
            .map_or(Err(fault("the compositor has dropped the connection")), events);
        sent.inspect_err(|_| *devices = None)
    }
}

impl Hands for SwayHands {
    fn pointer(&mut self) -> Result<Point> {
        Err(fault("Wayland does not tell where the pointer is"))
    }

    fn move_to(&mut self, point: Point) -> Result<()> {
        self.send(|devices| devices.move_to(point, self.whole))
    }

    fn button(&mut self, button: Button, down: bool) -> Result<()> {
        crate::hands::note(&mut self.buttons, button, down);
        self.send(|devices| devices.button(button, down))
    }

    fn scroll(&mut self, dx: i32, dy: i32) -> Result<()> {
        self.send(|devices| devices.scroll(dx, dy))
    }

    fn modifier(&mut self, modifier: Modifier, down: bool) -> Result<()> {
        crate::hands::note(&mut self.modifiers, modifier, down);
        self.send(|devices| devices.modifier(modifier, down))
    }

    fn press(&mut self, chord: &Chord) -> Result<()> {
        self.send(|devices| devices.press(chord))
    }

    fn type_some(&mut self, text: &str) -> Result<usize> {
        let Some(first) = text.chars().next() else { return Ok(0) };
        if first.len_utf16() > 1 {
            self.input_method = self.input_method.take().or_else(InputMethod::start);
            match self.input_method.as_mut().map(|method| method.commit(&first.to_string())) {
                Some(Commit::Done) => return Ok(first.len_utf8()),
                Some(Commit::NotYet) => return Ok(0),
                Some(Commit::Refused) | None => {}
            }
        }
        self.send(|devices| devices.tap(Key::Character(first), text))?;
        std::thread::sleep(KEY_GAP);
        Ok(first.len_utf8())
    }

    /// Wayland does not tell, but an app answers the accessibility bus in turn with its keys.
    fn has_caught_up(&mut self) -> Result<bool> {
        let process = focused_in(&Container::root()?).and_then(|window| window.process);
        Ok(process.is_none_or(|process| self.tree.answers(process)))
    }

    /// Each keyboard has its own modifiers, so the user's do not reach Reins's keys.
    fn is_crowded(&mut self) -> Result<bool> {
        Ok(false)
    }
}

impl Drop for SwayHands {
    fn drop(&mut self) {
        for button in self.buttons.clone() {
            let _ = self.button(button, false);
        }
        for modifier in self.modifiers.clone() {
            let _ = self.modifier(modifier, false);
        }
    }
}
