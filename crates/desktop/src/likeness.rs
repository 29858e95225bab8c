//! Whether a part of the screen still shows what it showed. Outlines are compared and not colours,
//! which change with hovering, selection and focus.

use crate::{Area, Pixels, Point};

/// A step in brightness that is surely an outline, and one that surely is not.
const SHARP: u8 = 70;
const FLAT: u8 = 12;
/// A changed digit has about this many.
const TELLING_POINTS: usize = 5;
/// A longer upright line is a caret or a border.
const TALLEST_STROKE: usize = 13;
/// What a dialog does to the window that it is drawn over.
const DIMMING: u8 = 30;

pub(crate) struct Greys {
    width: u32,
    height: u32,
    levels: Vec<u8>,
}

impl Greys {
    pub fn of(Pixels { rgba, width, height }: &Pixels) -> Self {
        let level = |pixel: &[u8]| {
            ((u16::from(pixel[0]) + 2 * u16::from(pixel[1]) + u16::from(pixel[2])) / 4) as u8
        };
        Self { width: *width, height: *height, levels: rgba.chunks_exact(4).map(level).collect() }
    }

    fn at(&self, x: i32, y: i32) -> u8 {
        self.levels[y as usize * self.width as usize + x as usize]
    }

    fn step(&self, x: i32, y: i32) -> u8 {
        self.at(x, y).abs_diff(self.at(x + 2, y))
    }

    /// The part of `area` in which both can be compared.
    fn shared(&self, other: &Self, area: Area) -> Option<Area> {
        let width = self.width.min(other.width).saturating_sub(2);
        area.overlap(Area { x: 0, y: 0, width, height: self.height.min(other.height) })
    }

    /// Whether any text or icon in `area` differs, outside the areas `covered`.
    pub fn has_other_shapes(&self, other: &Self, area: Area, covered: &[Area]) -> bool {
        let Some(area) = self.shared(other, area) else { return false };
        let differs = |x: i32, y: i32| {
            let steps = [self.step(x, y), other.step(x, y)];
            steps.iter().any(|step| *step >= SHARP)
                && steps.iter().any(|step| *step <= FLAT)
                && !is_covered(covered, x, y)
                && !is_covered(covered, x + 2, y)
        };
        let in_column = |x: i32| {
            let column: Vec<bool> =
                (area.y..).take(area.height as usize).map(|y| differs(x, y)).collect();
            // One pixel alone is a dot of a focus ring.
            let strokes = column.split(|differs| !differs).map(<[bool]>::len);
            strokes.filter(|length| (2..=TALLEST_STROKE).contains(length)).sum::<usize>()
        };
        (area.x..).take(area.width as usize).map(in_column).sum::<usize>() >= TELLING_POINTS
    }

    /// Whether a third of `area` is lighter or darker, outside the areas `covered`.
    pub fn is_largely_other(&self, other: &Self, area: Area, covered: &[Area]) -> bool {
        const STRIDE: usize = 4;
        let Some(Area { x, y, width, height }) = self.shared(other, area) else { return false };
        let along = |start: i32, length: u32| (start..).take(length as usize).step_by(STRIDE);
        let points = along(y, height).flat_map(|y| along(x, width).map(move |x| (x, y)));
        let mut all = 0;
        let mut changed = 0;
        for (x, y) in points.filter(|(x, y)| !is_covered(covered, *x, *y)) {
            all += 1;
            changed += usize::from(self.at(x, y).abs_diff(other.at(x, y)) >= DIMMING);
        }
        changed * 3 > all
    }
}

fn is_covered(covered: &[Area], x: i32, y: i32) -> bool {
    covered.iter().any(|cover| cover.contains(Point { x, y }))
}

#[cfg(test)]
mod tests {
    use super::*;

    const WHOLE: Area = Area { x: 0, y: 0, width: 60, height: 30 };

    fn drawn(ground: u8, ink: u8, strokes: &[(i32, u32)]) -> Greys {
        let is_inked = |x: i32, y: i32| {
            let stroke = |(x, height): &(i32, u32)| Area { x: *x, y: 5, width: 1, height: *height };
            strokes.iter().any(|each| stroke(each).contains(Point { x, y }))
        };
        let levels = (0..30 * 60).map(|at| if is_inked(at % 60, at / 60) { ink } else { ground });
        Greys { width: 60, height: 30, levels: levels.collect() }
    }

    #[test]
    fn another_glyph_counts_and_a_selection_or_a_caret_does_not() {
        let before = drawn(255, 0, &[(10, 9)]);
        assert!(before.has_other_shapes(&drawn(255, 0, &[(15, 9)]), WHOLE, &[]));
        assert!(!before.has_other_shapes(&drawn(255, 0, &[(15, 9)]), WHOLE, &[WHOLE]));
        assert!(!before.has_other_shapes(&drawn(110, 255, &[(10, 9)]), WHOLE, &[]));
        assert!(!before.has_other_shapes(&drawn(255, 0, &[(10, 9), (30, 17)]), WHOLE, &[]));
    }

    #[test]
    fn a_dimmed_window_is_largely_other_and_new_text_is_not() {
        let before = drawn(255, 0, &[]);
        assert!(before.is_largely_other(&drawn(200, 0, &[]), WHOLE, &[]));
        assert!(!before.is_largely_other(&drawn(245, 0, &[(8, 20), (12, 20)]), WHOLE, &[]));
    }
}
