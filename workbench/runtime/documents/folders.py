"""The pages in a folder. They are known by their content, since a saved page's name may end in anything."""

from __future__ import annotations

import gzip
import json
import re
import zlib
from collections.abc import Callable, Iterator
from html import unescape
from pathlib import Path
from urllib.parse import unquote

from ..errors import WorkbenchError
from .delimited import separator_of
from .json_sheets import is_json
from .loading import read_bytes
from .media_types import media_type_of
from .mhtml import is_mhtml
from .page import Page

_WEB_SUFFIXES = (".html", ".htm", ".xhtml", ".mhtml", ".mht", ".xml", ".rss", ".atom")
_DATA_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
_ATTACHED_SUFFIXES = (".pdf", ".ics")  # beside pages, these are their agendas or their "add to calendar"
_DATABASE_ENDINGS = (".db", "-wal", "-shm", "-journal")  # a process that opens and closes one loses its locks on it
_OTHER_SUFFIXES: tuple[str, ...] = (".css", ".js", ".mjs", ".map", ".md", ".py", ".sh", ".log", *_ATTACHED_SUFFIXES)
_OTHER_SUFFIXES += (".part", ".crdownload", ".bak", ".parquet")
_OTHER_SUFFIXES += (".doc", ".dot", ".docx", ".dotx", ".pptx", ".ppsx", ".potx", ".xltx")
_OTHER_TYPES = ("image/", "font/", "audio/", "video/")
_HEAD = 8192
_MARKUP = re.compile(r"\A\s*<(?!svg|\?xml[^>]*>\s*<svg)[A-Za-z!?]|<(?:!doctype html|html|body)\b", re.IGNORECASE)
_WORKBOOK = re.compile(rb"PK\x03\x04.*(?:xl/|\[Content_Types\])|\xd0\xcf\x11\xe0", re.DOTALL)
_OWN_RECORDS = re.compile(r"""(?:\A|[,;"])_(?:page|run_at)["\r\n,;]""")
_OWN_KEYS = {"fields", "layout", "min_rows", "feed", "whole", "positions"}  # of a schema
_COMPANION = re.compile(r"(?P<stem>.+)[-_. ][^\W\d_]+")  # _files, -Dateien, _fichiers, .files


def page_files(path: Path) -> Iterator[Path]:
    """Yield the path itself, or the saved pages in a folder. PDF files and calendars count if it has no others."""
    if not path.is_dir():
        yield path
        return
    is_empty = True
    for file in _files(path, _is_page):
        is_empty = False
        yield file
    if is_empty:
        yield from _files(path, lambda file: file.name.lower().removesuffix(".gz").endswith(_ATTACHED_SUFFIXES))


def _files(path: Path, is_wanted: Callable[[Path], bool]) -> Iterator[Path]:
    """A complete save's own folder holds frames, not pages."""
    entries = [entry for entry in sorted(path.iterdir()) if not entry.name.startswith((".", "~$"))]
    by_stem: dict[str, list[Path]] = {}
    for entry in entries:
        by_stem.setdefault(entry.stem, []).append(entry)
    for entry in entries:
        if not entry.is_dir():
            if is_wanted(entry):
                yield entry
        elif not entry.is_symlink() and not _is_companion(entry, by_stem):
            yield from _files(entry, is_wanted)


def _is_companion(folder: Path, by_stem: dict[str, list[Path]]) -> bool:
    """A browser names it after the page, and a word in any language. The page draws on it, with no link to it."""
    named = _COMPANION.fullmatch(folder.name)
    pages = [page for page in by_stem.get(named["stem"], []) if page.is_file()] if named else []
    if pages and folder.name.endswith("_files"):
        return True
    into = rf"""\s*=\s*["']?(?:\./)?{re.escape(folder.name)}/"""
    for page in pages:
        try:
            html = unquote(unescape(Page(read_bytes(page)).text()))
        except WorkbenchError:  # it is told when the page is read
            continue
        if re.search(f"(?:src|href){into}", html) and not re.search(rf"<a\s[^<>]*?href{into}", html):
            return True
    return False


def _is_page(path: Path) -> bool:
    """One that cannot be opened counts, so that it is told and not skipped."""
    name = path.name.lower().removesuffix(".gz")
    if name.endswith(_WEB_SUFFIXES):
        return True
    if name.endswith(_DATABASE_ENDINGS):
        return False
    is_other = name.endswith(_OTHER_SUFFIXES) or media_type_of(name).startswith(_OTHER_TYPES)
    if (is_other and not name.endswith(_DATA_SUFFIXES)) or not path.is_file():
        return False
    try:
        head = _head(path)
    except (OSError, EOFError, zlib.error):
        return True
    if _WORKBOOK.match(head):
        return not name.endswith((".msi", ".msg"))
    text = Page(head).text()
    if is_json(text):
        return not _is_own_json(text)
    if name.endswith(_DATA_SUFFIXES):
        return not _OWN_RECORDS.search(text.partition("\n")[0] + "\n")
    return is_mhtml(head) or bool(_MARKUP.search(text)) or _is_table(text)


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        head = file.read(_HEAD)
    if not head.startswith(b"\x1f\x8b"):
        return head
    with gzip.open(path) as unzipped:
        return unzipped.read(_HEAD)


def _is_table(text: str) -> bool:
    """Most lines have several cells, which those of a note do not."""
    lines = text.split("\n")
    separator = None if "\0" in text else separator_of(text)
    return separator is not None and 2 * sum(line.count(separator) > 1 for line in lines) > len(lines)


def _is_own_json(text: str) -> bool:
    """A schema, a rules file, answers, or records that a run wrote."""
    if _OWN_RECORDS.search(text) or re.match(r'\s*\{\s*"format":\s*\d+,\s*"(?:name|schema)"', text):
        return True
    try:
        first = json.JSONDecoder().raw_decode(text.lstrip())[0]
    except (ValueError, RecursionError):  # it goes on past what was read
        return bool(re.match(r'\s*\{\s*"page":\s*"[^"]*",\s*"values"', text))
    if not isinstance(first, dict):
        return False
    return {"page", "values"} <= first.keys() or ("fields" in first and first.keys() <= _OWN_KEYS)
