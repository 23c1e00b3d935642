"""The last good day of a listing: its typed records, and how its pages showed them."""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any, cast

from workbench.healing.columns import Column, Region, columns_in
from workbench.healing.labels import Naming
from workbench.healing.listings.samples import LONG, shortened_page
from workbench.healing.page_values import naming_of
from workbench.learning.examples import Study
from workbench.learning.marking import mark
from workbench.learning.sampling import evenly
from workbench.runtime.address_keys import without_sessions
from workbench.runtime.documents.text import squeezed, text_key
from workbench.runtime.rules.cells import Cell, Entry
from workbench.runtime.rules.extraction import Traced, trace
from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.texts import Text
from workbench.runtime.values.context import NO_CONTEXT
from workbench.runtime.values.dates import DateType
from workbench.runtime.values.formats import Formats, Unreadable
from workbench.runtime.values.types import TYPES
from workbench.runtime.values.value_type import Setting, ValueType

Record = dict[str, Any]

_NAMED_APART = 0.9  # of the records
_LOOKED_AT = 12  # rows
_PLAIN = Setting(Formats(decimal_mark="."))


@dataclass(frozen=True)
class Confirmed:
    """A known-good page, as the rules read it."""

    rules: Ruleset
    study: Study

    @cached_property
    def _is_long(self) -> bool:
        return len(self.study.example.records) > LONG

    @cached_property
    def traced(self) -> Traced:
        """Of a very long list, only the two ends."""
        study = shortened_page(self.study) if self._is_long else self.study
        return trace(self.rules, study.page, study.document)

    @cached_property
    def records(self) -> list[Record]:
        example, read = self.study.example, self.traced.result
        if self._is_long:
            typed = self._typed_alone()
            if example.complete and read.records and typed[:_LOOKED_AT] == read.records[:_LOOKED_AT]:
                return typed
        elif self._reads_as_answered():
            return read.records
        return _as_answered(self.rules, self.study)

    def _reads_as_answered(self) -> bool:
        example, read = self.study.example, self.traced.result.texts
        if example.complete and len(example.records) != len(read):
            return False
        return all(answer.items() <= texts.items() for answer, texts in zip(example.records, read, strict=False))

    def _typed_alone(self) -> list[Record]:
        """The answers typed without their page, which is far quicker, and enough where they are whole values."""
        setting = self.study.setting(self.rules.formats)
        records: list[Record] = [dict(record) for record in self.study.example.records]
        for field in self.rules.schema.fields:
            if field.fixed is not None:
                values: list[Any] = [field.fixed_value()] * len(records)
            elif field.is_typed and not field.many:
                texts = [(record.get(field.name) or "", NO_CONTEXT) for record in records]
                values = [getattr(got, "value", None) for got in field.value_type.parse_column(texts, setting)]
            else:
                values = [record.get(field.name) for record in records]
            for record, value in zip(records, values, strict=True):
                record[field.name] = value
        return records


def _as_answered(rules: Ruleset, study: Study) -> list[Record]:
    """The rules' typed values, but where the answers say otherwise."""
    marked = mark(rules, study)
    read = marked.traced.result.records
    if not study.example.complete:
        return read
    blank: Record = dict.fromkeys(field.name for field in rules.schema.fields)
    records = [dict(read[marked.pairs[n]] if n in marked.pairs else blank) for n in range(len(study.example.records))]
    setting = study.setting(rules.formats)
    for difference in marked.misread:
        if difference.record is not None:
            field = difference.field
            records[difference.record][field.name] = _typed(field, study.answer(difference.record, field), setting)
    return records


def _typed(field: Field, texts: list[str] | None, setting: Setting) -> Any:
    try:
        values = [field.value_type.parse(text, setting).value for text in texts or ()]
    except Unreadable:
        return None
    if not values:
        return None
    return values if field.many else values[0]


@dataclass
class Past:
    rules: Ruleset
    pages: Sequence[Confirmed]
    baseline: Sequence[Sequence[Record]] = ()  # snapshots that shipped since, oldest first
    parted: Mapping[str, str] = dataclasses.field(default_factory=dict)  # as `parted_fields` gives them
    clicked: Collection[str] = ()  # the names of the fields whose place a person has chosen
    _namings: dict[str, Naming] = dataclasses.field(default_factory=dict)

    @cached_property
    def history(self) -> list[Sequence[Record]]:
        return list(self.baseline) or [[record for page in self.pages for record in page.records]]

    @property
    def records(self) -> Sequence[Record]:
        return self.history[-1]

    @property
    def variant(self) -> Variant:
        return self.rules.variant(self.pages[0].traced.result.variant)

    @cached_property
    def text(self) -> str:
        return squeezed("".join(page.study.page.text() for page in self.pages))

    @cached_property
    def fields(self) -> list[Field]:
        """Those that have a value to go by. An extra field is among them only if it must tell the records apart."""
        schema = self.rules.schema
        fields = [field for field in schema.checked_fields if self.values(field)]
        names = {
            tuple(str(record.get(one.name)) for one in fields if one.value_type.is_text) for record in self.records
        }
        if len(names) < _NAMED_APART * len(self.records):
            fields += [field for field in schema.key_fields if field.extra and self.values(field)]
        return fields

    @cached_property
    def extras(self) -> dict[str, set[str]]:
        """By id, the texts of the extra fields that need no proof."""
        fields = [field for field in self.rules.schema.read_fields if field.extra and field not in self.fields]
        return {field.id: set(map(str, self.values(field))) for field in fields}

    def values(self, field: Field) -> list[Any]:
        return [record[field.name] for record in self.records if record.get(field.name) is not None]

    def is_confirmed(self, field: Field) -> bool:
        """By a person, or by days on which it shipped under rules that a person approved."""
        given = (record for page in self.pages for record in page.study.example.records)
        return bool(self.baseline) or any(record.get(field.name) for record in given)

    @cached_property
    def name_fields(self) -> list[Field]:
        """Those that may tell records apart, the likeliest first."""
        ranks = {}
        for field in self.fields:
            if not field.many and field.name not in self.amount_types and field not in self.page_fields:
                distinct = len({identity(field, value) for value in self.values(field)}) / len(self.records)
                ranks[field] = (round(distinct, 1), field.value_type.is_text, field.key)
        return sorted(ranks, key=ranks.__getitem__, reverse=True)

    @cached_property
    def amount_types(self) -> dict[str, ValueType]:
        """By name, the fields that may move. A text field may hold figures too."""
        types = {}
        for field in self.fields:
            if field.many or field.key or field in self.page_fields:
                continue
            if field.value_type.is_numeric:
                types[field.name] = field.value_type
            elif field.value_type.is_text and all(map(_is_figure, evenly(self.values(field), _LOOKED_AT))):
                types[field.name] = TYPES["number"]
        return types

    @cached_property
    def page_fields(self) -> list[Field]:
        """Those whose one typed value is the page's, as its date is, and so may be another tomorrow."""
        found = []
        for field in self.fields:
            values = self.values(field)
            if not field.is_typed or field.many or len(values) < len(self.records) or len(set(values)) > 1:
                continue
            is_shared_date = isinstance(field.value_type, DateType) and len(values) > 2
            if field.id not in self.variant.own_fields() or is_shared_date:
                found.append(field)
        return found

    def amounts(self, field: Field, records: Sequence[int]) -> dict[int, Decimal]:
        amounts = {record: amount_of(field, self.records[record].get(field.name)) for record in sorted(records)}
        return {record: amount for record, amount in amounts.items() if amount is not None}

    def given(self, record: int, field: Field) -> Text:
        """A value as an analyst would type it."""
        value = self.records[record].get(field.name)
        if value is None or not field.is_typed:
            return value
        texts = [_typed_out(field, item, self.rules.formats) for item in (value if field.many else [value])]
        return texts if field.many else texts[0]

    def naming(self, field: Field) -> Naming:
        if field.id not in self._namings:
            self._namings[field.id] = self._naming(field)
        return self._namings[field.id]

    def _naming(self, field: Field) -> Naming:
        page = self.pages[0]
        entries = evenly([entry for entry in page.traced.entries if entry.cells[field.id].values], _LOOKED_AT)
        if not entries:
            return Naming(field)
        clicked = field.name in self.clicked
        cells = [entry.cells[field.id] for entry in entries]
        if field in self.page_fields:
            return naming_of(cells[0], clicked)
        regions = {number: region_of(entry) for number, entry in enumerate(entries)}
        columns = columns_in(regions, self.amount_types.get(field.name, field.value_type))
        twins = [column.label for column in columns if _is_twin(column, cells, clicked)]
        return Naming.among(field, twins, [column.label for column in columns])


def _is_twin(column: Column, cells: list[Cell], clicked: bool) -> bool:
    """Whether a column has what the rule read. After a click, only the rule's own place counts."""
    same = 0
    for number, piece in column.pieces.items():
        cell = cells[number]
        is_read = cell.document.holds(cell.node, piece.node) and piece.text in cell.text
        same += is_read or (not clicked and piece.text == cell.text)
    return 2 * same > len(cells)


def region_of(entry: Entry) -> Region:
    return Region(entry.document, entry.scope.row, next(iter(entry.cells.values())).setting)


def identity(field: Field, value: Any) -> Hashable:
    """Equal for typed values that are the same, however they were spaced or ordered."""
    if isinstance(value, list):
        return frozenset(identity(field, item) for item in value)
    if isinstance(value, str):
        return text_key(without_sessions(value))
    if value is not None and field.value_type.is_numeric:
        return field.value_type.amount(value)
    return cast(Hashable, value)


def amount_of(field: Field, value: Any) -> Decimal | None:
    if value is None:
        return None
    if field.value_type.is_numeric:
        return field.value_type.amount(value)
    [parsed] = TYPES["number"].parse_column([(value, NO_CONTEXT)], _PLAIN)
    if isinstance(parsed, Unreadable) or parsed.value is None or parsed.words:
        return None
    return TYPES["number"].amount(parsed.value)


def _is_figure(text: str) -> bool:
    """A leading zero makes it a code."""
    is_code = text[:1] == "0" and text[1:2].isdigit()
    return not is_code and amount_of(Field(name="figure"), text) is not None


def _typed_out(field: Field, value: Any, formats: Formats) -> str:
    if field.value_type.is_temporal:
        return str(field.value_type.write(value))
    return f"{field.value_type.amount(value):f}".replace(".", formats.decimal_mark or ".")
