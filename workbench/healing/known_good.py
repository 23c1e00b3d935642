"""Find a page's confirmed snapshot, and compare a reading with it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from workbench.learning.examples import Example, Study
from workbench.learning.reads.ranking import text_identity
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.extraction import Result
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import NUMERIC_TYPES, Field, Schema
from workbench.runtime.rules.values import Setting, Text, amount_of, as_list, equal_values, meanings, same_cell
from workbench.runtime.rules.weighing import quoted

Record = Mapping[str, Text]

_SUM_DRIFT = Decimal("0.05")  # of a column's total, however wide each cell's tolerance
_MAGNITUDE = 1000


def snapshots_of(schema: Schema, page: Page, known_good: Sequence[Example]) -> list[Example]:
    """The newest confirmed snapshot of this page: by its URL, or else by its file name.

    With neither to go by, any snapshot may be the one. So it may for a listing, whose every row must then match.
    """
    stamped = [(e.page.captured_at.timestamp() if e.page.captured_at else 0, n, e) for n, e in enumerate(known_good)]
    newest_first = [example for _, _, example in sorted(stamped, key=lambda entry: entry[:2], reverse=True)]
    same_url = [e for e in newest_first if page.url and e.page.url == page.url]
    unsure = [e for e in newest_first if not (page.url and e.page.url) or schema.is_listing]
    same_name = [e for e in same_url or unsure if page.name and e.page.name == page.name]
    if same_name and not (schema.is_listing and same_url):
        return same_name[:1]
    return same_url[:1] or [e for e in unsure if not (page.name and e.page.name) or schema.is_listing]


@dataclass(frozen=True)
class Comparison:
    """How a reading of a page compares with what was confirmed for it."""

    reproduced: list[str]  # the fields whose every confirmed value came back
    faults: list[str]


def compare(rules: Ruleset, result: Result, study: Study) -> Comparison:
    """Match records by key, or as whole rows where there is no key."""
    schema, setting, wanted = rules.schema, study.setting(rules.formats), study.example.records
    fields = [f for f in schema.fields if any(f.name in record for record in wanted)]
    pairs: list[tuple[Record, Record]]
    if not schema.is_listing:
        pairs, missing, extra = list(zip(result.texts, wanted, strict=True)), 0, 0
    else:
        exact = schema.key_fields or [f for f in fields if not f.tolerance and all(f.name in r for r in wanted)]
        free: dict[object, list[Record]] = defaultdict(list)
        for texts in reversed(result.texts):
            free[_identity(exact, texts, setting)].append(texts)
        pairs = [(twins.pop(), record) for record in wanted if (twins := free[_identity(exact, record, setting)])]
        missing, extra = len(wanted) - len(pairs), len(result.texts) - len(pairs)
    faults = [f"{missing} of {len(wanted)} confirmed records are missing"] * bool(missing)
    faults += [f"{extra} records are extra"] * bool(extra)
    reproduced = []
    for f in fields:
        wrong = [
            (a[f.name], b[f.name]) for a, b in pairs if f.name in b and not _close(f, a[f.name], b[f.name], setting)
        ]
        if wrong:
            found, confirmed = (quoted(as_list(t)) if t else "nothing" for t in wrong[0])
            faults.append(f"{f.name} reads {found}, where {confirmed} was confirmed")
        elif pairs and not missing:
            reproduced.append(f.name)
    for f in (f for f in fields if f.tolerance and schema.is_listing and not faults):
        ours, theirs = (sum(_amounts(f, records, setting), Decimal(0)) for records in (result.texts, wanted))
        if abs(ours - theirs) > _SUM_DRIFT * abs(theirs):
            faults.append(f"{f.name} adds up to {ours}, where {theirs} was confirmed")
    return Comparison(reproduced, faults)


def out_of_scale(rules: Ruleset, result: Result, known_good: Sequence[Example]) -> str | None:
    """A number far beyond every confirmed one."""
    setting = Setting(rules.formats)
    for f in (f for f in rules.schema.fields if f.type in NUMERIC_TYPES):
        known = [abs(amount) for example in known_good for amount in _amounts(f, example.records, setting) if amount]
        for amount in [abs(found) for found in _amounts(f, result.texts, setting) if found] if known else ():
            if not min(known) / _MAGNITUDE <= amount <= max(known) * _MAGNITUDE:
                return f"{f.name} reads {amount}, far from the confirmed values"
    return None


def _identity(fields: Sequence[Field], record: Record, setting: Setting) -> object:
    return tuple(frozenset(text_identity(f, text, setting) for text in as_list(record.get(f.name))) for f in fields)


def _amounts(field: Field, records: Sequence[Record], setting: Setting) -> list[Decimal]:
    texts = (text for record in records for text in as_list(record.get(field.name)))
    found = (next((amount_of(value) for value, _ in meanings(field, text, setting)), None) for text in texts)
    return [amount for amount in found if amount is not None]


def _close(field: Field, found: Text, confirmed: Text, setting: Setting) -> bool:
    if same_cell(field, found, confirmed, setting):
        return True
    if not (field.tolerance and isinstance(found, str) and isinstance(confirmed, str)):
        return False
    ours, theirs = ([value for value, _ in meanings(field, text, setting)] for text in (found, confirmed))
    return len(ours) == len(theirs) == 1 and equal_values(ours[0], theirs[0], field.tolerance)
