"""Compile the search's choices to rules, with the witnesses and checks that the records support."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from workbench.learning.lessons import Lesson
from workbench.learning.reads.fields import FieldLearner
from workbench.learning.reads.usual import with_usual
from workbench.learning.sampling import evenly
from workbench.learning.search.assignment import Assignment, Choice, lessons_in
from workbench.learning.search.columns import Column
from workbench.learning.search.notices import with_literal_cut
from workbench.learning.search.options import Search
from workbench.learning.search.records import Record
from workbench.learning.search.samples import Sample
from workbench.learning.search.scales import scale_of
from workbench.learning.search.statuses import status_reads
from workbench.learning.search.wanted import Wanted
from workbench.runtime.checks.check import PlaceCheck
from workbench.runtime.checks.pieces import Pieces, pieces_of
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.rows import Rows
from workbench.runtime.rules.ruleset import NO_RULE, Rule
from workbench.runtime.rules.weighing import Weigher
from workbench.runtime.values.texts import ImageType

_OTHER_ROWS = 60
_WORD = re.compile(r"[^\W\d_]{3,}")
_WORDS_OF_A_LABEL = 8  # at most stand beside a value that is not part of a sentence
_WEAKLY_NAMED = 0.55  # the score of a label such as "Date", which may be the date of anything
_NEARLY_FULL = 0.8
_OFTEN_A_PLACE = 1 / 3  # of the rows; many rooms go by a bare name, such as "West"
_LONG = 10  # rows; in fewer, a column may be full by chance


def guessed_rules(
    fields: Sequence[Wanted],
    choices: dict[str, Choice],
    assignment: Assignment,
    rows: Rows | None = None,
    page: Page | None = None,
    titles: Sequence[Read] = (),
) -> dict[str, Rule]:
    """Return rules by field id. `titles` are the reads of the records' title, where that is not among the choices."""
    for choice in choices.values():
        if choice.wanted.concept.name == "title":
            titles = choice.column.reads
    values = [choice.column.read for choice in choices.values() if choice.wanted.field.is_typed]
    rules = {}
    for wanted in fields:
        own = choices.get(wanted.id)
        if wanted.is_status:
            reads = status_reads(assignment.sample.records[0].scope, titles, values)
            if own and (own.column.distinct > 1 or own.column.fill < 1):  # not what all say, as "publish"
                reads = (*own.column.reads, *reads)
            rules[wanted.id] = Rule(reads, repeats=True, guessed=True)
        elif wanted.concept.of_page and rows and (of_page := _of_page(wanted, own, assignment)):
            rules[wanted.id] = of_page
        elif own and not (wanted.concept.of_page and rows and _is_each_rows_own(own)):
            rule = _checked(own, assignment.sample)
            if rows and page:
                rule = replace(rule, scale=scale_of(wanted.concept, rule, own.column.cells, rows, page))
            if _may_be_the_venue(own, fields, choices):
                rule = replace(rule, unsure=True)
            rules[wanted.id] = rule
    return rules


def _may_be_the_venue(choice: Choice, fields: Sequence[Wanted], choices: dict[str, Choice]) -> bool:
    """Tell whether titles read as places, in rows that have no other venue. A schedule may give only day and room."""
    venue = next((one for one in fields if one.concept.name == "venue" and one.id not in choices), None)
    is_marked = any(choice.column.features.get(sign, 0.0) > 0 for sign in ("label", "class_name"))
    if venue is None or is_marked or choice.wanted.concept.name != "title":
        return False
    places = 0
    for cell in choice.column.cells:  # by its last word, "Park Room 2" is a place and "Park Board" is none
        places += any(map(venue.concept.holds.within, _WORD.findall(cell.text)[-1:]))
    return places >= _OFTEN_A_PLACE * len(choice.column.cells)


def taught_rule(wanted: Wanted, choice: Choice | None, sample: Sample, current: Rule, search: Search) -> Rule | None:
    """Return a rule that gives a field's answers. Current reads that are nowhere wrong stay, and gain fallbacks."""
    lessons, others = lessons_in(wanted, sample.records)
    is_right = any(lesson.first(current.reads).hits for lesson in (*lessons, *others))
    is_right = is_right and all(
        lesson.accepts(cell) for lesson in lessons if (cell := lesson.first(current.reads)).hits
    )
    has_gaps = any(lesson.expected and not lesson.first(current.reads).hits for lesson in lessons)
    if choice is None or choice.column.is_learned or (is_right and not (has_gaps and current.guessed)):
        learner = FieldLearner(lessons, others, search)
        learned = learner.learn(current)
        if learned and (literal := with_literal_cut(learned.rule.reads, [*lessons, *others])):
            learned = learner.learn(replace(NO_RULE, reads=literal)) or learned
        if learned is None:
            return None
        witnesses = tuple(read for read in learned.rule.witnesses if not _is_a_mention(read, lessons[0]))
        return replace(learned.rule, witnesses=witnesses)
    reads = with_literal_cut(choice.column.reads, [*lessons, *others]) or choice.column.reads
    learned = FieldLearner(lessons, others, search).learn(replace(NO_RULE, reads=reads, guessed=True))
    if learned is None:
        return None
    witnesses = _agreeing(learned.rule.witnesses, learned.rule.reads, [*lessons, *others])
    return replace(learned.rule, witnesses=witnesses, rivals=_reads_of(choice.rivals))


def _agreeing(witnesses: Sequence[Read], reads: tuple[Read, ...], records: Sequence[Lesson]) -> tuple[Read, ...]:
    """Return the witnesses that raise no doubt today. The search ranked any that does far below the reads."""
    first = records[0]
    scopes = [record.scope for record in records] if first.scope.is_page else first.scope.listing.scopes()
    kept = []
    for witness in witnesses:
        weigher = Weigher(first.field, Rule(reads, witnesses=(witness,), repeats=True), first.setting)
        if not _is_a_mention(witness, first) and not any(weigher.weigh(scope).problems for scope in scopes):
            kept.append(witness)
    return tuple(kept)


def _is_a_mention(witness: Read, record: Lesson) -> bool:
    """Return whether a row's date or amount is taken from a sentence, which in the next row may be about another."""
    if record.scope.is_page or not record.field.is_typed or record.field.is_link:
        return False
    hits = [hit for scope in evenly(record.scope.listing.scopes(), _LONG) for hit in witness.run(scope, limit=1)]
    return any(len(_WORD.findall(hit.before + hit.after)) > _WORDS_OF_A_LABEL for hit in hits)


def _reads_of(columns: Sequence[Column]) -> tuple[Read, ...]:
    return tuple(column.read for column in columns)


def _of_page(wanted: Wanted, in_rows: Choice | None, assignment: Assignment) -> Rule | None:
    """One value above all the rows is read from the page. What is nearest above them changes with the rows."""
    column = in_rows.column if in_rows and in_rows.column.is_own and not _is_each_rows_own(in_rows) else None
    if column and _is_named(column):
        return None
    choice = choice_on_page(wanted, assignment)
    if choice is None or not (outside := outside_rows(choice.column.reads)):
        return None
    is_in_row = assignment.sample.records[0].scope.listing.owner(choice.column.cells[0].node) is not None
    if (in_rows and in_rows.column.is_own and is_in_row) or (column and not _is_named(choice.column)):
        return None
    return Rule(outside, rivals=outside_rows(_reads_of(choice.rivals)), expected=True, guessed=True)


def _is_each_rows_own(choice: Choice) -> bool:
    """Tell whether a column that is not plainly named has gaps or other values, as the dates of bonds have."""
    column = choice.column
    return column.is_own and not _is_named(column) and (column.distinct > 1 or column.fill < _NEARLY_FULL)


def _is_named(column: Column) -> bool:
    return column.features.get("label", 0.0) > _WEAKLY_NAMED


def choice_on_page(wanted: Wanted, assignment: Assignment) -> Choice | None:
    """Return the best place on the whole page for what is said once of a list."""
    row = assignment.sample.records[0]
    page = Record(row.scope.page, row.setting)
    page.title = row.head  # what is said of a list stands near its top
    return Assignment(Sample([page], [page]), assignment.search, has_titles=True).choose([wanted]).get(wanted.id)


def outside_rows(reads: Sequence[Read]) -> tuple[Read, ...]:
    """Return a page's reads as those of a listing, whose rows all share the value."""
    places = [(read, read.place) for read in reads if isinstance(read.place, Elements)]
    return tuple(replace(read, place=replace(place, outside="page")) for read, place in places)


def _checked(choice: Choice, sample: Sample) -> Rule:
    """Give a guess the checks that a taught rule gets, since it may be approved as it is."""
    wanted, column = choice.wanted, choice.column
    field = wanted.field
    lessons = []
    for record in sample.records:
        lesson = Lesson(field, record.scope, record.setting, [])
        lessons.append(replace(lesson, expected=lesson.value(lesson.first(column.reads))))
    first = sample.records[0]
    scopes = [] if first.is_page else evenly(first.scope.listing.scopes(), _OTHER_ROWS)
    others = [Lesson(field, scope, first.setting, []) for scope in scopes]
    rule = Rule(
        column.reads,
        witnesses=_agreeing(_reads_of(choice.witnesses), column.reads, lessons),
        rivals=_reads_of(choice.rivals),
    )
    rule = with_usual(rule, lessons, others)
    if "open_tab" in column.features or "by_header" in column.features:  # it has other neighbours on each page
        rule = replace(rule, usual=tuple(check for check in rule.usual if not isinstance(check, PlaceCheck)))
    if wanted.family == "time" and Pieces(1) not in rule.usual and _mostly_stands_alone(column):
        rule = replace(rule, usual=(*rule.usual, Pieces(1)))
    is_full = len(others) >= _LONG and all(other.first(column.reads).hits for other in others)
    is_full = is_full or wanted.concept.looks == "large"  # a fund gives every market value, or none
    has_sizes = isinstance(field.value_type, ImageType)  # which of several other values is meant is a question
    return replace(
        rule,
        expected=(rule.expected and len(lessons) > 1) or (rule.filled and is_full),
        repeats=rule.repeats and has_sizes,
        guessed=True,
        unsure=choice.is_unsure,
    )


def _mostly_stands_alone(time: Column) -> bool:
    """Then a row with two times, such as its doors and its start, is one that the guess knows nothing about."""
    counts = [pieces_of(cell) for cell in time.cells if cell.hits]
    return 2 * counts.count(1) > len(counts)
