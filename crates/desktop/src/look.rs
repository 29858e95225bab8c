//! Screenshots, and what the model has seen.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use reins_tool::{Output, Picture, Rect, ToolError};

use crate::{
    Area, Computer, Display, Pixels, Point, Result, Window, geometry::View, likeness::Greys,
    seen::Seen,
};

const QUIET: Duration = Duration::from_millis(250);
const SETTLE_LIMIT: Duration = Duration::from_secs(2);
const FRAME: Duration = Duration::from_millis(50);
const MARK_SIZE: f64 = 28.0;

fn view_of(display: &Display, pixels: &Pixels) -> View {
    View { area: display.area, width: pixels.width, height: pixels.height }
}

impl Computer {
    pub(crate) fn latest(&self) -> Option<Arc<Seen>> {
        self.memory().screenshots[0].clone()
    }

    /// Several calls in one reply were all written from the same picture.
    pub(crate) fn seen(&self) -> Result<Arc<Seen>> {
        let now = (self.rules)()?.model_requests;
        let screenshots = self.memory().screenshots.clone();
        screenshots.into_iter().flatten().find(|shot| shot.model_requests < now).ok_or_else(|| {
            ToolError::refused("Coordinates are pixels of a screenshot, and there is none yet. Take one with computer_screenshot.")
        })
    }

    pub(crate) fn drawn_pointer(&self) -> Option<Area> {
        let Point { x, y } = self.memory().pointer.filter(|_| self.machine().may_show_pointer())?;
        // A text cursor lies round its point, and an arrow below and to the right of it.
        Some(Area { x: x - 8, y: y - 12, width: 28, height: 36 })
    }

    pub(crate) fn display_at(&self, point: Point) -> Result<Display> {
        let found =
            self.machine().displays()?.into_iter().find(|display| display.area.contains(point));
        found.ok_or_else(|| {
            ToolError::refused("That point is outside every display. Take a new screenshot.")
        })
    }

    /// `part` is the whole display unless it is given.
    pub(crate) fn screenshot(&self, display: Display, part: Option<Area>) -> Result<Output> {
        let before = self.machine().windows()?;
        let pixels = self.machine().capture(&display)?;
        self.show(display, pixels, part, &before)
    }

    /// Of the display that has the point. Something was done, so a failure must not read as a failed action.
    pub(crate) fn screenshot_after(&self, at: Option<Point>) -> Output {
        let shot = self.machine().displays().and_then(|displays| {
            let there =
                displays.iter().find(|display| at.is_some_and(|at| display.area.contains(at)));
            self.settled_screenshot(
                there
                    .or(displays.first())
                    .cloned()
                    .ok_or(ToolError::failed("There is no display."))?,
            )
        });
        shot.unwrap_or_else(|error| format!("No screenshot was taken. {error}").into())
    }

    fn settled_screenshot(&self, display: Display) -> Result<Output> {
        let started = Instant::now();
        let mut last = self.machine().capture(&display)?;
        let mut changed = Instant::now();
        loop {
            std::thread::sleep(FRAME);
            let before = self.machine().windows()?;
            let pixels = self.machine().capture(&display)?;
            if pixels.differs_from(&last) {
                changed = Instant::now();
            }
            if changed.elapsed() >= QUIET {
                return self.show(display, pixels, None, &before);
            }
            if started.elapsed() >= SETTLE_LIMIT {
                let shot = self.show(display, pixels, None, &before)?;
                return Ok(Output {
                    text: format!("The screen is still changing.\n{}", shot.text),
                    ..shot
                });
            }
            last = pixels;
        }
    }

    /// `before` is how the windows stood before the capture, since one can open or move during it.
    fn show(
        &self,
        display: Display,
        mut pixels: Pixels,
        part: Option<Area>,
        before: &[Window],
    ) -> Result<Output> {
        let rules = (self.rules)()?;
        let model_requests = rules.model_requests;
        let hides_places = self.machine().hides_places();
        if hides_places && !rules.blocks.apps.is_empty() {
            return Err(crate::apps::may_be_blocked());
        }
        let whole = view_of(&display, &pixels);
        let windows = self.machine().windows()?;
        let greys = Greys::of(&pixels);
        let mut has_blocked = false;
        let mut has_own = false;
        for stack in [before, &windows] {
            let mut in_front = Vec::new();
            for window in stack {
                let area = whole.pixels_of(window.area);
                let is_blocked = window.is_blocked(&rules);
                // They show other sessions, and the user's answers.
                let is_own = window.is_reins() && window.is_solid() && !hides_places;
                if is_blocked || is_own {
                    pixels.grey_out(area, &in_front);
                }
                has_blocked |= is_blocked;
                has_own |= is_own;
                in_front.extend(window.is_solid().then_some(area));
            }
        }
        let area = part.unwrap_or(display.area);
        let cut = whole.pixels_of(area).overlap(pixels.whole()).unwrap_or(pixels.whole());
        let view = View { area, width: cut.width, height: cut.height }.for_model();
        let image = pixels.encode(cut, view.width, view.height)?;

        let mut text = format!(
            "Screenshot of {}display {}, {} x {}. Give coordinates in its pixels.",
            if part.is_some() { "a region of " } else { "" },
            display.id,
            view.width,
            view.height
        );
        if has_blocked {
            text += " Blocked apps are greyed out.";
        }
        if has_own {
            text += " Reins's own windows are greyed out.";
        } else if hides_places {
            text += " Reins's own windows are blank.";
        }
        let (earlier, pointer) = (self.seen().ok(), self.drawn_pointer());
        self.memory().screenshots = [
            Some(Arc::new(Seen { view, display, whole, greys, windows, pointer, model_requests })),
            earlier,
        ];
        Ok(Output { image: Some(image), ..text.into() })
    }

    /// For the user's eyes, so nothing is greyed out.
    pub(crate) fn card_picture(&self, point: Point) -> Result<Picture> {
        let display = self.display_at(point)?;
        let pixels = self.machine().capture(&display)?;
        let view = view_of(&display, &pixels).for_model();
        let at = view.pixels_of(Area { x: point.x, y: point.y, width: 1, height: 1 });
        let corner = |middle: i32| f64::from(middle) - MARK_SIZE / 2.0;
        let mark = Rect { x: corner(at.x), y: corner(at.y), width: MARK_SIZE, height: MARK_SIZE };
        Ok(Picture {
            image: pixels.encode(pixels.whole(), view.width, view.height)?,
            mark: Some(mark),
            scene: None,
        })
    }
}
