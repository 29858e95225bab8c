//! GNOME and KDE on Wayland, through the desktop portal. Neither tells where any window is, and only the
//! accessibility bus tells which there are.

mod frame;
mod hands;
mod own_windows;
mod session;
mod typist;

use std::sync::{Arc, Mutex};

use hands::PortalHands;
use reins_desktop::{Access, Display, Hands, Pixels, Point, Result, Window, WindowKind};
use reins_host::locked;
use reins_tool::ToolError;
use session::{Session, withdrawn};

use super::atspi::Tree;
use crate::{fault::fault, screen::Screen};

pub(super) struct Portal {
    tree: Arc<Tree>,
    /// With each stream's pixels to a point.
    shared: Mutex<Option<(Arc<Session>, Vec<f64>)>>,
    asking: Mutex<()>,
}

impl Portal {
    pub fn new(tree: Arc<Tree>) -> Self {
        Self { tree, shared: Mutex::default(), asking: Mutex::default() }
    }

    fn shared(&self) -> Result<(Arc<Session>, Vec<f64>)> {
        match locked(&self.shared).clone() {
            Some(shared) if shared.0.is_open() => Ok(shared),
            Some(_) => Err(withdrawn()),
            None => {
                Err(ToolError::refused("Reins has not been given the desktop's permission yet."))
            }
        }
    }
}

fn capture(session: &Session, node: u32) -> Result<Pixels> {
    frame::take(session.open_pictures()?, node)
        .map_err(|cause| if session.is_open() { fault(cause) } else { withdrawn() })
}

impl Screen for Portal {
    fn access(&self) -> Access {
        match self.shared() {
            Ok(_) => Access::Given,
            Err(_) if session::is_remembered() && locked(&self.shared).is_none() => {
                Access::Remembered
            }
            Err(_) => Access::Needed,
        }
    }

    fn request_access(&self) -> Result<()> {
        let _asking = self
            .asking
            .try_lock()
            .map_err(|_| ToolError::refused("The desktop is asking you already."))?;
        let session = Arc::new(Session::start()?);
        let scale = |stream: &session::Stream| {
            Ok(f64::from(capture(&session, stream.node)?.width) / f64::from(stream.area.width))
        };
        let scales = session.streams.iter().map(scale).collect::<Result<_>>()?;
        *locked(&self.shared) = Some((session, scales));
        Ok(())
    }

    fn displays(&self) -> Result<Vec<Display>> {
        let (session, scales) = self.shared()?;
        let display = |(stream, scale): (&session::Stream, f64)| Display {
            id: stream.node,
            name: "Shared display".into(),
            area: stream.area,
            scale,
        };
        Ok(session.streams.iter().zip(scales).map(display).collect())
    }

    fn capture(&self, display: &Display) -> Result<Pixels> {
        let (session, _) = self.shared()?;
        // They show other sessions, and the user's answers.
        let _veil = own_windows::Veil::draw()?;
        capture(&session, display.id)
    }

    /// A surface with no app covers each display, so that no point is taken for a known app's.
    fn windows(&self) -> Result<Vec<Window>> {
        let surface = |Display { id, area, .. }| Window {
            id,
            process: None,
            app: String::new(),
            title: String::new(),
            area,
            kind: WindowKind::Panel,
        };
        Ok(self.displays()?.into_iter().map(surface).chain(self.tree.windows()).collect())
    }

    fn hides_menus(&self) -> bool {
        true
    }

    fn hides_places(&self) -> bool {
        true
    }

    fn would_hit(&self, _: Point, _: &Window) -> bool {
        true
    }

    fn focused(&self) -> Result<Option<Window>> {
        self.shared().map(|_| self.tree.active_window())
    }

    fn focus(&self, window: &Window) -> Result<()> {
        self.tree.raise(window)
    }

    fn hands(&self) -> Result<Box<dyn Hands>> {
        let (session, scales) = self.shared()?;
        Ok(Box::new(PortalHands {
            session,
            scales,
            last: None,
            tree: self.tree.clone(),
            buttons: Vec::new(),
            modifiers: Vec::new(),
            typist: Default::default(),
        }))
    }
}
