"""The small files of tests/fixtures/documents."""

from datetime import date
from random import Random

import by_chromium
import by_docx
import by_openpyxl
import by_pptx
import by_reportlab
import by_xlsxwriter
import files
from model import Book, Deck, Formula, Opaque, Paragraph, Recipe, Sheet, Slide, Text, Value
from samples import article, figures, hidden, invoice, letter, orders, staff, statement
from tuning import FORM


def sales() -> Book:
    sold = [
        ("Oak shelf", 3, 80.0),
        ("Desk lamp", 2, 24.5),
        ("Brass hinge", 40, 1.25),
        ("Office chair", 2, 149.0),
    ]
    rows: list[list[Value]] = [["Date", "Item", "Qty", "Price", "Amount"]]
    for row, (item, count, price) in enumerate(sold, 2):
        rows.append(
            [date(2025, 3, row), item, count, price, Formula(f"=C{row}*D{row}", count * price)]
        )
    summary: list[list[Value]] = [
        ["Measure", "Value"],
        ["Total", Formula("=SUM(Sales!E2:E5)", sum(count * price for _, count, price in sold))],
        ["Units", Formula("=SUM(Sales!C2:C5)", sum(count for _, count, _ in sold))],
        ["Largest", Formula("=MAX(Amounts)", max(count * price for _, count, price in sold))],
    ]
    formats = {0: "yyyy-mm-dd", 3: "#,##0.00", 4: "#,##0.00"}
    return Book(
        [Sheet("Sales", rows, formats), Sheet("Summary", summary, top=1, title="March at a glance")]
    )


NOTE = Text("Private note", [Paragraph("The spare key is under the blue pot.")])
BOOK = Book([orders(1, 5), hidden(), staff(1)])
SLIDES = Deck(
    [
        Slide(
            "Plans for spring",
            ["Repair the footpaths", "Open the café"],
            notes="Thank the volunteers first.",
        ),
        Slide("Visitors", table=figures(Random(1), "grid", 3), notes="The counts are provisional."),
        Slide(boxes=["Any questions?"]),
    ]
)

RECIPES = [
    Recipe("invoice-ruled.pdf", by_docx.write, invoice(51, "grid", 4)),
    Recipe("invoice-plain.pdf", by_chromium.untagged, invoice(52, "plain", 5, spans=False)),
    Recipe("invoice-tagged.pdf", by_chromium.tagged, invoice(53, "zebra", 3, codes=False)),
    Recipe("statement.pdf", by_reportlab.write, statement(54, "rules", 45, footer="Page")),
    Recipe("columns.pdf", by_reportlab.write, article(55, 2, 4, serif=True, justified=True)),
    Recipe("form.pdf", by_reportlab.form, FORM),
    Recipe("scan.pdf", by_reportlab.scan, Opaque()),
    Recipe("locked.pdf", by_reportlab.write, NOTE, password="sesame"),
    Recipe("restricted.pdf", by_reportlab.write, NOTE, finish=files.restrict),
    Recipe("letter.docx", by_docx.write, letter(56), resaved=True),
    Recipe("letter.odt", by_docx.write, letter(56)),
    Recipe("locked.docx", by_docx.write, NOTE, resaved=True, password="sesame"),
    Recipe("slides.pptx", by_pptx.write, SLIDES),
    Recipe("slides.odp", by_pptx.write, SLIDES),
    Recipe("book.xlsx", by_openpyxl.write, BOOK, resaved=True),
    Recipe("book.ods", by_openpyxl.write, BOOK),
    Recipe("rich.xlsx", by_xlsxwriter.rich, sales()),
]
