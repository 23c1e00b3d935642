"""The files that were saved with a page, and what they change about reading it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from html import unescape
from pathlib import Path
from urllib.parse import unquote

from .addresses import joined_url
from .cascade import element_names
from .document import Document
from .engines import fastest_engine
from .inlining import with_frames
from .limits import MAX_BYTES
from .linked_sheets import SAVED_RULES, copies_of, parsed_sheet, sheet_sources, stated_by
from .media_types import media_type_of
from .page import Page, Resource
from .styles import Copy, Statement, StyleRule

SHOWN_TYPES = ("image/", "font/", "application/font", "application/x-font")  # only the view needs these
READ_TYPES = ("text/css", "text/html")
_FOLDER = re.compile(r"""="(?:\./)?([^"/:\\]{1,255})/""")
_FONT_SERVICE = re.compile(r"(?:https?:)?//(?:fonts\.|use\.typekit\.)")  # its sheets hide nothing
_OFF_BY_ATTRIBUTE = '[hidden], [style*="none" i], [style*="hidden" i]'
_COPIED_RULES = re.compile(rb"<style [^<>]*" + SAVED_RULES.encode() + rb">[^<]*</style>\Z")
_NO_SCREEN = "not all"  # the view has the sheets themselves, and must not apply these rules a second time


def files_beside(path: Path, html: str, media_types: tuple[str, ...]) -> dict[str, Resource]:
    """The files in a complete save's folder, by their path from the page.

    Browsers name that folder in the user's language, so it is found through the page's own links. Only a folder
    that is named like one is read, and only files that really lie in it.
    """
    resources: dict[str, Resource] = {}
    room = MAX_BYTES
    for folder in _own_folders(path, html):
        for file in sorted(folder.rglob("*")):
            media_type = media_type_of(file.name)
            if not media_type.startswith(media_types) or not file.resolve().is_relative_to(folder.resolve()):
                continue
            with suppress(OSError):  # a page reads the same without one of its images
                if file.is_file() and (size := file.stat().st_size) <= room:
                    room -= size
                    resources[file.relative_to(path.parent).as_posix()] = Resource(media_type, file.read_bytes())
    return resources


def _own_folders(path: Path, html: str) -> Iterator[Path]:
    for name in sorted({unquote(unescape(link)) for link in set(_FOLDER.findall(html))}):
        named_so = name.endswith("_files") or (name.startswith(path.stem) and name != path.stem)
        folder = path.parent / name
        if named_so and not set(name) & set("/\\:") and os.path.isdir(folder) and not folder.is_symlink():  # noqa: PTH112
            yield folder


def with_saved_parts(page: Page, was_fetched: bool = False) -> Page:
    """The page with its saved frames in place, and with the rules of its saved sheets that bear on its text.

    It then reads the same wherever it goes without its resources. A page that these change nothing in stays as it is.
    A sheet that it lacks is noted as missing, if it was fetched or has others.
    """
    if not was_fetched and not any(resource.media_type in READ_TYPES for resource in page.resources.values()):
        return page
    text, document = page.text(), page.parse()

    def frame(address: str) -> str | None:
        saved = _resource(page, document, address)
        return Page(saved.content, page.url).text() if saved and saved.media_type == "text/html" else None

    whole = with_frames(text, fastest_engine(), frame)
    if copies := _copies(page, document, was_fetched):
        css = "".join(map(str, copies)).replace("\\<", "<").replace("<", "\\3c ")
        whole += f'<style media="{_NO_SCREEN}" {SAVED_RULES}>{css}</style>'
    shown = {address: saved for address, saved in page.resources.items() if saved.media_type != "text/html"}
    return replace(page, html=page.html if whole == text else Page(whole).content, resources=shown)


def without_copied_rules(page: Page) -> Page:
    """Return the page as it ended before its sheets' rules were added."""
    if isinstance(page.html, str) or not page.html.endswith(b"</style>"):
        return page
    return replace(page, html=_COPIED_RULES.sub(b"", page.html))


def _resource(page: Page, document: Document, link: str) -> Resource | None:
    addresses = (link, unquote(link.removeprefix("./")), joined_url(document.base_url, link))
    return next(filter(None, map(page.resources.get, addresses)), None)


def _copies(page: Page, document: Document, was_fetched: bool) -> list[Copy]:
    """Return the linked sheets with the rules whose classes and ids the page has, or none if they change nothing."""

    def sheet(link: str) -> tuple[Statement, ...] | None:
        if saved := _resource(page, document, link):
            return parsed_sheet(saved.content)
        return () if _FONT_SERVICE.match(link) else None

    own = list(stated_by(sheet_sources(document)))
    copies = copies_of(own, sheet)
    has_sheets = any(resource.media_type == "text/css" for resource in page.resources.values())
    if not copies or not (was_fetched or has_sheets):
        return []
    present = set()
    for attributes in map(document.attributes, document.select("[class], [id]")):
        present.update(element_names(attributes))
    copies = [_within(copy, present) for copy in copies]
    statements = [*own, *(statement for copy in copies for statement in copy.statements or ())]
    rules = [one for one in statements if isinstance(one, StyleRule) and one.selector.names <= present]
    is_any_off = any(rule.declaration.is_off for rule in rules) or document.select(_OFF_BY_ATTRIBUTE)
    return copies if is_any_off or any(copy.statements is None for copy in copies) else []


def _within(copy: Copy, names: set[str]) -> Copy:
    if copy.statements is None:
        return copy
    kept = [one for one in copy.statements if not isinstance(one, StyleRule) or one.selector.names <= names]
    return replace(copy, statements=tuple(kept))
