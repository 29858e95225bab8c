//! Places on the desktop, and how the pixels of a picture map to them.

/// In the system's own units for input: pixels on X11 and Windows, points on macOS.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Area {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
}

impl Area {
    pub fn contains(self, Point { x, y }: Point) -> bool {
        self.overlap(Self { x, y, width: 1, height: 1 }).is_some()
    }

    pub fn centre(self) -> Point {
        Point {
            x: self.x.saturating_add_unsigned(self.width / 2),
            y: self.y.saturating_add_unsigned(self.height / 2),
        }
    }

    pub fn overlap(self, other: Self) -> Option<Self> {
        let span = |[(a, a_length), (b, b_length)]: [(i32, u32); 2]| {
            let end = a.saturating_add_unsigned(a_length).min(b.saturating_add_unsigned(b_length));
            (end > a.max(b)).then(|| (a.max(b), end.abs_diff(a.max(b))))
        };
        let (x, width) = span([(self.x, self.width), (other.x, other.width)])?;
        let (y, height) = span([(self.y, self.height), (other.y, other.height)])?;
        Some(Self { x, y, width, height })
    }
}

/// A picture of `area`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct View {
    pub area: Area,
    pub width: u32,
    pub height: u32,
}

impl View {
    /// Providers shrink a larger picture, and the model's coordinates would follow.
    pub fn for_model(self) -> Self {
        const LONGEST_SIDE: f64 = 1568.0;
        const MOST_PIXELS: f64 = 1_150_000.0;
        let (width, height) = (f64::from(self.width), f64::from(self.height));
        let scale = (LONGEST_SIDE / width.max(height))
            .min((MOST_PIXELS / (width * height)).sqrt())
            .min(1.0);
        let side = |length: f64| ((length * scale) as u32).max(1);
        Self { width: side(width), height: side(height), ..self }
    }

    /// What is under the middle of a pixel, if the picture has that pixel.
    pub fn point_at(self, x: f64, y: f64) -> Option<Point> {
        let along = |pixel: f64, pixels: u32, start: i32, length: u32| {
            let offset = (pixel.floor() + 0.5) * f64::from(length) / f64::from(pixels);
            (0.0..f64::from(pixels)).contains(&pixel).then(|| start + offset as i32)
        };
        let Area { x: left, y: top, width, height } = self.area;
        Some(Point {
            x: along(x, self.width, left, width)?,
            y: along(y, self.height, top, height)?,
        })
    }

    /// An area in this picture's pixels. It may reach outside the picture.
    pub fn pixels_of(self, area: Area) -> Area {
        let along = |at: i32, length: u32, start: i32, whole: u32, pixels: u32| {
            let pixel =
                |at: f64| ((at - f64::from(start)) * f64::from(pixels) / f64::from(whole)).round();
            let first = pixel(at.into());
            (first as i32, (pixel(f64::from(at) + f64::from(length)) - first).max(1.0) as u32)
        };
        let (x, width) = along(area.x, area.width, self.area.x, self.area.width, self.width);
        let (y, height) = along(area.y, area.height, self.area.y, self.area.height, self.height);
        Area { x, y, width, height }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn view((x, y, width, height): (i32, i32, u32, u32), scale: u32) -> View {
        View { area: Area { x, y, width, height }, width: width * scale, height: height * scale }
            .for_model()
    }

    #[test]
    fn a_pixel_maps_to_what_it_shows_on_any_display() {
        for (display, scale, size, pixel, expected) in [
            ((0, 0, 1280, 800), 1, (1280, 800), (1279.0, 799.0), Some((1279, 799))),
            ((0, 0, 1280, 800), 1, (1280, 800), (1280.0, 0.0), None),
            ((0, 0, 1280, 800), 1, (1280, 800), (-0.5, 0.0), None),
            ((0, 0, 1280, 800), 1, (1280, 800), (f64::NAN, 0.0), None),
            ((0, 0, 1920, 1080), 1, (1429, 804), (714.0, 402.0), Some((960, 540))),
            // A Retina display, whose input is in points.
            ((0, 0, 640, 400), 2, (1280, 800), (101.0, 798.0), Some((50, 399))),
            ((0, 0, 1440, 900), 2, (1356, 847), (1355.0, 0.0), Some((1439, 0))),
            // Left of and above the primary one.
            ((-3840, -1080, 3840, 2160), 1, (1429, 804), (0.0, 0.0), Some((-3839, -1079))),
            ((-3840, -1080, 3840, 2160), 1, (1429, 804), (1428.0, 803.0), Some((-2, 1078))),
            ((1920, 0, 5120, 1440), 1, (1568, 441), (784.0, 220.0), Some((4481, 720))),
        ] {
            let view = view(display, scale);
            assert_eq!((view.width, view.height), size, "{display:?}");
            assert_eq!(
                view.point_at(pixel.0, pixel.1).map(|at| (at.x, at.y)),
                expected,
                "{display:?} {pixel:?}"
            );
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_point_stays_on_its_display_and_maps_back(
            display in (-8000..8000, -8000..8000, 200..8000u32, 200..8000u32),
            scale in 1..4u32,
            (across, down) in (0.0..1.0, 0.0..1.0),
        ) {
            let view = view(display, scale);
            let (x, y) = (across * f64::from(view.width), down * f64::from(view.height));
            let point = view.point_at(x, y).unwrap();
            prop_assert!(view.area.contains(point));
            let back = view.pixels_of(Area { x: point.x, y: point.y, width: 1, height: 1 });
            prop_assert!((f64::from(back.x) - x).abs().max((f64::from(back.y) - y).abs()) <= f64::from(scale) + 1.0);
        }
    }
}
