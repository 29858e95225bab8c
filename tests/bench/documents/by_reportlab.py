"""PDFs in the standard fonts, forms and scans."""

from html import escape
from pathlib import Path
from random import Random

from PIL import Image, ImageDraw
from reportlab import platypus, rl_config
from reportlab.lib.enums import TA_JUSTIFY, TA_LEFT, TA_RIGHT
from reportlab.lib.pagesizes import A4, landscape
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfgen.canvas import Canvas

from model import Block, Form, Heading, Items, Opaque, Paragraph, SideBySide, Table, Text
from samples import paragraph

rl_config.invariant = 1
MARGIN, GAP = 56, 20
LOOKS = {
    "grid": [("GRID", (0, 0), (-1, -1), 0.5, "black")],
    "rules": [("LINEBELOW", (0, 0), (-1, -1), 0.5, "grey")],
    "zebra": [("ROWBACKGROUNDS", (0, 0), (-1, -1), ["lavender", None])],
    "plain": [],
}


def flowables(block: Block, text: Text, width: float) -> list[platypus.Flowable]:
    def line(
        words: str, bold: bool = False, size: float = text.size, **style: float
    ) -> platypus.Paragraph:
        fonts = ("Times-Roman", "Times-Bold") if text.serif else ("Helvetica", "Helvetica-Bold")
        look = ParagraphStyle("", fontName=fonts[bold], fontSize=size, leading=size * 1.2, **style)
        return platypus.Paragraph(escape(words), look)

    match block:
        case Heading():
            return [
                line(block.text, True, text.size + 2, spaceBefore=8, spaceAfter=4, keepWithNext=1)
            ]
        case Paragraph():
            side = TA_JUSTIFY if text.justified else TA_LEFT
            return [line(block.text, spaceAfter=6, allowWidows=0, alignment=side)]
        case Items():
            kind = "1" if block.numbered else "bullet"
            return [platypus.ListFlowable([line(item) for item in block.items], bulletType=kind)]
        case SideBySide():
            return [
                platypus.Table(
                    [[[line(words) for words in lines] for lines in block.blocks]], spaceAfter=12
                )
            ]
        case Table():
            cells = [
                [
                    line(t, r == 0, alignment=TA_RIGHT if block.is_right(r, c) else TA_LEFT)
                    for c, t in enumerate(row)
                ]
                for r, row in enumerate(block.rows)
            ]
            style = [
                *LOOKS[block.look],
                ("VALIGN", (0, 0), (-1, -1), "MIDDLE" if block.middle else "TOP"),
            ]
            style += [
                (side, (0, 0), (-1, -1), text.padding) for side in ("TOPPADDING", "BOTTOMPADDING")
            ]
            style += [("SPAN", first[::-1], last[::-1]) for first, last in block.merges.items()]
            repeats = int(block.repeats_header)
            return [
                platypus.Table(
                    cells, block.shares(width), style=style, repeatRows=repeats, spaceAfter=12
                )
            ]


def write(text: Text, path: Path, sideways: bool = False) -> None:
    across, down = landscape(A4) if text.landscape else A4
    width = (across - 2 * MARGIN - GAP * (text.columns - 1)) / text.columns

    def decorate(canvas: Canvas, document: platypus.BaseDocTemplate) -> None:
        if sideways:
            canvas.setPageSize((down, across))
            canvas.translate(down, 0)
            canvas.rotate(90)
        canvas.setFont("Helvetica", 8)
        canvas.drawString(MARGIN, down - 30, text.header)
        if text.footer:
            canvas.drawCentredString(across / 2, 28, f"{text.footer} {document.page}")
        if document.page == 1:
            canvas.setFont("Helvetica-Bold", 18)
            canvas.drawString(MARGIN, down - MARGIN - 14, text.title)

    def template(name: str, top: float) -> platypus.PageTemplate:
        lefts = [MARGIN + column * (width + GAP) for column in range(text.columns)]
        frames = [
            platypus.Frame(left, MARGIN, width, down - 2 * MARGIN - top, 0, 0, 0, 0)
            for left in lefts
        ]
        return platypus.PageTemplate(name, frames, decorate, autoNextPageTemplate="later")

    templates = [template("first", 36), template("later", 0)]
    document = platypus.BaseDocTemplate(str(path), pagesize=(across, down), pageTemplates=templates)
    document.build([part for block in text.blocks for part in flowables(block, text, width)])


def sideways(text: Text, path: Path) -> None:
    """Landscape content, turned to fit upright paper."""
    write(text, path, sideways=True)


def form(content: Form, path: Path) -> None:
    canvas = Canvas(str(path), A4)
    canvas.drawString(MARGIN, 780, content.title)
    for number, field in enumerate(content.fields):
        y = 730 - 40 * number
        canvas.drawString(MARGIN, y + 6, field.label)
        common = {"name": field.name, "tooltip": field.label, "y": y}
        match field.kind:
            case "text":
                canvas.acroForm.textfield(value=field.value, x=220, width=300, height=22, **common)
            case "checkbox":
                canvas.acroForm.checkbox(checked=field.value == "Yes", x=220, **common)
            case "choice":
                canvas.acroForm.choice(
                    value=field.value, options=list(field.options), x=220, height=22, **common
                )
            case "radio":
                for place, option in enumerate(field.options):
                    x = 220 + 110 * place
                    canvas.acroForm.radio(
                        value=option, selected=option == field.value, x=x, **common
                    )
                    canvas.drawString(x + 26, y + 6, option)
    canvas.save()


def scan(_: Opaque, path: Path) -> None:
    picture = Image.new("L", (620, 877), 255)
    ImageDraw.Draw(picture).text((60, 80), "Receipt 4471\nPaid in full", font_size=36)
    canvas = Canvas(str(path), A4)
    canvas.drawImage(ImageReader(picture), 0, 0, *A4)
    canvas.save()


def pages(count: int, path: Path) -> None:
    canvas, dice = Canvas(str(path), A4), Random(1)
    for number in range(1, count + 1):
        lines = canvas.beginText(MARGIN, 780)
        lines.setFont("Helvetica", 11)
        lines.textLine(f"Chapter {number}")
        for _ in range(7):
            lines.textLines(["", *simpleSplit(paragraph(dice).text, "Helvetica", 11, 480)])
        canvas.drawText(lines)
        canvas.showPage()
    canvas.save()
