"""One cell of the answer key, in the place where it is to be read."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from workbench.learning.examples import Study
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.text import has_letters, text_key
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.context import HitContext
from workbench.runtime.rules.parts import Hit
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.scopes import Scope, page_scope
from workbench.runtime.rules.texts import same_cell
from workbench.runtime.rules.weighing import read_cell
from workbench.runtime.values.formats import Formats
from workbench.runtime.values.value_type import Setting

_SPARE_HITS = 8
_SPARE_FACTOR = 3  # a list may stand on a page more than once


@dataclass(frozen=True, eq=False)
class Lesson:
    field: Field
    scope: Scope
    setting: Setting
    expected: list[str]  # empty for "not on this page", and on a page that nobody has confirmed
    anchor: Node | None = None  # where the analyst clicked
    is_record: bool = True  # False for a row that seems to be a heading, a note or the like
    beside: tuple[str, ...] = ()  # the record's answers for its other fields

    @staticmethod
    def on_page(field: Field, study: Study, formats: Formats, expected: Iterable[str] = ()) -> Lesson:
        return Lesson(field, page_scope(study.document), study.setting(formats), list(expected))

    @staticmethod
    def of(field: Field, study: Study, record: int, scope: Scope, formats: Formats) -> Lesson | None:
        """None where the record has no opinion on the field."""
        answer = study.answer(record, field)
        if answer is None:
            return None
        others = [value for name, value in study.example.records[record].items() if name != field.name]
        beside = tuple(text_key(value) for value in others if isinstance(value, str))
        return Lesson(field, scope, study.setting(formats), answer, study.anchor(record, field.name), beside=beside)

    def is_own_text(self, words: str | None) -> bool:
        """Whether words that look like a label are another of this record's values, or the end of one."""
        key = text_key(words or "")
        return has_letters(key) and any(value.endswith(key) for value in self.beside)

    def scaled(self, power: int) -> Lesson:
        return self if power == self.setting.scale else replace(self, setting=replace(self.setting, scale=power))

    def run(self, read: Read) -> Cell:
        """Enough of what a read finds to judge it by."""
        limit: int | None = _SPARE_HITS
        if self.field.many:
            limit = _SPARE_FACTOR * len(self.expected) + _SPARE_HITS if self.expected else None
        return read_cell(self.field, read, self.scope, self.setting, limit)

    def first(self, reads: Iterable[Read]) -> Cell:
        """What the first of these reads to find anything finds, cut down to what the field takes."""
        for read in reads:
            cell = self.run(read)
            if cell.hits or cell.placeholder:
                return cell.with_hits(self.taken(cell))
        return Cell(self.field, self.setting, self.scope, [])

    def taken(self, cell: Cell) -> list[Hit]:
        return cell.hits if self.field.many else cell.hits[:1]

    def value(self, cell: Cell) -> list[str]:
        return [hit.text for hit in self.taken(cell)]

    def matches(self, cell: Cell) -> bool:
        return same_cell(self.field, self.value(cell), self.expected, self.setting, cell.context)

    def accepts(self, cell: Cell) -> bool:
        """Whether the value is right and was read where the analyst clicked."""
        if not self.matches(cell):
            return False
        return self.anchor is None or any(self.touches(node) for hit in self.taken(cell) for node in hit.nodes)

    def touches(self, node: Node) -> bool:
        """Whether an element is the anchor, lies in it, or holds it."""
        document = self.scope.document
        return self.anchor is not None and (document.holds(self.anchor, node) or document.holds(node, self.anchor))

    def could_be(self, hit: Hit, value: str) -> bool:
        return self.field.value_type.could_be(hit.text, value, self.setting, HitContext(self.scope, hit, None))

    @cached_property
    def identities(self) -> frozenset[str]:
        return frozenset(map(self.identity, self.expected))

    def identity(self, text: str) -> str:
        """Equal for texts that are the same value."""
        return self.field.value_type.identity(text, self.setting)
