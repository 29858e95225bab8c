//! From glyphs to stretches of text, and from those to lines. Distances are in ems.

use std::sync::LazyLock;

use hayro::kurbo::{Affine, Rect};
use regex::Regex;
use unicode_bidi::{BidiClass, ParagraphBidiInfo, bidi_class};
use unicode_normalization::UnicodeNormalization;

use super::marks::Glyph;

/// Kerning moves a letter by less, and the tightest space is wider.
const WORD_GAP: f64 = 0.15;
/// Wider than the space after a sentence.
const CELL_GAP: f64 = 0.9;
/// For a page that draws its spaces, so that a gap with none lies between two things.
const BARE_GAP: f64 = 0.3;
/// How far justifying may stretch a space.
const STRETCHED_GAP: f64 = 2.5;

/// The dots that lead the eye to a page's number.
static LEADER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?: ?\.){6,} ?").expect("it is a constant"));

/// Text on one baseline with no wide gap in it.
#[derive(Debug, Clone)]
pub(super) struct Fragment {
    pub text: String,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
    /// Its place in the order of drawing.
    pub order: usize,
}

impl Fragment {
    pub fn middle(&self) -> f64 {
        (self.left + self.right) / 2.0
    }

    /// The height of the middle of its small letters.
    pub fn level(&self) -> f64 {
        self.baseline - self.size * 0.3
    }

    pub fn is_number(&self) -> bool {
        let digits = self.text.chars().filter(char::is_ascii_digit).count();
        let letters = self.text.chars().filter(|c| c.is_alphabetic()).count();
        digits > 0 && letters <= 3 && letters <= digits
    }

    fn append(&mut self, text: &str, is_apart: bool, right: f64) {
        if is_apart {
            self.text.push(' ');
        }
        self.text += text;
        self.right = self.right.max(right);
    }
}

fn is_parted(walls: &[Rect], before: &Fragment, left: f64) -> bool {
    let parts = |wall: &Rect| {
        (before.right - 0.5..=left + 0.5).contains(&wall.x0)
            && (wall.y0..=wall.y1).contains(&before.level())
    };
    left - before.right > 0.5 && walls.iter().any(parts)
}

/// `upright` turns the glyphs so that they run from left to right. `walls` are vertical rules.
pub(super) fn of(glyphs: &[&Glyph], upright: Affine, walls: &[Rect]) -> Vec<Fragment> {
    let spaces = glyphs.iter().filter(|glyph| glyph.text == " ").count();
    let draws_spaces = spaces * 30 > glyphs.len();
    let mut fragments: Vec<Fragment> = Vec::new();
    let mut last: Option<(&Glyph, f64)> = None;
    let mut spaces = 0;
    for glyph in glyphs {
        let text = plain(&glyph.text);
        if text.trim().is_empty() {
            spaces += usize::from(!text.is_empty());
            continue;
        }
        let start = upright * glyph.start;
        let right = (upright * glyph.end).x.max(start.x);
        let spaces = std::mem::take(&mut spaces);
        let before = last.replace((glyph, start.x));
        if let Some((own, (before, its_left))) = fragments.last_mut().zip(before)
            && (start.y - own.baseline).abs() < 0.55 * own.size.max(glyph.size)
        {
            let em = own.size.max(glyph.size);
            let gap = (start.x - own.right) / em;
            // Drawn twice, to look bold.
            if before.text == glyph.text
                && (start.x - its_left).abs() < 0.08 * em
                && right > start.x
            {
                continue;
            }
            let widest = match spaces {
                1 if before.run == glyph.run => STRETCHED_GAP,
                0 if draws_spaces => BARE_GAP,
                _ => CELL_GAP,
            };
            if (-1.0..widest).contains(&gap)
                && start.x >= own.left - 0.2 * em
                && !is_parted(walls, own, start.x)
            {
                let is_raised = own.baseline - start.y > 0.2 * em && glyph.size < own.size;
                let follows_digit =
                    before.size > glyph.size && own.text.ends_with(char::is_numeric);
                let text = match own.text.chars().last().and_then(combining) {
                    // TeX draws an accent, and then its letter under it.
                    Some(accent) if gap < -0.2 => {
                        own.text.pop();
                        text.replace('ı', "i").chars().chain([accent]).nfc().collect()
                    }
                    // A power or a note's mark would make another number of it.
                    _ if is_raised && follows_digit && text.starts_with(char::is_numeric) => {
                        format!("^{text}")
                    }
                    _ => text,
                };
                own.append(&text, gap > WORD_GAP || spaces > 0 && gap > 0.05, right);
                if glyph.size > own.size {
                    (own.size, own.baseline) = (glyph.size, start.y);
                }
                continue;
            }
        }
        let order = fragments.len();
        fragments.push(Fragment {
            text,
            left: start.x,
            right,
            baseline: start.y,
            size: glyph.size,
            order,
        });
    }
    let mut fragments: Vec<_> =
        lines(fragments).into_iter().flat_map(|line| mended(line, walls)).collect();
    fragments.iter_mut().for_each(|own| {
        own.text = LEADER.replace_all(&in_logical_order(&own.text), " … ").trim().into()
    });
    fragments
}

/// Joins the neighbours that were not drawn in turn, and a list's marker with its item.
fn mended(line: Vec<Fragment>, walls: &[Rect]) -> Vec<Fragment> {
    let is_pair = line.len() == 2;
    let mut joined: Vec<Fragment> = Vec::new();
    for next in line {
        if let Some(own) = joined.last_mut() {
            let gap = (next.left - own.right) / own.size.max(next.size);
            if own.text == next.text
                && (next.left - own.left).abs() < 0.15 * own.size
                && next.right - next.left > 0.3 * own.size
            {
                continue;
            }
            let is_bullet = matches!(own.text.as_str(), "•" | "◦" | "▪" | "‣" | "●" | "○" | "■");
            let is_sign = matches!(own.text.as_str(), "$" | "€" | "£" | "¥") && next.is_number();
            let is_marker = is_bullet || is_pair && is_counter(&own.text);
            let widest = match () {
                () if is_marker => 3.0,
                // An accounting format puts the currency at the far side of the cell.
                () if is_sign && next.order.abs_diff(own.order) == 1 => 12.0,
                () => BARE_GAP - 0.02,
            };
            if (-1.0..widest).contains(&gap) && !is_parted(walls, own, next.left) {
                if is_bullet {
                    own.text = "-".into();
                }
                own.append(&next.text, gap > WORD_GAP || is_bullet, next.right);
                if is_marker || next.size > own.size {
                    (own.order, own.size, own.baseline) = (next.order, next.size, next.baseline);
                }
                continue;
            }
        }
        joined.push(next);
    }
    joined
}

/// Such as `2.`, `(b)` or a dash.
pub(super) fn is_counter(word: &str) -> bool {
    let inner = word.trim_start_matches('(').strip_suffix(['.', ')']).unwrap_or_default();
    let is_short = |most, is_own: fn(char) -> bool| {
        (1..=most).contains(&inner.len()) && inner.chars().all(is_own)
    };
    is_short(2, |c| c.is_ascii_digit())
        || is_short(1, |c| c.is_ascii_lowercase())
        || is_short(4, |c| "ivx".contains(c))
        || matches!(word, "-" | "–" | "*" | "•")
}

/// From the top, and each from the left.
pub(super) fn lines(mut fragments: Vec<Fragment>) -> Vec<Vec<Fragment>> {
    fragments.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut lines: Vec<Vec<Fragment>> = Vec::new();
    for next in fragments {
        match lines.last_mut() {
            Some(line)
                if next.baseline - line[0].baseline < 0.45 * next.size.min(line[0].size * 1.6) =>
            {
                line.push(next)
            }
            _ => lines.push(vec![next]),
        }
    }
    lines.iter_mut().for_each(|line| line.sort_by(|a, b| a.left.total_cmp(&b.left)));
    lines
}

fn is_right_to_left(letter: char) -> bool {
    !letter.is_ascii() && matches!(bidi_class(letter), BidiClass::R | BidiClass::AL)
}

/// Ligatures and a letter's shapes as ordinary letters, in the order in which they lie.
fn plain(text: &str) -> String {
    if text.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ') {
        return text.into();
    }
    let mut plain = String::new();
    for letter in text.chars() {
        match letter {
            '\u{2e80}'..='\u{2fdf}' | '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefe}' => {
                plain.extend(letter.nfkc())
            }
            '\u{ad}' => plain.push('-'),
            // Symbol fonts have their bullets among the private letters.
            '\u{f0b7}' | '\u{f0a7}' => plain.push('•'),
            _ if letter.is_whitespace() => plain.push(' '),
            _ if letter.is_control() || letter == '\u{feff}' => {}
            _ => plain.push(letter),
        }
    }
    if plain.contains(is_right_to_left) { plain.chars().rev().collect() } else { plain }
}

/// Reordering for display undoes itself, for all but deeply nested directions.
fn in_logical_order(shown: &str) -> String {
    let backward = shown.chars().filter(|letter| is_right_to_left(*letter)).count();
    if backward == 0 {
        return shown.into();
    }
    let is_mostly = backward * 2 > shown.chars().filter(|letter| letter.is_alphabetic()).count();
    let level = if is_mostly { unicode_bidi::RTL_LEVEL } else { unicode_bidi::LTR_LEVEL };
    ParagraphBidiInfo::new(shown, Some(level)).reorder_line(0..shown.len()).into()
}

fn combining(accent: char) -> Option<char> {
    let index = "`´ˆ˜¯˘˙¨˚˝ˇ¸".chars().position(|own| own == accent)?;
    "\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30a}\u{30b}\u{30c}\u{327}"
        .chars()
        .nth(index)
}
