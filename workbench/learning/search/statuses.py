"""Reads for an event's status. Mostly no saved page has a cancelled event, so they look for the words themselves."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from workbench.learning.vocabulary import vocabulary
from workbench.runtime.rules.places import Elements, LinkedData
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.row_pieces import RowPieces
from workbench.runtime.rules.scopes import Scope
from workbench.runtime.rules.steps import Notice
from workbench.runtime.values.called_off import words_for

_SHORT = 60  # characters; a place with more may hold other events too
_NOTICES = ("notice", "alert", "flag")  # in class names


def status_reads(scope: Scope, titles: Sequence[Read], values: Sequence[Read]) -> tuple[Read, ...]:
    """Return the reads that find a notice in records like this one.

    In a row it may stand anywhere, and so it may by the title that showings share. On an event's page it stands by the
    title or in it, in the structured data, or where one of the reads in `values` finds a time or a price.
    """
    step = _notice_in(scope.document.language)
    if not scope.is_page:
        shared = [replace(read, steps=(*read.steps, step)) for read in titles[:1] if not read.place.is_own]
        badges = [Read(Elements(_badges(), outside="around"), steps=(step,)) for _ in shared]
        return (Read(RowPieces(step.words), steps=(step,)), *shared, *badges)
    reads = [replace(read, steps=(*read.steps, step)) for read in titles[:1]]
    reads += [replace(read, steps=(step,)) for read in values if _is_short(read, scope)]
    reads += [Read(place, steps=(step,)) for place in (Elements(_by_the_title()), LinkedData("Event.eventStatus"))]
    return tuple(dict.fromkeys(reads))


def _is_short(read: Read, scope: Scope) -> bool:
    return read.is_shown and all(len(hit.text) < _SHORT for hit in replace(read, steps=()).run(scope, limit=1))


def _badges() -> str:
    return ", ".join(f'[class*="{part}" i]' for part in (*vocabulary()["badges"], *_NOTICES))


def _by_the_title() -> str:
    """Return a selector for badges beside the heading. A teaser's lies deeper, and the site's own is outside `main`."""
    names = _badges()
    places = (":has(> h1) >", "main >", "article:has(h1) >", ":not(main):has(> h1) ~")
    return ", ".join(f"{place} :is({names}):not(:has(h1))" for place in places)


def _notice_in(language: str | None) -> Notice:
    """Return the step with the words of a language and of English. A page that names no language may be in any."""
    by_language: dict[str, list[str]] = vocabulary()["statuses"]
    own = (language or "").partition("-")[0].lower()
    languages = [own, "en"] if own in by_language else by_language
    words = dict.fromkeys(word for name in languages for word in by_language[name])
    cancelled = tuple(word for word in words if word in words_for("cancelled").split("|"))
    return Notice(cancelled, tuple(word for word in words if word not in cancelled))
