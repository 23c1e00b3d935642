"""The days on which a member's market is open, and counting in those."""

from __future__ import annotations

from collections.abc import Collection, Container, Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache

_DAY = timedelta(days=1)
_SATURDAY = 5
# By currency, the exchanges whose holidays a fund may keep, as the holidays package names them.
_EXCHANGES = {
    "USD": ("XNYS",),
    "EUR": ("XECB", "XETR"),
    "GBP": ("XLON",),
    "CAD": ("XTSE",),
    "CHF": ("XSWX",),
    "JPY": ("XJPX",),
    "HKD": ("XHKG",),
    "AUD": ("XASX",),
    "CNY": ("XSHG",),
    "INR": ("XNSE",),
    "BRL": ("BVMF",),
    "KRW": ("XKRX",),
    "SEK": ("XSTO",),
    "SGD": ("XSES",),
}
_LARGEST = ("XNYS", "XECB", "XLON")  # for a fund whose currency does not tell


@dataclass(frozen=True)
class Market:
    has_weekends: bool = True
    worked: Container[date] = ()  # days of weekends on which a fellow has published
    exchanges: tuple[str, ...] = ()
    traded: Container[date] = ()  # days that are open whatever those exchanges do

    def with_holidays(self, currency: str, traded: Collection[date]) -> Market:
        """Return the market with its holidays, less the days on which funds in that currency have published."""
        return Market(self.has_weekends, self.worked, _EXCHANGES.get(currency, _LARGEST), traded)

    def is_open(self, day: date) -> bool:
        if self.has_weekends and day.weekday() >= _SATURDAY:
            return day in self.worked
        return day in self.traded or not any(day in _holidays(exchange, day.year) for exchange in self.exchanges)

    def count(self, first: date, last: date) -> int:
        """Return how many open days there are from the first day up to the last, which does not count."""
        return sum(self.is_open(first + number * _DAY) for number in range((last - first).days))

    def after(self, day: date, count: int) -> date:
        """Return the day that comes so many open days later."""
        while count > 0:
            day += _DAY
            count -= self.is_open(day)
        return day


def weekend_days(days: Iterable[date]) -> set[date]:
    """Return those that fall on a weekend, but for a month's last, which a monthly list has whenever it falls."""
    return {day for day in days if day.weekday() >= _SATURDAY and (day + _DAY).day != 1}


@cache
def _holidays(exchange: str, year: int) -> frozenset[date]:
    from holidays import financial_holidays  # slow to import, and needed only where a day is missing

    return frozenset(financial_holidays(exchange, years=year))
