"""Change one field from the table. Each change is a new version, and can be undone."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pydantic import ValidationError

from workbench.app.jobs import Job
from workbench.app.review import versions
from workbench.app.review.both_sides import forget_both
from workbench.app.review.checkpoints import Stored, undoably
from workbench.app.review.forgetting import without_rules
from workbench.app.sources.settings import SourceSettings
from workbench.runtime.errors import WorkbenchError, causes
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field, Schema

Storing = Callable[[Job], Stored]


def new_field(current: SourceSettings, name: str, type_name: str) -> tuple[Field, Storing]:
    field = _field({"name": name, "id": current.new_field_id(name.strip()), "type": type_name})
    return field, _with_fields(current, [*current.rules.schema.fields, field], f"Added {field.name}")


def fix(current: SourceSettings, field: Field, value: str) -> Storing:
    """With no value, the field is read from the page again."""
    if not value.strip():
        return _changed(current, field, {"fixed": None}, f"Freed {field.name}")
    return _changed(current, field, {"fixed": value}, f"Fixed {field.name} to one value")


def expand(current: SourceSettings, field: Field) -> Storing:
    return _changed(current, field, {"many": True, "expand": True}, f"Made a record of each {field.name}")


def rename(current: SourceSettings, field: Field, name: str) -> Storing:
    return _changed(current, field, {"name": name}, f"Renamed {field.name}")


def remove(current: SourceSettings, field: Field) -> Storing:
    others = [other for other in current.rules.schema.fields if other.id != field.id]
    if not others:
        raise WorkbenchError("A source needs at least one field.")
    return _with_fields(current, others, f"Removed {field.name}")


def delete_rule(current: SourceSettings, field: Field) -> Storing:
    """The field's answers go with it, or the next edit would learn it again."""
    store, source = current.store, current.source
    if current.rules.schema.feed:
        raise WorkbenchError("A feed's rules are built in. Remove the field instead.")

    def change() -> str:
        forgotten = forget_both(store, source, [], field.name)
        note = f"Deleted the rule for {field.name}"
        rules = without_rules(current.rules, [field.id])
        if rules.schema.followed:
            rules = rules.with_linked(without_rules(rules.for_linked_pages(), [field.id]))
        versions.change_rules(store, store.sources.get(source.id), rules, note)
        return f"{note}, and its answers." if forgotten.values else f"{note}."

    return lambda job: undoably(store, source, change)


def answer_formats(current: SourceSettings, answers: dict[str, object]) -> Storing:
    return _storing(current, versions.with_formats(current.rules, answers), "Set the formats")


def _changed(current: SourceSettings, field: Field, update: dict[str, object], note: str) -> Storing:
    changed = _field(field.model_dump() | update)
    fields = [changed if other.id == field.id else other for other in current.rules.schema.fields]
    return _with_fields(current, fields, note)


def _field(data: dict[str, object]) -> Field:
    try:
        return Field.model_validate(data)
    except ValidationError as error:
        raise WorkbenchError(f"That will not do: {causes(error)}.") from None


def _with_fields(current: SourceSettings, fields: Sequence[Field], note: str) -> Storing:
    try:
        schema = Schema.model_validate(current.rules.schema.model_dump() | {"fields": fields})
    except ValidationError as error:
        raise WorkbenchError(f"That will not do: {causes(error)}.") from None
    return _storing(current, current.rules.with_schema(schema), note)


def _storing(current: SourceSettings, rules: Ruleset, note: str) -> Storing:
    def change() -> str:
        versions.change_rules(current.store, current.source, rules, note)
        return f"{note}."

    return lambda job: undoably(current.store, current.source, change)
