"""Schedules by clock and weekday, in the store's zone, and which sources are due."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta, tzinfo

from cronsim import CronSim, CronSimError
from tzlocal import get_localzone

from workbench.app.runs.system_scheduler import is_installed
from workbench.app.store_settings import store_zone
from workbench.runtime.errors import WorkbenchError
from workbench.store.schedules import Schedule
from workbench.store.sources import Source
from workbench.store.store import Store

NEVER = ""
DAILY = 24 * 60
PERIODS = {15: "Every 15 minutes", 60: "Every hour", 360: "Every 6 hours", DAILY: "Once a day"}
WEEK = frozenset(range(1, 8))  # from Monday
_SET_BACK = timedelta(minutes=1)  # a smaller correction of the clock must not repeat the run that just began
_SCHEDULERS_TIME = timedelta(minutes=15)  # three of its beats
_FORM = 'Give the minute, hour, day of the month, month and weekday, as in "30 6 * * 1-5" for 06:30 on weekdays.'
_PLAIN = re.compile(r"[0-9,]+ [0-9,*]+ \* \* [0-9,*-]+")


def zone_of(store: Store) -> tzinfo:
    """Return the zone whose clock schedules follow: the store's, or else this computer's."""
    try:
        return store_zone(store) or get_localzone()
    except (LookupError, ValueError):  # the computer's zone has no name, as with TZ=CET-1
        return datetime.now().astimezone().tzinfo or UTC


def checked(text: str) -> str:
    """Return a schedule as it is kept, or raise an error that says what is wrong with it."""
    cron = " ".join(text.split())
    if len(cron.split()) != 5:
        raise WorkbenchError(f'"{text}" is no schedule. {_FORM}')
    try:
        if next(CronSim(cron, datetime.now(UTC)), None) is None:
            raise WorkbenchError(f'The schedule "{text}" names a day that never comes. {_FORM}')
    except (CronSimError, ValueError) as error:
        raise WorkbenchError(f'"{text}" is no schedule: {str(error).lower()}. {_FORM}') from None
    return cron


def in_words(cron: str) -> str:
    if cron == NEVER:
        return "Never"
    return CronSim(cron, datetime.now(UTC)).explain()


def set_schedule(store: Store, sources: Iterable[int] | None, cron: str | None, now: datetime) -> None:
    """Set these sources' schedule, or with no sources that of all. With no `cron`, they follow that of all again.

    The first run is the first after `now`. Saving a schedule as it was does not drop a run that is owed.
    """
    cron = cron and checked(cron)
    with store.transaction():
        if sources is None and (cron or NEVER) != store.schedules.shared():
            store.schedules.set_shared(cron or NEVER, now)
        for source in sources or ():
            if cron != own_schedule(store, source):
                store.schedules.set_own(source, cron, now)


def own_schedule(store: Store, source: int) -> str | None:
    """Return None for a source that follows the schedule of all."""
    schedule = store.schedules.of(source)
    return schedule.cron if schedule and schedule.is_own else None


def shared_schedule(store: Store) -> str:
    return store.schedules.shared()


def _next_start(schedule: Schedule, zone: tzinfo) -> datetime | None:
    if schedule.cron == NEVER:
        return None
    for start in CronSim(schedule.cron, schedule.kept_until.astimezone(zone)):
        if start.astimezone(UTC) > schedule.kept_until:  # it need not be, in the hour that comes twice
            return start
    return None


def next_runs(store: Store) -> dict[int, datetime]:
    """Return by source when it next runs, which is in the past if a run is owed. Only approved sources run."""
    zone = zone_of(store)
    starts = {source: _next_start(schedule, zone) for source, schedule in store.schedules.approved().items()}
    return {source: start for source, start in starts.items() if start}


def due_sources(store: Store, now: datetime) -> set[int]:
    if any(schedule.kept_until > now + _SET_BACK for schedule in store.schedules.approved().values()):
        store.schedules.set_back(now)  # or nothing would run until the clock had caught up
    return {source for source, start in next_runs(store).items() if start <= now}


def is_left_to_the_window(store: Store, now: datetime) -> bool:
    """Return whether a run is due that the system's scheduler does not have, or has long failed to start."""
    if not due_sources(store, now):
        return False
    return not is_installed(store) or min(next_runs(store).values()) < now - _SCHEDULERS_TIME


def take_turn(store: Store, source: Source, now: datetime) -> bool:
    """Return whether the source is due, after which it no longer is. However many starts it missed, it runs once."""
    with store.transaction():
        schedule = store.schedules.of(source.id)
        start = _next_start(schedule, zone_of(store)) if schedule else None
        if start is None or start > now:
            return False
        store.schedules.keep(source.id, now)
        return True


def next_run_sentence(store: Store, source: int | None = None) -> str:
    """Say when this source next runs, or the first of all."""
    start = min((start for id, start in next_runs(store).items() if source in (None, id)), default=None)
    if start is None:
        return f"No schedule is set, so {'nothing runs' if source is None else 'it does not run'} by itself."
    now = datetime.now(UTC)
    if start <= now:
        return "The next run is due now."
    days = (start.date() - now.astimezone(start.tzinfo).date()).days
    day = {0: "today", 1: "tomorrow"}.get(days, f"on {start:%A}, {start.day} {start:%B}")
    return f"The next run is {day} at {start:%H:%M %Z}{'' if is_installed(store) else ', if the window is open'}."


@dataclass(frozen=True)
class PlainSchedule:
    """A schedule as the window asks for it."""

    minutes: int = DAILY  # between runs
    at: time = time(6)  # one of a day's runs
    weekdays: frozenset[int] = WEEK

    @property
    def cron(self) -> str:
        if not self.weekdays:
            raise WorkbenchError("Choose at least one day of the week.")
        starts = range((self.at.hour * 60 + self.at.minute) % self.minutes, DAILY, self.minutes)
        minutes = _listed({start % 60 for start in starts})
        hours = "*" if self.minutes <= 60 else _listed({start // 60 for start in starts})
        weekdays = {WEEK: "*", WEEK - {6, 7}: "1-5"}.get(self.weekdays, _listed(self.weekdays))
        return f"{minutes} {hours} * * {weekdays}"

    @staticmethod
    def of(cron: str) -> PlainSchedule | None:
        """Return None for a schedule that cannot be put so plainly."""
        if not _PLAIN.fullmatch(cron):
            return None
        given = CronSim(cron, datetime.now(UTC))
        weekdays = frozenset(day for day in WEEK if day in given.weekdays or day % 7 in given.weekdays)
        for minutes in PERIODS:
            plain = PlainSchedule(minutes, time(min(given.hours), min(given.minutes)), weekdays)
            own = CronSim(plain.cron, datetime.now(UTC))
            if (own.minutes, own.hours) == (given.minutes, given.hours):
                return plain
        return None


def _listed(numbers: Iterable[int]) -> str:
    return ",".join(map(str, sorted(numbers)))
