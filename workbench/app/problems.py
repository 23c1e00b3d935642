"""What a problem means to a review and to a run, and how the commands give it."""

from __future__ import annotations

from collections.abc import Sequence

from workbench.runtime.checks.problems import Basis, Kind, Problem

_FEW_ROWS = 0.2
_NO_SIGN_OF_DRIFT = (
    Kind.AMBIGUOUS,
    Kind.ENCODING,
    Kind.KEY,
    Kind.REPEATED,
    Kind.ENDING,
    Kind.SCANS,
    Kind.OTHER_MEMBER,
    Kind.PAST_ROWS,
    Kind.UNSURE_ROWS,
    Kind.STRUCK_OUT,
    Kind.LONE_TEXT,
    Kind.MAYBE_WRAPPED,
)


def cause_of(problem: Problem) -> str:
    """What the queue groups it under."""
    return f"{problem.field or ''} {problem.kind.cause}".strip()


def facts_of(problem: Problem) -> dict[str, object]:
    """The problem as the commands' JSON gives it."""
    facts: dict[str, object] = {
        "field": problem.field,
        "row": problem.row,
        "kind": str(problem.kind),
        "reason": problem.reason,
    }
    if problem.evidence.question:
        facts["question"] = str(problem.evidence.question)
    return facts


def yields_to_an_answer(problem: Problem) -> bool:
    """Confirming a text settles where it stands, but neither its meaning nor a constraint."""
    return problem.kind.basis is Basis.LEARNED


def may_be_drift(problem: Problem) -> bool:
    return problem.kind not in _NO_SIGN_OF_DRIFT and problem.kind.basis not in (Basis.NO_PAGE, Basis.SAVING)


def may_be_a_redesign(problems: Sequence[Problem], rows: int) -> bool:
    """A few rows whose values were found, but are not of their type or not as usual, are none."""
    signs = list(filter(may_be_drift, problems))
    for problem in signs:
        if problem.row is None or problem.kind is Kind.REQUIRED or problem.kind.basis is Basis.LEARNED:
            return True
    return len({problem.row for problem in signs}) > _FEW_ROWS * rows
