"""Propose ways to cut a value out of the text around it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from workbench.learning import weights
from workbench.learning.reads.locators import label_cost
from workbench.runtime.documents.labels import could_be_label
from workbench.runtime.documents.text import has_digits, has_letters, text_key
from workbench.runtime.rules.schema import TypeName
from workbench.runtime.rules.steps import Between, Find, Like, Line, Rest, Word, digit_mask, mask_pattern, values_in
from workbench.runtime.values.types import TYPES

Cuts = tuple[Line | Between | Find | Like | Rest | Word, ...]
Priced = tuple[float, Cuts]

_KEPT = 6
_REACH = 80
_COUNTED = 4
_LINES = 6
_LONGEST_LINE = 200
_BESIDE_WORDS: tuple[TypeName, ...] = ("date", "time", "money")
_SIGNS_AT_END = re.compile(r"(\s?)([^\w\s]{1,2})(\s?)$")
_SIGNS_AT_START = re.compile(r"(\s?)([^\w\s])(\s?)")
_LABEL_AT_END = re.compile(r"(?:[^\W\d_][\w'’-]*\.?[ \xa0]){0,2}[^\W\d_][\w'’./-]*\s*:\s*$")
_WORD_AT_END = re.compile(r"[^\W\d_]+[^\w\s]{0,3}\s*[^\w\s]{0,2}\s*$")
_NUMBER_AT_END = re.compile(r"(?:[^\w\s]\s?)?\d+[.):]?\s*$")
_WORD_AT_START = re.compile(r"\s*[^\w\s]{0,2}\s*[^\W\d_]+")


class Marker(NamedTuple):
    cost: float
    text: str | None
    is_label: bool = False


class Form(NamedTuple):
    """A way to know the value by its looks: as the first of its kind, the last, and at its own place."""

    cost: float
    first: Find | Like | Word
    last: Find | Like | Word
    own: Find | Like | Word


@lru_cache(maxsize=2048)
def cuts_for(text: str, start: int, end: int, hints: frozenset[str], language: str | None) -> list[Priced]:
    """The cheapest cuts that give text[start:end]."""
    starts = list(_starts(text[max(0, start - _REACH) : start], hints))
    ends = list(_ends(text[end : end + _REACH]))
    if text[:start].strip() and not text[end:].strip() and "\n" not in text[start:end]:
        ends.append(Marker(weights.TO_LINE_END, "\n"))
    tried = [*_by_markers(starts, ends), *_by_form(text, start, end, language, starts, ends)]
    tried += _between_bars(text, start)
    tried += _beside_values(text, start, end, language)
    line = text.count("\n", 0, start)
    if 0 < line < _LINES:
        tried += _on_a_line(tried, line)
    tried.sort(key=lambda pair: pair[0])
    kept: list[Priced] = []
    for cost, cuts in tried:
        if text_key(_cut_out(text, cuts, language)) == text_key(text[start:end]) and not _is_spare(cuts, kept):
            kept.append((cost, cuts))
        if len(kept) == _KEPT:
            break
    return kept


def _cut_out(text: str, cuts: Cuts, language: str | None) -> str:
    for cut in cuts:
        start, end = cut.span(text, language) or (0, 0)
        text = text[start:end]
    return text


def _is_spare(cuts: Cuts, kept: list[Priced]) -> bool:
    """Going by the last marker is worth trying for the best cut, or where the first will not do."""
    if len(cuts) != 1 or not isinstance(cuts[0], Between) or not cuts[0].last:
        return False
    return any(other == (Between(cuts[0].after, cuts[0].before),) for _, other in kept[1:])


def _by_markers(starts: list[Marker], ends: list[Marker]) -> Iterator[Priced]:
    for left in starts:
        for right in ends:
            if left.text or right.text:
                yield left.cost + right.cost, (Between(left.text, right.text),)
                yield left.cost + right.cost + weights.LAST_MARKER, (Between(left.text, right.text, last=True),)


def _between_bars(text: str, start: int) -> Iterator[Priced]:
    """The third or a later part of a line such as "5.3. | 20:00 | Moss Trio | Folk"."""
    signs = _SIGNS_AT_END.search(text[max(0, start - _REACH) : start])
    if signs is None or "\n" in text:
        return
    sign = _spaced(signs)
    count = text.count(sign, 0, start)
    if 1 < count <= _COUNTED:
        cost = weights.AFTER_SIGN + weights.BEFORE_SIGN + weights.CUT_BY_LINE
        yield cost, (*[Between(sign)] * (count - 1), Between(sign, sign))


def _by_form(
    text: str, start: int, end: int, language: str | None, starts: list[Marker], ends: list[Marker]
) -> Iterator[Priced]:
    for form in _forms(text, start, end, language):
        yield form.cost, (form.first,)
        for left in starts:
            if left.text:
                label = weights.LABEL_WITH_KIND if left.is_label else 0.0
                cost = form.cost + weights.MARKER_WITH_KIND * left.cost + label
                yield cost, (Between(left.text), form.first)
                if left.text.endswith(":") and len(left.text.split()) == 1:  # elsewhere it may be "Start & doors:"
                    yield cost + weights.NEXT_CHOICE, (Between(left.text.rstrip(":")), form.first)
        for right in ends:
            if right.text and right.text != "\n":
                yield form.cost + weights.MARKER_WITH_KIND * right.cost, (Between(before=right.text), form.last)
        if 0 < form.own.nth < _COUNTED:
            yield form.cost + weights.CUT_BY_COUNT, (form.own,)
            yield form.cost + weights.CUT_BY_COUNT, (form.last,)


def _beside_values(text: str, start: int, end: int, language: str | None) -> Iterator[Priced]:
    """For words that nothing but a date, a time or a price stands beside."""
    if len(text) > _LONGEST_LINE or "\n" in text or not has_letters(text[start:end]):
        return
    around = f"{text[:start]}\n{text[end:]}"
    types = tuple(name for name in _BESIDE_WORDS if has_digits(around) and values_in(name, around, language))
    if types:
        yield weights.BESIDE_VALUES, (Rest(types),)


def _on_a_line(tried: list[Priced], line: int) -> list[Priced]:
    """The whole line, or any cut that can do without the lines before it."""
    within = [(0.0, Cuts())]
    for cost, cuts in tried:
        if not any(isinstance(cut, Between) and (cut.last or cut.after == "\n") for cut in cuts):
            within.append((cost, cuts))
    return [(cost + weights.CUT_BY_LINE, (Line(nth), *cuts)) for cost, cuts in within for nth in (line, -1)]


def _starts(before: str, hints: frozenset[str]) -> Iterator[Marker]:
    if not before.strip():
        yield Marker(0.0, None)
        return
    line = before.rstrip().rpartition("\n")[2]
    if label := _LABEL_AT_END.search(line):
        yield from _label_endings(label[0].split(), line.strip())
    elif line.strip() == before.strip() and could_be_label(line):
        cost = min(label_cost(line, hints, weights.HEADING_AS_LABEL), weights.AFTER_WORD) + weights.OPENING_LABEL
        yield Marker(cost, line.strip(), is_label=cost < weights.LABEL)
    space = before[len(before.rstrip()) :][:1].replace("\n", "")
    if signs := _SIGNS_AT_END.search(line + space):
        yield Marker(weights.AFTER_SIGN, _spaced(signs))
    if word := _WORD_AT_END.search(line):
        yield Marker(weights.AFTER_WORD, word[0].strip())
    if number := _NUMBER_AT_END.search(line):  # as after "1." or "© 2026"
        yield Marker(weights.AFTER_WORD, number[0].strip())
    if before.endswith("\n"):
        yield Marker(weights.CUT_BY_LINE, "\n")


def _label_endings(words: list[str], line: str) -> Iterator[Marker]:
    for skipped in range(len(words)):
        marker = " ".join(words[skipped:])
        if marker == line:
            yield Marker(weights.CUT_BY_LABEL, marker, is_label=True)
        elif marker != ":":
            cost = weights.CUT_BY_LABEL + weights.PART_OF_LABEL + weights.PER_MARKER_WORD * (len(words) - skipped)
            yield Marker(cost, marker, is_label=True)


def _ends(after: str) -> Iterator[Marker]:
    if not after.strip():
        yield Marker(0.0, None)
    elif after.lstrip(" \xa0").startswith("\n"):
        yield Marker(weights.CUT_BY_LABEL, "\n")
    else:
        if signs := _SIGNS_AT_START.match(after):
            yield Marker(weights.BEFORE_SIGN, _spaced(signs))
        if word := _WORD_AT_START.match(after):
            yield Marker(weights.BEFORE_WORD, word[0].strip())


def _spaced(signs: re.Match[str]) -> str:
    """A dash keeps its spaces, since names have dashes of their own."""
    if signs[2] not in ("-", "–", "/", "."):
        return signs[2]
    return re.sub(r"\s", " ", signs[0])


def _forms(text: str, start: int, end: int, language: str | None) -> Iterator[Form]:
    value = text[start:end]
    typed = list(_typed_forms(text, start, end, language)) if has_digits(value) or len(value) < _REACH else []
    yield from typed
    if len(value.split()) == 1:
        yield Form(weights.CUT_BY_WORD, Word(), Word(-1), Word(len(text[:start].split())))
    mask = digit_mask(value)
    if not typed and "9" in mask and len(mask) < 30 and sum(map(str.isalpha, mask)) < 12:
        place = len(mask_pattern(mask).findall(text[:start]))
        yield Form(weights.CUT_BY_MASK, Like(mask), Like(mask, -1), Like(mask, place))


def _typed_forms(text: str, start: int, end: int, language: str | None) -> Iterator[Form]:
    """For each type that finds just this stretch: as a whole value, or as one end of a range."""
    for name, kind in TYPES.items():
        if kind.is_text or (not values_in(name, text[start:end], language) and not has_digits(text[start:end])):
            continue
        cost = weights.CUT_BY_NUMBER if name == "number" else weights.CUT_BY_KIND
        for place, found in enumerate(values_in(name, text, language)):
            whole = (found.start, found.end) == (start, end)
            if whole and not found.first and kind.is_temporal:
                yield Form(cost, Find(name, 0, "start"), Find(name, -1, "start"), Find(name, place, "start"))
            elif whole:
                yield Form(cost, Find(name), Find(name, -1), Find(name, place))
            elif (start, end) == found.first:
                yield Form(cost, Find(name, 0, "start"), Find(name, -1, "start"), Find(name, place, "start"))
            elif (start, end) == found.last:
                yield Form(cost, Find(name, 0, "end"), Find(name, -1, "end"), Find(name, place, "end"))
