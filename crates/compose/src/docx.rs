//! A Word document, with Word's own styles for headings and real lists, so that it can be edited.

use std::{collections::HashSet, io::Cursor};

use docx_rs::{
    AbstractNumbering, AlignmentType, BreakType, Docx, Hyperlink, HyperlinkType, IndentLevel,
    Level, LevelJc, LevelText, LineSpacing, NumberFormat, Numbering, NumberingId, PageMargin,
    Paragraph, ParagraphBorder, ParagraphBorderPosition, ParagraphBorders, Run, RunFonts, Shading,
    SpecialIndentType, Start, Style, StyleType, Table, TableCell, TableCellMargins, TableRow,
    WidthType,
};
use pulldown_cmark::Alignment;
use unicode_bidi::{Direction, get_base_direction};

use crate::{
    blocks::{Block, Item, Role, Span},
    error::{Result, not_made},
    mark::marked,
};

/// Lengths are in twentieths of a point, and the sizes of letters in half points.
const MARGIN: i32 = 1304;
const TEXT_WIDTH: usize = 11_906 - 2 * MARGIN as usize;
const INDENT: i32 = 425;
const CELL_MARGIN: usize = 70;
const SMALLEST_SIZE: usize = 8;
const HEADING_SIZES: [usize; 6] = [36, 28, 24, 22, 22, 22];
/// The library has a list of its own with the first number.
const FIRST_LIST: usize = 2;

pub(super) fn write(blocks: &[Block]) -> Result<Vec<u8>> {
    let mut document = styled();
    let mut lists = HashSet::new();
    for block in blocks {
        document = match block {
            Block::Paragraph { role, depth, item, spans } => {
                let mut own = match role {
                    Role::Heading(level) => {
                        paragraph(spans).style(&format!("Heading{level}")).keep_next(true)
                    }
                    Role::Quote => paragraph(spans).style("Quote"),
                    Role::Body | Role::Code => paragraph(spans),
                };
                if let Some(item) = item {
                    let id = FIRST_LIST + item.list;
                    if lists.insert(id) {
                        let list = AbstractNumbering::new(id).add_level(level(item, *depth));
                        document = document
                            .add_abstract_numbering(list)
                            .add_numbering(Numbering::new(id, id));
                    }
                    own = own
                        .style("ListParagraph")
                        .numbering(NumberingId::new(id), IndentLevel::new(depth - 1));
                } else if *depth > 0 {
                    own = own.indent(Some(INDENT * *depth as i32), None, None, None);
                }
                document.add_paragraph(own)
            }
            // Two tables with no paragraph between them would be one.
            Block::Table { alignments, rows } => document
                .add_table(table(alignments, rows))
                .add_paragraph(Paragraph::new().style("TableText")),
            Block::Rule => {
                let mut own = Paragraph::new();
                let line = ParagraphBorder::new(ParagraphBorderPosition::Bottom);
                own.property = own.property.set_borders(ParagraphBorders::with_empty().set(line));
                document.add_paragraph(own)
            }
        };
    }
    let mut bytes = Cursor::new(Vec::new());
    document.pack(&mut bytes).map_err(not_made)?;
    Ok(marked(bytes.into_inner()))
}

fn styled() -> Docx {
    let spacing = |before, after| LineSpacing::new().before(before).after(after);
    let style =
        |id: &str, name: &str| Style::new(id, StyleType::Paragraph).name(name).based_on("Normal");
    let document = Docx::new()
        .page_margin(PageMargin::new().top(MARGIN).bottom(MARGIN).left(MARGIN).right(MARGIN))
        .default_fonts(font("Calibri"))
        .default_size(22)
        .default_line_spacing(spacing(0, 140))
        .add_style(style("Quote", "Quote").italic().color("555555").indent(
            Some(INDENT),
            None,
            None,
            None,
        ))
        .add_style(style("ListParagraph", "List Paragraph").line_spacing(spacing(0, 60)))
        .add_style(style("TableText", "Table Text").line_spacing(spacing(0, 0)));
    (1..).zip(HEADING_SIZES).fold(document, |document, (level, size)| {
        let heading = style(&format!("Heading{level}"), &format!("heading {level}")).next("Normal");
        document.add_style(
            heading.bold().size(size).outline_lvl(level - 1).line_spacing(spacing(280, 120)),
        )
    })
}

fn font(name: &str) -> RunFonts {
    RunFonts::new().ascii(name).hi_ansi(name).cs(name)
}

fn level(item: &Item, depth: usize) -> Level {
    let (format, text) = match item.number {
        Some(_) => ("decimal", format!("%{depth}.")),
        None => ("bullet", "•".into()),
    };
    let start = Start::new(item.number.unwrap_or(1) as usize);
    Level::new(
        depth - 1,
        start,
        NumberFormat::new(format),
        LevelText::new(text),
        LevelJc::new("left"),
    )
    .indent(Some(INDENT * depth as i32), Some(SpecialIndentType::Hanging(INDENT)), None, None)
}

fn paragraph(spans: &[Span]) -> Paragraph {
    sized_paragraph(spans, None)
}

fn sized_paragraph(spans: &[Span], size: Option<usize>) -> Paragraph {
    let run = |span| size.into_iter().fold(run(span), Run::size);
    let mut empty = Paragraph::new();
    let text: String = spans.iter().map(|span| span.text.as_str()).collect();
    if get_base_direction(text.as_str()) == Direction::Rtl {
        empty.property = empty.property.bidi(true);
    }
    spans.iter().fold(empty, |paragraph, span| match &span.look.link {
        Some(address) => {
            let run = run(span).color("0B57D0").underline("single");
            paragraph.add_hyperlink(Hyperlink::new(address, HyperlinkType::External).add_run(run))
        }
        None => paragraph.add_run(run(span)),
    })
}

fn run(Span { text, look }: &Span) -> Run {
    let mut run = Run::new();
    for piece in text.split_inclusive(['\n', '\t']) {
        run = run.add_text(piece.trim_end_matches(['\n', '\t']));
        run = match piece.chars().last() {
            Some('\n') => run.add_break(BreakType::TextWrapping),
            Some('\t') => run.add_tab(),
            _ => run,
        };
    }
    type Style = fn(Run) -> Run;
    let looks: [(bool, Style); 4] = [
        (look.is_bold, Run::bold),
        (look.is_italic, Run::italic),
        (look.is_struck, Run::strike),
        (look.is_code, |run| run.fonts(font("Courier New")).size(20)),
    ];
    looks.into_iter().filter(|look| look.0).fold(run, |run, (_, give)| give(run))
}

fn table(alignments: &[Alignment], rows: &[Vec<Vec<Span>>]) -> Table {
    let length = |cell: &Vec<Span>| cell.iter().map(|span| span.text.chars().count()).sum();
    let weight = |column| {
        rows.iter().filter_map(|row| row.get(column)).map(length).fold(0, usize::max).clamp(4, 40)
            + 3
    };
    let weights: Vec<usize> = (0..alignments.len()).map(weight).collect();
    let widths: Vec<usize> =
        weights.iter().map(|own| TEXT_WIDTH * own / weights.iter().sum::<usize>()).collect();
    // A figure that is broken over two lines reads as two, so a wide table gets smaller letters.
    let longest_word = |column| {
        let spans = rows.iter().filter_map(|row| row.get(column)).flatten();
        spans
            .flat_map(|span: &Span| span.text.split_whitespace())
            .map(|word| word.chars().count().min(16))
            .max()
    };
    let fitting = |(column, width): (usize, &usize)| {
        width.saturating_sub(2 * CELL_MARGIN) * 2 / (longest_word(column).unwrap_or(1) * 11)
    };
    let size = widths.iter().enumerate().map(fitting).min().filter(|size| *size < 22);
    let size = size.map(|size| size.max(SMALLEST_SIZE));
    let row = |(index, cells): (usize, &Vec<Vec<Span>>)| {
        let cell = |((spans, alignment), width): ((&Vec<Span>, &Alignment), &usize)| {
            let text = sized_paragraph(spans, size).style("TableText").align(match alignment {
                Alignment::Right => AlignmentType::Right,
                Alignment::Center => AlignmentType::Center,
                _ => AlignmentType::Left,
            });
            let cell = TableCell::new().width(*width, WidthType::Dxa).add_paragraph(text);
            if index == 0 { cell.shading(Shading::new().fill("F0F0F0")) } else { cell }
        };
        TableRow::new(cells.iter().zip(alignments).zip(&widths).map(cell).collect())
    };
    Table::new(rows.iter().enumerate().map(row).collect())
        .width(TEXT_WIDTH, WidthType::Dxa)
        .margins(TableCellMargins::new().margin(50, CELL_MARGIN, 50, CELL_MARGIN))
        .set_grid(widths)
}
