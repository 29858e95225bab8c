//! A page's text in reading order, as Markdown.

use std::{collections::HashMap, f64::consts::FRAC_PI_2};

use hayro::kurbo::{Affine, Rect};

use reins_formats::markdown;

use super::{
    bands::{self, Band, Gutter},
    fragments::{self, Fragment},
    grids,
    marks::{Glyph, Marks},
    prose,
    tables::{self, Table},
};

/// A table's row is seldom as tall, and a column of prose seldom as short.
const LINES_OF_A_COLUMN: usize = 12;

/// A page's header has no more, so a table further down does not go on from the page before.
const LINES_OF_A_HEADER: usize = 6;

/// Gives the last table of the page before.
pub(super) type Earlier<'a> = &'a dyn Fn() -> Option<Table>;

/// Also returns the page's last table.
pub(super) fn markdown(marks: &Marks, earlier: Earlier) -> (String, Option<Table>) {
    let mut turns: [Vec<&Glyph>; 5] = Default::default();
    marks.glyphs.iter().for_each(|glyph| turns[glyph.turn].push(glyph));
    let [upright @ .., slanted] = &mut turns;
    upright.sort_by_key(|glyphs| std::cmp::Reverse(glyphs.len()));
    let written = upright.iter().filter(|glyphs| !glyphs.is_empty());
    let (texts, tables): (Vec<_>, Vec<_>) =
        written.map(|glyphs| of_one_direction(glyphs, marks, earlier)).unzip();
    let slanted = slanted.chunk_by(|a, b| (b.start - a.end).length() < a.size);
    let slanted = slanted.map(|word| word.iter().map(|glyph| glyph.text.as_str()).collect());
    (markdown::joined(texts.into_iter().chain(slanted)), tables.into_iter().next().flatten())
}

fn of_one_direction(glyphs: &[&Glyph], marks: &Marks, earlier: Earlier) -> (String, Option<Table>) {
    let upright = Affine::rotate(-FRAC_PI_2 * glyphs[0].turn as f64);
    let rules = marks.rules.iter().map(|rule| upright.transform_rect_bbox(*rule));
    let (mut floors, walls): (Vec<_>, Vec<_>) = rules.partition(|it| it.width() > it.height());
    let mut fragments = fragments::of(glyphs, upright, &walls);
    let ruled = grids::take(&mut fragments, &floors, &walls);
    floors.extend(edges_of_fills(marks, upright));
    let mut sizes: Vec<f64> = glyphs.iter().map(|glyph| glyph.size).collect();
    sizes.sort_by(f64::total_cmp);
    let mut page = Page { floors, ruled, usual_size: sizes[sizes.len() / 2], last_table: None };
    (page.region(fragments, earlier), page.last_table)
}

/// Where the background changes from one row to the next.
fn edges_of_fills(marks: &Marks, upright: Affine) -> Vec<Rect> {
    let mut edges = HashMap::new();
    for (fill, colour) in &marks.fills {
        let Rect { x0, y0, x1, y1 } = upright.transform_rect_bbox(*fill);
        for (y, side) in [(y0, 1), (y1, -1)] {
            let key = ([x0, x1, y].map(|at| at.round() as i64), *colour);
            edges.entry(key).or_insert((Rect::new(x0, y, x1, y), 0)).1 += side;
        }
    }
    edges.into_values().filter(|(_, sides)| *sides != 0).map(|(edge, _)| edge).collect()
}

struct Page {
    /// Horizontal rules.
    floors: Vec<Rect>,
    /// The tables that have a grid, by the order of the fragment with no text that stands for each.
    ruled: HashMap<usize, String>,
    usual_size: f64,
    last_table: Option<Table>,
}

impl Page {
    fn region(&mut self, fragments: Vec<Fragment>, earlier: Earlier) -> String {
        let bands = bands::of(fragments);
        let can_be_row = |band: &Band| {
            band.lines.len() < LINES_OF_A_COLUMN && band.fragments().all(|it| !it.text.is_empty())
                || tables::is_tall_row(band)
        };
        let mut blocks = Vec::new();
        let mut lines: Vec<&[Fragment]> = Vec::new();
        let mut rest = &bands[..];
        while let Some(band) = rest.first() {
            let rows = &rest[..rest.iter().take_while(|band| can_be_row(band)).count()];
            let is_at_top =
                self.last_table.is_none() && bands.len() - rest.len() < LINES_OF_A_HEADER;
            let (block, taken) = match tables::at_start(rows, &self.floors, || {
                is_at_top.then(earlier)?
            }) {
                Some((table, taken)) => (Some(self.table_or_columns(&rest[..taken], table)), taken),
                None => (self.apart(band), 1),
            };
            match block {
                Some(block) => {
                    blocks.extend([prose::paragraphs(&lines, self.usual_size), block]);
                    lines.clear();
                }
                None => lines.extend(band.lines.iter().map(Vec::as_slice)),
            }
            rest = &rest[taken..];
        }
        blocks.push(prose::paragraphs(&lines, self.usual_size));
        markdown::joined(blocks)
    }

    /// Columns of prose that were drawn line by line across the page line up as a table does.
    fn table_or_columns(&mut self, bands: &[Band], table: Table) -> String {
        if !table.is_prose {
            return markdown::table(&self.last_table.insert(table).rows);
        }
        let all = || bands.iter().flat_map(Band::fragments);
        let column = |at| all().filter(|it| table.column_of(it) == at).cloned().collect();
        let lines = (0..table.columns.len()).map(|at| fragments::lines(column(at)));
        markdown::joined(lines.map(|lines| {
            prose::paragraphs(&lines.iter().map(Vec::as_slice).collect::<Vec<_>>(), self.usual_size)
        }))
    }

    /// Nothing for a plain line.
    fn apart(&mut self, band: &Band) -> Option<String> {
        if let Some(Gutter { x, is_right_first }) = band.gutter {
            let sides: (Vec<_>, Vec<_>) =
                band.fragments().cloned().partition(|own| (own.middle() < x) != is_right_first);
            if !sides.0.is_empty() && !sides.1.is_empty() {
                return Some(markdown::joined(
                    [sides.0, sides.1].map(|side| self.region(side, &|| None)),
                ));
            }
        }
        let text = |own: &Fragment| self.ruled.get(&own.order).unwrap_or(&own.text).clone();
        let has_grid = band.fragments().any(|own| own.text.is_empty());
        has_grid.then(|| markdown::joined(band.fragments().map(text)))
    }
}
