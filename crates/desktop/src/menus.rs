//! Opening a menu again. It closes at a click anywhere else, and so at the answer to a card.

use std::time::Duration;

use reins_tool::Permit;

use crate::{
    Button, Computer, Key, Modifier, Result, Scope, WindowKind,
    aim::{FOCUS_TIME, stale},
    input::Aim,
    input::Gesture,
    outline::READ_TIME,
    shared::Leash,
};

/// A submenu opens a moment after the pointer has come to its item.
const OPENING: Duration = Duration::from_millis(450);

/// Whether doing it again does no more than show the same menu.
fn only_opens(aim: &Aim, gesture: &Gesture, is_in_menu: bool) -> bool {
    let role = aim.control().and_then(|control| control.role);
    match gesture {
        Gesture::Click { button: Button::Right, .. } => true,
        Gesture::Click { .. } => is_in_menu || matches!(role, Some("menuitem" | "combobox")),
        Gesture::Press(chord) if aim.point.is_none() => {
            is_in_menu
                || chord.key == Key::Function(10)
                || chord.modifiers.iter().eq([&Modifier::Alt])
        }
        Gesture::Move => is_in_menu,
        _ => false,
    }
}

impl Computer {
    pub(crate) fn has_open_menu(&self, aim: &Aim) -> bool {
        let Some(window) = &aim.window else { return false };
        if self.machine().hides_menus() {
            let controls = self
                .machine()
                .elements(window, Scope::Controls, READ_TIME)
                .unwrap_or_default()
                .found;
            let is_open = |it: &crate::Element| {
                it.role == Some("menu") || it.role == Some("menuitem") && it.has("expanded")
            };
            return controls.iter().any(is_open);
        }
        let windows = self.machine().windows().unwrap_or_default();
        windows.iter().any(|other| other.kind == WindowKind::Menu && other.is_same_app(window))
    }

    /// Whether the action is meant for a menu that is open: a key, or the pointer on one of its items.
    pub(crate) fn is_for_menu(&self, aim: &Aim) -> bool {
        let is_on_item = match self.machine().hides_menus() {
            true => aim.control().is_some_and(|control| control.is_in_menu()),
            false => aim.window.as_ref().is_some_and(|window| window.kind == WindowKind::Menu),
        };
        (is_on_item || aim.point.is_none()) && self.has_open_menu(aim)
    }

    /// Call after each action.
    pub(crate) fn note_menu_step(&self, aim: &Aim, gesture: &Gesture, was_for_menu: bool) {
        let mut path = std::mem::take(&mut self.memory().menu_path);
        if !was_for_menu {
            path.clear();
        }
        if was_for_menu != path.is_empty()
            && only_opens(aim, gesture, was_for_menu)
            && self.has_open_menu(aim)
        {
            path.push((aim.clone(), gesture.clone()));
            self.memory().menu_path = path;
        }
    }

    /// What the menu was opened on must still be what it was.
    pub(crate) fn confirm_menu_opener(&self) -> Result<()> {
        let opener = self.memory().menu_path.first().cloned();
        self.confirm(&opener.ok_or_else(|| stale("the menu has closed"))?.0)
    }

    pub(crate) fn reopen_menu(&self, leash: &Leash, permit: &Permit) -> Result<()> {
        self.confirm_menu_opener()?;
        let path = self.memory().menu_path.clone();
        for (index, (aim, gesture)) in path.into_iter().enumerate() {
            let aim = if index == 0 { aim } else { self.aim_again(&aim)? };
            self.uncover(&aim, leash)?;
            if index == 0 && aim.control().is_none() {
                self.check_unchanged(&aim, false)?;
            }
            gesture.perform(self, std::slice::from_ref(&aim), leash, permit)?;
            if !leash.wait(FOCUS_TIME, || Ok(self.has_open_menu(&aim)))? {
                return Err(stale("the menu has closed, and did not open again"));
            }
            leash.pause(OPENING)?;
        }
        Ok(())
    }
}
