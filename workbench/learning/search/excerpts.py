"""The part of a page that is searched: a few of its given records, and its long lists without their middle."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from workbench.learning.examples import Anchor, Example, Study
from workbench.learning.search.thinning import Thinning, has_more_children_than
from workbench.runtime.documents.document import Document
from workbench.runtime.documents.json_tables import has_json_tables, unfold_json
from workbench.runtime.documents.text import has_letters

LONGEST_RUN = 400  # elements under one parent
_CLICKED_ROWS = 20


def _is_long(document: Document) -> bool:
    """Tell whether a page has a list that is searched without its middle."""
    return has_more_children_than(document, LONGEST_RUN)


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
    document = study.document
    if with_json and has_json_tables(document):
        document = example.page.parse()
        unfold_json(document)
    if not _is_long(document):
        return Study(part, document)
    anchors = [*part.anchors.values(), *part.rows.values(), *part.rejected]
    nodes = {anchor: node for anchor in anchors if (node := anchor.find(document)) is not None}
    thinning = Thinning(document, LONGEST_RUN, list(nodes.values()), _telling_texts(part))
    document = type(document).of(thinning.markup(), document.url)
    moved = {
        anchor: Anchor.at(document, document.along(thinning.places_of(node))[-1]) for anchor, node in nodes.items()
    }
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
