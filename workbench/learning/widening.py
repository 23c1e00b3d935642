"""Widen a listing's rows to records that were not read, where the fields' rules read those too."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from workbench.learning.examples import Study
from workbench.runtime.checks.problems import Kind, Problem
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.rules.extraction import Traced, trace
from workbench.runtime.rules.ruleset import Ruleset

_NAME = re.compile(r"[A-Za-z][A-Za-z_-]*")
_LEVELS = 4  # below the element that holds a lone record, at which its row may be
_ANCESTORS = 3  # that a selector may name
_OF_A_NEW_PLACE = (Kind.MOVED,)  # that a value stands elsewhere is what was asked about


def widened(rules: Ruleset, study: Study, nodes: Sequence[Node]) -> Ruleset | None:
    """Return rules that read these elements as records too, with no new problem and the other records as before."""
    before = trace(rules, study.page, study.document)
    index = before.result.variant
    variant = rules.variant(index)
    if variant.rows is None:
        return None
    for selectors in _selectors(study.document, nodes):
        rows = replace(variant.rows, css=", ".join([variant.rows.css, *selectors]), one_table=False)
        if rows.surroundings:
            rows = replace(rows, surroundings=replace(rows.surroundings, is_one_list=False))
        wider = rules.with_variant(index, variant.model_copy(update={"rows": rows}))
        if _reads_them(before, trace(wider, study.page, study.document), nodes):
            return wider
    return None


def _selectors(document: Document, nodes: Sequence[Node]) -> Iterator[list[str]]:
    """Yield selectors for the elements, the loosest first, and then for the largest element in each."""
    for _ in range(_LEVELS):
        for ancestors in range(1, _ANCESTORS + 1):
            yield list(dict.fromkeys(_selector(document, node, ancestors) for node in nodes))
        nodes = [
            max(document.children(node), key=lambda child: len(document.text(child)), default=node) for node in nodes
        ]


def _selector(document: Document, node: Node, ancestors: int) -> str:
    """Return a selector with no `tbody`, which one of the engines does not add."""
    steps = [outer for outer in document.lineage(node) if document.tag(outer) != "tbody"][: ancestors + 1]
    css = ""
    for step in reversed(steps):
        names = filter(_NAME.fullmatch, document.attributes(step).get("class", "").split())
        tag = document.tag(step) if _NAME.match(document.tag(step)) and ":" not in document.tag(step) else "*"
        joint = " " if tag == "tr" else " > "
        css += (joint if css else "") + ".".join([tag, *list(names)[:1]])
    return css


def _reads_them(before: Traced, after: Traced, nodes: Sequence[Node]) -> bool:
    rows = {after.row_at(node) for node in nodes}
    if None in rows or Counter(map(str, before.result.records)) - Counter(map(str, after.result.records)):
        return False
    filled = set.intersection(*({name for name, text in texts.items() if text} for texts in before.result.texts))
    if not all(texts[name] for texts in after.result.texts for name in filled):
        return False
    return not _doubts(after.result.problems) - _doubts(before.result.problems)


def _doubts(problems: Sequence[Problem]) -> Counter[tuple[Kind, str | None]]:
    return Counter((found.kind, found.field) for found in problems if found.kind not in _OF_A_NEW_PLACE)
