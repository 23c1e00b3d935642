"""Propose ways to cut a value out of the text around it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from workbench.learning import weights
from workbench.learning.reads.locators import could_be_label, label_cost
from workbench.runtime.documents.text import text_key
from workbench.runtime.rules.cuts import KINDS, cut_out, digit_mask, finder
from workbench.runtime.rules.reads import Cut, Kind

_KEPT = 6
_SIGNS_AT_END = re.compile(r"(\s?)([^\w\s]{1,2})(\s?)$")
_SIGNS_AT_START = re.compile(r"(\s?)([^\w\s])(\s?)")
_LABEL_AT_END = re.compile(r"(?:[^\W\d_][\w'’-]*\.?[ \xa0]){0,2}[^\W\d_][\w'’./-]*\s*:\s*$")
_WORD_AT_END = re.compile(r"[^\W\d_]+[^\w\s]{0,3}\s*[^\w\s]{0,2}\s*$")
_NUMBER_AT_END = re.compile(r"(?:[^\w\s]\s?)?\d+[.):]?\s*$")
_WORD_AT_START = re.compile(r"\s*[^\w\s]{0,2}\s*[^\W\d_]+")

Marker = tuple[float, str | None]


def cuts_for(text: str, start: int, end: int, hints: frozenset[str]) -> list[tuple[float, Cut]]:
    """The cheapest cuts that give text[start:end]."""
    value, before, after = text[start:end], text[max(0, start - 80) : start], text[end : end + 80]
    starts, ends = list(_starts(before, hints)), list(_ends(after))
    if before.strip() and not after.strip() and "\n" not in value:
        ends.append((-0.05, "\n"))  # the last line here may have others after it elsewhere
    tried = [(a + b, Cut(after=left, before=right)) for a, left in starts for b, right in ends]
    tried += [(cost + 0.2, replace(cut, last=True)) for cost, cut in tried]
    for cost, kind in _kinds(value):
        tried.append((cost, kind))
        tried += [(cost + a / 2 - 0.3 * (a < 1), replace(kind, after=left)) for a, left in starts if left]
        tried += [(cost + b / 2, replace(kind, before=right, nth=-1)) for b, right in ends if right and right != "\n"]
        pattern = finder(kind)
        place = len(pattern.findall(text[:start])) if pattern else 0
        if 0 < place < 4:
            tried += [(cost + weights.CUT_BY_COUNT / 2, replace(kind, nth=nth)) for nth in (place, -1)]
    if 0 < (line := text.count("\n", 0, start)) < 6:
        on_line = [(cost, cut) for cost, cut in tried if "\n" not in (cut.after or "")]
        tried += [
            (c + weights.CUT_BY_COUNT, replace(cut, line=n)) for c, cut in on_line if not cut.last for n in (line, -1)
        ]
    tried.sort(key=lambda pair: pair[0])
    wanted, kept = text_key(value), list[tuple[float, Cut]]()
    for cost, cut in tried:
        if len(kept) < _KEPT and text_key(cut_out(text, cut)) == wanted:
            twin = replace(cut, last=False)
            kept += [] if cut.last and any(other == twin for _, other in kept[1:]) else [(cost, cut)]
    return kept


def _starts(before: str, hints: frozenset[str]) -> Iterator[Marker]:
    if not before.strip():
        yield 0.0, None
        return
    line = before.rstrip().rpartition("\n")[2]
    if label := _LABEL_AT_END.search(line):
        words = label[0].split()
        for skipped in range(len(words)):
            if (marker := " ".join(words[skipped:])) != ":":
                whole = marker == line.strip()
                yield weights.CUT_BY_LABEL + 0.2 * (not whole) + 0.05 * len(words[skipped:]) * (not whole), marker
    elif line.strip() == before.strip() and could_be_label(line):
        yield min(label_cost(line, hints, "h2"), weights.CUT_BY_WORD) - 0.3, line.strip()
    if signs := _SIGNS_AT_END.search(line + before[len(before.rstrip()) :][:1].replace("\n", "")):
        yield weights.CUT_BY_SIGN, _spaced(signs)
    if word := _WORD_AT_END.search(line):
        yield weights.CUT_BY_WORD, word[0].strip()
    if number := _NUMBER_AT_END.search(line):  # as after "1." or "© 2026"
        yield weights.CUT_BY_WORD, number[0].strip()
    if before.endswith("\n"):
        yield weights.CUT_BY_COUNT, "\n"


def _ends(after: str) -> Iterator[Marker]:
    if not after.strip():
        yield 0.0, None
    elif after.lstrip(" \xa0").startswith("\n"):
        yield weights.CUT_BY_LABEL, "\n"
    else:
        if signs := _SIGNS_AT_START.match(after):
            yield weights.CUT_BY_SIGN * 0.7, _spaced(signs)
        if word := _WORD_AT_START.match(after):
            yield weights.CUT_BY_WORD * 0.9, word[0].strip()


def _spaced(signs: re.Match[str]) -> str:
    """A dash keeps its spaces, since names have dashes of their own."""
    needs_space = signs[2] in ("-", "–", "/", ".")
    return " " * bool(needs_space and signs[1]) + signs[2] + " " * bool(needs_space and signs[3])


def _kinds(value: str) -> Iterator[tuple[float, Cut]]:
    kinds = [cast(Kind, kind) for kind, pattern in KINDS.items() if pattern.fullmatch(value)]
    for kind in kinds:
        vague = {"word": weights.CUT_BY_COUNT, "number": 0.4}.get(kind, 0.0)
        yield weights.CUT_BY_KIND + vague, Cut(find=kind)
    mask = digit_mask(value)
    if set(kinds) <= {"word"} and "9" in mask and len(mask) < 30 and sum(map(str.isalpha, mask)) < 12:
        yield weights.CUT_BY_KIND + 0.3, Cut(like=mask)
