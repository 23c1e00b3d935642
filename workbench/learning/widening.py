"""Widen a listing's rows to records that were not read."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from workbench.learning.examples import Anchor, Study
from workbench.learning.marking import mark
from workbench.runtime.checks.problems import Kind, Problem
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.text import has_letters, squeezed, word_spans
from workbench.runtime.rules.extraction import Traced, trace
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.texts import as_list

_NAME = re.compile(r"[A-Za-z][A-Za-z_-]*")
_LEVELS = 4  # below the element that holds a lone record, at which its row may be
_ANCESTORS = 3  # that a selector may name
_OF_A_NEW_PLACE = (Kind.MOVED,)  # that a value stands elsewhere is what was asked about


def widened(rules: Ruleset, study: Study, nodes: Sequence[Node]) -> Ruleset | None:
    """Return rules that read these elements as records too, with no new problem and the other records as before."""
    before = trace(rules, study.page, study.document)
    for selectors in _selectors(study.document, nodes):
        wider = _with_selectors(rules, before.result.variant, selectors)
        if _reads_them(before, trace(wider, study.page, study.document), nodes):
            return wider
    return None


def with_answered_rows(rules: Ruleset, studies: Sequence[Study]) -> tuple[Ruleset, list[Study]]:
    """Return the rules with rows for the unread records that an answer stands in, and the answers tied to those rows.

    Their fields are yet to be learned. Without rows there, an answer would be taken for another row's.
    """
    if not any(variant.surroundings for variant in rules.variants):
        return rules, list(studies)
    tied = []
    for study in studies:
        document, example, traced = study.document, study.example, mark(rules, study).traced
        result = traced.result
        unread = [node for found in result.problems if found.kind is Kind.ROWS for node in found.elements_in(document)]
        answered = _answered(study, unread, traced) if unread else {}
        if answered:
            selectors = (_selector_within(document, node, unread) for node in answered.values())
            rules = _with_selectors(rules, result.variant, list(dict.fromkeys(selectors)))
            anchors = {record: Anchor.at(document, node) for record, node in answered.items()}
            study = Study(replace(example, rows=anchors | dict(example.rows)), document)
        tied.append(study)
    return rules, tied


def _answered(study: Study, unread: Sequence[Node], traced: Traced) -> dict[int, Node]:
    """Return by record the one element in which it was clicked, or that has most of its texts that no row has."""
    document = study.document
    read = squeezed(" ".join(entry.text for entry in traced.entries))
    found = {}
    for record, given in enumerate(study.example.records):
        clicks = [study.row_anchor(record), *(study.anchor(record, name) for name in given)]
        texts = [text for cell in given.values() for text in as_list(cell)]
        words = [text for text in texts if has_letters(text) and squeezed(text) not in read]
        nodes = [node for node in unread if any(click is not None and document.holds(node, click) for click in clicks)]
        if not nodes and words:
            counts = [sum(bool(word_spans(document.text(node), text)) for text in words) for node in unread]
            nodes = [node for node, count in zip(unread, counts, strict=True) if count == max(counts) > 0]
        if len(nodes) == 1:
            found[record] = nodes[0]
    return found


def _selector_within(document: Document, node: Node, unread: Sequence[Node]) -> str:
    """Return the loosest selector for an element that matches only unread records, or else the strictest."""
    keys = set(map(document.key, unread))
    selectors = [_selector(document, node, ancestors) for ancestors in range(1, _ANCESTORS + 1)]
    return next((css for css in selectors if keys.issuperset(map(document.key, document.select(css)))), selectors[-1])


def _with_selectors(rules: Ruleset, index: int, selectors: Sequence[str]) -> Ruleset:
    variant = rules.variant(index)
    assert variant.rows is not None
    rows = replace(variant.rows, css=", ".join([variant.rows.css, *selectors]), one_table=False)
    if rows.surroundings:
        rows = replace(rows, surroundings=replace(rows.surroundings, is_one_list=False))
    return rules.with_variant(index, variant.model_copy(update={"rows": rows}))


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
