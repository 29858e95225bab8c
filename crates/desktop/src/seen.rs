//! A screenshot that the model was sent.

use crate::{Area, Display, Window, geometry::View, likeness::Greys};

/// A screenshot, whose pixels the model's coordinates are in.
pub(crate) struct Seen {
    pub view: View,
    pub display: Display,
    /// The whole display as it was captured.
    pub whole: View,
    pub greys: Greys,
    pub windows: Vec<Window>,
    /// Where Reins had left the pointer, if the capture may hold it.
    pub pointer: Option<Area>,
    pub model_requests: u64,
}
