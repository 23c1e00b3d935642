"""Tell which members lack a day that is due, going by their own rhythm, their fellows and their market's holidays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from functools import cached_property
from itertools import pairwise
from statistics import median_high, median_low

from workbench.app.members.markets import Market, weekend_days
from workbench.app.store_settings import store_zone
from workbench.store.members import Arrival, Member
from workbench.store.run_log import Run
from workbench.store.store import Store

_REMEMBERED = 12  # days
_FEWEST = 3  # days show a rhythm
_SLACK = timedelta(hours=1)  # runs that keep one schedule begin within this of each other
_MONTHLY = 15  # open days between a member's days; from here on, months' lengths matter
_MONTH_SLACK = 3  # open days
_JUST_BEHIND = 3  # open days; a member that starts further behind its fellows keeps another rhythm
_ASSUMED_LAG = 2  # open days, where its days were all loaded at once and show none
_ARCHIVE = timedelta(days=30)  # days that were older than this when they were loaded at once lead on to no next one


@dataclass(frozen=True)
class Lateness:
    has: date
    due: date
    is_certain: bool  # if not, its day is about to come, and nobody has looked since

    @property
    def sentence(self) -> str:
        return f"Its newest day is {self.has}, and {self.due} is due."


def late_members(store: Store, members: Sequence[tuple[Member, Run | None]], now: datetime) -> dict[int, Lateness]:
    """Return the lateness of these members by their ids. Each comes with its last snapshot.

    Only a list that states its day can be late.
    """
    pasts = {}
    for member, _ in members:
        arrivals = store.members.arrivals(member, _REMEMBERED)
        if arrivals and arrivals[0].is_stated:
            pasts[member.id] = [arrival for arrival in arrivals if arrival.is_stated]
    fellows = _Fellows(list(pasts.values()))
    worked = weekend_days(arrival.day for past in pasts.values() for arrival in past)
    zone = store_zone(store)
    late = {}
    for member, last in members:
        if member.id not in pasts:
            continue
        arrivals = pasts[member.id]
        looked_at = last.started_at if last else arrivals[0].at
        has_weekends = len(weekend_days(arrival.day for arrival in arrivals)) < 2
        rhythm = _Rhythm(arrivals, Market(has_weekends, worked), zone)
        if rhythm.lateness(fellows, looked_at, now):
            currency = member.signs.currency
            alike = [other.id for other, _ in members if other.signs.currency == currency and other.id in pasts]
            market = rhythm.market.with_holidays(currency, {arrival.day for id in alike for arrival in pasts[id]})
            if found := _Rhythm(arrivals, market, zone).lateness(fellows, looked_at, now):
                late[member.id] = found
    return late


@dataclass
class _Fellows:
    pasts: Sequence[Sequence[Arrival]]

    @cached_property
    def newest(self) -> date:
        return max(past[0].day for past in self.pasts)

    @cached_property
    def _newest_by_run(self) -> dict[datetime, date]:
        newest: dict[datetime, date] = {}
        day = date.min
        for arrival in sorted((arrival for past in self.pasts for arrival in past), key=lambda arrival: arrival.at):
            day = newest[arrival.at] = max(day, arrival.day)
        return newest

    def newest_at(self, arrival: Arrival) -> date:
        """Return the newest day that any member had when this day came."""
        return self._newest_by_run[arrival.at]


@dataclass
class _Rhythm:
    arrivals: Sequence[Arrival]  # newest first
    market: Market
    zone: tzinfo | None

    @cached_property
    def _awaited(self) -> list[Arrival]:
        return [arrival for arrival in self.arrivals if arrival.was_awaited]

    @cached_property
    def _next_day(self) -> date:
        """The day that should follow its newest. A day that was missed now and then does not put that off."""
        days = [arrival.day for arrival in self.arrivals]
        gaps = [max(1, self.market.count(earlier, later)) for later, earlier in pairwise(days)] or [1]
        usual = median_low(gaps)
        gap = max(gap for gap in gaps if gap < 2 * usual)
        return self.market.after(days[0], gap + (_MONTH_SLACK if usual >= _MONTHLY else 0))

    def lateness(self, fellows: _Fellows, looked_at: datetime, now: datetime) -> Lateness | None:
        has = self.arrivals[0].day
        if self._is_behind(fellows):
            return Lateness(has, self._next_day, True)
        due_at = self._due_at()
        if due_at is None or now < due_at - _SLACK:
            return None
        return Lateness(has, self._next_day, looked_at >= due_at - _SLACK or now >= due_at + _SLACK)

    def _is_behind(self, fellows: _Fellows) -> bool:
        """Return whether a fellow is further ahead than it usually is by the time that this member's day comes."""
        if fellows.newest < self._next_day:
            return False
        leads = [self.market.count(arrival.day, fellows.newest_at(arrival)) for arrival in self._awaited] or [0]
        if len(self.arrivals) == 1:
            return leads[0] <= _JUST_BEHIND
        return fellows.newest >= self.market.after(self._next_day, median_low(leads))

    def _due_at(self) -> datetime | None:
        """Return when its next day should have come: as long after that day as its others usually did."""
        if len(self.arrivals) < _FEWEST:
            return None
        moments = [(arrival.day, arrival.at.astimezone(self.zone)) for arrival in self._awaited]
        if len({moment.date() for _, moment in moments}) >= _FEWEST:
            lag, clock = median_high((self.market.count(day, moment.date()), moment.time()) for day, moment in moments)
        elif self.arrivals[0].at.date() - self.arrivals[0].day <= _ARCHIVE:
            lag, clock = _ASSUMED_LAG, time(12)
        else:
            return None
        return datetime.combine(self.market.after(self._next_day, lag), clock, self.zone).astimezone()
