"""A text's outline: it keeps what a grammar can know, and is equal for texts that differ only in names and digits.

A long list has few outlines, so what a grammar says of one serves many rows.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from . import lexicon
from .cldr import locale_name
from .words import atom_key

# Shorter words may be codes of currencies or units, which no lexicon lists.
_PLAIN_ATOM = re.compile(r"(?<![^\W\d_])[A-Za-z]{4,}(?![^\W\d_])|[0-9]+")
_FRANC_OR_FRIDAY = re.compile(r"(?<![a-z])fr(?![a-z])", re.IGNORECASE)  # the digits after it decide which


def outlines_of(parts: Sequence[str], language: str | None) -> list[str]:
    """Return the parts of a line with xxxx for each word that means nothing, and with nines for the digits."""
    line = "\0".join(parts)
    if _FRANC_OR_FRIDAY.search(line) or line.count("\0") >= len(parts):
        return list(parts)
    return _PLAIN_ATOM.sub(lambda atom: _outlined(atom[0], language), line).split("\0")


@lru_cache(maxsize=4096)
def _outlined(atom: str, language: str | None) -> str:
    if not atom.isdigit():
        return "xxxx" if means_nothing(atom, language) else atom
    if atom.strip("0") in ("", "1"):  # it may be part of a phrase, as in "x 1000"
        return atom
    return "9" * len(atom) if atom[0] != "0" else "0".ljust(len(atom), "9")


def means_nothing(word: str, language: str | None) -> bool:
    """Tell whether no language has a word, alone or in a phrase. As few languages as possible are loaded."""
    name, key = locale_name(language), atom_key(word)
    return not any(key in circle(name).words for circle in (lexicon.near, lexicon.wide, lexicon.widest))
