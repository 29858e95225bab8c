//! X11, where the libraries leave out menus, window frames, layouts and held keyboards.

mod keys;
mod layout;
mod receipt;
mod watch;
mod windows;

use std::sync::OnceLock;

pub(crate) use keys::Keys;
use reins_desktop::{Area, Point, Result, Window};
pub use watch::KeyWatch;
use x11rb::{
    connection::Connection,
    errors::ReplyError,
    protocol::{
        randr::ConnectionExt as _,
        xproto::{self, AtomEnum, ConnectionExt},
    },
    rust_connection::RustConnection,
};

use crate::fault::fault;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        WM_PROTOCOLS,
        WM_STATE,
        _NET_ACTIVE_WINDOW,
        _NET_WM_NAME,
        _NET_WM_PID,
        _NET_WM_PING,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_DND,
        _NET_WM_WINDOW_TYPE_DOCK,
        _NET_WM_WINDOW_TYPE_NOTIFICATION,
        _NET_WM_WINDOW_TYPE_TOOLTIP,
    }
}

type Answer<T> = Result<T, ReplyError>;

struct Server {
    connection: RustConnection,
    root: xproto::Window,
    atoms: Atoms,
}

impl Server {
    fn connect() -> Result<Self> {
        let (connection, screen) = x11rb::connect(None).map_err(fault)?;
        let atoms = Atoms::new(&connection).map_err(fault)?.reply().map_err(fault)?;
        Ok(Self { root: connection.setup().roots[screen].root, connection, atoms })
    }

    fn property(
        &self,
        window: xproto::Window,
        name: impl Into<xproto::Atom>,
    ) -> Answer<xproto::GetPropertyReply> {
        self.connection.get_property(false, window, name.into(), AtomEnum::ANY, 0, 256)?.reply()
    }

    fn numbers(&self, window: xproto::Window, name: xproto::Atom) -> Answer<Vec<u32>> {
        Ok(self.property(window, name)?.value32().into_iter().flatten().collect())
    }
}

#[derive(Default)]
pub(crate) struct System(OnceLock<Result<Server>>);

impl System {
    fn server(&self) -> Result<&Server> {
        self.0.get_or_init(Server::connect).as_ref().map_err(Clone::clone)
    }

    /// xcap divides by the font scale and rounds, and input is in whole pixels.
    pub fn area_of(&self, monitor: &xcap::Monitor) -> Result<Area> {
        let server = self.server()?;
        let output = monitor.id().map_err(fault)?;
        let monitors = server
            .connection
            .randr_get_monitors(server.root, true)
            .map_err(fault)?
            .reply()
            .map_err(fault)?
            .monitors;
        let found = monitors
            .iter()
            .find(|monitor| monitor.outputs.contains(&output))
            .ok_or_else(|| fault("a display has gone"))?;
        Ok(Area {
            x: found.x.into(),
            y: found.y.into(),
            width: found.width.into(),
            height: found.height.into(),
        })
    }

    pub fn windows(&self) -> Result<Vec<Window>> {
        self.server()?.windows().map_err(fault)
    }

    pub fn focused(&self) -> Result<Option<Window>> {
        // An error means that the window closed meanwhile.
        Ok(self.server()?.focused().ok().flatten())
    }

    pub fn focus(&self, window: &Window) -> Result<()> {
        self.server()?.activate(window.id).map_err(fault)
    }
}

/// The list has every window.
pub(crate) fn would_hit(_: Point, _: &Window) -> bool {
    true
}
