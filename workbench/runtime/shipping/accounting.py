"""Hold a list against its last snapshot and its pages: whose it is, and whether what has gone is really gone."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from ..checks.problems import Kind, Problem
from ..checks.snapshots.comparison import Comparison
from ..checks.snapshots.relations import adds_up
from ..checks.unread.gone import Missing, lost_tail, may_stand_in, missing_records, still_there
from ..checks.unread.owners import other_owner
from ..checks.unread.rest import RestOfPage
from ..checks.unread.survey import unread_problem
from ..documents.page import Page
from ..rules.extraction import trace
from ..rules.ruleset import Ruleset
from .merging import Merged
from .readings import ReadPage

PageOf = Callable[[int], Page | None]  # by its number, if it is still to be had


def unaccounted_for(
    rules: Ruleset, pages: Sequence[ReadPage], history: Sequence[Merged], step: Comparison | None, page_of: PageOf
) -> Iterator[tuple[int, Problem]]:
    """Yield problems by page. `step` compares the list with the last of its `history`."""
    first = pages[0]
    earlier = [past.parts[0].names for past in history if past.parts[0].variant == first.reading.variant]
    if not history:
        earlier = [rules.route.names_at(first.origin)]
    is_standing = adds_up(rules.schema, rules.relations) or bool(step and step.old.page_dates and not step.old.row_date)
    if found := other_owner(first.reading.names, earlier, step, is_standing):
        yield first.page, found
        return
    known = rules.variant(first.reading.variant).surroundings
    if step and is_standing and (found := lost_tail(step, has_closing=bool(known and known.closing))):
        yield first.page, found
    missing = missing_records(step, step.new.time.date()) if step and step.new.time else []
    for page in pages if missing else ():
        is_asked = any(problem.kind is Kind.ROWS for problem in page.reading.problems)
        if not is_asked and (loaded := page_of(page.page)) and (found := _still_on(rules, loaded, missing)):
            yield page.page, found


def _still_on(rules: Ruleset, page: Page, missing: Sequence[Missing]) -> Problem | None:
    markup = page.text()
    missing = [record for record in missing if may_stand_in(markup, record)]
    if not missing:
        return None
    traced = trace(rules, page, page.parse())
    if not traced.entries:
        return None
    rest = RestOfPage(traced.entries, traced.left_out)
    known = rules.variant(traced.result.variant).surroundings
    nodes = still_there(rest, missing, known.left_out if known else ())
    return unread_problem(rest, nodes) if nodes else None
