"""Let the approval of a redesign on one member serve for the others, as far as they changed in the same way."""

from __future__ import annotations

from dataclasses import replace

from workbench.app.jobs import Job
from workbench.app.readings import stored_reading
from workbench.app.runs import releasing
from workbench.app.runs.baseline import Baseline
from workbench.app.runs.reports import RunReport
from workbench.runtime.checks.problems import Basis, Kind
from workbench.runtime.shipping.judging import judge

Oddity = tuple[Kind, str | None]  # a kind of problem, and its field
_NO_PART_OF_A_REDESIGN = (Kind.OTHER_MEMBER, Kind.DATE_BACK, Kind.ROW_COUNT, Kind.LOST_END, Kind.NOT_WHOLE)


def oddities_of(shown: RunReport, version: int) -> set[Oddity]:
    """Return how a member's held pages differ from its past when that version reads them, as with renamed records."""
    store, source = shown.store, shown.source
    if not (store.member and store.member.name):
        return set()
    rules = store.sources.rules(source.id, version)
    pages = store.runs.pages(shown.id, merged=False)
    read = [replace(page, reading=stored_reading(store, page.page, version, rules)) for page in pages]
    judgement = judge(rules, read, shown.run.started_at, Baseline(store, source, version, rules).history_of)
    problems = [found for own in judgement.problems.values() for found in own if found.kind.basis is Basis.USUAL]
    return {(found.kind, found.field) for found in problems if found.kind not in _NO_PART_OF_A_REDESIGN}


def release_alike(report: RunReport, oddities: set[Oddity], first_new_variant: int, job: Job) -> RunReport:
    """Ship each member that the repair reads and that is held for no more than these, and return the run's report."""
    for snapshot in report.snapshots() if oddities else ():
        pages = list(snapshot.store.runs.pages(report.id, held_only=True))
        held = {(found.kind, found.field) for page in pages for found in page.open_problems}
        is_redesigned = all(page.reading.variant >= first_new_variant for page in pages)
        if (
            held
            and held <= oddities
            and is_redesigned
            and releasing.is_confirmable(snapshot.store, report.source, report.id)
        ):
            releasing.confirm(snapshot.store, report.source, report.id, job)
    return replace(report, run=report.store.runs.get(report.source.id, report.id) or report.run)
