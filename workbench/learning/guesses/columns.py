"""Guess a listing's first records from its headers and from what its columns look like."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from workbench.learning.examples import Anchor, Example, Study
from workbench.learning.guesses.concepts import concept_of
from workbench.learning.locate.index import Index
from workbench.learning.reads.names import generated, words_of
from workbench.learning.reads.selectors import Twins
from workbench.runtime.checks.constraints import broken_constraints
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.grid import Grids
from workbench.runtime.documents.outline import in_margin
from workbench.runtime.documents.text import normal, one_line
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.values.formats import Formats, Unreadable
from workbench.runtime.values.types import Value
from workbench.runtime.values.value_type import Setting

_LEAST_ROWS, _ROWS_SEEN, _GROUPS, _DEPTH = 3, 40, 30, 8
_MOSTLY = 0.8
_ENOUGH, _MARGIN = 1.0, 0.4  # a column needs this much evidence, and this much more than the next one
_NAME = re.compile(r"^(?=.*[^\W\d_]{2})(?!.*(?:\d%|[$€£]\d|\.\.\.$))")  # words, with no amount, and not cut short
_TICKER = re.compile(r"[A-Z]{1,5}(?:\.[A-Z])?")


@dataclass
class Column:
    link: str | None  # the attribute, for a column of addresses
    cells: dict[int, tuple[Node, str]] = field(default_factory=dict)  # by row


def guessed_example(schema: Schema, study: Study) -> Example | None:
    """Two records from the group of like elements that fits the schema best."""
    setting, document = study.setting(Formats(decimal_mark=".")), study.document
    best: tuple[float, dict[str, Column]] = (0.0, {})
    for rows in sorted(_groups(document), key=len, reverse=True)[:_GROUPS]:
        columns = [column for column in _columns(document, rows) if len(column.cells) >= _MOSTLY * (len(rows) - 1)]
        score, chosen = _assign(schema, document, columns, setting)
        if (
            2 * len(chosen) >= len(schema.fields)
            and any(_telling(schema.field(name)) for name in chosen)
            and score + len(rows) / 100 > best[0]
        ):
            best = (score + len(rows) / 100, chosen)
    if len(best[1]) < min(2, len(schema.fields)):
        return None
    shared = sorted(set.intersection(*(set(_fitting(schema.field(n), c, setting)) for n, c in best[1].items())))
    cells = [{name: column.cells[row] for name, column in best[1].items()} for row in shared[:2]]
    anchors = {(n, name): Anchor.at(document, node) for n, row in enumerate(cells) for name, (node, _) in row.items()}
    records = [{name: text for name, (_, text) in row.items()} for row in cells]
    rows_at = {n: anchor for (n, _), anchor in anchors.items()}
    return Example(study.page, records, complete=False, anchors=anchors, rows=rows_at) if records else None


def _telling(field: Field) -> bool:
    """Names and links alone fit any menu."""
    return field.is_typed or concept_of(field).looks == "code"


def _groups(document: Document) -> Iterator[list[Node]]:
    index = document.aid(Index)
    groups: dict[tuple[int, str], list[Node]] = defaultdict(list)
    for node in document.select("body *"):
        start, end = index.span(node)
        if start < end <= index.shown_length and document.tag(node) not in ("td", "th", "option"):
            groups[document.key(document.parent(node)), document.tag(node)].append(node)
    for rows in groups.values():
        if len(rows) >= _LEAST_ROWS and not in_margin(document, rows[0]):
            yield rows[:_ROWS_SEEN]


def _columns(document: Document, rows: list[Node]) -> list[Column]:
    columns: dict[tuple[object, ...], Column] = {}
    for number, row in enumerate(rows):
        pending: list[tuple[Node, tuple[object, ...]]] = [(row, ())]
        while pending:
            node, path = pending.pop()
            if text := one_line(" ".join(item for item in document.contents(node) if isinstance(item, str))).lstrip(
                "-– "
            ):
                columns.setdefault(path, Column(None)).cells[number] = (node, text)
            for attr in ("href", "src"):
                if address := document.attributes(node).get(attr):
                    columns.setdefault((*path, attr), Column(attr)).cells[number] = (node, address)
            for child in document.children(node)[::-1] if len(path) < _DEPTH else ():
                if not document.unshown(child) and document.tag(child) != "th":
                    pending.append((child, (*path, (document.tag(child), document.aid(Twins).place(child)[0]))))
    return list(columns.values())


def _assign(
    schema: Schema, document: Document, columns: list[Column], setting: Setting
) -> tuple[float, dict[str, Column]]:
    scores = {f.name: [_evidence(f, document, column, setting) for column in columns] for f in schema.fields}
    chosen: dict[str, int] = {}
    for name in sorted(scores, key=lambda name: -max(scores[name], default=0)):
        free = sorted((n for n in range(len(columns)) if n not in chosen.values()), key=lambda n: -scores[name][n])
        texts = [[text for _, text in columns[n].cells.values()] for n in free]
        rival = next((scores[name][n] for n, other in zip(free, texts, strict=True) if other != texts[0]), 0.0)
        if free and scores[name][free[0]] >= max(_ENOUGH, rival + _MARGIN):
            chosen[name] = free[0]
    return sum(scores[name][n] for name, n in chosen.items()), {name: columns[n] for name, n in chosen.items()}


def _fitting(field: Field, column: Column, setting: Setting) -> dict[int, Value]:
    """By row, the cells that are of the field's type and within its constraints."""
    values = {}
    for row, (_, text) in column.cells.items():
        try:
            parsed = field.value_type.parse(text, setting)
        except Unreadable:
            continue
        if parsed.value is not None and not parsed.words and not any(broken_constraints(field, text, parsed.value)):
            values[row] = parsed.value
    return values


def _evidence(field: Field, document: Document, column: Column, setting: Setting) -> float:
    """Zero when the column cannot be this field."""
    texts = [text for _, text in column.cells.values()]
    if column.link != (field.value_type.attribute if field.is_link else None):
        return 0.0
    fitting = list(_fitting(field, column, setting).values())
    if len(fitting) < _MOSTLY * len(texts) or len(set(texts)) < 2:
        return 0.0
    node = list(column.cells.values())[-1][0]
    classes = [
        name
        for holder in (node, document.parent(node))
        for name in document.attributes(holder).get("class", "").split()
    ]
    called = " ".join([*document.aid(Grids).headers_of(node)[:1], *(name for name in classes if not generated(name))])
    concept = concept_of(field)
    named = any(words_of(label) and words_of(label) <= words_of(called) for label in concept.labels)
    return named + _looks(
        field, concept.looks, texts, [field.value_type.amount(value) or Decimal(0) for value in fitting], called
    )


def _looks(field: Field, looks: str | None, texts: list[str], amounts: list[Decimal], called: str) -> float:
    def share(pattern: str | re.Pattern[str]) -> float:
        return sum(bool(re.search(pattern, normal(text))) for text in texts) / len(texts)

    distinct = len(set(texts)) / len(texts)
    if looks == "code":
        return 1.5 * distinct if share(f"^{_TICKER.pattern}$") >= _MOSTLY else -1.0
    if looks == "name" and not field.is_link:
        wordy = share(_NAME) * (1 - share(f"^{_TICKER.pattern}$"))
        return (1.3 * distinct * wordy if wordy >= _MOSTLY else -1.0) - 0.5 * (sum(map(len, texts)) > 120 * len(texts))
    if field.type == "percent":
        falling = amounts == sorted(amounts, reverse=True)
        return (1.0 if share("%") >= _MOSTLY or "%" in called else 0.0) + 0.6 * falling - 0.5 * (min(amounts) < 0)
    if field.type == "money":
        large = looks == "large" and sorted(amounts)[len(amounts) // 2] >= 10_000
        return share(r"[$€£¥]") + 0.5 * large
    return 0.0 if field.type in ("text", "number") else distinct if field.is_link else 1.0
