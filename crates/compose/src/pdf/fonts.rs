//! The machine's fonts, and the glyphs that they have for a text.

use std::{collections::HashMap, sync::Arc};

use fontdb::{Database, Family, ID, Query, Style, Weight};
use harfrust::{Buffer, Direction, ShapeOptions, ShaperFont};
use skrifa::{FontRef, MetadataProvider, Tag};

use crate::{
    blocks::Look,
    error::{Result, not_made},
};

const SANS: [&str; 5] = ["Liberation Sans", "Arial", "Helvetica", "Noto Sans", "DejaVu Sans"];
const MONO: [&str; 5] =
    ["Liberation Mono", "Consolas", "Menlo", "Noto Sans Mono", "DejaVu Sans Mono"];

pub(super) struct Face {
    pub name: String,
    pub data: Arc<Vec<u8>>,
    pub index: u32,
    shaper: harfrust::Font,
}

impl Face {
    pub fn tables(&self) -> Option<FontRef<'_>> {
        FontRef::from_index(&self.data, self.index).ok()
    }
}

/// Lengths are in ems.
#[derive(Clone)]
pub(super) struct Glyph {
    pub id: u16,
    pub advance: f32,
    pub offset: [f32; 2],
    /// What a reader that copies it gets.
    pub text: String,
}

#[derive(Default)]
pub(super) struct Fonts {
    installed: Database,
    pub faces: Vec<Face>,
    loaded: HashMap<ID, usize>,
    chosen: HashMap<(char, [bool; 3]), usize>,
    /// Words come again, and shaping one is slow.
    shaped: HashMap<(usize, bool, String), Vec<Glyph>>,
}

impl Fonts {
    pub fn installed() -> Self {
        let mut installed = Database::new();
        installed.load_system_fonts();
        Self { installed, ..Self::default() }
    }

    /// A usual face in that look if it has the letter, or else the first that does.
    pub fn face_for(&mut self, letter: char, look: &Look) -> Result<usize> {
        let key = (letter, [look.is_bold, look.is_italic, look.is_code]);
        if let Some(face) = self.chosen.get(&key) {
            return Ok(*face);
        }
        let weight = if look.is_bold { Weight::BOLD } else { Weight::NORMAL };
        let style = if look.is_italic { Style::Italic } else { Style::Normal };
        let in_family = |name: &str| {
            self.installed.query(&Query {
                families: &[Family::Name(name)],
                weight,
                style,
                ..Query::default()
            })
        };
        let has_letter = |id: &ID| {
            let has = |data: &[u8], index| {
                let font = FontRef::from_index(data, index).ok()?;
                // A font of coloured pictures has no outlines that a PDF could hold.
                let has_table = |tag: &[u8; 4]| font.table_data(Tag::new(tag)).is_some();
                font.charmap().map(letter).filter(|_| {
                    (has_table(b"glyf") || has_table(b"CFF "))
                        && !has_table(b"COLR")
                        && !has_table(b"sbix")
                })
            };
            self.installed.with_face_data(*id, has).flatten().is_some()
        };
        let usual = if look.is_code { MONO } else { SANS };
        let other = || {
            let face = self.installed.faces().find(|face| has_letter(&face.id))?;
            in_family(&face.families.first()?.0).filter(has_letter).or(Some(face.id))
        };
        let id = usual.into_iter().filter_map(in_family).find(has_letter).or_else(other).ok_or_else(|| {
            format!(
                "No font on this machine can put {letter} (U+{:04X}) in a PDF. Leave it out, or write a .docx.",
                letter as u32
            )
        })?;
        let face = self.load(id).ok_or_else(|| not_made("a font cannot be read"))?;
        self.chosen.insert(key, face);
        Ok(face)
    }

    fn load(&mut self, id: ID) -> Option<usize> {
        if !self.loaded.contains_key(&id) {
            let (data, index) = self
                .installed
                .with_face_data(id, |data, index| (Arc::new(data.to_vec()), index))?;
            let shaper =
                harfrust::Font::new(data.clone() as Arc<dyn AsRef<[u8]> + Send + Sync>, index)?;
            let name = self.installed.face(id)?.post_script_name.clone();
            self.loaded.insert(id, self.faces.len());
            self.faces.push(Face { name, data, index, shaper });
        }
        self.loaded.get(&id).copied()
    }

    /// From left to right.
    pub fn shape(&mut self, face: usize, text: &str, is_backward: bool) -> Result<Vec<Glyph>> {
        let key = (face, is_backward, text.to_owned());
        if let Some(glyphs) = self.shaped.get(&key) {
            return Ok(glyphs.clone());
        }
        let font = &self.faces[face].shaper;
        let mut buffer = Buffer::new();
        buffer.push_str(text);
        buffer.set_direction(if is_backward {
            Direction::RightToLeft
        } else {
            Direction::LeftToRight
        });
        buffer.guess_segment_properties();
        harfrust::shape(&ShaperFont::new(font), &mut buffer, ShapeOptions::default())
            .map_err(|error| not_made(format!("{error:?}")))?;
        let ems = |units: i32| units as f32 / f32::from(font.units_per_em());
        let mut starts: Vec<usize> =
            buffer.glyph_infos().iter().map(|own| own.cluster as usize).collect();
        starts.sort_unstable();
        let mut last = None;
        let glyphs =
            buffer.glyph_infos().iter().zip(buffer.glyph_positions()).map(|(own, place)| {
                let start = own.cluster as usize;
                let end = starts
                    .get(starts.partition_point(|other| *other <= start))
                    .copied()
                    .unwrap_or(text.len());
                Glyph {
                    id: own.glyph_id as u16,
                    advance: ems(place.x_advance),
                    offset: [place.x_offset, place.y_offset].map(ems),
                    text: if last.replace(start) == Some(start) { "" } else { &text[start..end] }
                        .into(),
                }
            });
        Ok(self.shaped.entry(key).or_insert(glyphs.collect()).clone())
    }
}
