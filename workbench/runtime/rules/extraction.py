"""Apply a ruleset to a page: texts, typed records, and every reason to doubt them."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from workbench.runtime.checks.constraints import broken_constraint, listing_problems
from workbench.runtime.checks.problems import Problem
from workbench.runtime.documents.document import Node, Tree
from workbench.runtime.documents.page import Page
from workbench.runtime.documents.text import shortened
from workbench.runtime.rules.formats import Ambiguous, Unreadable
from workbench.runtime.rules.numbers import shows_other_mark
from workbench.runtime.rules.reads import Rule
from workbench.runtime.rules.records import Cells, doubt_about_rows, find_records, nearest_layout
from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.rules.scopes import Scope
from workbench.runtime.rules.values import WORDED_TYPES, Setting, Text, Value, is_readable, same_cell, typed, wording
from workbench.runtime.rules.weighing import Finding, Weigher

_TYPE_NAMES = {"money": "an amount of money", "percent": "a percentage", "datetime": "a date and time"}


@dataclass(frozen=True)
class Result:
    texts: list[dict[str, Text]] = field(default_factory=list)
    records: list[dict[str, Any]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    variant: int = 0  # which of the ruleset's variants read the page

    def problems_of(self, row: int, name: str | None = None) -> list[Problem]:
        """The problems that touch a record, or one of its cells."""
        return [p for p in self.problems if p.row in (None, row) and (name is None or p.field in (None, name))]


@dataclass(frozen=True)
class Traced:
    """A result together with where each value stands. It holds on to the page's tree."""

    result: Result
    scopes: list[Scope]
    cells: list[Cells]  # by field id

    def row_at(self, node: Node | None) -> int | None:
        """The row of a listing that holds an element, or the only one that the element holds."""
        listing = self.scopes[0].listing if self.scopes else None
        if listing is None or node is None:
            return None
        owners = {listing.owner(node)} - {None} or set(map(listing.owner, listing.tree.inside(node, "*"))) - {None}
        return next((row for row, scope in enumerate(self.scopes) if {scope.row} == owners), None)


def extract(rules: Ruleset, page: Page) -> Result:
    """Read a page's records. Doubtful values are returned too, each with a problem."""
    return trace(rules, page, page.parse()).result


def weigher_for(field: Field, rule: Rule, setting: Setting) -> Weigher:
    if field.type == "text":
        return Weigher(rule, field.many)
    agree = partial(same_cell, field, setting=setting)
    return Weigher(rule, field.many, field.is_link, agree, partial(is_readable, field, setting=setting))


def variant_index(rules: Ruleset, tree: Tree) -> int:
    return nearest_layout(tree, [variant.landmarks for variant in rules.variants])


def trace(rules: Ruleset, page: Page, tree: Tree) -> Traced:
    schema, index = rules.schema, variant_index(rules, tree)
    variant = rules.variant(index)
    setting = Setting(rules.formats, tree.base_url, page.captured_at)
    weighers = {f.id: weigher_for(f, variant.fields.get(f.id, Rule()), setting) for f in schema.fields}
    found = [] if schema.is_listing and variant.rows is None else find_records(tree, variant.rows, weighers)
    result = Result(variant=index)
    for row, (_, cells) in enumerate(found):
        texts: dict[str, Text] = {}
        record: dict[str, Any] = {}
        for f in schema.fields:
            finding = cells[f.id]
            values, doubt = _values(f, weighers[f.id].rule, finding, setting)
            if not finding.hits and not doubt and weighers[f.id].rule.is_missed(schema.is_listing):
                doubt = ("empty", "Nothing was found, though this field is usually there")
            texts[f.name] = (finding.texts if f.many else finding.texts[0]) if finding.hits else None
            record[f.name] = (values if f.many else values[0]) if values else None
            result.problems.extend([Problem(f.name, row, *doubt)] if doubt else [])
        result.texts.append(texts)
        result.records.append(record)
    result.problems.extend(_page_problems(schema, variant, result))
    scopes = [scope for scope, _ in found]
    if variant.rows and (reason := doubt_about_rows(variant.rows, scopes)):
        result.problems.append(Problem(None, None, "rows", reason))
    return Traced(result, scopes, [cells for _, cells in found])


def _values(field: Field, rule: Rule, finding: Finding, setting: Setting) -> tuple[list[Value], tuple[str, str] | None]:
    """A cell's typed values, and its gravest problem."""
    if not finding.hits:
        return [], ("required", "This required field is missing") if field.required or field.key else finding.doubt
    values, doubt = [], None
    for text in finding.texts:
        try:
            values.append(typed(field, text, setting))
        except Ambiguous as error:
            return [], (error.question, f"“{shortened(text)}” is ambiguous: {error}")
        except Unreadable as error:
            name = _TYPE_NAMES.get(field.type, f"a {field.type}")
            return [], ("unreadable", f"“{shortened(text)}” is not {name}: {error}")
        doubt = doubt or broken_constraint(field, text, values[-1]) or _damage(field, text)
        if not doubt and field.type in WORDED_TYPES:
            doubt = _rewritten(field, rule, finding, text, setting)
    return values, doubt or finding.doubt


def _rewritten(field: Field, rule: Rule, finding: Finding, text: str, setting: Setting) -> tuple[str, str] | None:
    """New words around a number may change its meaning, as in "Save $5" or "1.2 Mil". So may another decimal mark."""
    if rule.usual.paths and (words := wording(field, text, setting)) and words not in rule.usual.wordings:
        return "unusual", f"“{shortened(text)}” has words or signs that the known values do not have"
    shown = finding.read and not (finding.read.json or finding.read.attr) and field.type != "time"
    if shown and (mark := setting.formats.decimal_mark) and shows_other_mark(text, mark):
        return "unusual", f"“{shortened(text)}” is written with another decimal mark than this site's numbers"
    return None


def _damage(field: Field, text: str) -> tuple[str, str] | None:
    if "\ufffd" in text:
        return "encoding", "The page is not in the encoding that it declares, so some characters are lost"
    if field.is_link and "_files/" in text and text.rpartition("_files/")[2].count("/") == 0:
        return (
            "saved_copy",
            "The browser replaced this address with its saved copy; save the page as MHTML or HTML only",
        )
    return None


def _page_problems(schema: Schema, variant: Variant, result: Result) -> list[Problem]:
    usually = [f.name for f in schema.fields if f.id in variant.fields and variant.fields[f.id].usual.filled]
    if schema.is_listing:
        told = {problem.field for problem in result.problems}
        empty = [n for n in usually if n not in told and result.texts and not any(texts[n] for texts in result.texts)]
        reason = "The whole column is empty, though every confirmed row has a value"
        return [*listing_problems(schema, result.records), *(Problem(name, None, "empty", reason) for name in empty)]
    if not any(result.texts[0].values()) and (usually or len(schema.fields) > 1):
        return [Problem(None, None, "layout", "No field was found: this is another layout, or an error page")]
    return []
