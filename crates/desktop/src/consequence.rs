//! Whether input to an app pays, sends, publishes or deletes, going by its accessibility tree.

use std::{collections::BTreeSet, time::Duration};

use reins_policy::Consequence;

use crate::{
    Area, Button, Chord, Computer, Element, Key, Modifier, Scope, Window, WindowKind, input::Aim,
    input::Gesture,
};

const PATIENCE: Duration = Duration::from_secs(2);
/// A window with no more controls than this asks a question.
const MOST_IN_PROMPT: usize = 10;

fn is_command(element: &Element) -> bool {
    matches!(element.role, Some("button" | "menuitem" | "link"))
}

fn takes_text(element: &Element) -> bool {
    matches!(
        element.role,
        Some(
            "textbox" | "combobox" | "spinbutton" | "paragraph" | "document" | "grid" | "gridcell"
        )
    )
}

/// A window's controls, and what it asks if it is a prompt.
struct Contents {
    elements: Vec<Element>,
    question: Option<String>,
}

impl Contents {
    fn focused(&self) -> Option<&Element> {
        let having =
            |state| self.elements.iter().rev().filter(move |it| it.states.contains(&state));
        let in_menu = having("selected").find(|element| element.role == Some("menuitem"));
        in_menu.or(having("focused").next())
    }

    fn of_pressing(&self, control: &Element) -> Option<Consequence> {
        let answered = |question| Consequence::of_answer(&control.name, question);
        Consequence::named_by(&control.name).or(self.question.as_deref().and_then(answered))
    }

    /// For a key that presses some button, of which the tree does not say which.
    fn of_any_button(&self) -> Option<Consequence> {
        let buttons = self.elements.iter().filter(|element| element.role == Some("button"));
        buttons.filter_map(|button| self.of_pressing(button)).min()
    }

    fn of_key(
        &self,
        Chord { modifiers, key }: &Chord,
        at: Option<&Element>,
    ) -> Option<Consequence> {
        let focused = at.or(self.focused());
        let is_in_text = focused.is_some_and(takes_text);
        let holds = |modifier| modifiers.contains(&modifier);
        match key {
            Key::Delete if !is_in_text => Some(Consequence::Deletes),
            Key::Backspace if !is_in_text && holds(Modifier::Meta) => Some(Consequence::Deletes),
            Key::Enter if holds(Modifier::Ctrl) || holds(Modifier::Meta) => {
                self.of_any_button().filter(|kind| *kind != Consequence::Deletes)
            }
            Key::Enter | Key::Space if focused.is_some_and(is_command) => {
                self.of_pressing(focused?)
            }
            _ if self.question.is_none() => None,
            Key::Enter => self.of_any_button(),
            // A prompt's buttons answer to their underlined letters.
            Key::Character(_) if !is_in_text || !modifiers.is_empty() => self.of_any_button(),
            _ => None,
        }
    }
}

impl Computer {
    fn contents(&self, window: &Window) -> Contents {
        let elements =
            self.machine().elements(window, Scope::Controls, PATIENCE).unwrap_or_default().found;
        let (texts, controls): (Vec<_>, Vec<_>) = elements.iter().partition(|it| it.role.is_none());
        let words = texts.iter().map(|text| text.name.as_str()).chain([window.title.as_str()]);
        let is_prompt = controls.len() <= MOST_IN_PROMPT;
        let question = is_prompt.then(|| words.collect::<Vec<_>>().join(" "));
        Contents { elements, question }
    }

    /// The innermost control at the aim's point.
    pub(crate) fn control_at(&self, aim: &Aim) -> Option<Element> {
        let (point, window) = aim.point.zip(aim.window.as_ref())?;
        let read = |window: &Window, scope| {
            let found = self.machine().elements(window, scope, PATIENCE).unwrap_or_default().found;
            found.into_iter().rev().filter(|it| it.role.is_some() && it.area.contains(point))
        };
        // The items of a menu bar are in the tree of the window that has the bar.
        let in_menu = |owner: &Window| read(owner, Scope::Controls).find(Element::is_in_menu);
        if window.kind == WindowKind::Menu {
            return in_menu(&self.front_window_of(window).ok()??).or_else(|| in_menu(window));
        }
        let spot = Area { x: point.x - 4, y: point.y - 4, width: 9, height: 9 };
        let covering = self.machine().hides_menus().then(|| in_menu(window)).flatten();
        covering.or_else(|| read(window, Scope::Part(spot)).next())
    }

    pub(crate) fn consequence_of(&self, gesture: &Gesture, aims: &[Aim]) -> Option<Consequence> {
        let aim = aims.last()?;
        let window = aim.window.as_ref()?;
        let control = aim.control();
        let of_click = || {
            let control = control.filter(|control| is_command(control))?;
            let is_answer = Consequence::is_affirmed_by(&control.name)
                || Consequence::is_declined_by(&control.name)
                || Consequence::may_overwrite(&control.name);
            match is_answer {
                true => self.contents(window).of_pressing(control),
                false => Consequence::named_by(&control.name),
            }
        };
        let of_keys = |keys: &[Key], modifiers: &BTreeSet<Modifier>| {
            let contents = self.contents(window);
            let chords = keys.iter().map(|key| Chord { modifiers: modifiers.clone(), key: *key });
            chords.filter_map(|chord| contents.of_key(&chord, control)).min()
        };
        match gesture {
            Gesture::Click { button: Button::Left, .. } => of_click(),
            Gesture::Drag { .. } => Consequence::named_by(&control?.name)
                .filter(|_| control.is_some_and(|control| !control.name.contains('.'))),
            Gesture::Press(chord) => of_click().or_else(|| of_keys(&[chord.key], &chord.modifiers)),
            Gesture::Type { is_exact: true, .. } => of_click(),
            Gesture::Type { text, .. } => {
                let key_of = |character| match character {
                    '\n' => Key::Enter,
                    ' ' => Key::Space,
                    other => Key::Character(other),
                };
                // After a Tab the focus may be on any button.
                let tabs_then_presses =
                    text.split_once('\t').is_some_and(|(_, rest)| rest.contains(['\n', ' ']));
                let mut keys: Vec<Key> = text.chars().take(1).map(key_of).collect();
                keys.extend(['\n', ' '].into_iter().filter(|key| text.contains(*key)).map(key_of));
                of_click().or_else(|| of_keys(&keys, &BTreeSet::new())).or_else(|| {
                    let contents = tabs_then_presses.then(|| self.contents(window))?;
                    contents.of_any_button().filter(|_| contents.question.is_some())
                })
            }
            _ => None,
        }
    }
}
