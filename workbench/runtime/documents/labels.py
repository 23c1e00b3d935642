"""The label of an element: the shown text just before it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from .document import UNSHOWN_TAGS, Document, Node
from .text import label_key, one_line, squeezed, trim

MANY = 20  # elements; asking fewer one by one is quicker than sifting them first
LONGEST_LABEL = 40
_LONGEST = 200


def could_be_label(text: str) -> bool:
    wordy = re.search(r"[^\W\d_]{2}", text) and len(re.findall(r"\d", text)) < 3
    return len(text) <= LONGEST_LABEL and bool(wordy)


def _is_word(text: str) -> bool:
    """A lone colon belongs to the label before it."""
    return trim(text) not in ("", ":")


def text_before(document: Document, node: Node) -> str:
    """The last piece of shown text before an element."""
    for holder in document.lineage(node):
        levels = [document.siblings(holder, backwards=True)]
        while levels:
            item = next(levels[-1], None)
            if item is None:
                levels.pop()
            elif isinstance(item, str):
                if _is_word(item):
                    return one_line(item)
            elif not document.unshown(item):
                levels.append(reversed(document.contents(item)))
    return ""


def starting_after(document: Document, holder: Node, place: int) -> Iterator[Node]:
    """The elements whose label is one of an element's texts: those that start before the next shown text."""
    # Each level says whether it is shown. A text that is not shown ends only its own level.
    levels: list[tuple[Iterator[Node | str], bool]] = [(iter(document.contents(holder)[place + 1 :]), True)]
    outwards = document.lineage(holder)
    while levels:
        item = next(levels[-1][0], None)
        if item is None:
            levels.pop()
            if not levels and (outer := next(outwards, None)) is not None and not document.unshown(outer):
                levels.append((document.siblings(outer), True))
        elif not isinstance(item, str):
            yield item
            levels.append((iter(document.contents(item)), not document.unshown(item)))
        elif _is_word(item):
            while levels and levels.pop()[1]:
                pass
            if not levels:
                return


@lru_cache(maxsize=4096)
def _telling_word(label: str) -> str:
    """Letters that every spelling of the label has together. A soft hyphen among them makes another label."""
    word: str = max(re.findall("[A-Za-z]+", label.removesuffix("(s)")), key=len, default="")
    return word.rstrip("sS").lower()


def _spells(text: str, label: str) -> bool:
    return len(text) < _LONGEST and _telling_word(label) in text.lower() and label_key(text) == label_key(label)


class Labels:
    """A document's labels, each looked up once."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._before: dict[int, str] = {}
        self._following: dict[str, set[int]] = {}

    def of(self, node: Node) -> str:
        key = self._document.key(node)
        if key not in self._before:
            self._before[key] = text_before(self._document, node)
        return self._before[key]

    def after(self, label: str, nodes: list[Node]) -> list[Node]:
        """Those of the elements that have this label."""
        if len(nodes) >= MANY and len(_telling_word(label)) > 1:
            following = self._followers(label)
            nodes = [node for node in nodes if self._document.key(node) in following]
        return [node for node in nodes if _spells(self.of(node), label)]

    def _followers(self, label: str) -> set[int]:
        document = self._document
        if label not in self._following:
            keys = self._following[label] = set()
            for holder in document.holding(_telling_word(label)):
                if document.tag(holder) in UNSHOWN_TAGS and not document.children(holder):
                    continue
                for place, item in enumerate(document.contents(holder)):
                    if isinstance(item, str) and _spells(one_line(item), label):
                        keys.update(map(document.key, starting_after(document, holder, place)))
        return self._following[label]


@lru_cache(maxsize=4096)
def _in_order(start: str) -> re.Pattern[str]:
    """Matches a text that has these letters in this order, whatever stands between them."""
    letters = re.findall("[a-z]", squeezed(start))[:12]
    return re.compile("".join(f"[^{letter}]*+{letter}" for letter in letters))


def is_spelled_in(key: str, source: str) -> bool:
    """A quick test that an element passes if its shown text starts with a label key, and seldom otherwise."""
    return bool(_in_order(key).match(_folded(source)))


def starting_with(document: Document, text: str, nodes: list[Node]) -> list[Node]:
    """Those of the elements whose shown text starts with this one."""
    start = label_key(text)
    if len(nodes) > 1:
        nodes = [node for node in nodes if is_spelled_in(start, document.source(node))]
    return [node for node in nodes if label_key(document.text(node)[:_LONGEST]).startswith(start)]


def _folded(text: str) -> str:
    return text.lower() if text.isascii() else squeezed(squeezed(text).casefold())
