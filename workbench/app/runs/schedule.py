"""When to run again."""

from __future__ import annotations

import re
from datetime import UTC, datetime, timedelta

from workbench.app.jobs import Job
from workbench.runtime.errors import WorkbenchError

_PERIOD = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,9})?) ?([smhd])")
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}
_SHORTEST = timedelta(seconds=1)
_LONGEST = timedelta(days=3650)
_NAP_SECONDS = 1.0  # a timer stands still while the computer sleeps, and on Windows hears no Ctrl+C


def period_of(text: str) -> timedelta:
    match = _PERIOD.fullmatch(text.strip())
    if match is None:
        raise WorkbenchError(f'"{text}" is no period. Give a number with s, m, h or d, such as 30m, 6h or 7d.')
    period = timedelta(**{_UNITS[match[2]]: float(match[1])})
    if not _SHORTEST <= period <= _LONGEST:
        raise WorkbenchError(f"The period {text} is not between 1s and {_LONGEST.days}d.")
    return period


def next_start(first: datetime, period: timedelta, now: datetime) -> datetime:
    """Starts keep to the beat of the first. Those that passed during a long run are left out."""
    return first + ((now - first) // period + 1) * period


def wait_until(moment: datetime, job: Job) -> None:
    while (left := (moment - datetime.now(UTC)).total_seconds()) > 0:
        job.cancel.wait(min(left, _NAP_SECONDS))
        job.check()
