//! Linux, where the session decides how the screen and the keyboard are reached.

mod atspi;
mod portal;
mod programs;
mod sway;
mod symbols;
mod x11;

use std::sync::Arc;

use atspi::Origin;
pub(crate) use atspi::Tree;
pub(crate) use programs::{program_for, programs, start};
use reins_desktop::{Chord, Point, readiness::Session};
pub(crate) use x11::{Keys, System, would_hit};

use crate::screen::{DirectScreen, Screen};

pub(crate) fn choose() -> (Box<dyn Screen>, Arc<Tree>) {
    let session = Session::find();
    let tree =
        Arc::new(Tree::new(if session == Session::X11 { Origin::Screen } else { Origin::Window }));
    match session {
        Session::X11 => (Box::new(DirectScreen::default()), tree),
        Session::Sway => (Box::new(sway::Sway::new(tree.clone())), tree),
        Session::Wayland => (Box::new(portal::Portal::new(tree.clone())), tree),
    }
}

/// It hears the take-back key until it is dropped.
pub enum KeyWatch {
    X11(x11::KeyWatch),
    Sway(sway::Binding),
}

impl KeyWatch {
    pub fn start(chord: &Chord, pressed: impl Fn() + Send + 'static) -> Result<Self, String> {
        match Session::find() == Session::Sway {
            true => sway::Binding::start(chord, pressed).map(Self::Sway),
            false => x11::KeyWatch::start(chord, pressed).map(Self::X11),
        }
    }

    /// Whether the key must also be registered with the system, which keeps it from other apps.
    pub fn needs_shortcut(&self) -> bool {
        matches!(self, Self::X11(_))
    }
}

/// Whether a window can show and leave the focus where it is.
pub fn can_keep_aside() -> bool {
    Session::find() != Session::Wayland
}

/// Has a window of Reins's with that title float at that place, with no focus, where a window cannot ask for that itself.
pub fn keep_aside(title: &str, corner: Point) {
    if Session::find() == Session::Sway {
        sway::keep_aside(title, corner);
    }
}
