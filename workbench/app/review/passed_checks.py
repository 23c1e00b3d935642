"""The checks that a value has passed, in words."""

from __future__ import annotations

from workbench.app.review.review import Review
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.ruleset import Rule
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.weighing import Weigher

_USUAL = {
    "characters": "usual form",
    "length": "usual length",
    "separators": "usual form",
    "form": "usual form",
    "unit": "has its unit",
    "label": "usual label",
    "surroundings": "usual place",
    "neighbours": "usual place",
    "lines": "usual place",
    "pieces": "usual place",
    "no_badge": "no odd words",
    "in_record": "not struck out",
    "whole_list": "whole list",
    "words": "no odd words",
    "alone": "no odd words",
    "scale": "usual scale",
}


def passed_checks(review: Review, field: Field) -> list[str]:
    """For a value of the record in hand that has no problem. Each is run again, since a witness may outweigh one."""
    if review.row is None or field.fixed is not None:
        return []
    cell = review.traced.entries[review.row].cells[field.id]
    if not cell.values:
        return []
    rule = review.rules.variant(review.traced.result.variant).rule(field.id)
    passed = []
    if not field.value_type.is_text:
        passed.append(f"is {field.value_type.noun}")
    if field.pattern:
        passed.append("fits the pattern")
    if any(limit is not None for limit in (field.minimum, field.above, field.maximum)):
        passed.append("in range")
    if _is_witnessed(rule, cell):
        passed.append("a second read agrees")
    failed = {_USUAL.get(check.kind) for check in rule.usual if any(check.problems(cell))}
    passed += [_USUAL[check.kind] for check in rule.usual if check.kind in _USUAL and _USUAL[check.kind] not in failed]
    return list(dict.fromkeys(passed))


def _is_witnessed(rule: Rule, cell: Cell) -> bool:
    weigher = Weigher(cell.field, rule, cell.setting)
    others = [read for read in rule.witnesses if read is not cell.read]
    return any(weigher.run(read, cell.scope).texts == cell.texts for read in others)
