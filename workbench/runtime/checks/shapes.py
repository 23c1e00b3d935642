"""Whether a value looks like the values that were seen before."""

from __future__ import annotations

import re

from workbench.runtime.rules.reads import Usual

_SHORT_FACTOR, _LONG_FACTOR, _LONG_SLACK = 5, 5, 25  # free text varies this much without being something else
_DIGIT, _LETTER = re.compile(r"\d"), re.compile(r"[^\W\d_]")


def mask_of(text: str) -> str:
    """A text's form: 9 for numbers and a for words, with its signs kept. An address's form is what it leads to."""
    if scheme := re.match(r"(https?)://|(mailto|tel):", text):
        return scheme[2] or ("image" if re.search(r"\.(?:jpe?g|png|webp|gif|avif)$", text, re.IGNORECASE) else "page")
    numbers = re.sub(r"[-+]?\d(?:[\d.,]*\d)?", "9", text)
    return re.sub(r"[^\W\d_](?:[^\W\d_]|[\s.,'’])*", "a", numbers).replace(" ", "").replace("\xa0", "").strip(".,")


def has_digits(text: str) -> bool:
    return bool(_DIGIT.search(text))


def has_letters(text: str) -> bool:
    return bool(_LETTER.search(text))


def separators_in(text: str) -> set[str]:
    """A bar or a bullet anywhere, and a colon at the end, as after a sub-heading."""
    return set(re.findall(r"[|•·]|:$", text))


def oddity(usual: Usual, text: str) -> str | None:
    """How a text is unlike the usual ones, to follow the text in a sentence."""
    if usual.digits is not None and usual.digits != has_digits(text):
        return "has no digits, unlike the known values" if usual.digits else "has digits, unlike the known values"
    if usual.letters is not None and usual.letters != has_letters(text):
        return "has no letters, unlike the known values" if usual.letters else "has letters, unlike the known values"
    if len(text) * _SHORT_FACTOR < usual.shortest:
        return "is much shorter than the known values"
    if usual.longest is not None and len(text) > usual.longest * _LONG_FACTOR + _LONG_SLACK:
        return "is much longer than the known values"
    if usual.separators is not None and (new := separators_in(text) - set(usual.separators)):
        return f"has a “{min(new)}”, unlike the known values"
    if usual.masks and mask_of(text) not in usual.masks:
        return "does not have the form of the known values"
    return None
