"""New versions that no loop learned: a rule typed by hand, a changed schema, an answered question, an old version."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import chain

from pydantic import ValidationError

from workbench.app.jobs import Job
from workbench.app.review.answers import example_of
from workbench.app.review.approval import has_reads
from workbench.app.review.checkpoints import ANALYST as ANALYST
from workbench.app.review.corrections import Correction, previewed, saved_pages
from workbench.app.review.drafts import store_answers
from workbench.app.review.yielding import reproduced_part
from workbench.correction.diagnosis import Mismatch
from workbench.correction.gate import broken_answers
from workbench.correction.loop import Outcome
from workbench.runtime.checks.problems import Kind, Problem
from workbench.runtime.errors import WorkbenchError, causes
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.rules.texts import as_list
from workbench.runtime.shipping.readings import Reading
from workbench.runtime.values.formats import QUESTIONS, Formats, Question
from workbench.store.models import Answers
from workbench.store.sources import Source
from workbench.store.store import Store


def try_rules(
    store: Store, source: Source, rules: Ruleset, job: Job, edits: Mapping[int, Answers] | None = None
) -> Correction:
    """Put rules that were written by hand to the same gate as learned ones. Pending edits are answers too."""
    key = store.answers.key(source.id)
    edits = dict(edits or {})
    outcome = Outcome(rules, [], [])
    if mismatches := list(
        chain.from_iterable(_broken(store, rules, _both_keys(store, source, rules) | edits).values())
    ):
        outcome = Outcome(None, [], mismatches)
    correction = Correction(source, outcome, key, edits, ANALYST, taught=key | edits, answers=edits)
    return previewed(store, correction, saved_pages(store, source, job), job)


def broken_by(store: Store, source: Source, rules: Ruleset) -> dict[int, list[Mismatch]]:
    """By page, the answers that these rules would break."""
    return _broken(store, rules, _both_keys(store, source, rules))


def _both_keys(store: Store, source: Source, rules: Ruleset) -> dict[int, Answers]:
    key: dict[int, Answers] = {}
    for side in store.sides(rules):
        key |= side.answers.key(source.id)
    return key


def _reading(store: Store, rules: Ruleset, page: int) -> Ruleset:
    """The part of a source's rules that reads a page."""
    if store.side_of(page).is_linked:
        return rules.for_linked_pages()
    return rules


def _broken(store: Store, rules: Ruleset, key: Mapping[int, Answers]) -> dict[int, list[Mismatch]]:
    broken = {}
    for id, answers in key.items():
        if answers.is_empty:
            continue
        own = _reading(store, rules, id)
        if mismatches := broken_answers(own, [example_of(own.schema, store.pages.load(id), answers)]):
            broken[id] = mismatches
    return broken


def _all_broken(store: Store, source: Source, rules: Ruleset) -> list[Mismatch]:
    return list(chain.from_iterable(broken_by(store, source, rules).values()))


def restore(store: Store, source: Source, number: int) -> int:
    """Make an old version the one that runs, on today's route. The answers that it breaks go, so list them first."""
    with store.transaction():
        route = store.sources.rules(source.id, source.version).route
        rules = store.sources.rules(source.id, number).model_copy(update={"route": route})
        key = _both_keys(store, source, rules)
        for id in broken_by(store, source, rules):
            store_answers(store, id, reproduced_part(_reading(store, rules, id), store.pages.load(id), key[id]))
        version = store.sources.add_version(source.id, source.version, rules, ANALYST, f"Restored version {number}")
        store.sources.approve(source.id, version if has_reads(rules) else None)
        return version


def change_rules(store: Store, source: Source, rules: Ruleset, note: str) -> int:
    """A change to the schema or the formats. It may break no answer that held before."""
    with store.transaction():
        current = store.sources.rules(source.id, source.version)
        if rules == current:
            return source.version
        found = _all_broken(store, source, rules)
        if found and len(found) > len(_all_broken(store, source, current)):
            raise WorkbenchError(
                f"That would break the answer for {found[0].field} on {found[0].page.title}. Change that answer first."
            )
        return store.sources.add_version(source.id, source.version, rules, ANALYST, note)


def with_relaxed(store: Store, correction: Correction, job: Job) -> Correction:
    """The same correction, without the constraints that its confirmed values break."""
    outcome = correction.outcome
    assert outcome.rules is not None
    rules = outcome.rules.with_schema(_without_constraints(outcome.rules.schema, outcome.conflicts))
    relaxed = replace(correction, outcome=replace(outcome, rules=rules, conflicts=[]))
    return previewed(store, relaxed, saved_pages(store, correction.source, job), job)


def _without_constraints(schema: Schema, conflicts: Sequence[Problem]) -> Schema:
    """The schema without the constraints that raised these problems."""
    fields = []
    for field in schema.fields:
        kinds = {problem.kind for problem in conflicts if problem.field == field.name}
        dropped: dict[str, object] = {kind.value: None for kind in kinds}
        if Kind.REQUIRED in kinds:
            dropped["required"] = False
        if kinds & {Kind.REQUIRED, Kind.KEY}:
            dropped["key"] = False
        fields.append(field.model_copy(update=dropped))
    schema = schema.model_copy(update={"fields": tuple(fields)})
    if any(problem.kind is Kind.MIN_ROWS for problem in conflicts):
        return schema.model_copy(update={"min_rows": 1})
    return schema


def open_questions(rules: Ruleset, readings: Sequence[Reading]) -> list[Question]:
    """What is ambiguous on these pages. Each is asked once for the source."""
    asked: set[str] = set()
    for reading in readings:
        asked.update(problem.evidence.question for problem in reading.problems)
        if any(_lacks_a_zone(field, reading) for field in rules.schema.read_fields):
            asked.add(Question.TIME_ZONE)
    return _unanswered(rules, asked)


def questions_behind(rules: Ruleset, problems: Iterable[Problem]) -> list[Question]:
    """Those that would settle these problems, and that the rules have no answer to."""
    return _unanswered(rules, {problem.evidence.question for problem in problems})


def _unanswered(rules: Ruleset, asked: set[str]) -> list[Question]:
    return [question for question in QUESTIONS if question in asked and getattr(rules.formats, question) is None]


def _lacks_a_zone(field: Field, reading: Reading) -> bool:
    from_iso = field.value_type.columns(field.name)[0].from_iso
    if from_iso is None:
        return False
    for record in reading.records:
        moments = map(from_iso, as_list(record.get(field.name)))
        if any(isinstance(moment, datetime) and moment.tzinfo is None for moment in moments):
            return True
    return False


def with_formats(rules: Ruleset, answers: dict[str, object]) -> Ruleset:
    try:
        return rules.model_copy(update={"formats": Formats.model_validate(rules.formats.model_dump() | answers)})
    except ValidationError as error:
        raise WorkbenchError(f"That is not a format: {causes(error)}.") from None
