"""The readers of files that need a library of their own. An exported scraper carries only those of its source."""

from __future__ import annotations

import re
from typing import NamedTuple

from .feeds import is_feed
from .page import Page
from .sheet_markup import START


class Reader(NamedTuple):
    files: str  # what it reads, as a message calls them
    module: str  # in this package. It must be imported only for such a file.
    libraries: tuple[str, ...]
    start: bytes  # a pattern for the first bytes of such a file


FEEDS = Reader("feeds", "feed_entries", ("feedparser",), rb"(?!)")
PDF_FILES = Reader("PDF files", "pdf", ("pypdfium2",), rb"(?:\xef\xbb\xbf|\s){0,1000}%PDF-")
_CALENDAR_START = rb"(?i)[\xef\xbb\xbf\xff\xfe\s\0]{0,1000}" + rb"\0?".join(
    bytes([sign]) for sign in b"BEGIN:VCALENDAR"
)
CALENDARS = Reader("calendars", "calendars", ("icalendar", "python-dateutil", "recurring-ical-events"), _CALENDAR_START)
READERS = (
    Reader("xlsx workbooks", "xlsx", ("python-calamine",), rb"PK\x03\x04"),
    Reader("xls workbooks", "xls", ("xlrd",), rb"\xd0\xcf\x11\xe0"),
    PDF_FILES,
    CALENDARS,
    FEEDS,
)
_NOTE = re.compile(re.escape(START.encode()) + rb"(?:<!--read by (\w*)-->)?")


def with_reader_noted(markup: str, file: bytes) -> str:
    """Return the markup that was made from a data file, with a comment that says which of the readers it took."""
    module = next((reader.module for reader in READERS if re.match(reader.start, file)), "")
    return f"{START}<!--read by {module}-->{markup.removeprefix(START)}"


def readers_of(page: Page) -> list[Reader]:
    """Return those that a file like the page's own needs. One that was saved with no such comment may need any."""
    if is_feed(page):
        return [FEEDS]
    noted = _NOTE.match(page.content)
    if noted is None:
        return []
    return [reader for reader in READERS if noted[1] in (None, reader.module.encode())]
