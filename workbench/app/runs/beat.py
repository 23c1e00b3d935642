"""The beat of `run --every`, for a machine that has no scheduler of its own."""

from __future__ import annotations

import re
import time
from datetime import UTC, datetime, timedelta

from workbench.app.jobs import Job
from workbench.runtime.errors import WorkbenchError

_PERIOD = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,9})?) ?([smhd])")
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}
_SHORTEST = timedelta(seconds=1)
_LONGEST = timedelta(days=3650)
_CLOCK_JITTER = timedelta(seconds=0.5)  # the clock and the timer differ by less, unless the clock is set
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


class Beat:
    """Starts that are a period apart, from now on. They follow the clock forward, as after a sleep, but never back."""

    def __init__(self, period: timedelta) -> None:
        self._period = period
        self._first = self._read_at = datetime.now(UTC)
        self._timer = time.monotonic()
        self._next = self._first

    def _now(self) -> datetime:
        """Read the clock. If it has been set back, move the beat back by as much."""
        now, timer = datetime.now(UTC), time.monotonic()
        set_back = timedelta(seconds=timer - self._timer) - (now - self._read_at)
        if set_back > _CLOCK_JITTER:
            self._first -= set_back
            self._next -= set_back
        self._read_at, self._timer = now, timer
        return now

    def plan_next(self) -> datetime:
        """Choose the next start, and return it."""
        now = self._now()
        self._next = next_start(self._first, self._period, now)
        return self._next

    def wait(self, job: Job) -> None:
        """Wait for the start that was planned."""
        while (now := self._now()) < self._next:
            job.cancel.wait(min((self._next - now).total_seconds(), _NAP_SECONDS))
            job.check()
