"""What a person may change at the top of an exported scraper, checked and put together with its rules."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field, ValidationError

from workbench.runtime.errors import WorkbenchError, causes
from workbench.runtime.rules.route import MOST_PAGES
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Schema
from workbench.runtime.values.formats import Formats


class Settings(Formats):
    """How the site writes, and how it is fetched."""

    delay: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 1.0
    page_limit: Annotated[int, Field(ge=1, le=MOST_PAGES)] = 200
    hosts_at_a_time: Annotated[int, Field(ge=1)] = 16


@dataclass(frozen=True)
class Choices:
    rules: Ruleset
    addresses: list[str]
    settings: Settings


def choices_of(addresses: Any, fields: Any, settings: Any, rules: dict[str, Any], is_spider: bool = False) -> Choices:
    """Return a scraper's rules as its first page has them. A spider's addresses are those of its route."""
    if not isinstance(addresses, list) or not all(isinstance(address, str) for address in addresses):
        raise WorkbenchError('ADDRESSES must be a list of texts, such as ["https://site.example/"].')
    made = Ruleset.model_validate(rules)
    try:
        chosen = Settings.model_validate(settings)
    except ValidationError as error:
        raise WorkbenchError(f"SETTINGS cannot be used: {causes(error)}.") from None
    formats = Formats(**chosen.model_dump(include=set(Formats.model_fields)))
    route = made.route.with_limit(chosen.page_limit).starting_at(addresses if is_spider else ())
    changed = made.with_schema(_schema(made.schema, fields)).model_copy(update={"formats": formats, "route": route})
    return Choices(changed, addresses, chosen)


def _schema(made_for: Schema, fields: Any) -> Schema:
    """Return the schema with these fields. Each must be fixed, or be one that the rules were made for."""
    try:
        schema = Schema.model_validate(made_for.model_dump() | {"fields": fields})
    except ValidationError as error:
        raise WorkbenchError(f"FIELDS cannot be used: {causes(error)}.") from None
    known = {(field.id, field.type, field.many) for field in made_for.read_fields}
    for field in schema.read_fields:
        if (field.id, field.type, field.many) not in known:
            raise WorkbenchError(
                f"FIELDS cannot be used: no rule reads {field.name} with that id and type. "
                "To add a field or change its type, do so in the workbench and export again."
            )
    return schema
