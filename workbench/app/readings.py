"""What a version of the rules reads on a page, in the form that is stored."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from workbench.runtime.documents.page import Page
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.shipping.readings import Reading, reading_of, written

if TYPE_CHECKING:
    from workbench.learning.marking import Seen
    from workbench.store.sources import Source
    from workbench.store.store import Store


def read_page(rules: Ruleset, page: Page, seen: Sequence[Seen] = ()) -> Reading:
    """Return what the rules read on a page. `seen` is what a correction has read already."""
    for known in seen:
        if known.example.page is page and known.rules == rules:
            return written(rules, known.result, known.leans)
    return reading_of(rules, page)


def stored_reading(store: Store, page: int, version: int, rules: Ruleset) -> Reading:
    """Return what a version reads on a page, and store it, so that each engine reads unchanged content once."""
    reading = store.pages.reading(page, version)
    if reading is None:
        reading = read_page(rules, store.pages.load(page))
        store.pages.set_reading(page, version, reading)
    return reading


def saved_reading(store: Store, source: Source, rules: Ruleset, page: int) -> Reading:
    """Return what these rules read on a saved page. The stored reading serves if they are the newest version's."""
    is_newest = rules == store.sources.rules(source.id, source.version)
    return (is_newest and store.pages.reading(page, source.version)) or reading_of(rules, store.pages.load(page))
