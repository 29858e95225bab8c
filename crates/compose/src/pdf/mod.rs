//! A PDF of A4 pages. Lengths are in points.

mod file;
mod fonts;
mod lines;

use pulldown_cmark::Alignment;

pub(super) use self::file::is_as_written;
use self::{
    file::{PAGE, Pages},
    fonts::Fonts,
    lines::{Paragraph, Run, width_of},
};
use crate::{
    Result,
    blocks::{Block, Item, Look, Role, Span},
};

const MARGIN: f32 = 60.0;
const WIDTH: f32 = PAGE[0] - 2.0 * MARGIN;
const BOTTOM: f32 = PAGE[1] - MARGIN;
const BODY_SIZE: f32 = 10.5;
const HEADING_SIZES: [f32; 6] = [20.0, 15.0, 13.0, 11.0, 11.0, 11.0];
const LEADING: f32 = 1.35;
const INDENT: f32 = 22.0;
const RULE_GREY: f32 = 0.7;
const SHADE: f32 = 0.94;

pub(super) fn write(blocks: &[Block]) -> Result<Vec<u8>> {
    let mut setter = Setter { fonts: Fonts::installed(), pages: Pages::default(), y: 0.0 };
    setter.turn_page();
    for (at, block) in blocks.iter().enumerate() {
        match block {
            Block::Paragraph { role, depth, item, spans } => {
                setter.paragraph(*role, *depth, *item, spans)?
            }
            Block::Table { alignments, rows } => setter.table(alignments, rows)?,
            Block::Rule => {
                setter.make_room(BODY_SIZE);
                setter.pages.fill([MARGIN, setter.y + 4.0, WIDTH, 0.6], RULE_GREY);
                setter.y += 8.0;
            }
        }
        let is_item = |block: &Block| matches!(block, Block::Paragraph { item: Some(_), .. });
        setter.y +=
            if is_item(block) && blocks.get(at + 1).is_some_and(is_item) { 2.0 } else { 8.0 };
    }
    setter.pages.finish(&setter.fonts.faces)
}

struct Setter {
    fonts: Fonts,
    pages: Pages,
    /// From the top of the page.
    y: f32,
}

/// A table's columns.
struct Columns<'a> {
    widths: Vec<f32>,
    alignments: &'a [Alignment],
    size: f32,
}

/// The lines of each of a row's cells.
type Row = Vec<Vec<Vec<Run>>>;

impl Columns<'_> {
    fn padding(&self) -> f32 {
        self.size * 0.45
    }

    fn height(&self, lines: usize) -> f32 {
        lines as f32 * self.size * LEADING + 2.0 * self.padding()
    }
}

fn lines_in(row: &Row) -> usize {
    row.iter().map(Vec::len).fold(1, usize::max)
}

impl Setter {
    fn turn_page(&mut self) {
        self.pages.add();
        self.y = MARGIN;
    }

    fn make_room(&mut self, height: f32) {
        if self.y + height > BOTTOM {
            self.turn_page();
        }
    }

    fn line(&mut self, runs: &[Run], [mut x, top]: [f32; 2], size: f32) {
        for run in runs {
            self.pages.draw(run, &self.fonts.faces[run.face], [x, top + size], size);
            x += run.width() * size;
        }
    }

    fn paragraph(
        &mut self,
        role: Role,
        depth: usize,
        mut item: Option<Item>,
        spans: &[Span],
    ) -> Result<()> {
        let mut spans = spans.to_vec();
        let mut size = if role == Role::Code { BODY_SIZE - 1.5 } else { BODY_SIZE };
        if let Role::Heading(level) = role {
            size = HEADING_SIZES[level - 1];
            spans.iter_mut().for_each(|span| span.look.is_bold = true);
            self.y += if self.y > MARGIN { size * 0.5 } else { 0.0 };
            // A heading is not left alone at the foot of a page.
            self.make_room((size + 4.0 * BODY_SIZE) * LEADING);
        }
        let left = MARGIN
            + INDENT * depth as f32
            + if matches!(role, Role::Quote | Role::Code) { 10.0 } else { 0.0 };
        let width = MARGIN + WIDTH - left;
        let paragraph = Paragraph::shape(&spans, &mut self.fonts)?;
        let height = size * LEADING;
        for line in paragraph.lines(width / size) {
            self.make_room(height);
            match role {
                Role::Quote => self.pages.fill([left - 10.0, self.y, 2.0, height], RULE_GREY),
                Role::Code => {
                    self.pages.fill([left - 10.0, self.y, width + 10.0, height + 0.3], SHADE)
                }
                _ => {}
            }
            if let Some(Item { number, .. }) = item.take() {
                let text = number.map_or("•".into(), |number| format!("{number}."));
                let marker =
                    Paragraph::shape(&[Span { text, look: Look::default() }], &mut self.fonts)?;
                let marker = marker.lines(f32::MAX).concat();
                self.line(&marker, [left - 6.0 - width_of(&marker) * size, self.y], size);
            }
            let spare = if paragraph.is_backward { width - width_of(&line) * size } else { 0.0 };
            self.line(&line, [left + spare, self.y], size);
            self.y += height;
        }
        Ok(())
    }

    fn table(&mut self, alignments: &[Alignment], rows: &[Vec<Vec<Span>>]) -> Result<()> {
        let mut shape = |row: &Vec<Vec<Span>>| {
            row.iter().map(|cell| Paragraph::shape(cell, &mut self.fonts)).collect()
        };
        let rows: Vec<Vec<Paragraph>> = rows.iter().map(&mut shape).collect::<Result<_>>()?;
        let columns = columns_for(&rows, alignments);
        let wrapped = |row: &Vec<Paragraph>| -> Row {
            let cells = row.iter().zip(&columns.widths);
            cells
                .map(|(cell, width)| cell.lines((width - 2.0 * columns.padding()) / columns.size))
                .collect()
        };
        let rows: Vec<Row> = rows.iter().map(wrapped).collect();
        let Some((header, body)) = rows.split_first() else { return Ok(()) };
        let is_repeated = columns.height(lines_in(header)) < PAGE[1] / 4.0;
        self.make_room(columns.height(2) * 3.0);
        for (index, row) in [header].into_iter().chain(body).enumerate() {
            let mut left = 0..lines_in(row);
            // A row stays whole, unless it would leave much of a page empty.
            let least = if columns.height(left.len()) < PAGE[1] / 3.0 { left.len() } else { 1 };
            while !left.is_empty() {
                if self.y + columns.height(least) > BOTTOM {
                    self.turn_page();
                    if is_repeated && index > 0 {
                        self.row(header, 0..lines_in(header), &columns, true);
                    }
                }
                let fit = (1..=left.len())
                    .take_while(|lines| self.y + columns.height(*lines) <= BOTTOM)
                    .count()
                    .max(1);
                self.row(row, left.start..left.start + fit, &columns, index == 0);
                left.start += fit;
            }
        }
        self.y += 4.0;
        Ok(())
    }

    fn row(
        &mut self,
        row: &Row,
        lines: std::ops::Range<usize>,
        columns: &Columns,
        is_header: bool,
    ) {
        let Columns { widths, alignments, size } = columns;
        let [top, height, padding] = [self.y, columns.height(lines.len()), columns.padding()];
        let whole: f32 = widths.iter().sum();
        if is_header {
            self.pages.fill([MARGIN, top, whole, height], SHADE);
        }
        let mut left = MARGIN;
        for ((cell, width), alignment) in row.iter().zip(widths).zip(*alignments) {
            for (index, line) in cell.iter().skip(lines.start).take(lines.len()).enumerate() {
                let spare = width - 2.0 * padding - width_of(line) * size;
                let shift = match alignment {
                    Alignment::Right => spare,
                    Alignment::Center => spare / 2.0,
                    _ => 0.0,
                };
                self.line(
                    line,
                    [left + padding + shift, top + padding + index as f32 * size * LEADING],
                    *size,
                );
            }
            self.pages.fill([left, top, 0.5, height], RULE_GREY);
            left += width;
        }
        for rule in [
            [left, top, 0.5, height],
            [MARGIN, top, whole, 0.5],
            [MARGIN, top + height, whole, 0.5],
        ] {
            self.pages.fill(rule, RULE_GREY);
        }
        self.y += height;
    }
}

/// Every column has room for its longest word, in smaller letters if need be, and what is left
/// goes to those that would wrap.
fn columns_for<'a>(rows: &[Vec<Paragraph>], alignments: &'a [Alignment]) -> Columns<'a> {
    const LONGEST_WORD: f32 = 18.0;
    let needs = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.get(column)).map(Paragraph::widths);
        let [word, line] =
            cells.fold([1.0_f32; 2], |[a, b], [word, line]| [a.max(word), b.max(line)]);
        [word.min(LONGEST_WORD) + 1.0, line + 1.0]
    };
    let needs: Vec<[f32; 2]> = (0..alignments.len()).map(needs).collect();
    let [least, most] = [0, 1].map(|at| needs.iter().map(|own| own[at]).sum::<f32>());
    let size = (WIDTH / least).clamp(5.0, BODY_SIZE - 1.0);
    let room = WIDTH / size;
    let width = |[word, line]: &[f32; 2]| match room {
        room if room >= most => line * room / most,
        room if room > least => word + (line - word) * (room - least) / (most - least),
        room => word * room / least,
    };
    Columns { widths: needs.iter().map(|own| width(own) * size).collect(), alignments, size }
}
