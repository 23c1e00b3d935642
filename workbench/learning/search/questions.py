"""What to ask about the rows, where the best row set and a close runner-up differ."""

from __future__ import annotations

from collections.abc import Sequence

from workbench.learning.search.figures import rest_of_the_whole
from workbench.learning.search.fits import Fit
from workbench.learning.search.row_standing import is_in_archive, list_of
from workbench.runtime.documents.data_files import is_from_data_file
from workbench.runtime.documents.document import Node

_CLOSE = 1.5  # in log-odds
_MANY = 0.2  # the share of rows
# A runner-up that adds one of these to the best fit's is no answer.
_FLAWS = frozenset(["many_incomplete", "many_copies", "only_archive", "mixed_lists", "given_apart", "given_later"])


def open_rows(best: Fit, fits: Sequence[Fit]) -> list[Node]:
    """Return the best fit's records that are in an archive, and those that a close fit lacks, adds or cuts finer."""
    found = [box.node for box in best.missed]
    if "any_archive" in best.features:
        found += [row.head.node for row in best.kept if is_in_archive(row, row.head)]
    if "any_several" in best.features or "several_wholes" in best.features:
        found += [row.head.node for row in best.kept]
    for id, choice in best.choices.items():
        if choice.wanted.concept.looks == "share" and best.kept and is_from_data_file(best.rows[0].document):
            found += [box.node for box in rest_of_the_whole({row: own.get(id, "") for row, own in best.kept.items()})]
    for other in fits:
        is_close = other.unanswered <= best.unanswered and other.score > best.score - _CLOSE
        is_flawed = not _FLAWS.isdisjoint(other.features.keys() - best.features.keys())
        if not is_close or is_flawed or len(other.kept) == len(best.kept):
            continue
        added = lacking(other, best)
        found += added + _in_other_lists(best, other)
        if not added and len(other.kept) > (1 + _MANY) * len(best.kept):
            found += [row.head.node for row in other.kept]
    return found


def _in_other_lists(ours: Fit, theirs: Fit) -> list[Node]:
    """Return our records that theirs lack, if those stand in lists that are made in another way."""
    keys = set(map(ours.rows[0].document.key, lacking(ours, theirs)))
    apart = [row for row in ours.kept if row.document.key(row.head.node) in keys]
    lists = {list_of(row) for row in ours.kept if row.document.key(row.head.node) not in keys}
    if len(apart) < 2 or not lists or not lists.isdisjoint(map(list_of, apart)):
        return []
    return [row.head.node for row in apart]


def lacking(ours: Fit, theirs: Fit) -> list[Node]:
    """Return those of our records that share no element with any of theirs."""
    members = {member for row in theirs.kept for member in (row.head, *row.members)}
    around = {outer for member in members for outer in member.lineage()}
    found = []
    for row in ours.kept:
        if around.isdisjoint((row.head, *row.members)) and members.isdisjoint(row.head.lineage()):
            found.append(row.head.node)
    return found
