"""Ways to name one element in CSS, and which names are likely to last."""

from __future__ import annotations

import re
from functools import lru_cache

from soupsieve import escape

from workbench.learning import weights
from workbench.runtime.documents.document import Node, Tree

Named = tuple[float, str]  # cost and selector

_MEANINGFUL = ("itemprop", "property", "data-testid", "data-test", "data-test-id", "data-qa", "data-cy", "data-field")
_TELLING_TAGS = ("h1", "title", "time", "address")
_LANDMARKS = ("main", "article")
_NEVER_NAMES = (
    "class",
    "id",
    "style",
    "content",
    "value",
    "href",
    "src",
    "srcset",
    "alt",
    "d",
    "lang",
    "target",
    "datetime",
)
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
_TEASER = re.compile(r"related|recommend|similar|teaser|also|suggest|popular|trending|recently|upsell", re.IGNORECASE)
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_PLAIN_TAG = re.compile(r"[a-z][a-z0-9-]*")


@lru_cache(maxsize=65536)
def generated(name: str) -> bool:
    """Whether a class or id looks made by a build tool or from a record's number."""
    if _GENERATED_PREFIX.match(name) or re.search(r"\d{3}", name) or len(name) > 80:
        return True
    return any(_scrambled(piece) for piece in re.split(r"[-_:]", name))


def _scrambled(piece: str) -> bool:
    if len(piece) < 5:
        return False
    if re.search(r"\d[A-Za-z]+\d|[A-Za-z]\d+[A-Za-z]{1,2}$|^\d+[A-Za-z]+\d*$|^[a-f\dx]*\d[a-f\d]*$", piece):
        return True
    words = _WORDS.findall(piece)
    if re.search(r"\d", piece) and re.search(r"[A-Z]{2}[a-z]|[A-Z]\d[A-Z]", piece):
        return True
    return len(words) > 2 and sum(map(len, words)) / len(words) < 2.7


def is_teaser(tree: Tree, node: Node) -> bool:
    """Whether an element is named like a box of other items."""
    attributes = tree.attributes(node)
    return bool(_TEASER.search(f"{attributes.get('class', '')} {attributes.get('id', '')}"))


def words_of(name: str) -> frozenset[str]:
    return frozenset(word.lower().removesuffix("s") for word in _WORDS.findall(name) if len(word) > 2) - {"url"}


def tag_name(tree: Tree, node: Node) -> str:
    tag = tree.tag(node)
    return tag if _PLAIN_TAG.fullmatch(tag) else "*"


def css_string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def names_of(tree: Tree, node: Node, hints: frozenset[str] = frozenset()) -> list[Named]:
    """Simple selectors that match the element, cheapest first. `hints` are the words of the field's name."""
    key = ("names", tree.key(node), hints)
    if key not in tree.memo:
        tree.memo[key] = sorted(_names(tag_name(tree, node), tree.attributes(node), hints))
    return tree.memo[key]  # type: ignore[no-any-return]


def _names(tag: str, attributes: dict[str, str], hints: frozenset[str]) -> list[Named]:
    def cost(name: str, otherwise: float) -> float:
        return min(otherwise, weights.FIELD_NAME) - 0.1 if hints & words_of(name) else otherwise

    own = weights.TELLING_TAG if tag in _TELLING_TAGS else weights.LANDMARK if tag in _LANDMARKS else weights.BARE_TAG
    names = [(own, tag)]
    if tag in ("html", "body"):  # their classes describe one page
        return names
    if (id := attributes.get("id", "")) and " " not in id:
        if not generated(id):
            names.append((cost(id, weights.STABLE_ID), f"{tag}#{escape(id)}"))
        elif (ending := re.search(r"\d[-_$]([A-Za-z][A-Za-z_]{4,})(?:_\d+)?$", id)) and not generated(ending[1]):
            names.append((cost(ending[1], weights.CLASS_STEM), f"{tag}[id*={css_string(ending[1])}]"))
    lasting = []
    for name in attributes.get("class", "").split()[:12]:
        if not generated(name) and not _STATE.search(name):
            lasting.append((weights.STYLING_CLASS if _STYLING.search(name) else cost(name, weights.PLAIN_CLASS), name))
        elif (stem := _MODULE_CLASS.fullmatch(name)) and not generated(stem[1]):
            names.append((cost(stem[1], weights.CLASS_STEM), f"{tag}[class*={css_string(stem[1])}]"))
    lasting.sort(key=lambda pair: pair[0])
    names += [(price + 0.01 * n, f"{tag}.{escape(name)}") for n, (price, name) in enumerate(lasting[:4])]
    if len(lasting) > 1:
        names.append((lasting[0][0] + 0.4, tag + "".join(f".{escape(name)}" for _, name in lasting[:3])))
    for name, value in attributes.items():
        if name in _NEVER_NAMES or name.startswith("on") or not _PLAIN_TAG.fullmatch(name) or generated(name):
            continue
        if name == "rowspan":  # its number changes from group to group
            names.append((weights.PLAIN_CLASS, f"{tag}[rowspan]"))
            continue
        is_data = "/" in value and name != "type"
        if (
            value
            and len(value) < 50
            and value.isprintable()
            and not is_data
            and (name in _LOOKS or not generated(value))
        ):
            meaningful = name in _MEANINGFUL or (name, tag) in (("name", "meta"), ("rel", "link"), ("name", "input"))
            price = weights.MEANINGFUL_ATTRIBUTE if meaningful else weights.OTHER_ATTRIBUTE
            price = weights.STYLING_CLASS + 0.2 if name in _LOOKS else cost(value, price) if " " not in value else price
            names.append((price, f"{tag}[{name}={css_string(value)}]"))
        elif name.startswith("data-"):
            names.append((cost(name, weights.OTHER_ATTRIBUTE) + 0.4, f"{tag}[{name}]"))
    for piece in re.findall(
        r"^(?:tel|mailto):|/[A-Za-z-]{3,20}/|//(?:www\.)?[a-z-]+\.|/[A-Za-z]{3,30}\.[a-z]+(?=\?)",
        attributes.get("href", ""),
    )[:2]:
        names.append(
            (
                cost(piece, weights.OTHER_ATTRIBUTE) + 0.3 + 0.5 * piece.startswith("//"),
                f"{tag}[href*={css_string(piece)}]",
            )
        )
    return names
