"""Whether a style sheet's condition holds in Chromium on a laptop. None means that this is not known."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import lru_cache

from tinycss2 import parse_component_value_list

from .css_tokens import DEEPEST, Token, function_of, sign_of, significant, split_at, word_of
from .style_selectors import selectors_of

Test = Callable[[Token], bool | None]  # of one bracket or function

_WIDTH, _HEIGHT = 1366, 768  # pixels
_MEASURES = {"width": _WIDTH, "height": _HEIGHT, "aspect-ratio": _WIDTH / _HEIGHT, "resolution": 1, "pixel-ratio": 1}
_MEASURES |= {"color": 8, "monochrome": 0}
_UNITS = {"px": 1, "em": 16, "rem": 16, "pt": 96 / 72, "in": 96, "cm": 96 / 2.54, "dppx": 1, "x": 1, "dpi": 1 / 96}
_SETTINGS = {
    "orientation": "landscape",
    "hover": "hover",
    "any-hover": "hover",
    "pointer": "fine",
    "any-pointer": "fine",
    "scripting": "enabled",
    "display-mode": "browser",
    "forced-colors": "none",
    "prefers-color-scheme": "light",
    "prefers-contrast": "no-preference",
    "prefers-reduced-motion": "no-preference",
}
_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_OF_OTHER_BROWSERS = ("-moz-", "-ms-", "-o-", "-webkit-touch-callout", "-webkit-overflow-scrolling")
# The first words of the properties that sheets commonly ask about.
_SUPPORTED = {"display", "position", "color", "background", "gap", "grid", "flex", "aspect", "object", "transform"}
_SUPPORTED |= {"backdrop", "filter", "clip", "mask", "container", "inset", "scroll", "appearance", "width", "height"}
_SUPPORTED |= {"margin", "padding", "top", "visibility", "content", "text", "font", "line", "overflow", "animation"}
_DISPLAY_WORDS = {"none", "block", "inline", "flex", "grid", "table", "flow", "flow-root", "contents", "list-item"}
_DISPLAY_WORDS |= {"inline-block", "inline-flex", "inline-grid", "inline-table", "ruby", "ruby-text", "math"}
_DISPLAY_WORDS |= {"table-row", "table-cell", "table-column", "table-caption", "table-column-group", "table-row-group"}
_DISPLAY_WORDS |= {"table-header-group", "table-footer-group", "-webkit-box", "-webkit-inline-box", "-webkit-flex"}
_DISPLAY_WORDS |= {"-webkit-inline-flex"}


def is_display(words: Sequence[str]) -> bool:
    """Whether Chromium takes these words as a value of `display`."""
    return bool(words) and _DISPLAY_WORDS.issuperset(words) and ("none" not in words or len(words) == 1)


def both(ours: bool | None, theirs: bool | None) -> bool | None:
    if ours is False or theirs is False:
        return False
    return ours and theirs


def _opposite(answer: bool | None) -> bool | None:
    return None if answer is None else not answer


def _either(ours: bool | None, theirs: bool | None) -> bool | None:
    return _opposite(both(_opposite(ours), _opposite(theirs)))


@lru_cache(maxsize=256)
def media_text_holds(queries: str) -> bool | None:
    """Answer for an element's `media` attribute."""
    return media_holds(parse_component_value_list(queries))


def media_holds(queries: Sequence[Token]) -> bool | None:
    tokens = significant(queries)
    answer: bool | None = not tokens
    for query in filter(None, split_at(tokens, ",")):
        answer = _either(answer, _query_holds(query))
    return answer


def supports_holds(condition: Sequence[Token]) -> bool | None:
    return _condition_holds(significant(condition), _is_supported, 0)


def _query_holds(query: list[Token]) -> bool | None:
    words = list(map(word_of, query))
    medium = int(words[0] in ("not", "only"))
    if medium == len(words) or not words[medium]:
        return _condition_holds(query, _feature_holds, 0)
    answer: bool | None = words[medium] in ("all", "screen")
    if len(words) > medium + 1:
        if words[medium + 1] != "and":
            return False
        answer = both(answer, _condition_holds(query[medium + 2 :], _feature_holds, 0))
    return _opposite(answer) if words[0] == "not" else answer


def _condition_holds(tokens: list[Token], test: Test, depth: int) -> bool | None:
    """Answer for brackets that are joined by `and` or `or`, or follow a `not`."""
    if len(tokens) == 2 and word_of(tokens[0]) == "not":
        return _opposite(_bracket_holds(tokens[1], test, depth))
    joints = set(map(word_of, tokens[1::2]))
    if len(tokens) % 2 == 0 or joints not in (set(), {"and"}, {"or"}):
        return False
    join = _either if "or" in joints else both
    answer = _bracket_holds(tokens[0], test, depth)
    for token in tokens[2::2]:
        answer = join(answer, _bracket_holds(token, test, depth))
    return answer


def _bracket_holds(token: Token, test: Test, depth: int) -> bool | None:
    if token.type == "function":
        return test(token)
    inner = significant(token.content) if token.type == "() block" else []
    if not inner or depth > DEEPEST:
        return False
    if inner[0].type in ("() block", "function") or word_of(inner[0]) == "not":
        return _condition_holds(inner, test, depth + 1)
    return test(token)


def _feature_holds(bracket: Token) -> bool | None:
    if bracket.type == "function":
        return None
    tokens = significant(bracket.content)
    name = word_of(tokens[0])
    if name.startswith(_OF_OTHER_BROWSERS):
        return False
    if len(tokens) == 1:
        value = _SETTINGS.get(name, _MEASURES.get(name))
        return None if value is None else value not in (0, "none", "no-preference")
    if sign_of(tokens[1]) != ":":
        return _range_holds(tokens)
    if name in _SETTINGS:
        return list(map(word_of, tokens[2:])) == [_SETTINGS[name]]
    name = name.removeprefix("-webkit-")
    sign = {"min-": ">=", "max-": "<="}.get(name[:4], "=")
    return _compared(_measure(name if sign == "=" else name[4:]), sign, _number(tokens[2:]))


def _range_holds(tokens: list[Token]) -> bool | None:
    """Answer for a range such as 600px <= width < 900px."""
    sides: list[list[Token]] = [[]]
    signs: list[str] = []
    for token in tokens:
        if sign_of(token) not in _COMPARE:
            sides[-1].append(token)
        elif signs and not sides[-1]:
            signs[-1] += token.value
        else:
            signs.append(token.value)
            sides.append([])
    answer: bool | None = bool(signs)
    for left, sign, right in zip(sides, signs, sides[1:], strict=False):
        answer = both(answer, _compared(_number(left), sign, _number(right)))
    return answer


def _compared(left: float | None, sign: str, right: float | None) -> bool | None:
    if left is None or right is None or sign not in _COMPARE:
        return None
    return bool(_COMPARE[sign](left, right))


def _measure(name: str) -> float | None:
    return _MEASURES.get(name.removeprefix("device-"))


def _number(tokens: list[Token]) -> float | None:
    """Return the size of a length, a ratio or a measure of the screen."""
    kinds = [token.type for token in tokens]
    if kinds == ["ident"]:
        return _measure(tokens[0].lower_value)
    if kinds == ["number"]:
        return float(tokens[0].value)
    if kinds == ["dimension"] and tokens[0].lower_unit in _UNITS:
        return float(tokens[0].value * _UNITS[tokens[0].lower_unit])
    if kinds == ["number", "literal", "number"] and tokens[1] == "/" and tokens[2].value:
        return float(tokens[0].value / tokens[2].value)
    return None


def _is_supported(bracket: Token) -> bool | None:
    if bracket.type == "function":
        return True if function_of(bracket) == "selector" and selectors_of(bracket.arguments) else None
    words = list(map(word_of, significant(bracket.content)))
    if any(word.startswith(_OF_OTHER_BROWSERS) for word in words):
        return False
    if words[0] == "display":
        return is_display(words[2:])
    if words[0].startswith("--") or words[0].removeprefix("-webkit-").partition("-")[0] in _SUPPORTED:
        return True
    return None
