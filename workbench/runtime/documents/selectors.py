"""Selectors that are simple enough to judge without an engine."""

from __future__ import annotations

import re
from functools import lru_cache

_NAME = r"[A-Za-z][A-Za-z0-9_-]*+"
_QUALIFIER = rf'[.#]{_NAME}|\[{_NAME}(?:[*^$~]?="[A-Za-z0-9 _:/.+-]++")?\]|:nth-(?:child|of-type)\([0-9]{{1,4}}\)'
_COMPOUND = rf"(?:{_NAME}|{_QUALIFIER})(?:{_QUALIFIER})*+"
_PLAIN = re.compile(rf"(?:{_COMPOUND}(?: [>+] | )){{0,20}}({_COMPOUND})")
_TAG = re.compile(_NAME)
_ATTRIBUTE = re.compile(r'\[([\w-]+)(?:[*^$~]?=(?:"[^"\\]*"|[\w-]+)(?: i)?)?\]')


def is_plain(css: str) -> bool:
    """Whether it has only names, attributes and counts, which both engines take."""
    return bool(_PLAIN.fullmatch(css))


@lru_cache(maxsize=4096)
def needs_of(css: str) -> list[list[str]] | None:
    """Return, for each selector of a list, the tag and the [attributes that its matches have. None if any is unsure."""
    bare = _ATTRIBUTE.sub(r"[\1", css.lower())
    if re.search(r"[^\w\s.#:,>+~\[-]", bare):
        return None
    needs = []
    for selector in bare.split(","):
        subject = re.split(r"[\s>+~]+", selector.strip())[-1]
        names = re.findall(r"^[\w-]+|\[[\w-]+|[.#]", subject)
        needs.append([{".": "[class", "#": "[id"}.get(name, name) for name in names])
    return needs if all(needs) else None


@lru_cache(maxsize=4096)
def tag_selected(css: str) -> str | None:
    """The tag of every element that a plain selector matches, if it names one."""
    plain = _PLAIN.fullmatch(css)
    tag = plain and _TAG.match(plain[1])
    return tag[0].lower() if tag else None
