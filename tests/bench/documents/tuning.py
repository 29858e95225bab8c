"""The documents that the readers were developed against."""

from pathlib import Path
from random import Random

import by_chromium
import by_docx
import by_fpdf
import by_groff
import by_openpyxl
import by_pptx
import by_reportlab
import by_xlsxwriter
import files
from model import Book, Deck, Field, Form, Heading, Opaque, Paragraph, Recipe, Slide, Text
from samples import SCRIPTS, article, figures, hidden, invoice, letter, merged, orders
from samples import paragraph, scripts, sections, staff, statement, tasks


def report(seed: int) -> Text:
    dice = Random(seed)
    blocks = [
        *sections(dice, 2),
        tasks(dice),
        paragraph(dice),
        merged(dice),
        Heading("Next steps"),
        tasks(dice, True),
    ]
    blocks += [*sections(dice, 2, 3), figures(dice, "rules", 6, 4), paragraph(dice)]
    return Text("Annual report", blocks, header="Harbour Trust", footer="Not for resale")


def wide(seed: int) -> Text:
    dice = Random(seed)
    blocks = [paragraph(dice), figures(dice, "rules", 10, 9), Paragraph("Counted each spring.")]
    return Text("Visitors by year", blocks, landscape=True)


def talk(seed: int) -> Deck:
    dice = Random(seed)
    return Deck(
        [
            Slide("Plans for spring", tasks(dice).items, notes="Thank the volunteers first."),
            Slide(
                "Visitors", table=figures(dice, "zebra", 5, 3), notes="The counts are provisional."
            ),
            Slide(
                boxes=["What went well this year", "What we would change next time"], grouped=True
            ),
            Slide("Plan and outcome", table=merged(dice), boxes=["Source: the regional offices"]),
        ]
    )


FORM = Form(
    "Membership application",
    [
        Field("text", "full_name", "Full name", "Zoë Whitfield"),
        Field("text", "street", "Street and number", "14 Harbour Road"),
        Field("checkbox", "newsletter", "Send me the newsletter", "Yes"),
        Field("checkbox", "volunteer", "I can volunteer", "Off"),
        Field("choice", "country", "Country", "Portugal", ("France", "Portugal", "Sweden")),
        Field("radio", "plan", "Plan", "Yearly", ("Monthly", "Yearly", "Life")),
    ],
)
LANGUAGES = Text("Notices in many languages", scripts(*SCRIPTS), size=12)

RECIPES = [
    Recipe("invoice-writer-grid.pdf", by_docx.write, invoice(1, "grid")),
    Recipe(
        "invoice-writer-tagged.pdf", by_docx.write, invoice(2, "rules", serif=True), tagged=True
    ),
    Recipe("invoice-chromium-plain.pdf", by_chromium.untagged, invoice(3, "plain", spans=False)),
    Recipe(
        "invoice-chromium-zebra.pdf",
        by_chromium.untagged,
        invoice(4, "zebra", 9, codes=False, padding=6),
    ),
    Recipe("invoice-chromium-tagged.pdf", by_chromium.tagged, invoice(5, "rules")),
    Recipe("invoice-reportlab-rules.pdf", by_reportlab.write, invoice(6, "rules", spans=False)),
    Recipe("invoice-fpdf-grid.pdf", by_fpdf.write, invoice(7, "grid", size=9)),
    Recipe("invoice-groff.pdf", by_groff.write, invoice(8, "rules", spans=False)),
    Recipe(
        "statement-chromium.pdf",
        by_chromium.untagged,
        statement(9, "rules", 80, footer="Northern Bank, page"),
    ),
    Recipe(
        "statement-reportlab.pdf", by_reportlab.write, statement(10, "plain", 90, False, size=9)
    ),
    Recipe(
        "statement-writer.pdf", by_docx.write, statement(11, "zebra", 60, header="Northern Bank")
    ),
    Recipe(
        "columns-writer.pdf", by_docx.write, article(12, 2, 7, "grid", serif=True, justified=True)
    ),
    Recipe("columns-chromium.pdf", by_chromium.untagged, article(13, 3, 6, serif=True, size=9)),
    Recipe("columns-groff.pdf", by_groff.write, article(14, 2, 7, "rules")),
    Recipe("report-writer-tagged.pdf", by_docx.write, report(15), tagged=True),
    Recipe("report-chromium.pdf", by_chromium.untagged, report(16)),
    Recipe("letter-writer.pdf", by_docx.write, letter(17, "Offices close at noon on Fridays")),
    Recipe("landscape-fpdf.pdf", by_fpdf.write, wide(18)),
    Recipe("rotated-reportlab.pdf", by_reportlab.sideways, wide(19), finish=files.turn),
    Recipe("languages-writer.pdf", by_docx.write, LANGUAGES),
    Recipe("languages-chromium.pdf", by_chromium.tagged, LANGUAGES),
    Recipe("form-reportlab.pdf", by_reportlab.form, FORM),
    Recipe("orders-calc.pdf", by_openpyxl.write, Book([orders(20, 50)])),
    Recipe("talk-impress.pdf", by_pptx.write, talk(21)),
    Recipe(
        "letter-writer.docx",
        by_docx.write,
        letter(22, "Bring your badge", "Is this still true?"),
        resaved=True,
    ),
    Recipe(
        "letter-writer.odt", by_docx.write, letter(23, "Parking is free", "Please check the names")
    ),
    Recipe("report-python.docx", by_docx.write, report(24)),
    Recipe("invoice-writer.odt", by_docx.write, invoice(25, "grid")),
    Recipe("talk-python.pptx", by_pptx.write, talk(26)),
    Recipe("talk-impress.pptx", by_pptx.write, talk(27), resaved=True),
    Recipe("talk-impress.odp", by_pptx.write, talk(28)),
    Recipe(
        "orders-calc.xlsx",
        by_openpyxl.write,
        Book([orders(29, 30), hidden(), staff(29)]),
        resaved=True,
    ),
    Recipe(
        "orders-calc.ods",
        by_openpyxl.write,
        Book([orders(30, 30), staff(30, top=3, left=2), hidden()]),
    ),
    Recipe(
        "orders-openpyxl.xlsx",
        by_openpyxl.write,
        Book([orders(31, 400, formulas=False), staff(31)]),
    ),
    Recipe(
        "orders-xlsxwriter.xlsx",
        by_xlsxwriter.write,
        Book([staff(32, top=4, left=1, title="Our people"), orders(32, 25)]),
    ),
    Recipe("debian-mime.pdf", files.copy, Opaque("shared-mime-info/shared-mime-info-spec.pdf")),
    Recipe("debian-libtasn1.pdf", files.copy, Opaque("libtasn1-doc/libtasn1.pdf")),
    Recipe("debian-fontconfig.pdf", files.copy, Opaque("fontconfig/fontconfig-user.pdf.gz")),
]


def make_sizes(out: Path) -> None:
    out.mkdir(exist_ok=True)
    for count in 10, 1000:
        by_reportlab.pages(count, out / f"long-{count}.pdf")
    by_xlsxwriter.write(Book([orders(1, 20_000)]), out / "rows-20000.xlsx")
    by_docx.write(article(1, 1, 876, size=11), out / "pages-300.docx")
