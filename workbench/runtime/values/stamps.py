"""A moment for machines, in UTC, as the day and the time that it is at the source.

An evening in New York is the next day in UTC.
"""

from __future__ import annotations

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from .context import Context
from .value_type import Setting

_IN_UTC = re.compile(r"(?:19|20)\d\d-\d\d-\d\dT\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|\+00:?00)", re.ASCII)


def local_moment(text: str, context: Context, setting: Setting) -> datetime | None:
    """If the text is such a stamp or is cut from one, and the source has a zone."""
    zone = setting.formats.time_zone
    if zone is None or zone == "local":
        return None
    before, after = context.beside()
    for stamp in _IN_UTC.finditer(before + text + after):
        if stamp.start() <= len(before) and len(before) + len(text) <= stamp.end():
            try:
                return datetime.fromisoformat(stamp[0]).astimezone(ZoneInfo(zone))
            except ValueError:
                return None
    return None
