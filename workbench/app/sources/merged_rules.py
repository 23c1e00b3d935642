"""Merge two rulesets that grew from one. What only one side changed is taken, and what both did is a conflict."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Literal, TypeVar

from pydantic import BaseModel, ValidationError

from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.rules.sentences import changes, field_definition, rows_sentence, rule_sentence

Side = Literal["mine", "theirs"]
Part = TypeVar("Part")
Model = TypeVar("Model", bound=BaseModel)


@dataclass(frozen=True)
class Conflict:
    about: str
    mine: str
    theirs: str


@dataclass
class RuleMerge:
    """The route is left as it is in `mine`, since what is fetched needs the user's consent."""

    base: Ruleset
    mine: Ruleset
    theirs: Ruleset
    keep: Side  # the side that a conflict goes to
    contested: Collection[str] = ()  # the ids of fields whose rules go to that side in any case
    conflicts: list[Conflict] = field(default_factory=list)

    def merged(self) -> Ruleset:
        base, mine, theirs = self.base, self.mine, self.theirs
        if not base.schema.layout == mine.schema.layout == theirs.schema.layout:
            return self._whole()
        schema = self._schema(base.schema, mine.schema, theirs.schema)
        linked_variants = self._variants(base.linked.variants, mine.linked.variants, theirs.linked.variants)
        rules = self._plainly(
            base,
            mine,
            theirs,
            schema=schema,
            variants=self._variants(base.variants, mine.variants, theirs.variants),
            linked=self._plainly(base.linked, mine.linked, theirs.linked, variants=linked_variants),
            formats=self._plainly(base.formats, mine.formats, theirs.formats, asks=True),
            route=mine.route,
        ).with_schema(schema)
        try:
            return Ruleset.model_validate_json(rules.model_dump_json())
        except ValidationError:  # as when each side has given another field the same name
            return self._whole()

    def kept_side(self) -> Ruleset:
        """Return the rules of the side that is kept, with none of the other's."""
        rules = self.mine if self.keep == "mine" else self.theirs
        return rules.model_copy(update={"route": self.mine.route})

    def _whole(self) -> Ruleset:
        def changed(rules: Ruleset) -> str:
            names = dict.fromkeys(change.field for change in changes(self.base, rules))
            return f"A {rules.schema.layout} with changes to {', '.join(names) or 'no field'}"

        rules = self._pick("The rules as a whole", self.base, self.mine, self.theirs, changed)
        return rules.model_copy(update={"route": self.mine.route})

    def _pick(self, about: str, base: Part, mine: Part, theirs: Part, words: Callable[[Part], str]) -> Part:
        """Return the side that changed a part. Changes that do not show in its `words` are only learned detail."""
        if theirs in (base, mine):
            return mine
        if mine == base:
            return theirs
        if words(theirs) in (words(base), words(mine)):
            return mine
        if words(mine) == words(base):
            return theirs
        self.conflicts.append(Conflict(about, words(mine), words(theirs)))
        return mine if self.keep == "mine" else theirs

    def _plainly(self, base: Model, mine: Model, theirs: Model, asks: bool = False, **merged: object) -> Model:
        """Merge the attributes that are not `merged` yet. Unless it `asks`, mine stays where both have changed."""
        words: Callable[[object], str] = str if asks else lambda value: ""
        for name in type(mine).model_fields:
            if name not in merged:
                merged[name] = self._pick(name, getattr(base, name), getattr(mine, name), getattr(theirs, name), words)
        return mine.model_copy(update=merged)

    def _schema(self, base: Schema, mine: Schema, theirs: Schema) -> Schema:
        sides = [{one.id: one for one in schema.fields} for schema in (base, mine, theirs)]
        fields: list[Field] = []
        for id in sides[1] | sides[2]:
            old, own, other = (side.get(id) for side in sides)
            if kept := self._pick(f"The field {self._name(id)}", old, own, other, field_definition):
                fields.append(kept)
        return self._plainly(base, mine, theirs, asks=True, fields=tuple(fields))

    def _name(self, id: str) -> str:
        return next(one.name for one in (*self.mine.schema.fields, *self.theirs.schema.fields) if one.id == id)

    def _variants(self, *sides: Sequence[Variant]) -> tuple[Variant, ...]:
        merged = []
        for base, mine, theirs in zip_longest(*sides):
            if base and mine and theirs:
                merged.append(self._variant(base, mine, theirs))
            elif kept := self._pick("The rules for a new layout", base, mine, theirs, _layout_words):
                merged.append(kept)
        return tuple(merged)

    def _variant(self, base: Variant, mine: Variant, theirs: Variant) -> Variant:
        rules = {}
        for id in mine.fields | theirs.fields:
            old, own, other = (variant.fields.get(id) for variant in (base, mine, theirs))
            rule = self._pick(f"The rule for {self._name(id)}", old, own, other, rule_sentence)
            if id in self.contested:
                rule = own if self.keep == "mine" else other
            if rule:
                rules[id] = rule
        rows = self._pick("The rows", base.rows, mine.rows, theirs.rows, rows_sentence)
        return self._plainly(base, mine, theirs, fields=rules, rows=rows)


def _layout_words(variant: Variant | None) -> str:
    if variant is None:
        return "None"
    sentences = [f"{id}: {rule_sentence(rule)}" for id, rule in variant.fields.items() if rule.reads]
    if variant.rows:
        sentences.insert(0, rows_sentence(variant.rows))
    return ". ".join(sentences)
