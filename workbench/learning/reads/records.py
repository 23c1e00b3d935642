"""Learn several fields' rules, once it is known where each record stands."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from workbench.learning.examples import Study
from workbench.learning.lessons import Lesson
from workbench.learning.reads.fields import FieldLearner, Learned
from workbench.learning.search.options import Search
from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.runtime.rules.scopes import Scope


class Seat(NamedTuple):
    """A row of a page, and which of the page's given records it is."""

    study: Study
    scope: Scope
    record: int | None = None
    is_record: bool = True  # False for a row that seems to be a heading, a note or the like


def learn_fields(
    rules: Ruleset, ids: Collection[str], seats: Sequence[Seat], current: Variant, search: Search
) -> dict[str, Learned]:
    """By id, for those of the fields that have an answer and can be learned."""
    found = {}
    for field in rules.schema.read_fields:
        if field.id not in ids:
            continue
        lessons, others = [], []
        for study, scope, record, is_record in seats:
            if lesson := None if record is None else Lesson.of(field, study, record, scope, rules.formats):
                lessons.append(lesson)
            else:
                others.append(Lesson(field, scope, study.setting(rules.formats), [], is_record=is_record))
        if lessons and (learned := FieldLearner(lessons, others, search).learn(current.rule(field.id))):
            found[field.id] = learned
    return found
