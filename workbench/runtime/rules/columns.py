"""One field's cells on a page, which are read, typed and checked together."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from ..checks.check import PlaceCheck, TextCheck
from ..checks.constraints import broken_constraints, has_constraints
from ..checks.free_names import excuse_odd_names
from ..checks.meanings import Scale, damage, may_be_damaged, may_have_other_mark, noted_scale, other_mark
from ..checks.missing_sheets import doubt_what_a_sheet_may_hide
from ..checks.problems import Evidence, Kind, Problem, problem
from ..documents.document import Document
from ..values.completion import WRONG_WEEKDAY
from ..values.formats import Ambiguous, Unreadable
from ..values.value_type import Parsed, Setting
from .cells import Cell
from .column_contexts import figures_in_context, texts_in_context
from .column_weighing import weigh_column
from .ruleset import Rule
from .schema import Field, Schema
from .scopes import Listing, Scope
from .weighing import Weigher

Outcomes = list[Parsed | Unreadable]
_NO_WORDS = ("",)  # nearly every cell has this


class Column:
    """Once it is finished, its cells never change: several readings of the page may hold them."""

    def __init__(self, field: Field, rule: Rule, setting: Setting, scopes: Sequence[Scope], is_whole: bool) -> None:
        self._is_whole = is_whole
        self._field = field
        self._weigher = Weigher(field, rule, setting)
        self._scopes = scopes
        self._source = (field, rule, setting)
        self._finished_by: tuple[object, ...] | None = None
        self.cells = self._weighed()

    @staticmethod
    def of(field: Field, rule: Rule, setting: Setting, scopes: Sequence[Scope]) -> Column:
        """A whole listing's column is kept until the field is read in another way."""
        if not scopes or scopes[0].is_page or not _is_whole_listing(scopes):
            return Column(field, rule, setting, scopes, is_whole=False)
        document, key = scopes[0].document, (scopes[0].listing, field.id)
        column = document.aid(_latest_columns).get(key)
        if column is None or _weighed_by(*column._source) != _weighed_by(field, rule, setting):
            column = document.aid(_latest_columns)[key] = Column(field, rule, setting, scopes, is_whole=True)
        return column

    def _weighed(self) -> dict[int, Cell]:
        """By the rows' numbers."""
        if self._is_whole:
            return dict(enumerate(weigh_column(self._weigher, self._scopes)))
        return {scope.number: self._weigher.weigh(scope) for scope in self._scopes}

    def finish(self, schema: Schema, rule: Rule, records: list[int], doubts: list[tuple[int, Problem]]) -> bool:
        """`records` are the numbers of the rows that are left after sifting. True if it had to make new cells."""
        filled = self._filled(records)
        lacks_values = len(filled) < len(records)
        finished_by = (records, doubts, lacks_values and (schema.requires(self._field), rule.expected))
        if finished_by == self._finished_by:
            return False
        is_renewed = self._finished_by is not None
        if is_renewed:
            self.cells = self._weighed()
            filled = self._filled(records)
        self._finished_by = finished_by
        outcomes: Outcomes | None = _parsed(self._field, rule, filled)
        for cell in self._misfits(filled, outcomes or []):
            again = self.cells[cell.scope.number] = self._weigher.weigh(cell.scope)
            is_renewed = True
            if again.read is not cell.read:
                outcomes = None
        for number, doubt in doubts:
            self.cells[number].problems.append(doubt)
        finish_column(schema, self._field, rule, [self.cells[number] for number in records], outcomes)
        return is_renewed

    def _filled(self, records: list[int]) -> list[Cell]:
        return [cell for cell in map(self.cells.__getitem__, records) if cell.hits]

    def _misfits(self, cells: list[Cell], outcomes: Outcomes) -> list[Cell]:
        """Return the cells that were wrongly taken to be of the field's type, if any witness could speak to them."""
        rule = self._weigher.rule
        if not (self._is_whole and outcomes and (rule.witnesses or rule.backups)) or self._field.many:
            return []
        return [cell for cell, outcome in zip(cells, outcomes, strict=True) if _is_misfit(outcome)]


def _is_misfit(outcome: Parsed | Unreadable) -> bool:
    if isinstance(outcome, Parsed):
        return outcome.value is None or WRONG_WEEKDAY in outcome.words
    return True


def _is_whole_listing(scopes: Sequence[Scope]) -> bool:
    return [scope.number for scope in scopes] == list(range(len(scopes[0].listing.rows)))


def _weighed_by(field: Field, rule: Rule, setting: Setting) -> tuple[object, ...]:
    """All that decides a cell before the column is finished."""
    return field, replace(rule, expected=False, sparse=False), setting


def _latest_columns(document: Document) -> dict[tuple[Listing, str], Column]:
    return {}


def finish_column(
    schema: Schema, field: Field, rule: Rule, cells: Sequence[Cell], outcomes: Outcomes | None = None
) -> None:
    """Give one field's cells their typed values, and the problems that no witness outweighs."""
    if field.fixed is not None:
        fixed = (field.fixed_value(),)
        for cell in cells:
            cell.values = fixed
        return
    filled = [cell for cell in cells if cell.hits]
    type_cells(field, rule, filled, outcomes)
    if field.is_typed:  # a text may have turned out to stand for no value
        filled = [cell for cell in filled if cell.hits]
    kind = field.value_type
    for cell in filled if has_constraints(field) else ():
        for text, value in zip(cell.texts, cell.values, strict=False):
            cell.problems += broken_constraints(field, text, value)
    lines = "\n".join([hit.text for cell in filled for hit in cell.hits])
    for cell in filled if may_be_damaged(lines) else ():
        cell.problems += damage(cell)
    for cell in filled if filled and kind.is_numeric and may_have_other_mark(lines, filled[0].setting) else ():
        cell.problems += other_mark(cell)
    for cell in cells if len(filled) < len(cells) else ():
        if cell.hits:
            continue
        if schema.requires(field):
            cell.problems.insert(0, problem(Kind.REQUIRED))
        elif rule.expected and not cell.problems and not cell.placeholder:
            cell.problems.append(problem(Kind.EMPTY))
    doubt_what_a_sheet_may_hide(cells)
    for check in rule.usual:
        if filled and not isinstance(check, (TextCheck, PlaceCheck)):
            for cell in check.suspects(filled):
                cell.problems += check.problems(cell)
    if kind.is_text and not field.many:
        excuse_odd_names(filled)


def type_cells(field: Field, rule: Rule, cells: Sequence[Cell], outcomes: Outcomes | None = None) -> None:
    """Give cells their values. `outcomes` are those of their texts, where the caller has parsed them already."""
    if not field.is_typed:
        for cell in cells:
            cell.values = (cell.hits[0].text,) if len(cell.hits) == 1 else tuple(cell.texts)
        return
    if not cells:
        return
    setting = _scaled(rule, cells[0])
    left = iter(outcomes or _parsed(field, rule, cells))
    for cell in cells:
        cell.setting = setting
        first = next(left)
        if len(cell.hits) == 1 and isinstance(first, Parsed) and first.value is not None:
            cell.values = (first.value,)
            cell.words = (first.words,) if first.words else _NO_WORDS
        else:
            _take_outcomes(cell, [first, *islice(left, len(cell.hits) - 1)])


def _parsed(field: Field, rule: Rule, cells: Sequence[Cell]) -> Outcomes:
    """Parse the cells' texts as one column: the other rows may say which year a date is in."""
    if not (field.is_typed and cells):
        return []
    texts = figures_in_context(cells) if field.value_type.is_numeric else texts_in_context(cells)
    return field.value_type.parse_column(texts, _scaled(rule, cells[0]))


def _scaled(rule: Rule, cell: Cell) -> Setting:
    """A scale that the analyst taught as the table's note gives it follows that note."""
    if not rule.scale:
        return cell.setting
    follows = Scale(rule.scale) in rule.usual
    return replace(cell.setting, scale=(follows and noted_scale(cell)) or rule.scale)


def _take_outcomes(cell: Cell, outcomes: list[Parsed | Unreadable]) -> None:
    if len(outcomes) == 1 and isinstance(outcomes[0], Parsed):  # its context shows that the text stands for no value
        cell.placeholder, cell.hits, cell.problems = cell.text, [], []
        return
    parsed = [outcome for outcome in outcomes if isinstance(outcome, Parsed)]
    if len(parsed) == len(outcomes):
        cell.values = tuple(outcome.value for outcome in parsed if outcome.value is not None)
        cell.words = tuple(outcome.words for outcome in parsed)
        return
    for text, outcome in zip(cell.texts, outcomes, strict=True):
        if isinstance(outcome, Ambiguous):
            evidence = Evidence(text, found=str(outcome), question=outcome.question)
            cell.problems.insert(0, Problem(Kind.AMBIGUOUS, evidence))
        elif isinstance(outcome, Unreadable):
            cell.problems.insert(0, problem(Kind.UNREADABLE, text, outcome, cell.field.value_type.noun))
