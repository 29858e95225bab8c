//! The keysym of each key, and the kernel's code of each button.

use reins_desktop::{Button, Key, Modifier};
use xkeysym::{Keysym, key as sym};

pub(crate) fn symbol_for(key: Key) -> u32 {
    match key {
        Key::Enter | Key::Character('\n') => sym::Return,
        Key::Tab | Key::Character('\t') => sym::Tab,
        Key::Character(character) => Keysym::from_char(character).raw(),
        Key::Function(number) => sym::F1 + u32::from(number) - 1,
        Key::Modifier(Modifier::Ctrl) => sym::Control_L,
        Key::Modifier(Modifier::Alt) => sym::Alt_L,
        Key::Modifier(Modifier::Shift) => sym::Shift_L,
        Key::Modifier(Modifier::Meta) => sym::Super_L,
        Key::Space => sym::space,
        Key::Escape => sym::Escape,
        Key::Backspace => sym::BackSpace,
        Key::Delete => sym::Delete,
        Key::Home => sym::Home,
        Key::End => sym::End,
        Key::PageUp => sym::Page_Up,
        Key::PageDown => sym::Page_Down,
        Key::Left => sym::Left,
        Key::Right => sym::Right,
        Key::Up => sym::Up,
        Key::Down => sym::Down,
    }
}

pub(crate) fn code_for(button: Button) -> u32 {
    match button {
        Button::Left => 0x110,
        Button::Right => 0x111,
        Button::Middle => 0x112,
    }
}
