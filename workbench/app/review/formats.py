"""The questions about how a site writes its values, each asked once for the source."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import datetime

from pydantic import ValidationError

from workbench.runtime.by_column import column_of
from workbench.runtime.checks.problems import Problem
from workbench.runtime.errors import WorkbenchError, causes
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.texts import as_list
from workbench.runtime.shipping.readings import Reading
from workbench.runtime.values.formats import QUESTIONS, Formats, Question


def open_questions(rules: Ruleset, readings: Sequence[Reading]) -> list[Question]:
    """Return the questions that these pages raise, and that the rules have no answer to."""
    asked: set[str] = set()
    for reading in readings:
        asked.update(problem.evidence.question for problem in reading.problems)
        if any(_lacks_a_zone(field, reading) for field in rules.schema.read_fields):
            asked.add(Question.TIME_ZONE)
    return _unanswered(rules, asked)


def questions_behind(rules: Ruleset, problems: Iterable[Problem]) -> list[Question]:
    """Return the questions that would settle these problems, and that the rules have no answer to."""
    return _unanswered(rules, {problem.evidence.question for problem in problems})


def _unanswered(rules: Ruleset, asked: set[str]) -> list[Question]:
    return [question for question in QUESTIONS if question in asked and getattr(rules.formats, question) is None]


def _lacks_a_zone(field: Field, reading: Reading) -> bool:
    from_iso = field.value_type.columns(field.name)[0].from_iso
    if from_iso is None:
        return False
    for value in column_of(reading.records, field.name):
        moments = map(from_iso, as_list(value))
        if any(isinstance(moment, datetime) and moment.tzinfo is None for moment in moments):
            return True
    return False


def with_formats(rules: Ruleset, answers: dict[str, object]) -> Ruleset:
    try:
        return rules.model_copy(update={"formats": Formats.model_validate(rules.formats.model_dump() | answers)})
    except ValidationError as error:
        raise WorkbenchError(f"That is not a format: {causes(error)}.") from None
