"""What each kind of problem means to a review and to a run."""

from __future__ import annotations

from collections.abc import Sequence

from workbench.learning.learner import LEARNED_DOUBTS
from workbench.runtime.checks.problems import Problem
from workbench.runtime.rules.formats import QUESTIONS
from workbench.runtime.rules.schema import Field, Schema

_CAUSES: dict[str, str] = {
    "empty": "is empty, though it is usually there",
    "required": "is required but missing",
    "witness": "is contradicted by a witness",
    "several": "has several possible values",
    "unusual": "looks unlike the known values",
    "unreadable": "is not of its type",
    "layout": "No field was found",
    "drift": "The layout has drifted",
    "rows": "The rows may be incomplete",
    "min_rows": "Too few rows",
    "key": "repeats another record's key",
    "sum": "does not add up",
    "encoding": "has lost characters",
    "saved_copy": "points at a saved copy",
    **dict.fromkeys(["pattern", "minimum", "above", "maximum"], "breaks its constraint"),
    **dict.fromkeys(map(str, QUESTIONS), "is ambiguous"),
}


def cause_of(problem: Problem) -> str:
    """What the queue groups it under."""
    return f"{problem.field or ''} {_CAUSES[problem.kind]}".strip()


def facts_of(problem: Problem) -> dict[str, object]:
    """The problem as the commands' JSON gives it."""
    return {"field": problem.field, "row": problem.row, "kind": problem.kind, "reason": problem.reason}


def yields_to_an_answer(problem: Problem) -> bool:
    """A doubt that comes from what was learned, not from the schema."""
    return problem.kind in LEARNED_DOUBTS


def spoils_the_value(problem: Problem) -> bool:
    """The value stands on the page, but would ship blank or damaged."""
    return problem.kind in (*QUESTIONS, "unreadable", "encoding")


def may_be_drift(problem: Problem) -> bool:
    return problem.kind not in (*QUESTIONS, "encoding", "key", "saved_copy")


def names_a_rival(problem: Problem) -> bool:
    return problem.kind in ("witness", "several")


def is_missing_value(problem: Problem) -> bool:
    return problem.kind == "required"


def is_other_layout(problem: Problem) -> bool:
    return problem.kind == "layout"


def drift_problem(reason: str) -> Problem:
    return Problem(None, None, "drift", reason)


def repeated_key_problem(field: Field, other_page: str) -> Problem:
    return Problem(field.name, 0, "key", f"{other_page} has the same key with other values")


def without_constraints(schema: Schema, conflicts: Sequence[Problem]) -> Schema:
    """The schema without the constraints that raised these problems."""
    fields = []
    for field in schema.fields:
        kinds = {problem.kind for problem in conflicts if problem.field == field.name}
        dropped: dict[str, object] = dict.fromkeys(kinds)
        if "required" in kinds:
            dropped["required"] = False
        if kinds & {"required", "key"}:
            dropped["key"] = False
        fields.append(field.model_copy(update=dropped))
    schema = schema.model_copy(update={"fields": tuple(fields)})
    if any(problem.kind == "min_rows" for problem in conflicts):
        return schema.model_copy(update={"min_rows": 1})
    return schema
