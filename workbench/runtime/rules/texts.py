"""A cell as it stands on the page, or as an analyst gave it."""

from __future__ import annotations

from collections.abc import Callable

from ..documents.text import text_key
from ..values.context import NO_CONTEXT, Context
from ..values.value_type import Setting
from .schema import Field

Text = str | list[str] | None


def as_list(text: Text) -> list[str]:
    """Without blank items."""
    items = [text] if isinstance(text, str) else text or []
    return [item for item in items if item[:1].isalnum() or text_key(item)]


def same_cell(
    field: Field, found: Text, given: Text, setting: Setting, context: Callable[[int], Context] | None = None
) -> bool:
    """Whether a page's texts could be the given ones, in any order. `context` is that of the nth text."""
    ours, theirs = as_list(found), as_list(given)
    if len(ours) != len(theirs):
        return False
    if ours == theirs or sorted(map(text_key, ours)) == sorted(map(text_key, theirs)):
        return True
    if field.value_type.is_text:
        return False
    free = list(range(len(ours)))
    for item in theirs:
        for number in free:
            if field.value_type.could_be(ours[number], item, setting, context(number) if context else NO_CONTEXT):
                free.remove(number)
                break
        else:
            return False
    return True
