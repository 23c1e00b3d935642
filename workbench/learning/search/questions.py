"""What to ask about the rows, where the best row set and a close runner-up differ."""

from __future__ import annotations

from collections.abc import Sequence

from workbench.learning.search.fits import Fit
from workbench.learning.search.row_standing import is_in_archive
from workbench.runtime.documents.document import Node

CLOSE = 3.0  # in log-odds
_CLOSE_CUT = 2.0  # for another way to cut the same part of the page
_MANY = 0.2  # the share of rows


def open_rows(best: Fit, fits: Sequence[Fit]) -> list[Node]:
    """Return the best fit's records that are in an archive or that a close fit lacks, and those that it may lack."""
    found = [box.node for box in best.missed]
    if "any_archive" in best.features:
        found += [row.head.node for row in best.kept if is_in_archive(row, row.head)]
    for other in fits:
        if other is best or other.unanswered > best.unanswered or other.score < best.score - CLOSE:
            continue
        for ours, theirs in ((best, other), (other, best)):
            found += lacking(ours, theirs)
    return found


def is_cut_in_doubt(best: Fit, fits: Sequence[Fit]) -> bool:
    """Tell whether a row may be several records: it has several times, or a close fit cuts it finer."""
    if best.features.get("several_times", 0.0) > _MANY or "several_wholes" in best.features:
        return True
    close = [other for other in fits if other.score > best.score - _CLOSE_CUT]
    return any(len(other.kept) > (1 + _MANY) * len(best.kept) and not lacking(other, best) for other in close)


def lacking(ours: Fit, theirs: Fit) -> list[Node]:
    """Return those of our records that share no element with any of theirs."""
    their_heads = {row.head for row in theirs.kept}
    around_theirs = {outer for head in their_heads for outer in head.lineage()}
    rows = [row for row in ours.kept if row.head not in around_theirs and their_heads.isdisjoint(row.head.lineage())]
    return [row.head.node for row in rows]
