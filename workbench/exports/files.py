"""Write a file whole or not at all."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from workbench.files import JOURNALS, replacing
from workbench.runtime.errors import WorkbenchError


def check_target(path: Path) -> None:
    """Say before a long job that its result could not be written."""
    if len(os.fsencode(path.name)) > 255:
        raise WorkbenchError(f"{path} cannot be written: its name is too long.")
    if path.is_dir():
        raise WorkbenchError(f"{path} is a folder. Give the name of a file.")
    if not path.parent.is_dir():
        raise WorkbenchError(f"{path} cannot be written: the folder {path.parent} does not exist.")
    target = real_path(path)
    for ending in ("", *JOURNALS):
        if target.name.endswith(ending) and _is_database(Path(str(target).removesuffix(ending))):
            raise WorkbenchError(f"{path} is a database or its journal, perhaps the store's. Choose another name.")


def _is_database(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as existing:
                return existing.read(15) == b"SQLite format 3"
    return False


def check_not_among(output: Path, inputs: Iterable[Path]) -> None:
    for file in inputs:
        if same_file(output, file):
            raise WorkbenchError(f"{output} would replace the input {file}. Choose another name for the output.")


def same_file(one: Path, other: Path) -> bool:
    """Tell whether two paths lead to one file, or would once it is written. A terminal or a pipe is no file."""
    try:
        return one.samefile(other) and one.is_file()
    except (OSError, ValueError):
        return not os.path.exists(one) and real_path(one) == real_path(other)  # noqa: PTH110


def real_path(path: Path) -> Path:
    """Return the path with no links in it. Unlike `resolve`, this raises no error for a loop of links."""
    return Path(os.path.realpath(path))


def whole_file(path: Path) -> AbstractContextManager[Path]:
    """Give a path to write to. It replaces `path` only if nothing goes wrong."""
    check_target(path)
    return replacing(path)


def write_text(path: Path, text: str) -> None:
    with whole_file(path) as partial:
        partial.write_text(text, encoding="utf-8", newline="")
