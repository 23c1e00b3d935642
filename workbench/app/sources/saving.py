"""Save pages for review."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from workbench.runtime.documents.page import Page
from workbench.store.store import Store


def save_pages(store: Store, source: int, pages: Sequence[Page]) -> list[int]:
    """Returns those that were not there before."""
    before = store.pages.saved(source)
    names = {entry.name for entry in before}
    digests = {entry.digest for entry in before}
    new = []
    for page in pages:
        if page.digest in digests:
            store.pages.save(source, page)  # it may bring styles that the saved one lacks
            continue
        name = page.name
        if not store.is_linked:  # a linked page is found by its name, which is the link
            name = _unused_page_name(name, names)
        names.add(name)
        digests.add(page.digest)
        new.append(store.pages.save(source, replace(page, name=name)))
    return new


def _unused_page_name(wanted: str, names: set[str]) -> str:
    """An answers file names its page, so no two may share a name."""
    name = wanted
    number = 1
    while name in names:
        number += 1
        name = f"{wanted} ({number})"
    return name


def drop_outdated(store: Store, source: int, pages: Sequence[Page]) -> None:
    """Remove the earlier fetches of these pages on which nobody has answered anything."""
    urls = {page.url for page in pages}
    digests = {page.digest for page in pages}
    for entry in store.pages.saved(source):
        if entry.url in urls and "://" in entry.name and entry.digest not in digests:
            _drop_unanswered(store, entry.id)


def drop_unlinked(store: Store, source: int, links: Collection[str]) -> None:
    """Remove the fetched linked pages to which no row leads any more, and on which nobody has answered anything."""
    for entry in store.linked.pages.saved(source):
        if "://" in entry.name and entry.name not in links:
            _drop_unanswered(store, entry.id)


def _drop_unanswered(store: Store, page: int) -> None:
    if not (store.answers.of(page) or store.answers.draft(page)):
        store.pages.remove(page)
