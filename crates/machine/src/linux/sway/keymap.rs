//! The layout of Reins's own keyboard. It goes to each app with the keys, so the user's layout plays no part.

use reins_desktop::{Key, Modifier};

/// The kernel's code of each row's first key, and the row without and with Shift.
const ROWS: [(u32, &str, &str); 5] = [
    (2, "1234567890-=", "!@#$%^&*()_+"),
    (16, "qwertyuiop[]", "QWERTYUIOP{}"),
    (30, "asdfghjkl;'`", "ASDFGHJKL:\"~"),
    (43, "\\zxcvbnm,./", "|ZXCVBNM<>?"),
    (57, " ", ""),
];
/// The keys that give, with AltGr, the characters that the rows lack: XKB's name of a row, its first code
/// and its length. Chromium takes any other key for a media key, whatever its symbol.
const LENDING: [(&str, u32, u32); 4] =
    [("AE", 2, 12), ("AD", 16, 12), ("AC", 30, 11), ("AB", 44, 10)];
/// Its key's code, and its bit in the state.
const ALT_GR: (u32, u32) = (84, 128);

/// XKB's name and the kernel's code.
fn lending_keys() -> impl Iterator<Item = (String, u32)> {
    LENDING.into_iter().flat_map(|(row, first, length)| {
        (0..length).map(move |index| (format!("{row}{:02}", index + 1), first + index))
    })
}

/// A key's code, and the modifier that it needs.
type Stroke = (u32, Option<(u32, u32)>);

#[derive(Default)]
pub(super) struct Keymap {
    lent: Vec<char>,
}

/// Its key's code, and its bit in the state.
pub(super) fn modifier(modifier: Modifier) -> (u32, u32) {
    match modifier {
        Modifier::Shift => (42, 1),
        Modifier::Ctrl => (29, 4),
        Modifier::Alt => (56, 8),
        Modifier::Meta => (125, 64),
    }
}

fn in_rows(character: char) -> Option<Stroke> {
    ROWS.iter().find_map(|(first, plain, shifted)| {
        let place = |row: &str, shift| Some((first + row.find(character)? as u32, shift));
        place(plain, None).or(place(shifted, Some(modifier(Modifier::Shift))))
    })
}

impl Keymap {
    pub fn stroke(&self, key: Key) -> Option<Stroke> {
        let code = match key {
            Key::Enter | Key::Character('\n') => 28,
            Key::Tab | Key::Character('\t') => 15,
            Key::Character(character) => {
                let lent = lending_keys().zip(&self.lent).find(|(_, own)| **own == character);
                return in_rows(character).or(lent.map(|((_, code), _)| (code, Some(ALT_GR))));
            }
            Key::Function(number @ ..=10) => 58 + u32::from(number),
            Key::Function(number) => 76 + u32::from(number),
            Key::Modifier(which) => modifier(which).0,
            Key::Space => 57,
            Key::Escape => 1,
            Key::Backspace => 14,
            Key::Delete => 111,
            Key::Home => 102,
            Key::End => 107,
            Key::PageUp => 104,
            Key::PageDown => 109,
            Key::Left => 105,
            Key::Right => 106,
            Key::Up => 103,
            Key::Down => 108,
        };
        Some((code, None))
    }

    /// To as many of these as it has keys for, the first first.
    pub fn lend(&mut self, characters: impl Iterator<Item = char>) {
        let room = lending_keys().count();
        self.lent.clear();
        for character in characters.filter(|it| !it.is_control() && in_rows(*it).is_none()) {
            if self.lent.len() < room && !self.lent.contains(&character) {
                self.lent.push(character);
            }
        }
    }

    pub fn text(&self) -> String {
        let key = |((name, _), character): ((String, u32), &char)| {
            let symbols = format!("NoSymbol, NoSymbol, U{:04X}", u32::from(*character));
            format!("key <{name}> {{ type = \"THREE_LEVEL\", [ {symbols} ] }};\n")
        };
        let lent: String = lending_keys().zip(&self.lent).map(key).collect();
        format!(
            "xkb_keymap {{
                xkb_keycodes {{ include \"evdev\" }};
                xkb_types {{ include \"complete\" }};
                xkb_compat {{ include \"complete\" }};
                xkb_symbols {{ include \"pc+us\" {lent} }};
            }};\0"
        )
    }
}
