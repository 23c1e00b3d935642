"""Moments that JSON gives as seconds or milliseconds since 1970."""

from __future__ import annotations

import re
from datetime import UTC, datetime

_COUNT = re.compile(r"([1-3]\d{9})(?:\d{3})?|/Date\(([1-3]\d{9})\d{3}\)/", re.ASCII)  # from 2001 to 2096
_LAST_WORD = re.compile(r"(?:^|[ _.-])(?:date|time|datetime|timestamp|epoch|at|on|as.?of)(?:.(?:utc|ms))?$")
_WHOLE_KEYS = ("start", "end", "starts", "ends", "begin", "when", "published")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")


def as_moment(key: str, text: str) -> str:
    """The text in ISO form, if its key names a moment. The digits alone could as well be an id or an amount."""
    count = _COUNT.fullmatch(text)
    if count is None:
        return text
    words = _WORD_START.sub(" ", key).lower()
    if not (count[2] or words in _WHOLE_KEYS or _LAST_WORD.search(words)):
        return text
    return f"{datetime.fromtimestamp(int(count[1] or count[2]), UTC):%Y-%m-%dT%H:%M:%SZ}"
