"""The few pages or rows from which a guess is made."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from workbench.learning.examples import Study
from workbench.learning.guesses.candidates import Sample
from workbench.learning.guesses.headers import is_unmarked_header
from workbench.learning.guesses.records import Record
from workbench.learning.guesses.thinning import thin_out
from workbench.learning.sampling import evenly
from workbench.runtime.checks.rows import is_heading_row
from workbench.runtime.documents.document import Document
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.rows import Row
from workbench.runtime.rules.scopes import Listing, page_scope
from workbench.runtime.values.formats import Formats

PAGES = 8
_SEED_PAGES = 3  # offer places
_ROWS = 24  # test those places
_SEED_ROWS = 5  # offer places
_LARGE = 100_000  # bytes


def is_large(page: Page) -> bool:
    """Such a page is studied without the middle of its long lists."""
    return len(page.html) > _LARGE


def studied(page: Page) -> Study:
    study = Study.of(page)
    if is_large(page):
        thin_out(study.document)
    return study


def sample_of_pages(studies: Sequence[Study]) -> Sample:
    records = [Record(page_scope(study.document), study.setting(Formats())) for study in studies]
    seeds = evenly(records, _SEED_PAGES)
    if len(seeds) > 1:
        counts = Counter(text for seed in seeds for text in {(piece.box.tag, piece.text) for piece in seed.pieces})
        shared = frozenset(text for text, count in counts.items() if count == len(seeds))
        for seed in seeds:
            seed.elsewhere = shared
    return Sample(records, seeds)


def sample_of_rows(study: Study, listing: Listing) -> Sample:
    setting = study.setting(Formats())
    scopes = [scope for scope in listing.scopes() if may_be_record(study.document, scope.row)]
    return sample_of([Record(scope, setting) for scope in evenly(scopes, _ROWS)], study.page)


def sample_of(rows: Sequence[Record], page: Page | None) -> Sample:
    return Sample(rows, evenly(rows, _SEED_ROWS), page)


def may_be_record(document: Document, row: Row) -> bool:
    if row.line is None and not any(document.source(member).strip() for member in row.members):
        return False
    return not is_heading_row(document, row.head) and not is_unmarked_header(document, row)
