"""Read values from JSON-LD and other JSON that a page carries.

A path is keys joined by dots. A list on the way is followed into every item, unless the key is a number. `*` is
every value of an object, and `a|b` is both keys. In JSON-LD the first key is a type, such as `Event`.
"""

from __future__ import annotations

import html
import json
import re
from collections.abc import Iterator
from typing import Any

from workbench.runtime.documents.document import BLOCK_TAGS, Node, Tree, as_lines

LINKED_DATA = 'script[type="application/ld+json"]'
_DECODER = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)  # numbers keep the page's digits
_MARKUP = re.compile(r"</?([A-Za-z][A-Za-z0-9]*)\b[^<>]*>")
_JSON_START = re.compile(r"[\[{]")
# Where schema.org allows an object, a site may write just its name or address, and the other way round.
_PLAIN_KEYS = ("name", "text", "url", "@value")


def parsed_json(text: str, after: str | None = None) -> Any:
    """The first JSON value in a text, or None. One broken block must not cost the others."""
    at = text.find(after) if after else 0
    start = _JSON_START.search(text, at + len(after or "")) if at >= 0 else None
    try:
        return _DECODER.raw_decode(text, start.start())[0] if start else None
    except (ValueError, RecursionError):
        return None


def json_in(tree: Tree, node: Node, attr: str | None, after: str | None) -> Any:
    key = ("json", tree.key(node), attr, after)
    if key not in tree.memo:
        tree.memo[key] = parsed_json(tree.attributes(node).get(attr, "") if attr else tree.source(node), after)
    return tree.memo[key]


def linked_things(tree: Tree) -> list[tuple[Node, dict[str, Any]]]:
    """The top-level things of the page's JSON-LD, each with its script."""
    if "things" not in tree.memo:
        blocks = [(script, json_in(tree, script, None, None)) for script in tree.select(LINKED_DATA)]
        tree.memo["things"] = [(script, thing) for script, block in blocks for thing in _things(block)]
    return tree.memo["things"]  # type: ignore[no-any-return]


def _things(block: Any) -> Iterator[dict[str, Any]]:
    for item in flattened(block):
        if isinstance(item, dict):
            yield item
            yield from _things([item.get("@graph"), item.get("mainEntity")])


def types_of(thing: dict[str, Any]) -> list[str]:
    return [name.rsplit("/", 1)[-1] for name in flattened(thing.get("@type")) if isinstance(name, str)]


def resolved(tree: Tree, value: Any) -> Any:
    """The thing that a bare reference such as {"@id": "#author"} stands for."""
    if not isinstance(value, dict) or "@id" not in value or len(value) > 2:
        return value
    return next((t for _, t in linked_things(tree) if t.get("@id") == value["@id"] and len(t) > len(value)), value)


def linked_values(tree: Tree, path: str) -> list[tuple[Node, str]]:
    kind, _, rest = path.partition(".")
    things = [(script, thing) for script, thing in linked_things(tree) if _is_a(thing, kind)]
    return [(script, text) for script, thing in things for text in values_at(tree, thing, rest)]


def _is_a(thing: dict[str, Any], kind: str) -> bool:
    """A MusicEvent is an Event."""
    return any(name.endswith(kind) for name in types_of(thing))


def values_at(tree: Tree, data: Any, path: str) -> list[str]:
    found = [data]
    for key in path.split("."):
        found = [value for item in found for value in _step(tree, item, key)]
    return [plain(value) for value in flattened(found) if isinstance(value, str)]


def _step(tree: Tree, data: Any, key: str) -> Iterator[Any]:
    if re.fullmatch(r"-?[0-9]{1,9}", key) and not (isinstance(data, dict) and key in data):
        items = data if isinstance(data, list) else [data]
        yield from items[int(key) :][:1] if -len(items) <= int(key) else ()
        return
    keys = key.split("|")
    for item in flattened(data):
        item = resolved(tree, item)
        if not isinstance(item, dict):
            yield from [item] if keys[-1] in _PLAIN_KEYS else ()
        elif key == "*":
            yield from item.values()
        elif "itemListElement" in item and keys[-1] == "text":  # a section of steps: its heading, then its steps
            yield from (item[name] for name in keys[:-1] if name in item)
            yield from _step(tree, item["itemListElement"], key)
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


def plain(text: str) -> str:
    """A JSON string as a reader would see it: sites leave markup and entities in them."""
    if not text.isascii():  # a site that cuts a string short may leave half an emoji
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if text.startswith(("http://", "https://", "/")):
        return text.replace("&amp;", "&").strip()
    if "&" in text:
        text = html.unescape(html.unescape(text))
    return as_lines(_MARKUP.sub(lambda tag: "\n" * (tag[1].lower() in BLOCK_TAGS), text))
