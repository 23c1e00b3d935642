"""Find two answers that name different things, such as the start on one page and the doors on another."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice, permutations
from typing import NamedTuple

from workbench.correction.diagnosis import Diagnosis, Mismatch
from workbench.learning import weights
from workbench.learning.examples import Study
from workbench.learning.lessons import Lesson
from workbench.learning.marking import mark
from workbench.learning.reads.candidates import for_value
from workbench.learning.reads.names import tag_name
from workbench.learning.search.options import QUICK
from workbench.runtime.checks.places import is_struck
from workbench.runtime.documents.labels import could_be_label
from workbench.runtime.documents.text import has_digits, label_key, quoted
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.steps import Between, Find

_ANSWERS = 8
_READS = 40
_WORD_AT_END = re.compile(r"([^\W\d_]{4,})[:\s]*$")


class Answer(NamedTuple):
    study: Study
    record: int
    row: int
    lesson: Lesson
    label: str  # what its page calls it
    read: Read  # which goes by that label

    @property
    def where(self) -> str:
        if self.lesson.scope.is_page:
            return f"on {self.study.page.title}"
        return f"in row {self.row + 1} of {self.study.page.title}"


def with_conflicts(
    start: Ruleset, rules: Ruleset, studies: Sequence[Study], mismatches: list[Mismatch], keep_both: bool
) -> list[Mismatch]:
    """The mismatches, with a conflict in the place of those that it explains.

    Rules can also reproduce both answers, with one read for each or by chance. That passes only on purpose.
    """
    failed = {mismatch.field for mismatch in mismatches if mismatch.diagnosis is not Diagnosis.VALUE_NOT_ON_PAGE}
    for field in rules.schema.read_fields:
        is_patched = field.is_typed and not keep_both and _is_patched(start, rules, field)
        if field.many or not (is_patched or field.name in failed):
            continue
        for conflict in islice(_conflicts(list(_answers(rules, field, studies)), field.name not in failed), 1):
            mismatches = [conflict, *(other for other in mismatches if other.field != field.name)]
    return mismatches


def _is_patched(start: Ruleset, rules: Ruleset, field: Field) -> bool:
    """Whether a new rule takes more than one read, or picks among several values by something other than a label."""
    known = [variant.rule(field.id).reads for variant in start.variants]
    for reads in (variant.rule(field.id).reads for variant in rules.variants):
        if reads and reads not in known:
            picks = (reads[0].cuts or reads[0].counts) and not _label_of(reads[0])
            if len(reads) > 1 or picks:
                return True
    return False


def _answers(rules: Ruleset, field: Field, studies: Sequence[Study]) -> Iterator[Answer]:
    """A few that have a label, with one for each read that gave one, and those that none gave."""
    by_read: dict[Read | None, list[tuple[Study, int, int, Lesson]]] = {}
    for study in studies:
        marked = mark(rules, study)
        for record, row in marked.pairs.items():
            cell = marked.traced.entries[row].cells[field.id]
            lesson = Lesson.of(field, study, record, cell.scope, rules.formats)
            if lesson and lesson.expected:
                by_read.setdefault(cell.read if lesson.matches(cell) else None, []).append((study, record, row, lesson))
    for given in by_read.values():
        for study, record, row, lesson in given[: max(1, _ANSWERS // len(by_read))]:
            labelled = _labelled_read(lesson)
            if labelled and labelled[0] not in study.example.records[record].values():  # a name is no label
                yield Answer(study, record, row, lesson, *labelled)


def _labelled_read(lesson: Lesson) -> tuple[str, Read] | None:
    candidates = sorted(for_value(lesson, lesson.expected[0], QUICK), key=lambda candidate: candidate.cost)
    for candidate in candidates[:_READS]:
        cell = lesson.run(candidate.read)
        if not cell.hits or not lesson.accepts(cell):
            continue
        if inline := _by_word_before(cell):
            return inline
        label = _label_of(candidate.read)
        if could_be_label(label) and not has_digits(label) and candidate.cost < weights.TEXT_AS_LABEL:
            return label, candidate.read
    return None


def _by_word_before(cell: Cell) -> tuple[str, Read] | None:
    """For a typed value within a line: the word before it, and a read of the value after that word in any such line."""
    word = _WORD_AT_END.search(cell.hits[0].before)
    if not word or not cell.field.is_typed or not cell.read or not isinstance(cell.read.place, Elements):
        return None
    place = Elements(tag_name(cell.document, cell.node))
    return word[1], Read(place, cell.read.take, (Between(word[1]), Find(cell.field.type)))


def _label_of(read: Read) -> str:
    for step in read.steps:
        if isinstance(step, Between) and step.after and could_be_label(step.after):
            return step.after.strip(": ")
    if isinstance(read.place, Elements) and read.is_shown:
        return read.place.after_label or ""
    return ""


def _conflicts(answers: list[Answer], can_keep: bool) -> Iterator[Mismatch]:
    """One answer's label stands by another value where the other answer was given. A struck-out one does not count."""
    for ours, theirs in permutations(answers, 2):
        if label_key(ours.label) == label_key(theirs.label):
            continue
        there = theirs.lesson.first([ours.read])
        if not there.hits or not there.fits() or theirs.lesson.matches(there) or is_struck(there.document, there.node):
            continue
        yield Mismatch(
            page=theirs.study.page,
            field=theirs.lesson.field.name,
            extracted=there.text,
            expected=theirs.lesson.expected[0],
            diagnosis=Diagnosis.CONFLICTING_ANSWERS,
            row=theirs.record,
            conflict=(
                f"{quoted(ours.lesson.expected)} {ours.where} follows “{ours.label}”. "
                f"But {quoted(theirs.lesson.expected)} {theirs.where} follows “{theirs.label}”, "
                f"and there “{ours.label}” is {quoted(there.texts)}."
            ),
            can_keep=can_keep,
        )
