"""Find a record on the page that a run read."""

from __future__ import annotations

from dataclasses import replace

from workbench.app.history.snapshots import PastRecord
from workbench.app.inbox.items import Place
from workbench.app.jobs import Job
from workbench.app.review.finding import rival_place
from workbench.app.runs.quarantines import Side, outlines_of, styled_page
from workbench.app.runs.reports import RunReport
from workbench.runtime.checks.problems import Problem
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.extraction import trace


def place_on(report: RunReport, id: int, row: int | None, problem: Problem | None = None) -> Place | None:
    """Return a row's place with its values outlined, and any rival ones. A page that is no longer kept has none."""
    side = report.store.whole.side_of(id)
    page = styled_page(side, report.source, id)
    if page is None:
        return None
    rules = side.part_of(side.sources.rules(report.source.id, report.summary.version))
    document = page.parse()
    traced = trace(rules, page, document)
    asked = problem.elements_in(document) if problem else []
    if asked or (row or 0) >= len(traced.entries):
        return Place(Side(page, document, traced.result, []), asked=asked)
    outlines = outlines_of(rules.schema, traced, [row or 0])
    if problem and row is not None and (own := next((one for one in outlines if one.name == problem.field), None)):
        for text in problem.evidence.rivals[:2]:
            if found := rival_place(rules, traced, row, rules.schema.field(own.name), text):
                outlines.append(replace(own, node=found[0], text=found[1], is_rival=True))
    scope = traced.entries[row or 0].scope
    return Place(Side(page, document, traced.result, outlines), [] if scope.is_page else scope.row.members)


def place_of(report: RunReport, record: PastRecord, job: Job) -> Place | None:
    """Return the place of a record that has shipped, if that is still known."""
    from workbench.app.history.origin import row_of  # the window opens without it

    try:
        return place_on(report, *row_of(report, record, job))
    except WorkbenchError:
        job.check()
        return None
