"""The features that a row set has by its looks alone. `resources/search/features.toml` says what each is for."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise
from statistics import fmean, median

from workbench.learning.sampling import evenly
from workbench.learning.search.groups import Group
from workbench.learning.search.index import Box, PageIndex, found_in
from workbench.learning.search.wanted import Wanted
from workbench.learning.search.weights import Features
from workbench.learning.search.words import listed
from workbench.runtime.documents.outline import HEADING_TAGS
from workbench.runtime.documents.text import has_digits, has_letters
from workbench.runtime.rules.rows import ColumnRows, ElementRows, LineRows, Row, Rows, TimeRows

_ROWS_LOOKED_AT = 10
_MANY_PIECES = 30  # of text; a larger row is less likely a record
_PIECES_LOOKED_AT = 30
_LEVELS = 7  # around a row, whose names say what kind of list it is in
_NAMED = 0.5  # a label's score
_WORDS = 8  # letters in a text that could be a name


class Looks:
    def __init__(self, index: PageIndex, fields: Sequence[Wanted]) -> None:
        self._index = index
        telling = [one for one in fields if one.family in ("date", "time", "amount")]
        telling = [one for one in telling if not one.concept.sparse and not one.concept.of_page]
        self.types = list(dict.fromkeys("date" if one.family == "date" else one.concept.kind for one in telling))
        self._wants_figures = any(one.family == "amount" and one.is_core for one in telling)
        self._concepts = [one.concept for one in fields]

    def of_group(self, group: Group) -> Features:
        return self._features([[box] for box in evenly(group, _ROWS_LOOKED_AT)], len(group))

    def of_rows(self, rule: Rows, rows: Sequence[Row]) -> Features:
        """Return nothing for rows that cannot be records: empty ones, or some that hold each other."""
        index = self._index
        heads = [index.at(row.head) for row in rows]
        shown = [(row, head) for row, head in zip(rows, heads, strict=True) if head and (head.length or head.children)]
        is_nested = any(outer.holds(inner) for (_, outer), (_, inner) in pairwise(shown))
        if (
            not shown
            or any(_is_a_week(index, head) for _, head in shown[:2])
            or (is_nested and isinstance(rule.shape, ElementRows))
        ):
            return {}
        looked_at = evenly(shown, _ROWS_LOOKED_AT)
        if rows[0].line is None:
            features = self._features(
                [list(filter(None, map(index.at, row.members))) for row, _ in looked_at], len(shown)
            )
        else:
            features = self._of_lines([row.line or "" for row, _ in looked_at], len(shown))
            features |= _standing([head for _, head in looked_at])
        shapes = {LineRows: "lines", TimeRows: "times", ColumnRows: "turned", ElementRows: "runs"}
        return features if rule.shape == ElementRows() else features | {shapes[type(rule.shape)]: 1.0}

    def _features(self, rows: list[list[Box]], count: int) -> Features:
        index = self._index
        sizes = [max(sum(box.end - box.start for box in row), 1) for row in rows]
        texts = [[piece.text for piece in index.pieces[row[0].start : row[-1].end][:_PIECES_LOOKED_AT]] for row in rows]
        boxes = [[box for member in row for box in index.within(member)[: 3 * _PIECES_LOOKED_AT]] for row in rows]
        usual = median(sizes)
        length = fmean(sum(box.length for box in row) for row in rows)
        features = _of_size(count, usual) | _of_texts(texts, self._wants_figures) | _standing([row[0] for row in rows])
        features |= {
            "even_sizes": fmean(usual / 3 <= size <= usual * 3 for size in sizes),
            "alike": likeness(boxes),
            "with_link": fmean(any(box.link for box in row) for row in boxes),
            "with_heading": fmean(any(box.tag in HEADING_TAGS for box in row) for row in boxes),
            "share_of_page": math.sqrt(min(1.0, count * length / (index.all[0].length or 1))),
            "table_rows": rows[0][0].tag in ("tr", "json-row"),
            "table_cells": rows[0][0].tag == "td",
            "named_headers": self._named_headers(rows[0][0]),
        }
        for name in self.types:
            if name in ("date", "time"):
                counts = [sum(index.count_in(box, name) for box in row) for row in rows]
                features |= self._of_values(name, counts, count)
                features[f"list_of_{name}s"] = self._holds_lists(rows, name)
        return {name: value for name, value in features.items() if value}

    def _of_lines(self, lines: list[str], count: int) -> Features:
        features = _of_size(count, 2) | _of_texts([[line] for line in lines], self._wants_figures)
        features |= {"even_sizes": 1.0, "alike": 1.0}
        for name in self.types:
            if name in ("date", "time"):
                language = self._index.document.language
                features |= self._of_values(name, [len(found_in(name, line[:200], language)) for line in lines], count)
        return features

    def _of_values(self, name: str, counts: list[int], count: int) -> Features:
        on_page = len(self._index.holders_of(name))
        return {
            f"with_{name}": fmean(own > 0 for own in counts),
            f"more_{name}s": fmean(math.log(max(own, 1)) for own in counts),
            f"uneven_{name}s": 1 - Counter(counts).most_common(1)[0][1] / len(counts),
            f"share_of_{name}s": min(1.0, count * fmean(counts) / (on_page or 1)),
        }

    def _holds_lists(self, rows: list[list[Box]], name: str) -> bool:
        """Tell whether the rows hold unlike numbers of values of one kind, as films hold their showings."""
        holders = set(self._index.holders_of(name))
        counts: dict[object, set[int]] = {}
        for row in rows:
            inside = [box for member in row for box in self._index.within(member) if box in holders and box.length < 30]
            for kind, count in Counter((box.kind, box.parent and box.parent.kind) for box in inside).items():
                counts.setdefault(kind, set()).add(count)
        return any(len(own) > 1 or max(own) > 2 for own in counts.values())

    def _named_headers(self, row: Box) -> float:
        """Return the share of the fields that the first texts of a row's table name."""
        table = next((outer for outer in islice(row.lineage(), 1, 3) if outer.tag in ("table", "json-table")), None)
        if table is None or row.tag not in ("tr", "json-row"):
            return 0.0
        headers = [piece.text for piece in self._index.pieces[table.start : table.end][:_PIECES_LOOKED_AT]]
        headers = [text for text in headers if len(text) < 40]
        return fmean(any(concept.label_score(text) > 0 for text in headers) for concept in self._concepts)


def is_only_position(index: PageIndex, row: Box, fields: Sequence[Wanted]) -> bool:
    """Tell whether an element is the one row of a table whose headers plainly name a name, a weight and more."""
    if row.tag != "tr" or row.parent is None or row.parent.tag != "tbody" or len(row.parent.children) > 1:
        return False
    table = row.parent.parent or row.parent
    headers = [piece.text for piece in index.pieces[table.start : row.start][:_PIECES_LOOKED_AT]]
    named = {one.concept.looks for one in fields if any(one.concept.label_score(text) > _NAMED for text in headers)}
    return {"name", "share"} <= named and not named.isdisjoint(("code", "large", "count"))


def _is_a_week(index: PageIndex, box: Box) -> bool:
    """Tell whether an element is a row of a month's grid, whose cells count the days."""
    firsts = [index.pieces[child.start].text.partition(" ")[0] for child in box.children if child.length]
    if len(box.children) != 7 or len(firsts) < 3 or not all(text.isdecimal() and len(text) < 3 for text in firsts):
        return False
    return len(set(firsts)) == len(firsts) and all(int(b) in (int(a) + 1, 1) for a, b in pairwise(firsts))


def _of_size(count: int, pieces: float) -> Features:
    return {
        "count": math.log(count),
        "very_few": count < 3,
        "pieces": math.log(min(pieces, 6)),
        "many_pieces": max(0.0, math.log(pieces / _MANY_PIECES)),
    }


def _of_texts(rows: list[list[str]], wants_figures: bool) -> Features:
    has_words = [
        any(len(text) >= _WORDS and has_letters(text) and not has_digits(text[:3]) for text in row) for row in rows
    ]
    return {
        "distinct": len(set(map(tuple, rows))) / len(rows),
        "with_words": fmean(has_words),
        "with_digits": fmean(any(map(has_digits, row)) for row in rows),
        "with_figures": fmean(sum(text[:4].strip("$€£-(")[:1].isdigit() for text in row) > 0 for row in rows)
        * wants_figures,
    }


def _standing(heads: list[Box]) -> Features:
    def is_called(head: Box, words: str) -> bool:
        return any(listed(words).within(outer.marks) for outer in islice(head.lineage(), 1, _LEVELS) if outer.marks)

    few = evenly(heads, 3)
    return {
        "in_margin": fmean(head.in_margin for head in heads),
        "hidden": fmean(head.hider is not None for head in heads),
        "extract": fmean(is_called(head, "extracts") or any(o.tag == "aside" for o in head.lineage()) for head in few),
        "from_json": heads[0].tag == "json-row",
    }


def likeness(rows: Sequence[Sequence[Box]]) -> float:
    """Return how much of their make some rows share, from 0 to 1. A record's parts, unlike records, share little."""
    made_of = [{box.kind for box in row} for row in rows]
    counts = Counter(part for parts in made_of for part in parts)
    usual = {part for part, count in counts.items() if 2 * count > len(made_of)}
    return fmean([(len(parts & usual) + 1) / (len(parts | usual) + 1) for parts in made_of] or [0.0])
