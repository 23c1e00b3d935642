"""Fetch a page's linked style sheets, which say what it hides. A review and a run must read the same text."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from workbench.fetching.addresses import Reach
from workbench.fetching.assets import fetch_asset
from workbench.fetching.client import Client
from workbench.runtime.documents.addresses import is_web, joined_url
from workbench.runtime.documents.linked_sheets import copies_of, parsed_sheet, sheet_sources, stated_by
from workbench.runtime.documents.page import Page, Resource
from workbench.runtime.documents.saved_parts import with_saved_parts, without_copied_rules
from workbench.runtime.documents.styles import Statement

SavedSheet = Callable[[str], Resource | None]  # by address, the copy that was saved for review

_MOST_KEPT = 200


@dataclass
class Sheets:
    """Each is fetched once, however many pages link to it."""

    client: Client
    saved: SavedSheet = lambda address: None  # stands in for one that cannot be had today
    _known: dict[str, Resource | None] = field(default_factory=dict)

    def applied_to(self, page: Page, reach: Reach) -> Page:
        """The page with its sheets as resources, and with their rules in place of any that it was given before."""
        sheets: dict[str, Resource] = {}
        document = page.parse()

        def fetched(link: str) -> tuple[Statement, ...] | None:
            address = joined_url(document.base_url, link)
            if is_web(address) and (sheet := self._sheet(address, reach)):
                sheets[address] = sheet
                return parsed_sheet(sheet.content)
            return None

        if not copies_of(stated_by(sheet_sources(document, for_any_screen=True)), fetched):
            return page
        return with_saved_parts(replace(without_copied_rules(page), resources=sheets), was_fetched=True)

    def _sheet(self, address: str, reach: Reach) -> Resource | None:
        if address in self._known:
            sheet = self._known.pop(address)
        else:
            sheet = fetch_asset(self.client, address, reach)
            if sheet is None or sheet.media_type != "text/css":
                sheet = self.saved(address)
        if len(self._known) >= _MOST_KEPT:
            del self._known[next(iter(self._known))]  # the one that was used longest ago
        self._known[address] = sheet
        return sheet
