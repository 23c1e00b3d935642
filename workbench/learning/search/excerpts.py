"""The part of a page that is searched: a few of its given records, and its long lists without their middle."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from workbench.learning.examples import Anchor, Example, Study
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.json_tables import unfold_json
from workbench.runtime.documents.text import has_letters

LONGEST_RUN = 400  # elements under one parent
_KEPT_AT_END = 20  # totals and notes stand there
_KEPT_FOR_A_TEXT = 5  # rows
_CLICKED_ROWS = 20


def is_long(document: Document) -> bool:
    """Tell whether a page has a list that is searched without its middle."""
    return bool(document.select(f":nth-child({LONGEST_RUN + 1})"))


def telling_records(example: Example) -> list[int]:
    """Return the first two and the last, those that were clicked, and one with and one without each field."""
    records, clicked = example.records, example.rows
    numbers = range(len(records))
    chosen = {*numbers[:2], *numbers[-1:], *list(clicked)[:_CLICKED_ROWS]}
    firsts: dict[tuple[str, bool], int] = {}
    for number, record in enumerate(records):
        for name, value in record.items():
            firsts.setdefault((name, bool(value)), number)
    chosen.update(firsts.values())
    return sorted(number for number in chosen if number in clicked or any(records[number].values()))


def excerpt_of(study: Study, numbers: Sequence[int] = (), with_json: bool = False) -> Study:
    """Return a study of these records alone. The document is a copy where anything is cut from it or added."""
    example = study.example
    at = {number: place for place, number in enumerate(numbers)}
    part = replace(
        example,
        records=[example.records[number] for number in numbers],
        complete=False,
        anchors={(at[number], name): anchor for (number, name), anchor in example.anchors.items() if number in at},
        rows={at[number]: anchor for number, anchor in example.rows.items() if number in at},
    )
    if not with_json and not is_long(study.document):
        return Study(part, study.document)
    document = example.page.parse()
    if with_json:
        unfold_json(document)
    anchors = [*part.anchors.values(), *part.rows.values(), *part.rejected]
    nodes = {anchor: node for anchor in anchors if (node := anchor.find(document)) is not None}
    thin_out(document, LONGEST_RUN, list(nodes.values()), _telling_texts(part))
    moved = {anchor: Anchor.at(document, node) for anchor, node in nodes.items()}
    part = replace(
        part,
        anchors={key: moved[anchor] for key, anchor in part.anchors.items() if anchor in moved},
        rows={key: moved[anchor] for key, anchor in part.rows.items() if anchor in moved},
        rejected=[moved[anchor] for anchor in part.rejected if anchor in moved],
    )
    return Study(part, document)


def _telling_texts(example: Example) -> list[list[str]]:
    """Return for each record the words by which its row is known, or failing those its figures."""
    found = []
    for record in example.records:
        texts = [value for value in record.values() if isinstance(value, str) and value.strip()]
        found.append([word for text in list(filter(has_letters, texts)) or texts for word in text.split()])
    return found


def thin_out(
    document: Document, longest: int, needed: Sequence[Node] = (), texts: Collection[Sequence[str]] = ()
) -> None:
    """Take the middle out of each very long list, so that 50,000 rows cost no more than `longest`.

    The rows that hold a `needed` element stay, and so do those with most words of each of the `texts`.
    """
    kept = {document.key(holder) for node in needed for holder in document.lineage(node)}
    pending = [document.root]
    while pending:
        children = document.children(pending.pop())
        if len(children) > longest:
            first, middle, last = (
                children[: longest // 2],
                children[longest // 2 : -_KEPT_AT_END],
                children[-_KEPT_AT_END:],
            )
            kept.update(map(document.key, _holding(document, middle, texts)))
            for child in middle:
                if document.key(child) in kept:
                    first.append(child)
                else:
                    child.decompose()
            children = first + last
        pending += children


def _holding(document: Document, rows: list[Node], texts: Collection[Sequence[str]]) -> list[Node]:
    sources = list(map(document.source, rows)) if texts else []
    found = []
    for words in texts:
        options = list(range(len(rows)))
        for word in sorted(words, key=len, reverse=True):
            options = [number for number in options if word in sources[number]] or options
        found += [rows[number] for number in options[:_KEPT_FOR_A_TEXT] if len(options) < len(rows)]
    return found
