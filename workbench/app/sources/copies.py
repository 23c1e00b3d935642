"""Make a source from rules alone: those of a file, or of another source."""

from __future__ import annotations

from pathlib import Path

from workbench.app.sources.naming import unused_name
from workbench.app.sources.routes import without_route
from workbench.exports.rules_file import read_rules
from workbench.store.sources import Source
from workbench.store.store import Store


def import_rules(store: Store, path: Path, name: str | None = None) -> Source:
    """A new source in review, with no pages and with fetching off. It never replaces a source."""
    rules = without_route(read_rules(path))
    own = "".join(filter(str.isprintable, rules.name or path.stem)).strip()[:150] or "Imported"
    with store.transaction():
        return store.sources.create(
            name or unused_name(store, own), rules, "an imported file", f"Imported from {path.name!r}"
        )


def duplicate(store: Store, source: Source) -> Source:
    """The same fields and rules for a sister site, in review, without the pages, answers and addresses."""
    rules = without_route(store.sources.rules(source.id, source.version))
    with store.transaction():
        return store.sources.create(
            unused_name(store, source.name[:150]), rules, "a copy", f"Copied from {source.name}"
        )
