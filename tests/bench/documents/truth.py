"""What a reader should find in a document."""

import csv
import subprocess
from datetime import date, time
from pathlib import Path

import office
from model import Book, Deck, Formula, Recipe, Truth, Value


def export_format(recipe: Recipe) -> str | None:
    """What LibreOffice must make of the document for `find`."""
    if isinstance(recipe.content, Book):
        return office.SHEETS
    if recipe.name.endswith(".pdf"):
        return None
    return "pdf" if isinstance(recipe.content, Deck) else office.TEXT


def pdf_text(path: Path) -> str:
    return subprocess.run(["pdftotext", path, "-"], check=True, capture_output=True).stdout.decode()


def stored(value: Value) -> str | float | None:
    if isinstance(value, Formula):
        return value.result
    return value.isoformat() if isinstance(value, date | time) else value


def book_truth(book: Book, stem: Path) -> Truth:
    reference, tables, values = "", [], []
    for sheet in book.sheets:
        if not sheet.hidden:
            text = Path(f"{stem}-{sheet.name}.csv").read_text(encoding="utf-8")
            reference += text
            rows = list(csv.reader(text.splitlines(keepends=True)))[sheet.top :][: len(sheet.rows)]
            tables.append([row[sheet.left :][: len(sheet.rows[0])] for row in rows])
            values.append([[stored(value) for value in row] for row in sheet.rows])
    return {"reference": reference, "tables": tables, "stored": values}


def find(recipe: Recipe, path: Path, exports: Path) -> Truth:
    truth: Truth = {
        "reference": "",
        "tables": [],
        "order": [],
        "fields": [],
        **recipe.content.truth(),
    }
    stem = exports / path.name
    if isinstance(recipe.content, Book):
        truth |= book_truth(recipe.content, stem)
    elif path.suffix != ".pdf" and isinstance(recipe.content, Deck):
        truth["reference"] = pdf_text(Path(f"{stem}.pdf"))
    elif path.suffix != ".pdf":
        truth["reference"] = Path(f"{stem}.txt").read_text(encoding="utf-8-sig")
    if path.suffix == ".pdf":
        truth["reference"] = pdf_text(path)
        # An export has no notes, comments or sheet names of the source's.
        if isinstance(recipe.content, Deck):
            truth["asides"] = []
        if isinstance(recipe.content, Book):
            truth["order"] = []
            del truth["stored"]
    return truth
