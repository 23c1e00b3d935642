"""Values that are made like those of a column. Where the rows do not read them, the rows are too few or too large."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice

from workbench.learning.search.assignment import Choice
from workbench.learning.search.forms import is_list_of_times
from workbench.learning.search.index import Box, PageIndex
from workbench.learning.search.kept_rows import Texts
from workbench.learning.search.records import Record
from workbench.learning.search.row_standing import is_in_archive, table_kind
from workbench.learning.search.weights import Features
from workbench.runtime.rules.cells import Cell

USUALLY = 0.7  # the share of rows with a value, above which a gap is worth a second look
_MOST_MISSED = 20
_LONGEST_TEASER = 300  # characters
_LOOKED_AT = 3  # rows
_TEASER_LEVELS = 5


def like_values(choice: Choice, rows: Sequence[Record]) -> list[Box]:
    """Return the first page's elements that are made like those of a column, and hold such a value."""
    index = rows[0].index
    own = [index.at(cell.node) for cell in choice.column.cells if cell.hits and cell.document is rows[0].document]
    kinds = Counter(_path_of(box) for box in own if box)
    if not kinds:
        return []
    usual, is_hidden = kinds.most_common(1)[0][0], any(box and box.hider for box in own)
    family = choice.wanted.family
    alike = [box for box in index.all if box.tag == usual[0][0] and _path_of(box) == usual and not box.in_margin]
    alike = [box for box in alike if is_hidden or box.hider is None]
    if family == "name" or not choice.column.read.is_shown:
        return [box for box in alike if box.length or family != "name"]
    return [box for box in alike if index.count_in(box, family)]


def _path_of(box: Box) -> tuple[tuple[str, str], ...]:
    """Return an element's kind, and the tags around it. One with no class goes by the classes of those too."""
    near = list(islice(box.lineage(), 3))
    named = next((level for level, outer in enumerate(near) if outer.kind[1]), len(near))
    if not named:
        return (box.kind,)
    return tuple(outer.kind if level <= named else (outer.tag, "") for level, outer in enumerate(near[: named + 2]))


def leading_choice(choices: dict[str, Choice]) -> Choice | None:
    """Return the choice whose values best tell records apart: the time, or else the date, or else the title."""
    by_family = {choice.wanted.family: choice for choice in reversed(choices.values()) if not choice.wanted.field.many}
    own = [by_family[family] for family in ("time", "date", "name") if family in by_family]
    return next((choice for choice in own if choice.column.is_own and choice.column.fill > USUALLY), None)


def like_value_features(choices: dict[str, Choice], rows: Sequence[Record], kept: dict[Record, Texts]) -> Features:
    listing = rows[0].scope.listing
    features: Features = {}
    for choice in choices.values():
        family, column = choice.wanted.family, choice.column
        if family not in ("name", "date", "time") or choice.wanted.concept.sparse or choice.wanted.field.many:
            continue
        if column.is_own and rows[0].scope.row.line is None and not any(map(_is_a_cell, column.cells[:_LOOKED_AT])):
            texts: dict[int | None, set[str]] = defaultdict(set)
            for box in like_values(choice, rows):
                texts[listing.owner(box.node)].add(rows[0].index.text(box))
            counts = {len(own) for row, own in texts.items() if row is not None}
            features[f"like_{family}s"] = len(counts) > 1 or max(counts, default=0) > 2
        if family == "name" and not column.is_own and column.distinct > 1:
            features["name_outside"] = len(like_values(choice, rows)) >= len(kept)
        if family == "time" and any(
            is_list_of_times(cell.hits[0].text + cell.hits[0].after) for cell in column.cells if cell.hits
        ):
            features["like_times"] = 1.0
    return features


def missed_values(choices: dict[str, Choice], rows: Sequence[Record], kept: dict[Record, Texts]) -> list[Box]:
    first, leading = rows[0], leading_choice(choices)
    if leading is None or first.scope.row.line is not None:
        return []
    if not all(cell.scope.owns(cell.node) for cell in leading.column.cells if cell.hits):  # it joins a heading
        return []
    outside = [box for box in like_values(leading, rows) if first.scope.listing.owner(box.node) is None]
    if first.head.tag == "tr":  # every table has cells, so only one with the same headers may have more records
        own_table = table_kind(first.document, first.head.node)
        outside = [box for box in outside if table_kind(first.document, box.node) in (None, own_table)]
    current = [box for box in outside[:_MOST_MISSED] if not is_in_archive(first, box)]
    names = _names_of(kept) if current else set()
    return [box for box in current if not _is_in_a_copy(first, box, names)]


def _names_of(kept: dict[Record, Texts]) -> set[str]:
    """Return each record's longest text of several words. There are none, if they do not tell most records apart."""
    names = {max(texts.values(), key=lambda text: len(text) * (" " in text), default="") for texts in kept.values()}
    return names - {""} if len(names) > len(kept) / 2 else set()


def _is_in_a_copy(row: Record, box: Box, names: set[str]) -> bool:
    """Tell whether an element is part of a teaser for one of the records: its name is there too."""
    around = [outer for outer in islice(box.lineage(), _TEASER_LEVELS) if outer.length < _LONGEST_TEASER][-1:]
    text = " ".join(row.document.text(outer.node) for outer in around)
    return any(name in text for name in names)


def _is_a_cell(cell: Cell) -> bool:
    """Tell whether a value is all of a table's cell. The cells beside it are made alike, and mean other things."""
    box = cell.document.aid(PageIndex).at(cell.node) if cell.hits else None
    return box is not None and box.wrappers()[-1].tag in ("td", "th", "json-cell") and not box.kind[1]
