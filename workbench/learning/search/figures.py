"""What a table's figures say of its columns, where no header does: weights make a whole, and values go with them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, median

from workbench.learning.search.concepts import Concept, concept_named
from workbench.learning.search.headers import header_in_row
from workbench.learning.search.index import Box, PageIndex
from workbench.learning.search.records import Record
from workbench.learning.search.samples import may_be_record
from workbench.learning.search.weights import Features
from workbench.runtime.checks.identifiers import scheme_of
from workbench.runtime.documents.document import Document
from workbench.runtime.rules.scopes import Listing

ROLES = ("share", "large", "count", "code")  # the looks of the concepts that figures can speak for
_ROW_TAGS = ("tr", "json-row")
_FIGURE = re.compile(r"(?:[A-Z]{0,3} ?[$€£¥₹]? ?)([-(]?)(\d[\d.,' \xa0]*)\)? ?%?")
_DECIMALS = re.compile(r"(?:[.,](\d{1,2}|\d{4,})|(?<![\d.,]{4})(?<=0)[.,](\d{3}))$")
NUMBERED_CODE = re.compile(r"\d{4,6}")
_LETTERED_CODE = re.compile(r"[A-Z]{1,5}")
_MOSTLY = 0.8
_WHOLES = ((80, 105), (0.8, 1.05))  # in percent or as fractions, less what is not listed
_NEARLY_WHOLE = 5
_IN_STEP = 0.02  # how far a value may be from what its weight gives
_LEAST_ROWS = 3
_LEAST_COLUMNS = 3
_LARGE = 1000
_NAMED = 0.5  # a label's score


@dataclass(eq=False)
class _Column:
    header: str
    texts: list[str]

    @cached_property
    def figures(self) -> list[float | None]:
        return list(map(_figure, self.texts))

    @cached_property
    def amounts(self) -> list[float]:
        """Empty unless it is a column of figures that vary."""
        amounts = [figure for figure in self.figures if figure is not None]
        is_figures = len(amounts) >= _MOSTLY * len(self.texts) and len(set(amounts)) >= _LEAST_ROWS
        return amounts if is_figures else []

    @cached_property
    def is_even(self) -> bool:
        """Whether it has digits alone, and as many in nearly each row, as codes have."""
        lengths = Counter(len(text) for text in self.texts if text.isdecimal())
        return max(lengths.values(), default=0) >= _MOSTLY * len(self.texts)

    @cached_property
    def has_tickers(self) -> bool:
        """Whether nearly each row has a few capital letters of its own."""
        return len(set(filter(_LETTERED_CODE.fullmatch, self.texts))) >= _MOSTLY * len(self.texts)

    def follows(self, weights: _Column) -> bool:
        pairs = [(own, weight) for own, weight in zip(self.figures, weights.figures, strict=True) if own and weight]
        pairs = sorted(pairs, key=lambda pair: -abs(pair[1]))[: max(len(pairs) // 2, _LEAST_ROWS + 1)]
        if len({weight for _, weight in pairs}) < _LEAST_ROWS or max(self.amounts) < _LARGE:
            return False
        rate = median(own / weight for own, weight in pairs)
        return fmean(abs(own / weight - rate) <= _IN_STEP * abs(rate) for own, weight in pairs) >= _MOSTLY


class _Table:
    """The rows of a listing that have as many cells as one of them, by column."""

    def __init__(self, record: Record) -> None:
        cells = record.head.children
        heads = [record.index.at(row.head) for row in record.scope.listing.rows if may_be_record(record.document, row)]
        rows = [head.children for head in heads if head and len(head.children) == len(cells)]
        self.columns = []
        for at, cell in enumerate(cells):
            header = header_in_row(record.scope, record.members, cell)
            self.columns.append(_Column(header, [record.index.text(row[at]) for row in rows]))

    def names(self, concept: Concept) -> bool:
        """Tell whether a header names the concept, over figures that could be its values."""
        named = [column for column in self.columns if concept.label_score(column.header) >= _NAMED]
        return any(column.amounts or concept.looks == "code" for column in named)

    @cached_property
    def roles(self) -> dict[_Column, str]:
        figures = [column for column in self.columns if column.amounts]
        weights = self._weights(figures)
        if weights is None:
            return {}
        roles = {weights: "share"}
        for column in figures:
            if column is weights:
                continue
            if column.follows(weights):
                roles[column] = "large"
            elif column.is_even and self._is_a_quantity(column, weights):
                roles[column] = "count"
            elif column.is_even and self._may_be_codes(column, weights):
                roles[column] = "code"
            elif _are_counts(column):
                roles[column] = "count"
        return roles

    def _weights(self, figures: list[_Column]) -> _Column | None:
        concept = concept_named("weight", "percent")
        small = [column for column in figures if median(column.amounts) < 100]
        scores = {column: concept.label_score(column.header) for column in small}
        if named := [column for column in small if scores[column] >= _NAMED]:
            return max(named, key=scores.__getitem__)
        options = [column for column in small if scores[column] >= 0 and sum(column.amounts) <= _WHOLES[0][1]]
        followed = [one for one in options if any(other.follows(one) for other in figures if other not in small)]
        whole = [one for one in options if any(low <= sum(one.amounts) <= high for low, high in _WHOLES)]
        whole = [one for one in whole if not _are_row_numbers(one.amounts)]
        return next(iter([one for one in followed if one in whole] or followed or whole), None)

    def _may_be_codes(self, column: _Column, weights: _Column) -> bool:
        """Asian markets number their stocks. Such codes have a leading zero, or stand before the weights."""
        codes = list(filter(NUMBERED_CODE.fullmatch, column.texts))
        is_before = self.columns.index(column) < self.columns.index(weights)
        is_padded = any(code[0] == "0" for code in codes)
        has_tickers = any(other.has_tickers for other in self.columns)
        return len(set(codes)) >= _MOSTLY * len(column.texts) and (is_padded or (is_before and not has_tickers))

    def _is_a_quantity(self, column: _Column, weights: _Column) -> bool:
        """Tell whether a column's header says so, or its figures times some price are in step with the weights."""
        if concept_named("shares", "number").label_score(column.header) > _NAMED:
            return True
        for prices in self.columns:
            if prices.amounts and prices not in (column, weights):
                pairs = zip(column.figures, prices.figures, strict=True)
                values = _Column("", [f"{count * price:.2f}" if count and price else "" for count, price in pairs])
                if values.amounts and values.follows(weights) and not prices.follows(weights):
                    return True
        return False


def figure_features(concept: Concept, record: Record, box: Box, label: float) -> Features:
    """Return what a table's figures say for or against a cell as this concept. `label` is its header's score."""
    cell = box.wrappers()[-1]
    table = _table_of(record) if concept.looks in ROLES and cell.parent is record.head else None
    if table is None:
        return {}
    role = table.roles.get(table.columns[record.head.children.index(cell)])
    if role != concept.looks:
        is_out_of_step = concept.looks == "large" and bool(table.roles)
        return {"figures_of_another": (role is not None or is_out_of_step) and label < _NAMED}
    is_proved = role in ("share", "large") and "large" in table.roles.values()
    return {"in_step": is_proved, "figures_fit": label >= 0 and not table.names(concept)}


def are_several_wholes(weights: Mapping[Record, str]) -> bool:
    """Tell whether rows are of several tables whose weights each make 100, and so of several funds or of two views."""
    totals: dict[Box | None, float] = defaultdict(float)
    for row, text in weights.items():
        totals[row.head.parent] += _figure(text) or 0.0
    return sum(abs(total - 100) < _NEARLY_WHOLE for total in totals.values()) > 1


def rest_of_the_whole(weights: Mapping[Record, str]) -> list[Box]:
    """Return the rows of a file's other tables, if it takes their weights to bring these to a whole."""
    own = sum(_figure(text) or 0.0 for text in weights.values())
    index = next(iter(weights)).index
    read = {row.head.parent for row in weights}
    rows: list[Box] = []
    rest = 0.0
    for body in index.all:
        others = _weights_in(index, body) if body.tag == "tbody" and body not in read else {}
        if own + sum(others.values()) < 100 + _NEARLY_WHOLE:  # more is another view of the same fund
            rows += others
            rest += sum(others.values())
    return rows if abs(own + rest - 100) < min(_NEARLY_WHOLE, abs(own - 100)) else []


def _weights_in(index: PageIndex, body: Box) -> dict[Box, float]:
    """Return the weights of a table's rows, if a header names them. With fewer than three columns it is a summary."""
    head = body.parent.children[0] if body.parent else body
    headers = head.children[-1].children if head.tag == "thead" and head.children else []
    concept = concept_named("weight", "percent")
    scores = [concept.label_score(index.text(header)) for header in headers]
    if len(scores) < _LEAST_COLUMNS or max(scores) < _NAMED:
        return {}
    at = scores.index(max(scores))
    figures = {row: _figure(index.text(row.children[at])) for row in body.children if len(row.children) == len(headers)}
    return {row: figure for row, figure in figures.items() if figure}


def has_weights(record: Record) -> bool:
    """Tell whether a record is a row of a table with a column of weights."""
    table = _table_of(record)
    return table is not None and bool(table.roles)


def _table_of(record: Record) -> _Table | None:
    if record.is_page or record.head.tag not in _ROW_TAGS:
        return None
    tables = record.document.aid(_tables)
    key = record.scope.listing, len(record.head.children)
    if key not in tables:
        tables[key] = _Table(record)
    return tables[key]


def _tables(document: Document) -> dict[tuple[Listing, int], _Table]:
    return {}


def _figure(text: str) -> float | None:
    """Return a text's number, roughly: the site's decimal mark is not known yet, and only ratios and sums matter."""
    found = _FIGURE.fullmatch(text)
    if found is None or len(text) > 40:
        return None
    digits = found[2].strip()
    decimals = _DECIMALS.search(digits)
    if decimals is None and digits.count(".") == 1 and "," not in digits:
        decimals = re.search(r"\.(\d+)$", digits)
    places = len(decimals[0]) - 1 if decimals else 0
    return (-1 if found[1] else 1) * int(re.sub(r"\D", "", digits)) / float(10**places)


def _are_row_numbers(amounts: list[float]) -> bool:
    return amounts == list(range(1, len(amounts) + 1))


def _are_counts(column: _Column) -> bool:
    amounts = column.amounts
    if column.is_even and (len(amounts) > 10 or scheme_of(set(column.texts))):
        return False
    is_varied = 2 * len(set(amounts)) > len(amounts) and not _are_row_numbers(amounts)
    return is_varied and max(amounts) >= _LARGE and fmean(amount % 1 == 0 for amount in amounts) >= _MOSTLY
