//! This computer's screen, keyboard, mouse and accessibility tree. It makes no decisions.

mod fault;
mod hands;
#[cfg_attr(target_os = "linux", path = "x11/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "native/mod.rs")]
mod system;
mod tree;

use std::time::Duration;

use fault::fault;
use reins_desktop::{Display, Elements, Hands, Machine, Pixels, Point, Result, Window};

pub use system::KeyWatch;

#[derive(Default)]
pub struct ThisMachine(system::System);

impl Machine for ThisMachine {
    fn displays(&self) -> Result<Vec<Display>> {
        let mut displays = Vec::new();
        for monitor in xcap::Monitor::all().map_err(fault)? {
            let display = Display {
                id: monitor.id().map_err(fault)?,
                name: monitor.friendly_name().unwrap_or_default(),
                area: self.0.area_of(&monitor)?,
                scale: monitor.scale_factor().map_err(fault)?.into(),
            };
            displays.insert(
                if monitor.is_primary().unwrap_or_default() { 0 } else { displays.len() },
                display,
            );
        }
        Ok(displays)
    }

    fn capture(&self, display: &Display) -> Result<Pixels> {
        let mut monitors = xcap::Monitor::all().map_err(fault)?.into_iter();
        let monitor = monitors
            .find(|monitor| monitor.id().ok() == Some(display.id))
            .ok_or_else(|| fault("that display is gone"))?;
        let image = monitor.capture_image().map_err(fault)?;
        Ok(Pixels { width: image.width(), height: image.height(), rgba: image.into_raw() })
    }

    fn windows(&self) -> Result<Vec<Window>> {
        self.0.windows()
    }

    fn would_hit(&self, point: Point, window: &Window) -> bool {
        system::would_hit(point, window)
    }

    fn focused(&self) -> Result<Option<Window>> {
        self.0.focused()
    }

    fn focus(&self, window: &Window) -> Result<()> {
        self.0.focus(window)
    }

    fn hands(&self) -> Result<Box<dyn Hands>> {
        Ok(Box::new(hands::EnigoHands::new()?))
    }

    fn elements(
        &self,
        window: &Window,
        part: Option<reins_desktop::Area>,
        patience: Duration,
    ) -> Result<Elements> {
        let scale =
            self.displays()?.first().map_or(1.0, |display| system::tree_scale(display.scale));
        tree::read(window, part.unwrap_or(window.area), scale, patience)
    }

    fn inspectable_apps(&self) -> Result<usize> {
        tree::count_apps()
    }
}
