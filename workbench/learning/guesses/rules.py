"""Make rules of guesses. They get witnesses and checks as learned ones do, since they may be approved as they are."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from workbench.learning.guesses.assignment import Guess, Wanted, assign
from workbench.learning.guesses.candidates import Sample
from workbench.learning.guesses.concepts import Concept
from workbench.learning.guesses.reading import is_an_open_tab
from workbench.learning.guesses.records import Record
from workbench.learning.guesses.scales import scale_of
from workbench.learning.guesses.statuses import status_reads
from workbench.learning.lessons import Lesson
from workbench.learning.reads.usual import with_usual
from workbench.learning.sampling import evenly
from workbench.runtime.checks.check import PlaceCheck
from workbench.runtime.checks.pieces import Pieces, pieces_of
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
    values = [guesses[field.id].best.read for field, _ in wanted if field.is_typed and field.id in guesses]
    rules = {}
    for field, concept in wanted:
        guess = guesses.get(field.id)
        if concept.looks == "status" and field.value_type.is_text:
            reads = status_reads(sample.records[0].scope, titles, values)
            if guess and (guess.best.distinct > 1 or 0 < guess.best.fill < 1):  # not what all say, as "publish"
                reads = (*guess.reads, *reads)
            rules[field.id] = Rule(reads, repeats=True, guessed=True)
        elif concept.of_page and rows and (of_page := _of_page(field, concept, guess, sample)):
            rules[field.id] = of_page
        elif guess:
            rule = _checked(field, concept, guess, sample)
            if rows and sample.page:
                rule = replace(rule, scale=scale_of(concept, rule, guess.best.cells, rows, sample.page))
            rules[field.id] = rule
    return rules


def _of_page(field: Field, concept: Concept, in_rows: Guess | None, sample: Sample) -> Rule | None:
    """One value above all the rows is read from the page. What is nearest above them changes with the rows."""
    if in_rows and in_rows.best.read.place.is_own:
        return None
    guess = assign([(field, concept)], _whole_page(sample)).get(field.id)
    if guess is None or not (outside := _outside(guess.reads)):
        return None
    if in_rows and any(cell.text != guess.best.cells[0].text for cell in in_rows.best.cells if cell.hits):
        return None
    return Rule(outside, rivals=_outside(guess.rivals), expected=True, guessed=True)


def _whole_page(sample: Sample) -> Sample:
    row = sample.records[0]
    page = Record(row.scope.page, row.setting)
    page.title = row.head  # what is said of a list stands near its top
    return Sample([page], [page])


def _outside(reads: Sequence[Read]) -> tuple[Read, ...]:
    return tuple(replace(r, place=replace(r.place, outside="page")) for r in reads if isinstance(r.place, Elements))


def _mostly_stands_alone(time: Guess) -> bool:
    """Then a row with two times, such as its doors and its start, is one that the guess knows nothing about."""
    counts = [pieces_of(cell) for cell in time.best.cells if cell.hits]
    return 2 * counts.count(1) > len(counts)


def _checked(field: Field, concept: Concept, guess: Guess, sample: Sample) -> Rule:
    lessons = []
    for record in sample.records:
        lesson = Lesson(field, record.scope, record.setting, [])
        lessons.append(replace(lesson, expected=lesson.value(lesson.first(guess.reads))))
    first = sample.records[0]
    scopes = [] if first.scope.is_page else evenly(first.scope.listing.scopes(), _OTHER_ROWS)
    others = [Lesson(field, scope, first.setting, []) for scope in scopes]
    rule = with_usual(Rule(guess.reads, witnesses=guess.witnesses, rivals=guess.rivals), lessons, others)
    if is_an_open_tab(guess.best.cells[0]):  # it has other neighbours on each page
        rule = replace(rule, usual=tuple(check for check in rule.usual if not isinstance(check, PlaceCheck)))
    if concept.kind == "time" and Pieces(1) not in rule.usual and _mostly_stands_alone(guess):
        rule = replace(rule, usual=(*rule.usual, Pieces(1)))
    is_full = len(others) >= _LONG and all(other.first(guess.reads).hits for other in others)
    is_full = is_full or concept.looks == "large"  # a fund gives every market value, or none
    has_sizes = isinstance(field.value_type, ImageType)  # which of several other values is meant is a question
    return replace(
        rule,
        expected=(rule.expected and len(lessons) > 1) or (rule.filled and is_full),
        repeats=rule.repeats and has_sizes,
        guessed=True,
    )
