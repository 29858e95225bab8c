"""Slides."""

from pathlib import Path

from pptx import Presentation
from pptx.enum.text import PP_ALIGN
from pptx.shapes.shapetree import SlideShapes
from pptx.util import Pt

from model import Deck, Table

TITLE_AND_POINTS, TITLE_ONLY, BLANK = 1, 5, 6


def add_table(shapes: SlideShapes, table: Table) -> None:
    count = len(table.rows)
    made = shapes.add_table(
        count, len(table.widths), Pt(40), Pt(130), Pt(640), Pt(30 * count)
    ).table
    for column, share in zip(made.columns, table.shares(640)):
        column.width = Pt(share)
    for first, last in table.merges.items():
        made.cell(*first).merge(made.cell(*last))
    for r, row in enumerate(table.rows):
        for c, text in enumerate(row):
            line = made.cell(r, c).text_frame.paragraphs[0]
            line.text, line.font.size = text, Pt(14)
            line.alignment = PP_ALIGN.RIGHT if table.is_right(r, c) else PP_ALIGN.LEFT


def write(deck: Deck, path: Path) -> None:
    presentation = Presentation()
    for slide in deck.slides:
        layout = TITLE_AND_POINTS if slide.points else TITLE_ONLY if slide.title else BLANK
        made = presentation.slides.add_slide(presentation.slide_layouts[layout])
        if slide.title:
            made.shapes.title.text = slide.title
        if slide.points:
            made.placeholders[1].text = "\n".join(slide.points)
        if slide.table:
            add_table(made.shapes, slide.table)
        holder = made.shapes.add_group_shape().shapes if slide.grouped else made.shapes
        for place, text in enumerate(slide.boxes):
            width = 640 / len(slide.boxes)
            box = holder.add_textbox(Pt(40 + place * width), Pt(400), Pt(width - 30), Pt(90))
            box.text_frame.text, box.text_frame.word_wrap = text, True
        if slide.notes:
            made.notes_slide.notes_text_frame.text = slide.notes
    presentation.save(str(path))
