"""Compare a reading of a page with what was confirmed for it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import chain

from workbench.learning.examples import Example, Study
from workbench.runtime.documents.text import quoted
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.extraction import Result, Traced
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.texts import Text, as_list, same_cell
from workbench.runtime.values.formats import Unreadable
from workbench.runtime.values.value_type import Setting, Value

Record = Mapping[str, Text]

_MAGNITUDE = 1000


def reads_as_confirmed(rules: Ruleset, traced: Traced, study: Study) -> bool:
    """Whether a page gives the study's records, in their order."""
    return len(traced.entries) == len(study.example.records) and not other_values(rules, traced, study)


def other_values(rules: Ruleset, traced: Traced, study: Study) -> dict[str, str]:
    """By field name, the first value that is not the confirmed one."""
    found = {}
    for field in rules.schema.read_fields:
        for number, entry in enumerate(traced.entries):
            cell, confirmed = entry.cells[field.id], study.answer(number, field)
            if confirmed is not None and not _is_close(cell, confirmed):
                found[field.name] = f"it reads {_quoted(cell.texts)}, where {_quoted(confirmed)} was confirmed"
                break
    return found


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


def out_of_scale(rules: Ruleset, result: Result, known_good: Sequence[Example]) -> dict[str, str]:
    """By field name, a number far beyond every confirmed one."""
    found = {}
    records = [record for example in known_good for record in example.records]
    for field in rules.schema.read_fields:
        known = [abs(amount) for amount in _confirmed_amounts(field, records, Setting(rules.formats)) if amount]
        if not known:
            continue
        scale = 10 ** abs(rules.variant(result.variant).rule(field.id).scale)  # a confirmed text may lack it
        least, most = min(known) / _MAGNITUDE / scale, max(known) * _MAGNITUDE * scale
        for amount in filter(None, _read_amounts(field, result)):
            if not least <= abs(amount) <= most:
                found[field.name] = f"it reads {abs(amount)}, far from the confirmed values"
    return found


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
