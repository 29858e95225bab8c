"""Workbooks laid out as Excel writes them."""

from datetime import datetime
from io import BytesIO
from pathlib import Path

from PIL import Image
from xlsxwriter import Workbook

from model import Book, Formula


def fill(book: Book, path: Path, date_1904: bool = False) -> Workbook:
    workbook = Workbook(path, {"date_1904": date_1904})
    workbook.set_properties({"created": datetime(2025, 1, 1)})
    bold = workbook.add_format({"bold": True, "bg_color": "#DDE5F0"})
    for sheet in book.sheets:
        made = workbook.add_worksheet(sheet.name)
        last = sheet.left + len(sheet.rows[0]) - 1
        made.set_column(sheet.left, last, 16)
        if sheet.hidden:
            made.hide()
        if sheet.title:
            made.merge_range(sheet.top - 1, sheet.left, sheet.top - 1, last, sheet.title, bold)
        formats = {
            column: workbook.add_format({"num_format": code})
            for column, code in sheet.formats.items()
        }
        for r, row in enumerate(sheet.rows):
            for c, value in enumerate(row):
                place, style = (sheet.top + r, sheet.left + c), formats.get(c) if r else bold
                if isinstance(value, Formula):
                    made.write_formula(*place, value.text, style, value.result)
                else:
                    made.write(*place, value, style)
    return workbook


def write(book: Book, path: Path) -> None:
    fill(book, path).close()


def from_1904(book: Book, path: Path) -> None:
    fill(book, path, date_1904=True).close()


def rich(book: Book, path: Path) -> None:
    """Gives the sheet Sales what an edit could lose."""
    workbook, rows = fill(book, path), book.sheets[0].rows
    sales, end = workbook.get_worksheet_by_name("Sales"), len(rows)
    sales.add_table(
        f"A1:E{end}", {"name": "SalesTable", "columns": [{"header": name} for name in rows[0]]}
    )
    sales.freeze_panes(1, 0)
    red = workbook.add_format({"font_color": "#9C0006"})
    sales.conditional_format(
        f"E2:E{end}", {"type": "cell", "criteria": ">", "value": 200, "format": red}
    )
    sales.data_validation(f"C2:C{end}", {"validate": "integer", "criteria": ">", "value": 0})
    sales.write_comment("B2", "Our best seller")
    chart = workbook.add_chart({"type": "column"})
    chart.add_series({"categories": f"=Sales!$B$2:$B${end}", "values": f"=Sales!$E$2:$E${end}"})
    sales.insert_chart("G2", chart)
    logo = BytesIO()
    Image.new("RGB", (32, 32), "teal").save(logo, "PNG")
    sales.insert_image("G20", "logo.png", {"image_data": logo})
    workbook.define_name("Amounts", f"=Sales!$E$2:$E${end}")
    workbook.close()
