"""A row that ships as several records, as a film's showings do. What stands with one of them goes to that one alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..checks.places import path_of
from ..checks.problems import Kind, Problem, problem
from ..documents.document import Document, Node
from .cells import Cell, Entry
from .columns import finish_column
from .pairing import paired
from .parts import Hit
from .reads import Read
from .ruleset import Rule, Variant
from .schema import Field, Schema
from .statuses import status_step


def shares_key(expanding: Field, field: Field) -> str:
    """Where a row's record has this field's values, one for each value of the field that expands."""
    return _key_start(field) + expanding.name


def _key_start(field: Field) -> str:
    return f"_{field.name} by "


def shares_of(record: Mapping[str, Any], field: Field) -> list[Any] | None:
    """None if all the row's records have the same value."""
    start = _key_start(field)
    return next((shares for key, shares in record.items() if key.startswith(start)), None)


def without_shares(record: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in record.items() if not name.startswith("_")}


def expanded(schema: Schema, record: dict[str, Any]) -> list[dict[str, Any]]:
    """Return one record for each of a row's showings. It serves texts and typed values alike.

    One field leads, and the others give each showing their share. A list that could not be shared out gives none.
    """
    expanding = [field for field in schema.fields if field.expand]
    if not expanding:
        return [record]
    leading = _leading(expanding, record)
    shared = {name: value for name, value in record.items() if not _is_shares_key(schema, name)}
    for field in expanding:
        values = record[field.name] or []
        shared[field.name] = values[0] if len(values) == 1 else None
    showings = record.get(shares_key(leading, leading)) or record[leading.name] or [None]
    records = [shared | {leading.name: value} for value in showings]
    for field in schema.fields:
        for one, share in zip(records, record.get(shares_key(leading, field), ()), strict=False):
            one[field.name] = None if share == "" else share
    return records


def _is_shares_key(schema: Schema, name: str) -> bool:
    return name.startswith("_") and any(name.startswith(_key_start(field)) for field in schema.fields)


def _leading(expanding: Sequence[Field], record: Mapping[str, Any]) -> Field:
    """Return the field that the others are shared out by, or else the one with most values."""
    for field in expanding:
        if any(shares_key(field, other) in record for other in expanding):
            return field
    return max(expanding, key=lambda field: len(record[field.name] or ()))


def unpaired_lists(schema: Schema, rows: Sequence[Mapping[str, Any]]) -> Iterator[Problem]:
    """Yield a problem for each list in these rows of texts of which nothing says which showing has which item."""
    expanding = [field for field in schema.fields if field.expand]
    if len(expanding) < 2:
        return
    for row, texts in enumerate(rows):
        leading = _leading(expanding, texts)
        for field in expanding:
            items = texts[field.name] or []
            if field is not leading and len(items) > 1 and shares_key(leading, field) not in texts:
                yield problem(Kind.UNPAIRED, ", ".join(items), leading.name).at(field.name, row)


def share_out(schema: Schema, variant: Variant, entries: Sequence[Entry]) -> None:
    """Give each entry the cells of the fields whose values belong to single showings."""
    expanding = [field for field in schema.read_fields if field.expand]
    if not expanding:
        return
    others = [field for field in schema.read_fields if not field.many]
    for entry in entries:
        leading = _pair_lists(entry, [entry.cells[field.id] for field in expanding])
        if len(leading.hits) > 1:
            showings = _Showings(entry.document, leading.hits)
            for field in others:
                _share(schema, variant.rule(field.id), entry, showings, shares_key(leading.field, field), field)


def _pair_lists(entry: Entry, cells: Sequence[Cell]) -> Cell:
    """Return the cell with an item for each showing, and share the other lists out by it where the page shows how."""
    leading = max(cells, key=lambda cell: len(cell.hits))
    for cell in cells:
        if cell is leading or len(leading.hits) < 2 or not cell.hits:
            continue
        numbers = paired(entry.document, leading.hits, cell.hits)
        if numbers is not None:
            entry.shares[shares_key(leading.field, cell.field)] = [_item(cell, number) for number in numbers]
        elif len(cell.hits) == 1 and _Showings(entry.document, leading.hits).have(cell):
            entry.cells[cell.field.id] = replace(cell, problems=[*cell.problems, problem(Kind.NOT_FOR_ALL, cell.text)])
    return leading


def _item(cell: Cell, number: int) -> Cell:
    return replace(cell, hits=[cell.hits[number]], values=cell.values[number : number + 1], problems=[])


def _share(schema: Schema, rule: Rule, entry: Entry, showings: _Showings, key: str, field: Field) -> None:
    cell = entry.cells[field.id]
    if not cell.hits or cell.read is None:
        return
    if showings.have(cell):
        shares = [showings.share(cell, rule, box) for box in showings.boxes]
        finish_column(schema, field, replace(rule, expected=False), shares)
        problems = [found for found in cell.problems if found.kind is not Kind.SEVERAL]
        problems += [found for share in shares for found in share.problems]
        entry.cells[field.id] = replace(cell, problems=list(dict.fromkeys(problems)))
        if any(share.texts != cell.texts for share in shares):
            entry.shares[key] = shares
    elif showings.may_have(cell):
        entry.cells[field.id] = replace(cell, problems=[*cell.problems, problem(Kind.NOT_FOR_ALL, cell.text)])


class _Showings:
    def __init__(self, document: Document, hits: Sequence[Hit]) -> None:
        self._document = document
        self._hits = hits
        lineages = [list(document.lineage(hit.nodes[0])) for hit in hits]
        held = Counter(document.key(node) for lineage in lineages for node in lineage)
        self._around = next(node for node in lineages[0] if held[document.key(node)] == len(hits))
        alone = [[node for node in lineage if held[document.key(node)] == 1] for lineage in lineages]
        # The largest element of each that holds no other. Showings that share an element have none.
        self.boxes = [nodes[-1] for nodes in alone] if all(alone) else []

    def have(self, cell: Cell) -> bool:
        """Whether the value stands in one showing's own element, and nowhere beside them."""
        document = self._document
        if any(document.holds(box, cell.node) for box in self.boxes):
            return True
        if not (cell.read and self._is_cut_from_around(cell.read, cell.node)):
            return False
        inside = sum(document.text(box).count(cell.text) for box in self.boxes)
        return inside > 0 and inside == document.text(cell.node).count(cell.text)

    def _is_cut_from_around(self, read: Read, node: Node) -> bool:
        return read.cuts and self._document.holds(node, self._around)

    def may_have(self, cell: Cell) -> bool:
        """Whether it stands between two showings. A status right after the last may be that one's too."""
        document = self._document
        if not (document.holds(self._around, cell.node) or document.holds(cell.node, self._around)):
            return False
        if cell.field.is_link:
            return self._is_between(cell.node)
        _, _, rest = document.lines(self._around).partition(self._hits[0].text)
        between, _, after = rest.rpartition(self._hits[-1].text)
        is_status = bool(status_step(cell.read))
        return cell.text in between or (is_status and cell.text in after.partition("\n")[0])

    def _is_between(self, node: Node) -> bool:
        first, own, last = map(self._document.places_of, (self._hits[0].nodes[0], node, self._hits[-1].nodes[0]))
        return first < own < last

    def share(self, cell: Cell, rule: Rule, box: Node) -> Cell:
        """What the row's rule finds in one showing's element."""
        for read in dict.fromkeys(filter(None, (*rule.reads, cell.read))):
            if hits := self._hits_in(box, read, cell):
                return Cell(cell.field, cell.setting, cell.scope, hits[:1], read)
        return Cell(cell.field, cell.setting, cell.scope, [])

    def _hits_in(self, box: Node, read: Read, cell: Cell) -> list[Hit]:
        document, kind = self._document, cell.field.value_type
        found = read.run(cell.scope, kind.is_link)
        hits = [hit for hit in found if document.holds(box, hit.nodes[0])]
        if found and not hits:
            hits = read.run_on(self._in_place_of(found[0].nodes[0], read, box), document, kind.is_link)
        return [hit for hit in hits if kind.is_link or not kind.is_placeholder(hit.text)]

    def _in_place_of(self, node: Node, read: Read, box: Node) -> list[Node]:
        """A read of the whole row is turned on the box. One that counts finds only one showing's element."""
        document = self._document
        if self._is_cut_from_around(read, node):
            return [box]
        own = next((other for other in self.boxes if document.holds(other, node)), None)
        if own is None or not read.counts:
            return []
        places = (*document.places_of(box), *document.places_of(node)[len(document.places_of(own)) :])
        return [twin for twin in document.along(places)[len(places) :] if self._is_like(twin, node)]

    def _is_like(self, one: Node, other: Node) -> bool:
        return path_of(self._document, one) == path_of(self._document, other)
