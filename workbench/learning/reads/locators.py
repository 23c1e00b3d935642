"""Enumerate ways to find one element: its selectors, and its label, section, column and own words."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from workbench.learning import weights
from workbench.learning.reads.names import Named, names_of, tag_name, words_of
from workbench.learning.reads.selectors import PAGE_TAGS, selectors
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.grid import Grid, Grids, Slot, cell_of
from workbench.runtime.documents.labels import LONGEST_LABEL, Labels, could_be_label
from workbench.runtime.documents.outline import Outline
from workbench.runtime.documents.text import has_digits, label_key, text_key
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.scopes import Listing, Scope

Located = tuple[float, Elements]

_LABEL_TAGS = ("th", "dt", "label", "b", "strong", "td")
_LABEL_CLASS = re.compile(r"label|(?:heading|key|term)\b", re.IGNORECASE)
_TWINS = 3  # a text that stands before more elements than this is no label
_COMMON_TAGS = ("a", "div", "span")  # with a label alone, these take whatever comes next
_REMARK = re.compile(r"\s*[(\[][^()\[\]]*\d[^()\[\]]*[)\]]$")  # as a file's size is, in "Agenda (PDF 2MB)"


def _known(document: Document) -> dict[tuple[Listing, int, frozenset[str]], list[Located]]:
    return {}


def locators(scope: Scope, node: Node, hints: frozenset[str]) -> list[Located]:
    """Cheapest first. Each finds the element, and perhaps others too."""
    known = scope.document.aid(_known)
    key = (scope.listing, scope.document.key(node), hints)
    if key not in known:
        plain = selectors(scope, node, hints)
        found = [(cost, Elements(css)) for cost, css in plain]
        if tag_name(scope.document, node) not in PAGE_TAGS:
            choices = _choices(tag_name(scope.document, node), plain)
            found += _by_label(scope, node, hints, choices)
            found += _by_column(scope, node, hints)
            found += _by_own_words(scope.document, node, hints, choices)
        known[key] = sorted(found, key=lambda pair: pair[0])
    return known[key]


def label_cost(label: str, hints: frozenset[str], unmarked: float = weights.TEXT_AS_LABEL) -> float:
    """`unmarked` is its cost when it neither names the field nor ends in a colon."""
    if hints & words_of(label):
        return weights.NAMED_LABEL
    if label.rstrip().endswith(":"):
        return weights.LABEL
    return unmarked + weights.DIGITS_IN_LABEL if has_digits(label) else unmarked


def _choices(tag: str, plain: list[Named]) -> list[Named]:
    """The few selectors that go with a text, each with what it adds to the cost."""
    firm = [css for _, css in plain if not Elements(css).counts]
    order = [*firm[:1], tag, *firm[1:2]] if tag in _COMMON_TAGS else [tag, *firm[:2]]
    return [(weights.NEXT_CHOICE * number, css) for number, css in enumerate(dict.fromkeys(order))]


def _by_label(scope: Scope, node: Node, hints: frozenset[str], choices: list[Named]) -> Iterator[Located]:
    document = scope.document
    label = document.aid(Labels).of(node)
    if not could_be_label(label) or not _in_record(scope, label) or scope.is_other_cell(node, label):
        return
    cost = label_cost(label, hints, _cost_by_tag(document, node, label))
    label = label.rstrip(": ")
    for extra, css in choices:
        yield cost + extra, Elements(css, after_label=label)
    extra, css = choices[0]
    if len(Elements(css, after_label=label).nodes(scope)) > 1:  # the label stands twice
        twins = list(map(document.key, Elements(css, after_label=label).nodes(scope)))
        if len(twins) <= _TWINS and document.key(node) in twins[1:]:
            yield (
                cost + extra + weights.SECOND_LABEL,
                Elements(css, after_label=label, nth=twins.index(document.key(node))),
            )
        for section in islice(_sections(document, node, label), 2):
            yield cost + extra + weights.SECTION, Elements(css, section=section, after_label=label)


def _sections(document: Document, node: Node, label: str) -> Iterator[str]:
    """Marked headings first."""
    headings = sorted(islice(document.aid(Outline).above(node), 8), key=lambda heading: not heading.marked)
    return (head.text for head in headings if could_be_label(head.text) and label_key(head.text) != label_key(label))


def _in_record(scope: Scope, label: str) -> bool:
    """The text before a row's first cell belongs to the row above."""
    if scope.is_page:
        return True
    texts = [scope.row.line] if scope.row.line else map(scope.document.text, scope.row.members)
    return any(text_key(label) in text_key(text) for text in texts)


def is_marked_label(document: Document, node: Node) -> bool:
    """Whether the text before an element is set as a label, and does not merely come before it."""
    label = document.aid(Labels).of(node)
    return label_cost(label, frozenset(), _cost_by_tag(document, node, label)) <= weights.MARKED_LABEL


def _cost_by_tag(document: Document, node: Node, label: str) -> float:
    """Lower when the element before this one is a label or a heading with this text."""
    for holder in islice(document.lineage(node), 3):
        previous = document.sibling_element(holder, backwards=True)
        if previous is None:
            continue
        if label_key(document.text(previous)) != label_key(label):
            break
        tag = document.tag(previous)
        if tag in _LABEL_TAGS or _LABEL_CLASS.search(document.attributes(previous).get("class", "")):
            return weights.MARKED_LABEL
        if re.fullmatch("h[2-6]", tag):
            return weights.HEADING_AS_LABEL
        break
    return weights.TEXT_AS_LABEL


def _by_column(scope: Scope, node: Node, hints: frozenset[str]) -> Iterator[Located]:
    document = scope.document
    placed = document.aid(Grids).place(node, scope.listing.turned)
    if placed is None:
        return
    grid, slot = placed
    inside = [tag_name(document, node)]
    if document.key(cell_of(document, node)) != document.key(node):
        inside = [css for _, css in names_of(document, node, hints)[:2]]
    width = max(header.columns.stop for header in grid.headers) if grid.headers else 0
    titles = {header.text for header in grid.headers if len(header.columns) == width > 1}  # they name no column
    above = [header for header in grid.over(slot.columns) if header.tier < slot.rows.start]
    headers = [one.text for one in above if one.text not in titles and not _is_a_record(grid, one.tier, slot)]
    for extra, path in _header_paths(headers, is_marked=bool(grid.head)):
        cost = label_cost(path[-1], hints) + weights.COLUMN_ON_PAGE if scope.is_page else weights.COLUMN
        for number, css in enumerate(inside):
            yield cost + extra + weights.NEXT_CHOICE * number, Elements(css, column=path)


def _is_a_record(grid: Grid, tier: int, slot: Slot) -> bool:
    """Return whether a row under an unmarked table's first has figures where a neighbour or a cell's row has them."""
    document = grid.document
    if grid.head or not tier or len(document.children(grid.rows[0])) < 2:
        return False

    def figures(row: int) -> list[bool]:
        return [has_digits(document.text(cell)) for cell in document.children(grid.rows[row])]

    return any(figures(tier)) and figures(tier) in map(figures, {tier - 1, tier + 1, slot.rows.start} - {0})


def _header_paths(headers: list[str], is_marked: bool) -> Iterator[tuple[float, tuple[str, ...]]]:
    """The whole path, where the table marks its headers, and each of the lowest on its own."""
    headers = [text for text in headers if len(text) <= 2 * LONGEST_LABEL and (is_marked or _is_wordy(text))]
    lasting = [text for text in headers if not has_digits(text)] or headers  # a date above a column moves on
    if is_marked and len(lasting) > 1:
        yield 0.0, tuple(lasting)
    if is_marked and len(headers) > len(lasting):
        yield weights.NEXT_CHOICE, tuple(headers)
    for text in headers[-2:]:
        extra = weights.PART_OF_HEADER if is_marked and len(lasting) > 1 else 0.0
        yield extra if _is_wordy(text) else extra + weights.DIGITS_IN_LABEL, (text,)


def _is_wordy(text: str) -> bool:
    return "%" in text or any(map(str.isalpha, text))


def _by_own_words(document: Document, node: Node, hints: frozenset[str], choices: list[Named]) -> Iterator[Located]:
    if document.tag(node) not in ("a", "button"):
        return
    text = _REMARK.sub("", document.text(node))
    if could_be_label(text):
        for extra, css in choices:
            yield min(weights.OWN_WORDS, label_cost(text, hints)) + extra, Elements(css, with_text=text)
