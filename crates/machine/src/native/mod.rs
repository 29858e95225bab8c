//! macOS and Windows, where the libraries do most of the work.

mod keys;
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;
mod programs;
mod tree;

pub(crate) use keys::Keys;
pub(crate) use os::would_hit;
use reins_desktop::{Area, Chord, Result, Window, WindowKind};

pub(crate) use programs::{program_for, programs, start};
pub(crate) use tree::Tree;

use crate::{
    fault::fault,
    screen::{DirectScreen, Screen},
};

pub(crate) fn choose() -> (Box<dyn Screen>, std::sync::Arc<Tree>) {
    (Box::new(DirectScreen::default()), Tree.into())
}

pub fn can_keep_aside() -> bool {
    true
}

/// Here a window can ask for that itself.
pub fn keep_aside(_: &str, _: reins_desktop::Point) {}

#[derive(Default)]
pub(crate) struct System;

impl System {
    pub fn area_of(&self, monitor: &xcap::Monitor) -> Result<Area> {
        let area = || {
            Ok::<_, xcap::XCapError>(Area {
                x: monitor.x()?,
                y: monitor.y()?,
                width: monitor.width()?,
                height: monitor.height()?,
            })
        };
        area().map_err(fault)
    }

    pub fn windows(&self) -> Result<Vec<Window>> {
        Ok(xcap::Window::all().map_err(fault)?.iter().filter_map(describe).collect())
    }

    pub fn focused(&self) -> Result<Option<Window>> {
        let all = xcap::Window::all().map_err(fault)?;
        Ok(all
            .iter()
            .filter(|window| window.is_focused().unwrap_or_default())
            .filter_map(describe)
            .find(|window| window.kind != WindowKind::ClickThrough))
    }

    pub fn focus(&self, window: &Window) -> Result<()> {
        tree::root_of(window)?.activate().map_err(fault)
    }
}

fn describe(window: &xcap::Window) -> Option<Window> {
    const PANELS: [&str; 4] =
        ["Control Center", "SystemUIServer", "Window Server", "Windows Explorer"];
    let app = window.app_name().unwrap_or_default();
    let title = window.title().unwrap_or_default();
    // The Dock keeps a clear window over the whole screen.
    if window.is_minimized().unwrap_or_default() || app == "Dock" {
        return None;
    }
    let kind = match (PANELS.contains(&app.as_str()), title.is_empty()) {
        (true, _) if cfg!(target_os = "macos") => WindowKind::Panel,
        (true, true) => WindowKind::Panel,
        (false, true) => WindowKind::Menu,
        _ => WindowKind::Ordinary,
    };
    let area = Area {
        x: window.x().ok()?,
        y: window.y().ok()?,
        width: window.width().ok()?,
        height: window.height().ok()?,
    };
    let window =
        Window { id: window.id().ok()?, process: window.pid().ok(), app, title, area, kind };
    let kind = if os::lets_clicks_through(&window) { WindowKind::ClickThrough } else { kind };
    Some(Window { kind, ..window })
}

/// These systems deliver a registered shortcut whatever holds the keyboard, so nothing more watches.
pub struct KeyWatch;

impl KeyWatch {
    pub fn start(_: &Chord, _: impl Fn() + Send + 'static) -> Result<Self, String> {
        Ok(Self)
    }

    pub fn needs_shortcut(&self) -> bool {
        true
    }
}
