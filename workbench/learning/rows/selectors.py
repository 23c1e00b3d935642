"""Enumerate a listing's rows, from where the given records' values stand."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

from workbench.learning import weights
from workbench.learning.locate.index import Index
from workbench.learning.reads.names import css_string, names_of, tag_name
from workbench.learning.reads.selectors import selectors
from workbench.learning.rows.sightings import Sighting
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.grid import Grids, table_of
from workbench.runtime.documents.json_tables import TABLE_TAG
from workbench.runtime.documents.labels import Labels, could_be_label
from workbench.runtime.documents.text import label_key
from workbench.runtime.rules.rows import ColumnRows, ElementRows, LineRows, Rows
from workbench.runtime.rules.scopes import page_scope

Priced = tuple[float, Rows]

_PIVOTS = 3
_PIVOT_PLACES = 4
_LEVELS = 9
_SIBLINGS = 8
_UNITED = 14
_EXCEPTIONS = 4
_HOLDER_NAMES = 6
_NAMED = 12  # selectors for one element
_PATHS = 2
_EVERYWHERE = ("div", "span")
_BARE_END = re.compile(r"(?:^| )[a-z]+$")
_NO_ROWS = ("html", "body", "head", "tbody", "json-cell", TABLE_TAG)


def row_candidates(sightings: Sequence[Sighting]) -> Iterator[Priced]:
    """For each element that may be the first record's row, the selectors that may match its like."""
    first = max(sightings, key=lambda sighting: len(sighting.nodes))
    document = first.study.document
    for head in _heads(first):
        tag = document.tag(head)
        yield from _lines_of(document, head)
        if tag == "json-row":
            name = document.attributes(document.parent(head))["name"]
            yield weights.OTHER_JSON, Rows(f"{TABLE_TAG}[name={css_string(name)}] > json-row")
        elif tag in ("td", "th"):
            yield from _like(document, head)
            yield from _in_columns(document, head, first)
            yield from _side_by_side(document, head)
        elif tag not in _NO_ROWS and not any(_holds_both(document, head, first, other) for other in sightings):
            siblings = _siblings_needed(document, head, first)
            for cost, rows in _like(document, head):
                if _is_too_wide(document, head, rows.css):
                    continue
                yield cost, rows
                if siblings:
                    yield cost + weights.SPANNING_ROW, _with_room(document, rows, siblings)


def _holds_both(document: Document, head: Node, first: Sighting, other: Sighting) -> bool:
    """Whether an element holds every place of another record's values, so that the two would share a row."""
    if other is first or other.study is not first.study or not any(other.nodes.values()):
        return False
    index = document.aid(Index)
    start, end = index.span(head)
    places = (index.span(node) for nodes in other.nodes.values() for node in nodes)
    return all(start < after and before < end for before, after in places)


def _is_too_wide(document: Document, head: Node, css: str) -> bool:
    """A bare tag matches the elements around a row as well, and so most of the page."""
    if not _BARE_END.search(css) or document.tag(head) not in _EVERYWHERE:
        return False
    matches = set(map(document.key, document.select(css)))
    near = [*islice(document.lineage(head), 1, _LEVELS), *document.children(head)]
    return " > " not in css and any(document.key(node) in matches for node in near)


def _heads(sighting: Sighting) -> list[Node]:
    """The elements around its rarest values, around the first place of each other one, and around a click."""
    document = sighting.study.document
    found = sorted(filter(None, sighting.nodes.values()), key=len)
    starts = [node for nodes in found[:_PIVOTS] for node in nodes[:_PIVOT_PLACES]] + [nodes[0] for nodes in found]
    starts += [node for nodes in found[:1] for node in nodes if document.tag(node) == "json-cell"][:_PIVOT_PLACES]
    if sighting.row is not None:
        starts.append(sighting.row)
    heads = (head for node in starts for head in islice(document.lineage(node), _LEVELS))
    return list({document.key(head): head for head in heads}.values())


def unions(sightings: Sequence[Sighting]) -> Iterator[Priced]:
    """For rows of two kinds, which no one selector matches: those of the first record, and those of the last."""
    for (cost, first), (more, last) in product(_plainest(sightings[0]), _plainest(sightings[-1])):
        yield cost + more, Rows(f":is({first.css}, {last.css})")


def _plainest(sighting: Sighting) -> list[Priced]:
    plain = [(cost, rows) for cost, rows in row_candidates([sighting]) if rows == Rows(rows.css)]
    return sorted(plain, key=lambda pair: pair[0])[:_UNITED]


def _like(document: Document, head: Node) -> Iterator[Priced]:
    found = selectors(page_scope(document), head, frozenset())
    paths = [(cost, css) for cost, css in found[_NAMED:] if ":nth-" in css]
    for cost, css in (*found[:_NAMED], *paths[:_PATHS]):
        if ":nth-" in css:  # a path to the list, and any item in it
            path, _, last = css.rpartition(" ")
            css = f"{path} {last.partition(':nth-')[0]}"
        if " + " not in css:
            yield cost, Rows(css)
    holder, joint = document.parent(head), " > "
    if document.tag(holder) == "tbody":
        holder, joint = document.parent(holder), " "
    css = tag_name(document, holder) + joint + tag_name(document, head)
    yield weights.BARE_TAG, Rows(css)
    if could_be_label(label := document.aid(Labels).of(holder)):
        yield weights.BARE_TAG + weights.LABELLED_LIST, Rows(css, after_label=label)


def _holder_names(document: Document, holder: Node) -> list[tuple[float, str]]:
    return selectors(page_scope(document), holder, frozenset())[:_HOLDER_NAMES]


def _lines_of(document: Document, holder: Node) -> Iterator[Priced]:
    breaks = sum(document.tag(child) in ("br", "hr") for child in document.children(holder))
    if breaks or document.tag(holder) == "pre":
        for (cost, css), count in product(_holder_names(document, holder), (1, 2)):
            yield cost + weights.SPANNING_ROW, Rows(css, LineRows(count))


def _in_columns(document: Document, cell: Node, sighting: Sighting) -> Iterator[Priced]:
    """Only where the record's values stand above each other."""
    grids = document.aid(Grids)
    placed = grids.place(cell)
    if placed is None:
        return
    grid, own = placed
    below = filter(None, (grids.place(node) for nodes in sighting.nodes.values() for node in nodes[:_PIVOT_PLACES]))
    if any(other is grid and slot.columns == own.columns and slot.rows != own.rows for other, slot in below):
        for cost, css in _holder_names(document, table_of(document, cell)):
            yield cost + weights.SPANNING_ROW, Rows(css, ColumnRows())


def _side_by_side(document: Document, cell: Node) -> Iterator[Priced]:
    """Where a table's headers repeat, each of its rows holds several records."""
    placed = document.aid(Grids).place(cell)
    headers = [] if placed is None else [label_key(document.text(top)) for top in placed[0].cells_of_row(0)]
    if not headers or headers[0] not in headers[2:]:
        return
    width = headers.index(headers[0], 2)
    for cost, css in _holder_names(document, table_of(document, cell)):
        yield cost + weights.SPANNING_ROW, Rows(f"{css} tr > :nth-child({width}n+1)", ElementRows(width - 1))


def _siblings_needed(document: Document, head: Node, sighting: Sighting) -> int:
    """How many following siblings it takes to hold the values that the head lacks."""
    following = islice((item for item in document.siblings(head) if not isinstance(item, str)), _SIBLINGS)
    places = {document.key(member): number for number, member in enumerate([head, *following])}
    if len(places) == 1:
        return 0
    needed = 0
    for nodes in sighting.nodes.values():
        around = (document.key(holder) for node in nodes[:200] for holder in document.lineage(node))
        needed = max(needed, min((places[key] for key in around if key in places), default=0))
    return needed


def _with_room(document: Document, rows: Rows, needed: int) -> Rows:
    """Where most records run from one head to the next, a longer one has a paragraph more, and keeps it."""
    runs = [row.members[1:] for row in replace(rows, shape=ElementRows(_SIBLINGS)).find(document)[:-1]]
    usual = [run for run in runs if len(run) == needed]
    if 2 * len(usual) > len(runs):
        tags = {document.tag(member) for run in usual for member in run}
        alike = [run for run in runs if len(run) < _SIBLINGS and tags >= set(map(document.tag, run))]
        needed = max(map(len, alike), default=needed)
    return replace(rows, shape=ElementRows(needed))


def narrowed(rows: Rows, document: Document, wanted: list[Node], unwanted: list[Node]) -> Iterator[Rows]:
    """The same selector, less rows that are no records: by a name that they have, or a part that they lack."""
    ours = {css for row in wanted for _, css in names_of(document, row)}
    marks = [next((css for _, css in names_of(document, row) if css not in ours), None) for row in unwanted]
    if all(marks):
        yield replace(rows, css=rows.css + "".join(f":not({css})" for css in list(dict.fromkeys(marks))[:_EXCEPTIONS]))
    good, bad = ([_parts(document, row) for row in group] for group in (wanted, unwanted))
    for css in sorted(set.intersection(*good) - set.union(*bad))[:2]:
        yield replace(rows, css=f"{rows.css}:has({css})")
    for css in sorted(set.intersection(*bad) - set.union(*good))[:1]:
        yield replace(rows, css=f"{rows.css}:not(:has({css}))")


def _parts(document: Document, row: Node) -> set[str]:
    children = document.children(row)
    inner = [node for child in children for node in (child, *document.children(child))]
    names = {css for node in inner for _, css in names_of(document, node)[:2] if "#" not in css}
    return names | {f"> :nth-child({place})" for place in range(2, len(children) + 1)}
