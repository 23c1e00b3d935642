"""Find the surviving records on a new page, before it has rules."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import islice

from workbench.healing.listings.past import Past, identity
from workbench.learning.examples import Study
from workbench.learning.lessons import Lesson
from workbench.learning.locate.index import Index
from workbench.learning.locate.spots import Finder
from workbench.learning.sampling import evenly
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.grid import Grids
from workbench.runtime.documents.outline import in_margin
from workbench.runtime.documents.text import squeezed, word_spans
from workbench.runtime.rules.rows import Row
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.texts import as_list

_RUNS = 10
_RUN = 3  # neighbours are taken together, since they show where one row ends and the next starts
_NAME_FIELDS = 3
_PLACES = 40  # for one name
_SIBLINGS = 8
_CLEARLY_MORE = 1.25  # a later field must find this many times the records of an earlier one
_LONGEST_HOLDER = 400  # characters


def sample_of(records: Sequence[int]) -> list[int]:
    """Short runs from all over a list."""
    if len(records) <= _RUNS * _RUN:
        return list(records)
    starts = evenly(range(len(records) - _RUN + 1), _RUNS)
    return sorted({record for start in starts for record in records[start : start + _RUN]})


def mentioned(past: Past, study: Study) -> list[int]:
    """The records whose likeliest text is somewhere on the page."""
    field = next((field for field in past.name_fields if field.value_type.is_text), None)
    if field is None:
        return list(range(len(past.records)))
    text = study.document.aid(Index).text
    names = (squeezed(record.get(field.name) or "") for record in past.records)
    return [number for number, name in enumerate(names) if name and name in text]


def finder_for(past: Past, study: Study, field: Field) -> Finder:
    return Finder(Lesson.on_page(field, study, past.rules.formats))


def names_on(past: Past, study: Study, records: Sequence[int]) -> tuple[Field, dict[int, Node]] | None:
    """The field that finds most of these records, and each one's element: the spot that most of them have alike."""
    best: tuple[Field, dict[int, Node]] | None = None
    for field in past.name_fields[:_NAME_FIELDS]:
        counts = Counter(identity(field, value) for value in past.values(field))
        alone = [record for record in records if counts[identity(field, past.records[record].get(field.name))] == 1]
        if best and len(alone) <= len(best[1]):
            continue
        found = _commonest_spot(past, finder_for(past, study, field), alone)
        if len(found) > 1 and (best is None or len(found) > _CLEARLY_MORE * len(best[1])):
            best = field, found
    return best


def _commonest_spot(past: Past, finder: Finder, records: list[int]) -> dict[int, Node]:
    document, field = finder.document, finder.lesson.field
    spots: dict[Hashable, dict[int, list[Node]]] = defaultdict(lambda: defaultdict(list))
    for record in records:
        [name] = as_list(past.given(record, field))
        for node in islice(standing(finder, name), _PLACES):
            whole = not field.value_type.is_text or finder.index.size(node) == len(squeezed(name))
            rank = (finder.index.is_shown(node) and not in_margin(document, node), whole)
            spots[rank, tag_path(document, node)][record].append(node)

    def worth(spot: tuple[Hashable, dict[int, list[Node]]]) -> tuple[int, Hashable]:
        return len(spot[1]), spot[0]

    if not spots:
        return {}
    _, found = max(spots.items(), key=worth)
    return {record: nodes[0] for record, nodes in found.items()}


def standing(finder: Finder, name: str) -> Iterator[Node]:
    """The elements in which a value stands as words of its own."""
    if not finder.lesson.field.value_type.is_text:
        yield from finder.elements(name)
        return
    holders = [finder.index.holder(*stretch) for stretch in finder.stretches(name)]
    size = len(squeezed(name))
    yield from (node for node in holders if finder.index.size(node) == size)
    for node in holders:
        if finder.index.size(node) != size and _line_with(finder.document, node, name):
            yield node


def _line_with(document: Document, node: Node, name: str) -> str | None:
    for line in document.lines(node).split("\n"):
        if name in line and len(line) < _LONGEST_HOLDER and word_spans(line, name):
            return line
    return None


def tag_path(document: Document, node: Node) -> tuple[str, ...]:
    return tuple(map(document.tag, document.lineage(node)))


def rows_around(document: Document, nodes: Mapping[int, Node], names: Mapping[int, str]) -> dict[int, Row]:
    """Each record's row: as much around its element as holds no other record's. They are in page order."""
    index = document.aid(Index)
    nodes = dict(sorted(nodes.items(), key=lambda pair: index.span(pair[1])))
    lineages = {record: list(document.lineage(node)) for record, node in nodes.items()}
    holding = Counter(document.key(holder) for lineage in lineages.values() for holder in lineage)
    own = {record: sum(holding[document.key(node)] == 1 for node in lineage) for record, lineage in lineages.items()}
    if 2 * list(own.values()).count(0) > len(own):
        return {
            record: Row(node, [], _line_with(document, node, names.get(record, "")) or "")
            for record, node in nodes.items()
        }
    level = min(filter(None, own.values()))
    heads = {record: lineage[level - 1] for record, lineage in lineages.items() if own[record]}
    if all(document.tag(head) in ("td", "th") for head in heads.values()):
        return {record: _table_column(document, head) for record, head in heads.items()}
    before, after = _reach(document, list(heads.values()))
    rows = {}
    for record, head in heads.items():
        members = [*_beside(document, head, before, backwards=True)[::-1], head, *_beside(document, head, after)]
        rows[record] = Row(members[0], members)
    return rows


def _table_column(document: Document, cell: Node) -> Row:
    placed = document.aid(Grids).place(cell, turned=True)
    return Row(cell, placed[0].cells_of_row(placed[1].rows.start) if placed else [cell])


def _reach(document: Document, heads: list[Node]) -> tuple[int, int]:
    """How many siblings before and after its head belong to a row, where rows have no element of their own."""
    keys = set(map(document.key, heads))
    gaps = []
    for head in heads:
        following = list(map(document.key, _beside(document, head, _SIBLINGS)))
        gaps += [gap for gap, key in enumerate(following) if key in keys][:1]
    between = min(gaps, default=0)
    if not between:
        return 0, 0
    last = _beside(document, heads[-1], _SIBLINGS * _PLACES)
    after = min(between, len(last) % (between + 1))
    return between - after, after


def _beside(document: Document, node: Node, count: int, backwards: bool = False) -> list[Node]:
    return list(islice((item for item in document.siblings(node, backwards) if not isinstance(item, str)), count))
