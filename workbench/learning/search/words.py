"""Match labels, headers and class names against a list of phrases."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from workbench.learning.vocabulary import vocabulary

PARTLY = 0.6  # how much of a match is left when the phrase stands among other words
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(r"[^\W\d_]+|\d+|%")
_ACCENTS = re.compile("[\u0300-\u036f]")
_UNSPACED = re.compile("[\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff]")
_COMPOUND = 5  # letters; a shorter word is part of too many others
_NO_ENDINGS = ("hall", "room", "road", "park", "stage")  # English joins no words, and has "mushroom"
_SHORT = 3  # letters; such a word counts only as a whole label, or as a word of a class name


@lru_cache(maxsize=65536)
def stems(text: str) -> str:
    """A text's words with single spaces, in lower case and without accents or a plural s."""
    text = _CAMEL.sub(" ", text.replace("(s)", "")).casefold()
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return " ".join(word.removesuffix("s") if len(word) > _SHORT else word for word in _WORD.findall(text))


class Phrases:
    def __init__(self, phrases: str | Iterable[str] = ()) -> None:
        given = phrases.split(",") if isinstance(phrases, str) else phrases
        spaced = set(filter(None, map(stems, given)))
        self.all = frozenset(spaced | {phrase.replace(" ", "") for phrase in spaced if phrase[0] != "%"})
        self._longest = max((phrase.count(" ") + 1 for phrase in self.all), default=0)
        self._compounds = tuple(phrase.replace(" ", "") for phrase in self.all if len(phrase) >= _COMPOUND)
        self._endings = tuple(phrase for phrase in self.all if len(phrase) > _SHORT and phrase not in _NO_ENDINGS)
        self._unspaced = tuple(phrase for phrase in self.all if _UNSPACED.match(phrase))

    def are(self, text: str) -> bool:
        return stems(text) in self.all

    def within(self, text: str) -> bool:
        """Whether one of them stands in a text as whole words."""
        words = stems(text).split()
        if not self.all.isdisjoint(words) or self._in_unspaced(text):
            return True
        for size in range(2, min(self._longest, len(words)) + 1):
            if any(" ".join(words[at : at + size]) in self.all for at in range(len(words) - size + 1)):
                return True
        return False

    def in_words(self, text: str) -> bool:
        """Tell whether one of them is a word of a text, or ends one, as "kirche" ends "Christuskirche"."""
        return self.within(text) or any(word.endswith(self._endings) for word in stems(text).split())

    def in_label(self, text: str) -> float:
        """1 for a label that is one of them, and less for one that has other words too."""
        if self.are(text):
            return 1.0
        long_words = " ".join(word for word in stems(text).split() if len(word) > 2 or word in ("%", "of", "as", "at"))
        if self.within(long_words) or self._in_compound(text) or self._in_unspaced(text):
            return PARTLY
        return 0.0

    def in_marks(self, marks: str) -> float:
        """1 for a class name that ends in one of them, as event-title does, and less for title-bar."""
        if not self.within(marks):
            return PARTLY if self._in_compound(marks) else 0.0
        for name in marks.split():
            words = stems(name).split()
            if self._end(words) or (words and words[-1] in listed("suffixes").all and self._end(words[:-1])):
                return 1.0
        return PARTLY

    def _end(self, words: list[str]) -> bool:
        return any(" ".join(words[-size:]) in self.all for size in range(1, self._longest + 1))

    def _in_unspaced(self, text: str) -> bool:
        """Chinese, Japanese and Korean headers put no space between their words."""
        return bool(self._unspaced) and not text.isascii() and any(phrase in stems(text) for phrase in self._unspaced)

    def _in_compound(self, text: str) -> bool:
        return any(word.endswith(self._compounds) or word.startswith(self._compounds) for word in stems(text).split())


@cache
def listed(name: str) -> Phrases:
    """One of the vocabulary's general lists."""
    return Phrases(vocabulary()[name])
