"""The keys and logins in a source's addresses, and their removal from what is exported or shown."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from workbench.runtime.address_keys import Key, Replacements, identifier_names, keys_in, keys_in_links
from workbench.runtime.key_signs import Sign
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.shipping.source_keys import SourceKeys, addresses_of
from workbench.store.pages import Entry
from workbench.store.sources import Source
from workbench.store.store import Store


def kept_pages(store: Store, source: Source) -> dict[int, Entry]:
    """Return the source's saved and confirmed pages by their ids, the linked ones too."""
    entries: dict[int, Entry] = {}
    for side in (store, store.linked):
        entries |= {entry.id: entry for entry in (*side.pages.saved(source.id), *side.pages.confirmed(source.id))}
    return entries


@dataclass
class Secrets:
    """What an export must not hold. Each key has one stand-in throughout, so that answers still fit their pages."""

    keys: dict[Key, None] = field(default_factory=dict)  # a set that keeps its order
    logins: Iterable[str] = ()

    @staticmethod
    def of(store: Store, source: Source) -> Secrets:
        """Find those in the route of every version, and in the addresses of the pages."""
        routes = [version.rules.route for version in store.sources.versions(source.id)]
        given = [addresses_of(route) for route in routes]
        pages: list[str] = []
        links: list[str] = []
        for entry in kept_pages(store, source).values():
            is_link = entry.linked or routes[0].items is not None or routes[0].members is not None
            (links if is_link else pages).extend(filter(None, (entry.name, entry.url)))
        identifiers = identifier_names(*given, pages, links)
        keys = [key for addresses in (*given, pages) for address in addresses for key in keys_in(address)]
        keys += [key for link in links for key in keys_in(link) if key.sign is not Sign.FORM]
        keys = [key for key in keys if key.sign is Sign.NAME or key.name not in identifiers]
        return Secrets(dict.fromkeys(keys), list(store.sources.logins(source.id).values()))

    def _replacements(self, text: str) -> Replacements:
        """Those for a text, whose own links may hold more keys."""
        self.keys.update(dict.fromkeys(keys_in_links(text)))
        logins = [(f"://{login}@", "://") for login in self.logins]
        return Replacements([*logins, *Replacements.of(self.keys, numbered=True).pairs])

    def out_of(self, text: str) -> str:
        return self._replacements(text).made_in(text)

    def out_of_bytes(self, content: bytes) -> bytes:
        return self._replacements(content.decode("utf-8", "replace")).made_in_bytes(content)

    def out_of_rules(self, rules: Ruleset) -> Ruleset:
        text = rules.model_dump_json()
        clean = self.out_of(text)
        if clean == text:
            return rules
        return Ruleset.model_validate_json(clean)


def hiding_keys(store: Store, source: Source, runs: Iterable[int] = ()) -> Callable[[str], str]:
    """Return a function that takes the source's keys out of a text about its saved pages, or about these runs."""
    origins = [url for entry in store.pages.saved(source.id) for url in (entry.name, entry.url) if url]
    for run in runs:
        origins += store.runs.origins(run)
    origins = list(dict.fromkeys(origins))
    return SourceKeys(store.sources.rules(source.id, source.version), origins).for_texts(origins)
