"""Signs that a list goes on, on a page that has no address for its next one."""

from __future__ import annotations

import re

from ..documents.data_files import is_data_file
from ..documents.document import Document
from ..rules.ruleset import Ruleset
from .json_paging import says_more
from .next_links import scripted_next
from .pager import Pager, Seen, row_members

_OF = r"(?:of|von|sur|de|di|van|av|af|z|/)"
_PAGE_OF = re.compile(rf"\b(?:page|seite|p[aá]gina|sida|side|strona) 1 {_OF} ([2-9]|[1-9]\d{{1,3}})\b", re.IGNORECASE)
_ROWS_OF = re.compile(rf"(?<![\d.,])1 ?(?:[-–]|to|bis|à|a) ?(\d{{1,4}}) {_OF} (\d{{1,6}})\b(?![.,]\d)")
_SHORT_LINE = 80


def sign_of_more(rules: Ruleset, seen: Seen, document: Document, pager: Pager) -> str | None:
    """As the rest of a sentence about the page."""
    if not seen.rows or not rules.schema.is_listing:
        return None
    if is_data_file(seen.page):
        return says_more(seen.page, document, is_first=pager.count == 1)
    if pager.count > 1:  # its links have addresses, so a control with none is the last page's
        return None
    for line in seen.lines:
        if len(line) <= _SHORT_LINE and (count := _count_past(line, len(seen.rows))):
            return f"says “{count}”"
    members = [member for row in row_members(rules, document) for member in row]
    if label := scripted_next(document, members, is_loaded=bool(rules.route.render or rules.route.steps)):
        return f"has a “{label}” that leads to no address"
    return None


def _count_past(line: str, rows: int) -> str | None:
    if found := _PAGE_OF.search(line):
        return found[0]
    found = _ROWS_OF.search(line)
    if found and int(found[1]) == rows < int(found[2]):
        return found[0]
    return None
