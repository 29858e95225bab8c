"""Word files."""

from html import escape
from pathlib import Path

import docx
from docx.document import Document
from docx.enum.section import WD_ORIENT, WD_SECTION
from docx.enum.text import WD_ALIGN_PARAGRAPH as ALIGN
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Mm, Pt

from model import Heading, Items, Paragraph, SideBySide, Table, Text

RULES = {
    "grid": ["top", "left", "bottom", "right", "insideH", "insideV"],
    "rules": ["top", "bottom", "insideH"],
}


def element(name: str, attributes: str = "", inner: str = "") -> BaseOxmlElement:
    return parse_xml(f"<w:{name} {nsdecls('w')} {attributes}>{inner}</w:{name}>")


def plain(text: str) -> str:
    return f"<w:p><w:r><w:t>{escape(text)}</w:t></w:r></w:p>"


def add_table(document: Document, table: Table, width: float, padding: float) -> None:
    made = document.add_table(len(table.rows), len(table.widths))
    made.autofit = False
    rules = "".join(f'<w:{side} w:val="single" w:sz="4"/>' for side in RULES.get(table.look, []))
    made._tbl.tblPr.find(qn("w:tblLayout")).addprevious(element("tblBorders", inner=rules))
    shares = [Mm(share) for share in table.shares(width)]
    for column, share in zip(made.columns, shares):
        column.width = share
    for r, row in enumerate(made.rows):
        row._tr.get_or_add_trPr().append(element("cantSplit"))
        if r == 0 and table.repeats_header:
            row._tr.trPr.append(element("tblHeader"))
        for cell, share in zip(row.cells, shares):
            cell.width = share
            if table.look == "zebra" and r % 2 == 0:
                cell._tc.tcPr.append(element("shd", 'w:val="clear" w:fill="DDE5F0"'))
            if table.middle:
                cell._tc.tcPr.append(element("vAlign", 'w:val="center"'))
    for first, last in table.merges.items():
        made.cell(*first).merge(made.cell(*last))
    for r, row in enumerate(made.rows):
        for c, cell in enumerate(row.cells):
            if table.span(r, c):
                line = cell.paragraphs[0]
                line.add_run(table.rows[r][c]).bold = r == 0 or None
                line.alignment = ALIGN.RIGHT if table.is_right(r, c) else ALIGN.LEFT
                line.paragraph_format.space_before = line.paragraph_format.space_after = Pt(padding)
    document.add_paragraph()


def add_paragraph(
    document: Document, block: Paragraph, justified: bool, footnotes: list[str]
) -> None:
    line = document.add_paragraph(block.text)
    if block.right_to_left:
        line._p.get_or_add_pPr().append(element("bidi"))
        line.runs[0].font.rtl = True
    elif justified:
        line.alignment = ALIGN.JUSTIFY
    if block.comment:
        document.add_comment(line.runs[0], block.comment, author="Reviewer")
    if block.footnote:
        footnotes.append(block.footnote)
        mark = line.add_run()
        mark.font.superscript = True
        mark._r.append(element("footnoteReference", f'w:id="{len(footnotes) + 1}"'))
    if block.text_box:
        shape = f"""<v:shape type="#_x0000_t202"
            style="position:absolute;width:130pt;height:48pt;mso-position-horizontal:right">
            <v:textbox><w:txbxContent>{plain(block.text_box)}</w:txbxContent></v:textbox>
            <w10:wrap type="square"/></v:shape>"""
        spaces = 'xmlns:v="urn:schemas-microsoft-com:vml" xmlns:w10="urn:schemas-microsoft-com:office:word"'
        anchor = document.add_paragraph()
        anchor.paragraph_format.space_after = Pt(48)
        anchor.add_run()._r.append(element("pict", spaces, shape))


def add_footnotes(document: Document, footnotes: list[str]) -> None:
    notes = "".join(
        f'<w:footnote w:type="{kind}" w:id="{number}"><w:p><w:r><w:{kind}/></w:r></w:p></w:footnote>'
        for number, kind in enumerate(["separator", "continuationSeparator"])
    )
    for number, text in enumerate(footnotes, 2):
        runs = f'<w:r><w:footnoteRef/></w:r><w:r><w:t xml:space="preserve">  {escape(text)}</w:t></w:r>'
        notes += f'<w:footnote w:id="{number}"><w:p>{runs}</w:p></w:footnote>'
    xml = f"<w:footnotes {nsdecls('w')}>{notes}</w:footnotes>".encode()
    part = Part(
        PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, xml, document.part.package
    )
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)


def write(text: Text, path: Path) -> None:
    document = docx.Document()
    font = document.styles["Normal"].font
    font.name, font.size = "Liberation Serif" if text.serif else "Carlito", Pt(text.size)
    section = document.sections[0]
    across, down = (297, 210) if text.landscape else (210, 297)
    section.orientation = WD_ORIENT.LANDSCAPE if text.landscape else WD_ORIENT.PORTRAIT
    section.page_width, section.page_height = Mm(across), Mm(down)
    section.left_margin = section.right_margin = Mm(20)
    for part, words in (section.header, text.header), (section.footer, text.footer):
        if words:
            part.paragraphs[0].text = words
    document.add_heading(text.title, 1)
    if text.columns > 1:
        columns = document.add_section(WD_SECTION.CONTINUOUS)._sectPr.find(qn("w:cols"))
        columns.set(qn("w:num"), str(text.columns))
        columns.set(qn("w:space"), str(Mm(7).twips))
    width = (across - 40 - 7 * (text.columns - 1)) / text.columns
    footnotes: list[str] = []
    for block in text.blocks:
        match block:
            case Heading():
                document.add_heading(block.text, 2)
            case Paragraph():
                add_paragraph(document, block, text.justified, footnotes)
            case Items():
                for item in block.items:
                    document.add_paragraph(item, "List Number" if block.numbered else "List Bullet")
            case SideBySide():
                for cell, lines in zip(
                    document.add_table(1, len(block.blocks)).rows[0].cells, block.blocks
                ):
                    cell.text = "\n".join(lines)
                document.add_paragraph()
            case Table():
                add_table(document, block, width, text.padding)
    if footnotes:
        add_footnotes(document, footnotes)
    document.save(str(path))
