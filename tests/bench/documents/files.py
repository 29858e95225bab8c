"""Files that are copied, turned or locked."""

import gzip
from io import BytesIO
from pathlib import Path

from msoffcrypto.format.ooxml import OOXMLFile
from pypdf import PdfWriter

from model import Opaque


def copy(content: Opaque, path: Path) -> None:
    source = Path("/usr/share/doc", content.source)
    data = source.read_bytes()
    path.write_bytes(gzip.decompress(data) if source.suffix == ".gz" else data)


def turn(path: Path) -> None:
    writer = PdfWriter(clone_from=path)
    for page in writer.pages:
        page.rotate(90)
    writer.write(path)


def lock(path: Path, password: str, algorithm: str = "AES-256") -> None:
    if path.suffix == ".pdf":
        writer = PdfWriter(clone_from=path)
        writer.encrypt(password, "owner", permissions_flag=0, algorithm=algorithm)
        writer.write(path)
    else:
        locked = BytesIO()
        OOXMLFile(BytesIO(path.read_bytes())).encrypt(password, locked)
        path.write_bytes(locked.getvalue())


def restrict(path: Path) -> None:
    lock(path, "", "AES-128")
