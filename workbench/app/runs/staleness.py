"""Notice a source whose page date, or else whose records, have stood still for much longer than usual."""

from __future__ import annotations

from datetime import date, datetime, timedelta
from statistics import median

from workbench.store.summaries import Pace

_REMEMBERED = 12  # intervals
_KNOWN = 2  # intervals must have been seen, or nothing is usual yet
_LONG_WEEKEND = timedelta(days=5)


def next_pace(last: Pace | None, time: datetime, page_date: date | None, has_changed: bool) -> Pace:
    """After a run that shipped at `time`."""
    if last is None:
        return Pace(changed_at=time, page_date=page_date)
    if page_date and last.page_date:
        has_changed = page_date != last.page_date
    if not has_changed:
        return last.model_copy(update={"stale": _is_stale(last, time)})
    intervals = last.intervals
    if not last.stale:  # or the next standstill would have to be longer still
        intervals = (*intervals, time - last.changed_at)[-_REMEMBERED:]
    elif intervals:
        intervals = (*intervals, 2 * max(intervals))[-_REMEMBERED:]
    return Pace(changed_at=time, page_date=page_date, intervals=intervals)


def _is_stale(pace: Pace, time: datetime) -> bool:
    if len(pace.intervals) < _KNOWN:
        return False
    return time - pace.changed_at > max(3 * _usual(pace), 1.5 * max(pace.intervals), _LONG_WEEKEND)


def _usual(pace: Pace) -> timedelta:
    return timedelta(seconds=median(interval.total_seconds() for interval in pace.intervals))


def stale_sentence(pace: Pace) -> str:
    days = round(_usual(pace) / timedelta(days=1))
    usually = "every day" if days <= 1 else f"every {days} days"
    since = f"{pace.changed_at.astimezone():%Y-%m-%d}"
    if pace.page_date:
        return f"The page's date has been {pace.page_date} since {since}, and it usually moves {usually}."
    return f"The records have not changed since {since}, and they usually change {usually}."
