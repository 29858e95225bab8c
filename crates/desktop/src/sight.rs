//! What a target looked like when the model chose it.

use std::sync::Arc;

use crate::{Area, Point, Window, likeness::Greys, seen::Seen};

/// A screenshot, and the parts of it that must look the same now. With none, the window as a whole.
#[derive(Clone)]
pub(crate) struct Sight {
    pub seen: Arc<Seen>,
    pub parts: Vec<Area>,
}

pub(crate) fn round(point: Point, sizes: &[(u32, u32)]) -> Vec<Area> {
    let area = |&(width, height): &(u32, u32)| Area {
        x: point.x.saturating_sub_unsigned(width / 2),
        y: point.y.saturating_sub_unsigned(height / 2),
        width,
        height,
    };
    sizes.iter().map(area).collect()
}

impl Sight {
    pub fn of_window(seen: Arc<Seen>) -> Self {
        Self { seen, parts: Vec::new() }
    }

    /// `stack` and `pointer` are as they stand now.
    pub fn differs(
        &self,
        [before, now]: [&Greys; 2],
        window: &Window,
        stack: &[Window],
        pointer: Option<Area>,
    ) -> bool {
        let pixels_of = |area| self.seen.whole.pixels_of(area);
        let in_front = [&self.seen.windows[..], stack]
            .into_iter()
            .flat_map(|stack| stack.iter().take_while(|other| other.id != window.id));
        let in_front = in_front.filter(|other| other.is_solid()).map(|other| other.area);
        let covered: Vec<Area> =
            in_front.chain(self.seen.pointer).chain(pointer).map(pixels_of).collect();
        if self.parts.is_empty() {
            return before.is_largely_other(now, pixels_of(window.area), &covered);
        }
        let mut parts = self.parts.iter().filter_map(|part| part.overlap(window.area));
        parts.any(|part| before.has_other_shapes(now, pixels_of(part), &covered))
    }
}
