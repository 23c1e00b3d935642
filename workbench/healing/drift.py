"""Notice drift that extraction alone cannot, by comparing a page with its confirmed snapshot."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from workbench.healing.known_good import compare, out_of_scale, snapshots_of
from workbench.learning.examples import Example, Study
from workbench.learning.layouts import SAME_LAYOUT, fingerprint, likeness
from workbench.learning.lessons import Lesson
from workbench.learning.locate.closest import is_on_page
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.extraction import Traced
from workbench.runtime.rules.records import familiarity
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.scopes import Scope
from workbench.runtime.rules.values import as_list

RECOGNISED = 0.85  # of a variant's landmarks
_COLLAPSE = 4  # a listing with less than this part of its confirmed rows has lost some


def hidden_drift(
    rules: Ruleset, known_good: Sequence[Example], study: Study, traced: Traced, familiar: Sequence[Page] = ()
) -> str | None:
    """Drift with no problem: layout and values have both changed, a value is unread, or a listing is out of scale."""
    snapshots = snapshots_of(rules.schema, study.page, known_good)[:1]
    if not snapshots or (not (snapshots[0].page.url or snapshots[0].page.name) and len(known_good) > 1):
        return None
    then = Study(replace(snapshots[0], page=study.page), study.tree)
    if not then.example.complete or not compare(rules, traced.result, then).faults:
        return None
    landmarks = rules.variant(traced.result.variant).landmarks
    layouts = map(fingerprint, (*familiar, *(example.page for example in known_good)))
    alike = any(likeness(fingerprint(study.page), layout) >= SAME_LAYOUT for layout in layouts)
    if not alike and familiarity(study.tree, landmarks) < RECOGNISED:
        return "The layout has changed, and so have the values"
    for f in rules.schema.fields if then.example.records else ():
        confirmed = as_list(then.example.records[0].get(f.name))[:1]
        lesson = Lesson(f, Scope(study.tree), study.setting(rules.formats), confirmed)
        if confirmed and not any(texts[f.name] for texts in traced.result.texts) and is_on_page(lesson, confirmed[0]):
            return f"{f.name} is empty, though its confirmed value is still on the page"
    if (study.page.url, study.page.name) != (snapshots[0].page.url, snapshots[0].page.name):
        return None  # another list of the same site may well be shorter, or count in other units
    if len(traced.result.texts) * _COLLAPSE < len(then.example.records):
        return "There are far fewer rows than were confirmed"
    return out_of_scale(rules, traced.result, snapshots) if rules.schema.is_listing else None


def leans_on_witnesses(rules: Ruleset, traced: Traced) -> bool:
    """Whether a value was found only by a witness. It is right today, with one safeguard less."""
    known = rules.variant(traced.result.variant).fields
    return any(cell.read and cell.read not in known[id].reads for cells in traced.cells for id, cell in cells.items())
