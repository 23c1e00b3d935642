"""Problems that a person has accepted, and that are not raised again."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Collection, Iterable, Iterator

from workbench.runtime.checks.problems import Basis, Kind, Problem, is_empty_list
from workbench.runtime.rules.extraction import Result
from workbench.runtime.rules.schema import Schema
from workbench.runtime.shipping.readings import Reading, ReadPage

_NAMING_A_RIVAL = (Kind.WITNESS, Kind.ONLY_WITNESS, Kind.SEVERAL)
_NEEDING_AN_ANSWER = (Kind.RIVAL, Kind.PAST_ROWS, Kind.LAYOUT, Kind.LINKED_LAYOUT)
_OF_ONE_DAY = (Kind.KEY, Kind.SUM, Kind.MIN_ROWS, Kind.DRIFT)


def acceptance_key(schema: Schema, reading: Reading | Result, problem: Problem, page: str) -> str:
    """What accepting a problem covers: the same doubt about the same text, or else the same trouble on that page."""
    field = next((f for f in schema.fields if f.name == problem.field), None)
    if problem.kind.basis is Basis.USUAL:  # the same words may be said of quite other records tomorrow
        texts = list(reading.texts) if problem.row is None else reading.texts[problem.row]
        return json.dumps([field and field.id, problem.kind, hashlib.sha256(json.dumps(texts).encode()).hexdigest()])
    if field is None or problem.row is None:
        return json.dumps([field and field.id, problem.kind, page, problem.reason])
    text = reading.texts[problem.row][field.name]
    if text is None:  # on another page, the same blank may be a value that has moved
        return json.dumps([field.id, problem.kind, page])
    if problem.kind in _NAMING_A_RIVAL:
        return json.dumps([field.id, problem.kind, text, problem.reason])
    return json.dumps([field.id, problem.kind, text, None])


def _record_key(schema: Schema, reading: Reading | Result, problem: Problem) -> str | None:
    """Return the key that accepts a blank in one record alone, which is known by its texts."""
    if problem.field is None or problem.row is None or reading.texts[problem.row][problem.field] is not None:
        return None
    names = [reading.texts[problem.row][field.name] for field in schema.read_fields if field.value_type.is_text]
    return json.dumps([schema.field(problem.field).id, problem.kind, {"record": names}])


def approval_keys(schema: Schema, reading: Reading | Result, problems: Iterable[Problem], page: str) -> Iterator[str]:
    """Yield what approving a page with these problems accepts for later runs. It is no more than the person saw."""
    for problem in problems:
        is_learned_from_history = problem.kind.basis is Basis.USUAL or problem.kind in _OF_ONE_DAY
        if can_be_approved(reading, problem) and not is_learned_from_history:
            yield _record_key(schema, reading, problem) or acceptance_key(schema, reading, problem, page)


def is_accepted(schema: Schema, accepted: Collection[str], page: ReadPage, problem: Problem) -> bool:
    return acceptance_key(schema, page.reading, problem, page.place) in accepted


def can_be_accepted(reading: Reading | Result, problem: Problem) -> bool:
    """Not if a record would then ship with no value where one stands on the page."""
    if problem.kind.basis in (Basis.NO_VALUE, Basis.NO_PAGE):
        return False
    if problem.field is None or problem.row is None:
        return True
    stands = reading.texts[problem.row][problem.field] is not None
    return not stands or reading.records[problem.row][problem.field] is not None


def can_be_approved(reading: Reading | Result, problem: Problem) -> bool:
    """Return whether finding the records right settles a problem. A choice between two places needs an answer."""
    if not reading.records:
        return is_empty_list(problem) or problem.kind.basis is Basis.USUAL
    return can_be_accepted(reading, problem) and problem.kind not in _NEEDING_AN_ANSWER


def unaccepted(schema: Schema, reading: Reading, page: str, accepted: Collection[str]) -> list[Problem]:
    """A page on which nothing was found has that one problem."""
    problems = []
    other_layout = [problem for problem in reading.problems if problem.kind is Kind.LAYOUT]
    for problem in other_layout or reading.problems:
        keys = (acceptance_key(schema, reading, problem, page), _record_key(schema, reading, problem))
        if not can_be_accepted(reading, problem) or not any(key in accepted for key in keys):
            problems.append(problem)
    return problems
