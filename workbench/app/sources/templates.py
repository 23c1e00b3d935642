"""The schemas that a new source may start from."""

from __future__ import annotations

from importlib.resources import files
from typing import get_args

from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.reads import Read, Rows, Rule
from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.runtime.rules.schema import FieldType, Schema

TEMPLATES = ("event", "holdings", "product", "article", "feed")
FIELD_TYPES: tuple[str, ...] = get_args(FieldType)  # the first is the default
# These read the page that runtime/documents/feeds.py makes of a feed.
_FEED_READS = {
    "title": Read(css="h2"),
    "summary": Read(css="p"),
    "link": Read(css="a", attr="href"),
    "published": Read(css="time"),
}


def template(name: str) -> Schema:
    if name not in TEMPLATES:
        raise WorkbenchError(f"There is no template called {name!r}. The templates are {', '.join(TEMPLATES)}.")
    return Schema.model_validate_json(files("workbench.resources").joinpath("templates", f"{name}.json").read_bytes())


def feed_rules(schema: Schema) -> Ruleset:
    fields = {f.id: Rule((_FEED_READS[f.id],)) for f in schema.fields if f.id in _FEED_READS}
    return Ruleset(schema=schema, variants=(Variant(rows=Rows("article.entry", keep_all=True), fields=fields),))
