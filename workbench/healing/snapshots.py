"""Find the confirmed snapshot that a later page is to be compared with."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Generic, Protocol, TypeVar

from workbench.learning.examples import Example
from workbench.runtime.rules.schema import Schema


class Known(Protocol):
    """What a page is known by."""

    @property
    def url(self) -> str | None: ...

    @property
    def name(self) -> str: ...


Snapshot = TypeVar("Snapshot")


class Snapshots(Generic[Snapshot]):
    """Confirmed snapshots, to be found for a later page by its URL, or else by its file name."""

    def __init__(self, schema: Schema, oldest_first: Sequence[tuple[Known, Snapshot]]) -> None:
        self._one_list = schema.is_listing  # any save of a listing may be it, since every row must then match
        self._all = list(reversed(oldest_first))
        self._by_url: dict[str, list[tuple[Known, Snapshot]]] = defaultdict(list)
        self._by_name: dict[str, list[tuple[Known, Snapshot]]] = defaultdict(list)
        for pair in self._all:
            self._by_url[pair[0].url or ""].append(pair)
            self._by_name[pair[0].name].append(pair)

    def of(self, page: Known) -> list[Snapshot]:
        """The newest of this page. With nothing to go by, each that may be it, newest first."""
        same_url = self._by_url.get(page.url, []) if page.url else []
        if same_url:
            same_name = [snapshot for known, snapshot in same_url if known.name == page.name and not self._one_list]
            return same_name[:1] or [same_url[0][1]]
        for known, snapshot in self._by_name.get(page.name, []) if page.name else []:
            if self._one_list or not (page.url and known.url):
                return [snapshot]
        if self._one_list:
            return [snapshot for _, snapshot in self._all]
        return [snapshot for known, snapshot in self._nameless(page) if not (page.url and known.url)]

    def _nameless(self, page: Known) -> list[tuple[Known, Snapshot]]:
        return self._by_name.get("", []) if page.name else self._all


def snapshots_in(schema: Schema, known_good: Sequence[Example]) -> Snapshots[Example]:
    """They are in the order of their confirming, unless all say when they were captured."""
    times = [example.page.captured_at for example in known_good]
    order = list(range(len(known_good)))
    if all(times):
        order.sort(key=[time.timestamp() for time in times if time].__getitem__)
    return Snapshots(schema, [(known_good[number].page, known_good[number]) for number in order])
