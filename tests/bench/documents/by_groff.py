"""Typeset PDFs, with kerning, ligatures and hyphenation."""

import subprocess
from pathlib import Path

from model import Block, Heading, Items, Paragraph, SideBySide, Table, Text


def table_source(table: Table) -> str:
    def letter(row: int, column: int) -> str:
        if not table.span(row, column):
            return "s"
        side = "r" if table.is_right(row, column) else "l"
        wraps = any(len(cells[column]) > 40 for cells in table.rows)
        return side if row else f"{side}bw(2i)" if wraps else f"{side}b"

    layout = [" ".join(letter(r, c) for c in range(len(row))) for r, row in enumerate(table.rows)]
    rows = [
        "\t".join(
            f"T{{\n.nh\n.na\n{t}\nT}}" if len(t) > 40 else t
            for c, t in enumerate(row)
            if table.span(r, c)
        )
        for r, row in enumerate(table.rows)
    ]
    if table.look == "rules":
        rows = ["_", rows[0], "_", *rows[1:], "_"]
    options = "allbox center;" if table.look == "grid" else "center;"
    return "\n".join([".TS", options, "\n".join(layout) + ".", *rows, ".TE"])


def block_source(block: Block) -> str:
    match block:
        case Heading():
            return f".SH\n{block.text}"
        case Paragraph():
            return f".PP\n{block.text}"
        case Items():
            marks = [f"{n}." if block.numbered else r"\(bu" for n in range(1, len(block.items) + 1)]
            return "\n".join(f".IP {mark} 3\n{item}" for mark, item in zip(marks, block.items))
        case SideBySide():
            return "\n".join([".LP\n.nf\n.ta 3i 5i", *map("\t".join, zip(*block.blocks)), ".fi"])
        case Table():
            return table_source(block)


def write(text: Text, path: Path) -> None:
    start = [
        f".nr PS {text.size:.0f}",
        ".TL",
        text.title,
        ".LP",
        *([".2C"] if text.columns > 1 else []),
    ]
    source = "\n".join([*start, *map(block_source, text.blocks), ""]).encode()
    command = ["groff", "-Kutf8", "-t", "-ms", "-Tpdf"]
    path.write_bytes(subprocess.run(command, input=source, check=True, capture_output=True).stdout)
