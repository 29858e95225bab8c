//! The stack of windows, as a click would meet it.

use reins_desktop::{Area, Window, WindowKind};
use x11rb::{
    CURRENT_TIME,
    protocol::shape::{self, ConnectionExt as _},
    protocol::xproto::{
        self, AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, MapState, WindowClass,
    },
};

use super::{Answer, Server};

/// How far below a frame its app's window is looked for, and below a tray its icons.
const MAX_NESTING: usize = 4;

impl Server {
    pub(super) fn windows(&self) -> Answer<Vec<Window>> {
        let mut windows = Vec::new();
        for frame in self.children(self.root)?.into_iter().rev() {
            // An error means that the window closed meanwhile.
            let Ok(Some(window)) = self.describe(frame) else { continue };
            if window.kind == WindowKind::Panel {
                windows.extend(self.own_icons(window.id, MAX_NESTING).unwrap_or_default());
            }
            windows.push(window);
        }
        Ok(windows)
    }

    /// A launcher or a screen lock takes the keyboard without the focus, and shows as a menu does.
    pub(super) fn focused(&self) -> Answer<Option<Window>> {
        let Some(frame) = self.focused_frame()? else { return Ok(None) };
        let Some(focused) = self.describe(frame)? else { return Ok(None) };
        let in_front =
            self.children(self.root)?.into_iter().rev().take_while(|other| *other != frame);
        let mut menus = in_front
            .filter_map(|other| self.describe(other).ok()?)
            .filter(|other| other.kind == WindowKind::Menu);
        Ok(Some(menus.find(|menu| !menu.is_same_app(&focused)).unwrap_or(focused)))
    }

    pub(super) fn focused_client(&self) -> Answer<Option<xproto::Window>> {
        self.focused_frame()?.map_or(Ok(None), |frame| self.client_in(frame, MAX_NESTING))
    }

    pub(super) fn activate(&self, window: xproto::Window) -> Answer<()> {
        // As a pager, since a window manager may refuse an app.
        const FROM_PAGER: u32 = 2;
        let request = ClientMessageEvent::new(
            32,
            window,
            self.atoms._NET_ACTIVE_WINDOW,
            [FROM_PAGER, CURRENT_TIME, 0, 0, 0],
        );
        let to_manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        self.connection.send_event(false, self.root, to_manager, request)?.check()
    }

    fn focused_frame(&self) -> Answer<Option<xproto::Window>> {
        const FOLLOWS_POINTER: xproto::Window = 1;
        let mut window = self.connection.get_input_focus()?.reply()?.focus;
        if window == FOLLOWS_POINTER {
            window = self.connection.query_pointer(self.root)?.reply()?.child;
        }
        while window != x11rb::NONE {
            match self.connection.query_tree(window)?.reply()?.parent {
                parent if parent == self.root => return Ok(Some(window)),
                parent => window = parent,
            }
        }
        Ok(None)
    }

    fn children(&self, window: xproto::Window) -> Answer<Vec<xproto::Window>> {
        Ok(self.connection.query_tree(window)?.reply()?.children)
    }

    fn client_in(&self, window: xproto::Window, depth: usize) -> Answer<Option<xproto::Window>> {
        if self.property(window, self.atoms.WM_STATE)?.type_ != x11rb::NONE {
            return Ok(Some(window));
        }
        let children = if depth > 0 { self.children(window)? } else { Vec::new() };
        Ok(children.into_iter().rev().find_map(|child| self.client_in(child, depth - 1).ok()?))
    }

    fn describe(&self, frame: xproto::Window) -> Answer<Option<Window>> {
        let attributes = self.connection.get_window_attributes(frame)?.reply()?;
        if attributes.map_state != MapState::VIEWABLE || attributes.class == WindowClass::INPUT_ONLY
        {
            return Ok(None);
        }
        let id = self.client_in(frame, MAX_NESTING)?.unwrap_or(frame);
        let types = self.numbers(id, self.atoms._NET_WM_WINDOW_TYPE)?;
        // These come and go with the pointer, and take no clicks.
        if types.contains(&self.atoms._NET_WM_WINDOW_TYPE_TOOLTIP)
            || types.contains(&self.atoms._NET_WM_WINDOW_TYPE_DND)
        {
            return Ok(None);
        }
        let kind = if self.lets_clicks_through(frame) {
            WindowKind::ClickThrough
        } else if types.contains(&self.atoms._NET_WM_WINDOW_TYPE_DOCK)
            || types.contains(&self.atoms._NET_WM_WINDOW_TYPE_NOTIFICATION)
        {
            WindowKind::Panel
        } else if attributes.override_redirect && id == frame {
            WindowKind::Menu
        } else {
            WindowKind::Ordinary
        };
        // Window managers and toolkits keep a dot of a window for their own purposes.
        self.window(id, frame, kind)
            .map(|window| (window.area.width.min(window.area.height) > 1).then_some(window))
    }

    fn lets_clicks_through(&self, frame: xproto::Window) -> bool {
        let asked = self.connection.shape_get_rectangles(frame, shape::SK::INPUT);
        asked.is_ok_and(|asked| asked.reply().is_ok_and(|shape| shape.rectangles.is_empty()))
    }

    fn window(
        &self,
        id: xproto::Window,
        frame: xproto::Window,
        kind: WindowKind,
    ) -> Answer<Window> {
        let text = |name: xproto::Atom| {
            Ok::<_, x11rb::errors::ReplyError>(
                String::from_utf8_lossy(&self.property(id, name)?.value).into_owned(),
            )
        };
        let size = self.connection.get_geometry(frame)?.reply()?;
        let corner = self.connection.translate_coordinates(frame, self.root, 0, 0)?.reply()?;
        let title = Some(text(self.atoms._NET_WM_NAME)?).filter(|title| !title.is_empty());
        Ok(Window {
            id,
            process: self.numbers(id, self.atoms._NET_WM_PID)?.first().copied(),
            app: self.app_of(id)?,
            title: title.unwrap_or(text(AtomEnum::WM_NAME.into())?),
            area: Area {
                x: corner.dst_x.into(),
                y: corner.dst_y.into(),
                width: size.width.into(),
                height: size.height.into(),
            },
            kind,
        })
    }

    /// A dialog or a menu is of the app that opened it, whatever it calls itself.
    fn app_of(&self, mut window: xproto::Window) -> Answer<String> {
        let process = self.numbers(window, self.atoms._NET_WM_PID)?;
        for _ in 0..MAX_NESTING {
            let opener = self.numbers(window, AtomEnum::WM_TRANSIENT_FOR.into())?.pop();
            let is_own = |opener: &u32| {
                self.numbers(*opener, self.atoms._NET_WM_PID).is_ok_and(|its| its == process)
            };
            let Some(opener) = opener.filter(|_| !process.is_empty()).filter(is_own) else { break };
            window = opener;
        }
        let class = self.property(window, AtomEnum::WM_CLASS)?.value;
        Ok(String::from_utf8_lossy(&class).split('\0').nth(1).unwrap_or_default().into())
    }

    fn own_icons(&self, parent: xproto::Window, depth: usize) -> Answer<Vec<Window>> {
        let mut icons = Vec::new();
        for child in self.children(parent)? {
            match self.window(child, child, WindowKind::Panel)? {
                icon if icon.is_reins() => icons.push(icon),
                _ if depth > 0 => icons.extend(self.own_icons(child, depth - 1)?),
                _ => {}
            }
        }
        Ok(icons)
    }
}
