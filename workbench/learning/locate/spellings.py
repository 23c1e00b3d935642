"""Find a typed value as the page spells it: "Fri 5 Mar" for 2027-03-05, or the end of "7–10pm" for 22:00."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from workbench.learning.lessons import Lesson
from workbench.learning.locate.index import Index
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.text import normal, word_spans
from workbench.runtime.rules.parts import Hit
from workbench.runtime.rules.steps import values_in
from workbench.runtime.values.formats import Unreadable

LONGEST_TYPED = 120  # characters
_LONGEST_CONTEXT = 3000
_LEVELS = 3  # a day, a month and a year may each have an element of their own
_ANYTHING = re.compile("")


class Spelling(NamedTuple):
    node: Node
    text: str  # the element's, or the line's
    start: int
    end: int
    alone: bool  # it is the value without help from what stands around it

    @property
    def is_whole(self) -> bool:
        return self.end - self.start == len(self.text)


def clue_for(lesson: Lesson, value: str) -> re.Pattern[str]:
    """Digits that nearly every spelling of a value has. Looking for them is far quicker than parsing."""
    clue = _own_digits(lesson, value)
    if lesson.field.value_type.is_temporal and lesson.setting.formats.time_zone:
        return re.compile(rf"{clue.pattern}|\d[Tt]\d\d:")  # a stamp in UTC has another hour, and perhaps another day
    return clue


def _own_digits(lesson: Lesson, value: str) -> re.Pattern[str]:
    kind = lesson.field.value_type
    try:
        parsed = kind.parse(value, lesson.setting).value
    except Unreadable:
        parsed = None
    if parsed is None:
        runs = [run.lstrip("0") for run in re.findall(r"\d+", value)]
        return re.compile("|".join(filter(None, runs)))
    if day := getattr(parsed, "day", None):
        return re.compile(rf"(?<!\d)0?{day}(?!\d)|\d{{6}}{day:02}")
    if hour := getattr(parsed, "hour", None):
        return re.compile(rf"(?<!\d)0?(?:{hour}|{hour % 12})(?:\d\d)?(?!\d)") if hour % 12 else _ANYTHING
    digits = re.sub(r"\D", "", str(kind.amount(parsed) or "")).strip("0")
    return re.compile(r"\D?".join(digits[:3]))


def spellings_in(lesson: Lesson, value: str, spans: Iterable[tuple[int, int | None]]) -> Iterator[Spelling]:
    """In these stretches of the index. An element is tried with a few around it, while those are short."""
    document = lesson.scope.document
    index, clue = document.aid(Index), clue_for(lesson, value)
    digits = _without_bounds(clue)  # the index has no spaces, so there one number runs into the next
    tried: set[int] = set()
    for start, end in spans:
        for holder, piece in index.pieces(start, end):
            if not digits.search(piece) or index.size(holder) > _LONGEST_CONTEXT:
                continue
            if not clue.search(_plain_digits(document.lines(holder))):
                continue
            for level, node in enumerate(islice(document.lineage(holder), _LEVELS + 1)):
                if document.key(node) in tried or index.size(node) > (LONGEST_TYPED if level > 1 else _LONGEST_CONTEXT):
                    break
                tried.add(document.key(node))
                found = list(spellings_of(lesson, value, node, document.lines(node), clue))
                yield from found
                if any(spelling.alone and not spelling.is_whole for spelling in found):
                    break


def spellings_of(lesson: Lesson, value: str, node: Node, text: str, clue: re.Pattern[str]) -> Iterator[Spelling]:
    """In one text. Where the answer itself stands in it, the analyst has chosen that part and no more."""
    if word_spans(text, value):
        return
    kind, hit = lesson.field.value_type, Hit(text, (node,))
    spans = [(0, len(text))] if len(text) < LONGEST_TYPED else []
    for found in values_in(kind.name, text, lesson.setting.language):
        spans += [(found.start, found.end), *filter(None, (found.first, found.last))]
    covered: list[tuple[int, int]] = []
    for start, end in dict.fromkeys(spans):
        part = hit.cut(start, end)
        is_part_of_found = any(start >= before and end <= after for before, after in covered)
        if is_part_of_found or not clue.search(_plain_digits(part.text)):
            continue
        one_line = part._replace(text=part.text.replace("\n", " "))
        alone = kind.could_be(one_line.text, value, lesson.setting)
        if alone or lesson.could_be(one_line, value):
            if (start, end) != (0, len(text)):
                covered.append((start, end))
            yield Spelling(node, text, start, end, alone or (start, end) != (0, len(text)))


def _without_bounds(clue: re.Pattern[str]) -> re.Pattern[str]:
    return re.compile(clue.pattern.replace(r"(?<!\d)", "").replace(r"(?!\d)", ""))


def _plain_digits(text: str) -> str:
    return text if text.isascii() else normal(text)
