"""The link to the next month or day, on a page that shows one of them and names the others."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from babel.dates import get_month_names

from ..documents.document import Document, Node
from ..values.cldr import locale_name
from .addresses import is_page_number
from .controls import Control, is_current, is_in_a_margin, marked_as_current, words_of

_MONTH = re.compile(r"(?:(\d{4}) )?([^\W\d]+)(?: (?:de )?(\d{4}))?")
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
_DAY = re.compile(r"(?<!\d)20\d\d([-/]?)[01]\d\1[0-3]\d(?=/?$|&)")
_FROM_A_DAY = re.compile(r"(?:from|since|after|\bab|\bvon)\w*=20\d\d", re.IGNORECASE)
_PERIOD = re.compile(r"(?<!\d)20\d\d|month|monat|mois|week|woche|\bday|date|datum", re.IGNORECASE)
_TITLES = "h1, h2, h3, h4, caption"

Month = tuple[int, str | None]  # with its year, if that is said


def by_month(document: Document, links: list[Control]) -> Iterator[Control]:
    """A page that heads several months has them all, and its links to months only narrow it down."""
    named = [(link, month) for link in links if (month := _month(document, link.text))]
    own = _own_month(document) if named else None
    if own is None:
        return
    for link, (number, year) in named:
        years = [year] if year else _YEAR.findall(link.address)
        is_that_year = not (own[1] and years) or str(int(own[1]) + own[0] // 12) in years
        if number == own[0] % 12 + 1 and is_that_year:
            yield link


def _own_month(document: Document) -> Month | None:
    nodes = [*document.select(_TITLES), *marked_as_current(document)]
    years: dict[int, str | None] = {}
    for node in nodes:
        month = _month(document, document.text(node))
        if month and not is_in_a_margin(document, node):
            years[month[0]] = years.get(month[0]) or month[1]
    if len(years) != 1:
        return None
    return years.popitem()


def _month(document: Document, text: str) -> Month | None:
    """If the text says nothing else."""
    found = _MONTH.fullmatch(words_of(text[:40]))
    number = found and _month_numbers(locale_name(document.language)).get(found[2])
    if not (found and number):
        return None
    return number, found[1] or found[3]


@cache
def _month_numbers(locale: str) -> dict[str, int]:
    numbers = {}
    for name in ("en", locale):
        for width in ("abbreviated", "wide"):
            for number, word in get_month_names(width, "stand-alone", name).items():
                numbers[words_of(word)] = number
    return numbers


def names_a_day(url: str) -> bool:
    return bool(_DAY.search(url))


def names_a_period(url: str) -> bool:
    """Return whether an address is that of a month or a day, which may well have no events."""
    return bool(_PERIOD.search(url.partition("//")[2].partition("/")[2])) and not is_page_number(url)


def by_day(document: Document, links: list[Control]) -> list[Control]:
    """The tab after the current one, as a cinema has for its days. A month's grid marks today, whatever is shown."""
    own = _DAY.search(document.url or "")
    tabs = []
    for link in links:
        day = None if _FROM_A_DAY.search(link.address) else _DAY.search(link.address)
        if day and own and _DAY.sub("", link.address) == _DAY.sub("", own.string):
            if day[0] > own[0]:
                tabs.append((day[0], link))
        elif day and not own and _follows_the_current_tab(document, link.node):
            tabs.append((day[0], link))
    return [link for _, link in sorted(tabs, key=lambda tab: tab[0])[:1]]


def _follows_the_current_tab(document: Document, link: Node) -> bool:
    """That tab is a day's too, and not "All"."""
    for tab in list(document.lineage(link))[:2]:
        before = document.sibling_element(tab, backwards=True)
        if before is None or document.tag(tab) == "td":
            continue
        nodes = [before, *document.children(before)]
        is_a_day = any(_DAY.search(document.attributes(node).get("href", "")) for node in nodes)
        if is_a_day or re.search(r"\d", document.text(before)):
            return any(is_current(document, node) for node in nodes)
    return False
