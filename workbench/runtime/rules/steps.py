"""What a read does with the texts that it took: cut a part out of each, split them, or join them."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from ..documents.text import one_line, quoted, text_key, trim
from ..values.formats import Formats
from ..values.types import TYPES
from ..values.value_type import Found, Setting
from .notices import is_notice
from .parts import Hit, Part, joined
from .phrases import marker_phrase, ordinal
from .schema import TypeName

Span = tuple[int, int]
_WORD = re.compile(r"\S+")
_WORDS_ALONE = re.compile(r"[^\s,:;|·•/–—-](?:[^\n]*[^\s,:;|·•/–—-])?")
_LINE = re.compile(r"[^\n]+")


class Step(Part, ABC):
    @abstractmethod
    def apply(self, hits: Iterable[Hit], language: str | None) -> Iterator[Hit]: ...

    @abstractmethod
    def phrase(self, text: str) -> str:
        """In words, given what it works on in words."""


class Cut(Step):
    """A step that keeps one part of each text. A text without that part gives nothing."""

    @abstractmethod
    def span(self, text: str, language: str | None) -> Span | None: ...

    def apply(self, hits: Iterable[Hit], language: str | None) -> Iterator[Hit]:
        for hit in hits:
            if span := self.span(hit.text, language):
                yield hit.cut(*span)


def _nth(spans: Sequence[Span], index: int) -> Span | None:
    return spans[index] if -len(spans) <= index < len(spans) else None


@dataclass(frozen=True)
class Line(Cut):
    nth: int
    kind: Literal["line"] = "line"

    def span(self, text: str, language: str | None) -> Span | None:
        return _nth([line.span() for line in _LINE.finditer(text)], self.nth)

    def phrase(self, text: str) -> str:
        return f"the {ordinal(self.nth)} line of {text}"


@dataclass(frozen=True)
class Between(Cut):
    """The part after one marker and before another."""

    after: str | None = None
    before: str | None = None
    last: bool = False  # use the last `after`, or with no `after` the last `before`
    kind: Literal["between"] = "between"

    def span(self, text: str, language: str | None) -> Span | None:
        start, end = 0, len(text)
        if self.after:
            opening = _marker(text, self.after, self.last)
            if not opening:
                return None
            rest = text[opening.end() :]
            start = opening.end() + rest.find(trim(rest))
        if self.before:
            if closing := _marker(text[start:], self.before, self.last and not self.after):
                end = start + closing.start()
            elif any(map(str.isalpha, self.before)):
                return None  # a sign may be optional, but without that word the value's end is unknown
        return start, end

    def phrase(self, text: str) -> str:
        last = "the last " if self.last else ""
        if not self.after:
            return f"the part before {last}{marker_phrase(self.before or '')} in {text}"
        if self.before in (None, "\n"):  # the end of the line goes without saying
            return f"the part after {last}{marker_phrase(self.after)} in {text}"
        return f"the part after {last}{marker_phrase(self.after)} before {marker_phrase(self.before or '')} in {text}"


@dataclass(frozen=True)
class Find(Cut):
    """The nth value of a type. Of a range it keeps the whole, the start or the end; `each` counts both as values."""

    type: TypeName
    nth: int = 0
    part: Literal["whole", "start", "end", "each"] = "whole"
    kind: Literal["find"] = "find"

    def span(self, text: str, language: str | None) -> Span | None:
        found = values_in(self.type, text, language)
        if self.part == "each":
            return _nth([span for value in found for span in ends_of(value)], self.nth)
        if not -len(found) <= self.nth < len(found):
            return None
        value = found[self.nth]
        if self.part == "end":
            return value.last
        if self.part == "start" and value.first:
            return value.first
        return value.start, value.end

    def phrase(self, text: str) -> str:
        part = f"the {self.part} of " if self.part in ("start", "end") else ""
        return f"{part}the {ordinal(self.nth)} {TYPES[self.type].noun.partition(' ')[2]} in {text}"


@dataclass(frozen=True)
class FindAll(Step):
    """Every value of a type, as in a list of showings."""

    type: TypeName
    kind: Literal["find_all"] = "find_all"

    def apply(self, hits: Iterable[Hit], language: str | None) -> Iterator[Hit]:
        for hit in hits:
            for value in values_in(self.type, hit.text, language):
                yield hit.cut(value.start, value.end)

    def phrase(self, text: str) -> str:
        return f"each {TYPES[self.type].noun.partition(' ')[2]} in {text}"


@dataclass(frozen=True)
class Rest(Cut):
    """The longest part that is no value of these types, less the signs that part it from those."""

    types: tuple[TypeName, ...]
    kind: Literal["rest"] = "rest"

    def span(self, text: str, language: str | None) -> Span | None:
        taken = sorted((found.start, found.end) for name in self.types for found in values_in(name, text, language))
        if not taken:
            return None
        start, parts = 0, []
        for before, after in [*taken, (len(text), len(text))]:
            if words := _WORDS_ALONE.search(text, start, max(start, before)):
                parts.append(words.span())
            start = max(start, after)
        return max(parts, key=lambda span: span[1] - span[0], default=None)

    def phrase(self, text: str) -> str:
        return f"{text}, without {' or '.join(TYPES[name].noun for name in self.types)}"


@dataclass(frozen=True)
class Word(Cut):
    nth: int = 0
    kind: Literal["word"] = "word"

    def span(self, text: str, language: str | None) -> Span | None:
        return _nth([word.span() for word in _WORD.finditer(text)], self.nth)

    def phrase(self, text: str) -> str:
        return f"the {ordinal(self.nth)} word in {text}"


@dataclass(frozen=True)
class Like(Cut):
    mask: str  # in which 9 stands for digits, such as "(9) 9-9"
    nth: int = 0
    kind: Literal["like"] = "like"

    def span(self, text: str, language: str | None) -> Span | None:
        return _nth([found.span() for found in mask_pattern(self.mask).finditer(text)], self.nth)

    def phrase(self, text: str) -> str:
        return f"the {ordinal(self.nth)} text of the form {self.mask} in {text}"


@dataclass(frozen=True)
class OneOf(Cut):
    """The first of these words that the text has, in any case."""

    words: tuple[str, ...]
    kind: Literal["one_of"] = "one_of"

    def span(self, text: str, language: str | None) -> Span | None:
        found = _words_pattern(self.words).search(text)
        return found.span() if found else None

    def phrase(self, text: str) -> str:
        return f"any of {quoted(self.words)} in {text}"


@dataclass(frozen=True)
class Notice(Cut):
    """Keeps one of these words where it is a notice about the record. A cancellation goes before any other notice."""

    cancelled: tuple[str, ...]
    others: tuple[str, ...] = ()
    kind: Literal["notice"] = "notice"

    @property
    def words(self) -> tuple[str, ...]:
        return self.cancelled + self.others

    def span(self, text: str, language: str | None) -> Span | None:
        for words in (self.cancelled, self.others):
            for found in _words_pattern(words).finditer(text):
                if is_notice(text, *found.span()):
                    return found.span()
        return None

    def apply(self, hits: Iterable[Hit], language: str | None) -> Iterator[Hit]:
        notices = super().apply(hits, language)
        return iter(sorted(notices, key=lambda hit: not self.cancels(hit.text)))

    def cancels(self, text: str) -> bool:
        """Return whether a text has one of the words for a cancellation."""
        return bool(_words_pattern(self.cancelled).search(text))

    def phrase(self, text: str) -> str:
        return f"a notice such as “{next(iter(self.words), '')}” in {text}"


@dataclass(frozen=True)
class Split(Step):
    at: tuple[str, ...]
    kind: Literal["split"] = "split"

    def apply(self, hits: Iterable[Hit], language: str | None) -> Iterator[Hit]:
        for hit in hits:
            pieces = [hit]
            for separator in filter(None, self.at):
                pieces = [part for piece in pieces for part in _split(piece, separator)]
            yield from pieces

    def phrase(self, text: str) -> str:
        return f"{text}, split at {' and '.join(map(marker_phrase, self.at))}"


@dataclass(frozen=True)
class Distinct(Step):
    kind: Literal["distinct"] = "distinct"

    def apply(self, hits: Iterable[Hit], language: str | None) -> Iterator[Hit]:
        seen = set()
        for hit in hits:
            if (key := text_key(hit.text)) not in seen:
                seen.add(key)
                yield hit

    def phrase(self, text: str) -> str:
        return text


@dataclass(frozen=True)
class NoHeadings(Step):
    """A list's items without its sub-headings: those that end in a colon."""

    kind: Literal["no_headings"] = "no_headings"

    def apply(self, hits: Iterable[Hit], language: str | None) -> Iterator[Hit]:
        return (hit for hit in hits if not trim(hit.text).endswith(":"))

    def phrase(self, text: str) -> str:
        return f"{text}, without sub-headings"


@dataclass(frozen=True)
class Join(Step):
    joiner: str = " "
    kind: Literal["join"] = "join"

    def apply(self, hits: Iterable[Hit], language: str | None) -> Iterator[Hit]:
        if found := list(tidied(hits)):
            yield joined(found, self.joiner)

    def phrase(self, text: str) -> str:
        return f"{text}, joined with {marker_phrase(self.joiner)}"


AnyStep = Line | Between | Find | FindAll | Rest | Word | Like | OneOf | Notice | Split | Distinct | NoHeadings | Join


def tidied(hits: Iterable[Hit]) -> Iterator[Hit]:
    """Each on one line, and the empty ones left out."""
    for hit in hits:
        text = one_line(hit.text)
        if text == hit.text and text:
            yield hit
        elif text:
            start = hit.text.find(text[0])
            end = hit.text.rfind(text[-1]) + 1
            yield hit.cut(start, end)._replace(text=text)


@lru_cache(maxsize=8192)
def values_in(type_name: str, text: str, language: str | None) -> tuple[Found, ...]:
    return tuple(TYPES[type_name].find(text, _setting_in(language)))


@lru_cache(maxsize=64)
def _setting_in(language: str | None) -> Setting:
    return Setting(Formats(), language=language)


def ends_of(value: Found) -> list[Span]:
    if value.first and value.last:
        return [value.first, value.last]
    return [(value.start, value.end)]


def digit_mask(text: str) -> str:
    return re.sub(r"\d+", "9", " ".join(text.split()))


@lru_cache(maxsize=1024)
def mask_pattern(mask: str) -> re.Pattern[str]:
    return re.compile(r"(?<!\d)" + re.escape(digit_mask(mask)).replace("9", r"\d+").replace(r"\ ", r"\s*"))


@lru_cache(maxsize=256)
def _words_pattern(words: tuple[str, ...]) -> re.Pattern[str]:
    """Whole words only. A capital starts a word, as in EventCancelled."""
    spellings = "|".join(r"\s".join(map(re.escape, word.split())) for word in words if word.strip()) or "(?!)"
    return re.compile(rf"(?:(?<![^\W\d_])|(?<=[a-z])(?=[A-Z]))(?i:{spellings})(?:(?![^\W\d_])|(?<=[a-z])(?=[A-Z]))")


@lru_cache(maxsize=4096)
def _marker_pattern(marker: str) -> re.Pattern[str]:
    """A marker matches whole words, whatever their spacing and digits. Its own outer spaces must be there."""
    if not marker.strip():
        return re.compile("\n" if "\n" in marker else r"\s")
    start = end = ""
    if marker[0] == " ":
        start = r"\s"
    elif marker[0].islower():
        start = r"(?<![A-Za-z])"
    elif marker[:2].isupper():
        start = r"(?<![A-Z])"
    if marker[-1] == " ":
        end = r"\s"
    elif marker[-2:].isalpha() and marker[-2:].isupper():
        end = r"(?![a-z]|[A-Z]{2})"  # one more capital may start the next word
    elif marker[-1].isalpha():
        end = r"(?![a-z])"
    words = [r"\d+".join(map(re.escape, re.split(r"\d+", word))) for word in marker.split()]
    return re.compile(start + r"\s*".join(words) + end)


def _marker(text: str, marker: str, last: bool) -> re.Match[str] | None:
    pattern = _marker_pattern(marker)
    if last:
        return [None, *pattern.finditer(text)][-1]
    return pattern.search(text)


def _split(hit: Hit, separator: str) -> Iterator[Hit]:
    start = 0
    for found in _marker_pattern(separator).finditer(hit.text):
        yield hit.cut(start, found.start())
        start = found.end()
    yield hit.cut(start, len(hit.text))
