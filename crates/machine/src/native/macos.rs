use dispatch2::run_on_main;
use enigo::{Direction, Enigo, Key, Keyboard};
use objc2_app_kit::{NSScreen, NSWindow};
use objc2_core_graphics::{CGEventFlags, CGEventSource, CGEventSourceStateID};
use objc2_foundation::{MainThreadMarker, NSPoint};
use reins_desktop::{Point, Result, Window};
use reins_tool::ToolError;

use crate::fault::fault;

/// The windows that take clicks at a point, from the front.
fn stack_at(point: Point, main: MainThreadMarker) -> impl Iterator<Item = isize> {
    const DEEPEST: usize = 64;
    // AppKit measures up from the foot of the primary display.
    let primary = NSScreen::screens(main).firstObject();
    let height = primary.map_or(0.0, |primary| primary.frame().size.height);
    let point = NSPoint::new(point.x.into(), height - f64::from(point.y));
    let below = move |above: &isize| {
        let next = NSWindow::windowNumberAtPoint_belowWindowWithWindowNumber(point, *above, main);
        (next != 0).then_some(next)
    };
    std::iter::successors(below(&0), below).take(DEEPEST)
}

/// xcap lists neither the Dock nor a window that forbids capture.
pub(crate) fn would_hit(point: Point, window: &Window) -> bool {
    run_on_main(|main| stack_at(point, main).next() == Some(window.id as isize))
}

/// No property says so. A click at its centre would meet other windows, and never this one.
pub(super) fn lets_clicks_through(window: &Window) -> bool {
    let stack: Vec<isize> = run_on_main(|main| stack_at(window.area.centre(), main).collect());
    !stack.is_empty() && !stack.contains(&(window.id as isize))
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
