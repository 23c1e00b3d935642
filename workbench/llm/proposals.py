"""The shape of a model's proposal, and the reads and rows that it stands for."""

from __future__ import annotations

from typing import Literal, Self

from pydantic import ValidationInfo, model_validator

from workbench.llm.client import Reply
from workbench.runtime.rules.places import Elements, LinkedData, RowText
from workbench.runtime.rules.reads import AnyPlace, Parts, Read
from workbench.runtime.rules.rows import ColumnRows, ElementRows, LineRows, Rows, Shape
from workbench.runtime.rules.ruleset import check_read, check_selector
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.rules.steps import AnyStep, Between, Find
from workbench.runtime.rules.takes import TEXT, AnyTake, Attribute, Json

_MOST_SIBLINGS = 20


class ProposedRead(Reply):
    field: str
    css: str | None
    outside: Literal["page", "above"] | None
    column: str | None
    after_label: str | None
    attribute: str | None
    json_path: str | None
    join_above_css: str | None
    cut_after: str | None
    cut_before: str | None
    range_part: Literal["start", "end"] | None

    def read(self, schema: Schema) -> Read:
        steps = self._steps(schema.field(self.field))
        own = Read(self._place(schema), self._take())
        if not self.join_above_css:
            return Read(own.place, own.take, steps)
        if not schema.is_listing:
            raise ValueError("join_above_css is for listings only")
        return Read(Parts((own, Read(Elements(self.join_above_css, "above")))), TEXT, steps)

    def _place(self, schema: Schema) -> AnyPlace:
        if self.css:
            outside = self.outside if schema.is_listing else None
            column = (self.column,) if self.column else ()
            return Elements(self.css, outside, after_label=self.after_label or None, column=column)
        if self.json_path:
            return LinkedData(self.json_path)
        if schema.is_listing:
            return RowText()
        raise ValueError("a read needs css or json_path")

    def _take(self) -> AnyTake:
        if self.css and self.json_path:
            return Json(self.json_path, self.attribute or None)
        if self.css and self.attribute:
            return Attribute(self.attribute)
        return TEXT

    def _steps(self, field: Field) -> tuple[AnyStep, ...]:
        steps: list[AnyStep] = []
        if self.cut_after or self.cut_before:
            steps.append(Between(self.cut_after or None, self.cut_before or None))
        if self.range_part and (field.value_type.is_temporal or field.value_type.is_numeric):
            steps.append(Find(field.type, 0, self.range_part))
        return tuple(steps)

    @model_validator(mode="after")
    def _usable(self, info: ValidationInfo) -> Self:
        """The context is the schema."""
        if not isinstance(schema := info.context, Schema):
            return self
        names = [field.name for field in schema.read_fields]
        if self.field not in names:
            raise ValueError(f"{self.field!r} is no field; the fields are {', '.join(names)}")
        check_read(self.read(schema))
        return self


class ProposedRules(Reply):
    rows_css: str | None
    rows_shape: Literal["elements", "columns", "lines", "paragraphs"] | None
    rows_siblings: int | None
    rows_after_label: str | None
    reads: list[ProposedRead]

    def rows(self) -> list[Rows]:
        if not self.rows_css:
            return []
        return [Rows(self.rows_css, self._shape(), self.rows_after_label or None)]

    def _shape(self) -> Shape:
        shapes: dict[str | None, Shape] = {"columns": ColumnRows(), "lines": LineRows(1), "paragraphs": LineRows(2)}
        return shapes.get(self.rows_shape, ElementRows(self.rows_siblings or 0))

    @model_validator(mode="after")
    def _usable(self) -> Self:
        if self.rows_css:
            check_selector(self.rows_css)
        if not 0 <= (self.rows_siblings or 0) <= _MOST_SIBLINGS:
            raise ValueError(f"rows_siblings must be from 0 to {_MOST_SIBLINGS}")
        return self
