//! An input and its target, as values.

use crate::{Button, Chord, Element, Modifier, Point, Window, sight::Sight};

#[derive(Clone)]
pub(crate) struct Aim {
    /// Absent for keys that go to the window with no click.
    pub point: Option<Point>,
    /// Absent where the system shows no window.
    pub window: Option<Window>,
    pub element: Option<Element>,
    /// For a point given as coordinates: the control that is there, if the app tells.
    pub found: Option<Element>,
    /// What must still look as it did.
    pub sights: Vec<Sight>,
    /// The window whose tree holds the element. A menu is drawn in a window of its own.
    pub owner: Option<Window>,
    /// "“Save”", "cell B2" or "the top left part of the window".
    pub label: String,
}

#[derive(Clone)]
pub(crate) enum Gesture {
    Move,
    Click {
        button: Button,
        clicks: u8,
        hold: Vec<Modifier>,
    },
    Drag {
        hold: Vec<Modifier>,
    },
    Scroll {
        dx: i32,
        dy: i32,
    },
    /// An exact text is put in past the app's keyboard handling, so that nothing corrects it.
    Type {
        text: String,
        is_exact: bool,
        replaces: bool,
    },
    Press(Chord),
    /// Uncovering the window is all there is to it.
    Focus,
}
