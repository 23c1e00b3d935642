"""What a version of the rules reads on a page, in the form that is stored."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from workbench.runtime.documents.page import Page
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.shipping.readings import Reading, reading_of, written

if TYPE_CHECKING:
    from workbench.learning.marking import Seen
    from workbench.store.store import Store


def read_page(rules: Ruleset, page: Page, seen: Sequence[Seen] = ()) -> Reading:
    """`seen` is what a correction has read already."""
    for known in seen:
        if known.example.page is page and known.rules == rules:
            return written(rules, known.result, known.leans)
    return reading_of(rules, page)


def stored_reading(store: Store, page: int, version: int, rules: Ruleset) -> Reading:
    """Unchanged content under unchanged rules is read once by each engine."""
    reading = store.pages.reading(page, version)
    if reading is None:
        reading = read_page(rules, store.pages.load(page))
        store.pages.set_reading(page, version, reading)
    return reading
