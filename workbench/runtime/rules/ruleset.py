"""A ruleset: the schema and the rules for each of a site's layouts."""

from __future__ import annotations

import warnings
from functools import lru_cache
from typing import Literal, Self

import soupsieve
from pydantic import BaseModel, ConfigDict, model_validator

from workbench.runtime.documents import lexbor
from workbench.runtime.rules.formats import Formats
from workbench.runtime.rules.reads import Read, Rows, Rule
from workbench.runtime.rules.route import Route
from workbench.runtime.rules.schema import Schema

FORMAT_VERSION = 1
_LONGEST_SELECTOR = 2000


class Variant(BaseModel):
    """The rules for one layout. Fields are keyed by their ids."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    landmarks: tuple[str, ...] = ()  # selectors that match on this layout's pages
    rows: Rows | None = None
    fields: dict[str, Rule] = {}

    @model_validator(mode="after")
    def _usable(self) -> Self:
        reads = [read for rule in self.fields.values() for read in (*rule.reads, *rule.witnesses)]
        for read in reads:
            check_read(read)
        for css in (*self.landmarks, *([self.rows.css] if self.rows else [])):
            check_selector(css)
        return self

    def with_rules(self, rules: dict[str, Rule]) -> Variant:
        return self.model_copy(update={"fields": self.fields | rules})


# pydantic warns that a field called schema hides a deprecated method of its own.
with warnings.catch_warnings(action="ignore", category=UserWarning):

    class Ruleset(BaseModel):
        """Immutable. `model_dump_json` and `model_validate_json` write and read the rules file."""

        model_config = ConfigDict(frozen=True, extra="forbid")

        format: Literal[1] = 1
        name: str = ""
        schema: Schema  # type: ignore[assignment]
        formats: Formats = Formats()
        route: Route = Route()
        variants: tuple[Variant, ...] = ()

        @model_validator(mode="after")
        def _fields_known(self) -> Self:
            ids = {field.id for field in self.schema.fields}
            for variant in self.variants:
                if unknown := sorted(variant.fields.keys() - ids):
                    raise ValueError(f"there is a rule for {unknown[0]!r}, which is no field of the schema")
            return self

        def variant(self, index: int) -> Variant:
            """Rules that have no variant yet read with an empty one."""
            return self.variants[index] if self.variants else Variant()

        def with_schema(self, schema: Schema) -> Ruleset:
            """The same rules under another schema, less those of fields that it lacks."""
            ids = {field.id for field in schema.fields}
            variants = tuple(
                variant.model_copy(update={"fields": {id: rule for id, rule in variant.fields.items() if id in ids}})
                for variant in self.variants
                if schema.layout == self.schema.layout
            )
            return self.model_copy(update={"schema": schema, "variants": variants})

        def with_variant(self, index: int, variant: Variant) -> Ruleset:
            """Replace a variant, or add one after the last."""
            return self.model_copy(update={"variants": (*self.variants[:index], variant, *self.variants[index + 1 :])})


def check_read(read: Read) -> None:
    if not (read.css or read.json or read.parts):
        raise ValueError("a read needs css, json or parts")
    for part in read.parts:
        check_read(part)
    for css in read.selectors():
        check_selector(css)


@lru_cache(maxsize=4096)
def check_selector(css: str) -> None:
    """A stored selector must mean the same on both engines."""
    if len(css) > _LONGEST_SELECTOR:
        raise ValueError(f"a selector is over {_LONGEST_SELECTOR} characters long")
    try:
        with warnings.catch_warnings(action="ignore"):
            soupsieve.compile(css)
    except (soupsieve.SelectorSyntaxError, NotImplementedError, ValueError, RecursionError) as error:
        raise ValueError(f"the selector {css!r} is not valid CSS: {str(error).splitlines()[0]}") from None
    if not lexbor.accepts(css):
        raise ValueError(f"the selector {css!r} is not standard CSS; use a label to find an element by its text")
