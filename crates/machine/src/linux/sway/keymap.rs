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
/// Keys of no use to typing, which are lent to the characters that the rows lack.
const SPARE: std::ops::Range<u32> = 200..238;
/// XKB numbers the keys from 8.
const XKB_OFFSET: u32 = 8;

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

fn in_rows(character: char) -> Option<(u32, bool)> {
    ROWS.iter().find_map(|(first, plain, shifted)| {
        let place = |row: &str, shift| Some((first + row.find(character)? as u32, shift));
        place(plain, false).or(place(shifted, true))
    })
}

impl Keymap {
    /// Its code, and whether it needs Shift.
    pub fn stroke(&self, key: Key) -> Option<(u32, bool)> {
        let code = match key {
            Key::Enter | Key::Character('\n') => 28,
            Key::Tab | Key::Character('\t') => 15,
            Key::Character(character) => {
                let lent = self.lent.iter().position(|own| *own == character);
                return in_rows(character)
                    .or(lent.map(|index| (SPARE.start + index as u32, false)));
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
        Some((code, false))
    }

    /// To as many of these as it has keys for, the first first.
    pub fn lend(&mut self, characters: impl Iterator<Item = char>) {
        self.lent.clear();
        for character in characters.filter(|it| !it.is_control() && in_rows(*it).is_none()) {
            if self.lent.len() < SPARE.len() && !self.lent.contains(&character) {
                self.lent.push(character);
            }
        }
    }

    pub fn text(&self) -> String {
        let key = |(code, character): (u32, &char)| {
            format!(
                "key <I{}> {{ type = \"ONE_LEVEL\", [ U{:04X} ] }};\n",
                code + XKB_OFFSET,
                u32::from(*character)
            )
        };
        let lent: String = SPARE.zip(&self.lent).map(key).collect();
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
