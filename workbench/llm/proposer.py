"""Ask a model for reads. Whatever a page tells it, its reply can only be a read, which must then pass the gate."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass

from workbench.correction.advisers import Brief, Proposal
from workbench.correction.diagnosis import Mismatch
from workbench.learning.examples import Study
from workbench.learning.lessons import Lesson
from workbench.learning.locate.spots import Finder
from workbench.learning.reads.candidates import for_value
from workbench.learning.reads.selectors import selectors
from workbench.llm.client import Model
from workbench.llm.proposals import ProposedRules
from workbench.llm.pruning import LEAST, MOST, budget_for, pruned
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.text import shortened
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.sentences import read_sentence, rule_sentence
from workbench.runtime.rules.texts import as_list

_MISMATCHES = 8  # of one page
_RECORDS = 3
_HINTS = 3
_ALL_PAGES = 4 * MOST  # characters


@dataclass(frozen=True)
class ModelProposer:
    model: Model

    def propose(self, brief: Brief) -> Proposal:
        schema = brief.rules.schema
        answer = self.model.ask("propose", "\n".join(_request(brief)), ProposedRules, schema)
        if answer.value is None:
            return Proposal(calls=answer.calls, error=answer.error)
        reads: dict[str, list[Read]] = {}
        for proposed in answer.value.reads[:50]:
            reads.setdefault(schema.field(proposed.field).id, []).append(proposed.read(schema))
        rows = answer.value.rows() if schema.is_listing else []
        return Proposal(reads, rows, answer.calls)


def _data(value: object) -> str:
    return shortened(json.dumps(value, ensure_ascii=False), 600)


def _kind(field: Field) -> str:
    if field.follow:
        return f"{field.type}, the link to the record's own page"
    if field.many:
        return f"{field.type}, many values"
    return field.type


def _request(brief: Brief) -> Iterator[str]:
    rules = brief.rules
    yield "Layout: " + (
        "a listing, with many records on a page." if rules.schema.is_listing else "one record on a page."
    )
    for field in rules.schema.read_fields:
        current = " / ".join(rule_sentence(variant.rule(field.id)) for variant in rules.variants or (Variant(),))
        yield f"Field {_data(field.name)} ({_kind(field)}). Current rule: {current}."
        for rival in rules.variant(0).rule(field.id).rivals:
            yield f"  It may instead be {read_sentence(rival)}. Give a read for the one that is meant."
    for variant in rules.variants:
        if variant.rows:
            yield f"Current rows: {variant.rows.phrase()}. If those are not one record each, give other rows."
    if not brief.mismatches:
        yield "Nothing is confirmed yet. Give reads for the fields that have no rule and are on the pages."
    for number, study in enumerate(brief.studies, 1):
        mismatches = [m for m in brief.mismatches if m.page == study.page][:_MISMATCHES]
        yield f"\n## Page {number}"
        yield from (f"Confirmed: {_data(dict(record))}" for record in study.example.records[:_RECORDS])
        if brief.mismatches and not mismatches:
            yield "The current rules are right on this page. Your reads must stay right on it."
        if any(mismatch.other_layout for mismatch in mismatches):
            yield "This page has another layout. Compare it with the pages that work, and give a fallback read for it."
        anchors: list[Node] = []
        for mismatch in mismatches:
            yield from _told(mismatch, rules, study, anchors)
        budget = min(budget_for(len(study.page.html)), max(LEAST // 3, _ALL_PAGES // len(brief.studies)))
        yield f"<page>\n{pruned(study.document, budget, anchors + known_places(rules, study))}\n</page>"


def _lesson(rules: Ruleset, study: Study, name: str, value: str) -> Lesson:
    return Lesson.on_page(rules.schema.field(name), study, rules.formats, [value])


def known_places(rules: Ruleset, study: Study) -> list[Node]:
    places: list[Node] = []
    for record in study.example.records[:1]:
        for name, value in record.items():
            for text in as_list(value)[:1]:
                places += Finder(_lesson(rules, study, name, text)).elements(text)[:1]
    return places


def _told(mismatch: Mismatch, rules: Ruleset, study: Study, anchors: list[Node]) -> Iterator[str]:
    """A mismatch with its hints. Its anchors are added to `anchors`."""
    cause = mismatch.diagnosis
    yield f"Wrong: {_data(mismatch.field)} reads {_data(mismatch.extracted)} and must read {_data(mismatch.expected)}."
    yield f"  Diagnosis {cause.value}: {cause.meaning} {cause.next_step}"
    for value in as_list(mismatch.expected)[:1]:
        lesson, clicked = _lesson(rules, study, mismatch.field, value), study.anchor(mismatch.row or 0, mismatch.field)
        for node in Finder(lesson).elements(value)[:2] if clicked is None else [clicked]:
            anchors.append(node)
            css = selectors(lesson.scope, node, frozenset())[0][1]
            yield f"  Anchor{'' if clicked is None else ' (clicked)'}: {css}"
        for candidate in sorted(for_value(lesson, value), key=lambda candidate: candidate.cost)[:_HINTS]:
            yield f"  Untested candidate: {' '.join(candidate.read.selectors())} ({read_sentence(candidate.read)})"
