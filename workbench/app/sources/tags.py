"""The words by which an analyst groups sources."""

from __future__ import annotations

from workbench.runtime.errors import WorkbenchError
from workbench.store.store import Store

_LONGEST = 40


def tags_of(store: Store, source_id: int) -> list[str]:
    return store.sources.tags().get(source_id, [])


def all_tags(store: Store) -> list[str]:
    used: set[str] = set()
    for tags in store.sources.tags().values():
        used.update(tags)
    return sorted(used, key=str.casefold)


def split_tags(text: str) -> list[str]:
    """Commas stand between them."""
    return [" ".join(part.split()) for part in text.split(",") if part.strip()]


def set_tags(store: Store, source_id: int, text: str) -> None:
    """A tag that is in use keeps its spelling, so that "Berlin" and "berlin" are one."""
    spellings = {tag.casefold(): tag for tag in all_tags(store)}
    tags = []
    for tag in split_tags(text):
        if len(tag) > _LONGEST or not tag.isprintable():
            raise WorkbenchError(f"A tag has at most {_LONGEST} printable characters. Put commas between tags.")
        tags.append(spellings.setdefault(tag.casefold(), tag))
    store.sources.set_tags(source_id, tags)
