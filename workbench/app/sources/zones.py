"""A source takes the time zone of the store until it has its own. The zone stands in its rules, so exports have it."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from itertools import islice

from workbench.app.sources.revising import revise
from workbench.exports.events import EventFields
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.extraction import extract
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.store import Store


def follow_store_zone(store: Store, source_id: int, before: str | None = None) -> None:
    """Give a source the store's zone, if it has none, or has the one that the store had `before`."""
    rules = store.sources.rules(source_id, store.sources.get(source_id).version)
    zone = store.setting("time_zone") or None
    own = rules.formats.time_zone
    follows = own is None or (own == before and store.sources.has_store_zone(source_id))
    if not follows or own == zone:
        return
    pages = (store.pages.load(entry.id) for entry in store.pages.saved(source_id))
    if zone is None or _suits(zone, rules, pages):
        revise(store, source_id, partial(_with_zone, zone), "Took the store's time zone")
        store.sources.set_has_store_zone(source_id, True)
    elif own is not None:
        revise(store, source_id, partial(_with_zone, None), "Left the store's time zone")


def with_store_zone(store: Store, rules: Ruleset, pages: Iterable[Page]) -> Ruleset:
    """Return a new source's first rules, with the store's zone where they need one and have none."""
    zone = store.setting("time_zone")
    if zone and rules.formats.time_zone is None and _suits(zone, rules, pages):
        return _with_zone(zone, rules)
    return rules


def _suits(zone: str, rules: Ruleset, pages: Iterable[Page]) -> bool:
    """Return whether the records have times, and the zone moves no day that they give without it.

    Many files write a whole day as its midnight in UTC, which west of Greenwich is the day before.
    """
    types = {field.name: field.type for field in rules.schema.read_fields}
    if not ({"time", "datetime"} & set(types.values()) or EventFields.of(rules.schema)):
        return False
    days = [name for name, type in types.items() if type == "date"]
    for page in islice(pages, 1 if days and rules.variants else 0):
        without, within = (extract(_with_zone(one, rules), page).records for one in (None, zone))
        for before, after in zip(without, within, strict=False):
            if any(before[name] and after[name] and before[name] != after[name] for name in days):
                return False
    return True


def _with_zone(zone: str | None, rules: Ruleset) -> Ruleset:
    return rules.model_copy(update={"formats": rules.formats.model_copy(update={"time_zone": zone})})
