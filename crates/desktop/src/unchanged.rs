//! Whether what is inside the window is still what the model saw. A list can shift, and a dialog can
//! be drawn, with no change to any window.

use std::{sync::Arc, time::Duration};

use crate::{
    Computer, Point, Result, Window,
    aim::stale,
    input::Aim,
    likeness::Greys,
    seen::Seen,
    sight::{Sight, round},
};

/// Widths and heights round the point: a list's row, and an icon with its label.
const SURROUNDINGS: [(u32, u32); 2] = [(600, 28), (140, 100)];
/// What the model's own earlier calls of the same reply must have left alone.
const TARGET: [(u32, u32); 1] = [(140, 20)];
/// A window that was just raised takes a moment to draw itself.
const LOOKS: usize = 4;
const BETWEEN_LOOKS: Duration = Duration::from_millis(130);

impl Computer {
    /// For a point that the model took from `seen`.
    pub(crate) fn sights_at(&self, seen: Arc<Seen>, point: Point) -> Vec<Sight> {
        let latest = self.latest().filter(|latest| latest.display == seen.display);
        let latest = latest.unwrap_or_else(|| seen.clone());
        let is_aimed_again = self.memory().point == Some(point);
        let own = (!Arc::ptr_eq(&latest, &seen) && !is_aimed_again)
            .then(|| Sight { seen, parts: round(point, &TARGET) });
        [Sight { seen: latest, parts: round(point, &SURROUNDINGS) }]
            .into_iter()
            .chain(own)
            .collect()
    }

    /// With `may_move`, a place that never stands still passes, or nothing could pause a film.
    pub(crate) fn check_unchanged(&self, aim: &Aim, may_move: bool) -> Result<()> {
        let (Some(window), Some(first)) = (&aim.window, aim.sights.first()) else { return Ok(()) };
        let mut last = None::<Greys>;
        let mut moves = 0;
        let pointer = self.drawn_pointer();
        for _ in 0..LOOKS {
            let stack = self.machine().windows()?;
            let is_new = |it: &Window| first.seen.windows.iter().all(|then| then.id != it.id);
            // It could be anywhere, and look like what it covers.
            if aim.point.is_some()
                && self.machine().hides_places()
                && stack.iter().any(|it| !it.is_reins() && is_new(it))
            {
                return Err(stale("another window has opened"));
            }
            let now = Greys::of(&self.machine().capture(&first.seen.display)?);
            let differs = |sight: &Sight, before: &Greys| {
                sight.differs([before, &now], window, &stack, pointer)
            };
            if !aim.sights.iter().any(|sight| differs(sight, &sight.seen.greys)) {
                return Ok(());
            }
            moves += usize::from(last.is_some_and(|last| differs(first, &last)));
            last = Some(now);
            std::thread::sleep(BETWEEN_LOOKS);
        }
        match aim.point {
            Some(_) if may_move && moves == LOOKS - 1 => Ok(()),
            Some(_) => Err(stale("what is at that point has changed")),
            None => Err(stale("the window shows something else now")),
        }
    }
}
