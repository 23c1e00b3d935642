"""First rules for a new source: from structured data, then labels, then what content looks like.

Each is learned from a guessed value as if an analyst had given it. No suggestion is better than a wild one.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from workbench.learning.examples import Example, Study
from workbench.learning.guesses.columns import guessed_example
from workbench.learning.guesses.concepts import MAIN_HEADING, concept_of
from workbench.learning.layouts import spread
from workbench.learning.learner import Learner
from workbench.learning.lessons import Lesson
from workbench.learning.locate.index import Index
from workbench.learning.locate.spots import Finder
from workbench.learning.reads.names import tag_name
from workbench.learning.reads.trials import has_several
from workbench.learning.search import Search
from workbench.runtime.checks.problems import Kind
from workbench.runtime.documents.document import Document
from workbench.runtime.documents.labels import could_be_label, starting_after
from workbench.runtime.documents.page import Page
from workbench.runtime.documents.text import label_key, one_line, text_key
from workbench.runtime.rules.extraction import trace
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.rows import Rows
from workbench.runtime.rules.ruleset import Rule, Ruleset
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.rules.steps import Between
from workbench.runtime.rules.texts import Text
from workbench.runtime.values.formats import Formats

_PAGES, _TAUGHT, _LONGEST_LABELLED = 8, 2, 120


def suggest(schema: Schema, pages: Sequence[Page], search: Search | None = None) -> Ruleset:
    """Rules for the fields that can be guessed. Nobody has confirmed what they read."""
    studies, rules, search = (
        [Study.of(page) for page in spread(pages, _PAGES)],
        Ruleset(schema=schema),
        search or Search(),
    )
    if schema.is_listing:
        guesses = ((study, guessed_example(schema, study)) for study in studies)
        taught = next(([Study(example, study.document)] for study, example in guesses if example), [])
        return Learner(taught, [], search).mend(rules)
    records: list[dict[str, Text]] = [{} for _ in studies]
    offered = {}
    for field in schema.read_fields:
        search.check()
        for read in _guesses(field, studies):
            if values := _values(field, read, studies):
                offered[field.id] = [read]
                for position, value in list(values.items())[:_TAUGHT]:
                    records[position][field.name] = value
                break
    guessed = [Study(Example(s.page, [record]), s.document) for s, record in zip(studies, records, strict=True)]
    return Learner(guessed, [], replace(search, offered=offered)).mend(rules)


def with_offered(
    rules: Ruleset, studies: Sequence[Study], reads: Mapping[str, Sequence[Read]], rows: Sequence[Rows]
) -> Ruleset:
    """Fill the fields that have no rule with reads from elsewhere, where those mostly find a fitting value."""
    variant = rules.variant(0)
    variant = variant.model_copy(update={"rows": variant.rows or next(iter(rows), None)})
    for field in (f for f in rules.schema.fields if f.id not in variant.fields):
        for read in reads.get(field.id, ()):
            tried = variant.with_rules({field.id: Rule((read,))})
            results = [trace(rules.with_variant(0, tried), study.page, study.document).result for study in studies]
            values = [record[field.name] for result in results for record in result.records]
            doubted = any(
                p.field == field.name and p.kind is Kind.SEVERAL for result in results for p in result.problems
            )
            if values and not doubted and 2 * sum(value is not None for value in values) >= len(values):
                variant = tried
                break
    return rules.with_variant(0, variant) if variant.fields else rules


def _guesses(field: Field, studies: list[Study]) -> Iterator[Read]:
    concept = concept_of(field)
    yield from concept.reads()
    if not field.is_link and not field.many and not concept.heading:
        labels = [label_key(label) for label in concept.labels]
        found = [
            (labels.index(key), read)
            for study in studies[:3]
            for key, read in study.document.aid(_labelled)
            if key in labels
        ]
        yield from dict.fromkeys(read for _, read in sorted(found, key=lambda pair: pair[0]))


def _labelled(document: Document) -> list[tuple[str, Read]]:
    """For each text that may be a label, reads for what follows it."""
    found = []
    for holder in document.aid(Index).text_holders():
        if any(document.tag(node) in ("nav", "footer", "a", "select", "button") for node in document.lineage(holder)):
            continue
        for place, item in enumerate(document.contents(holder)):
            label, colon, rest = one_line(item).partition(":") if isinstance(item, str) else ("", "", "")
            if not could_be_label(label):
                continue
            around = holder if rest.strip() or document.text(holder) != label + colon else document.parent(holder)
            following = (
                [] if rest.strip() else [n for n in starting_after(document, holder, place) if document.text(n)][:1]
            )
            reads = [Read(Elements(tag_name(document, node), after_label=label)) for node in following]
            inline = Read(Elements(tag_name(document, around), with_text=label), steps=(Between(label + colon, "\n"),))
            found += [(label_key(label), read) for read in (*reads, inline)]
    return found


def _credible(lesson: Lesson, read: Read, text: str) -> bool:
    """A time must be one that the page shows: structured data often gives it in UTC. A heading must name the page."""
    document = lesson.scope.document
    if concept_of(lesson.field).part == "time":
        clock = replace(lesson, field=lesson.field.model_copy(update={"type": "time"}))
        return clock.field.value_type.fits(text, clock.setting) and any(
            place.shown for place in Finder(clock).spots(text)
        )
    if read == MAIN_HEADING:
        return all(
            text_key(text).casefold() in text_key(document.source(title)).casefold()
            for title in document.select("title")[:1]
        )
    return not (lesson.field.many and ", " in text)


def _values(field: Field, read: Read, studies: list[Study]) -> dict[int, Text]:
    """What a read finds, by page, if that is believable."""
    values: dict[int, Text] = {}
    labelled = isinstance(read.place, Elements) and read.place.is_labelled and read.is_shown
    for position, study in enumerate(studies):
        lesson = Lesson.on_page(field, study, Formats())
        hits = lesson.run(read)
        texts = lesson.value(hits)
        odd = any(
            not field.value_type.fits(t, lesson.setting) or (labelled and len(t) > _LONGEST_LABELLED) for t in texts
        )
        odd = odd or not all(_credible(lesson, read, text) for text in texts)
        if texts and not odd and not (has_several(lesson, hits) and field.type != "image"):
            values[position] = texts if field.many else texts[0]
    distinct = {text_key(str(value)) for value in values.values()}
    constant = concept_of(field).varies and len(values) > 1 and len(distinct) == 1
    return values if 2 * len(values) >= len(studies) and not constant else {}
