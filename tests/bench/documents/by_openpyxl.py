"""Workbooks whose formulas have no stored results."""

from pathlib import Path

from openpyxl import Workbook
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from model import Book, Formula


def write(book: Book, path: Path) -> None:
    workbook = Workbook()
    workbook.remove(workbook.active)
    for sheet in book.sheets:
        made = workbook.create_sheet(sheet.name)
        made.sheet_state = "hidden" if sheet.hidden else "visible"
        made.page_setup.orientation, made.print_options.gridLines = "landscape", True
        first, last = sheet.left + 1, sheet.left + len(sheet.rows[0])
        for column in range(first, last + 1):
            made.column_dimensions[get_column_letter(column)].width = 14
        if sheet.title:
            made.cell(sheet.top, first, sheet.title)
            made.merge_cells(None, sheet.top, first, sheet.top, last)
        for r, row in enumerate(sheet.rows):
            for c, value in enumerate(row):
                cell = made.cell(
                    sheet.top + r + 1,
                    first + c,
                    value.text if isinstance(value, Formula) else value,
                )
                if r == 0:
                    cell.font = Font(name="Calibri", size=11, bold=True)
                elif c in sheet.formats:
                    cell.number_format = sheet.formats[c]
    workbook.save(path)
