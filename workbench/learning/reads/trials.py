"""Keep the reads that reproduce the answer key."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from math import inf

from workbench.learning import weights
from workbench.learning.lessons import Lesson
from workbench.learning.reads.candidates import Candidate
from workbench.learning.search.options import Search
from workbench.runtime.documents.document import METADATA_TAGS
from workbench.runtime.documents.labels import MANY
from workbench.runtime.documents.text import label_key, squeezed
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.steps import Distinct, Join, NoHeadings

Key = frozenset[str]  # a cell's value, for comparing

_TRIES_PER_ROUTE = 40
_TRIES_WHEN_COSTLY = 3
_FEW = 10  # elements to try a cut on


@dataclass(eq=False)
class Trial:
    """A read that is right or empty on every lesson."""

    read: Read
    cost: float
    right: dict[Lesson, Cell]  # the lessons with a value that it reproduces
    repeats: bool
    elsewhere: list[Cell] = field(default_factory=list)  # what it finds on the other pages
    keys: list[Key] = field(default_factory=list)
    strays: bool = False  # it finds something in a row that is no record

    def observe(self, others: list[Lesson]) -> None:
        records = [other for other in others if other.is_record]
        self.elsewhere = [other.run(self.read) for other in records]
        self.keys = list(map(value_key, records, self.elsewhere))
        blanks = [other for other in others if not other.is_record and self.read.place.is_own]
        self.strays = any(other.run(self.read).hits for other in blanks)

    @property
    def first(self) -> Cell:
        return next(iter(self.right.values()))

    @property
    def on_anchor(self) -> bool:
        return all(lesson.anchor is None or lesson.accepts(cell) for lesson, cell in self.right.items())

    @property
    def is_wide(self) -> bool:
        """Whether it goes through a great many of a page's elements for its label, which takes as long as parsing."""
        place, scope = self.read.place, self.first.scope
        if not (isinstance(place, Elements) and place.is_labelled and scope.is_page):
            return False
        return len(scope.select(place.css)) >= MANY

    @property
    def in_body(self) -> bool:
        """Whether it reads the page's body rather than its metadata."""
        return self.read.json_path is None and self.first.document.tag(self.first.node) not in METADATA_TAGS

    @cached_property
    def place(self) -> tuple[object, ...]:
        """Reads with the same place take their value from the same element."""
        return self.first.document.key(self.first.node), *(self.read.json_path or "").split(".")[:2]


def value_key(lesson: Lesson, cell: Cell) -> Key:
    return frozenset(map(lesson.identity, lesson.value(cell)))


def has_several(lesson: Lesson, cell: Cell) -> bool:
    if lesson.field.many or len(cell.hits) < 2:
        return False
    first, *others = cell.texts
    kind = lesson.field.value_type
    return any(text != first and not kind.agree(text, first, lesson.setting) for text in others)


def try_read(read: Read, cost: float, lessons: list[Lesson], must_find: Lesson | None = None) -> Trial | None:
    """None if the read gives a wrong value anywhere, or no value at all."""
    right = {}
    for lesson in lessons:
        cell = lesson.run(read)
        if not cell.hits:
            if lesson is must_find or (cell.placeholder and lesson.expected):
                return None
        elif lesson.matches(cell):
            right[lesson] = cell
        elif _only_repeats(lesson, cell) and Distinct() not in read.steps:
            distinct = replace(read, steps=(*read.steps, Distinct()))
            return try_read(distinct, cost + weights.DROPS_REPEATS, lessons, must_find)
        elif _only_headings(lesson, cell) and NoHeadings() not in read.steps:
            items = replace(read, steps=(*read.steps, NoHeadings()))
            return try_read(items, cost + weights.DROPS_HEADINGS, lessons, must_find)
        else:
            return None
    if not right:
        return None
    repeats = any(map(has_several, right, right.values()))
    if repeats:
        cost += weights.FIRST_OF_SEVERAL
    if read.cuts and isinstance(read.place, Elements) and len(read.place.nodes(next(iter(right)).scope)) > _FEW:
        cost += weights.SIFTING
    return Trial(read, cost, right, repeats)


def is_its_header(lesson: Lesson, read: Read) -> bool:
    """Whether a read takes a cell of this very record for its column's header, in a table that has none."""
    scope = lesson.scope
    if read.header_key is None or scope.is_page or lesson.run(read).hits:
        return False
    return any(label_key(scope.document.text(cell)) == read.header_key for cell in scope.select("td"))


def _only_repeats(lesson: Lesson, cell: Cell) -> bool:
    return lesson.field.many and len(cell.hits) > len(lesson.expected) == len(value_key(lesson, cell))


def _only_headings(lesson: Lesson, cell: Cell) -> bool:
    if not lesson.field.many or not 1 < len(lesson.expected) < len(cell.hits):
        return False
    return lesson.matches(cell.with_hits(list(NoHeadings().apply(cell.hits, None))))


def fitting_reads(candidates: list[Candidate], lessons: list[Lesson], search: Search) -> list[Trial]:
    """Try candidates in order of cost, with room for each origin. The first lesson is the one they came from."""
    wanted, breadth = sum(bool(lesson.expected) for lesson in lessons), search.breadth
    kept: Counter[object] = Counter()
    tried: Counter[object] = Counter()
    seen: set[Read] = set()
    trials: list[Trial] = []
    total = 0
    cheapest = inf  # of the reads that fit every answer
    for candidate in sorted(candidates, key=lambda candidate: candidate.cost):
        if not candidate.clicked and (total >= breadth.kept or len(seen) >= breadth.tries):
            continue
        is_costly = candidate.cost > cheapest + weights.WITNESS_MARGIN and not candidate.clicked
        route = (candidate.origin, route_of(candidate.read))
        if is_costly and (kept[route] or tried[route] >= _TRIES_WHEN_COSTLY):  # it could only serve as a backup
            continue
        if kept[route] >= breadth.per_route or tried[route] >= _TRIES_PER_ROUTE or candidate.read in seen:
            continue
        search.check()
        seen.add(candidate.read)
        tried[route] += 1
        if not _starts_right(lessons[0], candidate.read):
            continue
        if trial := try_read(candidate.read, candidate.cost, lessons, must_find=lessons[0]):
            trials.append(trial)
            astray = candidate.clicked and not trial.on_anchor  # it finds an earlier twin of the clicked element
            if len(trial.right) == wanted and not trial.repeats and not astray:
                kept[route] += 1
                total += 1
                cheapest = min(cheapest, trial.cost)
    return trials


def _starts_right(lesson: Lesson, read: Read) -> bool:
    """Most reads are wrong from their first text on, and the rest of what they find takes long to work out."""
    if read.steps == (Join(),):
        first = replace(read, steps=()).run(lesson.scope, limit=1)
        return bool(first) and squeezed(lesson.expected[0]).startswith(squeezed(first[0].text))
    kind = lesson.field.value_type
    if not (kind.is_text or kind.is_link):
        return True
    first = read.run(lesson.scope, kind.is_link, limit=1)
    if first and lesson.field.many and first[0].text.endswith(":"):  # a sub-heading may be dropped yet
        return True
    return bool(first) and lesson.identity(first[0].text) in lesson.identities


@lru_cache(maxsize=8192)
def route_of(read: Read) -> tuple[str, ...]:
    """What a read depends on. A change that breaks one route tends to spare the others."""
    if read.json_path is not None:
        return ("json", "class") if any(map(_has_names, read.selectors())) else ("json",)
    if read.counts:
        return ("position",)
    names = "class" if any(map(_has_names, read.selectors())) else "tag"
    return (names, "label") if isinstance(read.place, Elements) and read.place.is_labelled else (names,)


@lru_cache(maxsize=8192)
def _has_names(css: str) -> bool:
    return "[class" in css or bool(re.search("[.#]", re.sub(r"\[[^\]]*\]", "", css)))
