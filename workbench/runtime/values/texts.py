"""Text and links: values that are what the page wrote."""

from __future__ import annotations

import re
from collections.abc import Sequence
from urllib.parse import unquote

from ..documents.addresses import joined_url
from ..documents.text import text_key
from .context import NO_CONTEXT, Context
from .formats import Unreadable
from .value_type import Cell, Found, Parsed, Setting, ValueType

_ADDRESS = re.compile(r"https?://[^\s\"'<>\\]+")
_DASHES = "-‐‑‒–—―− "


def link_key(text: str, base_url: str) -> str:
    return unquote(joined_url(base_url, text))


class TextType(ValueType):
    name = "text"
    noun = "a text"
    is_text = True

    def find(self, text: str, setting: Setting) -> list[Found]:
        return []

    def parse_column(self, cells: Sequence[Cell], setting: Setting) -> list[Parsed | Unreadable]:
        return [Parsed(text) for text, _ in cells]

    def is_placeholder(self, text: str) -> bool:
        """Only dashes. "NA" is a ticker, and "?" may be a title."""
        return not text.strip(_DASHES) and bool(text)

    def placeholders_among(self, texts: Sequence[str]) -> set[str]:
        return super().placeholders_among([text for text in texts if text[:1] in _DASHES])

    def could_be(self, text: str, given: str, setting: Setting, context: Context = NO_CONTEXT) -> bool:
        return text == given or self.identity(text, setting) == self.identity(given, setting)

    def identity(self, text: str, setting: Setting) -> str:
        return text_key(text)

    def settled(self, text: str, given: str, setting: Setting, context: Context = NO_CONTEXT) -> Setting | None:
        if self.could_be(text, given, setting):
            return setting
        return None


class UrlType(TextType):
    name = "url"
    noun = "a link"
    is_text = False
    is_link = True
    tag = "a"
    attribute = "href"

    def find(self, text: str, setting: Setting) -> list[Found]:
        return [Found(*address.span()) for address in _ADDRESS.finditer(text)]

    def identity(self, text: str, setting: Setting) -> str:
        return link_key(text, setting.base_url)


class ImageType(UrlType):
    name = "image"
    noun = "an image"
    tag = "img"
    attribute = "src"
