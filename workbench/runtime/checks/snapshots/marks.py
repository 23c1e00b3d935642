"""A mark is a value in a form that is equal from day to day for as long as it means the same."""

from __future__ import annotations

import re
from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import Any

from ...address_keys import without_sessions
from ...documents.text import normal
from ...key_signs import looks_random
from ...values.called_off import without_notice

_PARAMETER = re.compile(r"[?&;]([^?&;#=]+)=([^?&;#]+)")


def text_mark(value: Any) -> Hashable:
    """Return a text or a list without its case, its spacing, and a notice such as "(cancelled)"."""
    if isinstance(value, str):
        return _plain_text(value)
    if isinstance(value, list):
        return tuple(map(text_mark, value))
    mark: Hashable = value
    return mark


@lru_cache(maxsize=1 << 15)  # the days of a baseline have much the same names, and so have an issuer's funds
def _plain_text(text: str) -> str:
    return without_notice(normal(text)).casefold()


def link_mark(value: Any) -> Hashable:
    """Return a link or a list of them without the visitor's session."""
    if isinstance(value, list):
        return tuple(map(link_mark, value))
    mark: Hashable = value and without_sessions(value)
    return mark


def without_new_tokens(before: list[Hashable], after: list[Hashable]) -> tuple[list[Hashable], list[Hashable]]:
    """Return two columns of links without each token that all the links share on one day and not on the next.

    Whatever its name, such a token belongs to the visit and tells no record from another.
    """
    old, new = _shared_tokens(before), _shared_tokens(after)
    for name in old.keys() & new.keys():
        if old[name] != new[name]:
            before, after = _without(before, old[name]), _without(after, new[name])
    return before, after


def _shared_tokens(marks: Sequence[Hashable]) -> dict[str, str]:
    links = list(dict.fromkeys(mark for mark in marks if isinstance(mark, str)))
    if len(links) < 2:
        return {}
    tokens = {name: value for name, value in _PARAMETER.findall(links[0]) if looks_random(value)}
    return {name: value for name, value in tokens.items() if all(value in link for link in links)}


def _without(marks: list[Hashable], token: str) -> list[Hashable]:
    return [mark.replace(token, "") if isinstance(mark, str) else mark for mark in marks]
