"""PDFs with an embedded TrueType font."""

from pathlib import Path

from fpdf import FPDF

from model import Heading, Items, Paragraph, SideBySide, Table, Text

FONTS = Path("/usr/share/fonts/truetype/dejavu")
BORDERS = {"grid": "ALL", "rules": "HORIZONTAL_LINES", "zebra": "NONE", "plain": "NONE"}


def add_table(pdf: FPDF, table: Table, padding: float) -> None:
    with pdf.table(
        col_widths=table.widths,
        borders_layout=BORDERS[table.look],
        cell_fill_color=230,
        cell_fill_mode="ROWS" if table.look == "zebra" else "NONE",
        line_height=pdf.font_size * 1.25,
        padding=(padding, 3),
        v_align="MIDDLE" if table.middle else "TOP",
        repeat_headings=int(table.repeats_header),
    ) as made:
        for r, cells in enumerate(table.rows):
            row = made.row()
            for c, words in enumerate(cells):
                if span := table.span(r, c):
                    row.cell(
                        words,
                        "R" if table.is_right(r, c) else "L",
                        rowspan=span[0],
                        colspan=span[1],
                    )


def write(text: Text, path: Path) -> None:
    pdf = FPDF("L" if text.landscape else "P", "pt")
    family = "DejaVuSerif" if text.serif else "DejaVuSans"
    pdf.add_font("body", "", FONTS / f"{family}.ttf")
    pdf.add_font("body", "B", FONTS / f"{family}-Bold.ttf")

    def footer() -> None:
        pdf.set_font("body", "", 8)
        pdf.text(pdf.l_margin, pdf.h - 24, f"{text.footer} {pdf.page}")

    if text.footer:
        pdf.footer = footer
    pdf.add_page()

    def add(words: str, style: str = "", size: float = text.size) -> None:
        pdf.set_font("body", style, size)
        pdf.multi_cell(0, size * 1.3, words, align="J" if text.justified else "L", new_x="LMARGIN")

    add(text.title, "B", 18)
    for block in text.blocks:
        pdf.ln(10)
        pdf.set_font("body", "", text.size)
        match block:
            case Heading():
                add(block.text, "B", text.size + 2)
            case Paragraph():
                add(block.text)
            case Items():
                for number, item in enumerate(block.items, 1):
                    add(f"{number}. {item}" if block.numbered else f"• {item}")
            case SideBySide():
                for lines in zip(*block.blocks):
                    for words in lines:
                        pdf.cell(pdf.epw / len(lines), text.size * 1.3, words)
                    pdf.ln()
            case Table():
                add_table(pdf, block, text.padding)
    pdf.output(str(path))
