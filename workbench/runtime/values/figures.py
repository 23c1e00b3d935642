"""Digits with their grouping and decimal mark."""

from __future__ import annotations

import re
from decimal import Decimal
from functools import lru_cache

from .formats import Ambiguous, Question, Unreadable

FIGURE = re.compile(r"\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)*|[.,]\d+", re.ASCII)
LONGEST_FIGURE = 60


def _grammar(group: str, point: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    return re.compile(rf"(?:\d*|{grouped})(?:[{point}]\d+)?")


_WITH_MARK = {".": _grammar(",", "."), ",": _grammar(".", ",")}
_NOT_GROUPS = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


@lru_cache(maxsize=8192)
def possible_marks(figure: str) -> str:
    """The decimal marks under which these digits are a number."""
    return "".join(mark for mark, grammar in _WITH_MARK.items() if grammar.fullmatch(figure))


def is_open(figure: str) -> bool:
    """Such as 1,234, which is a different number under each mark."""
    return ("." in figure or "," in figure) and len(possible_marks(figure)) == 2


def decimal_of(figure: str, mark: str | None) -> Decimal:
    if len(figure) > LONGEST_FIGURE:
        raise Unreadable("it has too many digits")
    if figure.isdecimal():
        return Decimal(figure)
    marks = possible_marks(figure)
    if not marks:
        raise Unreadable("its digits are not grouped as a number's are")
    if len(marks) == 1 or not is_open(figure):
        mark = marks[0]
    if mark is None:
        raise Ambiguous(Question.DECIMAL_MARK, f"{figure} may have a decimal mark or a thousands separator")
    return Decimal(figure.translate(_NOT_GROUPS[mark]))


def scaled(number: Decimal, power: int) -> Decimal:
    """Exactly, and with no exponent."""
    if not power:
        return number
    sign, digits, exponent = number.as_tuple()
    return Decimal(f"{Decimal((sign, digits, int(exponent) + power)):f}")
