"""Whether a text looks like those that were seen before. Typed fields are checked by parsing instead."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

from ..documents.text import has_digits, has_letters
from ..rules.schema import Field
from ..rules.steps import values_in
from ..values.outlines import means_nothing
from .check import ENOUGH, Samples, TextCheck, texts_of
from .problems import Kind, Problem, problem

_SHORT_FACTOR, _LONG_FACTOR, _LONG_SLACK = 5, 5, 25  # free text varies this much without being something else
_PROSE = 300  # characters; so long a text may have any sign in it
_LONGEST_MOMENT = 32  # characters
_LIST_FACTOR = 3  # a list's items vary more
_SCHEME = re.compile(r"(https?)://|(mailto|tel):")
_IMAGE = re.compile(r"\.(?:jpe?g|png|webp|gif|avif)$", re.IGNORECASE)
_BARE_FIGURE = re.compile(r"[-+−(]?\d[\d.,'’\s]*\)?")
_FIRST_WORD = re.compile(r"[A-Za-z]{4,}(?![^ /])")
_SEPARATOR = re.compile(r"[|•·]|:$")


def mask_of(text: str) -> str:
    """A text's form: 9 for numbers and a for words, with its signs kept. An address's form is what it leads to."""
    if scheme := _SCHEME.match(text):
        return scheme[2] or ("image" if _IMAGE.search(text) else "page")
    numbers = re.sub(r"[-+]?\d(?:[\d.,]*\d)?", "9", text)
    return re.sub(r"[^\W\d_](?:[^\W\d_]|[\s.,'’])*", "a", numbers).replace(" ", "").replace("\xa0", "").strip(".,")


def _is_numeric(text: str) -> bool:
    return has_digits(text) and 2 * sum(map(str.isdigit, text)) >= sum(map(str.isalpha, text))


def _is_a_moment(text: str) -> bool:
    if len(text) > _LONGEST_MOMENT or not has_digits(text) or text.isdecimal():
        return False
    if (word := _FIRST_WORD.match(text)) and means_nothing(word[0], None):
        return False
    found = (value for name in ("date", "time") for value in values_in(name, text, None))
    return any(value.end - value.start == len(text) for value in found)


class _OfUsualTexts(TextCheck):
    @classmethod
    def learn(cls, samples: Samples) -> Self | None:
        return cls.of(samples.field, _usual_texts(samples))


@dataclass(frozen=True)
class Length(_OfUsualTexts):
    shortest: int = 0
    longest: int | None = None
    kind: Literal["length"] = "length"

    @classmethod
    def of(cls, field: Field, texts: Sequence[str]) -> Self | None:
        if not texts or not field.value_type.is_text:
            return None
        lengths = list(map(len, texts))
        if field.many:
            return cls(0, max(lengths) * _LIST_FACTOR)
        return cls(min(lengths), max(lengths))

    def maybe_odd(self, texts: Sequence[str]) -> bool:
        return bool(self.oddity(min(texts, key=len)) or self.oddity(max(texts, key=len)))

    def oddity(self, text: str) -> Problem | None:
        if len(text) * _SHORT_FACTOR < self.shortest:
            return problem(Kind.LENGTH, text, "shorter")
        if self.longest is not None and len(text) > self.longest * _LONG_FACTOR + _LONG_SLACK:
            return problem(Kind.LENGTH, text, "longer")
        return None


@dataclass(frozen=True)
class Characters(_OfUsualTexts):
    digits: bool | None = None  # always, or never
    letters: bool | None = None
    no_moments: bool = False  # no known text is just a date or a time, as a line that has changed places may be
    kind: Literal["characters"] = "characters"

    @classmethod
    def of(cls, field: Field, texts: Sequence[str]) -> Self | None:
        if not texts or not field.value_type.is_text:
            return None
        shortest = min(map(len, texts))
        digits = letters = None
        if all(map(_is_numeric, texts)) and (len(texts) > ENOUGH or shortest > 3):
            digits = True
        if len(texts) > 1 and not field.many and all(has_letters(text) and not has_digits(text) for text in texts):
            letters = True
        elif shortest > 4 and not any(map(has_letters, texts)):
            letters = False
        no_moments = len(texts) > ENOUGH and not digits and not any(map(_is_a_moment, texts))
        return None if digits is letters is None and not no_moments else cls(digits, letters, no_moments)

    def maybe_odd(self, texts: Sequence[str]) -> bool:
        if self.digits is not None or self.letters is False or (self.no_moments and has_digits("".join(texts))):
            return True
        return bool(self.letters) and not all(text[:1].isalpha() or has_letters(text) for text in texts)

    def oddity(self, text: str) -> Problem | None:
        if self.digits is not None and self.digits != has_digits(text):
            return problem(Kind.UNUSUAL, text, "no digits" if self.digits else "digits")
        if self.letters is not None and self.letters != has_letters(text):
            return problem(Kind.UNUSUAL, text, "no letters" if self.letters else "letters")
        if self.no_moments and _is_a_moment(text):
            return problem(Kind.UNUSUAL, text, "only a date or a time")
        return None


@dataclass(frozen=True)
class Separators(TextCheck):
    """A bar or a bullet anywhere, or a colon at the end, shows that a read has taken in a neighbour or a heading."""

    known: str = ""
    kind: Literal["separators"] = "separators"

    @classmethod
    def learn(cls, samples: Samples) -> Self | None:
        cells = [*samples.confirmed, *samples.seen] if samples.in_rows else samples.confirmed
        return cls.of(samples.field, texts_of(cells))

    @classmethod
    def of(cls, field: Field, texts: Sequence[str]) -> Self | None:
        if not texts or not field.value_type.is_text:
            return None
        return cls("".join(sorted({sign for text in texts for sign in _SEPARATOR.findall(text)})))

    def maybe_odd(self, texts: Sequence[str]) -> bool:
        lines = "\n".join(texts) + "\n"
        return any(sign in lines for sign in (*"|•·", ":\n"))

    def oddity(self, text: str) -> Problem | None:
        if len(text) > _PROSE:
            return None
        for sign in _SEPARATOR.findall(text):
            if sign not in self.known:
                return problem(Kind.UNUSUAL, text, f"a “{sign}”")
        return None


@dataclass(frozen=True)
class Form(TextCheck):
    masks: tuple[str, ...]  # every value had one of these
    kind: Literal["form"] = "form"

    @classmethod
    def learn(cls, samples: Samples) -> Self | None:
        varied = len(set(map(mask_of, texts_of(samples.seen)))) > 1
        if varied and samples.field.value_type.is_text:
            return None
        return cls.of(samples.field, _usual_texts(samples))

    @classmethod
    def of(cls, field: Field, texts: Sequence[str]) -> Self | None:
        kind = field.value_type
        leads_to_pages = kind.is_link and kind.attribute == "href"
        codes = kind.is_text and len(set(texts)) >= ENOUGH and all(map(_is_numeric, texts))
        if not texts or not (leads_to_pages or codes):
            return None
        masks = tuple(sorted(set(map(mask_of, texts))))
        return cls(masks) if leads_to_pages or len(masks) == 1 else None

    def oddity(self, text: str) -> Problem | None:
        mask = mask_of(text)
        if mask in self.masks or _path_mask(mask) in map(_path_mask, self.masks):
            return None
        return problem(Kind.UNUSUAL, text, "another form")


def _path_mask(mask: str) -> str:
    """Return a relative link's mask without its parameters and the make of its words, which a session changes."""
    if not mask.startswith("/") and "=" not in mask:
        return mask
    return re.sub(r"[a9][a9_-]*", "a", re.split(r"[?;#]", mask)[0])


@dataclass(frozen=True)
class Unit(TextCheck):
    """Every figure had a sign or a word with it, such as % or €. A bare one may be in other units."""

    kind: Literal["unit"] = "unit"

    @classmethod
    def learn(cls, samples: Samples) -> Self | None:
        return cls.of(samples.field, texts_of([*samples.confirmed, *samples.seen]))

    @classmethod
    def of(cls, field: Field, texts: Sequence[str]) -> Self | None:
        figures = list(filter(has_digits, texts))
        if not figures or not field.value_type.is_numeric or any(map(_BARE_FIGURE.fullmatch, figures)):
            return None
        return cls()

    def maybe_odd(self, texts: Sequence[str]) -> bool:
        return any(map(_BARE_FIGURE.fullmatch, texts))

    def oddity(self, text: str) -> Problem | None:
        if _BARE_FIGURE.fullmatch(text) and text.strip("0.,"):
            return problem(Kind.UNUSUAL, text, "no unit")
        return None


def text_checks(field: Field, texts: Sequence[str]) -> list[TextCheck]:
    """What these texts alone give reason to expect."""
    checks = (kind.of(field, texts) for kind in (Characters, Length, Separators, Form))
    return [check for check in checks if check]


def _usual_texts(samples: Samples) -> list[str]:
    """The confirmed texts and the others, less a minority of those that are unlike the confirmed ones."""
    confirmed, seen = texts_of(samples.confirmed), texts_of(samples.seen)
    checks = text_checks(samples.field, confirmed)
    alike = [text for text in seen if not any(check.oddity(text) for check in checks)]
    return confirmed + (alike if 3 * len(alike) > 2 * len(seen) else seen)
