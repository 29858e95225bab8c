//! The screen where a program may simply capture it and send it input: X11, macOS and Windows.

use reins_desktop::{Access, Display, Hands, Pixels, Point, Result, Window};

use crate::{fault::fault, hands::EnigoHands, system};

/// What differs between the ways of reaching a screen. The methods are those of `Machine`.
pub(crate) trait Screen: Send + Sync {
    fn displays(&self) -> Result<Vec<Display>>;
    fn capture(&self, display: &Display) -> Result<Pixels>;
    fn windows(&self) -> Result<Vec<Window>>;
    fn hides_menus(&self) -> bool {
        false
    }
    fn hides_places(&self) -> bool {
        false
    }
    fn may_show_pointer(&self) -> bool {
        false
    }
    fn access(&self) -> Access {
        Access::Given
    }
    fn request_access(&self) -> Result<()> {
        Ok(())
    }
    fn would_hit(&self, point: Point, window: &Window) -> bool;
    fn focused(&self) -> Result<Option<Window>>;
    fn focus(&self, window: &Window) -> Result<()>;
    fn hands(&self) -> Result<Box<dyn Hands>>;
    fn prove_input(&self) -> Option<Result<()>> {
        None
    }
}

#[derive(Default)]
pub(crate) struct DirectScreen(system::System);

impl Screen for DirectScreen {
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
        Ok(Box::new(EnigoHands::new()?))
    }
}
