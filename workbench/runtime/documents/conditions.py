"""Whether a style sheet's condition holds for a visitor at a desk. None means that it depends on the visitor."""

from __future__ import annotations

import operator
import re
from functools import lru_cache

_WIDTH = 1366.0  # pixels, as a laptop's screen has
_PIXELS = {"px": 1, "em": 16, "rem": 16, "": 1}
_LENGTH = r"(\d{1,5}(?:\.\d{1,9})?)(px|r?em|)"
_BOUND = re.compile(rf"\((min|max)-(?:device-)?width: ?{_LENGTH}\)")
_RANGE = re.compile(rf"\((?:{_LENGTH} ?([<>]=?) ?)?width(?: ?([<>]=?) ?{_LENGTH})?\)")
_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_AND = re.compile(r"\band\b")
_KNOWN = {"": True, "all": True, "screen": True, "print": False, "speech": False}
_KNOWN |= {"(orientation:landscape)": True, "(orientation:portrait)": False}


@lru_cache(maxsize=1024)
def at_rule_holds(prelude: str) -> bool | None:
    """Of the text from an at sign to its opening brace."""
    prelude = prelude.lower()
    if prelude.startswith("@media"):
        return media_holds(prelude.removeprefix("@media"))
    if prelude.startswith("@layer"):
        return True
    if prelude.startswith(("@keyframes", "@-", "@starting-style")):
        return False
    return None


def media_holds(queries: str) -> bool | None:
    answers = [_query_holds(" ".join(query.split())) for query in queries.lower().split(",")]
    if any(answers):
        return True
    if None in answers:
        return None
    return False


def _query_holds(query: str) -> bool | None:
    if query.startswith("not "):
        opposite = _query_holds(query.removeprefix("not "))
        return None if opposite is None else not opposite
    answers = [_term_holds(term.strip()) for term in _AND.split(query.removeprefix("only "))]
    if False in answers:
        return False
    if None in answers:
        return None
    return True


def _term_holds(term: str) -> bool | None:
    term = term.replace("( ", "(").replace(" )", ")").replace(" :", ":")
    if bound := _BOUND.fullmatch(term):
        compare = operator.ge if bound[1] == "min" else operator.le
        return bool(compare(_WIDTH, _pixels(bound[2], bound[3])))
    if span := _RANGE.fullmatch(term):
        low, low_unit, before, after, high, high_unit = span.groups()
        if before and not _COMPARE[before](_pixels(low, low_unit), _WIDTH):
            return False
        return not after or _COMPARE[after](_WIDTH, _pixels(high, high_unit))
    return _KNOWN.get(term.replace(" ", ""))


def _pixels(number: str, unit: str) -> float:
    return float(number) * _PIXELS[unit]
