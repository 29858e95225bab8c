"""The documents that are only measured. Do not tune a reader on them."""

from dataclasses import replace
from datetime import date, time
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
from model import Block, Book, Deck, Field, Form, Formula, Heading, Items, Look, Opaque, Paragraph
from model import Recipe, Sheet, SideBySide, Slide, Table, Text, Value
from samples import TOWNS, address, hidden, paragraph, person, sections

WORK = "Boiler service;Roof repair;Legal advice;Translation;Tax return;Piano tuning;Tree felling;Logo design".split(
    ";"
)
REMARKS = [
    "Second visit needed as the parts arrived late and had to be checked",
    "Agreed by telephone with the caretaker on the evening before",
    "",
    "Weekend rate",
]
COURSES = "Pottery;Spanish II;First aid;Bookkeeping;Choir;Woodwork;Chess club;Life drawing".split(
    ";"
)


def euros(cents: int) -> str:
    return f"{cents / 100:,.2f} €".translate(str.maketrans(",.", ".,"))


def bill(seed: int, look: Look, middle: bool = False, **style: float) -> Text:
    dice = Random(seed)
    rows, total = [["Pos.", "Service", "Remarks", "Hours", "Net"]], 0
    for number, work in enumerate(dice.sample(WORK, 6), 1):
        cents = dice.randint(900, 320000)
        total += cents
        hours = "" if number == 4 else f"{dice.randint(1, 30)},5"
        rows.append([str(number), work, REMARKS[(number + seed) % 4], hours, euros(cents)])
    rows.append(["Amount due", "", "", "", euros(total)])
    terms = Table(
        [["Customer no.", "Order date", "Terms"], [str(seed * 731), "04.11.2024", "Net 14 days"]],
        [1, 1, 1],
        look,
    )
    blocks: list[Block] = [
        SideBySide([address(dice, label) for label in ("Supplier", "Customer", "Place of work")]),
        terms,
        Heading("Work carried out"),
        Table(rows, [0.7, 2, 3.6, 1, 1.7], look, (3, 4), {(7, 0): (7, 3)}, middle),
        paragraph(dice, 1),
    ]
    return replace(Text(f"Rechnung 2024/{seed}", blocks), **style)


def ledger(seed: int, look: Look, lines: int, repeats_header: bool = True, **style: float) -> Text:
    dice = Random(seed)
    rows = [["Booked", "Type", "Paid in", "Paid out", "Fee", "Counterparty"]]
    for line in range(lines):
        kind, amount = (
            dice.choice(["Card", "Card", "Debit", "Deposit"]),
            euros(dice.randint(100, 250000)),
        )
        who = person(dice) + (
            f", standing order for the rent of a garage in {dice.choice(TOWNS)}" * (line % 7 == 4)
        )
        moves = [amount, ""] if kind == "Deposit" else ["", amount]
        rows.append(
            [
                f"{line % 28 + 1:02}.{line // 28 + 6:02}.24",
                kind,
                *moves,
                euros(35) * (line % 11 == 5),
                who,
            ]
        )
    table = Table(
        rows, [1.2, 1.1, 1.5, 1.5, 1, 3.8], look, (2, 3, 4), repeats_header=repeats_header
    )
    return replace(
        Text("Movements on your account", [paragraph(dice, 1), table], footer="Sheet"), **style
    )


def timetable(dice: Random, look: Look) -> Table:
    rows = [["Time", "Monday", "Tuesday", "Wednesday", "Thursday"]]
    rows += [
        [f"{hour}:30", *(dice.choice([*COURSES, "", ""]) for _ in range(4))]
        for hour in range(9, 15)
    ]
    table = Table(rows, [0.7, 1.4, 1.4, 1.4, 1.4], look)
    if look == "grid":
        rows[4][1:] = ["Closed for lunch", "", "", ""]
        rows[1][2], rows[2][2] = "Double lesson", ""
        table.merges = {(4, 1): (4, 4), (1, 2): (2, 2)}
    return table


def newsletter(seed: int, columns: int, look: Look, **style: float) -> Text:
    dice = Random(seed)
    prices = [
        ["Course", "Fee"],
        *([course, euros(dice.randint(20, 200) * 100)] for course in dice.sample(COURSES, 4)),
    ]
    blocks = [
        paragraph(dice, 6),
        Items([f"Enrol for {course}" for course in COURSES[:3]]),
        *sections(dice, 2),
    ]
    blocks += [Table(prices, [3, 2], look, (1,)), *sections(dice, 3, 3)]
    return replace(
        Text("News from the evening school and its many friends", blocks, columns), **style
    )


def programme(seed: int, look: Look, notes: bool = False, **style: float) -> Text:
    dice = Random(seed)
    blocks: list[Block] = [
        paragraph(dice, 2, footnote="Rooms may change at short notice." * notes),
        timetable(dice, look),
    ]
    blocks += [
        Heading("How to enrol"),
        Items(["Choose a course", "Pay at the desk", "Keep your receipt"], True),
    ]
    blocks += [
        paragraph(
            dice,
            3,
            text_box="No classes in August" * notes,
            footnote="Ask for a reduction." * notes,
        )
    ]
    return replace(Text("Autumn programme", blocks, header="Evening school"), **style)


def phrasebook() -> Text:
    rows = [
        ["Language", "Greeting", "Thanks"],
        ["Czech", "Dobrý večer", "Děkuji"],
        ["Greek", "Καλησπέρα", "Ευχαριστώ"],
    ]
    rows += [
        ["Ukrainian", "Добрий вечір", "Дякую"],
        ["Chinese", "晚上好", "谢谢"],
        ["Hebrew", "ערב טוב", "תודה"],
    ]
    blocks: list[Block] = [Paragraph("Þórður býður góða nótt."), Table(rows, [1, 1, 1], "rules")]
    blocks += [Paragraph("مرحبا بكم في مدرسة المساء", True), Paragraph("受付は二階にあります。")]
    return Text("Words for travellers", blocks, size=13)


def lesson(seed: int) -> Deck:
    dice = Random(seed)
    return Deck(
        [
            Slide(
                table=timetable(dice, "grid"),
                notes="Hand out the printed copy.\nThen take questions.",
            ),
            Slide("Who teaches", [f"{course}: {person(dice)}" for course in COURSES[:4]]),
            Slide(
                "Three rules",
                boxes=["Come on time", "Bring your own tools", "Tidy up"],
                grouped=True,
            ),
        ]
    )


def accounts(seed: int, formulas: bool = True) -> Book:
    dice = Random(seed)
    rows: list[list[Value]] = [["Room", "Course", "Starts", "At", "Surplus", "Filled", "Verdict"]]
    for line, course in enumerate(COURSES):
        surplus = dice.randint(-90000, 250000) / 100
        verdict = "keep" if surplus > 0 else "review"
        last = Formula(f'=IF(H{line + 7}>0,"keep","review")', verdict) if formulas else verdict
        when = [date(2024, 9, dice.randint(1, 30)), time(18, 5 * line, 30) if line % 3 else None]
        rows.append([f"00{line}", course, *when, surplus, dice.randint(20, 100) / 100, last])
    formats = {2: "d mmm yyyy", 3: "h:mm:ss AM/PM", 4: '#,##0.00 "€";(#,##0.00 "€")', 5: "0%"}
    constants: list[list[Value]] = [
        ["Größe", "Wert"],
        ["klein", 0.00042],
        ["groß", 1234567890],
        ["<leer> & *", None],
    ]
    return Book(
        [
            Sheet("Été 2024", rows, formats, 5, 3, "Courses & costs"),
            hidden(),
            Sheet("Q&A", constants),
        ]
    )


CLAIM = Form(
    "Claim for travel costs",
    [
        Field("radio", "Group1", "Travelled by", "Bicycle", ("Train", "Car", "Bicycle")),
        Field("text", "Text1", "Distance (km)", "42,5"),
        Field("choice", "Dropdown2", "Office", "Graz", ("Porto", "Graz")),
        Field("text", "Text3", "Purpose", "Visit to Müller & Söhne (audit)"),
        Field("checkbox", "Check Box4", "Receipts attached", "Yes"),
    ],
)

RECIPES = [
    Recipe("a.pdf", by_docx.write, bill(101, "plain", serif=True, size=11)),
    Recipe("b.pdf", by_chromium.untagged, bill(102, "grid", True, padding=1)),
    Recipe("c.pdf", by_reportlab.write, bill(103, "zebra", True, serif=True)),
    Recipe("d.pdf", by_fpdf.write, bill(104, "rules", size=8, padding=5)),
    Recipe("e.pdf", by_fpdf.write, ledger(105, "zebra", 75, size=8)),
    Recipe("f.pdf", by_chromium.tagged, ledger(106, "plain", 70, False)),
    Recipe("g.pdf", by_docx.write, ledger(107, "rules", 50, landscape=True)),
    Recipe("h.pdf", by_reportlab.write, newsletter(108, 3, "rules", serif=True, justified=True)),
    Recipe("i.pdf", by_chromium.untagged, newsletter(109, 2, "zebra", justified=True, size=11)),
    Recipe("j.pdf", by_docx.write, newsletter(110, 3, "grid", landscape=True), tagged=True),
    Recipe("k.pdf", by_groff.write, programme(111, "plain", header="")),
    Recipe("l.pdf", by_reportlab.sideways, programme(112, "grid", landscape=True)),
    Recipe("m.pdf", by_chromium.untagged, phrasebook()),
    Recipe("n.pdf", by_reportlab.form, CLAIM, finish=files.restrict),
    Recipe("o.pdf", by_pptx.write, lesson(113), tagged=True),
    Recipe("p.docx", by_docx.write, programme(114, "grid", True)),
    Recipe(
        "q.odt", by_docx.write, programme(115, "grid", True, footer="Printed on recycled paper")
    ),
    Recipe("r.docx", by_docx.write, ledger(116, "grid", 220), resaved=True),
    Recipe("s.pptx", by_pptx.write, lesson(117), resaved=True),
    Recipe("t.odp", by_pptx.write, lesson(118)),
    Recipe("u.xlsx", by_xlsxwriter.from_1904, accounts(119)),
    Recipe("v.ods", by_openpyxl.write, accounts(120)),
    Recipe("w.xlsx", by_openpyxl.write, accounts(121, formulas=False)),
    Recipe("x.pdf", files.copy, Opaque("bzip2/manual.pdf.gz")),
    Recipe("y.pdf", files.copy, Opaque("zlib1g-dev/crc-doc.1.0.pdf.gz")),
    Recipe("z.pdf", files.copy, Opaque("debian-history/docs/project-history.en.pdf")),
]
