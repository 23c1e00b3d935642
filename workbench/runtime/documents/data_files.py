"""A data file or a PDF as a page with tables, so that it is shown, read, checked and healed like any other.

A file is known by its content. Servers and issuers give the same bytes all sorts of names and types.
"""

from __future__ import annotations

import re
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from urllib.parse import urlsplit

from ..collector import collector_paused
from ..errors import WorkbenchError
from .cell_grids import Room
from .document import Document
from .encodings import decoded
from .limits import MAX_BYTES, check_size, is_binary
from .page import Page
from .readers import CALENDARS, PDF_FILES, with_reader_noted
from .sheet_markup import CALENDAR, HORIZON, START, markup_of
from .sheets import Sheet

_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_HEAD = 4096
_WEB_PAGE = re.compile(
    rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)*(?:\s|<!--.*?-->)*+<(?:!doctype\s+)?html\b", re.IGNORECASE | re.DOTALL
)
_PAGE_TAG = re.compile(r"<(?:!doctype|html|head|body|table|div|script|h1)\b", re.IGNORECASE)
_ANY_TAG = re.compile(r"<[A-Za-z!]")
_FOLD = re.compile(rb"\r?\n[ \t](?=[\x80-\xbf])")
_CALENDAR_ZONE = re.compile(rf'<meta {CALENDAR}="([^"]*)">'.encode())
_KEPT_PDF = b"<!--pdf "
_JSON_LINE = re.compile(r'\A(?:[`/#][^<\n]*\n\s*)+\[?\s*\{\s*"')
_DELIMITED = re.compile(r"\.[ct]sv(?:\.gz)?$|/csv\b|-separated-values", re.IGNORECASE)
_LONE_POUND = re.compile(rb"(?<![A-Za-z\x80-\xff])\xa3(?![A-Za-z\x80-\xff])")
_OTHER_WORKBOOKS = {"xl/workbook.bin": "an xlsb workbook", "content.xml": "an OpenDocument file"}
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def readable_data(page: Page, name: str, is_unzipped: bool = False) -> Page:
    """The page itself, unless it is a data file."""
    content = page.content
    if _WEB_PAGE.match(content[:_HEAD].replace(b"\0", b"")):
        return page
    with collector_paused():
        if content.startswith(_ZIP):
            return _from_archive(page, name, is_unzipped)
        if re.match(PDF_FILES.start, content):
            return _from_pdf(page, name)
        sheets = _sheets(page, Room(name))
        return page if sheets is None else _as_page(page, sheets, name)


def is_data_file(page: Page) -> bool:
    """Whether readable_data made this page."""
    return isinstance(page.html, bytes) and page.html.startswith(START.encode())


def is_from_data_file(document: Document) -> bool:
    """Return whether this is the tree of such a page."""
    return "data-file" in document.attributes(document.root)


def pdf_of(page: Page) -> bytes | None:
    """Return the PDF file that the page was made from, if it was, and if there was room to keep it."""
    if not is_data_file(page) or not page.content.endswith(b"-->"):
        return None
    return b64decode(page.content.rpartition(_KEPT_PDF)[2][:-3])


def calendar_zone(page: Page) -> str | None:
    """Return the zone of a calendar, which is empty if it names none, or None if the page is no calendar."""
    found = _CALENDAR_ZONE.search(page.content[:_HEAD]) if is_data_file(page) else None
    return found[1].decode() if found else None


def has_horizon(page: Page) -> bool:
    """Return whether the same file would give more rows on a later day."""
    return calendar_zone(page) is not None and f"<section {HORIZON}=".encode() in page.content


def json_facts(page: Page) -> dict[str, str]:
    """A data file's values outside its tables, by their labels. In JSON a label is the keys, joined by dots."""
    if not is_data_file(page):
        return {}
    document = Page(page.content.partition(b"<table")[0]).parse()
    pairs = zip(document.select("dt"), document.select("dd"), strict=True)
    return {document.text(label): document.text(value) for label, value in pairs}


def _as_page(page: Page, sheets: list[Sheet], name: str) -> Page:
    """One text may fill many cells, so their sum is taken before they are put together."""
    if sum(sheet.length for sheet in sheets) <= MAX_BYTES:
        html = with_reader_noted(markup_of(sheets), page.content).encode("utf-8", "replace")
        if len(html) <= MAX_BYTES:
            return replace(page, html=html, content_type=None)
    raise WorkbenchError(f"{name} is over {MAX_BYTES >> 20} MB as a table, the limit. Save the part that you need.")


@contextmanager
def _damage_named(name: str, kind: str) -> Iterator[None]:
    """The libraries raise whatever a damaged file leads them to. A panic in calamine is not even an Exception."""
    try:
        yield
    except WorkbenchError:
        raise
    except BaseException as error:
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        if "encrypted" in str(error):
            raise _locked(name) from None
        cause = str(error)[:120] or type(error).__name__
        raise WorkbenchError(f"{name} is a damaged {kind} ({cause}). Download or save it again.") from None


def _locked(name: str) -> WorkbenchError:
    return WorkbenchError(f"{name} has a password. Save it without one.")


def _from_pdf(page: Page, name: str) -> Page:
    """The file itself follows in a comment, so that the window can show any run's page as it is printed."""
    from .pdf.sheet import printout_of

    made = _as_page(page, [printout_of(page.content, Room(name)).sheet], name)
    whole = made.content + _KEPT_PDF + b64encode(page.content) + b"-->"
    return replace(made, html=whole) if len(whole) <= MAX_BYTES else made


def _from_archive(page: Page, name: str, is_unzipped: bool) -> Page:
    """A workbook, or one file that was zipped."""
    from .archives import WORKBOOK, unpacked

    room = Room(name)
    with _damage_named(name, "workbook or zip file"):
        files = unpacked(page.content, room)
        parts = {path.lower(): content for path, content in files.items()}
        if WORKBOOK in parts:
            from .xlsx import xlsx_sheets

            return _as_page(page, list(xlsx_sheets(parts, room)), name)
    for part in parts.keys() & _OTHER_WORKBOOKS.keys():
        raise WorkbenchError(f"{name} is {_OTHER_WORKBOOKS[part]}, which is not read. Save it as xlsx or CSV.")
    if len(files) != 1 or is_unzipped:
        raise WorkbenchError(f"{name} is a zip file, and no workbook. Unpack it, and give the files that you need.")
    [(path, content)] = files.items()
    check_size(len(content), name)
    inner = replace(page, html=content, name=path, content_type=None)
    return replace(readable_data(inner, name, is_unzipped=True), name=page.name)


def _sheets(page: Page, room: Room) -> list[Sheet] | None:
    from .delimited import delimited_sheet, separator_of
    from .json_sheets import is_json, json_sheet
    from .xml_data import is_xml, xml_sheet
    from .xml_workbook import is_xml_workbook, xml_sheets

    if page.content.startswith(_COMPOUND):
        from .xls import xls_sheets

        if _ENCRYPTED in page.content:
            raise _locked(room.name)
        with _damage_named(room.name, "xls workbook"):
            return list(xls_sheets(page.content, room))
    if re.match(CALENDARS.start, page.content):
        return [_calendar_sheet(page, room)]
    text = _text(page)
    if is_xml_workbook(text):
        with _damage_named(room.name, "XML workbook"):
            return list(xml_sheets(text, room))
    if is_xml(text):
        return [xml_sheet(text, room)]
    if is_json(text):
        return [json_sheet(text, room)]
    head = text[:_HEAD]
    if head.lstrip()[:1] in ("<", "") or head.startswith("bplist") or is_binary(head):
        return None
    if _JSON_LINE.search(head):
        raise WorkbenchError(f"{room.name} is not valid JSON: it has other text before its first bracket.")
    labels = (page.name, urlsplit(page.url or "").path, page.content_type or "")
    if any(map(_DELIMITED.search, labels)):
        return [delimited_sheet(text, separator_of(text) or "\t", room)]
    if _PAGE_TAG.search(head) or _ANY_TAG.search(head.partition("\n")[0]):
        return None
    separator = separator_of(text)
    return [delimited_sheet(text, separator, room)] if separator else None


def _calendar_sheet(page: Page, room: Room) -> Sheet:
    """A long line may be folded in the middle of a character. A file counts as captured when it is read."""
    from .calendars.sheet import calendar_sheet

    text = _text(replace(page, html=_FOLD.sub(b"", page.content)))
    return calendar_sheet(text, (page.captured_at or datetime.now(UTC)).date(), room)


def _text(page: Page) -> str:
    """Among so few words, the guess of an encoding takes Windows' £ for Ł, which never stands alone."""
    url = "https://example.co.uk/" if _LONE_POUND.search(page.content) else page.url
    return decoded(page.content, page.content_type, url)[1].lstrip("\ufeff")
