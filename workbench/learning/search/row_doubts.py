"""Signs that newly chosen rows are wrong, whatever the other row sets scored: the right one may not have been tried."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from workbench.learning.marking import Marked
from workbench.learning.sampling import evenly
from workbench.learning.search.fits import MANY
from workbench.learning.search.headers import is_unmarked_header
from workbench.learning.search.index import is_margin, marks_of
from workbench.learning.search.row_standing import table_kind
from workbench.learning.search.wanted import Wanted
from workbench.learning.search.words import listed
from workbench.runtime.checks.problems import Kind
from workbench.runtime.checks.unread.records import Unread
from workbench.runtime.checks.unread.rest import RestOfPage
from workbench.runtime.checks.unread.signs import Sort
from workbench.runtime.documents.document import Node
from workbench.runtime.rules.rows import Row
from workbench.runtime.rules.surroundings import RowDoubt

_FEWEST = 3  # unread records that are made in another way; one or two with a day alone are mostly a banner
_PLENTY = 8  # of those, which count however long the list is, and even in an archive
_SHARE_OF_ROWS = 0.2
_LOOKED_AT = 200  # rows


def likely_records(rest: RestOfPage, unread: Sequence[Unread]) -> list[Node]:
    """Return the unread records that may well belong to the list, since nothing says that they are of another kind."""
    plain = [one for one in unread if not _is_set_aside(rest, one)]
    counts = Counter(one.box for one in plain)
    enough = max(_FEWEST, min(_PLENTY, _SHARE_OF_ROWS * len(rest.entries)))
    usual = _usual_sorts(rest)
    found = []
    for one in plain:
        is_telling = len(usual) > 1 or counts[one.box] >= enough or listed("featured").within(" ".join(one.box.path))
        if _is_in_archive(one):
            is_telling = counts[one.box] >= _PLENTY
        is_an_event = is_telling and bool(usual) and usual <= _sorts_in(rest, one.node)
        if one.is_beside_rows or one.box.has_rows or is_an_event:
            found.append(one.node)
    return found


def _is_in_archive(unread: Unread) -> bool:
    names = [step for step in unread.box.path[1:] if "post" not in step]
    return any(map(listed("archives").within, [unread.box.heading, *names]))


def _usual_sorts(rest: RestOfPage) -> set[Sort]:
    """Return whether most rows show a day, a time, or both."""
    counts = Counter(sort for entry in rest.sample for sort in _sorts_in(rest, *entry.scope.row.members))
    return {sort for sort, count in counts.items() if 2 * count > len(rest.sample)}


def _sorts_in(rest: RestOfPage, *nodes: Node) -> set[Sort]:
    text = "\n".join(map(rest.document.source_lines, nodes))
    return {sign.sort for sign in rest.glance.signs(text)} & {Sort.DAY, Sort.TIME}


def _is_set_aside(rest: RestOfPage, unread: Unread) -> bool:
    """Tell whether a record is a header, or stands in a margin or a strip of teasers in which the rows do not."""
    document = rest.document
    if is_unmarked_header(document, Row(unread.node, [unread.node])):
        return True
    if unread.is_beside_rows and unread.box.has_rows:
        return False
    for outer in takewhile(lambda node: not rest.holds_rows(node), document.lineage(unread.node)):
        tag, attributes = document.tag(outer), document.attributes(outer)
        marks = marks_of(attributes)
        if tag in ("aside", "nav", "footer", "form") or is_margin(attributes, marks):
            return True
        if listed("extracts").within(marks) and not listed("featured").within(marks):
            return True
        if document.hides(outer) and not unread.box.has_rows:
            return True
    return False


def doubt_about(marked: Marked, fields: Sequence[Wanted]) -> RowDoubt | None:
    """Return the first reason to think that the rows that are read are not one record each."""
    entries = marked.traced.entries
    telling = [one for one in fields if one.family in ("name", "date", "time") and not one.concept.sparse]
    names = {one.field.name for one in telling}
    problems = marked.traced.result.problems
    if any(found.kind is Kind.SEVERAL and found.field in names for found in problems):
        return RowDoubt.SEVERAL
    if any(_lacks_some(marked, one) for one in telling if one.is_core):
        return RowDoubt.INCOMPLETE
    if len(fields) > 1 and len({entry.values for entry in entries}) < (1 - MANY) * len(entries):
        return RowDoubt.REPEATED
    in_tables = [entry for entry in evenly(entries, _LOOKED_AT) if entry.document.tag(entry.head) == "tr"]
    if len({table_kind(entry.document, entry.head) for entry in in_tables}) > 1:
        return RowDoubt.MIXED
    return None


def _lacks_some(marked: Marked, wanted: Wanted) -> bool:
    """Tell whether some rows lack a field, though no answer says that one may. A lone row may have its own doubt."""
    if any(marked.study.answer(record, wanted.field) == [] for record in marked.pairs):
        return False
    cells = [entry.cells[wanted.id] for entry in marked.traced.entries]
    lacking = [row for row, cell in enumerate(cells) if not cell.hits and not cell.placeholder]
    if len(lacking) == 1 and any(found.row == lacking[0] for found in marked.traced.result.problems):
        return False
    return 0 < len(lacking) < len(cells)
