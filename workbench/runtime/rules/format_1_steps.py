"""The step that only upgraded rules have: format 1 cut a value more closely than `find` does."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from ..values.tokens import tokenised
from ..values.words import Kind as WordKind
from .steps import Cut, Span

_BARE = {
    "clock": re.compile(r"\d\d?(?:[:.]\d\d){0,2}\s?[AaPp]\.?[Mm]\b(?:(?<=\.[Mm])\.)?|\d\d?[:.]\d\d"),
    "figure": re.compile(r"[-−]?\d(?:[\d.,'\s]*\d)?"),
}


@dataclass(frozen=True)
class Bare(Cut):
    """A found value without the words that go with it: a day's weekday, a clock's "Uhr", a figure's scale."""

    of: Literal["day", "clock", "figure"]
    kind: Literal["bare"] = "bare"

    def span(self, text: str, language: str | None) -> Span | None:
        if self.of == "day":
            return _after_weekday(text, language), len(text)
        found = _BARE[self.of].search(text)
        return found.span() if found else (0, len(text))

    def phrase(self, text: str) -> str:
        return text


def _after_weekday(text: str, language: str | None) -> int:
    words = [token for token in tokenised(text, language) if token.is_word or token.digits]
    if len(words) < 2 or WordKind.WEEKDAY not in words[0].means:
        return 0
    months = [word for word in words if WordKind.MONTH in word.means]
    if months == words[:1]:  # "Mar" is a Tuesday in some languages
        return 0
    return words[1].start
