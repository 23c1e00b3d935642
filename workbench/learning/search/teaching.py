"""Teach a listing: search it with the answers as constraints, and replay the best fits until one gives them all."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from workbench.learning.examples import Study
from workbench.learning.marking import Marked, mark
from workbench.learning.search.assignment import Assignment
from workbench.learning.search.excerpts import telling_records
from workbench.learning.search.fits import Fit
from workbench.learning.search.lists import ListSearch
from workbench.learning.search.narrowing import records_only, without
from workbench.learning.search.options import Search
from workbench.learning.search.questions import open_rows
from workbench.learning.search.rules import taught_rule
from workbench.learning.search.usual_rows import with_usual_rows
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.text import has_digits, label_key
from workbench.runtime.rules.rows import ElementRows, NoRecord, Rows
from workbench.runtime.rules.ruleset import NO_RULE, Ruleset, Variant

_ROUNDS = 4
_ADDED = 6  # records that were still wrong, in each round
_REPLAYED = 4  # fits, in each round


@dataclass(frozen=True)
class Replay:
    variant: Variant
    marked: list[Marked]

    @property
    def faults(self) -> tuple[int, int]:
        """How many fields are wrong, and how many values."""
        wrong = [difference.field.id for page in self.marked for difference in page.misread]
        return len(set(wrong)), len(wrong)

    @property
    def passes(self) -> bool:
        return self.faults == (0, 0)


@dataclass
class Teaching:
    rules: Ruleset  # for its schema and formats
    studies: Sequence[Study]
    search: Search
    wrong: Collection[str]  # the ids of the fields to relearn; the others keep their rules while the rows stay
    current: Variant
    open_rows: list[Node] | None = None  # in the latest rows that were tried; None while the rows stay

    def variant(self) -> Variant | None:
        """Return the best variant found, which may still get some fields wrong. A few records are searched by."""
        telling = [telling_records(study.example) for study in self.studies]
        best = None
        for _ in range(_ROUNDS if any(telling) else 0):
            for replay in self._replays(ListSearch(self.rules, self.studies, self.search, telling)):
                best = replay if best is None or replay.faults < best.faults else best
                if best.passes or (replay is best and self._has_news(best, telling) and best.faults[1] <= _ADDED):
                    break
            if best is None or best.passes or not self._has_news(best, telling):
                break
            telling = [
                sorted({*own, *_wrong_records(page, own)[:_ADDED]})
                for own, page in zip(telling, best.marked, strict=True)
            ]
        return with_usual_rows(self.rules, best.variant, best.marked, self.search) if best else None

    def _has_news(self, replay: Replay, telling: list[list[int]]) -> bool:
        return any(_wrong_records(page, own) for own, page in zip(telling, replay.marked, strict=True))

    def _replays(self, lists: ListSearch) -> Iterator[Replay]:
        """Yield the present rows first: an answer changes no more than it must."""
        rows = self.current.rows
        if rows and (assignment := lists.assignment_in(rows)):
            yield from self._narrowing(self._compiled(lists, assignment, rows, self.current))
        fits = lists.ranked()
        for fit in fits[:_REPLAYED]:
            self.open_rows = open_rows(fit, fits[fits.index(fit) :])
            yield from self._narrowing(self._of_fit(lists, fit))

    def _of_fit(self, lists: ListSearch, fit: Fit) -> Variant:
        """In other rows, only fields with no answer keep their rules: there is nothing to relearn them from."""
        names = {name for study in self.studies for record in study.example.records for name in record}
        ids = {one.id for one in self.rules.schema.fields if one.name not in names}
        kept = {id: rule for id, rule in self.current.fields.items() if id in ids}
        start = self.current.model_copy(update={"fields": kept})
        return self._compiled(lists, fit.widened(), records_only(fit), start)

    def _compiled(self, lists: ListSearch, assignment: Assignment, rows: Rows, start: Variant) -> Variant:
        answered = {id for record in assignment.sample.records for id in record.answers}
        fields = [
            one for one in lists.fields if one.id in answered and (one.id in self.wrong or one.id not in start.fields)
        ]
        assignment.find_titles(lists.fields)
        assignment.learn_missing(fields)
        choices = assignment.choose(fields)
        learned = {}
        for one in fields:
            current = start.fields.get(one.id, NO_RULE)
            if rule := taught_rule(one, choices.get(one.id), assignment.sample, current, self.search):
                learned[one.id] = rule
        return start.model_copy(update={"rows": rows}).with_rules(learned)

    def _narrowing(self, variant: Variant) -> Iterator[Replay]:
        """Yield a variant's replay, and then those with other rows kept or left out, as the answers ask."""
        assert variant.rows is not None
        replay = self._replay(variant)
        if reasons := _wrongly_left_out(replay):
            kept = self._replay(_with_rows(variant, replace(variant.rows, keep=(*variant.rows.keep, *reasons))))
            replay = kept if kept.faults < replay.faults else replay
        narrower = (self._replay(_with_rows(replay.variant, rows)) for rows in _narrower_rows(replay))
        if replay.passes:  # all that it could leave out is a header that nobody has rejected
            yield next((other for other in narrower if other.passes), replay)
        else:
            yield replay
            yield from narrower

    def _replay(self, variant: Variant) -> Replay:
        self.search.check()
        alone = self.rules.model_copy(update={"variants": (variant,)})
        return Replay(variant, [mark(alone, study) for study in self.studies])


def _with_rows(variant: Variant, rows: Rows) -> Variant:
    return variant.model_copy(update={"rows": rows})


def _wrong_records(page: Marked, known: Collection[int]) -> list[int]:
    wrong = dict.fromkeys(found.record for found in page.misread if found.record is not None)
    return [record for record in wrong if record not in known and any(page.study.example.records[record].values())]


def _wrongly_left_out(replay: Replay) -> list[NoRecord]:
    """Return the reasons for which rows with a given value were taken for no records."""
    reasons: set[NoRecord] = set()
    for page in replay.marked:
        missed = {text for found in page.misread if isinstance(text := found.expected, str)}
        reasons.update(reason for entry, reason in page.traced.left_out if not missed.isdisjoint(entry.values))
    return sorted(reasons - {NoRecord.EMPTY})


def _narrower_rows(replay: Replay) -> Iterator[Rows]:
    """Yield the rows without those that were rejected, that are not among all the records, or that are a header."""
    rows = replay.variant.rows
    assert rows is not None
    for page in replay.marked:
        document, entries = page.study.document, page.traced.entries
        header = {0} if _starts_with_header(page) else set()
        unwanted = sorted(header | {one.row for one in page.differences if one.record is None and one.row is not None})
        if not unwanted or not page.pairs:
            continue
        if isinstance(rows.shape, ElementRows):
            heads = [entries[row].head for row in unwanted]
            yield from without(
                rows, document, [entry.head for row, entry in enumerate(entries) if row not in unwanted], heads
            )
            yield from without(rows, document, [entries[row].head for row in page.pairs.values()], heads)
        if all(entries[row].hider is not None for row in unwanted):
            yield replace(rows, drop_hidden=True)
        if set(unwanted) <= {*header, *map(page.traced.row_at, page.study.rejected())}:
            texts = [entries[row].scope.row.line or document.text(entries[row].head) for row in unwanted]
            yield replace(rows, except_texts=(*rows.except_texts, *texts))
        return


def _starts_with_header(page: Marked) -> bool:
    """Tell whether the first row was not given, has no digits, and either should have some or says a field's name."""
    if not page.pairs or 0 in page.pairs.values():
        return False
    entries = page.traced.entries
    first, given = entries[0].cells, entries[min(page.pairs.values())].cells
    if any(has_digits(cell.text) for cell in first.values() if not cell.field.is_link):
        return False
    if any(label_key(cell.text) == label_key(cell.field.name) for cell in first.values()):
        return True
    return any(cell.hits and has_digits(given[id].text) and not has_digits(cell.text) for id, cell in first.items())
