"""One value of the open page: what the rules read, what the analyst said, and how far it can be trusted."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from workbench.app.problems import yields_to_an_answer
from workbench.app.review.open_page import OpenPage
from workbench.learning.lessons import Lesson
from workbench.runtime.checks.problems import Problem
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.cells import Cell as ReadCell
from workbench.runtime.rules.extraction import trace
from workbench.runtime.rules.ruleset import Rule, Ruleset
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.texts import Text, as_list
from workbench.runtime.rules.weighing import Weigher
from workbench.store.models import RecordAnswers

State = Literal["edited", "confirmed", "doubtful", "checked", "empty", "fixed"]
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


@dataclass(frozen=True)
class Cell:
    text: Text
    state: State
    absent: bool = False  # the analyst said "not on this page"
    problems: tuple[Problem, ...] = ()
    nodes: tuple[Node, ...] = ()
    typed: str = ""  # what the text means, where that is not plain

    @property
    def problem(self) -> str:
        return " ".join(dict.fromkeys(f"{problem.reason}." for problem in self.problems))


def cell_of(shown: OpenPage, row: int | None, field: Field, record: RecordAnswers, is_edited: bool) -> Cell:
    if field.fixed is not None:
        return Cell(field.fixed, "fixed")
    read = _read(shown, row, field)
    problems = _problems(shown, row, field)
    if field.id not in record.values:
        if problems:
            return replace(read, state="doubtful", problems=problems)
        return read
    given = record.values[field.id]
    remaining = tuple(problem for problem in problems if not yields_to_an_answer(problem))
    if field.id in record.in_bulk and given != read.text:  # it yields to the rules in view
        return replace(read, problems=problems)
    if not is_edited or field.id in record.in_bulk:
        return replace(read, text=read.text or given, state="confirmed", absent=given is None, problems=remaining)
    anchor = record.anchors.get(field.id)
    clicked = anchor and anchor.find(shown.document)
    cell = Cell(given, "edited", given is None)
    if given is not None and _is_read(shown, row, field, given):
        cell = replace(read, state="edited", problems=remaining)
    if clicked is not None:
        return replace(cell, nodes=(clicked,))
    return cell


def _is_read(shown: OpenPage, row: int | None, field: Field, given: Text) -> bool:
    """Return whether the rules in view give this answer, however it was spelled."""
    found = None if row is None else shown.traced.entries[row].cells.get(field.id)
    return found is not None and Lesson(field, found.scope, found.setting, as_list(given)).matches(found)


def _read(shown: OpenPage, row: int | None, field: Field) -> Cell:
    """Return what the rules make of a cell: its text, where that stands, and what it means."""
    if row is None or field.id not in shown.traced.entries[row].cells:
        return Cell(None, "empty")
    text = shown.traced.result.texts[row][field.name]
    if not text:
        return Cell(None, "empty")
    found = shown.traced.entries[row].cells[field.id]
    nodes: list[Node] = []
    for hit in found.hits:
        nodes += hit.nodes
    return Cell(text, "checked", nodes=tuple(nodes), typed=_typed_text(found))


def _problems(shown: OpenPage, row: int | None, field: Field) -> tuple[Problem, ...]:
    """Return a cell's own problems. Those of the whole row or page are told once, and not with each value."""
    if row is None:
        return ()
    return tuple(problem for problem in shown.traced.result.problems_of(row, field.name) if problem.field)


def _typed_text(cell: ReadCell) -> str:
    """Return a typed value as a person reads it, or nothing where that would only repeat the page's text."""
    if not cell.field.is_typed:
        return ""
    shown = [cell.field.value_type.show(value) for value in cell.values]
    if shown in (cell.texts, [cell.field.fixed]):
        return ""
    return ", ".join(shown)


def typed_texts(rules: Ruleset, page: Page) -> list[dict[str, str]]:
    """Return each row's typed values as a person reads them, by field name."""
    rows = []
    for entry in trace(rules, page, page.parse()).entries:
        rows.append({cell.field.name: _typed_text(cell) for cell in entry.cells.values()})
    return rows


def passed_checks(shown: OpenPage, row: int | None, field: Field) -> list[str]:
    """Return in words the checks that a sound value has passed. Each runs again, since a witness may outweigh one."""
    if row is None or field.fixed is not None:
        return []
    cell = shown.traced.entries[row].cells[field.id]
    if not cell.values:
        return []
    rule = shown.rules.variant(shown.traced.result.variant).rule(field.id)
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


def _is_witnessed(rule: Rule, cell: ReadCell) -> bool:
    weigher = Weigher(cell.field, rule, cell.setting)
    others = [read for read in rule.witnesses if read is not cell.read]
    return any(weigher.run(read, cell.scope).texts == cell.texts for read in others)
