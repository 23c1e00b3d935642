"""What a style sheet says about hiding an element or striking it out. Nothing else in a sheet is kept."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import count

from tinycss2 import parse_blocks_contents, parse_stylesheet
from tinycss2.ast import ParenthesesBlock
from tinycss2.serializer import serialize_identifier, serialize_string_value

from .conditions import both, is_display, media_holds, supports_holds
from .css_tokens import DEEPEST, Token, function_of, significant, split_at, word_of
from .style_selectors import Selector, selectors_of

DISPLAY, VISIBILITY, DECORATION = "display", "visibility", "text-decoration-line"
OFF = {DISPLAY: "none", VISIBILITY: "hidden", DECORATION: "line-through"}  # the value of each that takes a text away

LayerName = tuple[str, ...]  # from the outermost layer in

_PROPERTIES = {DISPLAY: [DISPLAY], VISIBILITY: [VISIBILITY], DECORATION: [DECORATION], "text-decoration": [DECORATION]}
_PROPERTIES["all"] = list(OFF)
_RESETS = ("initial", "inherit", "unset", "revert")
# What a script shows once the page has loaded or is scrolled: a framework's cloak, and what is about to fade in.
_CLOAKED = re.compile(r"-cloak\b")
_ANIMATED = re.compile(r"animat|reveal|fade-?in|elementor-invisible|\b(?:wow|aos|wf-loading)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Declaration:
    """Values that mean the same here are one: every `display` that shows an element is "block"."""

    name: str
    value: str
    important: bool

    @property
    def is_off(self) -> bool:
        return self.value == OFF[self.name]


@dataclass(frozen=True)
class StyleRule:
    selector: Selector
    declaration: Declaration
    layer: LayerName = ()

    def __str__(self) -> str:
        said = self.declaration
        rule = f"{self.selector.css}{{{said.name}:{said.value}{'!important' * said.important}}}"
        return f"@layer {_written(self.layer)}{{{rule}}}" if self.layer else rule


@dataclass(frozen=True)
class Layer:
    """Layers rank in the order in which they are first named."""

    layer: LayerName

    def __str__(self) -> str:
        return f"@layer {_written(self.layer)};"


@dataclass(frozen=True)
class Import:
    link: str
    layer: LayerName = ()

    def __str__(self) -> str:
        layer = f" layer({_written(self.layer)})" if self.layer else ""
        return f'@import "{serialize_string_value(self.link)}"{layer};'


@dataclass(frozen=True)
class Copy:
    """A linked sheet as it is kept in its page, under an at-rule of our own. One that could not be had has None."""

    link: str
    statements: tuple[Statement, ...] | None
    layer: LayerName = ()

    def __str__(self) -> str:
        body = ";" if self.statements is None else f"{{{''.join(map(str, self.statements))}}}"
        return f'@saved-sheet "{serialize_string_value(self.link)}"{body}'


Statement = StyleRule | Layer | Import | Copy


@lru_cache(maxsize=512)
def statements_of(css: str) -> tuple[Statement, ...]:
    """Return them in the sheet's order. Under a condition that may not hold, only what shows an element counts."""
    return tuple(_Reader(css).sheet(parse_stylesheet(css, skip_comments=True, skip_whitespace=True), _Scope()))


def inline_declarations(style: str) -> tuple[Declaration, ...]:
    """Return those of a `style` attribute. Few have any, and looking for the words is quicker than parsing."""
    style = style.lower()
    if "display" in style or "visibility" in style or "text-decoration" in style:
        return _parsed_inline(style)
    return ()


@lru_cache(maxsize=4096)
def _parsed_inline(style: str) -> tuple[Declaration, ...]:
    return tuple(said for item in parse_blocks_contents(style) for said in _declarations(item))


@dataclass(frozen=True)
class _Scope:
    """What the blocks around a rule add to it."""

    layer: LayerName = ()
    holds: bool | None = True
    prelude: Sequence[Token] | None = None  # of the nearest style rule
    outer: _Scope | None = None  # of that rule
    depth: int = 0

    @cached_property
    def selectors(self) -> list[Selector] | None:
        """They are read only for the few rules that matter."""
        if self.prelude is None or self.outer is None:
            return None
        return selectors_of(self.prelude, self.outer.selectors)


class _Reader:
    def __init__(self, css: str) -> None:
        self._css = css
        self._numbers = count()

    def sheet(self, items: list[Token], scope: _Scope) -> Iterator[Statement]:
        may_import = True
        for item in items:
            keyword = item.lower_at_keyword if item.type == "at-rule" else ""
            if keyword == "saved-sheet" and not scope.depth:
                yield from self._copy(item)
            elif keyword == "import" and may_import:
                yield from self._import(significant(item.prelude))
            else:
                may_import = may_import and keyword in ("charset", "layer") and item.content is None
                yield from self._item(item, scope)

    def _copy(self, rule: Token) -> Iterator[Copy]:
        for link in filter(None, map(_link, rule.prelude)):
            if rule.content is None:
                yield Copy(link, None)
            else:
                yield Copy(link, tuple(self.sheet(parse_stylesheet(rule.content, True, True), _Scope(depth=1))))

    def _import(self, tokens: list[Token]) -> Iterator[Import]:
        if not tokens or not (link := _link(tokens.pop(0))):
            return
        layer: LayerName = ()
        if tokens and "layer" in (word_of(tokens[0]), function_of(tokens[0])):
            layer = self._layer_name(getattr(tokens.pop(0), "arguments", []))
        if tokens and function_of(tokens[0]) == "supports":
            condition = tokens.pop(0)
            if supports_holds([ParenthesesBlock(0, 0, condition.arguments)]) is False:
                return
        if media_holds(tokens):
            yield Import(link, layer)

    def _item(self, item: Token, scope: _Scope) -> Iterator[Statement]:
        if item.type == "declaration":
            yield from _rules(item, scope)
        elif item.type == "qualified-rule" and any(map(_may_matter, item.content)):
            yield from self._block(item, replace(scope, prelude=item.prelude, outer=scope))
        elif item.type == "at-rule":
            yield from self._at_rule(item, scope)

    def _at_rule(self, rule: Token, scope: _Scope) -> Iterator[Statement]:
        keyword = rule.lower_at_keyword
        if keyword == "layer":
            layers = [scope.layer + self._layer_name(name) for name in split_at(rule.prelude, ",")]
            yield from map(Layer, layers)
            yield from self._block(rule, replace(scope, layer=layers[0]))
        elif keyword == "media":
            yield from self._block(rule, replace(scope, holds=both(scope.holds, media_holds(rule.prelude))))
        elif keyword == "supports":
            yield from self._block(rule, replace(scope, holds=both(scope.holds, supports_holds(rule.prelude))))
        elif keyword == "container":  # it takes a layout to answer
            yield from self._block(rule, replace(scope, holds=None))

    def _block(self, rule: Token, scope: _Scope) -> Iterator[Statement]:
        if rule.content is None or scope.holds is False or scope.depth > DEEPEST:
            return
        parse = parse_stylesheet if scope.prelude is None else parse_blocks_contents
        inner = replace(scope, depth=scope.depth + 1)
        for item in parse(rule.content, skip_comments=True, skip_whitespace=True):
            yield from self._item(item, inner)

    def _layer_name(self, tokens: Iterable[Token]) -> LayerName:
        """A layer with no name gets one that no other has."""
        name = tuple(token.value for token in tokens if token.type == "ident")[:DEEPEST]
        return name or (f"unnamed-{self._checksum}-{next(self._numbers)}",)

    @cached_property
    def _checksum(self) -> int:
        return zlib.crc32(self._css.encode("utf-8", "replace"))


def _may_matter(token: Token) -> bool:
    return bool(token.type == "{} block" or (token.type == "ident" and token.lower_value in _PROPERTIES))


def _rules(item: Token, scope: _Scope) -> Iterator[StyleRule]:
    for said in _declarations(item):
        for selector in scope.selectors or ():
            if not said.is_off or (scope.holds and not _awaits_script(selector, said)):
                yield StyleRule(selector, said, scope.layer)


def _awaits_script(selector: Selector, said: Declaration) -> bool:
    if selector.css == "*" or _CLOAKED.search(selector.css):
        return True
    return said.name == VISIBILITY and bool(_ANIMATED.search(selector.css))


def _declarations(item: Token) -> Iterator[Declaration]:
    if item.type != "declaration" or item.lower_name not in _PROPERTIES:
        return
    tokens = significant(item.value)
    words = list(map(word_of, tokens))
    if "var" in map(function_of, tokens) and "line-through" not in words:  # custom properties are not followed
        words = ["unset"]
    if item.lower_name == "all" and not set(words) <= set(_RESETS):
        return
    for name in _PROPERTIES[item.lower_name]:
        if words and (value := _value(name, words)):
            yield Declaration(name, value, item.important)


def _value(name: str, words: list[str]) -> str | None:
    """Return None for a value that a browser would ignore."""
    word = " ".join(words)
    if name == DECORATION:
        return "line-through" if "line-through" in words else "none"
    if name == VISIBILITY:
        if word in ("hidden", "collapse"):
            return "hidden"
        if word in ("visible", "initial"):
            return "visible"
        return "inherit" if word in _RESETS else None
    if word == "none":
        return word
    return "block" if word in _RESETS or is_display(words) else None


def _link(token: Token) -> str:
    if function_of(token) == "url":
        token = next(iter(significant(token.arguments)), token)
    return str(token.value) if token.type in ("string", "url") else ""


def _written(layer: LayerName) -> str:
    return ".".join(map(serialize_identifier, layer))
