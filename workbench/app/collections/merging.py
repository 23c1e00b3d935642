"""Finds the listings of several sources that are one event: those with one venue, one start and a like title."""

from __future__ import annotations

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Generic, NamedTuple, TypeVar

from workbench.app.collections.likeness import Likeness
from workbench.app.collections.titles import Title, title_likeness, title_of
from workbench.app.collections.venues import names_a_place, related_venues, venue_key

Item = TypeVar("Item")

VENUE, TITLE, START = "venue", "title", "start"
_UNKNOWN = "?"  # starts the key of a venue that is not named
_NEAR = timedelta(minutes=90)  # one source may give the time of the doors, and another that of the show
_MOST_CANDIDATES = 12  # under one key; with more, as where no cinema is named, none is likelier than the rest


class Doubt(NamedTuple):
    """What two listings differ in. One answer settles it for all listings that differ in just that way."""

    about: str
    one: str
    other: str
    where: str = ""


@dataclass(frozen=True)
class Answers:
    same: Collection[Doubt] = frozenset()
    apart: Collection[str] = frozenset()  # the ids of questions


@dataclass(eq=False, slots=True)
class Listing(Generic[Item]):
    """An event as one source gives it."""

    item: Item
    source: str  # two listings of one source are two events
    title: str
    start: date | None  # a day, or a datetime
    venue: str
    host: str  # whose list it stands in: the name of that venue, or else of the source
    lasts_days: bool = False


@dataclass
class Question(Generic[Item]):
    """Whether two listings are one event. The answer holds for `count` pairs, of which this is the first."""

    id: str
    doubts: tuple[Doubt, ...]
    one: Listing[Item]
    other: Listing[Item]
    count: int = 1


@dataclass(frozen=True)
class Merged(Generic[Item]):
    events: list[list[Listing[Item]]]  # each with its earliest source first
    questions: list[Question[Item]]


def merge(sources: Sequence[Sequence[Listing[Item]]], answers: Answers) -> Merged[Item]:
    """Return the events that these sources list, and a question for each pair that is left apart in doubt."""
    merging = _Merging(sources, answers)
    for listings in sources:
        merging.add(listings)
    return Merged([event.listings for event in merging.events], merging.questions())


class _Form(NamedTuple):
    """A listing as it is compared."""

    title: Title
    place: str
    start: date
    moments: tuple[date, ...]  # the start as the clock on the wall has it, and then as an instant if it has a zone
    is_placed: bool  # its venue is known; if not, `place` stands for its host
    lasts_days: bool


@dataclass(eq=False, slots=True)
class _Event(Generic[Item]):
    listings: list[Listing[Item]] = field(default_factory=list)
    forms: list[_Form] = field(default_factory=list)  # the distinct ones
    sources: set[str] = field(default_factory=set)


class _Fit(NamedTuple):
    """How a listing differs from an event. It joins the event in spite of `slight` doubts if nothing else fits."""

    doubts: tuple[Doubt, ...]
    slight: tuple[Doubt, ...]


class _Merging(Generic[Item]):
    def __init__(self, sources: Sequence[Sequence[Listing[Item]]], answers: Answers) -> None:
        self.events: list[_Event[Item]] = []
        self._answers = answers
        self._index: dict[Hashable, list[_Event[Item]]] = defaultdict(list)
        self._unsure: list[tuple[_Event[Item], _Event[Item], tuple[Doubt, ...]]] = []
        hosted = {(_place_of(listing), listing.host): None for listings in sources for listing in listings}
        self._has_unplaced = any(place.startswith(_UNKNOWN) for place, _ in hosted)
        joined = [(doubt.one, doubt.other) for doubt in answers.same if doubt.about == VENUE]
        self._related = related_venues([place for place, _ in hosted], joined)
        for place, host in hosted:  # a venue's own list may name only its rooms, such as "The Loft"
            if (venue := venue_key(host)) in self._related:
                self._related[place].setdefault(venue, Likeness.UNSURE)
                self._related[venue].setdefault(place, Likeness.UNSURE)

    def add(self, listings: Sequence[Listing[Item]]) -> None:
        """Let one more source's listings join the events so far, or become events of their own."""
        forms = {listing: _form_of(listing) for listing in listings}
        fits = {listing: self._fits(form) for listing, form in forms.items() if form}
        joined = _assigned(fits)
        for listing, form in forms.items():
            event = joined.get(listing)
            if event is None:
                event = _Event()
                self.events.append(event)
                for other, fit in fits.get(listing, {}).items():
                    self._unsure.append((other, event, tuple(sorted(fit.doubts + fit.slight))))
            event.listings.append(listing)
            event.sources.add(listing.source)
            if form and form not in event.forms:
                event.forms.append(form)
                for key in _keys(form, form.place):
                    self._index[key].append(event)
                if self._has_unplaced:
                    self._index[_key_anywhere(form, form.is_placed)].append(event)

    def _fits(self, form: _Form) -> dict[_Event[Item], _Fit]:
        """Return the events that a listing may be."""
        candidates: list[_Event[Item]] = []
        for place in self._related[form.place]:
            for key in _keys(form, place):
                candidates += self._index.get(key, ())
        for is_placed in {False, not form.is_placed} if self._has_unplaced else ():
            elsewhere = self._index.get(_key_anywhere(form, is_placed), ())
            if len(elsewhere) <= _MOST_CANDIDATES:
                candidates += elsewhere
        fits = {}
        for event in dict.fromkeys(candidates):
            if fit := self._fit_with_event(form, event):
                fits[event] = fit
        return fits

    def _fit_with_event(self, form: _Form, event: _Event[Item]) -> _Fit | None:
        """Return the worst fit with any of its listings, so that no third listing joins two that differ."""
        if form in event.forms and form.is_placed:
            return _Fit((), ())
        fits = []
        for other in event.forms:
            fit = self._fit(form, other)
            if fit is None:
                return None
            fits.append(fit)
        return max(fits, key=lambda fit: (len(fit.doubts), len(fit.slight)))

    def _fit(self, one: _Form, other: _Form) -> _Fit | None:
        starts = _start_likeness(one, other)
        titles = starts and title_likeness(one.title, other.title)
        if not titles:
            return None
        venues = self._related[one.place].get(other.place)
        if venues is None:
            venues = Likeness.DIFFERENT if one.is_placed and other.is_placed else Likeness.UNSURE
        where = min(one.place, other.place)
        likenesses = {
            _doubt(VENUE, one.place, other.place): venues,
            _doubt(TITLE, one.title.whole, other.title.whole, where): titles,
            _doubt(START, one.start.isoformat(), other.start.isoformat(), f"{where} {one.title.name}"): starts,
        }
        unsettled = {doubt: likeness for doubt, likeness in likenesses.items() if doubt not in self._answers.same}
        doubts = tuple(doubt for doubt, likeness in unsettled.items() if likeness is Likeness.UNSURE)
        slight = tuple(doubt for doubt, likeness in unsettled.items() if likeness is Likeness.LIKE)
        if not venues or self._was_told_apart(doubts + slight):
            return None
        return _Fit(doubts, slight)

    def _was_told_apart(self, doubts: Sequence[Doubt]) -> bool:
        apart = self._answers.apart
        return bool(apart) and any(_id(some) in apart for some in (doubts, *([doubt] for doubt in doubts)))

    def questions(self) -> list[Question[Item]]:
        questions: dict[str, Question[Item]] = {}
        for one, other, doubts in self._unsure:
            if not doubts or not one.sources.isdisjoint(other.sources):
                continue
            id = _id(doubts)
            if id in questions:
                questions[id].count += 1
            else:
                questions[id] = Question(id, doubts, one.listings[0], other.listings[0])
        return list(questions.values())


def _assigned(fits: dict[Listing[Item], dict[_Event[Item], _Fit]]) -> dict[Listing[Item], _Event[Item]]:
    """Return the event that each of one source's listings joins: first the perfect fits, then those with no rival."""
    joined: dict[Listing[Item], _Event[Item]] = {}
    taken: set[_Event[Item]] = set()
    for listing, events in fits.items():
        for event, fit in events.items():
            if event not in taken and not fit.doubts and not fit.slight:
                joined[listing] = event
                taken.add(event)
                break
    left = {}
    for listing, events in fits.items():
        if listing not in joined:
            left[listing] = [event for event, fit in events.items() if event not in taken and not fit.doubts]
    wanted = Counter(event for events in left.values() for event in events)
    for listing, possible in left.items():
        if len(possible) == 1 and wanted[possible[0]] == 1:
            joined[listing] = possible[0]
    return joined


def _place_of(listing: Listing[Item]) -> str:
    if names_a_place(listing.venue):
        return venue_key(listing.venue)
    return _UNKNOWN + listing.host.encode().hex()  # one word, which no venue's name has


def _form_of(listing: Listing[Item]) -> _Form | None:
    if listing.start is None or not listing.title:
        return None
    title = title_of(listing.title, listing.venue)
    start = listing.start
    return _Form(title, _place_of(listing), start, _moments(start), names_a_place(listing.venue), listing.lasts_days)


def _moments(start: date) -> tuple[date, ...]:
    """Return a start by the wall, and with a fixed offset: Python compares two times of one zone by the wall."""
    if isinstance(start, datetime) and start.tzinfo:
        return start.replace(tzinfo=None), datetime.fromisoformat(start.isoformat())
    return (start,)


def _keys(form: _Form, place: str) -> list[Hashable]:
    """Return the keys that find an event at a place: by its start, and by its name on its day."""
    keys: list[Hashable] = [(place, moment) for moment in form.moments]
    return [*keys, (place, form.start.toordinal(), form.title.name)]


def _key_anywhere(form: _Form, is_placed: bool) -> Hashable:
    """Return the key that finds an event by its start and name, among those whose venue is known or is not."""
    return is_placed, form.moments[-1], form.title.name


def _start_likeness(one: _Form, other: _Form) -> Likeness:
    ours, theirs = one.start, other.start
    if isinstance(ours, datetime) and isinstance(theirs, datetime):
        by = -1 if ours.tzinfo and theirs.tzinfo else 0
        gap = abs(one.moments[by] - other.moments[by])
        if not gap:
            return Likeness.SAME
        return Likeness.UNSURE if gap <= _NEAR else Likeness.DIFFERENT
    if ours.toordinal() != theirs.toordinal():
        return Likeness.DIFFERENT
    if ours == theirs:
        return Likeness.SAME
    # A notice often stands in place of the time. But an exhibition is not its opening night.
    return Likeness.UNSURE if one.lasts_days != other.lasts_days else Likeness.LIKE


def _doubt(about: str, one: str, other: str, where: str = "") -> Doubt:
    return Doubt(about, min(one, other), max(one, other), where)


def _id(doubts: Iterable[Doubt]) -> str:
    return hashlib.sha256(json.dumps(sorted(doubts)).encode()).hexdigest()[:8]
