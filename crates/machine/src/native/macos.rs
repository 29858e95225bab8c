use dispatch2::run_on_main;
use enigo::{Direction, Enigo, Key, Keyboard};
use objc2_app_kit::{NSScreen, NSWindow};
use objc2_core_graphics::{CGEventFlags, CGEventSource, CGEventSourceStateID};
use objc2_foundation::NSPoint;
use reins_desktop::{Point, Result, Window};
use reins_tool::ToolError;

use crate::fault;

/// xcap lists neither the Dock nor a window that forbids capture.
pub(crate) fn would_hit(point: Point, window: &Window) -> bool {
    run_on_main(|main| {
        // AppKit measures up from the foot of the primary display.
        let height = NSScreen::screens(main)
            .firstObject()
            .map_or(0.0, |primary| primary.frame().size.height);
        let point = NSPoint::new(point.x.into(), height - f64::from(point.y));
        NSWindow::windowNumberAtPoint_belowWindowWithWindowNumber(point, 0, main)
            == window.id as isize
    })
}

pub(super) fn is_modifier_down() -> bool {
    let commands =
        CGEventFlags::MaskControl | CGEventFlags::MaskAlternate | CGEventFlags::MaskCommand;
    CGEventSource::flags_state(CGEventSourceStateID::HIDSystemState).intersects(commands)
}

pub(super) fn tap_character(enigo: &mut Enigo, character: char) -> Result<()> {
    // The layout may be read only there.
    let code = run_on_main(|_| u16::try_from(Key::Unicode(character)).ok());
    // enigo gives the first key, which is A or Q, for a character that it does not find.
    let code = code.filter(|code| *code != 0 || "aq".contains(character));
    let code = code.ok_or_else(|| {
        ToolError::refused(format!("The keyboard layout has no key for {character}."))
    })?;
    enigo.raw(code, Direction::Click).map_err(fault)
}
