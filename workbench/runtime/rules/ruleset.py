"""A ruleset: the schema, the route, and the rules for each of a site's layouts."""

from __future__ import annotations

import warnings
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, model_validator

from ..checks.snapshots.relations import AnyRelation, fitting
from ..checks.usual import AnyCheck
from ..documents.document import Document
from ..documents.engines import fastest_engine, portable_engine
from ..documents.selectors import is_plain
from ..documents.text import squeezed
from ..values.formats import Formats
from .parts import Part
from .places import Elements, PageData
from .reads import Read
from .route import Route
from .rows import Rows
from .schema import Field as SchemaField
from .schema import Schema
from .surroundings import RowSurroundings

FORMAT_VERSION = 3
STORED = "stored"  # as the context of a validation: the rules passed one before, so the portable engine stays unloaded
_LONGEST_SELECTOR = 2000


@dataclass(frozen=True)
class Rule(Part):
    """A field's reads, tried in order, and the witnesses and checks for what they find."""

    reads: tuple[Read, ...] = ()
    witnesses: tuple[Read, ...] = ()
    rivals: tuple[Read, ...] = ()  # the answers could not tell these from the reads, so each is always heard
    backups: tuple[Read, ...] = ()  # witnesses that are heard only when the reads are doubted, or find nothing
    usual: tuple[AnyCheck, ...] = ()
    filled: bool = False  # every confirmed record has a value
    expected: bool = False  # finding nothing is a problem. A listing's rows may lack a cell, unless none ever has.
    sparse: bool = False  # many rows have a placeholder
    repeats: bool = False  # the read finds several different texts, and the first is the value
    scale: Annotated[int, Field(ge=-12, le=15)] = 0  # the power of ten that the page leaves out of its figures
    guessed: bool = False  # it rests on no answer and nobody wrote it, so a better guess may replace it
    unsure: bool = False  # too little speaks for that guess, so its values are in doubt until one is confirmed


NO_RULE = Rule()


class Variant(BaseModel):
    """The rules for one layout. Fields are keyed by their ids."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    landmarks: tuple[str, ...] = ()  # selectors that match on this layout's pages
    labels: tuple[str, ...] = ()  # texts on those pages, where no selector tells them from another layout's
    rows: Rows | None = None
    fields: dict[str, Rule] = {}

    @model_validator(mode="after")
    def _usable(self, info: ValidationInfo) -> Self:
        is_stored = info.context == STORED
        for rule in self.fields.values():
            for read in (*rule.reads, *rule.witnesses, *rule.rivals, *rule.backups):
                check_read(read, is_stored)
        for css in self.landmarks:
            check_selector(css, is_stored)
        if self.rows:
            check_selector(self.rows.css, is_stored)
        return self

    def rule(self, id: str) -> Rule:
        return self.fields.get(id, NO_RULE)

    def with_rules(self, rules: dict[str, Rule]) -> Variant:
        return self.model_copy(update={"fields": self.fields | rules})

    @property
    def surroundings(self) -> RowSurroundings | None:
        return self.rows.surroundings if self.rows else None

    def surrounded_by(self, surroundings: RowSurroundings | None) -> Variant:
        return self.model_copy(update={"rows": self.rows and replace(self.rows, surroundings=surroundings)})

    def own_fields(self, filled: bool = False) -> list[str]:
        """The ids of the fields that are read within a row, or only of those that every confirmed row has."""
        own = [id for id, rule in self.fields.items() if any(read.place.is_own for read in rule.reads)]
        return [id for id in own if self.fields[id].filled or not filled]

    def first_selectors(self) -> list[str]:
        """Those that an ordinary page is searched with: of each field's first read and witness, and of its rivals."""
        selectors = []
        for rule in self.fields.values():
            for read in (*rule.reads[:1], *rule.witnesses[:1], *rule.rivals):
                if isinstance(read.place, Elements):
                    selectors.append(read.place.css)
                elif isinstance(read.place, PageData):
                    selectors.append("script")
        return selectors

    def familiarity(self, document: Document) -> float:
        """Return the share of its landmarks and labels that a page has."""
        found = [bool(document.select(css)) for css in self.landmarks]
        found += [has_label(document, label) for label in self.labels]
        return sum(found) / max(len(found), 1)


def has_label(document: Document, label: str) -> bool:
    return squeezed(label) in document.aid(_squeezed_text)


def _squeezed_text(document: Document) -> str:
    return squeezed(document.text(document.root))


class Linked(BaseModel):
    """The rules for the pages that a listing's rows link to."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    variants: tuple[Variant, ...] = ()
    ends_open: bool = False
    apart: tuple[str, ...] = ()  # the ids of the fields in which a row and its page usually differ: no witnesses


# pydantic warns that a field called schema hides a deprecated method of its own.
with warnings.catch_warnings(action="ignore", category=UserWarning):

    class Ruleset(BaseModel):
        """Immutable. `model_dump_json` and `model_validate_json` write and read the rules file."""

        model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

        format: Literal[3] = 3
        name: str = ""
        schema: Schema  # type: ignore[assignment]
        formats: Formats = Formats()
        route: Route = Route.model_construct()  # validating it would build its schema a second time
        variants: tuple[Variant, ...] = ()
        relations: tuple[AnyRelation, ...] = ()  # among a listing's numbers, such as a sum near 100
        ends_open: bool = False  # the site leaves out its last end tags, so their lack is no sign of a cut
        linked: Linked = Linked.model_construct()

        @model_validator(mode="before")
        @classmethod
        def _from_older_format(cls, data: Any) -> Any:
            if not isinstance(data, dict) or data.get("format") == FORMAT_VERSION:
                return data
            from . import format_1, format_2  # an exported scraper has no use for them

            return format_2.upgraded(format_1.upgraded(data))

        @model_validator(mode="after")
        def _consistent(self) -> Self:
            ids = {field.id for field in self.schema.fields}
            for variant in (*self.variants, *self.linked.variants):
                if unknown := sorted(variant.fields.keys() - ids):
                    raise ValueError(f"there is a rule for {unknown[0]!r}, which is no field of the schema")
            if fitting(self.schema, self.relations) != self.relations:
                raise ValueError("a relation names a field that is no number of a listing")
            for read in self.route.reads:
                check_read(read)
            return self

        def variant(self, index: int) -> Variant:
            """Rules that have no variant yet read with an empty one."""
            return self.variants[index] if self.variants else Variant()

        def variant_for(self, document: Document) -> int:
            """Which variant reads a page: the one with most of its landmarks there, and the later of equals."""
            if len(self.variants) < 2:
                return 0
            return max(reversed(range(len(self.variants))), key=lambda n: self.variants[n].familiarity(document))

        def with_schema(self, schema: Schema) -> Ruleset:
            """The same rules under another schema, less those of fields that it lacks or fixes."""
            ids = {field.id for field in schema.read_fields}
            kept: dict[str, object] = {"variants": (), "linked": Linked()}
            if schema.layout == self.schema.layout:
                linked = self.linked.model_copy(update={"variants": _only(ids, self.linked.variants)})
                kept = {"variants": _only(ids, self.variants), "linked": linked}
            return self.model_copy(update=kept | {"schema": schema, "relations": fitting(schema, self.relations)})

        def with_variant(self, index: int, variant: Variant) -> Ruleset:
            """Replace a variant, or add one after the last."""
            return self.model_copy(update={"variants": (*self.variants[:index], variant, *self.variants[index + 1 :])})

        @property
        def linked_fields(self) -> list[SchemaField]:
            """Those that are read on the rows' linked pages. With none, no such page is fetched."""
            if self.schema.followed is None:
                return []
            ids: set[str] = set()
            for variant in self.linked.variants:
                ids.update(id for id, rule in variant.fields.items() if rule.reads)
            return [field for field in self.schema.read_fields if field.id in ids and not field.follow]

        def for_linked_pages(self) -> Ruleset:
            """The rules of the linked pages as those of a detail source, to be learned, applied and healed as such."""
            schema = self.schema.for_linked_pages()
            variants = _only({field.id for field in schema.fields}, self.linked.variants)
            ends_open = self.linked.ends_open
            return Ruleset(format=3, schema=schema, formats=self.formats, variants=variants, ends_open=ends_open)

        def with_linked(self, rules: Ruleset) -> Ruleset:
            """The way back from `for_linked_pages`."""
            linked = self.linked.model_copy(update={"variants": rules.variants, "ends_open": rules.ends_open})
            schema = self.schema.with_constraints_of(rules.schema)
            return self.model_copy(update={"linked": linked, "formats": rules.formats, "schema": schema})


def _only(ids: set[str], variants: tuple[Variant, ...]) -> tuple[Variant, ...]:
    """The variants with the rules of these fields alone."""
    fewer = []
    for variant in variants:
        kept = {id: rule for id, rule in variant.fields.items() if id in ids}
        fewer.append(variant.model_copy(update={"fields": kept}))
    return tuple(fewer)


def check_read(read: Read, is_stored: bool = False) -> None:
    for css in read.selectors():
        check_selector(css, is_stored)


@lru_cache(maxsize=4096)
def check_selector(css: str, is_stored: bool = False) -> None:
    """A stored selector must mean the same on both engines."""
    if len(css) > _LONGEST_SELECTOR:
        raise ValueError(f"a selector is over {_LONGEST_SELECTOR} characters long")
    if is_plain(css):  # it saves loading the portable engine
        return
    engines = [fastest_engine()]
    if not is_stored:
        engines.insert(0, portable_engine())
    for engine in engines:
        if fault := engine.selector_fault(css):
            raise ValueError(f"the selector {css!r} {fault}")
