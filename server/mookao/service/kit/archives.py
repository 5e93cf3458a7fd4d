"""Writes zips and wheels. The same files always make the same bytes, so all web processes agree."""

import base64
import csv
import hashlib
import io
import stat
import zipfile
from collections.abc import Iterable
from typing import NamedTuple

from mookao.service.kit.files import Files


class Download(NamedTuple):
    name: str
    content: bytes


def zipped(files: Files) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | (0o755 if name.endswith("/run") else 0o644)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def wheel(name: str, release: str, fields: Iterable[str], files: Files, info: Files) -> Download:
    """`fields` are the lines of METADATA after the name and version, and `info` the files beside it.

    The version ends in a hash of the content, as in `1.2.0+k5f0c1e9`. Given a version that is already
    installed, pip does nothing, so a server that changed within a release would else be ignored.
    """
    about = "".join(f"{field}\n" for field in fields)
    digest = hashlib.sha256((about + _record(files | info)).encode()).hexdigest()
    version = f"{release}+k{digest[:7]}"  # With no letter, pip would read a number, and drop its first zeros.
    stem = f"{name.replace('-', '_')}-{version}"
    info = info | {
        "METADATA": f"Metadata-Version: 2.4\nName: {name}\nVersion: {version}\n{about}".encode(),
        "WHEEL": b"Wheel-Version: 1.0\nGenerator: mookao\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files = files | {f"{stem}.dist-info/{path}": content for path, content in info.items()}
    record = f"{stem}.dist-info/RECORD"
    listed = f"{_record(files)}{record},,\n"
    return Download(f"{stem}-py3-none-any.whl", zipped(files | {record: listed.encode()}))


def _record(files: Files) -> str:
    rows = io.StringIO()
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        csv.writer(rows, lineterminator="\n").writerow((name, f"sha256={digest}", len(content)))
    return rows.getvalue()
