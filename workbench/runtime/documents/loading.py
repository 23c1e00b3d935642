"""Load a page from a file, as people save them: HTML, a complete save, MHTML or SingleFile, also gzipped."""

from __future__ import annotations

import gzip
import os
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..errors import WorkbenchError
from .feeds import readable_feed
from .limits import MAX_BYTES, check_size
from .mhtml import from_mhtml, is_mhtml
from .origin import with_origin
from .page import Page
from .saved_parts import READ_TYPES, SHOWN_TYPES, files_beside, with_saved_parts

PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".mhtml", ".mht", ".xml", ".rss", ".atom")
_HEAD = 4096


def load(path: str | os.PathLike[str]) -> Page:
    """Read a saved page, with its styles and images and with the URL that the file names."""
    page = _load(Path(path), SHOWN_TYPES + READ_TYPES)
    page.parse()  # a page that is nested too deeply is refused now
    return page


def load_bare(path: Path) -> Page:
    """Read a saved page for extraction alone, without the images and fonts beside it."""
    return _load(path, READ_TYPES)


def _load(path: Path, media_types: tuple[str, ...]) -> Page:
    content = read_bytes(path)
    name = os.fsencode(path.name).decode("utf-8", "replace")
    page = from_mhtml(content, name) if is_mhtml(content) else readable_feed(Page(content, name=name))
    text = check_html(page, str(path))
    page = with_origin(page, text)
    if not page.resources:
        page = replace(page, resources=files_beside(path, text, media_types))
    return with_saved_parts(page)


def readable(page: Page, name: str) -> Page:
    """Fetched bytes as a page that rules can read, or an error that says what they are instead."""
    page = readable_feed(page)
    check_html(page, name)
    return page


def read_bytes(path: Path) -> bytes:
    """A file's content, unzipped if need be."""
    try:
        check_size(path.stat().st_size, str(path))
        content = path.read_bytes()
        if content.startswith(b"\x1f\x8b"):
            with gzip.open(path) as unzipped:
                content = unzipped.read(MAX_BYTES + 1)
            check_size(len(content), str(path))
    except FileNotFoundError:
        raise WorkbenchError(f"{path} does not exist.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise WorkbenchError(f"{path} is a damaged gzip file. Save or copy it again.") from None
    except OSError as error:
        raise WorkbenchError(f"{path} cannot be read: {error.strerror}.") from None
    return content


def check_html(page: Page, name: str) -> str:
    """Return the page's text, or say what it is instead of a web page."""
    text = page.text()
    head = text[:_HEAD]
    if not text or text.isspace():
        raise WorkbenchError(f"{name} is empty. Save the page again.")
    if head.lstrip().startswith("%PDF-"):
        raise WorkbenchError(f"{name} is a PDF, not a web page. Save the page as HTML or MHTML.")
    if head.startswith("bplist"):
        raise WorkbenchError(f"{name} is a Safari web archive. Save the page in the format Page Source.")
    if len(re.findall(r"[\x00-\x08\x0e-\x1a]", head)) * 50 > len(head):
        raise WorkbenchError(f"{name} is a binary file, not a web page. Save the page as HTML or MHTML.")
    if not re.search(r"<[A-Za-z!]", text):
        raise WorkbenchError(f"{name} holds no HTML. Save the page as HTML or MHTML.")
    return text


def page_files(path: Path) -> Iterator[Path]:
    """The path itself, or the saved pages in a folder. A complete save's own folder holds frames, not pages."""
    if not path.is_dir():
        yield path
        return
    entries = sorted(path.iterdir())
    companions = {f"{entry.stem}_files" for entry in entries}
    for entry in entries:
        if entry.name.startswith("."):
            continue
        if not entry.is_dir():
            if entry.name.lower().removesuffix(".gz").endswith(PAGE_SUFFIXES):
                yield entry
        elif entry.name not in companions and not entry.is_symlink():
            yield from page_files(entry)
