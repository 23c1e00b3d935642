"""The schemas that a new source may start from."""

from __future__ import annotations

from importlib.resources import files

from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.rows import NoRecord, Rows
from workbench.runtime.rules.ruleset import Rule, Ruleset, Variant
from workbench.runtime.rules.schema import Schema
from workbench.runtime.rules.takes import Attribute
from workbench.runtime.values.types import TYPES

TEMPLATES = ("event", "programme", "holdings", "product", "article", "feed")
FIELD_TYPES: tuple[str, ...] = tuple(TYPES)  # the first is the default
# These read the page that runtime/documents/feeds.py makes of a feed.
_FEED_READS = {
    "title": Read(Elements("h2")),
    "summary": Read(Elements("p")),
    "link": Read(Elements("a"), Attribute("href")),
    "published": Read(Elements("time")),
}


def template(name: str) -> Schema:
    if name not in TEMPLATES:
        raise WorkbenchError(f"There is no template called {name!r}. The templates are {', '.join(TEMPLATES)}.")
    return Schema.model_validate_json(files("workbench.resources").joinpath("templates", f"{name}.json").read_bytes())


def feed_rules(schema: Schema) -> Ruleset:
    fields = {f.id: Rule((_FEED_READS[f.id],)) for f in schema.read_fields if f.id in _FEED_READS}
    return Ruleset(schema=schema, variants=(Variant(rows=Rows("article.entry", keep=tuple(NoRecord)), fields=fields),))
