"""Made-up contents, the same for the same seed."""

from datetime import date, time, timedelta
from random import Random
from typing import Any

from model import (
    Block,
    Formula,
    Heading,
    Items,
    Look,
    Paragraph,
    Sheet,
    SideBySide,
    Table,
    Text,
    Value,
)

FIRST = "Amélie Björn Carmen Dmitri Elif François Greta Hugo Inês Jürgen Kofi Léa Mateo Noor Oskar Zoë".split()
LAST = "Müller Okafor Lindqvist García Whitfield Dubois Tanaka Rossi Novak Søndergaard Haddad Griffiths".split()
TOWNS = "Leeds Zürich Málaga Utrecht Malmö Porto Graz Nantes Sheffield Turin Aarhus Köln".split()
VERBS = "verified described questioned financed inspected reflected simplified measured defended".split()
THINGS = (
    "the first official traffic figures;a difficult flood barrier;the fifth floor of the office;"
    "an efficient filter for waffle irons;the harbour's winter timetable;several well-known footpaths;"
    "the naïve plan for a café;a survey of wild flowers;the staff's final draft;two affiliated workshops"
).split(";")
TAILS = (
    "although the council had asked for more time;before the river rose again;"
    "while prices stayed flat;with help from local volunteers;because nobody else would;"
    "after a long and rather noisy meeting;without changing the original budget"
).split(";")
GOODS = (
    "Oak shelf;Brass hinge;Desk lamp;Printer paper;Safety gloves;Copper pipe;Wall paint;Floor tiles;"
    "Network cable;Office chair;Water filter;Café table;Door handle;Label printer;Steel bracket;Site survey"
).split(";")
DETAIL = (
    "delivered to the second floor and fitted on site, with all fixings and a warranty of {} months"
)
PAYEES = (
    "Corner Bakery;City Transit;Northern Power;Green Grocer;Book Barn;Water Board;Fuel Stop".split(
        ";"
    )
)
SCRIPTS = {
    "french": "Où est passé l’été ? Le cœur de la forêt reçoit déjà Noël.",
    "polish": "Zażółć gęślą jaźń, a potem wróć do Łodzi.",
    "greek": "Η βιβλιοθήκη ανοίγει κάθε πρωί στις εννέα.",
    "russian": "Съешь ещё этих мягких французских булок, да выпей чаю.",
    "chinese": "图书馆每天上午九点开门，周末休息。",
    "japanese": "東京の会議は来週の月曜日に始まります。",
    "korean": "도서관은 매일 아침 아홉 시에 문을 엽니다.",
    "hebrew": "הספרייה נפתחת בכל בוקר בשעה תשע",
    "arabic": "تفتح المكتبة كل صباح في الساعة التاسعة",
}


def person(dice: Random) -> str:
    return f"{dice.choice(FIRST)} {dice.choice(LAST)}"


def paragraph(dice: Random, sentences: int = 3, **more: Any) -> Paragraph:
    text = " ".join(
        f"{person(dice)} of {dice.choice(TOWNS)} {dice.choice(VERBS)} {dice.choice(THINGS)} "
        f"{dice.choice(TAILS)}, as noted in file {dice.randint(1000, 9999)}."
        for _ in range(sentences)
    )
    return Paragraph(text, **more)


def sections(dice: Random, count: int, first: int = 1) -> list[Block]:
    blocks: list[Block] = []
    for number in range(first, first + count):
        blocks.append(Heading(f"{number} Findings from {dice.choice(TOWNS)}"))
        blocks += [paragraph(dice, dice.randint(2, 4)) for _ in range(3)]
    return blocks


def tasks(dice: Random, numbered: bool = False) -> Items:
    return Items(
        [f"Order the {good.lower()} for {person(dice)}" for good in dice.sample(GOODS, 4)], numbered
    )


def scripts(*names: str) -> list[Block]:
    return [Paragraph(SCRIPTS[name], right_to_left=name in ("hebrew", "arabic")) for name in names]


def address(dice: Random, label: str) -> list[str]:
    street = f"{dice.randint(2, 180)} {dice.choice(LAST)} Road"
    return [label, person(dice), street, f"{dice.randint(10000, 99999)} {dice.choice(TOWNS)}"]


def money(amount: float) -> str:
    return f"{amount:,.2f}"


def invoice(
    seed: int, look: Look, lines: int = 7, codes: bool = True, spans: bool = True, **style: Any
) -> Text:
    dice = Random(seed)
    rows, total = [["Code", "Description", "Qty", "Unit price", "Discount", "Amount"]], 0.0
    for line, good in enumerate(dice.sample(GOODS, lines)):
        count, price = dice.randint(1, 24), dice.randint(150, 48000) / 100
        discount = 10 if line % 4 == 2 else 0
        amount = round(count * price * (1 - discount / 100), 2)
        total += amount
        what = f"{good}, {DETAIL.format(dice.randint(6, 36))}" if line % 3 == 1 else good
        code = f"{dice.choice('ABKT')}{dice.randint(100, 999)}"
        rows.append(
            [
                code,
                what,
                str(count),
                money(price),
                f"{discount}%" if discount else "",
                money(amount),
            ]
        )
    widths = [1, 4.2, 0.8, 1.5, 1.4, 1.6]
    if not codes:
        rows, widths = [row[1:] for row in rows], widths[1:]
    last = len(widths) - 1
    table = Table(rows, widths, look, tuple(range(last - 3, last + 1)))
    for label, amount in ("Subtotal", total), ("VAT 20%", total * 0.2), ("Total", total * 1.2):
        row = [""] * last + [money(amount)]
        row[0 if spans else last - 1] = label
        if spans:
            table.merges[len(rows), 0] = len(rows), last - 1
        rows.append(row)
    blocks: list[Block] = [
        SideBySide([address(dice, "From"), address(dice, "Bill to")]),
        Paragraph(f"Issued on {dice.randint(1, 28)} March 2025"),
        table,
        Paragraph("Please pay within thirty days, quoting the invoice number."),
    ]
    return Text(f"Invoice INV-{dice.randint(1000, 9999)}", blocks, **style)


def statement(seed: int, look: Look, lines: int, repeats_header: bool = True, **style: Any) -> Text:
    dice = Random(seed)
    rows, balance = [["Date", "Details", "Debit", "Credit", "Balance"]], 4200.0
    for line in range(lines):
        is_credit, amount = dice.random() < 0.15, dice.randint(200, 9000) / 100
        amount *= 7 if is_credit else 1
        balance += amount if is_credit else -amount
        what = (
            f"Transfer from {person(dice)}"
            if is_credit
            else f"{dice.choice(PAYEES)} {dice.randint(100, 999)}"
        )
        moves = ["", money(amount)] if is_credit else [money(amount), ""]
        rows.append(
            [f"{date(2025, 1, 2) + timedelta(line):%d %b %Y}", what, *moves, money(balance)]
        )
    blocks: list[Block] = [
        SideBySide([address(dice, "Account holder"), address(dice, "Your branch")]),
        Table(rows, [1.7, 4.4, 1.3, 1.3, 1.5], look, (2, 3, 4), repeats_header=repeats_header),
        Paragraph("Tell us at once if anything here looks wrong."),
    ]
    return Text("Statement of account", blocks, **style)


def figures(dice: Random, look: Look, lines: int = 5, years: int = 2) -> Table:
    rows = [["Town", *(str(2024 - year) for year in range(years))]]
    rows += [
        [town, *(str(dice.randint(5, 2000)) for _ in range(years))]
        for town in dice.sample(TOWNS, lines)
    ]
    return Table(rows, [1.7] + [1] * years, look, tuple(range(1, years + 1)))


def merged(dice: Random) -> Table:
    rows = [
        ["Region", "Town", "First half", "", "Second half", ""],
        ["", "", "Plan", "Actual", "Plan", "Actual"],
    ]
    for region, town in zip(["North", "", "South", ""], dice.sample(TOWNS, 4)):
        rows.append([region, town, *(str(dice.randint(10, 900)) for _ in range(4))])
    merges = {
        (0, 0): (1, 0),
        (0, 1): (1, 1),
        (0, 2): (0, 3),
        (0, 4): (0, 5),
        (2, 0): (3, 0),
        (4, 0): (5, 0),
    }
    return Table(rows, [1.4, 1.6, 1, 1, 1, 1], "grid", (2, 3, 4, 5), merges)


def article(seed: int, columns: int, count: int, table: Look | None = None, **style: Any) -> Text:
    dice = Random(seed)
    blocks = (
        sections(dice, 1) + ([figures(dice, table)] if table else []) + sections(dice, count - 1, 2)
    )
    return Text("A field guide to the official figures of twelve towns", blocks, columns, **style)


def letter(seed: int, text_box: str = "", comment: str = "") -> Text:
    dice = Random(seed)
    blocks: list[Block] = [
        Paragraph(f"Dear {person(dice)},"),
        paragraph(dice, 2, footnote="Figures are rounded to whole units."),
        Heading("What we counted"),
        figures(dice, "grid", 3),
        paragraph(dice, 2, text_box=text_box, comment=comment),
        tasks(dice),
        Paragraph("Yours sincerely,"),
    ]
    return Text(
        "Your yearly review", blocks, header="Harbour Trust", footer="Registered charity 204817"
    )


def orders(seed: int, lines: int, formulas: bool = True, name: str = "Orders") -> Sheet:
    dice = Random(seed)
    rows: list[list[Value]] = [["Code", "Item", "Date", "Time", "Qty", "Price", "Share", "Total"]]
    for line in range(lines):
        count, price = dice.randint(1, 40), dice.randint(100, 90000) / 100
        total = round(count * price, 2)
        when = [
            date(2025, 1, 6) + timedelta(line % 700),
            time(dice.randint(7, 18), dice.choice([0, 15, 45])),
        ]
        share = None if line % 5 == 3 else dice.randint(1, 999) / 1000
        last = Formula(f"=E{line + 2}*F{line + 2}", total) if formulas else total
        rows.append([f"{line + 7:03}", dice.choice(GOODS), *when, count, price, share, last])
    return Sheet(
        name, rows, {2: "dd/mm/yyyy", 3: "hh:mm", 5: '"$"#,##0.00', 6: "0.0%", 7: "#,##0.00"}
    )


def staff(seed: int, **place: Any) -> Sheet:
    dice = Random(seed)
    rows: list[list[Value]] = [["Name", "Town", "Joined", "Note"]]
    for note in "Part time", None, "Keys | badge", "Two lines\nof text", "Ελένη и Иван":
        rows.append(
            [
                person(dice),
                dice.choice(TOWNS),
                date(2015, 3, 1) + timedelta(dice.randint(0, 3000)),
                note,
            ]
        )
    return Sheet("Staff list", rows, {2: "yyyy-mm-dd"}, **place)


def hidden() -> Sheet:
    return Sheet("Workings", [["Setting", "Value"], ["Concealed margin", 0.35]], hidden=True)
