"""Moments that JSON gives as seconds or milliseconds since 1970."""

from __future__ import annotations

import re
from datetime import UTC, datetime, timedelta, timezone

_COUNT = re.compile(r"([1-3]\d{9})(?:\d{3})?|/Date\(([1-3]\d{9})\d{3}\)/", re.ASCII)  # from 2001 to 2096
_LAST_WORD = re.compile(r"(?:^|[ _.-])(?:date|time|datetime|timestamp|epoch|at|on|as.?of)(?:.(?:utc|ms))?$")
_WHOLE_KEYS = ("start", "end", "starts", "ends", "begin", "when", "published")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LEAST_DAYS = 3
_FURTHEST_WEST = 11  # hours behind UTC


def as_moment(key: str, text: str) -> str:
    """The text in ISO form, if its key names a moment. The digits alone could as well be an id or an amount."""
    count = _COUNT.fullmatch(text)
    if count is None:
        return text
    words = _WORD_START.sub(" ", key).lower()
    if not (count[2] or words in _WHOLE_KEYS or _LAST_WORD.search(words)):
        return text
    stamp = f"{datetime.fromtimestamp(int(count[1] or count[2]), UTC):%Y-%m-%dT%H:%M:%SZ}"
    return _ServerStamp(stamp) if count[2] else stamp


class _ServerStamp(str):
    """One that was written as /Date(…)/. Such a server gives a plain day as its own midnight."""


def in_own_zone(rows: list[list[str]]) -> None:
    """Write a file's /Date(…)/ stamps in its server's zone, if all that are on the hour show when its midnight is.

    They do if they are of several days and columns, and all at one time. A programme's starts are in one column.
    """
    cells = [(row, at) for row in rows for at, text in enumerate(row) if isinstance(text, _ServerStamp)]
    sharp = [(row, at) for row, at in cells if row[at].endswith((":00:00Z", ":30:00Z"))]
    stamps = {row[at] for row, at in sharp}
    if len(stamps) < _LEAST_DAYS or len({stamp[11:] for stamp in stamps}) > 1 or len({at for _, at in sharp}) < 2:
        return
    midnight = datetime.fromisoformat(stamps.pop())
    behind = timedelta(hours=midnight.hour, minutes=midnight.minute)
    zone = timezone(timedelta(days=midnight.hour >= _FURTHEST_WEST) - behind)
    for row, at in cells:
        row[at] = datetime.fromisoformat(row[at]).astimezone(zone).isoformat()
