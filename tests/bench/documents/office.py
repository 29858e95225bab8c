"""Conversions by LibreOffice, which is slow to start and so gets many files at once."""

import json
import subprocess
from collections import defaultdict
from pathlib import Path

TEXT = "txt:Text (encoded):UTF8"
# Commas, quotes, UTF-8, cells as shown, and a file for every sheet.
SHEETS = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true,false,false,-1"
PDF_FILTERS = {
    ".docx": "writer_pdf_Export",
    ".xlsx": "calc_pdf_Export",
    ".pptx": "impress_pdf_Export",
}


def pdf(source: Path, tagged: bool) -> str:
    options = {"UseTaggedPDF": {"type": "boolean", "value": str(tagged).lower()}}
    return f"pdf:{PDF_FILTERS[source.suffix]}:{json.dumps(options)}"


def convert(jobs: list[tuple[Path, str]], out: Path, profile: Path) -> None:
    by_format = defaultdict(list)
    for source, target in jobs:
        by_format[target].append(source)
    for target, sources in by_format.items():
        command = [
            "soffice",
            f"-env:UserInstallation={profile.as_uri()}",
            "--headless",
            "--convert-to",
            target,
        ]
        subprocess.run(
            [*command, "--outdir", out, *sources], check=True, capture_output=True, timeout=600
        )
