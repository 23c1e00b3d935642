"""The codes by which securities are known. Each ends in a check digit, which both finds a code and shows a bad one."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal, Self

from ..rules.cells import Cell
from .check import ENOUGH, Check, Samples, texts_of
from .problems import Kind, Problem, problem

Scheme = Literal["isin", "cusip", "sedol"]

_FORMS: dict[Scheme, re.Pattern[str]] = {
    "isin": re.compile(r"[A-Z]{2}[A-Z0-9]{9}[0-9]"),
    "cusip": re.compile(r"[A-Z0-9]{8}[0-9]"),
    "sedol": re.compile(r"[B-DF-HJ-NP-TV-Z0-9]{6}[0-9]"),
}
_RIGHT = 0.8  # of a column's codes; one in ten is right by chance
_NO_SECURITY = re.compile(
    r"\b(?:cash|csh|currency|money market|futures?|fut|e-?mini|forwards?|fwd|fx|swaps?|options?"
    r"|margin|collateral|repo)\b",
    re.IGNORECASE,
)


def has_bad_digit(scheme: Scheme, text: str) -> bool:
    """Tell whether a text has the form of a code, and another last digit than the rest of it gives."""
    if not _FORMS[scheme].fullmatch(text):
        return False
    return _digit_rules()[scheme](text[:-1]) != text[-1]


def is_code(text: str) -> bool:
    """Tell whether a text is a valid code of any scheme."""
    return any(form.fullmatch(text) and not has_bad_digit(scheme, text) for scheme, form in _FORMS.items())


@cache
def _digit_rules() -> dict[Scheme, Callable[[str], str]]:
    from stdnum import cusip, isin
    from stdnum.gb import sedol

    return {"isin": isin.calc_check_digit, "cusip": cusip.calc_check_digit, "sedol": sedol.calc_check_digit}


def scheme_of(texts: Collection[str]) -> Scheme | None:
    """Return the scheme whose codes most of these different texts are, if they are too many to be so by chance."""
    for scheme, form in _FORMS.items():
        codes = [text for text in texts if form.fullmatch(text)]
        if len(codes) < ENOUGH or 2 * len(codes) < len(texts):
            continue
        if sum(not has_bad_digit(scheme, code) for code in codes) >= _RIGHT * len(codes):
            return scheme
    return None


@dataclass(frozen=True)
class CheckDigit(Check):
    """A code's last digit is right. Issuers make up codes for cash and derivatives, so those rows are passed over."""

    scheme: Scheme
    kind: Literal["check_digit"] = "check_digit"

    @classmethod
    def learn(cls, samples: Samples) -> Self | None:
        texts = set(texts_of([*samples.confirmed, *samples.seen]))
        scheme = scheme_of(texts) if samples.field.value_type.is_text else None
        if scheme is None or any(has_bad_digit(scheme, text) for text in texts):
            return None
        return cls(scheme)

    def problems(self, cell: Cell) -> Iterator[Problem]:
        for text in cell.texts:
            if has_bad_digit(self.scheme, text) and not _NO_SECURITY.search(cell.context().record_text()):
                yield problem(Kind.CHECK_DIGIT, text, usual=self.scheme.upper())
