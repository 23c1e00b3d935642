"""Write a file whole or not at all."""

from __future__ import annotations

import os
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from workbench.files import replacing
from workbench.runtime.errors import WorkbenchError


def check_target(path: Path) -> None:
    """Say before a long job that its result could not be written."""
    if len(os.fsencode(path.name)) > 255:
        raise WorkbenchError(f"{path} cannot be written: its name is too long.")
    if path.is_dir():
        raise WorkbenchError(f"{path} is a folder. Give the name of a file.")
    if not path.parent.is_dir():
        raise WorkbenchError(f"{path} cannot be written: the folder {path.parent} does not exist.")
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as existing:
                if existing.read(15) == b"SQLite format 3":
                    raise WorkbenchError(f"{path} is a database, perhaps the store. Choose another name.")


def whole_file(path: Path) -> AbstractContextManager[Path]:
    """Give a path to write to. It replaces `path` only if nothing goes wrong."""
    check_target(path)
    return replacing(path)


def write_text(path: Path, text: str) -> None:
    with whole_file(path) as partial:
        partial.write_text(text, encoding="utf-8")
