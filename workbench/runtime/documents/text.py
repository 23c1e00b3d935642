"""Text as it is shown, and text as it is compared."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

_DASHES = re.compile("[\u2010-\u2015\u2212]")
_ZERO_WIDTH = re.compile("[\u200b-\u200f\u2060\ufeff\xad]")
_HTML_SPACE = re.compile(r"[\t\r\n\f][ \t\r\n\f]*| [ \t\r\n\f]+")
_SPACE_BETWEEN_DIGITS = re.compile(r" (?<=\d )(?=\d)")
_DIGIT, _LETTER = re.compile(r"\d"), re.compile(r"[^\W\d_]")
_OPENING_EMOJI = re.compile("^[\u2600-\u27bf\u23e9-\u23fa\U0001f300-\U0001faff\ufe0f]+(?=\\w)")
_ASCII_SPACE = " \t\r\n\f\v\x1c\x1d\x1e\x1f"
_EDGES = " \t\r\n\f\xa0\u2002\u2003\u2009\u202f\u3000\u200b\u200e\u200f\ufeff"


def trim(text: str) -> str:
    return text.strip(_EDGES)


def one_line(text: str) -> str:
    """Collapse white space as a browser does. Every other character stays the page's own."""
    if text.isascii():
        return " ".join(text.split())
    text = text.strip(_EDGES)
    return text if "  " not in text and text.isprintable() else _HTML_SPACE.sub(" ", text)


def as_lines(text: str) -> str:
    """Each line collapsed, and the empty ones left out."""
    lines = [one_line(line) for line in text.split("\n") if line.strip(_EDGES)]
    return "\n".join(filter(None, lines))


def _folded(text: str) -> str:
    return _DASHES.sub("-", _ZERO_WIDTH.sub("", text))


def normal(text: str) -> str:
    """NFKC, with no zero-width characters, one kind of dash and single spaces."""
    if not text.isascii():
        text = _folded(unicodedata.normalize("NFKC", text))
    return " ".join(text.split())


@lru_cache(maxsize=8192)
def text_key(text: str) -> str:
    """Texts with the same key are equal. Spacing matters only between digits."""
    if text.isascii() and text.isprintable() and " " not in text:
        return text
    return " ".join(part.replace(" ", "") for part in _SPACE_BETWEEN_DIGITS.split(normal(text)))


@lru_cache(maxsize=8192)
def label_key(text: str) -> str:
    """Labels are also equal whatever their case, opening emoji and closing colon, and in the plural."""
    return _OPENING_EMOJI.sub("", text_key(text)).casefold().rstrip(":").removesuffix("(s)").removesuffix("s")


def with_label_key(texts: Iterable[str], key: str) -> set[str]:
    """Return the texts that have a label key. A plain text's starts as the text does, which rules out most at once."""
    starts = {"", key[:1], key[:1].upper(), *_ASCII_SPACE}
    near = [text for text in texts if text[:1] in starts or not (key and text.isascii())]
    return {text for text in near if label_key(text) == key}


def squeezed(text: str) -> str:
    """The form in which text is searched. It is decomposed, so a text squeezes to the sum of its characters."""
    if not text.isascii():
        text = _folded(unicodedata.normalize("NFKD", text))
    return "".join(text.split())


def occurrences(haystack: str, needle: str) -> Iterator[int]:
    at = haystack.find(needle) if needle else -1
    while at >= 0:
        yield at
        at = haystack.find(needle, at + len(needle))


def spans_of(text: str, value: str) -> list[tuple[int, int]]:
    """Where `value` stands in `text`, as offsets into the text as written."""
    needle = squeezed(value)
    starts = list(occurrences(squeezed(text), needle))
    if not starts:
        return []
    origin = [offset for offset, character in enumerate(text) for _ in squeezed(character)]
    return [(origin[at], origin[at + len(needle) - 1] + 1) for at in starts]


def stands_alone(text: str, start: int, end: int) -> bool:
    """False when the span begins or ends inside a word or a number, as 25 does in 125.50. A capital starts a word."""
    before, after = text[max(0, start - 2) : start], text[end : end + 2]
    starts = not _continues(text[start], before[::-1]) or (before[-1].islower() and text[start].isupper())
    return starts and (not _continues(text[end - 1], after) or (text[end - 1].islower() and after[0].isupper()))


def word_spans(text: str, value: str) -> list[tuple[int, int]]:
    """Where a value stands in a text as words of its own."""
    return [span for span in spans_of(text, value) if stands_alone(text, *span)]


def _continues(edge: str, beyond: str) -> bool:
    if edge.isdigit():
        return beyond[:1].isdigit() or (beyond[:1] in (".", ",") and beyond[1:].isdigit())
    # Scripts without case, such as Chinese, put no spaces between words.
    return all(letter.lower() != letter.upper() for letter in (edge, beyond[:1]))


def shortened(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def counted(count: int, thing: str) -> str:
    return f"1 {thing}" if count == 1 else f"{count:,} {thing}s"


def quoted(texts: Sequence[str]) -> str:
    return f"“{shortened(', '.join(texts))}”"


def has_digits(text: str) -> bool:
    return bool(_DIGIT.search(text))


def has_letters(text: str) -> bool:
    return bool(_LETTER.search(text))
