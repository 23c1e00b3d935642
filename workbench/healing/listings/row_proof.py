"""Prove that a repair's rows are the page's records: all of them, and nothing else."""

from __future__ import annotations

import dataclasses
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from workbench.healing.following import FEWEST
from workbench.healing.listings.finding import finder_for, standing, tag_path
from workbench.healing.listings.today import Today
from workbench.learning.lessons import Lesson
from workbench.learning.locate.spots import Finder
from workbench.learning.sampling import evenly
from workbench.runtime.checks.unread.records import unread_records
from workbench.runtime.checks.unread.rest import RestOfPage
from workbench.runtime.documents.grid import table_of
from workbench.runtime.documents.outline import in_margin
from workbench.runtime.documents.text import counted, quoted, shortened, squeezed
from workbench.runtime.rules.cells import Entry
from workbench.runtime.rules.extraction import Traced
from workbench.runtime.rules.texts import as_list

_SURVIVING = 0.2  # of today's records, at the least
_LOST = 0.25  # of the old records may go with none in their place
_LOST_END = 3  # records
_LOOKED_FOR = 40  # records


@dataclass
class RowProof:
    today: Today
    misread: list[int] = dataclasses.field(default_factory=list)  # old records that are on the page, and not read

    def doubt(self) -> str | None:
        return next(filter(None, self._doubts()), None)

    def _doubts(self) -> Iterator[str | None]:
        today = self.today
        if not today.entries:
            yield "no rows were found"
        overlooked = self._overlooked()
        if not today.rows:
            yield f"none of its {counted(len(today.records), 'record')} was there before, so nothing can prove it"
        yield overlooked
        enough = max(min(FEWEST, len(today.past.records)), _SURVIVING * len(today.records))
        if len(today.rows) < enough:
            yield f"only {len(today.rows):,} of its {counted(len(today.records), 'record')} were there before"
        yield self._cut_short()
        yield self._repeated()
        yield self._strangers()
        yield self._in_another_table()
        yield self._only_a_name()
        yield self._leaves_out()
        examples = [page.study.example for page in today.past.pages]
        has_answers = any(example.records for example in examples)  # with none, every field is unproved already
        if has_answers and not today.past.baseline and not all(example.complete for example in examples):
            yield "only some of the page's rows were confirmed"

    def _overlooked(self) -> str | None:
        """A record that seems gone may be misread, or in no row."""
        gone = evenly(self.today.comparison.gone, _LOOKED_FOR)
        self.misread = [record for record in gone if self._is_in_a_new_row(record) or self._is_outside_rows(record)]
        if not self.misread:
            return None
        past = self.today.past
        name = as_list(past.given(self.misread[0], past.name_fields[0]))
        return f"{quoted(name)} is still on the page, but is not read as it was"

    def _is_in_a_new_row(self, record: int) -> bool:
        past = self.today.past
        given = {field: as_list(past.given(record, field)) for field in past.name_fields}
        texts = [squeezed(text) for field in given if field.value_type.is_text for text in given[field]]
        for row in self.today.comparison.added[: 5 * _LOOKED_FOR]:
            entry = self.today.entries[row]
            if not all(text in squeezed(entry.text) for text in texts):
                continue
            lessons = [Lesson(field, entry.scope, entry.cells[field.id].setting, given[field]) for field in given]
            spots = [Finder(lesson).spots(text) for lesson in lessons for text in lesson.expected]
            if spots and all(any(not spot.partial for spot in found) for found in spots):
                return True
        return False

    def _is_outside_rows(self, record: int) -> bool:
        past = self.today.past
        field = next((field for field in past.name_fields[:2] if field.value_type.is_text), None)
        if field is None or not (names := as_list(past.given(record, field))):
            return False
        for study, traced in zip(self.today.studies, self.today.traces, strict=True):
            finder, document = finder_for(past, study, field), study.document
            for node in standing(finder, names[0]):
                is_whole = finder.index.size(node) == len(squeezed(names[0]))
                is_shown = finder.index.is_shown(node) and not in_margin(document, node)
                if is_shown and traced.row_at(node) is None and (is_whole or self._is_like_a_name(finder, node)):
                    return True
        return False

    def _is_like_a_name(self, finder: Finder, node: object) -> bool:
        cell = self.today.entries[0].cells[finder.lesson.field.id]
        return bool(cell.hits) and tag_path(cell.document, cell.node) == tag_path(finder.document, node)

    def _cut_short(self) -> str | None:
        """A new layout often shows only the first rows. Events that are over are not missed."""
        today, count = self.today, len(self.today.past.records)
        missed = today.comparison.missed
        lost = len(missed) - len(today.comparison.added)
        end = set(range(count - _LOST_END, count))
        if lost > _LOST * count or (lost >= _LOST_END and end <= set(missed)):
            return f"it finds {counted(len(today.records), 'row')}, where there were {count:,}"
        return None

    def _repeated(self) -> str | None:
        comparison = self.today.comparison
        count = len(comparison.new.copies)
        if comparison.added and count > 1 + 2 * len(comparison.old.copies):
            return f"it reads {counted(count, 'record')} twice"
        return None

    def _strangers(self) -> str | None:
        """A new record stands where the survivors do. A menu or another list does not."""
        entries = self.today.entries
        if not self.today.comparison.added:
            return None
        known = {_make(entries[row]) for row in evenly(list(self.today.rows.values()), 5 * _LOOKED_FOR)}
        for row in evenly(self.today.comparison.added, 5 * _LOOKED_FOR):
            if _make(entries[row]) not in known:
                return f"“{shortened(entries[row].text)}” stands apart from the known records, and may be none"
        return None

    def _in_another_table(self) -> str | None:
        """Return why a new row may be of another list: its table has no survivor, and other columns than theirs."""
        entries = self.today.entries
        survivors = [entries[row] for row in self.today.rows.values()]
        tables = set(map(_table_of, survivors))
        widths = {len(entry.document.children(entry.head)) for entry in survivors}
        for entry in (entries[row] for row in self.today.comparison.added if survivors):
            if _table_of(entry) not in tables and len(entry.document.children(entry.head)) not in widths:
                return f"“{shortened(entry.text)}” stands in a table with other columns, and may be no record"
        return None

    def _only_a_name(self) -> str | None:
        """Return why a new row may be a header or a heading: it has one value, where every survivor has more."""
        entries = self.today.entries
        if any(_values_in(entries[row]) < 2 for row in self.today.rows.values()):
            return None
        for row in self.today.comparison.added:
            if self.today.rows and _values_in(entries[row]) < 2:
                return f"“{shortened(entries[row].text)}” has one value alone, and may be no record"
        return None

    def _leaves_out(self) -> str | None:
        """A learner can find no extra record by learning to pass over it."""
        now = [text for traced in self.today.traces for text in _unread_rows(traced)]
        if now and len(now) > sum(len(_unread_rows(page.traced)) for page in self.today.past.pages):
            return f"it leaves out “{shortened(now[0])}”, which is made like a record"
        return None


def _table_of(entry: Entry) -> Hashable:
    """Return what tells a row's table from others, or None for a row in no table."""
    table = table_of(entry.document, entry.head)
    return None if table is None else (id(entry.document), entry.document.key(table))


def _values_in(entry: Entry) -> int:
    return sum(bool(cell.hits or cell.placeholder) for cell in entry.cells.values())


def _make(entry: Entry) -> tuple[str, ...]:
    return tag_path(entry.document, entry.head)


def _unread_rows(traced: Traced) -> list[str]:
    if not traced.entries:
        return []
    rest = RestOfPage(traced.entries, traced.left_out)
    alike = [one.node for one in unread_records(rest) if one.box.has_rows]
    return [rest.document.text(node) for node in alike if not in_margin(rest.document, node)]
