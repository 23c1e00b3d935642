"""Write the example that an analyst would give for the new page: the survivors, with today's values."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from workbench.healing.amounts import Trail
from workbench.healing.columns import Column, Piece, Region, columns_in
from workbench.healing.following import stands_still
from workbench.healing.listings.finding import finder_for, standing
from workbench.healing.listings.past import Past
from workbench.healing.page_values import mentions, settle
from workbench.learning.examples import Anchor, Example, Study
from workbench.learning.lessons import Lesson
from workbench.learning.locate.spots import Finder
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.text import squeezed
from workbench.runtime.rules.rows import Row
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.scopes import Listing
from workbench.runtime.rules.texts import Text, as_list

_POWERS = (3, 6, 2, -2)  # thousands and millions, and a fraction for a percentage or the other way round
_MOST = 0.6


@dataclass
class Answers:
    """Answers for the rows of some survivors. A field whose old values are gone gets the likeliest free column."""

    past: Past
    study: Study
    rows: Mapping[int, Row]  # by old record, in page order
    _texts: dict[str, dict[int, Text]] = dataclasses.field(default_factory=dict)  # by field name and record
    _nodes: dict[tuple[int, str], Node] = dataclasses.field(default_factory=dict)
    _shared: set[str] = dataclasses.field(default_factory=set)
    _blank: dict[str, list[int]] = dataclasses.field(default_factory=dict)

    def find(self, names: tuple[Field, Mapping[int, Node]] | None = None) -> None:
        for field in self.past.fields:
            if field in self.past.page_fields:
                self._find_page_value(field)
            elif field.name not in self.past.amount_types or not self._find_amounts(field):
                self._find_same(field)
        for field in self.past.fields:
            if field.name not in self._texts and field not in self.past.page_fields:
                self._guess(field)
        if names and names[0].value_type.is_text:
            self._nodes = {(record, names[0].name): node for record, node in names[1].items()} | self._nodes

    def example(self, records: Sequence[int], blanks: bool = True) -> Example:
        """With `blanks`, a value that a record lacked is said to be missing still. It may have gained one."""
        records = [record for record in self.rows if record in records]
        answers: list[dict[str, Text]] = []
        anchors = {}
        for number, record in enumerate(records):
            answer = {name: texts[record] for name, texts in self._texts.items() if record in texts}
            for name in answer:
                if (record, name) in self._nodes:
                    anchors[number, name] = Anchor.at(self.study.document, self._nodes[record, name])
            if blanks:
                answer |= {name: None for name, lacking in self._blank.items() if record in lacking}
            answers.append(answer)
        return Example(self.study.page, answers, complete=False, anchors=anchors)

    @property
    def own_fields(self) -> set[str]:
        """The names of those whose values stand in the records' own rows."""
        return self._texts.keys() - self._shared - {field.name for field in self.past.page_fields}

    @cached_property
    def _regions(self) -> dict[int, Region]:
        setting = self.study.setting(self.past.rules.formats)
        return {record: Region(self.study.document, row, setting) for record, row in self.rows.items()}

    @cached_property
    def _listing(self) -> Listing:
        return Listing(self.study.document, list(self.rows.values()))

    def _find_page_value(self, field: Field) -> None:
        setting = self.study.setting(self.past.rules.formats)
        found = settle(self.past.naming(field), mentions(field, self.study.document, setting)).mention
        if found is None or self._is_in_a_row(found.piece.node):
            if self._find_same(field, in_rows_only=found is not None) or found is None:
                return
            self._texts[field.name] = dict.fromkeys(self.rows, found.piece.text)
        else:
            self._take(field, dict.fromkeys(self.rows, found.piece))

    def _is_in_a_row(self, inner: Node) -> bool:
        """Perhaps in one that is not among these."""
        document = self.study.document
        parents = {document.key(document.parent(row.head)) for row in self.rows.values()}
        tags = {(document.tag(row.head), document.attributes(row.head).get("class")) for row in self.rows.values()}
        for node in document.lineage(inner):
            parent = document.parent(node)
            if parent is not None and document.key(parent) in parents:
                return (document.tag(node), document.attributes(node).get("class")) in tags
        return False

    def _find_amounts(self, field: Field) -> bool:
        """False where the old values are to be looked for as they were."""
        past = self.past
        trail = Trail(past.amounts(field, list(self.rows)), past.naming(field), past.text)
        columns = columns_in(self._regions, past.amount_types[field.name])
        powers = [0]
        if field.is_typed:
            powers += _POWERS
        for power in powers:
            choice = trail.choose(columns, power)
            column = choice.column
            if column is None:
                if choice.doubt:
                    self._guess(field)
                    return True
                continue
            if power:
                self._take_scaled(field, column, power)
                return True
            sure = [record for record in column.amounts if record in trail.last]
            self._take(field, {record: column.pieces[record] for record in sure})
            self._note_blanks(field, unless=column)
            if stands_still(trail.moves(column)):
                self._add_same(field)
            return True
        return False

    def _take_scaled(self, field: Field, column: Column, power: int) -> None:
        """The figures are in other units, so the answers are typed out in the old ones."""
        mark = self.past.rules.formats.decimal_mark or "."
        pieces = {}
        for record, amount in column.amounts.items():
            pieces[record] = column.pieces[record]._replace(text=f"{amount.scaleb(power):f}".replace(".", mark))
        self._take(field, pieces)

    def _add_same(self, field: Field) -> None:
        """A column may miss a row that is made otherwise, or that says “Free”."""
        self._texts[field.name] = self._in_rows(field) | self._texts[field.name]

    def _find_same(self, field: Field, in_rows_only: bool = False) -> bool:
        """In the records' own rows, or else in headings and the like."""
        filled = [record for record in self.rows if self.past.given(record, field)]
        found = self._in_rows(field)
        if len(found) < _MOST * len(filled) and not in_rows_only:
            self._shared.add(field.name)
            finder = finder_for(self.past, self.study, field)
            given = {record: self.past.given(record, field) for record in filled}
            firsts = {as_list(text)[0] for text in given.values()}
            shared = {text for text in firsts if self._is_shared(finder, text)}
            found |= {record: text for record, text in given.items() if as_list(text)[0] in shared}
        if len(found) < _MOST * len(filled) or not found:
            return False
        self._texts[field.name] = found
        self._note_blanks(field)
        return True

    def _is_shared(self, finder: Finder, text: str) -> bool:
        """In a heading, or in a table's cell that stands for the blank ones below it too."""
        nodes = list(standing(finder, text))
        if any(self._listing.owner(node) is None and not self._is_in_a_row(node) for node in nodes):
            return True
        return bool(nodes) and self._has_gaps

    @cached_property
    def _has_gaps(self) -> bool:
        document = self.study.document
        rows = [document.children(row.head) for row in self.rows.values() if document.tag(row.head) == "tr"]
        return len(set(map(len, rows))) > 1 or any(not document.text(cell) for cells in rows for cell in cells[:2])

    def _in_rows(self, field: Field) -> dict[int, Text]:
        """Where many values fill an element, that element is meant, and not a mention in an address or a name."""
        setting = self.study.setting(self.past.rules.formats)
        found = {}
        whole = {}
        for record, scope in zip(self.rows, self._listing.scopes(), strict=True):
            given = self.past.given(record, field)
            finder = Finder(Lesson(field, scope, setting, as_list(given)))
            spots = list(map(finder.spots, as_list(given)))
            if spots and all(spots):
                found[record] = given
                whole[record] = [spot.node for spot in spots[0] if spot.shown and not spot.steps]
        if field.many or not field.value_type.is_text or 3 * sum(map(bool, whole.values())) < len(found):
            return found
        for record, nodes in whole.items():
            if nodes:
                self._nodes[record, field.name] = self._likeliest(field, record, nodes)
        return {record: given for record, given in found.items() if whole[record]}

    def _likeliest(self, field: Field, record: int, nodes: list[Node]) -> Node:
        """Of the elements with a value, the one that is labelled as the field, or else one that no other field has."""
        document, naming = self.study.document, self.past.naming(field)
        taken = [node for (number, name), node in self._nodes.items() if number == record and name != field.name]

        def rank(node: Node) -> tuple[object, ...]:
            is_free = not any(document.holds(node, other) for other in taken)
            return naming.fit(Piece(document, node, "").label), is_free

        return max(nodes, key=rank)

    def _note_blanks(self, field: Field, unless: Column | None = None) -> None:
        blank = [record for record in self.rows if self.past.given(record, field) is None]
        if unless is not None and unless.label:
            blank = [record for record in blank if record not in unless.amounts]
        self._blank[field.name] = blank

    def _guess(self, field: Field) -> None:
        naming = self.past.naming(field)
        kind = self.past.amount_types.get(field.name, field.value_type)
        columns = [column for column in columns_in(self._regions, kind) if self._is_free(column)]
        columns = [column for column in columns if not naming.rules_out(column.label)]
        if columns:
            best = max(columns, key=lambda column: (naming.fit(column.label), len(column.values)))
            self._take(field, {record: best.pieces[record] for record in best.values})

    def _is_free(self, column: Column) -> bool:
        """Whether it varies, as a label does not, and is no other field's."""
        if len(set(column.values.values())) < 2 or 2 * len(column.values) < len(self.rows):
            return False
        for texts in self._texts.values():
            pairs = [
                (squeezed("".join(as_list(texts.get(n)))), squeezed(piece.text)) for n, piece in column.pieces.items()
            ]
            if 2 * sum(bool(taken) and (taken in text or text in taken) for taken, text in pairs) > len(pairs):
                return False
        return not any(self._spells(column, field) for field in self.past.fields if field.value_type.is_temporal)

    def _spells(self, column: Column, field: Field) -> bool:
        """Return whether a column has the dates or times that were found for a field, in the page's own spelling."""
        given = self._texts.get(field.name, {})
        same = 0
        for record, piece in column.pieces.items():
            same += any(field.value_type.agree(piece.text, text, column.setting) for text in as_list(given.get(record)))
        return 2 * same > len(column.pieces)

    def _take(self, field: Field, pieces: Mapping[int, Piece]) -> None:
        self._texts[field.name] = {record: piece.text for record, piece in pieces.items()}
        self._nodes |= {(record, field.name): piece.node for record, piece in pieces.items()}


def as_they_were(past: Past, study: Study, records: Sequence[int], most: int) -> Example:
    """For records that no one value tells apart: the first of these whose values are all still on the page."""
    fields = [field for field in past.fields if field.name not in past.amount_types and field not in past.page_fields]
    finders = [finder_for(past, study, field) for field in fields]
    known: dict[tuple[str, str], bool] = {}

    def is_there(finder: Finder, text: str) -> bool:
        key = (finder.lesson.field.id, text)
        if key not in known:
            known[key] = next(standing(finder, text), None) is not None
        return known[key]

    answers = []
    for record in records:
        answer = {field.name: past.given(record, field) for field in fields}
        if all(is_there(f, text) for f in finders for text in as_list(answer[f.lesson.field.name])):
            answers.append(answer)
        if len(answers) == most:
            break
    return Example(study.page, answers, complete=False)
