"""The keys of one source, and its records without them. A record's links keep the identifiers that they need."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from ..address_keys import Key, Replacements, identifier_names, keys_in, without_sessions
from ..key_signs import Sign, is_standard_id
from ..rules.route import Numbered, Route
from ..rules.ruleset import Ruleset


def addresses_of(route: Route) -> list[str]:
    if isinstance(route.next_page, Numbered):
        return [*route.urls, route.next_page.pattern]
    return list(route.urls)


class SourceKeys:
    def __init__(self, rules: Ruleset, origins: Iterable[str] = ()) -> None:
        """`origins` are the addresses that were read together, which show what only tells pages apart."""
        own = addresses_of(rules.route)
        self._identifiers = identifier_names(own, origins)
        self._addresses = set(own)
        self._own = [key for address in own for key in self._keys_in(address)]
        self._pages_are_links = bool(rules.route.items or rules.route.members)  # the site gave their addresses
        self._links = {field.name for field in rules.schema.fields if field.value_type.is_link}
        self._origin: str | None = None
        self._shown_origin = ""
        self._in_links = self._in_texts = Replacements(())

    def _keys_in(self, address: str) -> list[Key]:
        return [key for key in keys_in(address) if key.sign is Sign.NAME or key.name not in self._identifiers]

    def _keys_of_pages(self, origins: Iterable[str]) -> list[Key]:
        keys = list(self._own)
        if not self._pages_are_links:
            for origin in origins:
                keys += self._keys_in(origin)
        return keys

    def out_of_row(self, row: dict[str, Any]) -> dict[str, Any]:
        """Return a record without keys. Its `_page` is the address that it was read from."""
        if row["_page"] != self._origin:
            self._turn_to(row["_page"])
        clean = row | {"_page": self._shown_origin}
        for name in row if self._in_links.pairs else self._links:
            if name in row and name != "_page":
                clean[name] = self._out_of_value(row[name], name in self._links)
        return clean

    def _turn_to(self, origin: str) -> None:
        if origin in self._addresses:  # a route may have thousands, each with a key of its own
            keys = self._keys_in(origin)
        else:
            keys = self._keys_of_pages([origin])
        self._origin = origin
        self._shown_origin = without_sessions(Replacements.of(keys).made_in(origin))
        self._in_links = Replacements.of(filter(_must_leave_links, keys))
        self._in_texts = Replacements.of(key for key in keys if key.sign is not Sign.FORM)

    def _out_of_value(self, value: Any, is_link: bool) -> Any:
        """What only looks like a key may be data too, so it is taken out of nothing but addresses."""
        if isinstance(value, list):
            return [self._out_of_value(item, is_link) for item in value]
        if not isinstance(value, str):
            return value
        if is_link or "://" in value:
            return without_sessions(self._in_links.made_in(value))
        return self._in_texts.made_in(value)

    def for_texts(self, origins: Iterable[str]) -> Callable[[str], str]:
        """Return a function that takes the keys out of any text about the records of these pages."""
        replacements = Replacements.of(filter(_must_leave_links, self._keys_of_pages(origins)))
        return lambda text: without_sessions(replacements.made_in(text))


def _must_leave_links(key: Key) -> bool:
    """A UUID that has no key's name, and that the site repeats in its links, is an identifier that they need."""
    return key.sign is not Sign.FORM or not is_standard_id(key.value)
