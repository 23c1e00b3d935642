"""Problems that a person has accepted, and that are not raised again."""

from __future__ import annotations

import json
from collections.abc import Collection

from workbench.runtime.checks.problems import Problem
from workbench.runtime.rules.formats import QUESTIONS
from workbench.runtime.rules.schema import Schema
from workbench.store.models import Reading

# Accepting these would ship a record with no value where one is known to stand.
UNACCEPTABLE = (*QUESTIONS, "encoding")


def acceptance_key(schema: Schema, reading: Reading, problem: Problem, page: str) -> str:
    """What accepting a problem covers: the same doubt about the same text, or else the same trouble on that page."""
    field = next((f for f in schema.fields if f.name == problem.field), None)
    if field is None or problem.row is None:
        return json.dumps([field and field.id, problem.kind, page, problem.reason])
    text = reading.texts[problem.row][field.name]
    if text is None:  # on another page, the same blank may be a value that has moved
        return json.dumps([field.id, problem.kind, page])
    return json.dumps(
        [field.id, problem.kind, text, problem.reason if problem.kind in ("witness", "several") else None]
    )


def unaccepted(schema: Schema, reading: Reading, page: str, accepted: Collection[str]) -> list[Problem]:
    """A page on which nothing was found has that one problem."""
    problems = [problem for problem in reading.problems if problem.kind == "layout"] or reading.problems
    return [problem for problem in problems if acceptance_key(schema, reading, problem, page) not in accepted]
