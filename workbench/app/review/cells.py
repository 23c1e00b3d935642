"""One value of the open page: what the rules read, what the analyst said, and how far it can be trusted."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from workbench.app.problems import yields_to_an_answer
from workbench.app.review.open_page import OpenPage
from workbench.app.review.typed_values import typed_text
from workbench.learning.lessons import Lesson
from workbench.runtime.checks.problems import Problem
from workbench.runtime.documents.document import Node
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.texts import Text, as_list
from workbench.store.models import RecordAnswers

State = Literal["edited", "confirmed", "doubtful", "checked", "empty", "fixed"]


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
    """Whether the rules in view give this answer, however it was spelled."""
    found = None if row is None else shown.traced.entries[row].cells.get(field.id)
    return found is not None and Lesson(field, found.scope, found.setting, as_list(given)).matches(found)


def _read(shown: OpenPage, row: int | None, field: Field) -> Cell:
    """What the rules make of a cell: its text, where that stands, and what it means."""
    if row is None or field.id not in shown.traced.entries[row].cells:
        return Cell(None, "empty")
    text = shown.traced.result.texts[row][field.name]
    if not text:
        return Cell(None, "empty")
    found = shown.traced.entries[row].cells[field.id]
    nodes: list[Node] = []
    for hit in found.hits:
        nodes += hit.nodes
    return Cell(text, "checked", nodes=tuple(nodes), typed=typed_text(found))


def _problems(shown: OpenPage, row: int | None, field: Field) -> tuple[Problem, ...]:
    """Those of the whole row or page are told once, and not with each of its values."""
    if row is None:
        return ()
    return tuple(problem for problem in shown.traced.result.problems_of(row, field.name) if problem.field)
