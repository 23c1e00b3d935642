"""The store's own schedule, which the window keeps while it is open."""

from __future__ import annotations

from datetime import UTC, datetime, time, timedelta
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from workbench.app.runs.schedule import next_start
from workbench.shell_words import shell_word
from workbench.store.store import Store

_SETTING = "schedule"
_SET_BACK = timedelta(minutes=1)  # a smaller correction of the clock must not repeat the run that just began
DAILY = 24 * 60
PERIODS = {0: "Never", 15: "Every 15 minutes", 60: "Every hour", 360: "Every 6 hours", DAILY: "Every day"}


class Timetable(BaseModel):
    model_config = ConfigDict(frozen=True)

    minutes: int = 0  # between runs; 0 for none
    at: time = time(6)  # the local time of one run of the day
    file: Path | None = None  # that takes all sources' records after each run
    kept_until: datetime = datetime.fromtimestamp(0, UTC)  # no earlier start is still owed

    @property
    def next_run(self) -> datetime | None:
        """It is in the past if one was missed. The beat is that of the clock on the wall, in summer and winter."""
        if not self.minutes:
            return None
        after = self.kept_until.astimezone().replace(tzinfo=None)
        first = datetime.combine(after.date() - timedelta(days=1), self.at)
        start = next_start(first, timedelta(minutes=self.minutes), after)
        if start.astimezone() <= self.kept_until:  # in the hour that comes twice
            start = start.replace(fold=1)
        return start.astimezone()

    def is_due(self, now: datetime) -> bool:
        return self.next_run is not None and self.next_run <= now

    @property
    def sentence(self) -> str:
        start = self.next_run
        if start is None:
            return "No schedule is set, so nothing runs by itself."
        if start.date() <= datetime.now().astimezone().date():
            return f"The next run is at {start:%H:%M}."
        return f"The next run is tomorrow at {start:%H:%M}."

    def command(self, store: Path) -> str:
        """What runs as often with the window closed."""
        period = "1d"
        if 0 < self.minutes < DAILY:
            period = f"{self.minutes}m"
        return f"workbench --store {shell_word(str(store), 'FILE')} run --all --every {period}"


def timetable(store: Store) -> Timetable:
    return Timetable.model_validate_json(store.setting(_SETTING) or "{}")


def set_timetable(store: Store, table: Timetable, now: datetime) -> None:
    """Its first run is the first after `now`."""
    store.set_setting(_SETTING, table.model_copy(update={"kept_until": now}).model_dump_json())


def take_turn(store: Store, now: datetime) -> Timetable | None:
    """The timetable, if a run is due. Of two windows on one store, only one gets it."""
    table = timetable(store)
    if table.minutes and table.kept_until > now + _SET_BACK:  # or nothing would run until the clock had caught up
        set_timetable(store, table, now)
    if not table.is_due(now):
        return None
    with store.transaction():
        table = timetable(store)
        if not table.is_due(now):
            return None
        set_timetable(store, table, now)
        return table
