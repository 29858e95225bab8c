//! Drawing on pages, and the PDF that holds them with the glyphs that they use.

use std::{collections::BTreeMap, io::Write};

use flate2::{Compression, write::ZlibEncoder};
use pdf_writer::{
    Content, Filter, Finish, Name, Pdf, Rect, Ref, Str, TextStr,
    types::{ActionType, AnnotationType, CidFontType, FontFlags, SystemInfo, UnicodeCmap},
};
use skrifa::{
    GlyphId, MetadataProvider, Tag,
    instance::{LocationRef, Size},
};
use subsetter::GlyphRemapper;

use super::{fonts::Face, lines::Run};
use crate::error::{Result, not_made};

/// A4, in points.
pub(super) const PAGE: [f32; 2] = [595.0, 842.0];
const IDENTITY: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };
const LINK_COLOUR: [f32; 3] = [0.04, 0.34, 0.82];

pub(crate) fn is_as_written(bytes: &[u8]) -> bool {
    let count =
        |bytes: &[u8], part: &[u8]| bytes.windows(part.len()).filter(|own| *own == part).count();
    // A program that adds to a PDF puts its changes after the end, with an end of their own.
    count(&bytes[..bytes.len().min(80)], b"/Producer (Reins)") == 1 && count(bytes, b"%%EOF") == 1
}

struct Page {
    content: Content,
    links: Vec<(Rect, String)>,
}

/// The glyphs of one face that the pages use, by their numbers in the file.
#[derive(Default)]
struct Used {
    numbers: GlyphRemapper,
    /// Each with its own width in ems, and its text.
    glyphs: BTreeMap<u16, (f32, String)>,
}

/// `y` counts from the top of the last page.
#[derive(Default)]
pub(super) struct Pages {
    pages: Vec<Page>,
    used: BTreeMap<usize, Used>,
}

fn font_name(face: usize) -> String {
    format!("F{face}")
}

fn deflated(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).map_err(not_made)
}

impl Pages {
    pub fn add(&mut self) {
        self.pages.push(Page { content: Content::new(), links: Vec::new() });
    }

    /// `grey` is from 0 for black to 1.
    pub fn fill(&mut self, [x, y, width, height]: [f32; 4], grey: f32) {
        if let Some(Page { content, .. }) = self.pages.last_mut() {
            content.set_fill_gray(grey).rect(x, PAGE[1] - y - height, width, height).fill_nonzero();
        }
    }

    pub fn draw(&mut self, run: &Run, face: &Face, [x, baseline]: [f32; 2], size: f32) {
        let (Some(Page { content, links }), Some(tables)) = (self.pages.last_mut(), face.tables())
        else {
            return;
        };
        let used = self.used.entry(run.face).or_default();
        let metrics = tables.glyph_metrics(Size::new(1.0), LocationRef::default());
        let y = PAGE[1] - baseline;
        let [red, green, blue] = if run.look.link.is_some() { LINK_COLOUR } else { [0.0; 3] };
        content.set_fill_rgb(red, green, blue).begin_text();
        content.set_font(Name(font_name(run.face).as_bytes()), size).next_line(x, y);
        for level in run.glyphs.chunk_by(|a, b| a.offset[1] == b.offset[1]) {
            content.set_rise(level[0].offset[1] * size);
            let mut shown = content.show_positioned();
            let mut items = shown.items();
            for glyph in level {
                let number = used.numbers.remap(glyph.id);
                let own = || metrics.advance_width(GlyphId::new(glyph.id.into())).unwrap_or(0.0);
                let (width, _) =
                    used.glyphs.entry(number).or_insert_with(|| (own(), glyph.text.clone()));
                let moves = [-glyph.offset[0], *width - glyph.advance + glyph.offset[0]];
                let [before, after] =
                    moves.map(|ems| Some((ems * 1000.0).round()).filter(|it| *it != 0.0));
                before.map(|amount| items.adjust(amount));
                items.show(Str(&number.to_be_bytes()));
                after.map(|amount| items.adjust(amount));
            }
        }
        content.end_text();
        let width = run.width() * size;
        if run.look.is_struck {
            content.rect(x, y + size * 0.28, width, size * 0.06).fill_nonzero();
        }
        let area = Rect::new(x, y - size * 0.25, x + width, y + size * 0.85);
        links.extend(run.look.link.clone().map(|address| (area, address)));
    }

    pub fn finish(self, faces: &[Face]) -> Result<Vec<u8>> {
        let mut next = Ref::new(1);
        let mut file = Pdf::new();
        file.document_info(next.bump()).producer(TextStr("Reins"));
        let tree = next.bump();
        file.catalog(next.bump()).pages(tree);
        let mut fonts = Vec::new();
        for (face, used) in &self.used {
            fonts.push((font_name(*face), embed(&mut file, &mut next, &faces[*face], used)?));
        }
        let mut kids = Vec::new();
        for Page { content, links } in self.pages {
            let stream = next.bump();
            file.stream(stream, &deflated(&content.finish())?).filter(Filter::FlateDecode);
            let mut annotations = Vec::new();
            for (area, address) in links {
                let mut link = file.annotation(*annotations.push_mut(next.bump()));
                link.subtype(AnnotationType::Link).rect(area).border(0.0, 0.0, 0.0, None);
                link.action().action_type(ActionType::Uri).uri(Str(address.as_bytes()));
            }
            let mut page = file.page(*kids.push_mut(next.bump()));
            page.parent(tree)
                .media_box(Rect::new(0.0, 0.0, PAGE[0], PAGE[1]))
                .contents(stream)
                .annotations(annotations);
            page.resources()
                .fonts()
                .pairs(fonts.iter().map(|(name, font)| (Name(name.as_bytes()), *font)));
        }
        file.pages(tree).count(kids.len() as i32).kids(kids);
        Ok(file.finish())
    }
}

fn embed(file: &mut Pdf, next: &mut Ref, face: &Face, used: &Used) -> Result<Ref> {
    let [font, glyphs, descriptor, program, texts] = std::array::from_fn(|_| next.bump());
    let tables = face.tables().ok_or_else(|| not_made("a font cannot be read"))?;
    let is_truetype = tables.table_data(Tag::new(b"glyf")).is_some();
    // Six capitals before the name say that it is a part of the font.
    let name = format!("REINSF+{}", face.name);
    let name = Name(name.as_bytes());
    file.type0_font(font)
        .base_font(name)
        .encoding_predefined(Name(b"Identity-H"))
        .descendant_font(glyphs)
        .to_unicode(texts);

    let mut own = file.cid_font(glyphs);
    own.base_font(name).system_info(IDENTITY).font_descriptor(descriptor);
    match is_truetype {
        true => own.subtype(CidFontType::Type2).cid_to_gid_map_predefined(Name(b"Identity")),
        false => own.subtype(CidFontType::Type0),
    };
    let width = |number| used.glyphs.get(&number).map_or(0.0, |glyph| glyph.0 * 1000.0);
    own.widths().consecutive(0, (0..used.numbers.num_gids()).map(width));
    own.finish();

    let metrics = tables.metrics(Size::new(1000.0), LocationRef::default());
    let bounds = metrics.bounds.unwrap_or_default();
    let mut own = file.font_descriptor(descriptor);
    own.name(name).flags(FontFlags::SYMBOLIC).bbox(Rect::new(
        bounds.x_min,
        bounds.y_min,
        bounds.x_max,
        bounds.y_max,
    ));
    own.italic_angle(metrics.italic_angle).ascent(metrics.ascent).descent(metrics.descent);
    own.cap_height(metrics.cap_height.unwrap_or(metrics.ascent)).stem_v(80.0);
    if is_truetype {
        own.font_file2(program)
    } else {
        own.font_file3(program)
    };
    own.finish();

    let subset = subsetter::subset(&face.data, face.index, &used.numbers).map_err(not_made)?;
    let subset = deflated(&subset)?;
    let mut stream = file.stream(program, &subset);
    stream.filter(Filter::FlateDecode);
    if !is_truetype {
        stream.pair(Name(b"Subtype"), Name(b"OpenType"));
    }
    stream.finish();

    let mut map = UnicodeCmap::new(Name(b"Custom"), IDENTITY);
    for (number, (_, text)) in &used.glyphs {
        map.pair_with_multiple(*number, if text.is_empty() { "\u{feff}" } else { text }.chars());
    }
    file.cmap(texts, &deflated(&map.finish())?).filter(Filter::FlateDecode);
    Ok(font)
}
