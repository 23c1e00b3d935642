"""The pages of one list: which have something new, and where the list ends."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..checks.snapshots.notices import notice
from ..documents.document import Document, Node
from ..documents.page import Page
from ..rules.extraction import scopes_of
from ..rules.ruleset import Ruleset
from .addresses import links_on
from .controls import marked_as_current
from .periods import names_a_day

_FEW_LINES = 6  # a month with no events has its name, those of its neighbours, and a word of regret
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True)
class Seen:
    """One page of the list."""

    url: str  # as asked for
    page: Page
    rows: tuple[str, ...]  # the texts of the rows that the rules find, or the links to its items
    lines: tuple[str, ...]
    is_notice: bool
    open_tabs: tuple[str, ...]

    @staticmethod
    def of(rules: Ruleset, url: str, page: Page, document: Document) -> Seen:
        lines = tuple(document.lines(document.root).split("\n"))
        rows = _rows(rules, document)
        tabs = tuple(map(document.text, marked_as_current(document))) if names_a_day(url) else ()
        return Seen(url, page, rows, lines, not rows and notice(document) is not None, tabs)

    @property
    def content(self) -> int:
        """A cinema may have the same films and times on another day."""
        if names_a_day(self.url):
            return hash((self.lines, self.open_tabs))
        return hash(self.rows or self.lines)

    @property
    def wording(self) -> set[str]:
        return {_DIGITS.sub("0", line) for line in self.lines}


def _rows(rules: Ruleset, document: Document) -> tuple[str, ...]:
    if rules.route.items:
        return tuple(links_on(document, rules.route.items))
    if not rules.schema.is_listing:
        return (document.text(document.root),)
    return tuple(" ".join(map(document.text, members)) for members in row_members(rules, document))


def row_members(rules: Ruleset, document: Document) -> list[Sequence[Node]]:
    """The elements of each row of a listing."""
    rows: list[Sequence[Node]] = []
    for scope in scopes_of(rules.schema, rules.variant(rules.variant_for(document)), document):
        if any(_is_content(document, member) for member in scope.row.members):
            rows.append(scope.row.members)
    return rows


def _is_content(document: Document, member: object) -> bool:
    """A table with no rows still has its header."""
    if document.tag(member) == "tr" and not document.inside(member, "td"):
        return False
    return bool(document.text(member))


@dataclass
class Pager:
    """A page with no rows waits until the end, when the others show whether it is empty or has another layout."""

    count: int = 0
    empty_run: int = 0  # how many of the latest pages had nothing
    _contents: dict[int, str] = field(default_factory=dict)
    _wording: set[str] = field(default_factory=set)  # of all pages
    _with_rows: set[str] = field(default_factory=set)  # the wording of those with rows
    _waiting: list[Seen] = field(default_factory=list)

    @property
    def was_empty(self) -> bool:
        """Whether the latest page had no rows, and will not be read."""
        return self.empty_run > 0

    @property
    def had_rows(self) -> bool:
        return bool(self._with_rows)

    def repeated_by(self, seen: Seen) -> str | None:
        """The earlier page that had the same. Months with no events may all look alike."""
        if not seen.rows and self._with_rows:
            return None
        return self._contents.get(seen.content)

    def add(self, seen: Seen) -> list[Seen]:
        """Returns the page if it can be read now."""
        self.count += 1
        self._contents[seen.content] = seen.url
        self.empty_run = self.empty_run + 1 if _is_empty(seen, self._wording) else 0
        self._wording |= seen.wording
        if not seen.rows:
            self._waiting.append(seen)
            return []
        self._with_rows |= seen.wording
        return [seen]

    def finish(self) -> list[Seen]:
        """The waiting pages that must be read. If no page had rows, the rules may be at fault, so that is all."""
        waiting, self._waiting = self._waiting, []
        if not self._with_rows:
            return waiting
        return [seen for seen in waiting if not _is_empty(seen, self._with_rows)]


def _is_empty(seen: Seen, known: set[str]) -> bool:
    return not seen.rows and not seen.is_notice and len(seen.wording - known) <= _FEW_LINES
