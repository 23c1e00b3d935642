"""Compare a reading of a page with what was confirmed for it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain

from workbench.learning.examples import Example, Study
from workbench.runtime.documents.text import quoted
from workbench.runtime.rules.cells import Cell, Entry
from workbench.runtime.rules.extraction import Result, Traced
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.rules.texts import Text, as_list, same_cell
from workbench.runtime.values.formats import Unreadable
from workbench.runtime.values.types import Value
from workbench.runtime.values.value_type import Setting

Record = Mapping[str, Text]

_SUM_DRIFT = Decimal("0.05")  # of a column's total, however wide each cell's tolerance
_MAGNITUDE = 1000


@dataclass(frozen=True)
class Comparison:
    """How a reading of a page compares with what was confirmed for it."""

    reproduced: list[str]  # the fields whose every confirmed value came back
    faults: list[str]


def compare(rules: Ruleset, traced: Traced, study: Study) -> Comparison:
    wanted, setting = study.example.records, study.setting(rules.formats)
    fields = [field for field in rules.schema.read_fields if any(field.name in record for record in wanted)]
    pairs = _paired(rules.schema, fields, traced.entries, wanted, setting)
    faults = []
    if missing := len(wanted) - len(pairs):
        faults.append(f"{missing} of {len(wanted)} confirmed records are missing")
    if extra := len(traced.entries) - len(pairs):
        faults.append(f"{extra} records are extra")
    reproduced = []
    for field in fields:
        if fault := next(_other_values(field, pairs), None):
            faults.append(fault)
        elif pairs and not missing:
            reproduced.append(field.name)
    if len(wanted) > 1 and not faults:
        faults += _other_sums(fields, traced.result, wanted, setting)
    return Comparison(reproduced, faults)


def _paired(
    schema: Schema, fields: list[Field], entries: list[Entry], wanted: Sequence[Record], setting: Setting
) -> list[tuple[Entry, Record]]:
    """By key, or as whole rows where there is no key. A page that is one record is that record."""
    if entries and entries[0].scope.is_page:
        return list(zip(entries, wanted, strict=True))
    exact = [field for field in fields if not field.tolerance and all(field.name in record for record in wanted)]
    exact = schema.key_fields or exact
    free: dict[object, list[Entry]] = defaultdict(list)
    for entry in reversed(entries):
        free[tuple(_identity(field, _typed_out(entry.cells[field.id]), setting) for field in exact)].append(entry)
    by_text: dict[object, list[Entry]] = defaultdict(list)
    for entry in reversed(entries):
        by_text[tuple(_identity(field, entry.cells[field.id].texts, setting) for field in exact)].append(entry)
    pairs, taken = [], set()
    for record in wanted:
        key = tuple(_identity(field, as_list(record.get(field.name)), setting) for field in exact)
        for twins in (by_text[key], free[key]):
            while twins and twins[-1].scope in taken:
                twins.pop()
            if twins:
                taken.add(twins[-1].scope)
                pairs.append((twins.pop(), record))
                break
    return pairs


def _typed_out(cell: Cell) -> list[str]:
    """Its values as an analyst would type them: complete, and to scale."""
    if not cell.field.is_typed or not cell.values:
        return cell.texts
    kind = cell.field.value_type
    return [kind.write(value) if kind.is_temporal else str(value) for value in cell.values]


def _identity(field: Field, texts: list[str], setting: Setting) -> frozenset[str]:
    kind = field.value_type
    return frozenset(kind.identity(text, setting) for text in texts if not kind.is_placeholder(text))


def _other_values(field: Field, pairs: list[tuple[Entry, Record]]) -> Iterator[str]:
    for entry, record in pairs:
        cell = entry.cells[field.id]
        confirmed = [text for text in as_list(record.get(field.name)) if not field.value_type.is_placeholder(text)]
        if field.name in record and not _is_close(cell, confirmed):
            yield f"{field.name} reads {_quoted(cell.texts)}, where {_quoted(confirmed)} was confirmed"


def _quoted(texts: list[str]) -> str:
    return quoted(texts) if texts else "nothing"


def _is_close(cell: Cell, confirmed: list[str]) -> bool:
    field = cell.field
    if same_cell(field, cell.texts, confirmed, cell.setting, cell.context):
        return True
    if not field.tolerance or len(cell.values) != 1 or len(confirmed) != 1:
        return False
    return any(
        field.value_type.equal(cell.values[0], value, field.tolerance)
        for value in _values(field, confirmed, cell.setting)
    )


def _other_sums(fields: list[Field], result: Result, wanted: Sequence[Record], setting: Setting) -> Iterator[str]:
    for field in fields:
        if field.tolerance:
            ours = sum(_read_amounts(field, result), Decimal(0))
            theirs = sum(_confirmed_amounts(field, wanted, setting), Decimal(0))
            if abs(ours - theirs) > _SUM_DRIFT * abs(theirs):
                yield f"{field.name} adds up to {ours}, where {theirs} was confirmed"


def out_of_scale(rules: Ruleset, result: Result, known_good: Sequence[Example]) -> str | None:
    """A number far beyond every confirmed one."""
    records = [record for example in known_good for record in example.records]
    for field in rules.schema.read_fields:
        known = [abs(amount) for amount in _confirmed_amounts(field, records, Setting(rules.formats)) if amount]
        if not known:
            continue
        scale = 10 ** abs(rules.variant(result.variant).rule(field.id).scale)  # a confirmed text may lack it
        least, most = min(known) / _MAGNITUDE / scale, max(known) * _MAGNITUDE * scale
        for amount in filter(None, _read_amounts(field, result)):
            if not least <= abs(amount) <= most:
                return f"{field.name} reads {abs(amount)}, far from the confirmed values"
    return None


def _values(field: Field, texts: list[str], setting: Setting) -> Iterator[Value]:
    for text in texts:
        try:
            value = field.value_type.parse(text, setting).value
        except Unreadable:
            continue
        if value is not None:
            yield value


def _amounts(field: Field, values: Iterable[Value]) -> list[Decimal]:
    return [amount for amount in map(field.value_type.amount, values) if amount is not None]


def _confirmed_amounts(field: Field, records: Sequence[Record], setting: Setting) -> list[Decimal]:
    if not field.value_type.is_numeric:
        return []
    texts = [text for record in records for text in as_list(record.get(field.name))]
    return _amounts(field, _values(field, texts, setting))


def _read_amounts(field: Field, result: Result) -> list[Decimal]:
    cells = [record[field.name] for record in result.records if record[field.name] is not None]
    return _amounts(field, chain.from_iterable(cells) if field.many else cells)
