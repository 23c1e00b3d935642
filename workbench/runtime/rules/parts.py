"""What the parts of a rule have in common. They are plain data, and never hold code or a regular expression."""

from __future__ import annotations

from typing import Any, ClassVar, NamedTuple

from pydantic import ConfigDict, Field, SerializerFunctionWrapHandler, WrapSerializer

from ..documents.document import Node


class Part:
    """Makes pydantic refuse a key that a dataclass does not have, and a number that nothing compares with."""

    __pydantic_config__: ClassVar[ConfigDict] = ConfigDict(extra="forbid", allow_inf_nan=False)


def _with_kind(part: Any, write: SerializerFunctionWrapHandler) -> Any:
    """A part's kind is its default, and must be written even where defaults are left out."""
    return {"kind": part.kind, **write(part)}


BY_KIND = Field(discriminator="kind")
WRITE_KIND = WrapSerializer(_with_kind)


class Hit(NamedTuple):
    """A text that a read found, the elements that it came from, and what the read's steps cut off it."""

    text: str
    nodes: tuple[Node, ...]
    before: str = ""
    after: str = ""

    def cut(self, start: int, end: int) -> Hit:
        text = self.text
        return Hit(text[start:end], self.nodes, self.before + text[:start], text[end:] + self.after)


def joined(hits: list[Hit], joiner: str) -> Hit:
    nodes = tuple(node for hit in hits for node in hit.nodes)
    return Hit(joiner.join(hit.text for hit in hits), nodes, hits[0].before, hits[-1].after)
