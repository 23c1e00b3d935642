"""Give each field its best column, all fields together, and keep a close runner-up as a question."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from workbench.learning.lessons import Lesson
from workbench.learning.reads.fields import FieldLearner
from workbench.learning.search.columns import Column, ColumnSearch, is_apart, least_score
from workbench.learning.search.concepts import concept_named
from workbench.learning.search.figures import ROLES
from workbench.learning.search.options import QUICK, Search
from workbench.learning.search.records import Record
from workbench.learning.search.samples import Sample
from workbench.learning.search.spots import LONGEST_SPOT
from workbench.learning.search.wanted import Wanted
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.reads import AsAbove
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.steps import Find
from workbench.runtime.values.formats import Unreadable

_CLOSE = 1.5  # in log-odds: a column this near the best is asked about, if it gives other values
_CLOSE_IF_ANSWERED = 1.0  # the answers have ruled out most that are wrong
_CLOSE_ON_PAGES = 2.5  # a few pages prove less than many rows
_UNSURE = 1.5  # a column this far below "absent" is a mere guess
_ANSWERED = 100.0  # a column that gives the answers goes before any guess
_ADVISED = 25.0  # a model's choice goes first, and the better columns become its rivals
_RIVALS = 2
_WITNESSES = 2
_WEAKEST_WITNESS = 5.0  # below the best


@dataclass(frozen=True, eq=False)
class Choice:
    wanted: Wanted
    column: Column
    rivals: tuple[Column, ...] = ()  # nearly as good, and they give other values
    witnesses: tuple[Column, ...] = ()  # they give the same values

    @property
    def is_long_shot(self) -> bool:
        """Whether it was taken only because the field was asked for."""
        return self.column.score < -_UNSURE

    @property
    def is_unsure(self) -> bool:
        """Whether too little speaks for it. Any figure may be an amount, so one under an unknown label is in doubt."""
        features = self.column.features
        is_called_otherwise = features.get("other_label", 0.0) > 1 / 2 and "class_name" not in features
        is_called_otherwise = is_called_otherwise and "in_step" not in features
        return self.is_long_shot or (self.wanted.family == "amount" and is_called_otherwise)


class Assignment:
    """The columns of one sample, each worked out once."""

    def __init__(self, sample: Sample, search: Search, has_titles: bool = False) -> None:
        self.sample = sample
        self.search = search
        self._ranked: dict[str, list[Column]] = {}
        self._searches: dict[str, ColumnSearch] = {}
        self._has_titles = has_titles

    def columns_of(self, wanted: Wanted) -> list[Column]:
        """Return a field's columns, best first."""
        if wanted.id not in self._ranked:
            self._ranked[wanted.id] = self.search_of(wanted).ranked()
        return self._ranked[wanted.id]

    def search_of(self, wanted: Wanted) -> ColumnSearch:
        if wanted.id not in self._searches:
            self._searches[wanted.id] = ColumnSearch(wanted, self.sample, self.search)
        return self._searches[wanted.id]

    def learn_missing(self, fields: Sequence[Wanted]) -> None:
        """Where no column gives a field's answers, add one that is worked out from those: a cut, a join or a scale."""
        for one in fields:
            lessons, others = lessons_in(one, self.sample.records)
            if not any(lesson.expected for lesson in lessons) or any(column.fits for column in self.columns_of(one)):
                continue
            learned = FieldLearner(lessons, others[: QUICK.rows], replace(self.search, breadth=QUICK)).learn()
            if learned and learned.rule.reads:
                column = self.search_of(one).add(learned.rule.reads, learned.cost, is_learned=True)
                self._ranked[one.id] = [*filter(None, [column]), *self._ranked[one.id]]

    def find_titles(self, fields: Sequence[Wanted]) -> None:
        """Mark each record's title, whether or not the schema has one: other values are judged by where they stand."""
        if self._has_titles:
            return
        title = next((one for one in fields if one.family == "name"), None)
        title = title or Wanted(Field(name="title", id="_title"), concept_named("title"))
        self.mark_titles([cell for column in self.columns_of(title)[:1] for cell in column.cells])

    def mark_titles(self, cells: Sequence[Cell]) -> None:
        self._has_titles = True
        for record, cell in zip(self.sample.records, cells, strict=False):
            record.title = record.index.at(cell.node) if cell.hits else None
        for record in self.sample.records:
            if record.is_page and record.title is None:  # its name is in the page's structured data
                record.title = next((box for box in record.boxes if box.tag == "h1" and box.length), None)

    def choose(self, fields: Sequence[Wanted], taken: Iterable[list[Cell]] = ()) -> dict[str, Choice]:
        """Return the choices by field id. `taken` are the cells of fields that have their rules already."""
        self.find_titles(fields)
        taken = list(taken)
        worth = {one.id: [(self._worth(one, column), column) for column in self.columns_of(one)] for one in fields}
        chosen = _dealt(worth, taken)
        for id, columns in worth.items():  # a field that lost its best column may have needed it more
            if columns and columns[0][0] > 0 and chosen.get(id) != columns[0]:
                chosen = max(chosen, _dealt(worth, taken, first=id), key=_total)
        choices = {}
        for one in fields:
            if one.id in chosen:
                best = chosen[one.id][1]
                others = [*taken, *(column.cells for _, column in chosen.values() if column is not best)]
                choices[one.id] = _choice(one, best, self.columns_of(one), others, self._closeness(one))
        return choices

    def _closeness(self, wanted: Wanted) -> float:
        if self.sample.is_of_pages:
            return _CLOSE_ON_PAGES
        return _CLOSE_IF_ANSWERED if any(wanted.id in record.answers for record in self.sample.records) else _CLOSE

    def _worth(self, wanted: Wanted, column: Column) -> float:
        lessons = [record.answers.get(wanted.id) for record in self.sample.records]
        if any(lesson and lesson.expected for lesson in lessons):
            return column.score + _ANSWERED if column.fits else 0.0
        worth = column.score - least_score(wanted) * (column.is_own or column.distinct > 1)
        return worth + _ADVISED * column.is_advised


def lessons_in(wanted: Wanted, records: Sequence[Record]) -> tuple[list[Lesson], list[Lesson]]:
    """Return a field's answers in some records, and its cells in the records that have none."""
    lessons = [record.answers[wanted.id] for record in records if wanted.id in record.answers]
    others = [Lesson(wanted.field, one.scope, one.setting, []) for one in records if wanted.id not in one.answers]
    return lessons, others


Dealt = dict[str, tuple[float, Column]]  # by field id, with the column's worth


def _dealt(worth: dict[str, list[tuple[float, Column]]], taken: list[list[Cell]], first: str = "") -> Dealt:
    """Deal out the surest pairs of field and column first. Answers may share a place."""
    pairs = [(id, pair) for id, columns in worth.items() for pair in columns if pair[0] > 0]
    taken = list(taken)
    chosen: Dealt = {}
    for id, (own, column) in sorted(pairs, key=lambda pair: (pair[0] != first, -pair[1][0])):
        if id not in chosen and (own > _ANSWERED / 2 or is_free(column.cells, taken)):
            chosen[id] = (own, column)
            taken.append(column.cells)
    return chosen


def _total(chosen: Dealt) -> float:
    return sum(worth for worth, _ in chosen.values())


def _choice(wanted: Wanted, best: Column, columns: list[Column], taken: list[list[Cell]], close: float) -> Choice:
    rivals: list[Column] = []
    witnesses: list[Column] = []
    for other in columns:
        if other is best or other.score < best.score - _WEAKEST_WITNESS or not is_free(other.cells, taken):
            continue
        if other.differs_from(best):
            is_new = all(other.differs_from(rival) for rival in rivals)
            if (
                other.fits
                and other.score > best.score - close
                and is_new
                and not _is_no_question(wanted, best, other, taken)
            ):
                rivals.append(other)
        elif other.values == best.values and len(other.reads) == 1:
            witnesses.append(other)
    witnesses.sort(key=lambda other: not is_apart(best, other))
    return Choice(wanted, best, tuple(rivals[:_RIVALS]), tuple(witnesses[:_WITNESSES]))


def _is_no_question(wanted: Wanted, best: Column, other: Column, taken: list[list[Cell]]) -> bool:
    """Tell whether a runner-up is the same value cut otherwise: a description's paragraph, or a title's whole card."""
    both = [at for at, cell in enumerate(best.cells) if cell.hits and other.cells[at].hits]
    pairs = [(best.cells[at], other.cells[at]) for at in both]
    if best.is_own and isinstance(other.read.place, AsAbove):
        return True
    if "wider_than_needed" in other.features and all(
        ours.document.holds(theirs.node, ours.node) for ours, theirs in pairs
    ):
        return True
    if wanted.concept.looks in ROLES and wanted.type.is_numeric:
        return bool(pairs) and all(_is_rounded(theirs, ours) for ours, theirs in pairs)
    if wanted.family == "prose":
        return all(ours.text in theirs.text or theirs.text in ours.text for ours, theirs in pairs)
    if wanted.family == "image":
        return all(ours.document.holds(theirs.node, ours.node) for ours, theirs in pairs)
    return wanted.type.is_text and all(
        _adds_only(best.cells[at], other.cells[at], [own[at] for own in taken]) for at in both
    )


def _is_rounded(rough: Cell, exact: Cell) -> bool:
    """Tell whether one cell shows another's amount with fewer digits, as "$18.5M" does 18493725."""
    short, full = _amount_in(rough), _amount_in(exact)
    if short is None or full is None:
        return False
    step = Decimal(10) ** int(short.normalize().as_tuple().exponent)
    return 2 * abs(full - short) <= step


def _amount_in(cell: Cell) -> Decimal | None:
    kind = cell.field.value_type
    try:
        value = kind.parse(cell.hits[0].text, cell.setting).value
    except Unreadable:
        return None
    return None if value is None else kind.amount(value)


def _adds_only(ours: Cell, theirs: Cell, others: list[Cell]) -> bool:
    """Tell whether a text is another one together with the values of other fields."""
    rest = theirs.hits[0].text.replace(ours.hits[0].text, "", 1)
    for cell in others:
        rest = rest.replace(cell.text, "", 1)
    return ours.hits[0].text in theirs.hits[0].text and not any(map(str.isalnum, rest))


def is_free(own: list[Cell], taken: Iterable[list[Cell]]) -> bool:
    """Tell whether a column mostly reads other places than each of some others."""
    for cells in taken:
        both = [(ours, theirs) for ours, theirs in zip(own, cells, strict=True) if ours.hits and theirs.hits]
        if both and 2 * sum(_same_place(ours, theirs) for ours, theirs in both) > len(both):
            return False
    return True


def _same_place(ours: Cell, theirs: Cell) -> bool:
    """A date may stand within a title, but two texts or two amounts may not share their words."""
    mine, yours = ours.hits[0], theirs.hits[0]
    document = ours.document
    if ours.field.is_link != theirs.field.is_link:
        return False
    if ours.field.is_link and mine.text == yours.text:
        return True
    if not (document.holds(ours.node, theirs.node) or document.holds(theirs.node, ours.node)):
        return False
    if ours.read and theirs.read and ours.read.json_path != theirs.read.json_path:
        return False
    if document.key(ours.node) == document.key(theirs.node) and mine.text == yours.text:
        return mine.before == yours.before
    both_figures = ours.field.value_type.is_numeric and theirs.field.value_type.is_numeric
    if both_figures or (_is_short_text(ours) and _is_short_text(theirs)):
        return mine.text in yours.text or yours.text in mine.text
    return mine.text == yours.text


def _is_short_text(cell: Cell) -> bool:
    is_cut_out = cell.read is not None and any(isinstance(step, Find) for step in cell.read.steps)
    return cell.field.value_type.is_text and not is_cut_out and len(cell.hits[0].text) < LONGEST_SPOT
