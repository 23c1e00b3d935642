"""The events of an iCalendar file, as the library reads them once the file's zones are made safe to share."""

from __future__ import annotations

import re
import warnings
from hashlib import sha256
from typing import Any

from icalendar import Calendar
from icalendar.timezone import tzp

from ...errors import WorkbenchError

_FOLD = re.compile(r"\n[ \t]")
_ZONE = re.compile(r"^BEGIN:VTIMEZONE$(?:(?!^BEGIN:VTIMEZONE$).)*?^END:VTIMEZONE\n", re.I | re.M | re.S)
_ZONE_NAME = re.compile(r"^TZID[^:\n]*:(.+)", re.IGNORECASE | re.MULTILINE)
_ODD_RULE = re.compile(r"^RRULE:(?!.*FREQ=YEARLY)|^RRULE:.*BY(?:HOUR|MINUTE|SECOND)=\d*,", re.IGNORECASE | re.MULTILINE)
_END = re.compile(r"^END:VCALENDAR", re.IGNORECASE | re.MULTILINE)
_MOST_ZONES = 200


def calendars_in(text: str, name: str) -> list[Any]:
    """Return the file's calendars. Most files have one."""
    text = _FOLD.sub("", "\n".join(line for line in re.split(r"\r\n|\r|\n", text.strip()) if line))
    ends = list(_END.finditer(text))
    if not ends or "BEGIN:V" in text[ends[-1].end() :].upper():
        raise WorkbenchError(f"{name} is an iCalendar file that was cut off. Download or save it again.")
    text = "\n".join(line.rstrip() for line in text[: ends[-1].end()].split("\n"))
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(Calendar.from_ical(_with_own_zones(text).encode("utf-8", "replace"), multiple=True))
    except Exception as error:  # the library raises whatever a damaged file leads it to
        raise WorkbenchError(f"{name} is a damaged iCalendar file ({str(error)[:120]}).") from None


def _with_own_zones(text: str) -> str:
    """Return the text without the zones that are known by name, and with a name of its own for each of the others.

    The library keeps the first definition of a name for the whole process, and many feeds call theirs alike.
    """
    blocks = _ZONE.findall(text)
    text = _ZONE.sub("", text)
    head, _, rest = text.partition("\n")
    for block in blocks[:_MOST_ZONES]:
        names = _ZONE_NAME.findall(block)
        if len(names) == 1 and tzp.timezone(names[0]) is None and not _ODD_RULE.search(block):
            own = f"zone-{sha256(block.encode(errors='replace')).hexdigest()[:12]}"
            spellings = "|".join(map(re.escape, (names[0], re.sub(r"\\(.)", r"\1", names[0]))))
            rest = re.sub(rf';TZID="?(?:{spellings})"?(?=[:;])', f";TZID={own}", rest)
            rest = _ZONE_NAME.sub(f"TZID:{own}", block) + rest
    return f"{head}\n{rest}"
