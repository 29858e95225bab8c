//! Real tests of each ability, at the user's own request. They block.

use std::{collections::BTreeSet, time::Duration};

use reins_tool::{Image, ToolError};

use crate::{Access, Chord, Desktop, Key, Modifier, Point, Result, geometry::View};

impl Desktop {
    pub fn access(&self) -> Access {
        self.machine.access()
    }

    pub fn request_access(&self) -> Result<()> {
        self.machine.request_access()
    }

    /// A key that types nothing, for whichever window has the focus to hear.
    pub fn press_shift(&self) -> Result<()> {
        self.machine
            .hands()?
            .press(&Chord { modifiers: BTreeSet::new(), key: Key::Modifier(Modifier::Shift) })
    }

    pub fn test_screen(&self) -> Result<(String, Image)> {
        let displays = self.machine.displays()?;
        let display = displays.first().ok_or(ToolError::failed("There is no display."))?;
        let pixels = self.machine.capture(display)?;
        let view =
            View { area: display.area, width: pixels.width, height: pixels.height }.for_model();
        let result =
            format!("It works. Reins captured {} × {} pixels.", pixels.width, pixels.height);
        Ok((result, pixels.encode(pixels.whole(), view.width, view.height)?))
    }

    pub fn test_input(&self) -> Result<String> {
        const NUDGE: i32 = 24;
        const REST: Duration = Duration::from_millis(150);
        if let Some(proof) = self.machine.prove_input() {
            return proof
                .map(|()| "It works. Reins pressed a key, and the desktop heard it.".into());
        }
        let mut hands = self.machine.hands()?;
        let start = hands.pointer()?;
        let displays = self.machine.displays()?;
        let middle = displays
            .iter()
            .find(|display| display.area.contains(start))
            .map_or(start, |display| display.area.centre());
        let goal = Point { x: start.x + if start.x < middle.x { NUDGE } else { -NUDGE }, ..start };
        hands.move_to(goal)?;
        std::thread::sleep(REST);
        let reached = hands.pointer()?;
        hands.move_to(start)?;
        match reached.x.abs_diff(goal.x) < NUDGE.unsigned_abs() / 2 {
            true => Ok("It works. Reins moved the pointer, and put it back.".into()),
            false => Err(ToolError::failed(
                "The pointer did not go where Reins sent it. Keep the mouse still, and test again.",
            )),
        }
    }

    pub fn test_inspect(&self) -> Result<String> {
        match self.machine.inspectable_apps()? {
            0 => {
                Err(ToolError::failed("No open app offers its controls. Open one, and test again."))
            }
            count => Ok(format!(
                "It works. Reins can read the controls of {count} open app{}.",
                if count == 1 { "" } else { "s" }
            )),
        }
    }

    pub fn open_apps(&self) -> Result<BTreeSet<String>> {
        let windows = self.machine.windows()?.into_iter();
        Ok(windows
            .filter(|window| !window.is_reins() && !window.app.is_empty())
            .map(|window| window.app)
            .collect())
    }
}
