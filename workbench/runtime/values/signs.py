"""The sign that an icon or a class name gives to a figure."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from .context import Context
from .tokens import tokenised
from .vocabulary import CONTROL_MARKS, FALLING_MARKS, RISING_MARKS
from .words import Kind

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|[▲▼↑↓]")
_FALLING = FALLING_MARKS | {"▼", "↓", "downward"}
_RISING = RISING_MARKS | {"▲", "↑", "upward"}
_LONGEST_MARK = 200


def marked_sign(context: Context) -> int:
    """-1 for a figure that is marked as falling, 1 as rising, and otherwise 0."""
    signs: set[int] = set()
    for mark in context.marks():
        signs |= _signs_in(mark[:_LONGEST_MARK])
    return sum(signs)


@lru_cache(maxsize=1024)
def _signs_in(mark: str) -> frozenset[int]:
    signs = set()
    for name in mark.split():
        words = {word.lower() for word in _WORD.findall(name)}
        if words & CONTROL_MARKS and not {"arrow", "caret"} & words:
            continue
        if words & _FALLING:
            signs.add(-1)
        if words & _RISING:
            signs.add(1)
    return frozenset(signs)


def is_change(context: Context, language: str | None) -> bool:
    """Whether a figure is called a change. A price may be marked as falling too, and is not negative for that."""
    return _names_change(islice(context.headings(), 1), language) or _names_change(context.marks(), language)


def _names_change(texts: Iterable[str], language: str | None) -> bool:
    for text in texts:
        words = " ".join(_WORD.findall(text[:_LONGEST_MARK])) if text.isascii() else text[:_LONGEST_MARK]
        if "+/-" in text or any(Kind.CHANGE in token.means for token in tokenised(words, language)):
            return True
    return False
