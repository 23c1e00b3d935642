"""What a source's edits come to: one correction, and a second where its linked pages were edited."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from workbench.app.jobs import Job
from workbench.app.review import versions
from workbench.app.review.both_sides import side_of, try_both
from workbench.app.review.corrections import Correction, starting_rules
from workbench.app.review.linked_pages import with_saved_agreement
from workbench.app.review.preview import ValueChange
from workbench.app.sources.render_offers import offer_for_values
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.models import Answers
from workbench.store.sources import Source
from workbench.store.store import Store

Place = tuple[int, int, str]  # a page, a row and a field's name


def place_of(change: ValueChange) -> Place:
    return change.page, change.row, change.field


@dataclass(frozen=True)
class Preview:
    corrections: list[Correction]
    rules: Ruleset | None  # of the whole source; None if it failed
    render_offer: str = ""  # why running the page's scripts may help

    def since(self, earlier: Preview) -> set[Place]:
        """The values that differ from those of an earlier preview, and that the analyst did not give."""
        old = {place_of(change): change.after for change in earlier.summary.changes}
        new = {place_of(change): change for change in self.summary.changes}
        moved = {place for place, change in new.items() if place not in old or old[place] != change.after}
        return {place for place in moved if not new[place].edited} | (old.keys() - new.keys())

    def of_side(self, linked: bool) -> Correction | None:
        return next((correction for correction in self.corrections if correction.is_linked == linked), None)

    @cached_property
    def summary(self) -> Correction:
        """All of them as one, to be shown. It is not for committing."""
        *earlier, last = self.corrections
        if not earlier or self.rules is None:
            return last
        [first] = earlier
        attempts = first.outcome.attempts + last.outcome.attempts
        conflicts = first.outcome.conflicts + last.outcome.conflicts
        return replace(
            last,
            outcome=replace(last.outcome, attempts=attempts, conflicts=conflicts),
            edits=first.edits | last.edits,
            yielded=first.yielded + last.yielded,
            unruled=first.unruled + last.unruled,
            readings=first.readings | last.readings,
            changes=first.changes + last.changes,
        )


def of_edits(
    store: Store, source: Source, edits: Mapping[int, Answers], keep_both: bool, start: Ruleset | None, job: Job
) -> Preview:
    corrections = try_both(store, source, edits, job, keep_both=keep_both, start=start)
    if start and corrections[0].is_linked:  # the list's rules were written by hand, and must be saved too
        corrections.insert(0, versions.try_rules(store, source, start, job))
    return _preview(store, source, corrections)


def of_written(store: Store, source: Source, rules: Ruleset, edits: Mapping[int, Answers], job: Job) -> Preview:
    return _preview(store, source, [versions.try_rules(store, source, rules, job, edits)])


def relaxed(store: Store, source: Source, preview: Preview, job: Job) -> Preview:
    corrections = [versions.with_relaxed(side_of(store, one), one, job) for one in preview.corrections]
    return _preview(store, source, corrections)


def _preview(store: Store, source: Source, corrections: list[Correction]) -> Preview:
    rules = start = starting_rules(store, source)
    for number, correction in enumerate(corrections, 1):
        learned = correction.outcome.rules
        if learned is None:
            return Preview(corrections[:number], None, offer_for_values(store, source, correction.outcome.mismatches))
        rules = rules.with_linked(learned) if correction.is_linked else learned
    if rules != start:
        rules = with_saved_agreement(store, source.id, rules)
    return Preview(corrections, rules)
