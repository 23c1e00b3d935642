"""Where and when a saved file says that it was captured.

A file's modified time says nothing of that: copying or checking out the file changes it.
"""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from .addresses import is_web, without_password
from .page import Page

_ENDS = 4096  # a tool leaves its comment at the start of a file, or at the end
_SAVED_FROM = re.compile(r"<!--\s*saved from url=\(\d+\)(https?://\S+?)\s*-->|SingleFile\s+url: (https?://\S+)")
_STAMPS = (
    re.compile(r"saved date: \w+ (?P<day>\w+ \d+ \d+) (?P<time>[\d:]+) GMT(?P<zone>[+-]\d{4})"),  # SingleFile
    re.compile(r"by HTTrack[^>]*?\w+, (?P<day>\d+ \w+ \d+) (?P<time>[\d:]+) (?P<zone>GMT)"),
    re.compile(r"FILE ARCHIVED ON (?P<time>[\d:]+) (?P<day>\w+ \d+, \d+)(?P<zone>)"),  # the Wayback Machine
)
_OWN_URL = [('link[rel="canonical"]', "href"), ('meta[property="og:url"]', "content"), ("base", "href")]
_URL_CLUES = ("canonical", "og:url", "<base")


def with_origin(page: Page, text: str) -> Page:
    url = page.url or _stated_url(text, page.name)
    return replace(page, url=url, captured_at=page.captured_at or _stated_time(text[:_ENDS] + text[-_ENDS:]))


def moment_of(text: str) -> datetime | None:
    """A time as mail headers write it."""
    try:
        moment = parsedate_to_datetime(text)
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _stated_time(text: str) -> datetime | None:
    for stamp in _STAMPS:
        if found := stamp.search(text):
            return moment_of("{day} {time} {zone}".format_map(found.groupdict()))
    return None


def _stated_url(text: str, name: str) -> str | None:
    if saved := _SAVED_FROM.search(text[:_ENDS]):
        return without_password(saved[1] or saved[2])
    markup = text.partition("</head>")[0]
    lowered = markup.lower()
    if not any(clue in lowered for clue in _URL_CLUES):  # without that end tag, it would parse the whole page
        return None
    head = Page(markup, name=name).parse()
    for css, attribute in _OWN_URL:
        for node in head.select(css):
            if is_web(url := head.attributes(node).get(attribute, "").strip()):
                return without_password(url)
    return None
