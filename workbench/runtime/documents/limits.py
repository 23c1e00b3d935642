"""Refuse a page that is too large or too deep, before a parser spends minutes on it."""

from __future__ import annotations

import re
from collections import Counter

from ..errors import WorkbenchError

MAX_BYTES = 50 * 1024 * 1024
MAX_DEPTH = 5000

_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(script|style)\b.*?(?:</\1|\Z)|(/?)([a-z][^\s/<>]*))", re.IGNORECASE | re.DOTALL
)
_LEAF = re.compile(rb"<([a-z][a-z0-9]*+)(?: [^<>]*+)?>[^<]*+</\1>")
_PEELED = 6  # levels
_PEELED_AT_ONCE = 100_000  # bytes; no other thread runs meanwhile
_VOID = frozenset(
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"]
)
_SHAPES = frozenset(["path", "circle", "rect", "line", "polygon", "polyline", "ellipse", "use", "stop"])
_ENDED_BY_NEXT = frozenset(["p", "li", "dt", "dd", "tr", "td", "th", "option", "a"])
_CONTAINERS = frozenset(["ul", "ol", "dl", "table"])
_LOOK_BACK, _QUICK_TAGS, _CHUNK, _FEW = 16, 40_000, 16_384, 20


def check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise WorkbenchError(f"{name} is over {MAX_BYTES >> 20} MB, the limit for a page. Save it as HTML only.")


def is_binary(text: str) -> bool:
    return len(re.findall(r"[\x00-\x08\x0e-\x1a]", text)) * 50 > len(text)


def check_depth(html: bytes, name: str) -> None:
    """Parsing takes time in the square of the depth, so the depth is estimated from the tags alone."""
    if _plainly_shallow(html) or _plainly_shallow(_without_leaves(html)):
        return
    stack: list[str] = []
    opened: Counter[str] = Counter()
    for match in _TAG.finditer(html.decode("latin-1")):
        tag = (match[3] or "").lower()
        if not tag or tag in _VOID or tag in _SHAPES:
            continue
        if opened[tag] and (match[2] or _ends_previous(tag, stack)):
            while (closed := stack.pop()) != tag:
                opened[closed] -= 1
            opened[tag] -= 1
        if not match[2]:
            stack.append(tag)
            opened[tag] += 1
            if len(stack) > MAX_DEPTH:
                raise WorkbenchError(f"{name} is nested more than {MAX_DEPTH:,} levels deep, the limit for a page.")


def _brackets_in(html: bytes) -> int:
    return len(html) - len(html.replace(b"<", b""))  # it takes two thirds of the time of `count`


def _without_leaves(html: bytes) -> bytes:
    """A long page less its innermost elements, which are most of its tags and add nothing to the depth of the rest."""
    tags = _brackets_in(html)
    for _ in range(_PEELED):
        if tags <= _QUICK_TAGS:
            break
        starts = range(0, len(html), _PEELED_AT_ONCE)
        peeled = [_LEAF.subn(b"", html[start : start + _PEELED_AT_ONCE]) for start in starts]
        html = b"".join(piece for piece, _ in peeled)
        leaves = sum(count for _, count in peeled)
        if 10 * leaves < tags:
            break
        tags -= 2 * leaves
    return html


def _plainly_shallow(html: bytes) -> bool:
    """Counting brackets settles most pages. Stray end tags can fool it, but not into a long parse."""
    starts = range(0, len(html), _CHUNK)
    brackets = [_brackets_in(html[start : start + _CHUNK]) for start in starts]
    depth, left = 0, sum(brackets)
    if left > _QUICK_TAGS:
        return False
    for start, count in zip(starts, brackets, strict=True):
        if depth + left <= MAX_DEPTH:
            return True
        closed = html.count(b"</", start, start + _CHUNK + 1) if count > _FEW else 0
        if depth + count - closed > MAX_DEPTH:
            return False
        depth, left = max(0, depth + count - 2 * closed), left - count
    return not left


def _ends_previous(tag: str, stack: list[str]) -> bool:
    if tag not in _ENDED_BY_NEXT:
        return False
    for near in reversed(stack[-_LOOK_BACK:]):
        if near == tag or near in _CONTAINERS:
            return near == tag
    return False
