"""Positions, markers and selectors in words that an analyst can read."""

from __future__ import annotations

import re

_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_THINGS = {
    "a": "link",
    "td": "cell",
    "th": "header cell",
    "tr": "table row",
    "img": "image",
    "p": "paragraph",
    "li": "list item",
    "ul": "list",
    "ol": "list",
    "dd": "entry",
    "h1": "main heading",
    "meta": "meta tag",
    "title": "page title",
    "div": "block",
    "span": "text",
    "b": "bold text",
    "strong": "bold text",
    "json-table": "list of the page's data",
    "json-row": "item",
    "json-cell": "value",
    **dict.fromkeys(["h2", "h3", "h4", "h5", "h6"], "heading"),
}
_COMPOUND = re.compile(r"""(?:\[[^\]]*\]|\([^)]*\)|\\.|[^\s>+~,])+""")
_NAME = re.compile(r"""[.#]((?:\\.|[\w-])+)|\[[\w-]+\W?="([^"]*)"\]""")


def ordinal(index: int) -> str:
    if index == -1:
        return "last"
    if index < 0:
        return f"{ordinal(-index - 1)} last"
    return _ORDINALS[index] if index < len(_ORDINALS) else f"no. {index + 1}"


def marker_phrase(marker: str) -> str:
    if marker == "\n":
        return "a line break"
    return f"“{marker.strip()}”" if marker.strip() else "spaces"


def selector_phrase(css: str) -> str:
    compounds = _COMPOUND.findall(css)
    if "," in re.sub(r"\[[^\]]*\]|\([^)]*\)", "", css):
        return " or ".join(map(_thing, compounds))
    if len(compounds) < 2:
        return _thing(css)
    relation = "after" if " + " in css else "in"
    return f"{_thing(compounds[-1])} {relation} the {_thing(compounds[0])}"


def _thing(compound: str) -> str:
    words = []
    if position := re.search(r":nth-[\w-]+\((\d+)\)", compound):
        number = int(position[1])
        words.append(ordinal(-number if "last" in position[0] else number - 1))
    if name := _NAME.search(re.sub(r"\([^)]*\)", "", compound)):
        words.append(f"“{name[1] or name[2]}”")
    tag = re.split(r"[^\w-]", compound)[0]
    words.append(_THINGS.get(tag, f"{tag} element".strip()))
    return " ".join(words).replace("\\", "")
