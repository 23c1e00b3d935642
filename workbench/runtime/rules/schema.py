"""A source's fields, with their types and constraints."""

from __future__ import annotations

from collections import Counter
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

import pydantic
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    StringConstraints,
    WithJsonSchema,
    field_validator,
    model_validator,
)

from ..values.formats import Formats, Unreadable
from ..values.types import TYPES
from ..values.value_type import Setting, Value, ValueType


def _known_type(name: str) -> str:
    if name not in TYPES:
        raise ValueError(f"{name!r} is no type; the types are {', '.join(TYPES)}")
    return name


TypeName = Annotated[str, AfterValidator(_known_type), WithJsonSchema({"enum": list(TYPES)})]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class Field(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: Name
    id: str = ""  # rules and answers refer to this, so a rename keeps them; it starts as the name
    type: TypeName = "text"
    many: bool = False
    expand: bool = False  # one record for each of its many values
    fixed: Name | None = None  # every record has this value, and no rule is learned
    follow: bool = False  # the page that it links to belongs to the record
    required: bool = False
    key: bool = False  # identifies a record between runs
    extra: bool = False  # a column that is kept as it stands: its values may move in any way, and a repair may lack it
    pattern: Annotated[str, StringConstraints(max_length=500)] | None = None
    minimum: Decimal | None = None
    above: Decimal | None = None  # a minimum that is not itself allowed
    maximum: Decimal | None = None
    sum: Decimal | None = None  # what a listing's column adds up to
    sum_tolerance: Annotated[Decimal, pydantic.Field(ge=0)] = Decimal(1)
    tolerance: Annotated[Decimal, pydantic.Field(ge=0)] = Decimal(0)  # how far a repair may be from known-good

    @model_validator(mode="before")
    @classmethod
    def _id_from_name(cls, data: Any) -> Any:
        if isinstance(data, dict) and not data.get("id") and isinstance(data.get("name"), str):
            return data | {"id": data["name"].strip()}
        return data

    @field_validator("name")
    @classmethod
    def _not_reserved(cls, name: str) -> str:
        if name.startswith("_"):
            raise ValueError(f"{name!r} starts with an underscore, which is kept for _page and its like")
        return name

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str | None) -> str | None:
        if not pattern:
            return pattern
        import regex  # slow to import, and few fields have a pattern

        if regex.search(r"\{\d*,?\d{4,}|\}\)+\{", pattern):  # compiling such repeats takes gigabytes
            raise ValueError(f"the pattern {pattern!r} has a count over 999, or counts within counts")
        try:
            regex.compile(pattern)
        except (regex.error, RecursionError) as error:
            raise ValueError(f"the pattern {pattern!r} is not a regular expression: {error}") from None
        return pattern

    @model_validator(mode="after")
    def _range_fits(self) -> Self:
        lows = [low for low in (self.minimum, self.above) if low is not None]
        if not self.value_type.is_numeric and (lows or self.maximum is not None or self.sum is not None):
            raise ValueError(f"{self.name} is a {self.type} field, so it can have no range or sum")
        if self.maximum is not None and any(low > self.maximum for low in lows):
            raise ValueError(f"the range of {self.name} ends before it starts")
        return self

    @model_validator(mode="after")
    def _settings_fit(self) -> Self:
        if self.expand and not self.many:
            raise ValueError(f"{self.name} takes one value, so there is nothing to expand; make it a list with many")
        if self.follow and (self.type != "url" or self.many or self.fixed is not None):
            raise ValueError(f"{self.name} cannot be followed: that takes a url field with one value, read on the page")
        if self.fixed is not None:
            try:
                self.fixed_value()
            except Unreadable as error:
                raise ValueError(f"the fixed value of {self.name} is not {self.value_type.noun}: {error}") from None
        return self

    def fixed_value(self) -> Value:
        """It is the analyst's own text, so the site's formats do not apply."""
        parsed = self.value_type.parse(self.fixed or "", Setting(Formats()))
        if parsed.value is None or parsed.words:
            raise Unreadable("write the value alone")
        return parsed.value

    @property
    def value_type(self) -> ValueType:
        return TYPES[self.type]

    @property
    def is_link(self) -> bool:
        return self.value_type.is_link

    @property
    def is_typed(self) -> bool:
        """Whether its value is more than its text."""
        return not (self.value_type.is_text or self.value_type.is_link)


class Schema(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    layout: Literal["detail", "listing"] = "detail"
    fields: Annotated[tuple[Field, ...], pydantic.Field(min_length=1, max_length=500)]
    feed: bool = False  # the rows are a feed's entries: they ship one by one, and their rules are built in
    min_rows: Annotated[int, pydantic.Field(ge=0)] = 1
    whole: bool | None = None  # a listing ships with all its rows or not at all; None: if its rows add up to a whole
    positions: bool = False  # its rows are a portfolio's: two lots may share a key, and a table may leave cells blank

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        for names in (Counter(f.name for f in self.fields), Counter(f.id for f in self.fields)):
            name, count = names.most_common(1)[0]
            if count > 1:
                raise ValueError(f"two fields are called {name!r}")
        return self

    @model_validator(mode="after")
    def _follows_one_link(self) -> Self:
        followed = [field.name for field in self.fields if field.follow]
        if followed and not self.is_listing:
            raise ValueError(f"{followed[0]} cannot be followed: only the rows of a listing have linked pages")
        if len(followed) > 1:
            raise ValueError(f"a record has one linked page, but {followed[0]} and {followed[1]} are both followed")
        if followed and len(self.read_fields) == 1:
            raise ValueError(f"{followed[0]} is followed, but there is no other field to read on its page")
        return self

    @property
    def followed(self) -> Field | None:
        """The link to each row's own page."""
        return next((field for field in self.fields if field.follow), None)

    def for_linked_pages(self) -> Schema:
        """A linked page gives a part of a record. What is asked of whole records is asked after the merge."""
        as_part = {"required": False, "key": False, "sum": None, "expand": False}
        fields = [field.model_copy(update=as_part) for field in self.read_fields if not field.follow]
        return Schema(fields=tuple(fields))

    def with_constraints_of(self, other: Schema) -> Schema:
        """Each field with the pattern and range that it has in the other schema."""
        constraints = {}
        for field in other.fields:
            constraints[field.id] = field.model_dump(include={"pattern", "minimum", "above", "maximum"})
        fields = [field.model_copy(update=constraints.get(field.id)) for field in self.fields]
        return self.model_copy(update={"fields": tuple(fields)})

    @property
    def is_listing(self) -> bool:
        return self.layout == "listing"

    @property
    def is_keyed_by_page(self) -> bool:
        """Whether its page is all that identifies a record."""
        return not self.is_listing and not self.key_fields

    @property
    def lists_all(self) -> bool:
        """Whether a page lists its records as a whole. A feed has only its latest."""
        return self.is_listing and not self.feed

    @property
    def read_fields(self) -> list[Field]:
        """Those that take their values from the page."""
        return [field for field in self.fields if field.fixed is None]

    @property
    def checked_fields(self) -> list[Field]:
        """Those whose values are compared with each other, and with those of earlier days."""
        return [field for field in self.read_fields if not field.extra]

    @property
    def key_fields(self) -> list[Field]:
        return [field for field in self.fields if field.key]

    def requires(self, field: Field) -> bool:
        """A key must be there. Where some of its fields are required, the others may be missing."""
        if self.positions:  # cash has no ISIN
            return field.required
        return field.required or (field.key and not any(part.required for part in self.key_fields))

    def field(self, name: str) -> Field:
        return next(field for field in self.fields if field.name == name)

    def field_with_id(self, id: str) -> Field:
        return next(field for field in self.fields if field.id == id)
