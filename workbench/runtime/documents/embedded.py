"""The JSON that a page carries: JSON-LD, an application's state, and the strings that frameworks push."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from .document import Document, Node
from .json_paths import flattened

_DECODER = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)  # numbers keep the page's digits
_JSON_START = re.compile(r"[\[{]")
_ASSIGNMENT = re.compile(r"""=\s*(?=\{\s*"|\[\s*\{\s*")""")
_ASSIGNED_NAME = re.compile(r"[A-Za-z_$][\w$.]{2,60}\s*=$")
_PUSHED = re.compile(r'\.push\(\[\d+,\s*(?=")')
_PARSED = re.compile(r'JSON\.parse\(\s*(?=")')
_ASSIGNMENTS = 6  # in one script


class Block(NamedTuple):
    """JSON in a script or in an attribute."""

    node: Node
    data: Any
    attribute: str | None = None
    after: str | None = None  # the text in the script that it follows


def _decoded(text: str, start: int) -> Any:
    """None where the JSON is broken. One broken block must not cost the others."""
    try:
        return _DECODER.raw_decode(text, start)[0]
    except (ValueError, RecursionError):
        return None


def parsed_json(text: str, after: str | None = None) -> Any:
    """The first object or list in a text, or None."""
    at = text.find(after or "")
    start = _JSON_START.search(text, at + len(after or ""))
    return _decoded(text, start.start()) if start and at >= 0 else None


def types_of(thing: dict[str, Any]) -> list[str]:
    return [name.rsplit("/", 1)[-1] for name in flattened(thing.get("@type")) if isinstance(name, str)]


class Embedded:
    """A document's JSON, each block parsed once."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._parsed: dict[tuple[int, str | None, str | None], Any] = {}

    def data_in(self, node: Node, attribute: str | None = None, after: str | None = None) -> Any:
        document = self._document
        key = (document.key(node), attribute, after)
        if key not in self._parsed:
            text = document.attributes(node).get(attribute, "") if attribute else document.source(node)
            self._parsed[key] = parsed_json(text, after)
        return self._parsed[key]

    @cached_property
    def _scripts(self) -> tuple[list[Node], list[Node]]:
        """Those with JSON-LD, and the others."""
        linked, others = [], []
        for script in self._document.select("script"):
            if self._document.attributes(script).get("type", "").lower() == "application/ld+json":
                linked.append(script)
            else:
                others.append(script)
        return linked, others

    @cached_property
    def things(self) -> list[tuple[Node, dict[str, Any]]]:
        """The top-level things of the JSON-LD, each with its script."""
        return [(script, thing) for script in self._scripts[0] for thing in _things(self.data_in(script))]

    def resolved(self, value: Any) -> Any:
        """The thing that a bare reference such as {"@id": "#author"} stands for."""
        if not isinstance(value, dict) or "@id" not in value or len(value) > 2:
            return value
        for _, thing in self.things:
            if thing.get("@id") == value["@id"] and len(thing) > len(value):
                return thing
        return value

    def blocks(self) -> Iterator[Block]:
        """All other JSON that stands as such in a script or an attribute."""
        document = self._document
        for script in self._scripts[1]:
            for after in _starts(document.source(script)):
                yield Block(script, self.data_in(script, None, after), after=after)
        for node in document.select("*"):
            for name, value in document.attributes(node).items():
                if value.startswith(('{"', '[{"')):
                    yield Block(node, self.data_in(node, name), attribute=name)

    @cached_property
    def quoted(self) -> list[Block]:
        """JSON inside a script's strings. Pushed strings are pieces of one stream, with a value on each line."""
        blocks, stream = [], []
        for script in self._scripts[1]:
            source = self._document.source(script)
            blocks += [Block(script, parsed_json(text)) for text in _strings(source, _PARSED)]
            stream += [(script, text) for text in _strings(source, _PUSHED)]
        for line in "".join(text for _, text in stream).split("\n"):
            blocks.append(Block(stream[0][0] if stream else None, parsed_json(line)))
        return [block for block in blocks if block.data]


def _strings(source: str, opening: re.Pattern[str]) -> Iterator[str]:
    for found in opening.finditer(source):
        if text := _decoded(source, found.end()):
            yield text


def _starts(source: str) -> list[str | None]:
    """The assignments that JSON follows, or None for a script that is JSON itself."""
    if source.lstrip()[:1] in ("{", "["):
        return [None]
    names: list[str | None] = []
    for sign in _ASSIGNMENT.finditer(source):
        if name := _ASSIGNED_NAME.search(source, max(0, sign.start() - 70), sign.start() + 1):
            names.append(name[0])
        if len(names) == _ASSIGNMENTS:
            break
    return names


def _things(block: Any) -> Iterator[dict[str, Any]]:
    for item in flattened(block):
        if isinstance(item, dict):
            yield item
            yield from _things([item.get("@graph"), item.get("mainEntity")])
