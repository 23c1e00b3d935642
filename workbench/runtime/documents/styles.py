"""The plain rules of a style sheet that show or hide an element. Nothing else in a sheet is read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from .conditions import at_rule_holds, media_holds

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_DISPLAY = re.compile(r"display\s*:\s*([a-z-]+)\s*(!\s*important)?")
_NAME = r"-?[A-Za-z_](?:[\w-]|\\[^\w\s])*+"
_QUALIFIER = rf"""[.#]{_NAME}|\[[a-z][a-z-]*+(?:[~^$*]?=(?:{_NAME}|"[^"\\]*+"|'[^'\\]*+'))?\]"""
_POSITION = (
    r":(?:first|last|only)-(?:child|of-type)|:nth-(?:last-)?(?:child|of-type)\((?:odd|even|(?:-?\d?n ?\+ ?)?\d{1,4})\)"
)
_PSEUDO = rf":not\((?:{_QUALIFIER}|{_POSITION})++\)|{_POSITION}"
_COMPOUND = rf"(?:(?:[a-z][a-z0-9-]*+|\*)(?:{_QUALIFIER}|{_PSEUDO})*+|(?:{_QUALIFIER}|{_PSEUDO})++)"
_PLAIN_SELECTOR = re.compile(rf"(?:{_COMPOUND}(?:\s*+[>+~]\s*+|\s++))*+({_COMPOUND})", re.ASCII)
_BRACKETED = re.compile(r"\[[^\]]*\]|\([^)]*\)")
_CLASS_OR_ID = re.compile(rf"[.#]{_NAME}")
_TAG = re.compile(r"[a-z0-9-]*")
_TAG_START = re.compile(r"(?:^|[\s>+~])[a-z]")
_VALUE_OR_ESCAPE = re.compile(r"""\\.|"[^"]*"|'[^']*'""")
_BRACE = re.compile(r"(@[^{};@]{1,500}+)?([{}])")
_IMPORT = re.compile(r"""@import\s*+(?:url\()?\s*+("[^"]*+"|'[^']*+'|[^\s"');]++)\s*+\)?([^;{}]{0,500}+)""")
_LAYER = re.compile(r"\blayer(?:\([^)]*\))?")
_BEFORE_SIBLING = re.compile(r".*[+~]")
_LONGEST_SELECTOR = 300


@dataclass(frozen=True)
class DisplayRule:
    selector: str
    hides: bool
    important: bool
    specificity: tuple[int, int, int]
    subject: str  # a name that the element itself must have: a .class, an #id or its tag
    names: frozenset[str]  # the classes and ids that it and its ancestors must have

    def __str__(self) -> str:
        display = "none" if self.hides else "revert"
        priority = "!important" if self.important else ""
        return f"{self.selector}{{display:{display}{priority}}}"


@lru_cache(maxsize=512)
def display_rules(css: str) -> tuple[DisplayRule, ...]:
    """In the sheet's order. Under a condition that depends on the visitor, only a rule that shows counts."""
    rules = []
    for selectors, display, blocks in _declarations(_COMMENT.sub("", css)):
        hides = display[1] == "none"
        if False in blocks or (hides and None in blocks):
            continue
        for selector in selectors.split(","):
            if rule := _plain_rule(selector.strip(), hides, important=bool(display[2])):
                rules.append(rule)
    return tuple(rules)


def _declarations(css: str) -> Iterator[tuple[str, re.Match[str], list[bool | None]]]:
    """Each `display` with its rule's selectors, and whether each block around that rule applies."""
    blocks: list[bool | None] = []
    read_to = 0
    for display in _DISPLAY.finditer(css):
        opening = css.rfind("{", read_to, display.start())
        if opening < 0 or css[display.start() - 1] == "-":  # font-display is another property
            continue
        _follow_blocks(blocks, css[read_to:opening])
        start = max(css.rfind(sign, read_to, opening) for sign in "{};") + 1
        yield css[max(start, read_to) : opening], display, blocks
        blocks.append(False)
        read_to = opening + 1


def _follow_blocks(blocks: list[bool | None], css: str) -> None:
    """Open and close them as this stretch does. A rule within another rule is not read."""
    for prelude, brace in _BRACE.findall(css):
        if brace == "{":
            blocks.append(bool(prelude) and at_rule_holds(prelude))
        elif blocks:
            blocks.pop()


@lru_cache(maxsize=512)
def imports_of(css: str) -> tuple[str, ...]:
    """The links to the sheets that this one pulls in for a screen, before its own rules."""
    if "@import" not in css:
        return ()
    links = []
    for link, conditions in _IMPORT.findall(_COMMENT.sub("", css)):
        if media_holds(_LAYER.sub("", conditions)):
            links.append(link.strip("\"' "))
    return tuple(links)


def _plain_rule(selector: str, hides: bool, important: bool) -> DisplayRule | None:
    """None for a selector that depends on what a visitor does, or that would hide every element."""
    plain = len(selector) <= _LONGEST_SELECTOR and _PLAIN_SELECTOR.fullmatch(selector)
    if not plain:
        return None
    own = _names(plain[1])
    tag = _TAG.match(plain[1])
    subject = own[0] if own else tag and tag[0]
    if not subject:
        return None
    above = _BEFORE_SIBLING.sub("", _BRACKETED.sub("", selector))  # a sibling's names are not an ancestor's
    return DisplayRule(selector, hides, important, _specificity(selector), subject, frozenset(_names(above)))


def _specificity(selector: str) -> tuple[int, int, int]:
    """How many ids, how many classes and their like, and how many tags."""
    bare = _VALUE_OR_ESCAPE.sub("", selector)
    classes = bare.count(".") + bare.count("[") + bare.count(":") - bare.count(":not(")
    return bare.count("#"), classes, len(_TAG_START.findall(bare))


def _names(selector: str) -> list[str]:
    return [name.replace("\\", "") for name in _CLASS_OR_ID.findall(_BRACKETED.sub("", selector))]
