"""Load a page from a file, as people save them: HTML, a complete save, MHTML, a feed or data, also gzipped."""

from __future__ import annotations

import gzip
import io
import os
import re
import zlib
from dataclasses import replace
from pathlib import Path

from ..errors import WorkbenchError
from .data_files import is_data_file, readable_data
from .feeds import readable_feed
from .limits import MAX_BYTES, check_size, is_binary
from .mhtml import from_mhtml, is_mhtml
from .origin import with_origin
from .page import Page
from .saved_parts import READ_TYPES, SHOWN_TYPES, files_beside, with_saved_parts

# For a file dialog. What a file is, its content says.
PAGE_SUFFIXES: tuple[str, ...] = (".html", ".htm", ".xhtml", ".mhtml", ".mht", ".xml", ".rss", ".atom")
PAGE_SUFFIXES += (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".json", ".jsonl", ".zip", ".pdf", ".ics")
_HEAD = 4096
_GZIP = b"\x1f\x8b"


def load(path: str | os.PathLike[str]) -> Page:
    """Read a saved page, with its styles and images and with the URL that the file names."""
    page = _load(Path(path), SHOWN_TYPES + READ_TYPES)
    if not is_data_file(page):
        page.parse()  # a page that is nested too deeply is refused now
    return page


def load_bare(path: Path) -> Page:
    """Read a saved page for extraction alone, without the images and fonts beside it."""
    return _load(path, READ_TYPES)


def _load(path: Path, media_types: tuple[str, ...]) -> Page:
    content = read_bytes(path)
    name = os.fsencode(path.name).decode("utf-8", "replace")
    if is_mhtml(content):
        page = from_mhtml(content, name)
    else:
        page = readable_feed(readable_data(Page(content, name=name, original=content), str(path)))
    if is_data_file(page):
        return page
    text = check_html(page, str(path))
    page = with_origin(page, text)
    if not page.resources:
        page = replace(page, resources=files_beside(path, text, media_types))
    return with_saved_parts(page)


def readable(page: Page, name: str) -> Page:
    """Fetched bytes as a page that rules can read, or an error that says what they are instead."""
    page = replace(page, original=page.original or page.content)
    if page.content.startswith(_GZIP):
        page = replace(page, html=_unzipped(page.content, name), content_type=None)
    page = readable_feed(readable_data(page, name))
    if not is_data_file(page):
        check_html(page, name)
    return page


def read_bytes(path: Path) -> bytes:
    """A file's content, unzipped if need be."""
    try:
        check_size(path.stat().st_size, str(path))
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)  # a device or a pipe has no size, and may have no end
    except FileNotFoundError:
        raise WorkbenchError(f"{path} does not exist.") from None
    except OSError as error:
        raise WorkbenchError(f"{path} cannot be read: {error.strerror}.") from None
    check_size(len(content), str(path))
    if content.startswith(_GZIP):
        return _unzipped(content, str(path))
    return content


def _unzipped(content: bytes, name: str) -> bytes:
    try:
        with gzip.open(io.BytesIO(content)) as unzipped:
            content = unzipped.read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise WorkbenchError(f"{name} is a damaged gzip file. Save or copy it again.") from None
    check_size(len(content), name)
    return content


def check_html(page: Page, name: str) -> str:
    """Return the page's text, or say what it is instead of a web page."""
    text = page.text()
    head = text[:_HEAD]
    if not text or text.isspace():
        raise WorkbenchError(f"{name} is empty. Save the page again.")
    if head.startswith("bplist"):
        raise WorkbenchError(f"{name} is a Safari web archive. Save the page in the format Page Source.")
    if is_binary(head):
        raise WorkbenchError(f"{name} is a binary file, not a web page. Save the page as HTML or MHTML.")
    if not re.search(r"<[A-Za-z!]", text):
        raise WorkbenchError(f"{name} holds no HTML, and no rows of cells. Save it as HTML, MHTML or CSV.")
    return text
