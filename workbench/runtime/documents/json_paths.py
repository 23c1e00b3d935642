"""Follow a path into JSON.

A path is keys joined by dots. A list on the way is followed into every item, unless the key is a number. `*` is
every value of an object, and `a|b` is both keys.
"""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Iterator
from typing import Any

from .document import BLOCK_TAGS
from .text import as_lines

Resolve = Callable[[Any], Any]  # from a reference to the thing that it stands for

_DOUBLE_BRACKETS = re.compile(r"\((\([^()]*\))\)")
_BRACKETED = re.compile(r"<(?P<closes>/?)(?P<name>[A-Za-z][A-Za-z0-9:-]*+)(?P<rest>(?:[\s/][^<>]*+)?)>")
_ATTRIBUTE = re.compile(r"\s[\w:-]++ ?=\s?\S")
# The tags that sites leave open, or whose end is lost when a text is cut short.
_LEFT_OPEN = BLOCK_TAGS | {
    "b",
    "i",
    "u",
    "em",
    "strong",
    "span",
    "small",
    "sub",
    "sup",
    "wbr",
    "BR",
    "Br",
    "HR",
    "LI",
    "P",
}
_ENTITY = re.compile(r"&(?:#?\w{1,32};|(?:amp|nbsp)\b)")  # with no semicolon, "Rock&regatta" would get a ®
_POSITION = re.compile(r"-?[0-9]{1,9}")
# JSON-LD's own conventions. Where an object is allowed, a site may write just its name or its address.
_PLAIN_KEYS = ("name", "text", "url", "@value")
LIST_ITEMS = "itemListElement"


def values_at(data: Any, path: str, resolve: Resolve) -> list[str]:
    return [plain(value) for value in items_at(data, path.split("."), resolve) if isinstance(value, str)]


def items_at(data: Any, keys: list[str], resolve: Resolve) -> Iterator[Any]:
    """Yield the texts and objects that these keys lead to."""
    found = [data]
    for key in keys:
        found = [value for item in found for value in _step(item, key, resolve)]
    return flattened(found)


def _step(data: Any, key: str, resolve: Resolve) -> Iterator[Any]:
    if _POSITION.fullmatch(key) and not (isinstance(data, dict) and key in data):
        items = data if isinstance(data, list) else [data]
        if -len(items) <= int(key) < len(items):
            yield items[int(key)]
        return
    keys = key.split("|")
    for item in map(resolve, flattened(data)):
        if not isinstance(item, dict):
            if keys[-1] in _PLAIN_KEYS:
                yield item
        elif key == "*":
            yield from item.values()
        elif keys[-1] == "text" and LIST_ITEMS in item:  # a list within a list: its heading, then its items
            yield from (item[name] for name in keys[:-1] if name in item)
            yield from _step(item[LIST_ITEMS], key, resolve)
        elif keys[-1] == "text" and "text" in item:
            yield item["text"]
        else:
            yield from (item[name] for name in keys if name in item)


def flattened(value: Any) -> Iterator[Any]:
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, list):
            pending.extend(reversed(item))
        elif item is not None:
            yield item


def objects_in(data: Any) -> Iterator[dict[str, Any]]:
    """Every object at any depth, in the order of the text."""
    pending = [data]
    while pending:
        item = pending.pop()
        if isinstance(item, list):
            pending.extend(reversed(item))
        elif isinstance(item, dict):
            yield item
            pending.extend(reversed(item.values()))


def plain(text: str) -> str:
    """A JSON string as a reader would see it: sites leave markup and entities in them."""
    if not text.isascii():  # a site that cuts a string short may leave half an emoji
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if text.startswith(("http://", "https://", "/")):
        return text.replace("&amp;", "&").strip()
    if "&" in text:
        text = _unescaped(_unescaped(text))
    if "((" in text:  # a template has put brackets around a note that had its own
        text = _DOUBLE_BRACKETS.sub(r"\1", text)
    return as_lines(_without_tags(text) if "<" in text else text)


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _without_tags(text: str) -> str:
    """Return the text without its markup. Words in angle brackets, as in "Moss Trio <Live>", are no markup."""
    closed = {tag["name"].lower() for tag in _BRACKETED.finditer(text) if tag["closes"]}

    def replaced(tag: re.Match[str]) -> str:
        name, rest = tag["name"], tag["rest"].strip()
        is_bare_tag = rest == "/" or (not rest and name in _LEFT_OPEN)
        if not (is_bare_tag or name.lower() in closed or _ATTRIBUTE.search(tag["rest"])):
            return tag[0]
        return "\n" if name.lower() in BLOCK_TAGS else ""

    return _BRACKETED.sub(replaced, text)
