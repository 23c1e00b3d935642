"""What a text looks like, apart from where it stands."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import pairwise

from workbench.learning.search.concepts import Concept
from workbench.learning.search.index import found_in
from workbench.learning.vocabulary import vocabulary
from workbench.runtime.documents.text import has_digits
from workbench.runtime.values.tokens import tokenised
from workbench.runtime.values.words import Kind

ADDRESS = re.compile(r"(?:https?:/)?/\S+")
PICTURE = re.compile(r"\.(?:jpe?g|png|webp|avif)\b", re.IGNORECASE)
SEPARATOR = re.compile(r" [-–—|·•/@] ")
PHONE = re.compile(
    r"(?:\(|(?<![\w.,/(-]))(?:\+\d{1,3}[ .-]?\(?)?\d{2,5}\)?[ ./-]{1,3}\d{2,4}[ .-]?\d{2,5}(?:[ .-]\d{2,4})?(?!\d)"
)
FORMS = {
    "code": re.compile(r"[A-Z][A-Z\d]{0,5}(?:[./ -][A-Z]{1,2})?|\d{4,6}[. ][A-Z]{1,2}"),
    "identifier": re.compile(r"(?=.*\d)(?:[A-Z]{2,5} )?[A-Za-z\d][\w./:-]{3,30}"),
    "site": re.compile(r"(?:https?://|www\.)[\w.-]+\.[a-z]{2,}\S*", re.IGNORECASE),
    "address": re.compile(r"(?s)\d+\w? \w+.{4,120}|\D{4,40} \d+\w?\b.{0,80}"),
    "person": re.compile(r"[^\W\d_](?:[^\W\d_]|[ .'’,&-]){1,200}"),
    "phone": PHONE,
}
_WORDS_BEFORE = re.compile(r"((?:[^\W\d_]+[ .]{1,2}){0,2}[^\W\d_]+)[\s:：.*(\-–]*$")
_REACH = 60  # characters
_SENTENCE_WORDS = 7


@lru_cache(maxsize=8192)
def is_figures(text: str, language: str | None) -> bool:
    """Tell whether a text is a date, a time or an amount, with hardly a word besides."""
    if len(text) > _REACH:
        return False
    if not has_digits(text):
        words = [token for token in tokenised(text, language) if token.is_word]
        return all(Kind.WEEKDAY in word.means or Kind.MONTH in word.means for word in words)
    rest = list(text)
    for kind in ("date", "time", "money"):
        for found in found_in(kind, text, language):
            rest[found.start : found.end] = " " * (found.end - found.start)
    tokens = tokenised("".join(rest), language)
    return sum(len(token.raw) for token in tokens if token.is_unknown_word) < 3


def is_list_of_times(text: str) -> bool:
    """Tell whether a text has times with nothing but a sign or an "and" between them, as showings do."""
    times = [found for found in found_in("time", text[: 4 * _REACH], None) if not found.last]
    gaps = (text[first.end : second.start].strip(" \xa0,;|·•/") for first, second in pairwise(times))
    return any(not gap or gap in vocabulary()["conjunctions"] for gap in gaps)


def is_sentence(text: str) -> bool:
    return text.endswith((".", "…", "...")) and text[-3:-2] not in (".",) and text.count(" ") > _SENTENCE_WORDS


def words_before(concept: Concept, before: str) -> str:
    """Return the last words of a text, if they name the field or one of its look-alikes."""
    line = before[-_REACH:].rpartition("\n")[2] or before[-_REACH:]
    if before.endswith("\n") and has_digits(before.rstrip("\n").rpartition("\n")[2]) and ":" not in line[-3:]:
        return ""  # they end the line of the value before
    if words := _WORDS_BEFORE.search(line):
        parts = words[1].split(" ")
        for size in range(1, len(parts) + 1):
            phrase = " ".join(parts[-size:])
            if abs(score := concept.label_score(phrase)) >= 0.25:
                longer = " ".join(parts[-size - 1 :])  # "Date" may be the end of "Inception Date"
                return longer if 0 < score < 1 and concept.label_score(longer) < 0 else phrase
    return ""
