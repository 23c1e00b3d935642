"""A row as it was read: one cell for each field."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass

from ..checks.problems import Problem
from ..documents.document import Document, Node
from ..values.value_type import Setting, Value
from .context import HitContext
from .parts import Hit
from .reads import Read
from .schema import Field
from .scopes import Scope


@dataclass(slots=True)
class Cell:
    field: Field
    setting: Setting
    scope: Scope
    hits: list[Hit]
    read: Read | None = None
    placeholder: str = ""  # what the page has where it says that there is no value, such as "n/a"
    stands_in: bool = False  # the field's reads found nothing, and this is what a witness found
    problems: list[Problem] = dataclasses.field(default_factory=list)
    values: tuple[Value, ...] = ()  # typed, if every text could be
    words: tuple[str, ...] = ()  # for each value, what its text has besides

    @property
    def document(self) -> Document:
        return self.scope.document

    @property
    def node(self) -> Node:
        return self.hits[0].nodes[0]

    @property
    def texts(self) -> list[str]:
        return [hit.text for hit in self.hits]

    @property
    def text(self) -> str:
        if len(self.hits) == 1:
            return self.hits[0].text
        return ", ".join(self.texts)

    def context(self, number: int = 0) -> HitContext:
        return HitContext(self.scope, self.hits[number], self.read)

    def fits(self) -> bool:
        """Whether its texts are of the field's type, even if a question about their meaning is open."""
        kind = self.field.value_type
        if kind.is_text or kind.is_link:
            return True
        for hit in self.hits:
            if not kind.fits(hit.text, self.setting, HitContext(self.scope, hit, self.read)):
                return False
        return True

    def with_hits(self, hits: list[Hit]) -> Cell:
        return Cell(self.field, self.setting, self.scope, hits, self.read)


@dataclass(slots=True)
class Entry:
    scope: Scope
    cells: dict[str, Cell]  # by field id
    shares: dict[str, list[Cell]] = dataclasses.field(default_factory=dict)  # where its showings differ
    problems: list[Problem] = dataclasses.field(default_factory=list)  # of the row as a whole

    @property
    def document(self) -> Document:
        return self.scope.document

    @property
    def head(self) -> Node:
        return self.scope.row.head

    @property
    def text(self) -> str:
        row = self.scope.row
        return row.line or " ".join(filter(None, map(self.document.text, row.members)))

    @property
    def values(self) -> tuple[str, ...]:
        return tuple(cell.text for cell in self.cells.values())

    @property
    def hider(self) -> Node | None:
        return self.document.hider(self.head)
