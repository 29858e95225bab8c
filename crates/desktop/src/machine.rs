//! What the tools need of the system. Every method blocks.

use std::{path::Path, time::Duration};

use reins_tool::ToolError;

use crate::{Area, Chord, Modifier, Point};

pub trait Machine: Send + Sync {
    /// The primary one first.
    fn displays(&self) -> Result<Vec<Display>>;
    fn capture(&self, display: &Display) -> Result<Pixels>;
    /// All that are showing, menus too, front first.
    fn windows(&self) -> Result<Vec<Window>>;
    /// Whether that list leaves out menus, which then count as a part of the window that opened them.
    fn hides_menus(&self) -> bool;
    /// Whether no window's place is known. Each display is then listed as one surface with no app, in front.
    fn hides_places(&self) -> bool;
    /// Whether a capture can hold the pointer, as where no graphics card draws it.
    fn may_show_pointer(&self) -> bool;
    fn access(&self) -> Access;
    /// Returns once the user has answered the system's own prompt.
    fn request_access(&self) -> Result<()>;
    /// Whether a click there would reach that window. Some systems leave windows out of the list.
    fn would_hit(&self, point: Point, window: &Window) -> bool;
    /// The window that keys would go to.
    fn focused(&self) -> Result<Option<Window>>;
    /// Asks for the window to be raised and focused, which may take a moment.
    fn focus(&self, window: &Window) -> Result<()>;
    fn hands(&self) -> Result<Box<dyn Hands>>;
    /// Sends input and sees it arrive, on a system that does not tell where the pointer is.
    fn prove_input(&self) -> Option<Result<()>>;
    /// As much of the window's accessibility tree as can be read in time, in reading order.
    fn elements(&self, window: &Window, scope: Scope, patience: Duration) -> Result<Elements>;
    /// Puts text at the caret with no keys and no clipboard. Returns false, with nothing done, if what
    /// has the focus takes none so.
    fn insert_text(&self, window: &Window, text: &str) -> Result<bool>;
    /// How many running apps offer an accessibility tree.
    fn inspectable_apps(&self) -> Result<usize>;
    fn programs(&self) -> Vec<Program>;
    /// The usual one for a document or a folder.
    fn program_for(&self, file: &Path) -> Option<Program>;
    fn start(&self, program: &Program, file: Option<&Path>) -> Result<()>;
}

/// A permission that the system gives to one running program at a time.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Access {
    /// Or none is needed.
    Given,
    /// A request should be granted with no prompt.
    Remembered,
    Needed,
}

/// A longer text comes with one character more, which shows that it was cut.
pub const MAX_TEXT_CHARS: usize = 500_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scope {
    All,
    /// A spreadsheet's cells, which take longest, may be left out.
    Controls,
    /// Only what overlaps this, and cut to it.
    Part(Area),
}

impl Scope {
    pub fn part(self) -> Option<Area> {
        if let Self::Part(area) = self { Some(area) } else { None }
    }
}

/// An installed app.
#[derive(Debug, Clone, PartialEq)]
pub struct Program {
    pub id: String,
    /// As the system's menu shows it.
    pub title: String,
    /// What its windows may call their app, the likeliest first.
    pub names: Vec<String>,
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
    /// Types the start of the text, and never past a line end or a tab. Returns how many bytes that
    /// was, which is none if it must wait for [`Hands::has_caught_up`] first.
    fn type_some(&mut self, text: &str) -> Result<usize>;
    /// Whether the focused app has handled every key so far. It waits a few milliseconds at most.
    fn has_caught_up(&mut self) -> Result<bool>;
    /// Whether someone else holds a modifier, which would turn typing into shortcuts.
    fn is_crowded(&mut self) -> Result<bool>;
    /// Whether the pointer is in one of Reins's windows, on a desktop that does not tell where they are.
    fn is_over_reins(&mut self) -> bool {
        false
    }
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

impl Element {
    pub(crate) fn is_in_menu(&self) -> bool {
        self.role.is_some_and(|role| role.starts_with("menu") || role == "option")
    }

    pub(crate) fn has(&self, state: &str) -> bool {
        self.states.contains(&state)
    }

    /// It holds what the user has written, and is no control of the app's.
    pub(crate) fn is_content(&self) -> bool {
        matches!(self.role, Some("gridcell" | "paragraph"))
    }
}

pub type Result<T, E = ToolError> = std::result::Result<T, E>;
