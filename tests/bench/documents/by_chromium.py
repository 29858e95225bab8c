"""PDFs printed from a web page."""

import os
import subprocess
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from model import Block, Heading, Items, Paragraph, SideBySide, Table, Text

STYLE = """
table { border-collapse: collapse; width: 100%; margin: 1em 0; font-size: inherit }
td, th { text-align: left; vertical-align: top } tr { break-inside: avoid }
.middle td { vertical-align: middle } .right { text-align: right }
.grid td, .grid th { border: 1px solid #444 }
.rules td, .rules th { border-bottom: 1px solid #888 }
.zebra tr:nth-child(even) { background: #eef } .zebra th { background: #235; color: white }
.side { display: flex } .side div { flex: 1 } h2 { font-size: 1.25em; break-after: avoid }
"""


def table_html(table: Table) -> str:
    rows = []
    for r, row in enumerate(table.rows):
        tag, cells = "td" if r else "th", ""
        for c, text in enumerate(row):
            if span := table.span(r, c):
                side = "right" if table.is_right(r, c) else ""
                cells += f'<{tag} class="{side}" rowspan={span[0]} colspan={span[1]}>{escape(text)}</{tag}>'
        rows.append(f"<tr>{cells}</tr>")
    if table.repeats_header:
        depth = (table.span(0, 0) or (1, 1))[0]
        rows = ["<thead>", *rows[:depth], "</thead>", *rows[depth:]]
    widths = "".join(f'<col style="width: {share}%">' for share in table.shares(100))
    return f'<table class="{table.look} {"middle" * table.middle}">{widths}{"".join(rows)}</table>'


def block_html(block: Block) -> str:
    match block:
        case Heading():
            return f"<h2>{escape(block.text)}</h2>"
        case Paragraph():
            return f"<p dir={'rtl' if block.right_to_left else 'ltr'}>{escape(block.text)}</p>"
        case Items():
            tag = "ol" if block.numbered else "ul"
            return f"<{tag}>{''.join(f'<li>{escape(item)}' for item in block.items)}</{tag}>"
        case SideBySide():
            parts = "".join(
                f"<div>{'<br>'.join(map(escape, lines))}</div>" for lines in block.blocks
            )
            return f"<div class=side>{parts}</div>"
        case Table():
            return table_html(block)


def page_html(text: Text) -> str:
    footer = f'@bottom-center {{ content: "{text.footer} " counter(page) }}' if text.footer else ""
    return f"""<!doctype html><meta charset=utf-8><title>{escape(text.title)}</title><style>{STYLE}
@page {{ size: A4 {"landscape" * text.landscape}; margin: 20mm; font-size: 8pt;
  @top-left {{ content: "{text.header}" }} {footer} }}
body {{ font: {text.size}pt {"DejaVu Serif" if text.serif else "Carlito"}; print-color-adjust: exact }}
main {{ {f"columns: {text.columns}; column-gap: 7mm" if text.columns > 1 else ""} }}
p {{ text-align: {"justify" if text.justified else "start"} }} td, th {{ padding: {text.padding}pt 5pt }}
</style><h1>{escape(text.title)}</h1><main>{"".join(map(block_html, text.blocks))}</main>"""


def print_page(text: Text, path: Path, flags: list[str]) -> None:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        page = Path(folder, "page.html")
        page.write_text(page_html(text), encoding="utf-8")
        command = [os.environ.get("REINS_BROWSER_EXECUTABLE", "chromium"), "--headless", *flags]
        command += [
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-gpu",
        ]
        command += ["--no-sandbox"] if os.geteuid() == 0 else []
        command += [
            f"--user-data-dir={folder}/profile",
            "--no-pdf-header-footer",
            f"--print-to-pdf={path}",
        ]
        subprocess.run([*command, page.as_uri()], check=True, capture_output=True, timeout=300)


def tagged(text: Text, path: Path) -> None:
    print_page(text, path, [])


def untagged(text: Text, path: Path) -> None:
    print_page(text, path, ["--disable-pdf-tagging"])
