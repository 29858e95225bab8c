//! Cells by their addresses, such as `B7`.

pub(super) const MOST_ROWS: u32 = 1 << 20;
pub(super) const MOST_COLUMNS: u32 = 1 << 14;

/// The row and the column, from 0.
pub(super) type Place = [u32; 2];

/// A block of cells by its first and last.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Area(pub Place, pub Place);

pub(super) fn letters(column: u32) -> String {
    let before = if column < 26 { String::new() } else { letters(column / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

pub(super) fn address([row, column]: Place) -> String {
    format!("{}{}", letters(column), row + 1)
}

/// Either may be missing, as in `B:B`.
fn halves(text: &str) -> Option<[Option<u32>; 2]> {
    let text = text.trim().replace('$', "").to_ascii_uppercase();
    let (column, row) =
        text.split_at(text.bytes().take(3).take_while(u8::is_ascii_uppercase).count());
    let row = if row.is_empty() { None } else { Some(row.parse::<u32>().ok()?.checked_sub(1)?) };
    let column = column.bytes().fold(0, |sum, letter| sum * 26 + u32::from(letter - b'A') + 1);
    (row < Some(MOST_ROWS) && column <= MOST_COLUMNS).then_some([row, column.checked_sub(1)])
}

pub(super) fn place_of(text: &str) -> Option<Place> {
    let [row, column] = halves(text)?;
    Some([row?, column?])
}

impl Area {
    pub fn parse(text: &str) -> Option<Self> {
        let Some((first, last)) = text.split_once(':') else {
            return place_of(text).map(|place| Self(place, place));
        };
        let [row, column] = halves(last)?;
        let last = [row.unwrap_or(MOST_ROWS), column.unwrap_or(MOST_COLUMNS)];
        Some(Self(halves(first)?.map(Option::unwrap_or_default), last))
    }

    pub fn contains(&self, place: Place) -> bool {
        (0..2).all(|side| (self.0[side]..=self.1[side]).contains(&place[side]))
    }
}

impl std::fmt::Display for Area {
    fn fmt(&self, to: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(to, "{}:{}", address(self.0), address(self.1))
    }
}

#[test]
fn an_address_reads_back_and_a_wrong_one_is_refused() {
    for place in [[0, 0], [8, 25], [9, 26], [99, 701], [MOST_ROWS - 1, MOST_COLUMNS - 1]] {
        assert_eq!(place_of(&address(place)), Some(place));
    }
    assert_eq!(place_of(" $b$7"), Some([6, 1]));
    for wrong in ["", "B", "7", "B0", "XFE1", "A1048577", "A1:B2", "ÉA1", "AAAA1"] {
        assert_eq!(place_of(wrong), None, "{wrong}");
    }
    assert!(Area::parse("B:C").unwrap().contains([5000, 2]));
    assert!(!Area::parse("2:3").unwrap().contains([3, 2]));
}
