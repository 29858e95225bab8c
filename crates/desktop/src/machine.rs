//! What the tools need of the system. Every method blocks.

use std::time::Duration;

use reins_tool::ToolError;

use crate::{Area, Chord, Modifier, Point};

pub trait Machine: Send + Sync {
    /// The primary one first.
    fn displays(&self) -> Result<Vec<Display>>;
    fn capture(&self, display: &Display) -> Result<Pixels>;
    /// All that are showing, menus too, front first.
    fn windows(&self) -> Result<Vec<Window>>;
    /// Whether a click there would reach that window. Some systems leave windows out of the list.
    fn would_hit(&self, point: Point, window: &Window) -> bool;
    /// The window that keys would go to.
    fn focused(&self) -> Result<Option<Window>>;
    /// Asks for the window to be raised and focused, which may take a moment.
    fn focus(&self, window: &Window) -> Result<()>;
    fn hands(&self) -> Result<Box<dyn Hands>>;
    /// As much of the window's accessibility tree as can be read in time, in reading order.
    /// With `part`, only what overlaps it, and cut to it.
    fn elements(&self, window: &Window, part: Option<Area>, patience: Duration)
    -> Result<Elements>;
    /// How many running apps offer an accessibility tree.
    fn inspectable_apps(&self) -> Result<usize>;
}

/// Dropping it releases whatever it holds down, and restores whatever it changed.
pub trait Hands {
    fn pointer(&mut self) -> Result<Point>;
    fn move_to(&mut self, point: Point) -> Result<()>;
    fn button(&mut self, button: Button, down: bool) -> Result<()>;
    /// In wheel steps.
    fn scroll(&mut self, dx: i32, dy: i32) -> Result<()>;
    fn modifier(&mut self, modifier: Modifier, down: bool) -> Result<()>;
    fn press(&mut self, chord: &Chord) -> Result<()>;
    /// Returns false, with nothing typed, if it must wait for [`Hands::has_caught_up`] first.
    fn type_char(&mut self, character: char, upcoming: &str) -> Result<bool>;
    /// Whether the focused app has handled every key so far. It waits a few milliseconds at most.
    fn has_caught_up(&mut self) -> Result<bool>;
    /// Whether someone else holds a modifier, which would turn typing into shortcuts.
    fn is_crowded(&mut self) -> Result<bool>;
}

#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Button {
    #[default]
    Left,
    Right,
    Middle,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Display {
    pub id: u32,
    pub name: String,
    pub area: Area,
    pub scale: f64,
}

pub struct Pixels {
    pub rgba: Vec<u8>,
    pub width: u32,
    pub height: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Window {
    pub id: u32,
    pub process: Option<u32>,
    /// Empty if the window does not say.
    pub app: String,
    pub title: String,
    pub area: Area,
    pub kind: WindowKind,
}

impl Window {
    /// It hides what is behind it, and takes its clicks.
    pub(crate) fn is_solid(&self) -> bool {
        self.kind != WindowKind::ClickThrough
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum WindowKind {
    Ordinary,
    Menu,
    /// A panel, dock, tray or notification.
    Panel,
    /// Clicks pass through it, and it is mostly clear, as the overlays of screen-sharing tools are.
    ClickThrough,
}

#[derive(Default)]
pub struct Elements {
    pub found: Vec<Element>,
    pub is_whole: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Element {
    /// The same for as long as the element lives.
    pub identity: String,
    /// Absent for plain text.
    pub role: Option<&'static str>,
    pub name: String,
    pub value: Option<String>,
    /// The text of its row.
    pub row: String,
    pub states: Vec<&'static str>,
    pub area: Area,
}

pub type Result<T, E = ToolError> = std::result::Result<T, E>;
