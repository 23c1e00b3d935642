"""Texts that stand where a value would, and say that there is none."""

from __future__ import annotations

import re
from functools import lru_cache

from .tokens import tokenised
from .words import Kind, folded

_SIGNS = re.compile(r"[$€£]? ?(?:-[- ]*|\.{2,}|…|\*|\?+|--?[:/.]--?(?:[:/.]-+)?) ?[%€]?")
_DIGIT = re.compile("[0-9]")  # most values have one, and it is quicker to find than any kind of digit
_LONGEST = 40


def is_placeholder(text: str) -> bool:
    return len(text) <= _LONGEST and not _DIGIT.search(text) and not any(map(str.isdigit, text)) and _says_none(text)


@lru_cache(maxsize=4096)
def _says_none(text: str) -> bool:
    if _SIGNS.fullmatch(folded(text).strip()):
        return True
    words = [token for token in tokenised(text, None) if token.is_word]
    said = [word for word in words if Kind.PLACEHOLDER in word.means]
    return bool(said) and all(
        word in said or Kind.WHEN_LABEL in word.means or Kind.AMOUNT_LABEL in word.means for word in words
    )
