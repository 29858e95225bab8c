"""Makes a set of documents, each with a .json of what it holds: make.py tuning|held-out|fixtures OUT"""

import json
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import files
import office
import truth
from model import Recipe

SETS = ("tuning", "held-out", "fixtures")
# For each module that writes files, its program and format.
WRITERS = {
    "by_chromium": ("Chromium", ".pdf"),
    "by_docx": ("python-docx", ".docx"),
    "by_fpdf": ("fpdf2", ".pdf"),
    "by_groff": ("groff", ".pdf"),
    "by_openpyxl": ("openpyxl", ".xlsx"),
    "by_pptx": ("python-pptx", ".pptx"),
    "by_reportlab": ("reportlab", ".pdf"),
    "by_xlsxwriter": ("XlsxWriter", ".xlsx"),
    "files": ("Debian's documentation", ".pdf"),
}


def make(recipes: list[Recipe], out: Path, work: Path) -> None:
    copies, profile = work / "copies", work / "profile"
    copies.mkdir()
    makers, conversions, exports = {}, [], []
    for recipe in recipes:
        path = out / recipe.name
        maker, suffix = WRITERS[recipe.write.__module__]
        # Converted files are named by their stem, which two documents may share.
        source = work / f"{path.name}{suffix}" if recipe.resaved or suffix != path.suffix else path
        recipe.write(recipe.content, source)
        if source != path:
            maker = "LibreOffice"
            target = office.pdf(source, recipe.tagged) if path.suffix == ".pdf" else path.suffix[1:]
            conversions.append((source, target))
        is_tagged = recipe.tagged or recipe.write.__name__ == "tagged"
        makers[recipe.name] = f"{maker}, tagged" if is_tagged else maker
        if target := truth.export_format(recipe):
            copy = copies / f"{path.name}{path.suffix}"
            exports.append((source if path.suffix == ".pdf" else copy, target))

    office.convert(conversions, copies, profile)
    for recipe in recipes:
        path = out / recipe.name
        copy = copies / f"{path.name}{path.suffix}"
        if makers[recipe.name].startswith("LibreOffice"):
            path.write_bytes(copy.read_bytes())
        else:
            copy.write_bytes(path.read_bytes())
    office.convert(exports, work / "exports", profile)

    for recipe in recipes:
        path = out / recipe.name
        if recipe.finish:
            recipe.finish(path)
        found = {"maker": makers[recipe.name], **truth.find(recipe, path, work / "exports")}
        if recipe.password:
            files.lock(path, recipe.password)
            found["password"] = recipe.password
        Path(f"{path}.json").write_text(
            json.dumps(found, ensure_ascii=False) + "\n", encoding="utf-8"
        )


def main() -> None:
    if len(sys.argv) != 3 or sys.argv[1] not in SETS:
        sys.exit(__doc__)
    chosen, out = import_module(sys.argv[1].replace("-", "_")), Path(sys.argv[2]).resolve()
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as work:
        make(chosen.RECIPES, out, Path(work))
    if sys.argv[1] == "tuning":
        chosen.make_sizes(out / "sizes")


if __name__ == "__main__":
    main()
