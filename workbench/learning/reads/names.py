"""Ways to name one element in CSS, and which names are likely to last."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from workbench.learning import weights
from workbench.learning.vocabulary import vocabulary
from workbench.runtime.documents.cascade import element_names
from workbench.runtime.documents.document import Document, Node

Named = tuple[float, str]  # cost and selector

_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*")
_MEANINGFUL = ("itemprop", "property", "data-testid", "data-test", "data-test-id", "data-qa", "data-cy", "data-field")
_TELLING_TAGS = ("h1", "title", "time", "address")
_WORD_LISTS = ("headers", "itemprop")  # attributes whose words each count on their own
_LANDMARKS = ("main", "article")
_NEVER_NAMES = re.compile(r"class|id|style|content|value|href|src|srcset|alt|d|lang|target|datetime|on.*")
_NAMING = (("name", "meta"), ("rel", "link"), ("name", "input"))
_LINK_PART = re.compile(r"^(?:tel|mailto):|/[A-Za-z-]{3,20}/|//(?:www\.)?[a-z-]+\.|/[A-Za-z]{3,30}\.[a-z]+(?=\?)")
_ID_ENDING = re.compile(r"\d[-_$]([A-Za-z][A-Za-z_]{4,})(?:_\d+)?$")
_ROW_COUNTER = re.compile(r"(.{6,}_)\d{1,2}")
_LOOKS = ("width", "height", "align", "valign", "border", "bgcolor", "color", "size", "colspan", "rowspan", "loading")
_GENERATED_PREFIX = re.compile(r"(?:css|sc|jsx|jss|svelte|emotion|ng|astro|styled|data-v|ember|yui|ext-gen)[-_\d]|_")
_MODULE_CLASS = re.compile(r"([A-Za-z][\w-]*?[A-Za-z](?:__|--|_))[\w-]{5,8}(?:_\d+)?")
_STATE = re.compile(
    r"(?:^|[-_])(?:odd|even|first|last|active|selected|current|alt|open|hover|loaded|lazyloaded)$|^(?:is|has|js|no)-"
)
_STYLING = re.compile(
    r"[:/\[.!]|^-?(?:[mp][trblxyse]?|w|h|z|gap|col|cols|row|span|grid|flex|text|font|bg|border|rounded|items|justify|max|min"
    r"|space|leading|tracking|align|float|pull|d|u|order|offset|shadow|overflow|object|self|top|left|right|small|large|medium)"
    r"(?:[-_]|\d|$)|^(?:clearfix|clear|container|wrapper|wrap|inner|block|inline|relative|absolute|hidden|bold|center"
    r"|uppercase|column|columns|cf|group)$"
)
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_PLAIN_TAG = re.compile(r"[a-z][a-z0-9-]*")


@lru_cache(maxsize=65536)
def generated(name: str) -> bool:
    """Whether a class or id looks made by a build tool or from a record's number."""
    if _GENERATED_PREFIX.match(name) or re.search(r"\d{3}", name) or len(name) > 80:
        return True
    return any(_scrambled(piece) for piece in re.split(r"[-_:]", name))


def escape(name: str) -> str:
    """A name as a selector writes it. Nearly all need no escape, and soupsieve is slow to import."""
    if _PLAIN_NAME.fullmatch(name):
        return name
    import soupsieve

    return soupsieve.escape(name)


def _scrambled(piece: str) -> bool:
    if len(piece) < 5:
        return False
    if re.search(r"\d[A-Za-z]+\d|[A-Za-z]\d+[A-Za-z]{1,2}$|^\d+[A-Za-z]+\d*$|^[a-f\dx]*\d[a-f\d]*$", piece):
        return True
    words = _WORDS.findall(piece)
    if re.search(r"\d", piece) and re.search(r"[A-Z]{2}[a-z]|[A-Z]\d[A-Z]", piece):
        return True
    return len(words) > 2 and sum(map(len, words)) / len(words) < 2.7


def is_teaser(document: Document, node: Node) -> bool:
    """Whether an element is named like a box of other items."""
    attributes = document.attributes(node)
    names = f"{attributes.get('class', '')} {attributes.get('id', '')}".lower()
    return any(stem in names for stem in vocabulary()["teaser_stems"])


@lru_cache(maxsize=16384)
def words_of(name: str) -> frozenset[str]:
    return frozenset(word.lower().removesuffix("s") for word in _WORDS.findall(name) if len(word) > 2) - {"url"}


def tag_name(document: Document, node: Node) -> str:
    tag = document.tag(node)
    return tag if _PLAIN_TAG.fullmatch(tag) else "*"


def css_string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def lasting_names(document: Document, node: Node) -> list[str]:
    """A few of an element's classes and its id, as selectors, less those that belong to one page or moment."""
    names = element_names(document.attributes(node))
    lasting = [name for name in names if name[1:] and not generated(name[1:]) and not _STATE.search(name[1:])]
    return [name[0] + escape(name[1:]) for name in lasting[:3]]


def names_of(document: Document, node: Node, hints: frozenset[str] = frozenset()) -> list[Named]:
    """Simple selectors that match the element, cheapest first. `hints` are the words of the field's name."""
    return _names(tag_name(document, node), tuple(document.attributes(node).items()), hints)


@lru_cache(maxsize=4096)
def _names(tag: str, pairs: tuple[tuple[str, str], ...], hints: frozenset[str]) -> list[Named]:
    names = [(_tag_cost(tag), tag)]
    if tag not in ("html", "body"):  # their classes describe one page
        attributes = dict(pairs)
        names += _by_id(tag, attributes.get("id", ""), hints)
        names += _by_class(tag, attributes.get("class", "").split()[:12], hints)
        names += _by_link(tag, attributes.get("href", ""), hints)
        for name, value in pairs:
            names += _by_attribute(tag, name, value, hints)
    return sorted(names)


def _tag_cost(tag: str) -> float:
    if tag in _TELLING_TAGS:
        return weights.TELLING_TAG
    return weights.LANDMARK if tag in _LANDMARKS else weights.BARE_TAG


def _cost(name: str, hints: frozenset[str], otherwise: float) -> float:
    return weights.FIELD_NAME if hints & words_of(name) else otherwise


def _by_id(tag: str, id: str, hints: frozenset[str]) -> Iterator[Named]:
    if not id or " " in id:
        return
    if (counted := _ROW_COUNTER.fullmatch(id)) and not generated(counted[1]):
        yield _cost(counted[1], hints, weights.CLASS_STEM), f"{tag}[id^={css_string(counted[1])}]"
    elif not generated(id):
        yield _cost(id, hints, weights.STABLE_ID), f"{tag}#{escape(id)}"
    elif (ending := _ID_ENDING.search(id)) and not generated(ending[1]):
        yield _cost(ending[1], hints, weights.CLASS_STEM), f"{tag}[id*={css_string(ending[1])}]"


def _by_class(tag: str, classes: list[str], hints: frozenset[str]) -> Iterator[Named]:
    lasting = []
    for name in classes:
        if not generated(name) and not _STATE.search(name):
            cost = weights.STYLING_CLASS if _STYLING.search(name) else _cost(name, hints, weights.PLAIN_CLASS)
            lasting.append((cost, f".{escape(name)}"))
        elif (stem := _MODULE_CLASS.fullmatch(name)) and not generated(stem[1]):
            yield _cost(stem[1], hints, weights.CLASS_STEM), f"{tag}[class*={css_string(stem[1])}]"
    lasting.sort(key=lambda pair: pair[0])
    for number, (cost, css) in enumerate(lasting[:4]):
        yield cost + weights.LATER_NAME * number, tag + css
    if len(lasting) > 1:
        yield lasting[0][0] + weights.SEVERAL_CLASSES, tag + "".join(css for _, css in lasting[:3])


def _by_attribute(tag: str, name: str, value: str, hints: frozenset[str]) -> Iterator[Named]:
    if _NEVER_NAMES.fullmatch(name) or not _PLAIN_TAG.fullmatch(name) or generated(name):
        return
    if name == "rowspan":  # its number changes from group to group
        yield weights.PLAIN_CLASS, f"{tag}[rowspan]"
        return
    if name in _WORD_LISTS and (name == "headers" or " " in value):
        for word in filter(str.isidentifier, value.split()[:2]):
            yield _cost(word, hints, weights.OTHER_ATTRIBUTE), f"{tag}[{name}~={css_string(word)}]"
        return
    is_name = 0 < len(value) < 50 and value.isprintable() and ("/" not in value or name == "type")
    if tag == "img" and name in ("width", "height"):  # the next picture has another size
        return
    if is_name and name in _LOOKS:
        yield weights.LOOKS_ATTRIBUTE, f"{tag}[{name}={css_string(value)}]"
    elif is_name and not generated(value):
        cost = (
            weights.MEANINGFUL_ATTRIBUTE if name in _MEANINGFUL or (name, tag) in _NAMING else weights.OTHER_ATTRIBUTE
        )
        yield cost if " " in value else _cost(value, hints, cost), f"{tag}[{name}={css_string(value)}]"
    elif name.startswith("data-"):
        yield _cost(name, hints, weights.OTHER_ATTRIBUTE) + weights.ANY_VALUE, f"{tag}[{name}]"


def _by_link(tag: str, address: str, hints: frozenset[str]) -> Iterator[Named]:
    for part in _LINK_PART.findall(address)[:2]:
        cost = _cost(part, hints, weights.OTHER_ATTRIBUTE) + weights.PART_OF_LINK
        if part.startswith("//"):
            cost += weights.HOST_OF_LINK
        yield cost, f"{tag}[href*={css_string(part)}]"
