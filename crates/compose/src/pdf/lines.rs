//! A paragraph as shaped words, and those as lines of a given width. Lengths are in ems.

use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_linebreak::{BreakOpportunity, linebreaks};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::fonts::{Fonts, Glyph};
use crate::{
    Result,
    blocks::{Look, Span},
};

/// Glyphs of one face, look and direction.
#[derive(Clone)]
pub(super) struct Run {
    pub face: usize,
    pub look: Look,
    pub glyphs: Vec<Glyph>,
    level: Level,
}

impl Run {
    pub fn width(&self) -> f32 {
        self.glyphs.iter().map(|glyph| glyph.advance).sum()
    }

    fn is_space(&self) -> bool {
        self.glyphs.iter().all(|glyph| glyph.text == " ")
    }
}

pub(super) fn width_of(runs: &[Run]) -> f32 {
    runs.iter().map(Run::width).sum()
}

fn without_last_space(runs: &[Run]) -> &[Run] {
    &runs[..runs.iter().rposition(|run| !run.is_space()).map_or(0, |last| last + 1)]
}

/// What lies between two places where a line may end.
struct Word {
    runs: Vec<Run>,
    ends_line: bool,
}

pub(super) struct Paragraph {
    words: Vec<Word>,
    pub is_backward: bool,
}

impl Paragraph {
    pub fn shape(spans: &[Span], fonts: &mut Fonts) -> Result<Self> {
        let mut text = String::new();
        let mut looks = Vec::new();
        for span in spans {
            text.extend(span.text.replace('\t', "    ").nfc());
            looks.resize(text.len(), &span.look);
        }
        let bidi = ParagraphBidiInfo::new(&text, None);
        let mut words = Vec::new();
        let mut start = 0;
        for (end, opportunity) in linebreaks(&text) {
            let mut letters: Vec<(usize, char, usize)> = Vec::new();
            for (at, letter) in text[start..end]
                .char_indices()
                .filter(|(_, own)| !"\n\u{2028}\u{2029}".contains(*own))
            {
                // Joiners and marks are shaped with the letter before them.
                let is_mark = is_combining_mark(letter)
                    || matches!(letter, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
                let face = match letters.last() {
                    Some(last) if is_mark => last.2,
                    _ => fonts.face_for(if is_mark { ' ' } else { letter }, looks[start + at])?,
                };
                letters.push((start + at, letter, face));
            }
            let key = |(at, letter, face): &(usize, char, usize)| {
                (looks[*at], bidi.levels[*at], *face, *letter == ' ')
            };
            let runs = letters.chunk_by(|a, b| key(a) == key(b)).map(|same| {
                let (look, level, face, _) = key(&same[0]);
                let glyphs = fonts.shape(
                    face,
                    &same.iter().map(|own| own.1).collect::<String>(),
                    level.is_rtl(),
                )?;
                Ok(Run { face, look: look.clone(), glyphs, level })
            });
            words.push(Word {
                runs: runs.collect::<Result<_>>()?,
                ends_line: opportunity == BreakOpportunity::Mandatory,
            });
            start = end;
        }
        Ok(Self { words, is_backward: bidi.paragraph_level.is_rtl() })
    }

    /// Of its longest word, and of its longest line if it were not wrapped.
    pub fn widths(&self) -> [f32; 2] {
        let word = self.words.iter().map(|word| width_of(without_last_space(&word.runs)));
        let lines = self.words.split_inclusive(|word| word.ends_line);
        let line = lines.map(|words| words.iter().map(|word| width_of(&word.runs)).sum());
        [word.fold(0.0, f32::max), line.fold(0.0, f32::max)]
    }

    /// Each from left to right.
    pub fn lines(&self, width: f32) -> Vec<Vec<Run>> {
        let mut lines = Vec::new();
        let mut line: Vec<Run> = Vec::new();
        let mut used = 0.0;
        for word in &self.words {
            // A word that no line has room for is broken between any two glyphs.
            let pieces = match width_of(without_last_space(&word.runs)) > width + 0.01 {
                true => word.runs.iter().flat_map(glyph_by_glyph).collect(),
                false => vec![word.runs.clone()],
            };
            for piece in pieces {
                if used > 0.0 && used + width_of(without_last_space(&piece)) > width + 0.01 {
                    lines.push(in_visual_order(&std::mem::take(&mut line)));
                    used = 0.0;
                }
                used += width_of(&piece);
                line.extend(piece);
            }
            if word.ends_line {
                lines.push(in_visual_order(&std::mem::take(&mut line)));
                used = 0.0;
            }
        }
        lines
    }
}

fn glyph_by_glyph(run: &Run) -> Vec<Vec<Run>> {
    let one = |glyph: &Glyph| {
        vec![Run {
            glyphs: vec![glyph.clone()],
            face: run.face,
            look: run.look.clone(),
            level: run.level,
        }]
    };
    let mut pieces: Vec<_> = run.glyphs.iter().map(one).collect();
    if run.level.is_rtl() {
        pieces.reverse();
    }
    pieces
}

fn in_visual_order(line: &[Run]) -> Vec<Run> {
    let line = without_last_space(line);
    let levels: Vec<Level> = line.iter().map(|run| run.level).collect();
    let mut runs: Vec<Run> =
        ParagraphBidiInfo::reorder_visual(&levels).into_iter().map(|at| line[at].clone()).collect();
    runs.dedup_by(|next, own| {
        let is_same = own.face == next.face && own.look == next.look;
        if is_same {
            own.glyphs.append(&mut next.glyphs);
        }
        is_same
    });
    runs
}
