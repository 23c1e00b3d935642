"""Give a listing's rules what stands around their rows, so that only what is new there is asked about."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from workbench.learning.examples import Study
from workbench.learning.marking import Marked, mark, problems_with
from workbench.learning.sampling import evenly
from workbench.learning.search.row_doubts import doubt_about, likely_records
from workbench.learning.search.wanted import wanted_of
from workbench.runtime.checks.problems import Kind, Problem
from workbench.runtime.checks.unread.records import Unread, unread_records
from workbench.runtime.checks.unread.rest import NOT_READ, RestOfPage
from workbench.runtime.checks.unread.sections import past_sections
from workbench.runtime.checks.unread.survey import ASKED, surveyed
from workbench.runtime.documents.data_files import is_data_file
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.extraction import extract
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.surroundings import Box, RowDoubt, RowSurroundings

_OTHER_PAGES = 8
_OPEN_ROWS = 40  # are looked at


@dataclass(frozen=True)
class _Parted:
    """A page as its rows part it, with the records that they leave unread."""

    marked: Marked
    rest: RestOfPage
    unread: list[Unread]


def with_surroundings(
    rules: Ruleset, studies: Sequence[Study], before: Ruleset | None = None, open_rows: Collection[Node] | None = None
) -> Ruleset:
    """Return the rules with the surroundings of these pages.

    What the rules `before` them were told still holds. What those asked about stays open, unless an answer settles it.
    Newly chosen rows come with `open_rows`, about which the search was unsure. Those are asked about too, as is
    anything else that speaks against the new rows.
    """
    if not rules.schema.lists_all:
        return rules
    before = before or rules
    rules = _with_unwanted_sections(rules, studies, before)
    found: dict[int, list[_Parted]] = {}
    for study in studies:
        marked = mark(rules, study)
        if marked.traced.entries:
            rest = RestOfPage(marked.traced.entries, marked.traced.left_out)
            found.setdefault(marked.traced.result.variant, []).append(_Parted(marked, rest, unread_records(rest)))
    for index, pages in found.items():
        own = rules.variants[index].surroundings or RowSurroundings()
        joined = _of_pages(pages, before, open_rows)
        if index < len(before.variants) and (known := before.variants[index].surroundings) and not known.beside_only:
            joined = known.joined(joined)
        for other in filter(None, (variant.surroundings for variant in before.variants)):
            joined = joined.joined(replace(joined, left_out=other.left_out, wanted_sections=other.wanted_sections))
        if any(page.marked.study.example.complete for page in pages):
            doubt = None
        else:
            doubt = own.doubt if open_rows is None else _doubt(rules, pages[0], open_rows)
        joined = replace(joined, unwanted_sections=own.unwanted_sections, doubt=doubt)
        rules = rules.with_variant(index, rules.variants[index].surrounded_by(joined))
    return rules


def with_other_pages(rules: Ruleset, pages: Sequence[Page]) -> Ruleset:
    """Return rules that were guessed from the first page with the surroundings of some others too.

    If they ask about the first page's own, the same may stand on the others, and the answer will serve for all.
    """
    known = rules.variant(0).surroundings
    if known is None or len(pages) < 2 or any(found.kind in ASKED for found in extract(rules, pages[0]).problems):
        return rules
    for page in evenly(pages[1:], _OTHER_PAGES):
        study = Study.of(page)
        if rest := _seen(rules, study)[2]:
            known = known.joined(surveyed(page, rest, unread_records(rest)))
    return rules.with_variant(0, rules.variants[0].surrounded_by(known))


def with_allowed(studies: Sequence[Study], kind: Kind, rules: Ruleset) -> Ruleset:
    """Return the rules with no question of this kind about rows on these pages, nor on later pages like them."""
    for study in studies:
        index, known, rest = _seen(rules, study)
        if known is None or rest is None:
            continue
        found = surveyed(study.page, rest, unread_records(rest))
        if kind is Kind.ROWS:
            known = replace(known, left_out=tuple(sorted({*known.left_out, *found.left_out})))
        else:
            known = known.joined(replace(known, wanted_sections=found.wanted_sections))
        rules = rules.with_variant(index, rules.variants[index].surrounded_by(known))
    return rules


def with_left_out_sections(studies: Sequence[Study], rules: Ruleset) -> Ruleset:
    """Return rules that leave out the rows of the past sections which they ask about on these pages."""
    for study in studies:
        index, known, rest = _seen(rules, study)
        if known and rest:
            names = tuple(past_sections(rest, known, study.page.captured_at))
            known = known.joined(replace(known, unwanted_sections=names))
            rules = rules.with_variant(index, rules.variants[index].surrounded_by(known))
    return rules


def _seen(rules: Ruleset, study: Study) -> tuple[int, RowSurroundings | None, RestOfPage | None]:
    """Return the variant that reads a page, its surroundings, and the page as its rows part it."""
    traced = mark(rules, study).traced
    rest = RestOfPage(traced.entries, traced.left_out) if traced.entries else None
    return traced.result.variant, rules.variant(traced.result.variant).surroundings, rest


def _with_unwanted_sections(rules: Ruleset, studies: Sequence[Study], before: Ruleset) -> Ruleset:
    """Return the rules with new rows that leave out the same sections, unless an answer stands in one."""
    known = filter(None, (variant.surroundings for variant in before.variants))
    names = tuple(sorted({name for one in known for name in one.unwanted_sections}))
    for index, variant in enumerate(rules.variants if names else ()):
        if variant.rows and variant.surroundings is None:
            leaving = rules.with_variant(index, variant.surrounded_by(RowSurroundings(unwanted_sections=names)))
            if not any(mark(leaving, study).differences for study in studies):
                rules = leaving
    return rules


def _of_pages(pages: Sequence[_Parted], before: Ruleset, open_rows: Collection[Node] | None) -> RowSurroundings:
    """Return what the pages allow. A box that is asked about on one of them is left out only if another settles it."""
    surveys = [_of_page(page, before, open_rows) for page in pages]
    joined = reduce(RowSurroundings.joined, (found for found, _ in surveys))
    if any(page.marked.study.example.complete for page in pages):
        return joined
    asked = {box for _, boxes in surveys for box in boxes}
    return replace(joined, left_out=tuple(box for box in joined.left_out if box not in asked))


def _of_page(page: _Parted, before: Ruleset, open_rows: Collection[Node] | None) -> tuple[RowSurroundings, set[Box]]:
    """Return what one page allows, and the boxes whose records are a question."""
    marked, rest, unread = page.marked, page.rest, page.unread
    study, traced = marked.study, marked.traced
    found = surveyed(study.page, rest, unread)
    if study.example.complete:
        return found, set()
    asked = _open_questions(study, before)
    if Kind.ENDING in asked:
        known = before.variant(before.variant_for(study.document)).surroundings or found
        found = replace(found, closing=known.closing, is_closed=known.is_closed, ends_in_error=known.ends_in_error)
    found = replace(found, has_scans=False)  # only someone who has seen the pictures can say that they hold no records
    answered = [traced.entries[row].head for row in marked.pairs.values()]
    if Kind.PAST_ROWS in asked:
        past = asked[Kind.PAST_ROWS].elements_in(study.document)
    else:
        past = [node for node in open_rows or () if found.wanted_sections and _is_read(marked, node)]
    if past and not any(_overlaps(study.document, node, answered) for node in past):
        found = replace(found, wanted_sections=(), is_one_list=True)
    if not unread:
        return found, set()
    nodes = [*(open_rows or ()), *(asked[Kind.ROWS].elements_in(study.document) if Kind.ROWS in asked else ())]
    if open_rows is not None and not is_data_file(study.page):  # in a file, every line is made like a row
        nodes += likely_records(rest, unread)
    boxes = {one.box for one in unread if _overlaps(study.document, one.node, nodes)}
    rejected = study.rejected()
    boxes -= {one.box for one in unread if _overlaps(study.document, one.node, rejected)}
    return replace(found, left_out=tuple(box for box in found.left_out if box not in boxes)), boxes


def _doubt(rules: Ruleset, page: _Parted, open_rows: Collection[Node]) -> RowDoubt | None:
    """Return what speaks against newly chosen rows. Past rows and unread records have questions of their own."""
    marked = page.marked
    is_file = is_data_file(marked.study.page)
    if is_file:
        open_rows = [node for node in open_rows if _is_read(marked, node)]
    may_be_odd = is_file or rules.schema.positions  # a fund may have a nameless row, or two equal ones
    if not may_be_odd and (doubt := doubt_about(marked, wanted_of(rules.schema.read_fields, are_chosen=True))):
        return doubt
    if not open_rows:
        return None
    past = past_sections(page.rest, RowSurroundings(is_one_list=True), marked.study.page.captured_at)
    asked = [entry.head for entries in past.values() for entry in entries]
    asked += [marked.traced.entries[row].head for row in marked.pairs.values()]
    asked += [entry.head for entry, reason in marked.traced.left_out if reason not in NOT_READ]
    asked += [one.node for one in page.unread]
    asked += marked.study.rejected()
    document = marked.study.document
    own = [node for node in open_rows if document.key(list(document.lineage(node))[-1]) == document.key(document.root)]
    if any(not _overlaps(document, node, asked) for node in evenly(own, _OPEN_ROWS)):
        return RowDoubt.CLOSE
    return None


def _is_read(marked: Marked, node: Node) -> bool:
    return marked.traced.entries[0].scope.listing.owner(node) is not None


def _open_questions(study: Study, before: Ruleset) -> dict[Kind, Problem]:
    """Return what earlier rules ask about a page."""
    if not any(variant.surroundings for variant in before.variants):
        return {}
    return {problem.kind: problem for problem in problems_with(before, study) if problem.kind in ASKED}


def _overlaps(document: Document, node: Node, others: Collection[Node]) -> bool:
    around = set(map(document.key, document.lineage(node)))
    return any(document.key(other) in around or document.holds(node, other) for other in others)
