"""Tell a listing's own files from those of its linked pages. A link in a file is never fetched."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from workbench.logins import page_without_login
from workbench.runtime.documents.loading import load_bare
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.routes.linked import links_to_fetch
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.shipping.readings import reading_of

Step = Callable[[str, int, int], None]  # is told what is being done, how much is done, and of how much

NOT_GIVEN = "{link} is not among the files, and a link in a file is not fetched."


def sort_files(
    rules: Ruleset, paths: Sequence[Path], step: Step, known: Iterable[str] = ()
) -> tuple[list[Path], dict[str, Page]]:
    """The list's files, and by their URLs the pages that its rows link to, or that `known` links did."""
    if not rules.linked_fields:
        return list(paths), {}
    pages = {}
    links = set(known)
    for number, path in enumerate(paths):
        step("Looking for linked pages", number, len(paths))
        with suppress(WorkbenchError):  # it stays among the list's files, and is reported when those are read
            page = pages[path] = page_without_login(load_bare(path))
            links.update(links_to_fetch(rules, reading_of(rules, page), [page.url or ""]))
    linked = {path: page for path, page in pages.items() if page.url in links}
    return [path for path in paths if path not in linked], {page.url or "": page for page in linked.values()}
