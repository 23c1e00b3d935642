"""Learn what stands around a listing's rows, and say where a later page differs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...documents.document import Node
from ...documents.page import Page
from ...documents.text import counted
from ...rules.surroundings import RowDoubt, RowSurroundings
from ..problems import Evidence, Kind, Problem
from .endings import closing_of, error_in, is_closed, other_ending, scans_in
from .records import Unread, unread_records
from .rest import RestOfPage
from .sections import featured_copies, past_sections

ASKED = (Kind.ROWS, Kind.PAST_ROWS, Kind.ENDING, Kind.SCANS)  # one answer to each is kept in the rules
_OUTLINED = 40  # elements
_DOUBTS = {
    RowDoubt.SEVERAL: "some rows have several titles, days or times",
    RowDoubt.INCOMPLETE: "some rows lack a title or a day",
    RowDoubt.REPEATED: "many rows repeat others",
    RowDoubt.MIXED: "they come from tables with different columns",
    RowDoubt.CLOSE: "other rows would fit the page nearly as well",
}


def problems_around(page: Page, rest: RestOfPage, known: RowSurroundings) -> Iterator[Problem]:
    """Yield one problem for all unread records, one for all rows that may be of the past, and one for the ending."""
    unread = unread_records(rest, known.left_out)
    if known.beside_only:
        unread = [one for one in unread if one.box.has_rows and one.is_beside_rows]
    if unread:
        yield unread_problem(rest, [one.node for one in unread])
    if known.beside_only:
        return
    if known.doubt:
        yield Problem(Kind.UNSURE_ROWS, Evidence(found=_DOUBTS[known.doubt]))
    if past := past_sections(rest, known, page.captured_at):
        entries = [entry for section in past.values() for entry in section]
        evidence = Evidence(entries[0].text, found=counted(len(entries), "row"), usual=next(iter(past)))
        yield _about(Kind.PAST_ROWS, evidence, rest, [entry.head for entry in entries])
    if ending := other_ending(page, rest, known):
        yield ending


def unread_problem(rest: RestOfPage, nodes: Sequence[Node]) -> Problem:
    more = f", nor {'is' if len(nodes) == 2 else 'are'} {len(nodes) - 1:,} more" if len(nodes) > 1 else ""
    return _about(Kind.ROWS, Evidence(rest.document.text(nodes[0]), found=more), rest, nodes)


def _about(kind: Kind, evidence: Evidence, rest: RestOfPage, nodes: Sequence[Node]) -> Problem:
    return Problem(kind, replace(evidence, elements=tuple(map(rest.document.places_of, nodes[:_OUTLINED]))))


def surveyed(page: Page, rest: RestOfPage, unread: Sequence[Unread]) -> RowSurroundings:
    """Return the surroundings under which this page has no problem, and all of its rows are read."""
    is_one_list = len(rest.sections) == 1 and not featured_copies(rest)
    return RowSurroundings(
        left_out=tuple(sorted({one.box for one in unread})),
        wanted_sections=tuple(past_sections(rest, RowSurroundings(is_one_list=True), page.captured_at)),
        is_one_list=is_one_list,
        closing=closing_of(rest),
        is_closed=is_closed(page, rest),
        ends_in_error=bool(error_in(rest)),
        has_scans=bool(scans_in(page, rest)),
    )
