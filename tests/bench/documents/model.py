"""What a document says, apart from the program that makes it."""

from dataclasses import dataclass, field
from datetime import date, time
from pathlib import Path
from typing import Any, Callable, Literal

Look = Literal["grid", "rules", "zebra", "plain"]
Truth = dict[str, Any]


@dataclass
class Heading:
    text: str


@dataclass
class Paragraph:
    text: str
    right_to_left: bool = False
    footnote: str = ""
    comment: str = ""
    text_box: str = ""


@dataclass
class Items:
    items: list[str]
    numbered: bool = False


@dataclass
class SideBySide:
    blocks: list[list[str]]


@dataclass
class Table:
    rows: list[list[str]]
    widths: list[float]
    look: Look = "grid"
    right: tuple[int, ...] = ()
    # From a first row and column to a last row and column.
    merges: dict[tuple[int, int], tuple[int, int]] = field(default_factory=dict)
    middle: bool = False
    repeats_header: bool = True

    def shares(self, whole: float) -> list[float]:
        return [whole * width / sum(self.widths) for width in self.widths]

    def span(self, row: int, column: int) -> tuple[int, int] | None:
        """The rows and columns that a cell takes, or None if another covers it."""
        for (top, left), (bottom, right) in self.merges.items():
            if (row, column) == (top, left):
                return bottom - top + 1, right - left + 1
            if top <= row <= bottom and left <= column <= right:
                return None
        return 1, 1

    def is_right(self, row: int, column: int) -> bool:
        # Without rules, nothing would show where a right-aligned spanning cell begins.
        if row > 0 and (self.span(row, column) or (1, 1))[1] > 1:
            return self.look == "grid"
        return column in self.right


Block = Heading | Paragraph | Items | SideBySide | Table


@dataclass
class Text:
    title: str
    blocks: list[Block]
    columns: int = 1
    landscape: bool = False
    serif: bool = False
    justified: bool = False
    size: float = 10
    padding: float = 3
    header: str = ""
    footer: str = ""

    def truth(self) -> Truth:
        order, tables, asides = [self.title], [], [self.header, self.footer]
        for block in self.blocks:
            match block:
                case Heading():
                    order.append(block.text)
                case Paragraph():
                    words = block.text.split()
                    ends = [" ".join(words[:5]), " ".join(words[-4:])]
                    order += ends if len(words) > 12 else [block.text]
                    asides += [block.footnote, block.comment, block.text_box]
                case Items():
                    order += block.items
                case SideBySide():
                    asides += [line for lines in block.blocks for line in lines]
                case Table():
                    tables.append(block.rows)
        return {"tables": tables, "order": order, "asides": [text for text in asides if text]}


@dataclass
class Slide:
    title: str = ""
    points: list[str] = field(default_factory=list)
    table: Table | None = None
    boxes: list[str] = field(default_factory=list)
    grouped: bool = False
    notes: str = ""


@dataclass
class Deck:
    slides: list[Slide]

    def truth(self) -> Truth:
        order = [text for s in self.slides for text in (s.title, *s.points, *s.boxes) if text]
        return {
            "tables": [slide.table.rows for slide in self.slides if slide.table],
            "order": order,
            "asides": [slide.notes for slide in self.slides if slide.notes],
        }


@dataclass
class Formula:
    text: str
    result: float | str


Value = str | float | date | time | Formula | None


@dataclass
class Sheet:
    name: str
    rows: list[list[Value]]
    formats: dict[int, str] = field(default_factory=dict)
    top: int = 0
    left: int = 0
    # Merged over the table's width, in the row above it.
    title: str = ""
    hidden: bool = False


@dataclass
class Book:
    sheets: list[Sheet]

    def truth(self) -> Truth:
        return {"order": [sheet.name for sheet in self.sheets if not sheet.hidden]}


@dataclass
class Field:
    kind: Literal["text", "checkbox", "choice", "radio"]
    name: str
    label: str
    value: str
    options: tuple[str, ...] = ()


@dataclass
class Form:
    title: str
    fields: list[Field]

    def truth(self) -> Truth:
        return {"order": [self.title], "fields": [[f.name, f.value, f.label] for f in self.fields]}


@dataclass
class Opaque:
    """A file of which nothing is known beforehand."""

    source: str = ""

    def truth(self) -> Truth:
        return {}


@dataclass
class Recipe:
    """If `write` makes another format than the name's, or `resaved` is set, LibreOffice converts it."""

    name: str
    write: Callable[[Any, Path], None]
    content: Text | Deck | Book | Form | Opaque
    resaved: bool = False
    tagged: bool = False
    finish: Callable[[Path], None] | None = None
    password: str = ""
