"""Stage what a source was last given: its files as they are now, and the newest copies of pages that have no file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path, PurePath

from workbench.app.members.lists import names_clash
from workbench.app.runs.counts import last_shipped
from workbench.app.runs.staging import Stage
from workbench.app.sources.given import Given, can_be_reread
from workbench.runtime.rules.schema import Schema
from workbench.runtime.shipping.merging import Part
from workbench.scraping.inputs import origin_of_file
from workbench.store.runs import RunPage

_SAME_AT_ONE_URL = 0.5  # of a page's records; numbered pages may share a URL too, but they share no records
_SAME_WITH_NO_URL = 0.8  # of the longer page's records; two funds of one issuer may well share half


def stored_copies(stage: Stage, given: Given, files: Sequence[Path]) -> list[tuple[int, str]]:
    """Return the pages that were fetched, piped or imported, each with its origin. A file of the same name wins."""
    store = stage.store
    pages = []
    paths = store.pages.files_of_saved(stage.source.id)
    if given.run:
        pages = [(page.page, page.origin) for page in store.runs.pages(given.run, merged=False)]
        paths |= store.pages.files_of_run(given.run)
    newest = max((id for id, _ in pages), default=0)
    pages += [(entry.id, entry.name) for entry in store.pages.saved(stage.source.id) if entry.id > newest]
    names = {file.name for file in files}
    return [(id, origin) for id, origin in pages if not can_be_reread(paths.get(id)) and origin not in names]


def short_origins(files: Sequence[Path]) -> dict[str, str]:
    """Return by its path what records call each file: its name, as they call a saved page, if no other has it."""
    uses = Counter(file.name for file in files)
    return {origin_of_file(file): origin_of_file(Path(file.name)) for file in files if uses[file.name] == 1}


@dataclass(frozen=True)
class _Save:
    """A page of a listing, reduced to what tells whether another page is the same list at another time."""

    page: int
    origin: str
    url: str | None
    day: date | None
    keys: frozenset[str]
    is_keyed: bool  # by something other than its day, as the showings of one day are not
    variant: int
    names: Mapping[str, str]

    @staticmethod
    def of(schema: Schema, page: RunPage) -> _Save:
        days = Part.of(schema, page.page, page.name, page.url, page.reading).snapshot.page_dates
        name = min(schema.fields, key=lambda field: (field.fixed is not None, not field.key)).name
        keys = frozenset(str(texts[name]) for texts in page.reading.texts)
        is_keyed = bool(schema.key_fields) and not any(field.name in days for field in schema.key_fields)
        day = max(days.values(), default=None)
        return _Save(page.page, page.origin, page.url, day, keys, is_keyed, page.reading.variant, page.reading.names)

    def outdates(self, other: _Save) -> bool:
        if self.url or other.url:
            return self.url == other.url and len(self.keys & other.keys) > _SAME_AT_ONE_URL * len(other.keys)
        if not (self.is_keyed and self.day and other.day and other.day < self.day):
            return False
        return len(self.keys & other.keys) > _SAME_WITH_NO_URL * max(len(self.keys), len(other.keys))


def drop_older_saves(stage: Stage) -> list[str]:
    """Of two saves of one list, keep that of the later day, or else the one given later. Returns what to tell.

    Files that last shipped side by side are two lists, however alike they are.
    """
    store, schema = stage.store, stage.rules.schema
    if not schema.is_listing or len(store.runs.origins(stage.run)) < 2:
        return []
    side_by_side = _shipped_last(stage)
    owners = {place: member.id for member in store.members.of(stage.source.id) for place in member.signs.places}
    saves = {page.page: _Save.of(schema, page) for page in store.runs.pages(stage.run, merged=False)}
    kept: list[_Save] = []
    notes = []
    oldest_first = sorted(saves.values(), key=lambda save: save.day or date.min)
    for save in reversed(oldest_first):
        rivals = (later for later in kept if not {later.page, save.page} <= side_by_side)
        rivals = (later for later in rivals if not _are_of_two_members(later, save, owners))
        if later := next((rival for rival in rivals if rival.outdates(save)), None):
            store.runs.drop_page(stage.run, save.page)
            notes.append(f"{save.origin} was left out: {later.origin} is a later copy of the same list.")
        else:
            kept.append(save)
    return notes


def _are_of_two_members(one: _Save, other: _Save, owners: Mapping[str, int]) -> bool:
    """`owners` has the members' ids by their places."""
    names = {PurePath(save.origin).name for save in (one, other)}
    members = {id for place, id in owners.items() if place.rpartition("/")[2] in names}
    return len(members) > 1 or (bool(one.day) and one.variant == other.variant and names_clash(one.names, other.names))


def _shipped_last(stage: Stage) -> set[int]:
    """Return the staged pages whose files the last run that shipped read too."""
    last = last_shipped(stage.store, stage.source, stage.run)
    if last is None:
        return set()
    before = set(stage.store.pages.files_of_run(last.id).values())
    return {page for page, file in stage.store.pages.files_of_run(stage.run).items() if file in before}


def is_replay(stage: Stage) -> bool:
    """Tell whether a person has confirmed every staged page, and no other pages have shipped since."""
    store = stage.store
    staged = store.runs.page_ids(stage.run)
    last = last_shipped(store, stage.source, stage.run)
    if last and not store.runs.page_ids(last.id) <= staged:
        return False
    return all(store.answers.of(page) for page in staged)
