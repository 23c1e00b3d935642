"""The parts from which an analyst may have put a value together."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from workbench.learning.lessons import Lesson
from workbench.learning.locate.spots import Finder

_JOINERS = (" | ", "|", " · ", " • ", " – ", " - ", " / ", "; ", ", ", "\n", ".")
_PARTS = 6
_WORDS = 40


class Splitting(NamedTuple):
    joiner: str
    parts: list[str]
    types: list[str]  # of the parts

    @property
    def shape(self) -> tuple[object, ...]:
        return self.joiner, *self.types


def splittings(value: str) -> Iterator[tuple[str, list[str]]]:
    """At each sign that people join with."""
    for joiner in _JOINERS:
        parts = [part.strip() for part in value.split(joiner)]
        if 1 < len(parts) <= _PARTS and all(parts):
            yield joiner, parts
            if len(parts) > 2:
                yield joiner, [parts[0], joiner.join(parts[1:])]
                yield joiner, [joiner.join(parts[:-1]), parts[-1]]


def longest_parts(lesson: Lesson, value: str) -> list[str]:
    """A value split at spaces into the longest runs of words that stand on the page; empty if a word does not."""
    finder, words = Finder(lesson), value.split()
    parts: list[str] = []
    while words and len(parts) < _PARTS and len(words) < _WORDS:
        runs = (" ".join(words[:size]) for size in range(len(words), 0, -1))
        run = next((run for run in runs if finder.stretches(run, limit=1)), None)
        if run is None:
            return []
        parts.append(run)
        words = words[len(run.split()) :]
    return [] if words else parts


def ways_to_split(lesson: Lesson) -> Iterator[Splitting]:
    """By the value's type, at signs, and at spaces."""
    value = lesson.expected[0]
    if typed := lesson.field.value_type.parts(value, lesson.setting):
        yield Splitting(" ", [part for _, part in typed], [kind.name for kind, _ in typed])
    for joiner, parts in (*splittings(value), (" ", longest_parts(lesson, value))):
        if len(parts) > 1:
            yield Splitting(joiner.replace("\n", " "), parts, ["text"] * len(parts))
