"""A saved page."""

from __future__ import annotations

import hashlib
from codecs import BOM_UTF8
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from .document import Document
from .encodings import decoded, is_declared_utf8
from .engines import Engine, fastest_engine
from .inlining import as_shown, has_stand_ins
from .limits import check_depth, check_size


@dataclass(frozen=True)
class Resource:
    """A style sheet, image, font or frame that was saved with a page."""

    media_type: str
    content: bytes


@dataclass(frozen=True, eq=False)
class Page:
    """Saved HTML with its URL and capture time. Pages with the same URL and content are equal."""

    html: bytes | str = field(repr=False)
    url: str | None = None
    captured_at: datetime | None = None
    name: str = ""
    content_type: str | None = field(default=None, repr=False)  # as a server or an archive declared it
    resources: Mapping[str, Resource] = field(default_factory=dict, repr=False)
    original: bytes | None = field(default=None, repr=False)  # the file or reply that it was made from

    def __post_init__(self) -> None:
        check_size(len(self.html), self.title)

    @property
    def title(self) -> str:
        """What a message calls this page."""
        return self.name or self.url or "The page"

    @property
    def content(self) -> bytes:
        """The page as bytes. A page given as text gets a byte order mark, which outranks its meta tag."""
        if isinstance(self.html, bytes):
            return self.html
        return self.html.encode("utf-8-sig", "replace")

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(f"{self.url or ''}\n".encode())
        digest.update(self.content)
        return digest.hexdigest()

    def text(self) -> str:
        if isinstance(self.html, str):
            return self.html
        return decoded(self.html, self.content_type, self.url)[1]

    def parse(self, engine: Engine | None = None, selectors: Iterable[str] = ()) -> Document:
        """A new document. The page keeps none, so that a thousand pages stay small and threads share nothing.

        `selectors` are those that it is about to be asked for.
        """
        engine = engine or fastest_engine()
        if isinstance(self.html, bytes) and is_declared_utf8(self.html, self.content_type):
            utf8 = self.html.removeprefix(BOM_UTF8)
        else:
            utf8 = self.text().encode("utf-8", "replace")
        document = self._built(engine, utf8)
        document.select_together(selectors)
        if has_stand_ins(document, utf8):
            return self._built(engine, as_shown(self.text(), engine).encode("utf-8", "replace"))
        return document

    def _built(self, engine: Engine, utf8: bytes) -> Document:
        check_depth(utf8, self.title)
        return engine.of(utf8, self.url)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Page) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)
