"""New versions that no loop learned: a rule typed by hand, a changed schema, an answered question, an old version."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import count

from pydantic import ValidationError

from workbench.app.jobs import Job
from workbench.app.review.answers import examples_of, without_broken
from workbench.app.review.corrections import Correction, previewed, saved_pages
from workbench.correction.diagnosis import Mismatch
from workbench.correction.gate import broken_answers
from workbench.correction.loop import Outcome
from workbench.runtime.checks.problems import Problem
from workbench.runtime.errors import WorkbenchError, causes
from workbench.runtime.rules.formats import QUESTIONS, Formats, Question
from workbench.runtime.rules.reads import Read, Rows, Rule, Usual
from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.runtime.rules.schema import Schema
from workbench.store.models import Reading
from workbench.store.sources import Source
from workbench.store.store import Store

ANALYST = "the analyst"


def with_reads(rules: Ruleset, index: int, id: str, reads: Sequence[Read]) -> Ruleset:
    """A field with reads typed by hand. What was learned about the old reads does not hold for them."""
    variant = rules.variant(index)
    rule = Rule(tuple(reads), usual=Usual(filled=variant.fields.get(id, Rule()).usual.filled))
    return _validated(rules, index, variant.landmarks, variant.rows, variant.fields | {id: rule})


def with_rows(rules: Ruleset, index: int, css: str) -> Ruleset:
    variant = rules.variant(index)
    return _validated(rules, index, variant.landmarks, replace(variant.rows or Rows(css), css=css), variant.fields)


def _validated(
    rules: Ruleset, index: int, landmarks: tuple[str, ...], rows: Rows | None, fields: dict[str, Rule]
) -> Ruleset:
    try:
        return rules.with_variant(index, Variant(landmarks=landmarks, rows=rows, fields=fields))
    except ValidationError as error:
        cause = causes(error)
        raise WorkbenchError(f"{cause[0].upper()}{cause[1:]}.") from None


def try_rules(store: Store, source: Source, rules: Ruleset, job: Job) -> Correction:
    """Put rules that were written by hand to the same gate as learned ones."""
    key = store.answers.key(source.id)
    mismatches = broken_answers(rules, list(examples_of(store, rules.schema, key).values()))
    correction = Correction(source, Outcome(None if mismatches else rules, [], mismatches), key, proposer=ANALYST)
    return previewed(store, correction, saved_pages(store, source, job), job)


def broken_by(store: Store, source: Source, rules: Ruleset) -> dict[int, list[Mismatch]]:
    """By page, the answers that these rules would break."""
    examples = examples_of(store, rules.schema, store.answers.key(source.id))
    return {id: found for id, example in examples.items() if (found := broken_answers(rules, [example]))}


def restore(store: Store, source: Source, number: int) -> int:
    """An old version as a new one. The answers that it breaks leave the answer key, so list them first."""
    with store.transaction():
        rules = store.sources.rules(source.id, number)
        for id, mismatches in broken_by(store, source, rules).items():
            answers = store.answers.of(id)
            assert answers is not None
            store.answers.put(id, without_broken(rules.schema, answers, mismatches))
        version = store.sources.add_version(source.id, source.version, rules, ANALYST, f"Restored version {number}")
        versions = {v.number: v for v in store.sources.versions(source.id)}
        if source.approved and versions[source.approved].automatic and versions[number].was_approved:
            store.sources.approve(source.id, version)  # an undone repair must stop running at once
        return version


def change_rules(store: Store, source: Source, rules: Ruleset, note: str) -> int:
    """A change to the schema or the formats. It may break no answer that held before."""
    with store.transaction():
        current = store.sources.rules(source.id, source.version)
        if rules == current:
            return source.version
        found = [mismatch for page in broken_by(store, source, rules).values() for mismatch in page]
        if found and len(found) > sum(map(len, broken_by(store, source, current).values())):
            raise WorkbenchError(
                f"That would break the answer for {found[0].field} on {found[0].page.title}. Change that answer first."
            )
        return store.sources.add_version(source.id, source.version, rules, ANALYST, note)


def new_field_id(store: Store, source: Source, name: str) -> str:
    """An id that no version has used, so that a removed field's answers never attach to a new field."""
    used = {f.id for version in store.sources.versions(source.id) for f in version.rules.schema.fields}
    return next(id for number in count(1) if (id := name + f"_{number}" * (number > 1)) not in used)


def with_relaxed(store: Store, correction: Correction, job: Job) -> Correction:
    """The same correction, without the constraints that its confirmed values break."""
    outcome = correction.outcome
    assert outcome.rules is not None
    rules = outcome.rules.with_schema(_relaxed(outcome.rules.schema, outcome.conflicts))
    relaxed = replace(correction, outcome=replace(outcome, rules=rules, conflicts=[]))
    return previewed(store, relaxed, saved_pages(store, correction.source, job), job)


def _relaxed(schema: Schema, conflicts: Sequence[Problem]) -> Schema:
    fields = []
    for f in schema.fields:
        kinds = {problem.kind for problem in conflicts if problem.field == f.name}
        flags = {"required": False, "key": False} if "required" in kinds else {"key": False} if "key" in kinds else {}
        fields.append(f.model_copy(update=dict.fromkeys(kinds - {"required", "key"}) | flags))
    few = any(problem.kind == "min_rows" for problem in conflicts)
    return schema.model_copy(update={"fields": tuple(fields), "min_rows": 1 if few else schema.min_rows})


def open_questions(rules: Ruleset, readings: Sequence[Reading]) -> list[Question]:
    """What is ambiguous on these pages. Each is asked once for the source."""
    asked = {problem.kind for reading in readings for problem in reading.problems}
    moments = [f.name for f in rules.schema.fields if f.type == "datetime" and not f.many]
    values = (record.get(name) for reading in readings for record in reading.records for name in moments)
    if any(value and datetime.fromisoformat(value).tzinfo is None for value in values):
        asked.add("time_zone")
    return [question for question in QUESTIONS if question in asked and getattr(rules.formats, question) is None]


def with_formats(rules: Ruleset, answers: dict[str, object]) -> Ruleset:
    try:
        return rules.model_copy(update={"formats": Formats.model_validate(rules.formats.model_dump() | answers)})
    except ValidationError as error:
        raise WorkbenchError(f"That is not a format: {causes(error)}.") from None
