"""Change rules by hand: a field of the schema, or a line that shows a listing's rows or one of a field's reads."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import takewhile

from pydantic import ValidationError

from workbench.app.review.review import Review
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.text import counted, shortened
from workbench.runtime.errors import WorkbenchError, causes
from workbench.runtime.rules.extraction import Traced, trace
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read, ReadStep
from workbench.runtime.rules.rows import Rows
from workbench.runtime.rules.ruleset import Rule, Ruleset, Variant
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.rules.sentences import read_sentence, rows_sentence, rule_sentence
from workbench.runtime.rules.steps import Between, Line
from workbench.runtime.rules.takes import TEXT, Attribute
from workbench.runtime.rules.texts import as_list

PARTS = {"css": "CSS", "after_label": "Label", "attr": "Attribute", "after": "Text after", "before": "Text before"}
_NO_READ = Read(Elements(""))


def new_field(name: str, id: str, type_name: str) -> Field:
    with _explained():
        return Field.model_validate({"name": name, "id": id, "type": type_name})


def with_field(rules: Ruleset, field: Field, **changed: object) -> Ruleset:
    """Return the rules with these settings of a field changed. A field that they lack is added after the others."""
    fields = {known.id: known for known in rules.schema.fields}
    with _explained():
        fields[field.id] = Field.model_validate(field.model_dump() | changed)
    return _with_fields(rules, list(fields.values()))


def without_field(rules: Ruleset, field: Field) -> Ruleset:
    others = [other for other in rules.schema.fields if other.id != field.id]
    if not others:
        raise WorkbenchError("A source needs at least one field.")
    return _with_fields(rules, others)


def _with_fields(rules: Ruleset, fields: Sequence[Field]) -> Ruleset:
    with _explained():
        return rules.with_schema(Schema.model_validate(rules.schema.model_dump() | {"fields": fields}))


@contextmanager
def _explained() -> Iterator[None]:
    """Turn the reason why a field or a schema is not valid into an error for the analyst."""
    try:
        yield
    except ValidationError as error:
        raise WorkbenchError(f"That will not do: {causes(error)}.") from None


@dataclass(frozen=True)
class RowsLine:
    rules: Ruleset
    variant: int

    def cells(self) -> tuple[str, str, str]:
        """Return its name, its sentence and its CSS."""
        rows = self.rules.variant(self.variant).rows
        return _named("(rows)", self.rules, self.variant), rows_sentence(rows), self.parts()["css"]

    def details(self) -> str:
        return ""

    def parts(self) -> dict[str, str]:
        """Return the text of each of PARTS that it has."""
        rows = self.rules.variant(self.variant).rows
        if rows is None:
            return {"css": ""}
        return {"css": rows.css}

    def edited(self, parts: Mapping[str, str]) -> Ruleset:
        variant = self.rules.variant(self.variant)
        rows = replace(variant.rows or Rows(parts["css"]), css=parts["css"])
        return _validated(self.rules, self.variant, rows, variant.fields)

    def preview(self, review: Review, rules: Ruleset) -> tuple[str, list[Node]]:
        """Return what the edited rules find on the open page, and where."""
        scopes = _traced(review, rules, self.variant).scopes
        return counted(len(scopes), "row"), [scope.row.head for scope in scopes]


@dataclass(frozen=True)
class ReadLine:
    rules: Ruleset
    variant: int
    field: Field
    position: int  # among the field's reads

    @property
    def _rule(self) -> Rule:
        return self.rules.variant(self.variant).rule(self.field.id)

    @property
    def _read(self) -> Read:
        return (self._rule.reads or (_NO_READ,))[self.position]

    @property
    def reads(self) -> int:
        """Return how many reads its field has, in all layouts."""
        return sum(len(variant.rule(self.field.id).reads) for variant in self.rules.variants)

    def removed(self) -> Ruleset:
        others = [read for position, read in enumerate(self._rule.reads) if position != self.position]
        return with_reads(self.rules, self.variant, self.field.id, others)

    def cells(self) -> tuple[str, str, str]:
        name = _named(self.field.name, self.rules, self.variant)
        if not self._rule.reads:
            return name, rule_sentence(None), ""
        if self.position:
            name = "    or else"
        return name, read_sentence(self._read), " ".join(self._read.selectors())

    def details(self) -> str:
        rule = self._rule
        lines = [rule_sentence(rule)]
        for role, reads in (("Rival", rule.rivals), ("Witness", rule.witnesses), ("Backup", rule.backups)):
            lines += [f"{role}: {read_sentence(read)}" for read in reads]
        return "\n".join(lines)

    def parts(self) -> dict[str, str]:
        read = self._read
        parts = dict.fromkeys(PARTS, "")
        if isinstance(read.place, Elements):
            parts |= {"css": read.place.css, "after_label": read.place.after_label or ""}
        if isinstance(read.take, Attribute):
            parts["attr"] = read.take.name
        if between := _between(read):
            parts |= {"after": between.after or "", "before": between.before or ""}
        return parts

    def edited(self, parts: Mapping[str, str]) -> Ruleset:
        """Return the rules with these parts in this read. An emptied selector removes the read."""
        old = self._read
        reads = list(self._rule.reads or (old,))
        if parts["css"] or not isinstance(old.place, Elements):
            reads[self.position] = _with_parts(old, parts)
        else:
            del reads[self.position]
        return with_reads(self.rules, self.variant, self.field.id, reads)

    def preview(self, review: Review, rules: Ruleset) -> tuple[str, list[Node]]:
        traced = _traced(review, rules, self.variant)
        values = [" · ".join(as_list(texts[self.field.name])) for texts in traced.result.texts[:5]]
        nodes: list[Node] = []
        for entry in traced.entries:
            for hit in entry.cells[self.field.id].hits:
                nodes += hit.nodes
        return shortened(", ".join(filter(None, values)), 140) or "nothing", nodes


@dataclass(frozen=True)
class LinkedLine(ReadLine):
    """Its `rules` are those of the linked pages. What it gives back are the source's."""

    whole: Ruleset

    def cells(self) -> tuple[str, str, str]:
        name, sentence, css = super().cells()
        return f"{name}, on the linked page", sentence, css

    def removed(self) -> Ruleset:
        return self.whole.with_linked(super().removed())

    def edited(self, parts: Mapping[str, str]) -> Ruleset:
        return self.whole.with_linked(super().edited(parts))

    def preview(self, review: Review, rules: Ruleset) -> tuple[str, list[Node]]:
        return super().preview(review, rules.for_linked_pages())


RuleLine = RowsLine | ReadLine


def rule_lines(rules: Ruleset) -> list[RuleLine]:
    lines = _own_lines(rules)
    if rules.schema.followed:
        for line in _own_lines(rules.for_linked_pages()):
            if isinstance(line, ReadLine) and line.reads:
                lines.append(LinkedLine(line.rules, line.variant, line.field, line.position, rules))
    return lines


def _own_lines(rules: Ruleset) -> list[RuleLine]:
    lines: list[RuleLine] = []
    for index, variant in enumerate(rules.variants or (Variant(),)):
        if rules.schema.is_listing:
            lines.append(RowsLine(rules, index))
        for field in rules.schema.read_fields:
            reads = variant.rule(field.id).reads
            lines += [ReadLine(rules, index, field, position) for position in range(len(reads) or 1)]
    return lines


def with_reads(rules: Ruleset, index: int, id: str, reads: Sequence[Read]) -> Ruleset:
    """Return the rules with a field's reads typed by hand. What was learned about the old reads goes."""
    variant = rules.variant(index)
    old = variant.rule(id)
    rule = Rule(tuple(reads), filled=old.filled, expected=old.expected, sparse=old.sparse, scale=old.scale)
    return _validated(rules, index, variant.rows, variant.fields | {id: rule})


def _with_parts(read: Read, parts: Mapping[str, str]) -> Read:
    """Return the read with these parts. What the editor has no part for stays as it is."""
    place = read.place
    if parts["css"]:
        elements = place if isinstance(place, Elements) else Elements("")
        place = replace(elements, css=parts["css"], after_label=parts["after_label"] or None)
    take = read.take
    if parts["attr"]:
        take = Attribute(parts["attr"])
    elif isinstance(take, Attribute):
        take = TEXT
    return Read(place, take, _with_markers(read, parts["after"] or None, parts["before"] or None))


def _between(read: Read) -> Between | None:
    return next((step for step in read.steps if isinstance(step, Between)), None)


def _with_markers(read: Read, after: str | None, before: str | None) -> tuple[ReadStep, ...]:
    """Return the read's steps with these markers. New ones cut its line before anything is looked for in it."""
    steps = list(read.steps)
    position = len(list(takewhile(lambda step: isinstance(step, Line), steps)))
    if old := _between(read):
        position = steps.index(old)
        del steps[position]
    if after or before:
        steps.insert(position, replace(old or Between(), after=after, before=before))
    return tuple(steps)


def _named(name: str, rules: Ruleset, variant: int) -> str:
    if len(rules.variants) > 1:
        return f"{name} (variant {variant + 1})"
    return name


def _traced(review: Review, rules: Ruleset, variant: int) -> Traced:
    return trace(rules.model_copy(update={"variants": (rules.variants[variant],)}), review.page, review.document)


def _validated(rules: Ruleset, index: int, rows: Rows | None, fields: dict[str, Rule]) -> Ruleset:
    try:
        return rules.with_variant(index, Variant(landmarks=rules.variant(index).landmarks, rows=rows, fields=fields))
    except ValidationError as error:
        cause = causes(error)
        raise WorkbenchError(f"{cause[0].upper()}{cause[1:]}.") from None
