"""The files in a zip archive, unpacked within the limit."""

from __future__ import annotations

import io
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from .cell_grids import Room

WORKBOOK = "xl/workbook.xml"


def unpacked(content: bytes, room: Room) -> dict[str, bytes]:
    """By their names. None is unpacked past the size that it states."""
    files = {}
    with ZipFile(io.BytesIO(content)) as archive:
        room.check_unpacked(sum(entry.file_size for entry in archive.infolist()))
        for entry in archive.infolist():
            if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the other methods unpack with no bound
                raise ValueError("it is packed in another way than deflate")
            if not entry.is_dir() and not entry.filename.startswith("__MACOSX"):
                with archive.open(entry) as stream:
                    files[entry.filename.replace("\\", "/")] = stream.read(entry.file_size + 1)
    return files


def stored(files: dict[str, bytes]) -> io.BytesIO:
    """An archive of just these bytes, for a library that would unpack the original with no limit."""
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    packed.seek(0)
    return packed
