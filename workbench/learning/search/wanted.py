"""A field as the search looks for it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.resources import files

from workbench.learning.search.concepts import Concept, concept_of
from workbench.learning.search.weights import Weights, weights_of
from workbench.learning.vocabulary import vocabulary
from workbench.runtime.rules.schema import Field
from workbench.runtime.values.types import TYPES
from workbench.runtime.values.value_type import ValueType


@dataclass(frozen=True, eq=False)
class Wanted:
    field: Field
    concept: Concept
    is_asked_for: bool = False  # the analyst chose it for this source, so the page is likely to have it
    place: float = 0.0  # in its schema, from 0 to 1
    names_record: bool = False  # it is the first text of a schema that has no title

    @property
    def id(self) -> str:
        return self.field.id

    @property
    def type(self) -> ValueType:
        """The type of value to look for. A text field that is called "date" is looked for as a date."""
        return TYPES[self.concept.kind]

    @cached_property
    def family(self) -> str:
        """Which spots and which weights apply to it."""
        kind, looks = self.concept.kind, self.concept.looks
        if kind in ("url", "image", "time"):
            return "link" if kind == "url" else kind
        if kind != "text":
            return "date" if self.type.is_temporal else "amount"
        if self.field.many:
            return "items"
        if self.names_record:
            return "name"
        if looks in ("name", "prose"):
            return looks
        return "place" if self.concept.name == "venue" else "text"

    @cached_property
    def is_core(self) -> bool:
        """Whether a row without it is hardly a record."""
        return self.field.required or self.family == "name" or self.concept.name in vocabulary()["core"]

    @property
    def is_status(self) -> bool:
        return self.concept.looks == "status" and self.field.value_type.is_text

    def weights(self, is_page: bool) -> Weights:
        layout = "on pages" if is_page else "in rows"
        return weights_of("column", self.family, f"column {layout}", f"{self.family} {layout}")


def wanted_of(fields: Sequence[Field], are_chosen: bool = False) -> list[Wanted]:
    """Return a schema's fields. They `are_chosen` if an analyst gave them for a listing.

    A site lacks many of a template's fields, but seldom one that was picked for it.
    """
    names = {field.name for field in fields}
    offered = {name for own in template_fields() if 3 * len(own & names) >= 2 * len(own) for name in own}
    found = []
    for number, field in enumerate(fields):
        concept = concept_of(field)
        is_asked_for = are_chosen and field.name not in offered and not concept.of_page and not concept.sparse
        found.append(Wanted(field, concept, is_asked_for, number / max(len(fields) - 1, 1)))
    plain = [one for one in found if one.family == "text" and not one.concept.looks]
    if are_chosen and plain and not any(one.family == "name" for one in found) and plain[0] in found[:2]:
        found[found.index(plain[0])] = replace(plain[0], names_record=True)
    return found


@cache
def template_fields() -> list[frozenset[str]]:
    """Return the names of the fields of each template for listings."""
    folder = files("workbench.resources").joinpath("templates")
    schemas = [json.loads(folder.joinpath(f"{name}.json").read_bytes()) for name in vocabulary()["templates"]]
    return [frozenset(field["name"] for field in one["fields"]) for one in schemas if one.get("layout") == "listing"]
