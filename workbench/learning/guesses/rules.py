"""Make rules of guesses. They get witnesses and checks as learned ones do, since they may be approved as they are."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from workbench.learning.guesses.assignment import Guess, Wanted, assign
from workbench.learning.guesses.candidates import Sample
from workbench.learning.guesses.records import Record
from workbench.learning.guesses.scales import scale_of
from workbench.learning.guesses.statuses import status_reads
from workbench.learning.lessons import Lesson
from workbench.learning.reads.usual import with_usual
from workbench.learning.sampling import evenly
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.rows import Rows
from workbench.runtime.rules.ruleset import Rule
from workbench.runtime.rules.schema import Field
from workbench.runtime.values.texts import ImageType

_OTHER_ROWS = 60
_LONG = 10  # rows; in fewer, a column may be full by chance


def rules_of(
    wanted: Wanted, guesses: dict[str, Guess], sample: Sample, rows: Rows | None, titles: Sequence[Read] = ()
) -> dict[str, Rule]:
    """By field id. `titles` are the reads of the records' title, where that is not among the guesses."""
    for field, concept in wanted:
        if concept.name == "title" and field.id in guesses:
            titles = guesses[field.id].reads
    rules = {}
    for field, concept in wanted:
        guess = guesses.get(field.id)
        if concept.looks == "status" and field.value_type.is_text:
            reads = status_reads(sample, rows, titles)
            if guess:
                reads = (*guess.reads, *reads)
            rules[field.id] = Rule(reads, repeats=True, guessed=True)
        elif concept.of_page and rows and guess is None:
            for of_page in assign([(field, concept)], _whole_page(sample)).values():
                if outside := _outside(of_page.reads):
                    rules[field.id] = Rule(outside, rivals=_outside(of_page.rivals), expected=True, guessed=True)
        elif guess:
            rule = _checked(field, guess, sample)
            if rows and sample.page:
                rule = replace(rule, scale=scale_of(concept, rule, guess.best.cells, rows, sample.page))
            rules[field.id] = rule
    return rules


def _whole_page(sample: Sample) -> Sample:
    row = sample.records[0]
    page = Record(row.scope.page, row.setting)
    page.title = row.head  # what is said of a list stands near its top
    return Sample([page], [page])


def _outside(reads: Sequence[Read]) -> tuple[Read, ...]:
    return tuple(replace(r, place=replace(r.place, outside="page")) for r in reads if isinstance(r.place, Elements))


def _checked(field: Field, guess: Guess, sample: Sample) -> Rule:
    lessons = []
    for record in sample.records:
        lesson = Lesson(field, record.scope, record.setting, [])
        lessons.append(replace(lesson, expected=lesson.value(lesson.first(guess.reads))))
    first = sample.records[0]
    scopes = [] if first.scope.is_page else evenly(first.scope.listing.scopes(), _OTHER_ROWS)
    others = [Lesson(field, scope, first.setting, []) for scope in scopes]
    rule = with_usual(Rule(guess.reads, witnesses=guess.witnesses, rivals=guess.rivals), lessons, others)
    is_full = len(others) >= _LONG and all(other.first(guess.reads).hits for other in others)
    has_sizes = isinstance(field.value_type, ImageType)  # which of several other values is meant is a question
    return replace(
        rule,
        expected=(rule.expected and len(lessons) > 1) or (rule.filled and is_full),
        repeats=rule.repeats and has_sizes,
        guessed=True,
    )
