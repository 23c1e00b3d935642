"""Try one set of rows: learn the fields in it, and say how good the result is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from workbench.learning import weights
from workbench.learning.examples import Study
from workbench.learning.marking import Marked, mark
from workbench.learning.reads.records import Seat, learn_fields
from workbench.learning.rows.seatings import Seating
from workbench.learning.rows.selectors import narrowed
from workbench.learning.rows.worth import HALF, fill_of, starts_with_header, worth_of
from workbench.learning.sampling import evenly
from workbench.learning.search import Search
from workbench.runtime.checks.problems import Kind
from workbench.runtime.checks.rows import is_heading_row
from workbench.runtime.rules.rows import ElementRows, NoRecord, Rows
from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.runtime.rules.scopes import Scope

_COMPARED = 50  # rows of each kind, to tell the wanted from the unwanted
_NEARLY_EMPTY = 0.4
_GOOD = 0.9  # of a full row's worth
_BLANKS = 4  # rows


class Merit(NamedTuple):
    """More is better, and an earlier part outweighs all later ones."""

    fields_right: int
    values_right: int
    worth: float
    cheapness: float


@dataclass(frozen=True)
class Attempt:
    seating: Seating
    variant: Variant
    marked: list[Marked]  # on a sample of the rows, where that holds every given record
    merit: Merit
    learned: frozenset[str]  # the ids of the fields whose rules are new

    @property
    def rank(self) -> tuple[bool, Merit]:
        """Rows that are mostly unlike the given ones come last, even if only they reproduce the answers."""
        return self.merit.worth >= weights.SUSPECT_ROW * self.seating.count, self.merit

    @property
    def passes(self) -> bool:
        return not self.merit.values_right

    @cached_property
    def has_one_record_a_row(self) -> bool:
        """Whether its rows are good ones, and none shows a sign of holding a group of records."""
        kinds = {problem.kind for page in self.marked for problem in page.traced.result.problems}
        repeats = any(rule.repeats for rule in self.variant.fields.values())
        is_good = all(worth_of(page, self.variant) >= _GOOD * len(page.traced.entries) for page in self.marked)
        return is_good and all(map(_given_in_turn, self.marked)) and Kind.SEVERAL not in kinds and not repeats

    def other_seats(self, most: int) -> list[Seat]:
        """Rows that turned out to be like the given ones, and a few in which nothing was found."""
        filled, given = self.variant.own_fields(filled=True), {seat.scope for seat in self.seating.seats}
        records, blanks = [], []
        for page in self.marked:
            for entry in page.traced.entries:
                if fill_of(entry, filled) >= HALF and entry.scope not in given:
                    records.append(Seat(page.study, entry.scope))
            for entry, reason in page.traced.left_out:
                if reason is NoRecord.EMPTY:
                    blanks.append(Seat(page.study, entry.scope, is_record=False))
        blanks = evenly(blanks, _BLANKS)
        return [*evenly(records, most - len(blanks)), *blanks]


def attempt(
    rules: Ruleset, seating: Seating, start: Variant, relearn: set[str], search: Search, others: Sequence[Seat] = ()
) -> Attempt:
    """The fields of `start` keep their rules, but for those to relearn. `others` are the rows to compare on."""
    ids = relearn | ({field.id for field in rules.schema.fields} - start.fields.keys())
    given = {seat.scope for seat in seating.seats}
    others = [seat for seat in others or _any_rows(seating) if seat.scope not in given]
    learned = learn_fields(rules, ids, [*seating.seats, *evenly(others, search.breadth.rows)], start, search)
    variant = start.model_copy(update={"rows": seating.rows}).with_rules({id: new.rule for id, new in learned.items()})
    marked = _marked(rules, variant, seating)
    if reasons := _wrongly_left_out(seating, marked):
        variant = variant.model_copy(update={"rows": replace(seating.rows, keep=(*seating.rows.keep, *reasons))})
        marked = _marked(rules, variant, seating)
    cost = seating.cost + sum(new.cost for new in learned.values())
    return Attempt(seating, variant, marked, _merit(variant, seating, marked, cost), frozenset(learned))


def _any_rows(seating: Seating) -> Iterator[Seat]:
    for study in seating.listings:
        for scope in seating.sample(study):
            if not is_heading_row(study.document, scope.row.head):
                yield Seat(study, scope)


def _marked(rules: Ruleset, variant: Variant, seating: Seating) -> list[Marked]:
    alone = rules.model_copy(update={"variants": (variant,)})
    return [mark(alone, study, _judged_rows(seating, study)) for study in seating.listings]


def _judged_rows(seating: Seating, study: Study) -> list[Scope]:
    seated = sum(seat.study is study for seat in seating.seats)
    if study.example.complete or seated < len(study.example.records):
        return seating.listings[study].scopes()
    return seating.sample(study)


def _wrongly_left_out(seating: Seating, marked: list[Marked]) -> list[NoRecord]:
    """The reasons for which given records were taken for no records."""
    given = {seat.scope for seat in seating.seats}
    reasons: set[NoRecord] = set()
    for page in marked:
        if page.misread:
            reasons.update(reason for entry, reason in page.traced.left_out if entry.scope in given)
    return sorted(reasons - {NoRecord.EMPTY})


def _merit(variant: Variant, seating: Seating, marked: list[Marked], cost: float) -> Merit:
    wrong = [difference.field.id for page in marked for difference in page.misread]
    worth = 0.0
    for page in marked:
        judged = len(page.traced.entries) + len(page.traced.left_out)
        worth += worth_of(page, variant) * len(seating.listings[page.study].rows) / (judged or 1)
    if worth > 0:
        # A narrow row that reads most fields from outside itself is usually a part of the real row.
        worth *= (len(variant.own_fields()) / (len(variant.fields) or 1)) ** 2
        if all(map(_given_in_turn, marked)):
            worth *= weights.GIVEN_IN_TURN
    return Merit(-len(set(wrong)), -len(wrong), worth, -cost)


def _given_in_turn(page: Marked) -> bool:
    return max(page.pairs.values(), default=-1) == len(page.pairs) - 1


def narrower_rows(tried: Attempt) -> Iterator[Rows]:
    """Without the rows that were rejected, that are a header, or that are nothing like the given ones."""
    rows, filled = tried.seating.rows, tried.variant.own_fields(filled=True)
    for marked in tried.marked:
        document, entries = marked.study.document, marked.traced.entries
        header = {0} if starts_with_header(marked) else set()
        extra = {found.row for found in marked.differences if found.record is None and found.row is not None}
        unlike = {row for row, entry in enumerate(entries) if fill_of(entry, filled) <= _NEARLY_EMPTY}
        unwanted = sorted(header | (extra or unlike))
        if not unwanted or not marked.pairs:
            continue
        if isinstance(rows.shape, ElementRows):
            wanted = [entries[row].head for row in evenly(list(marked.pairs.values()), _COMPARED)]
            yield from narrowed(rows, document, wanted, [entries[row].head for row in unwanted[:_COMPARED]])
        if all(entries[row].hider is not None for row in unwanted):
            yield replace(rows, drop_hidden=True)
        if set(unwanted) <= {*header, *map(marked.traced.row_at, marked.study.rejected())}:
            texts = [entries[row].scope.row.line or document.text(entries[row].head) for row in unwanted]
            yield replace(rows, except_texts=(*rows.except_texts, *texts))
        return
