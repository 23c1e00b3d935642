"""Whether a typed value is what its text means."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal, Self

from ..documents.grid import Grids
from ..documents.text import has_digits
from ..rules.cells import Cell
from ..values.completion import WRONG_WEEKDAY
from ..values.formats import Unreadable
from ..values.scales import scale_note
from ..values.stray_years import STRAY_YEAR
from ..values.value_type import Setting
from .check import Check, Samples
from .problems import Kind, Problem, problem

_WORD = re.compile(r"[^\W\d_]+|[^\w\s.,:]")
_LEAST_ALIKE = 3  # values with the same words beside them, which shows that those are the site's own
_SCALE_NAMES = {0: "ones", 3: "thousands", 6: "millions", 9: "billions"}
_OTHER_MARK = {".": re.compile(r",(?<=\d,)\d\d?(?![\d,.])"), ",": re.compile(r"\.(?<=\d\.)\d\d?(?![\d,.])")}
# UTF-8 that was read as a Western encoding: a lead byte and its followers, each shown as a character of its own.
_FOLLOWER = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_MISREAD = re.compile(
    "(?=[\ufffdÂ-ÅÎ-Ñ×-Ùà-íð])"  # the first character rules out nearly every place at once
    f"(?:\ufffd|[ÂÃ][\x80-\xbf]|(?<=[a-z])[ÃÄÅ]{_FOLLOWER}|Ã{_FOLLOWER}(?=[a-z])|â[€\x80‚„]{_FOLLOWER}"
    f"|(?:[ÎÏÐÑ×ØÙ]{_FOLLOWER}){{2}}|(?:[à-í]{_FOLLOWER}{{2}}){{2}}|ðŸ)"
)


@dataclass(frozen=True)
class Words(Check):
    """Words beside a value may change its meaning, as in "Save $5". These are known not to."""

    known: tuple[str, ...] = ()
    kind: Literal["words"] = "words"

    @classmethod
    def learn(cls, samples: Samples) -> Self | None:
        """Confirming a number's text does not confirm its meaning. Words do less to a date."""
        kind = samples.field.value_type
        if kind.is_text or kind.is_link:
            return None
        cells = samples.typed_out if kind.is_numeric else samples.confirmed
        known = {words for cell in cells for words in cell.words if words and not _contradiction(words)}
        for (
            cell
        ) in samples.typed_out:  # a wrong weekday or year is known by its whole text, so that it excuses no other
            known.update(text for text, words in zip(cell.texts, cell.words, strict=False) if _contradiction(words))
        return cls(tuple(sorted(known)))

    def suspects(self, cells: Sequence[Cell]) -> Sequence[Cell]:
        return [cell for cell in cells if any(cell.words)]

    def problems(self, cell: Cell) -> Iterator[Problem]:
        for hit, words, value in zip_longest(cell.hits, cell.words, cell.values):
            if words and (kind := _contradiction(words)):
                if hit.text not in self.known:
                    yield problem(kind, hit.text, value)
            elif words and not any(_has_all(known, words) for known in self.known):
                yield problem(Kind.WORDS, hit.text, words)


def _contradiction(words: str) -> Kind | None:
    """Return the kind of problem, if these words say that a date is at odds with its weekday or its neighbours."""
    if WRONG_WEEKDAY in words:
        return Kind.WEEKDAY
    return Kind.STRAY_YEAR if STRAY_YEAR in words else None


def _has_all(known: str, words: str) -> bool:
    return known == words or all(word in known for word in _WORD.findall(words) or [words])


@dataclass(frozen=True)
class Alone(Check):
    """The read cuts the same words off every figure, or none. Others may change the meaning, as in "£5 off"."""

    known: tuple[str, ...] = ()
    kind: Literal["alone"] = "alone"

    @classmethod
    def learn(cls, samples: Samples) -> Self | None:
        cells = [*samples.confirmed, *samples.seen]
        if not samples.field.value_type.is_numeric or not all(cell.read and cell.read.cuts for cell in cells):
            return None
        forms = {_cut_off(cell).casefold() for cell in cells}
        if forms <= {""}:
            return cls()
        if len(forms) == 1 and len(cells) >= _LEAST_ALIKE and not has_digits(words := forms.pop()):
            return cls(tuple(words.split()))
        return cls() if all(_is_plain(cell, _line_of(cell)) for cell in cells) else None

    def problems(self, cell: Cell) -> Iterator[Problem]:
        new = [word for word in _cut_off(cell).split() if word.casefold() not in self.known]
        if new:
            line = _line_of(cell)
            if not _is_plain(cell, self._without_known(line)):
                yield problem(Kind.WORDS, line, " ".join(new))

    def _without_known(self, line: str) -> str:
        return re.sub(r"\w+", lambda word: "" if word[0].casefold() in self.known else word[0], line).strip()


def _line_of(cell: Cell) -> str:
    """Return the line that a read cut the value from."""
    hit = cell.hits[0]
    return hit.before.rpartition("\n")[2] + hit.text + hit.after.partition("\n")[0]


def _cut_off(cell: Cell) -> str:
    hit = cell.hits[0]
    if not (hit.before or hit.after):
        return ""
    return " ".join(re.findall(r"\w+", hit.before.rpartition("\n")[2] + " " + hit.after.partition("\n")[0]))


def _is_plain(cell: Cell, line: str) -> bool:
    """Whether the type accounts for every word, as it does for "from £5"."""
    try:
        return not cell.field.value_type.parse(line, cell.setting).words
    except Unreadable:
        return False


@dataclass(frozen=True)
class Scale(Check):
    """What a table says of its units, as in "in thousands", is what it said when it was confirmed."""

    noted: int = 0
    kind: Literal["scale"] = "scale"

    @classmethod
    def learn(cls, samples: Samples) -> Self | None:
        cells = samples.confirmed
        if not samples.field.value_type.is_numeric or not all(cell.context().is_in_table for cell in cells):
            return None
        notes = set(map(noted_scale, cells))
        return cls(notes.pop()) if len(notes) == 1 else None

    def suspects(self, cells: Sequence[Cell]) -> Sequence[Cell]:
        standings = cells[0].document.aid(Grids).standings([cell.hits[0].nodes[0] for cell in cells])
        one_of_each = dict(zip(standings, cells, strict=True))
        return cells if any(noted_scale(cell) != self.noted for cell in one_of_each.values()) else ()

    def problems(self, cell: Cell) -> Iterator[Problem]:
        """A scale that was taught as the note's follows the note."""
        noted = noted_scale(cell)
        if noted != self.noted and not (noted and noted == cell.setting.scale):
            yield problem(Kind.OTHER_SCALE, cell.text, _scale_name(noted), _scale_name(self.noted))


def noted_scale(cell: Cell) -> int:
    """The same for a whole column, so it is worked out once."""
    notes = cell.context().table_notes()
    known = cell.document.aid(_noted_scales)
    if notes.texts not in known:
        known[notes.texts] = scale_note(notes, cell.setting)
    return known[notes.texts]


def _noted_scales(document: object) -> dict[tuple[str, ...], int]:
    return {}


def _scale_name(power: int) -> str:
    return _SCALE_NAMES.get(power, f"units of {10**power:,}")


def may_have_other_mark(lines: str, setting: Setting) -> bool:
    """Return whether `other_mark` may find anything in a column, given its texts one to a line."""
    mark = setting.formats.decimal_mark
    return bool(mark and _OTHER_MARK[mark].search(lines))


def other_mark(cell: Cell) -> Iterator[Problem]:
    """Machine-readable numbers have a point whatever the site's language."""
    mark = cell.setting.formats.decimal_mark
    if not (mark and cell.read and cell.read.is_shown):
        return
    for hit in cell.hits:
        if _OTHER_MARK[mark].search(hit.text) and cell.field.value_type.is_numeric:
            yield problem(Kind.OTHER_MARK, hit.text)


def may_be_damaged(lines: str) -> bool:
    """Return whether `damage` may find anything in a column, given its texts one to a line."""
    return "_files/" in lines or (not lines.isascii() and bool(_MISREAD.search(lines)))


def damage(cell: Cell) -> Iterator[Problem]:
    for text in cell.texts:
        if not text.isascii() and _MISREAD.search(text):
            yield problem(Kind.ENCODING, text)
        if cell.field.is_link and "_files/" in text and "/" not in text.rpartition("_files/")[2]:
            yield problem(Kind.SAVED_COPY, text)
