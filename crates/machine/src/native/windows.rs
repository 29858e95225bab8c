#![expect(unsafe_code, reason = "these calls have no safe wrapper")]

use enigo::{Direction, Enigo, Key, Keyboard};
use reins_desktop::{Point, Result, Window};
use windows_sys::Win32::{
    Foundation::POINT,
    UI::{
        Input::KeyboardAndMouse::{GetAsyncKeyState, VK_CONTROL, VK_LWIN, VK_MENU, VK_RWIN},
        WindowsAndMessaging::{
            GA_ROOT, GWL_EXSTYLE, GetAncestor, GetWindowLongW, GetWindowThreadProcessId,
            WS_EX_LAYERED, WS_EX_TRANSPARENT, WindowFromPoint,
        },
    },
};

use crate::fault::fault;

/// By process, since xcap lists neither menus nor Reins's own windows.
pub(crate) fn would_hit(Point { x, y }: Point, window: &Window) -> bool {
    let mut process = 0;
    // SAFETY: a null or stale handle only makes these fail, and `process` outlives the call.
    unsafe {
        GetWindowThreadProcessId(
            GetAncestor(WindowFromPoint(POINT { x, y }), GA_ROOT),
            &mut process,
        )
    };
    window.process == Some(process)
}

pub(super) fn lets_clicks_through(window: &Window) -> bool {
    const BOTH: u32 = WS_EX_LAYERED | WS_EX_TRANSPARENT;
    // SAFETY: a stale handle only makes it return 0.
    let styles = unsafe { GetWindowLongW(window.id as usize as _, GWL_EXSTYLE) };
    styles as u32 & BOTH == BOTH
}

pub(super) fn is_modifier_down() -> bool {
    // SAFETY: it takes a number and returns one.
    [VK_CONTROL, VK_MENU, VK_LWIN, VK_RWIN]
        .into_iter()
        .any(|key| unsafe { GetAsyncKeyState(key.into()) } < 0)
}

/// A letter's or digit's virtual key is its capital, under any layout.
pub(super) fn tap_character(enigo: &mut Enigo, character: char) -> Result<()> {
    let key = match character.is_ascii_alphanumeric() {
        true => Key::Other(character.to_ascii_uppercase().into()),
        false => Key::Unicode(character),
    };
    enigo.key(key, Direction::Click).map_err(fault)
}
