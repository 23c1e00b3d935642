"""Learn what a field's values and their surroundings are usually like."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from workbench.learning.lessons import Lesson
from workbench.learning.reads.locators import could_be_label
from workbench.runtime.checks.shapes import has_digits, has_letters, mask_of, oddity, separators_in
from workbench.runtime.checks.surroundings import is_struck, neighbours_of, next_like, path_of
from workbench.runtime.documents.text import label_key
from workbench.runtime.rules.reads import Rule, Usual
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.values import WORDED_TYPES, wording
from workbench.runtime.rules.weighing import Finding, Weigher

_MASK_SAMPLES = 4  # fewer values share a form by chance


def usual_shape(texts: list[str], field: Field) -> Usual:
    """Only what the values give good reason to expect. Typed fields are checked by parsing instead."""
    if not texts or field.type != "text":
        return Usual(masks=tuple(sorted(set(map(mask_of, texts)))) if field.type == "url" else ())
    numeric = all(2 * sum(map(str.isdigit, text)) >= sum(map(str.isalpha, text)) and has_digits(text) for text in texts)
    masks = {mask_of(text) for text in texts}
    one_form = numeric and len(masks) == 1 and len(set(texts)) >= _MASK_SAMPLES
    wordy = len(texts) > 1 and not field.many and all(has_letters(text) and not has_digits(text) for text in texts)
    return Usual(
        shortest=0 if field.many else min(map(len, texts)),
        longest=max(map(len, texts)) * (3 if field.many else 1),
        digits=True if numeric and (len(texts) > _MASK_SAMPLES or min(map(len, texts)) > 3) else None,
        letters=True if wordy else False if min(map(len, texts)) > 4 and not any(map(has_letters, texts)) else None,
        separators="".join(sorted({sign for text in texts for sign in separators_in(text)})),
        masks=tuple(masks) if one_form else (),
    )


def with_usual(rule: Rule, lessons: list[Lesson], others: list[Lesson], repeats: bool) -> Rule:
    """The rule, with what the confirmed values and most other saved pages have in common."""
    field = lessons[0].field
    weigher = Weigher(rule, field.many, field.is_link)
    taught, untaught = (
        [(lesson, found) for lesson in group if (found := weigher.first_read(lesson.scope)).hits]
        for group in (lessons, others)
    )
    confirmed = [text for lesson, found in taught for text in lesson.value(found.hits)]
    first = usual_shape(confirmed, field)
    seen = [text for lesson, found in untaught for text in lesson.value(found.hits)]
    alike = [text for text in seen if not oddity(first, text)]
    common = Counter(map(mask_of, seen))
    usual = replace(
        usual_shape(confirmed + (alike if 3 * len(alike) > 2 * len(seen) else seen), field),
        filled=all(lesson.expected for lesson in lessons),
        separators=usual_shape(confirmed + seen * bool(lessons[0].scope.listing), field).separators,
        repeats=repeats,
        label=_label(taught, untaught),
        paths=_paths(taught, untaught),
        whole_list=field.many
        and not any(next_like(lesson.scope.tree, found.hits[-1].nodes[-1]) for lesson, found in taught),
        struck=any(is_struck(lesson.scope.tree, found.node) for lesson, found in taught),
        wordings=_wordings(taught) if field.type in WORDED_TYPES else (),
        neighbours=_neighbours(taught, untaught),
    )
    if usual.masks and len(common) > 1 and not field.is_link:
        usual = replace(usual, masks=())
    return replace(rule, usual=usual)


def _wordings(taught: list[tuple[Lesson, Finding]]) -> tuple[str, ...]:
    found = {wording(lesson.field, text, lesson.setting) for lesson, cell in taught for text in lesson.value(cell.hits)}
    return tuple(sorted(found - {""}))


def _label(taught: list[tuple[Lesson, Finding]], untaught: list[tuple[Lesson, Finding]]) -> str | None:
    """The text before the value, if it is the same nearly everywhere and the reads do not already ask for it."""
    if any(found.read is None or found.read.json or found.read.after_label or found.read.attr for _, found in taught):
        return None
    confirmed, seen = (
        [lesson.scope.tree.text_before(found.node) for lesson, found in group] for group in (taught, untaught)
    )
    if not confirmed or len(set(map(label_key, confirmed))) > 1 or not could_be_label(label := confirmed[0]):
        return None
    same = sum(label_key(text) == label_key(label) for text in seen)
    proven = label.endswith(":") or len(confirmed) + same >= _MASK_SAMPLES
    return label if proven and 4 * same >= 3 * len(seen) else None


def _neighbours(taught: list[tuple[Lesson, Finding]], untaught: list[tuple[Lesson, Finding]]) -> int | None:
    if not all(found.read and found.read.positional for _, found in taught):
        return None
    confirmed, seen = (
        [neighbours_of(lesson.scope.tree, found.node) for lesson, found in group] for group in (taught, untaught)
    )
    return confirmed[0] if len(set(confirmed)) == 1 and 2 * seen.count(confirmed[0]) >= len(seen) - 1 else None


def _paths(taught: list[tuple[Lesson, Finding]], untaught: list[tuple[Lesson, Finding]]) -> tuple[str, ...]:
    """Those of the confirmed values, and those that other saved pages share."""
    confirmed, seen = (
        Counter(path_of(lesson.scope.tree, found.node) for lesson, found in group) for group in (taught, untaught)
    )
    least = 1 if taught and taught[0][0].scope.listing else 3  # the analyst has seen all of a listing's rows
    return tuple(confirmed | Counter({path: count for path, count in seen.items() if count >= least}))
