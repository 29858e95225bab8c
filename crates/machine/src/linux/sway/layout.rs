//! The displays and the windows, from sway's tree of containers.

use reins_desktop::{Area, Display, Result, Window, WindowKind};
use reins_tool::ToolError;
use serde::Deserialize;

use super::ipc::{Ipc, Message};
use crate::fault::fault;

/// Marks the id of a window's title bar and border, which sway draws.
const FRAME: u32 = 1 << 31;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Container {
    id: u32,
    name: Option<String>,
    rect: Rect,
    /// Within `rect`.
    window_rect: Rect,
    deco_rect: Rect,
    scale: Option<f64>,
    focused: bool,
    /// The ids of its children, the last focused first.
    focus: Vec<u32>,
    visible: Option<bool>,
    fullscreen_mode: Option<u8>,
    pid: Option<u32>,
    app_id: Option<String>,
    window_properties: Option<X11Properties>,
    nodes: Vec<Container>,
    floating_nodes: Vec<Container>,
}

#[derive(Clone, Copy, Default, Deserialize)]
struct Rect {
    x: i32,
    y: i32,
    width: u32,
    height: u32,
}

#[derive(Deserialize)]
struct X11Properties {
    class: Option<String>,
}

impl From<Rect> for Area {
    fn from(Rect { x, y, width, height }: Rect) -> Self {
        Self { x, y, width, height }
    }
}

impl Container {
    pub fn root() -> Result<Self> {
        Ipc::connect().and_then(|mut ipc| ipc.ask(Message::Tree, "")).map_err(fault)
    }

    /// For whoever is about to look or to act. Such a surface is in no list, and covers the windows.
    pub fn unlocked() -> Result<Self> {
        let root = Self::root()?;
        match root.front_first().iter().any(|container| container.focused) {
            true => Ok(root),
            false => Err(ToolError::refused(
                "The screen is locked, or a launcher holds the keyboard. Only the user can go on from there.",
            )),
        }
    }

    pub fn area(&self) -> Area {
        self.rect.into()
    }

    pub fn displays(&self) -> Vec<Display> {
        let display = |output: &Self| {
            Some(Display {
                id: output.id,
                name: output.name.clone()?,
                area: output.area(),
                scale: output.scale?,
            })
        };
        self.nodes.iter().filter_map(display).collect()
    }

    fn front_first(&self) -> Vec<&Self> {
        // Tiles do not overlap, so the one last used counts as the foremost.
        let mut tiles: Vec<&Self> = self.nodes.iter().collect();
        tiles.sort_by_key(|tile| self.focus.iter().position(|id| *id == tile.id));
        let inner = self.floating_nodes.iter().rev().chain(tiles);
        [self].into_iter().chain(inner.flat_map(Self::front_first)).collect()
    }

    fn window(&self) -> Option<Window> {
        let Rect { x, y, width, height } = self.window_rect;
        let class = self.window_properties.as_ref().and_then(|it| it.class.as_ref());
        let name = self.app_id.as_ref().or(class).map_or("", String::as_str);
        (self.visible == Some(true)).then(|| Window {
            id: self.id,
            process: self.pid,
            // The last part of org.xfce.mousepad is what the app is called elsewhere.
            app: name
                .rsplit('.')
                .next()
                .filter(|last| last.len() > 3 && *last != "desktop")
                .unwrap_or(name)
                .into(),
            title: self.name.clone().unwrap_or_default(),
            area: Area { x: self.rect.x + x, y: self.rect.y + y, width, height },
            kind: WindowKind::Ordinary,
        })
    }

    /// Each with whether it has the focus.
    pub fn windows(&self) -> Vec<(Window, bool)> {
        let mut containers = self.front_first();
        containers.sort_by_key(|container| container.fullscreen_mode.unwrap_or(0) == 0);
        let mut windows = Vec::new();
        for (container, window) in containers.into_iter().filter_map(|it| Some((it, it.window()?)))
        {
            let bar = container.deco_rect.height;
            let whole = container.area();
            let area = Area {
                y: whole.y.saturating_sub_unsigned(bar),
                height: whole.height + bar,
                ..whole
            };
            let frame =
                Window { id: window.id | FRAME, area, kind: WindowKind::Panel, ..window.clone() };
            windows.extend([(window, container.focused), (frame, false)]);
        }
        // A dialog that has only its program's name is of that program's app, if there is just one.
        let tiled: Vec<Window> = windows
            .iter()
            .map(|(it, _)| it.clone())
            .filter(|it| !self.floats(it.id & !FRAME))
            .collect();
        for (window, _) in windows.iter_mut().filter(|(window, _)| self.floats(window.id & !FRAME))
        {
            let own = tiled.iter().filter(|it| it.process.is_some() && it.is_same_app(window));
            let mut names = own.map(|it| &it.app);
            if let Some(name) = names.next()
                && names.all(|other| other == name)
                && has_programs_name(window)
            {
                window.app.clone_from(name);
            }
        }
        windows
    }

    fn floats(&self, id: u32) -> bool {
        self.front_first().iter().any(|parent| parent.floating_nodes.iter().any(|it| it.id == id))
    }
}

fn has_programs_name(window: &Window) -> bool {
    let program = window.process.map(|id| std::fs::read_to_string(format!("/proc/{id}/comm")));
    let name = window.app.to_lowercase();
    program.and_then(Result::ok).is_some_and(|program| program.to_lowercase().starts_with(&name))
}
