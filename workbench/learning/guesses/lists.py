"""Find the lists of a page: repeated elements, runs under headings, lines, and tables of embedded JSON."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from statistics import median

from workbench.learning.guesses import weights
from workbench.learning.guesses.boxes import Box, Boxes
from workbench.learning.guesses.concepts import Concept
from workbench.learning.guesses.promise import ROWS_LOOKED_AT, standing_of, structure_of, texts_of, typed_share
from workbench.learning.guesses.thinning import thin_out
from workbench.learning.reads.names import css_string, names_of, tag_name
from workbench.learning.reads.selectors import selectors
from workbench.learning.sampling import evenly
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.json_tables import TABLE_TAG, unfold_json
from workbench.runtime.documents.outline import HEADING_TAGS
from workbench.runtime.documents.text import has_digits
from workbench.runtime.rules.rows import ElementRows, LineRows, Row, Rows
from workbench.runtime.rules.scopes import page_scope

_NO_ROWS = ("html", "body", "th", "b", "i", "em", "strong", "br", "label", "button", "json-cell", "json-row", TABLE_TAG)
_RUN_HEADS = (*HEADING_TAGS, "dt", "tr", "p", "div")
_GROUPS_LOOKED_AT = 40
_GROUPS_NAMED = 10  # get selectors
_LONGEST_RUN = 8  # siblings in one row
_OTHER_TABLES = 2
_JSON_TABLES = 3
_DAY_NUMBER = re.compile(r"[0-3]?[0-9]")
_CLASS_NAME = re.compile(r"[\w*-]+(?:\.[^.]+|\[(?:class\*|itemtype|itemprop|role|data-testid)=.*)")


@dataclass(frozen=True)
class Found:
    rows: Rows
    members: list[Row]
    promise: float  # from its looks alone
    standing: float  # a factor for where it stands


def lists_in(document: Document, kinds: Collection[str]) -> list[Found]:
    """Most promising first. `kinds` are the types of value that a record should hold."""
    page = document.aid(Boxes)
    groups = sorted(_groups(page), key=lambda group: -structure_of(page, group))[:_GROUPS_LOOKED_AT]
    groups.sort(key=lambda group: -structure_of(page, group) * typed_share(page, texts_of(page, group), kinds))
    proposed = [rows for group in groups[:_GROUPS_NAMED] for rows in _rows_for(page, group)]
    return _distinct(page, [*proposed, *_runs(page), *_lines(page)], kinds)


def json_lists_in(document: Document, concepts: Sequence[Concept], kinds: Collection[str]) -> list[Found]:
    """Those of the tables of embedded JSON whose keys best name the concepts."""
    if not unfold_json(document):
        return []
    thin_out(document)
    page = document.aid(Boxes)
    proposed = []
    for table in sorted(document.select(TABLE_TAG), key=lambda one: -_named(document, one, concepts))[:_JSON_TABLES]:
        if (name := document.attributes(table)["name"]).isprintable():
            if page.at(table) is None:
                page.add(table)
            proposed.append(Rows(f"{TABLE_TAG}[name={css_string(name)}] > json-row"))
    return _distinct(page, proposed, kinds)


def _named(document: Document, table: Node, concepts: Sequence[Concept]) -> float:
    head, *rows = document.children(table)
    keys = [document.source(cell) for cell in document.children(head)]
    return math.log2(len(rows) or 1) * (1 + sum(max(0.0, *map(concept.label_score, keys)) for concept in concepts))


def _distinct(page: Boxes, proposed: Sequence[Rows], kinds: Collection[str]) -> list[Found]:
    """The first way to each different set of rows."""
    document = page.document
    found: dict[tuple[object, ...], Found] = {}
    for rows in dict.fromkeys(proposed):
        members = rows.find(document)
        boxes = [page.at(row.head) for row in members]
        heads = [box for box in boxes if box and box.length]
        key = (rows.shape, *(box.wrappers()[-1].number for box in heads))
        if len(heads) < 2 or key in found or any(_is_a_week(page, head) for head in heads[:2]):
            continue
        if isinstance(rows.shape, ElementRows) and any(outer.holds(inner) for outer, inner in pairwise(heads)):
            continue
        texts = [row.line or " ".join(map(document.text, row.members)) for row in evenly(members, ROWS_LOOKED_AT)]
        standing = standing_of(heads) * (1.0 if rows.shape == ElementRows() else weights.SPANNING)
        structure = structure_of(page, heads) if rows.shape == ElementRows() else math.log2(1 + len(heads)) * standing
        found[key] = Found(rows, members, structure * typed_share(page, texts, kinds), standing)
    return sorted(found.values(), key=lambda one: -one.promise)


def _class_names(page: Boxes, box: Box) -> list[str]:
    if not box.attributes:
        return []
    return [css for _, css in names_of(page.document, box.node) if _CLASS_NAME.fullmatch(css)][:3]


def _groups(page: Boxes) -> list[list[Box]]:
    """Like elements under like parents, wherever two stand side by side, or each nearly fills its parent."""
    pools: dict[tuple[str, ...], list[Box]] = defaultdict(list)
    repeated = set()
    for parent in page.all:
        children = [child for child in parent.children if child.length and child.tag not in _NO_ROWS]
        if not children:
            continue
        holder = next((outer for outer in islice(parent.lineage(), 3) if outer.marks), parent.parent or parent)
        path = (str(parent.in_margin), parent.tag, holder.tag, *_class_names(page, holder)[:1])
        for child in children:
            for name in (child.tag, *_class_names(page, child)):
                pool = pools[*path, name]
                if pool and (
                    pool[-1].parent is parent or _is_alone_in_group(child, name, pool) or _is_under_a_day(page, child)
                ):
                    repeated.add((*path, name))
                pool.append(child)
    groups = {tuple(pool): pool for key, pool in pools.items() if key in repeated}
    return [group for group in groups.values() if group[0].tag != "td" or _are_cards(group)]


def _is_alone_in_group(box: Box, name: str, pool: list[Box]) -> bool:
    """As the one event of each day is, beside that day's heading."""
    outer = box.wrappers()[-1]
    if name == box.tag or len(pool) < 2 or box.end - box.start < 3 or outer.parent is None:
        return False
    return 5 * box.length > 3 * outer.parent.length and outer is box


def _is_under_a_day(page: Boxes, box: Box) -> bool:
    """As an event is in a month's grid, whose cells start with a number."""
    if box.parent is None or box.start != box.parent.start + 1 or box.end - box.start < 2:
        return False
    return bool(_DAY_NUMBER.fullmatch(page.pieces[box.parent.start].text))


def _is_a_week(page: Boxes, box: Box) -> bool:
    firsts = [page.pieces[child.start].text for child in box.children[:8] if child.length]
    if len(firsts) != 7 or not all(map(_DAY_NUMBER.fullmatch, firsts)):
        return False
    return all(int(later) in (int(earlier) + 1, 1) for earlier, later in pairwise(firsts)) and len(set(firsts)) == 7


def _are_cards(cells: list[Box]) -> bool:
    return median(cell.end - cell.start for cell in cells) > 2


def _rows_for(page: Boxes, group: list[Box]) -> Iterator[Rows]:
    """Selectors for a group, for its like elsewhere on the page, and for its largest run alone."""
    by_parent: dict[Box, list[Box]] = defaultdict(list)
    for box in group:
        by_parent[box.parent or box].append(box)
    parent, run = max(by_parent.items(), key=lambda pair: len(pair[1]))
    names = [_class_names(page, box) for box in evenly(run, 3 * ROWS_LOOKED_AT)]
    shared = [name for name in names[0] if all(name in others for others in names)]
    yield from map(Rows, shared[:2])
    own = shared[0] if shared else tag_name(page.document, run[0].node)
    for css in _within(page, parent, own):
        yield Rows(css)
    for table in _other_tables(page, by_parent, parent):
        yield from map(Rows, list(_within(page, table, own))[-1:])


def _other_tables(page: Boxes, runs: dict[Box, list[Box]], largest: Box) -> list[Box]:
    """A fund's sectors may have more rows than its holdings. Tables under one header are one list."""
    if runs[largest][0].tag != "tr":
        return []
    by_header: dict[str, Box] = {}
    for body in sorted(runs, key=lambda body: -len(runs[body])):
        table = body.parent if body.tag == "tbody" and body.parent else body
        first_cell = page.pieces[table.start]
        if len(runs[body]) > 2 and any(box.tag == "th" for box in islice(first_cell.box.lineage(), 3)):
            by_header.setdefault(first_cell.text, body)
    return [body for body in by_header.values() if body is not largest][:_OTHER_TABLES]


def _within(page: Boxes, parent: Box, own: str) -> Iterator[str]:
    """Children of this element and of its like, and then of this one alone."""
    document = page.document
    joint = " > "
    if parent.tag == "tbody" and parent.parent:  # one engine implies it and the other does not
        parent, joint = parent.parent, " "
    for css in islice(_holder_names(page, parent), 4):
        yield css + joint + own
    for _, css in selectors(page_scope(document), parent.node, frozenset()):
        if len(document.select(css)) == 1:
            yield css + joint + own
            return


def _holder_names(page: Boxes, holder: Box) -> Iterator[str]:
    tag = tag_name(page.document, holder.node)
    yield from _class_names(page, holder)[:2]
    path = tag
    for outer in islice(holder.lineage(), 1, 5):
        if names := _class_names(page, outer):
            yield f"{names[0]} {path}" if "tbody" in path or outer.tag == "table" else f"{names[0]} > {path}"
            break
        if outer.tag != "tbody":
            path = tag_name(page.document, outer.node) + (" " if outer.tag == "table" else " > ") + path
        if outer.tag in ("main", "article", "body"):
            yield path
            break
    if tag == "table":
        yield tag


def _runs(page: Boxes) -> Iterator[Rows]:
    """Records with no element of their own: each is a heading and what follows it."""
    for parent in page.all:
        if len(parent.children) < 4 or parent.in_margin:
            continue
        places: dict[str, list[int]] = defaultdict(list)
        for at, child in enumerate(parent.children):
            if child.length and child.tag in _RUN_HEADS:
                is_heading = child.tag in HEADING_TAGS or child.tag == "dt"
                places[child.tag if is_heading else next(iter(_class_names(page, child)), "")].append(at)
        for name, ats in places.items():
            gaps = [later - earlier - 1 for earlier, later in pairwise(ats)]
            if name and len(gaps) > 1 and min(gaps) > 0 and median(gaps) <= _LONGEST_RUN:
                ways = list(_within(page, parent, name))
                for css in ways[:1] + ways[-1:]:
                    yield Rows(css, ElementRows(min(max(gaps), _LONGEST_RUN)))
                break


def _lines(page: Boxes) -> Iterator[Rows]:
    """Records that only line breaks part."""
    document = page.document
    for box in page.all:
        if box.own_length < 40 or box.in_margin:
            continue
        if box.tag == "pre" or sum(child.tag in ("br", "hr") for child in box.children) > 2:
            pieces = page.pieces[box.start : box.end]
            if box.tag == "pre" or 3 * sum(has_digits(piece.text) for piece in pieces) >= len(pieces):
                names = selectors(page_scope(document), box.node, frozenset())
                for css in islice((css for _, css in names if len(document.select(css)) == 1), 1):
                    yield from (Rows(css, LineRows(breaks)) for breaks in (2, 1))
