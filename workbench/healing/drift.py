"""Notice drift that extraction alone cannot, by comparing a page with its confirmed snapshot."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from workbench.healing.known_good import out_of_scale, reads_as_confirmed
from workbench.healing.snapshots import snapshots_in
from workbench.learning.examples import Example, Study
from workbench.learning.layouts import SAME_LAYOUT, fingerprint, likeness
from workbench.learning.lessons import Lesson
from workbench.learning.locate.closest import is_on_page
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.extraction import Traced
from workbench.runtime.rules.ruleset import Ruleset

RECOGNISED = 0.85  # of a variant's landmarks
_COLLAPSE = 4  # a listing with less than this part of its confirmed rows has lost some


def hidden_drift(
    rules: Ruleset, known_good: Sequence[Example], study: Study, traced: Traced, familiar: Sequence[Page] = ()
) -> str | None:
    """Drift with no problem: layout and values have both changed, a value is unread, or a listing is out of scale."""
    if not traced.entries and not traced.result.problems:  # the page says that its list is empty
        return None
    snapshot = next(iter(snapshots_in(rules.schema, known_good).of(study.page)), None)
    if snapshot is None or (not (snapshot.page.url or snapshot.page.name) and len(known_good) > 1):
        return None
    then = Study(replace(snapshot, page=study.page), study.document)
    if not snapshot.complete or reads_as_confirmed(rules, traced, then):
        return None
    if _is_new_layout(rules, study, traced, [*familiar, *(example.page for example in known_good)]):
        return "The layout has changed, and so have the values"
    if unread := _unread_field(rules, then, traced):
        return f"{unread} is empty, though its confirmed value is still on the page"
    if (study.page.url, study.page.name) != (snapshot.page.url, snapshot.page.name):
        return None  # another list of the same site may well be shorter, or count in other units
    if len(traced.entries) * _COLLAPSE < len(snapshot.records):
        return "There are far fewer rows than were confirmed"
    if len(snapshot.records) > 1:
        for name, why in out_of_scale(rules, traced.result, [snapshot]).items():
            return f"{name} is out of scale: {why}"
    return None


def _is_new_layout(rules: Ruleset, study: Study, traced: Traced, known: Sequence[Page]) -> bool:
    if any(likeness(fingerprint(study.page), fingerprint(page)) >= SAME_LAYOUT for page in known):
        return False
    return rules.variant(traced.result.variant).familiarity(study.document) < RECOGNISED


def _unread_field(rules: Ruleset, then: Study, traced: Traced) -> str | None:
    if not then.example.records:
        return None
    for field in rules.schema.read_fields:
        confirmed = then.answer(0, field)
        if not confirmed or any(entry.cells[field.id].hits for entry in traced.entries):
            continue
        if is_on_page(Lesson.on_page(field, then, rules.formats), confirmed[0]):
            return field.name
    return None
