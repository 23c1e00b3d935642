"""The files that were saved with a page, and what they change about reading it."""

from __future__ import annotations

import mimetypes
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from html import unescape
from pathlib import Path
from urllib.parse import unquote

from .addresses import joined_url
from .document import Document
from .engines import fastest_engine
from .hiding import SAVED_RULES, element_names
from .inlining import with_frames
from .limits import MAX_BYTES
from .linked_sheets import sheet_links, sheets_in_order
from .page import Page, Resource
from .styles import DisplayRule, display_rules

SHOWN_TYPES = ("image/", "font/", "application/font", "application/x-font")  # only the view needs these
READ_TYPES = ("text/css", "text/html")
_FOLDER = re.compile(r"""="(?:\./)?([^"/:\\]{1,255})/""")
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
            media_type = mimetypes.guess_type(file.name)[0] or ""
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


def with_saved_parts(page: Page) -> Page:
    """The page with its saved frames in place, and with the rules of its saved sheets that hide or show its elements.

    It then reads the same wherever it goes without its resources. A page that these change nothing in stays as it is.
    """
    if not any(resource.media_type in READ_TYPES for resource in page.resources.values()):
        return page
    text, document = page.text(), page.parse()

    def frame(address: str) -> str | None:
        saved = _resource(page, document, address)
        return Page(saved.content, page.url).text() if saved and saved.media_type == "text/html" else None

    whole = with_frames(text, fastest_engine(), frame)
    if rules := _linked_rules(page, document):
        css = "".join(map(str, rules)).replace("<", "\\3c ")
        whole += f'<style media="{_NO_SCREEN}" {SAVED_RULES}>{css}</style>'
    shown = {address: saved for address, saved in page.resources.items() if saved.media_type != "text/html"}
    return replace(page, html=page.html if whole == text else Page(whole).content, resources=shown)


def _resource(page: Page, document: Document, link: str) -> Resource | None:
    addresses = (link, unquote(link.removeprefix("./")), joined_url(document.base_url, link))
    return next(filter(None, map(page.resources.get, addresses)), None)


def _linked_rules(page: Page, document: Document) -> list[DisplayRule]:
    """Those that name only classes and ids which the page has. None at all, unless one of them hides."""
    rules: list[DisplayRule] = []
    for css in sheets_in_order(sheet_links(document), partial(_resource, page, document)):
        rules += display_rules(css)
    present = set()
    for attributes in map(document.attributes, document.select("[class], [id]")):
        present.update(element_names(attributes))
    rules = [rule for rule in rules if rule.names <= present]
    return rules if any(rule.hides for rule in rules) else []
