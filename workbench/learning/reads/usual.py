"""Give a field's reads the checks that the confirmed and the other saved pages support."""

from __future__ import annotations

import re
from dataclasses import replace

from workbench.learning.lessons import Lesson
from workbench.learning.reads.trials import has_several
from workbench.runtime.checks.check import Samples
from workbench.runtime.checks.usual import learned_checks
from workbench.runtime.documents.text import text_key
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.columns import type_cells
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.ruleset import Rule
from workbench.runtime.rules.steps import Find
from workbench.runtime.rules.weighing import Weigher

_ERROR = re.compile(r"#[A-Z/0]+[!?]|#{3,}|(?i:nan|-?inf(?:inity)?)")  # what a spreadsheet writes where a formula failed
_NEAR_ROWS = 6
_PATTERN = 3  # saved pages that lack a field; on fewer, it may well stand in another place


def with_usual(rule: Rule, lessons: list[Lesson], others: list[Lesson]) -> Rule:
    field = lessons[0].field
    rule = replace(rule, reads=tuple(_without_idle_cut(read, [*lessons, *others]) for read in rule.reads))
    taught = _found(rule, lessons)
    seen = list(_found(rule, [other for other in others if other.is_record]).values())
    for cell in taught.values():
        type_cells(field, rule, [cell])
    taught = {lesson: cell for lesson, cell in taught.items() if cell.hits}  # an all-day event's stamp is no time
    typed_out = [cell for lesson, cell in taught.items() if not _same_spelling(cell.texts, lesson.expected)]
    for cell in typed_out:
        if not cell.values and field.value_type.is_temporal and not cell.scope.is_page:
            _type_among_rows(rule, cell)
    filled = all(lesson.expected for lesson in lessons)
    shared = not any(read.place.is_own for read in rule.reads)
    without = [lesson.scope for lesson in lessons if not lesson.expected]
    rule = replace(
        rule,
        usual=learned_checks(Samples(field, list(taught.values()), seen, filled, typed_out, without)),
        filled=filled,
        expected=filled and (lessons[0].scope.is_page or shared),
        repeats=any(cell.read and has_several(lesson, lesson.run(cell.read)) for lesson, cell in taught.items()),
    )
    lacking = sum(_plainly_lacks(other, rule) for other in others if other.scope.is_page) if rule.expected else 0
    if _PATTERN <= lacking < len(taught) + len(seen):  # where most pages lack it, the rule may be too narrow
        return replace(rule, expected=False)
    return rule


def _type_among_rows(rule: Rule, cell: Cell) -> None:
    """A date may have its meaning only from the rows around it, as one with a wrong weekday has."""
    listing, number = cell.scope.listing, cell.scope.number
    weigher = Weigher(cell.field, rule, cell.setting)
    near = range(max(0, number - _NEAR_ROWS), min(len(listing.rows), number + _NEAR_ROWS + 1))
    cells = [cell if row == number else weigher.first_read(listing.scope(row)) for row in near]
    cell.problems.clear()
    type_cells(cell.field, rule, [one for one in cells if one.hits])


def _found(rule: Rule, lessons: list[Lesson]) -> dict[Lesson, Cell]:
    cells = {lesson: lesson.first(rule.reads) for lesson in lessons}
    return {lesson: cell for lesson, cell in cells.items() if cell.hits}


def _without_idle_cut(read: Read, lessons: list[Lesson]) -> Read:
    """A search for a typed value that cuts nothing off would only pass over a text that is none, such as 27:61."""
    if not read.steps or not isinstance(read.steps[-1], Find) or not lessons[0].field.is_typed:
        return read
    whole = replace(read, steps=read.steps[:-1])
    pairs = ((lesson.run(whole), lesson.run(read)) for lesson in lessons)
    return whole if all(uncut.texts == cut.texts or _ERROR.fullmatch(uncut.text) for uncut, cut in pairs) else read


def _plainly_lacks(other: Lesson, rule: Rule) -> bool:
    """Whether a saved page shows that the site may leave the field out: nothing at all stands in its place."""
    places = [read.place for read in rule.reads]
    if any(place.counts or (isinstance(place, Elements) and place.nodes(other.scope)) for place in places):
        return False
    if other.first([*rule.reads, *rule.witnesses, *(read for read in rule.backups if not read.counts)]).hits:
        return False
    return not Weigher(other.field, rule, other.setting).weigh(other.scope).problems


def _same_spelling(texts: list[str], answers: list[str]) -> bool:
    return set(map(text_key, texts)) == set(map(text_key, answers))
