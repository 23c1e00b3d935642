"""Pages judged with no store: what ships, what is held back, and how to say so. Exported scrapers end here too."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from ..address_keys import without_keys
from ..checks.problems import Kind, Problem
from ..checks.rows import LeftOut
from ..checks.snapshots.relations import adds_up
from ..documents.text import counted
from ..rules.ruleset import Ruleset
from ..rules.showings import expanded
from .copies import renumbered, without_copies
from .exit_codes import BAD_INPUT, DONE, HELD_BACK
from .judging import judge, own_problems
from .messages import Message, held_messages, left_out_messages
from .readings import Reading, ReadPage
from .rows import rows_shipped_from
from .source_keys import SourceKeys


@dataclass
class Verdict:
    """What went wrong is known once the rows have been read."""

    rules: Ruleset
    typed: bool = True
    given: Sequence[str] = ()  # the addresses that are read, which show what in them is no key
    errors: list[str] = field(default_factory=list)  # one for each page that could not be read
    held: list[tuple[str, Problem]] = field(default_factory=list)
    left_out: list[tuple[str, LeftOut]] = field(default_factory=list)
    members: dict[str, str] = field(default_factory=dict)  # by a page's address or an error, where there are several
    shipped: int = 0

    @property
    def spans_pages(self) -> bool:
        """Whether any check needs all of a listing's pages. If none does, they need not be kept in memory."""
        schema = self.rules.schema
        if not schema.lists_all:
            return False
        if self.rules.relations or schema.key_fields or schema.whole or self.rules.route.may_be_paged:
            return True
        return schema.min_rows > 1 or adds_up(schema, ())

    def rows(self, readings: Iterable[tuple[str, Reading]]) -> Iterator[dict[str, Any]]:
        """Each reading comes with the path or URL of its page."""
        schema = self.rules.schema
        keys = SourceKeys(self.rules, self.given)
        pages = self._pages(readings)
        if self.spans_pages:
            pages = self._judged_by_member(list(pages))
        for page in pages:
            self.held += [(page.origin, problem) for problem in page.held]
            self.left_out += [(page.origin, row) for row in page.reading.left_out]
            records = page.reading.records if self.typed else page.reading.texts
            member = {"_member": self.members[page.origin]} if page.origin in self.members else {}
            for row in rows_shipped_from(schema, page):
                for record in expanded(schema, records[row]):
                    self.shipped += 1
                    yield keys.out_of_row({**record, "_page": page.origin}) | member

    def _pages(self, readings: Iterable[tuple[str, Reading]]) -> Iterator[ReadPage]:
        for number, (origin, reading) in enumerate(readings):
            problems = reading.problems
            if not self.typed:  # which day or amount a text means may be open, and that is no doubt about the text
                problems = [problem for problem in problems if problem.kind is not Kind.AMBIGUOUS]
            yield ReadPage(number, origin, origin, None, reading, problems)

    def _judged_by_member(self, pages: list[ReadPage]) -> Iterator[ReadPage]:
        by_member: dict[str | None, list[ReadPage]] = {}
        for page in pages:
            by_member.setdefault(self.members.get(page.origin), []).append(page)
        for member, own in by_member.items():
            yield from self._judged_together(own, sum(self.members.get(error) == member for error in self.errors))

    def _judged_together(self, pages: list[ReadPage], lost: int) -> Iterator[ReadPage]:
        judgement = judge(self.rules, pages, datetime.now(UTC))
        held = {}
        for page in pages:
            if problems := judgement.of(page.page) + own_problems(self.rules, page.reading, page.held):
                held[page.page] = problems
        withheld = judgement.withheld(held, lost)
        for page in pages:
            copies = judgement.copies.get(page.page, set())
            problems = renumbered(held.get(page.page, []), copies)
            reading = without_copies(page.reading, copies)
            yield replace(page, reading=reading, held=problems, withheld=page.page in withheld)

    def messages(self) -> list[Message]:
        troubled = len({origin for origin, _ in self.held})
        messages = [
            *(Message(error, "error") for error in self.errors),
            *held_messages(self.held, self.rules.schema.is_listing),
            *left_out_messages(self.left_out),
            Message(f"Extracted {counted(self.shipped, 'record')}. Problems on {counted(troubled, 'page')}."),
        ]
        return [replace(message, text=without_keys(message.text)) for message in messages]

    @property
    def exit_code(self) -> int:
        if self.errors:
            return BAD_INPUT
        if self.held:
            return HELD_BACK
        return DONE
