//! What a page draws, in points from its top left corner.

use hayro::{
    hayro_interpret::{
        BlendMode, CacheKey, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
        InterpreterCache, InterpreterSettings, SoftMask, TransformExt,
        font::{self, GlyphRun},
        hayro_cmap::BfString,
        interpret_page,
    },
    hayro_syntax::{object::Dict, page::Page},
    kurbo::{Affine, BezPath, PathEl, PathSeg, Point, Rect, Shape, Vec2},
};

use super::fields::{boxes, text_at};

/// A font's glyphs are described in a square of this side.
const EM: f64 = 1000.0;
/// A filled shape any thicker is a background, and not a line.
const THICKEST_RULE: f64 = 3.5;
const MOST_RULES: usize = 6000;

pub(super) struct Glyph {
    pub text: String,
    pub start: Point,
    pub end: Point,
    pub size: f64,
    /// The direction of its writing in quarter turns, or 4 for a slant.
    pub turn: usize,
    /// Which instruction drew it.
    pub run: usize,
}

#[derive(Default)]
pub(super) struct Marks {
    pub glyphs: Vec<Glyph>,
    pub unknown_glyphs: usize,
    /// Straight lines along either side of the page, as rectangles with no thickness.
    pub rules: Vec<Rect>,
    /// Backgrounds, each with a number for its colour.
    pub fills: Vec<(Rect, u128)>,
    pub curves: usize,
    /// How much of the page pictures cover.
    pub picture_share: f64,
    page: Rect,
    runs: usize,
    /// For each open stretch of marked content, its first glyph and the text that it stands for.
    open: Vec<(usize, Option<String>)>,
}

pub(super) fn of(page: &Page) -> Marks {
    let (width, height) = page.render_dimensions();
    let area = Rect::new(0.0, 0.0, width.into(), height.into());
    let mut marks = Marks { page: area, ..Marks::default() };
    let transform = page.initial_transform(true).to_kurbo();
    let cache = InterpreterCache::new();
    let settings = InterpreterSettings::default();
    let mut context = Context::new(transform, area, &cache, page.xref(), settings);
    interpret_page(page, &mut context, &mut marks);
    marks.unknown_glyphs = marks.glyphs.iter().filter(|glyph| glyph.text == "\u{fffd}").count();
    marks.mark_struck();
    for (area, is_ticked) in boxes(page) {
        let Rect { x0, x1, y0, y1 } = transform.transform_rect_bbox(area);
        let size = (y1 - y0).clamp(6.0, 11.0);
        let [start, end] = [x0, x1].map(|x| Point::new(x, (y0 + y1) / 2.0 + size * 0.3));
        let text = if is_ticked { "[x]" } else { "[ ]" }.into();
        marks.glyphs.push(Glyph { text, start, end, size, turn: 0, run: 0 });
    }
    marks
}

fn turn_of(direction: Vec2) -> usize {
    let quarters = direction.atan2() / std::f64::consts::FRAC_PI_2;
    match (quarters - quarters.round()).abs() < 0.06 {
        true => quarters.round().rem_euclid(4.0) as usize,
        false => 4,
    }
}

impl Marks {
    /// A line through the middle of some words, and no longer than they are, strikes them out.
    fn mark_struck(&mut self) {
        let mut lines: Vec<_> = self.rules.iter().filter(|it| it.width() > 0.0).collect();
        lines.sort_by(|a, b| a.y0.total_cmp(&b.y0));
        let line_through = |glyph: &Glyph| {
            let [top, bottom] = [0.42, 0.18].map(|ems| glyph.start.y - ems * glyph.size);
            let x = glyph.start.midpoint(glyph.end).x;
            let near = lines[lines.partition_point(|it| it.y0 < top)..].iter();
            let mut near = near.take_while(|it| it.y0 <= bottom && glyph.turn == 0);
            near.find(|it| (it.x0..=it.x1).contains(&x)).copied()
        };
        for run in self.glyphs.chunk_by_mut(|a, b| line_through(a) == line_through(b)) {
            if let [first, .., last] = run
                && let Some(line) = line_through(first)
                && line.width() < last.end.x - first.start.x + first.size
            {
                first.text.insert_str(0, "~~");
                last.text += "~~";
            }
        }
    }

    fn add_rule(&mut self, shape: Rect) {
        let middle = shape.center();
        if shape.size().min_side() <= THICKEST_RULE
            && shape.size().max_side() > 4.0
            && self.rules.len() < MOST_RULES
        {
            self.rules.push(match shape.width() > shape.height() {
                true => Rect::new(shape.x0, middle.y, shape.x1, middle.y),
                false => Rect::new(middle.x, shape.y0, middle.x, shape.y1),
            });
        }
    }
}

impl<'a> Device<'a> for Marks {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        self.runs += 1;
        for glyph in run.glyphs() {
            let place: Affine = props.transform * glyph.transform();
            let advance = match &**glyph {
                font::Glyph::Outline(glyph) => glyph.advance_width(),
                font::Glyph::Type3(glyph) => glyph.advance_width(),
            };
            let start = place * Point::ZERO;
            let across = place * Point::new(EM, 0.0) - start;
            let size = (place * Point::new(0.0, EM) - start).length();
            let end = start + across * (advance.map_or(EM / 2.0, f64::from) / EM);
            let text = match glyph.as_unicode() {
                Some(BfString::Char(letter)) => letter.into(),
                Some(BfString::String(letters)) => letters,
                None => "\u{fffd}".into(),
            };
            // A Type 3 font's square can be of any size, but letters are about half as wide as high.
            let size = match &**glyph {
                font::Glyph::Type3(_) if !(3.0..100.0).contains(&size) => {
                    ((end - start).length() * 2.0).clamp(8.0, 12.0)
                }
                _ => size,
            };
            if self.page.inflate(size, size).contains(start) && size > 0.0 && end.is_finite() {
                let turn = turn_of(across);
                self.glyphs.push(Glyph { text, start, end, size, turn, run: self.runs });
            }
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let path = props.transform * path;
        self.curves += path.segments().filter(|it| !matches!(it, PathSeg::Line(_))).count();
        if matches!(mode, DrawMode::Stroke(_) | DrawMode::FillAndStroke(..)) {
            for segment in path.segments().filter(|it| matches!(it, PathSeg::Line(_))) {
                self.add_rule(segment.bounding_box());
            }
        } else {
            let shapes = path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
            for shape in shapes.map(|shape| shape.bounding_box()) {
                self.add_rule(shape);
                if shape.size().min_side() > THICKEST_RULE && self.fills.len() < MOST_RULES {
                    self.fills.push((shape, props.paint.cache_key()));
                }
            }
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let shown = props.transform.transform_rect_bbox(pixels).intersect(self.page);
        self.picture_share += shown.area() / self.page.area();
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        self.open.push((self.glyphs.len(), properties.and_then(|own| text_at(own, "ActualText"))));
    }

    fn end_marked_content(&mut self) {
        if let Some((first, Some(text))) = self.open.pop()
            && let Some(last) = self.glyphs.get(first..).and_then(<[Glyph]>::last)
        {
            let end = last.end;
            self.glyphs.truncate(first + 1);
            let glyph = &mut self.glyphs[first];
            // A mark that was drawn last may end before its letter does.
            if (end - glyph.start).length() > (glyph.end - glyph.start).length() {
                glyph.end = end;
            }
            glyph.text = text;
        }
    }

    fn push_clip_path(&mut self, _: &ClipPath) {}

    fn pop_clip(&mut self) {}

    fn push_transparency_group(
        &mut self,
        _: f32,
        _: Option<SoftMask<'a>>,
        _: BlendMode,
        _: bool,
        _: bool,
    ) {
    }

    fn pop_transparency_group(&mut self) {}
}
