"""Cut a page down to a budget for a prompt, keeping the regions round the anchors."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from html import escape

from workbench.learning.locate.index import Index
from workbench.learning.locate.leaves import linked_leaves
from workbench.learning.reads.names import generated
from workbench.learning.vocabulary import vocabulary
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.outline import MARGIN_TAGS
from workbench.runtime.documents.text import one_line, shortened

SHARE, LEAST, MOST = 20, 3000, 24_000  # a twentieth of the page, within these numbers of characters
_TEXT = 200  # characters
_ANCHORED_TEXT = 600  # characters
_METADATA_SHARE = 4  # metadata gets one part in this many
_ALIKE = 12  # elements of one kind make a long list
_BACKWARDS = 3  # what stands before a value counts as this many times further off than what follows it
_DULL = 2  # a menu, or a later item of a list, adds this many times its distance
_IN_MARGIN = 500  # elements, added to the distance
_KEPT_ATTRIBUTES = (
    *("id", "class", "itemprop", "data-testid", "href", "src", "data-src", "datetime", "content", "title"),
    *("colspan", "rowspan"),
)
_WRAPPERS = ("div", "span", "tbody", "html", "body", "font", "center")
_MARGINS = (*MARGIN_TAGS, "select")
_META = 'meta[property^="og:"], meta[name="author"], meta[name="description"], meta[itemprop]'


def budget_for(raw_length: int) -> int:
    return max(LEAST, min(MOST, raw_length // SHARE))


def pruned(document: Document, budget: int, anchors: Sequence[Node] = ()) -> str:
    """Metadata, then the body's most telling elements with their named ancestors."""
    metadata, room = [], budget // _METADATA_SHARE
    for line in dict.fromkeys(_metadata(document)):
        if len(line) < room:
            metadata.append(line)
            room -= len(line) + 1
    room = budget - sum(len(line) + 1 for line in metadata)
    kept: dict[int, str] = {}  # the opening tag of each element to show
    texts: dict[int, int] = {}  # how much of its own text
    anchored = {document.key(node) for node in anchors}
    for node in _by_interest(document, anchors):
        added = {
            document.key(n): _opening(document, n, n is node)
            for n in document.lineage(node)
            if document.key(n) not in kept
        }
        length = _ANCHORED_TEXT if document.key(node) in anchored else _TEXT
        own = sum(len(_shown(item, length)) for item in document.contents(node) if isinstance(item, str))
        cost = own + sum(len(tag) + len(tag.partition(" ")[0]) + 2 for tag in added.values() if tag)
        if cost <= room:
            room -= cost
            kept |= added
            texts[document.key(node)] = length
    return "\n".join([*metadata, "".join(_written(document, kept, texts))])


def _shown(text: str, length: int) -> str:
    return escape(shortened(one_line(text), length), quote=False)


def _metadata(document: Document) -> Iterator[str]:
    leaves = [leaf for leaf in document.aid(linked_leaves) if "@id" not in leaf.path]
    about_site = vocabulary()["about_site"]
    seen: Counter[str] = Counter()
    lines = []
    for leaf in leaves:
        path = next(leaf.ways()).path
        seen[path] += 1
        if seen[path] < 3:
            line = f"JSON-LD {path} = {_shown(leaf.text, _TEXT)}"
            lines.append((leaf.path[0] in about_site, path.count(".") + seen[path], line))
    for node in document.select(_META):
        attributes = document.attributes(node)
        name = next(
            f'{key}="{escape(attributes[key])}"' for key in ("property", "name", "itemprop") if key in attributes
        )
        lines.append((False, 2, f'<meta {name} content="{_shown(attributes.get("content", ""), _TEXT)}">'))
    return (line for *_, line in sorted(lines, key=lambda entry: entry[:2]))


def _by_interest(document: Document, anchors: Sequence[Node]) -> list[Node]:
    """Nearest to an anchor or the main heading first. Margins, and the later items of a long list, come last."""
    index = document.aid(Index)
    shown = [n for n in (*index.text_holders(), *document.select("img")) if index.span(n)[0] <= index.shown_length]
    shown = sorted({document.key(node): node for node in shown}.values(), key=index.span)
    starts = [index.span(node)[0] for node in shown]
    centres = [bisect_left(starts, index.span(node)[0]) for node in (*anchors, *document.select("h1, main")[:2])] or [0]
    alike: Counter[object] = Counter()
    distances = []
    for place, node in enumerate(shown):
        tags = [document.tag(holder) for holder in document.lineage(node)]
        kind = (tuple(tags), document.attributes(node).get("class"))
        alike[kind] += 1
        distance = min(max(place - centre, _BACKWARDS * (centre - place)) for centre in centres)
        distances.append(_remoteness(distance, tags, alike[kind]))
    return [*anchors, *(shown[place] for place in sorted(range(len(shown)), key=distances.__getitem__))]


def _remoteness(distance: int, tags: list[str], alike: int) -> int:
    """`tags` run from an element up to the root, and `alike` counts the elements of its kind so far."""
    remoteness = distance
    if "a" in tags[:2] and "li" in tags[:3]:  # a menu
        remoteness += _DULL * distance
    if alike > _ALIKE:
        remoteness += _DULL * distance
    if any(tag in _MARGINS for tag in tags):
        remoteness += _IN_MARGIN
    return remoteness


def _opening(document: Document, node: Node, holds_text: bool) -> str:
    """Empty for a wrapper with no lasting name."""
    tag = document.tag(node)
    kept = []
    if tag not in ("html", "body"):
        kept = list(_kept_attributes(document.attributes(node)))
    if not kept and tag in _WRAPPERS and not holds_text:
        return ""
    return f"<{' '.join([tag, *kept])}>"


def _kept_attributes(attributes: Mapping[str, str]) -> Iterator[str]:
    for name in _KEPT_ATTRIBUTES:
        value = attributes.get(name) or ""
        if name in ("id", "class"):
            value = " ".join([word for word in value.split() if not generated(word)][:2])
        if value and not value.startswith("data:"):
            yield f'{name}="{escape(shortened(value, _TEXT))}"'


def _written(document: Document, kept: dict[int, str], texts: dict[int, int]) -> Iterator[str]:
    pending: list[Node | str] = [*document.select("html")]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield item
        elif (key := document.key(item)) in kept:
            yield kept[key]
            if kept[key] and document.tag(item) != "img":
                pending.append(f"</{document.tag(item)}>")
            for part in reversed(list(document.contents(item))):
                if not isinstance(part, str):
                    pending.append(part)
                elif key in texts:
                    pending.append(_shown(part, texts[key]))
